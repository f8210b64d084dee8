"""Which weights the workers use: the newest deployed that were not rolled back."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, FiniteFloat
from sqlalchemy import JSON, Text, func, select, text, update
from sqlalchemy.orm import Session, defer
from sqlmodel import Field, SQLModel, col

from tiltgrid.columns import AnyText, now
from tiltgrid.document.errors import ConflictError, NotFoundError

LEAST_DOCUMENTS = 10


class NotBetterError(ConflictError):
    code = "not_better"


class Score(BaseModel):
    """From the summary of `tiltgrid evaluate`."""

    documents: int = Field(ge=LEAST_DOCUMENTS)
    edit_measure: FiniteFloat
    approved_wrong: int


class Comparison(BaseModel):
    candidate: Score
    live: Score

    def require_better(self) -> None:
        """Fewer corrections to make, and no more wrong bills booked unseen."""
        new, old = self.candidate, self.live
        if new.edit_measure <= old.edit_measure:
            figures = f"{new.edit_measure} against {old.edit_measure}"
            raise NotBetterError(f"The new weights are no better: an edit measure of {figures}")
        if new.approved_wrong > old.approved_wrong:
            figures = f"{new.approved_wrong} against {old.approved_wrong}"
            raise NotBetterError(f"The new weights approve more wrong bills: {figures}")


class Deployment(SQLModel, table=True):
    __tablename__ = "deployments"

    name: str = Field(sa_type=Text, primary_key=True)
    archive: bytes
    scores: dict[str, Any] = Field(sa_type=JSON)
    deployed_by: str = Field(sa_type=AnyText)
    deployed_at: dt.datetime = now()
    rolled_back_at: dt.datetime | None = None


_NEWEST_FIRST = col(Deployment.deployed_at).desc()


def live(session: Session) -> str | None:
    """None stands for the weights that the service was started with."""
    standing = select(col(Deployment.name)).filter_by(rolled_back_at=None)
    return session.scalar(standing.order_by(_NEWEST_FIRST).limit(1))


def archive_of(session: Session, name: str) -> bytes:
    if data := session.scalar(select(col(Deployment.archive)).filter_by(name=name)):
        return data
    raise NotFoundError("No weights of this name have been deployed")


def every(session: Session) -> Sequence[Deployment]:
    archive: Any = Deployment.archive
    return session.scalars(select(Deployment).options(defer(archive)).order_by(_NEWEST_FIRST)).all()


def deploy(session: Session, new: Deployment, beaten: str | None) -> None:
    """Weights that were deployed before move to the top again."""
    _expect_live(session, beaten, new.name)  # The second, for a request that is repeated.
    new.rolled_back_at = None
    new.deployed_at = session.execute(select(func.clock_timestamp())).scalar_one()
    session.merge(new)


def roll_back(session: Session, name: str) -> None:
    if live(session) is None:
        raise ConflictError("The installed weights are live, so there is nothing to roll back")
    _expect_live(session, name)
    session.execute(update(Deployment).filter_by(name=name).values(rolled_back_at=func.now()))


def _expect_live(session: Session, *names: str | None) -> None:
    session.execute(text("LOCK deployments IN SHARE ROW EXCLUSIVE MODE"))
    if (found := live(session)) not in names:
        raise ConflictError(f"The live weights are now {found or 'those of the installation'}")
