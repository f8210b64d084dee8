"""/v1/models"""

import datetime as dt
from typing import Annotated

from fastapi import APIRouter, Depends, Response
from pydantic import Base64Bytes, BaseModel, Field
from sqlalchemy.orm import Session

from tiltgrid.api import bodies, problems
from tiltgrid.api.context import Admin, Context, Given, allowed
from tiltgrid.api.requests import Strict
from tiltgrid.jobs import deployments
from tiltgrid.jobs.deployments import Comparison, Deployment
from tiltgrid.models import archive, trial
from tiltgrid.models.weights import SHIPPED, ModelConfig
from tiltgrid.settings import model_environment

router = APIRouter(
    prefix="/v1/models", dependencies=[Depends(allowed("admin"))], responses=problems.RESPONSES
)

_MOST_BYTES = archive.MOST_MB * 1_400_000  # Base64 adds a third.


class Replacement(Strict):
    live: str = Field(description="The version that the caller saw live; any other is a conflict")


class NewModel(Replacement):
    archive: Base64Bytes = Field(description="A ZIP of the folder that `tiltgrid train` wrote")
    scores: Comparison


class DeployedModel(BaseModel):
    name: str
    scores: Comparison
    deployed_by: str
    deployed_at: dt.datetime
    rolled_back_at: dt.datetime | None


class ModelList(BaseModel):
    live: str
    installed: str = Field(description="Live while no deployment stands")
    deployments: list[DeployedModel]


@router.get("")
def list_models(context: Given) -> ModelList:
    """Newest first."""
    with context.backends.database.transaction() as session:
        return _listed(context, session)


@router.get(
    "/live/archive",
    response_class=Response,
    responses={200: {"content": {"application/zip": {}}}},
)
def get_live_archive(context: Given) -> Response:
    with context.backends.database.transaction() as session:
        name = deployments.live(session)
        data = name and deployments.archive_of(session, name)
    own = context.settings.weights or SHIPPED
    return Response(data or archive.packed(own), media_type="application/zip")


@router.post("", status_code=201, openapi_extra=bodies.openapi(NewModel))
def deploy_model(
    context: Given,
    admin: Admin,
    body: Annotated[NewModel, Depends(bodies.json_of(NewModel, _MOST_BYTES))],
) -> ModelList:
    """Jobs that start from now on use these weights, if they score better and run."""
    body.scores.require_better()
    name, data = archive.versioned(body.archive)
    trial.try_out(data, context.settings.triton_url, model_environment())
    scores = body.scores.model_dump()
    new = Deployment(name=name, archive=data, scores=scores, deployed_by=admin.name)
    with context.backends.database.transaction() as session:
        deployments.deploy(session, new, None if body.live == _installed(context) else body.live)
        return _listed(context, session)


@router.post("/rollback", openapi_extra=bodies.openapi(Replacement))
def roll_back_model(
    context: Given, body: Annotated[Replacement, Depends(bodies.json_of(Replacement))]
) -> ModelList:
    """Return to the weights that were live before."""
    with context.backends.database.transaction() as session:
        deployments.roll_back(session, body.live)
        return _listed(context, session)


def _installed(context: Context) -> str:
    return ModelConfig.load(context.settings.weights or SHIPPED).name


def _listed(context: Context, session: Session) -> ModelList:
    every = deployments.every(session)
    return ModelList(
        live=deployments.live(session) or _installed(context),
        installed=_installed(context),
        deployments=[DeployedModel.model_validate(one, from_attributes=True) for one in every],
    )
