"""What an admin lets pass unseen."""

from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.payables.master_files.records import Number
from tiltgrid.payables.master_tables import PolicyRow

_Amount = Annotated[Number, Field(ge=0)]
_Percent = Annotated[Number, Field(ge=0, le=100)]
_Currency = Annotated[str, Field(pattern="^[A-Z]{3}$")]


class Policy(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    ceiling: _Amount | None = Field(None, description="For a currency without one of its own")
    currency_ceilings: dict[_Currency, _Amount] = {}
    price_tolerance_percent: _Percent = Decimal(0)
    quantity_tolerance_percent: _Percent = Decimal(0)


def load(session: Session) -> Policy:
    return Policy.model_validate(session.scalar(select(col(PolicyRow.rules))) or {})


def save(session: Session, policy: Policy, actor: str) -> None:
    values = {"rules": policy.model_dump(mode="json"), "set_by": actor, "set_at": func.now()}
    row = insert(PolicyRow).values(id=True, **values)
    session.execute(row.on_conflict_do_update(index_elements=["id"], set_=values))
