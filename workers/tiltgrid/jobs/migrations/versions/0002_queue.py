"""Lanes, batches, history and scopes."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    # A key from before scopes could do everything.
    op.add_column(
        "api_keys",
        sa.Column("scopes", sa.ARRAY(sa.Text()), nullable=False, server_default="{admin}"),
    )
    op.alter_column("api_keys", "scopes", server_default=None)
    op.add_column("api_keys", sa.Column("revoked_at", sa.DateTime(timezone=True)))
