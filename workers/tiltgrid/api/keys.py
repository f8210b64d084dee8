"""/v1/keys"""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends

from tiltgrid.api import bodies, problems
from tiltgrid.api.context import Given, allowed
from tiltgrid.api.models import CreatedKey, Key, KeyList
from tiltgrid.api.requests import NewKey
from tiltgrid.jobs import keys

router = APIRouter(
    prefix="/v1/keys", dependencies=[Depends(allowed("admin"))], responses=problems.RESPONSES
)


@router.post("", status_code=201, openapi_extra=bodies.openapi(NewKey))
def create_key(
    context: Given, body: Annotated[NewKey, Depends(bodies.json_of(NewKey))]
) -> CreatedKey:
    """The answer is the only place where the key itself ever shows."""
    secret = keys.generate()
    with context.backends.database.transaction() as session:
        return CreatedKey(**dict(keys.add(session, body.name, secret, body.scopes)), key=secret)


@router.get("")
def list_keys(context: Given) -> KeyList:
    """The keys that are not revoked."""
    with context.backends.database.transaction() as session:
        return KeyList(keys=[Key(**dict(key)) for key in keys.valid(session)])


@router.delete("/{key_id}", status_code=204)
def revoke_key(context: Given, key_id: UUID) -> None:
    with context.backends.database.transaction() as session:
        keys.revoke(session, key_id)
