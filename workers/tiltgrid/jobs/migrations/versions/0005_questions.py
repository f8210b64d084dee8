"""Schemas, questions, and what is read by them."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "schemas",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("source", sa.LargeBinary(), nullable=False),
        sa.Column("updated_at", _TIME, nullable=False, server_default=sa.func.now()),
    )
    op.create_table(
        "readings",
        sa.Column("id", sa.Uuid(), primary_key=True),
        sa.Column("revision", sa.Integer(), primary_key=True),
        sa.Column(
            "job_id", sa.Uuid(), sa.ForeignKey("jobs.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("document", sa.JSON(), nullable=False),
        sa.Column("created_at", _TIME, nullable=False, server_default=sa.func.now()),
        sa.UniqueConstraint("job_id", "position", "revision"),
    )
    op.add_column("jobs", sa.Column("engine", sa.Text(), nullable=False, server_default="bertgrid"))
    op.add_column("jobs", sa.Column("schema_name", sa.Text()))
    op.add_column("jobs", sa.Column("questions", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("documents", sa.Column("answers", sa.JSON(), nullable=False, server_default="[]"))
