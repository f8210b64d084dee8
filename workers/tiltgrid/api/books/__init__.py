"""The routes for what follows extraction: review, master data and the ERP."""

from fastapi import APIRouter

from tiltgrid.api import problems
from tiltgrid.api.books import (
    documents,
    exports,
    feed,
    labels,
    master_data,
    pictures,
    review,
    webhooks,
)

router = APIRouter(responses=problems.RESPONSES)
for resource in (documents, pictures, review, master_data, feed, webhooks, exports, labels):
    router.include_router(resource.router)
