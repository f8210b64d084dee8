"""Deployed weights, and what is learnt from review."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "deployments",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("archive", sa.LargeBinary(), nullable=False),
        sa.Column("scores", sa.JSON(), nullable=False),
        sa.Column("deployed_by", sa.Text(), nullable=False),
        sa.Column("deployed_at", _TIME, nullable=False, server_default=sa.func.now()),
        sa.Column("rolled_back_at", _TIME),
    )
    op.create_table(
        "lessons",
        sa.Column("document_id", sa.Uuid(), _part_of_bill(), primary_key=True),
        sa.Column("digest", sa.LargeBinary(), primary_key=True),
        sa.Column("taught_at", _TIME, nullable=False, server_default=sa.func.now()),
        sa.Index("lessons_by_cue", "digest", "taught_at"),
    )
    op.create_table(
        "unaided_readings",
        sa.Column("document_id", sa.Uuid(), _part_of_bill(), primary_key=True),
        sa.Column("header", sa.JSON(), nullable=False),
        sa.Column("line_items", sa.JSON(), nullable=False),
    )


def _part_of_bill() -> sa.ForeignKey:
    return sa.ForeignKey("bills.id", ondelete="CASCADE")
