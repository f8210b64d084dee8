"""The routes for what follows extraction: review, master data and the ERP."""

from fastapi import APIRouter

router = APIRouter()
