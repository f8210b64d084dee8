"""Master data, review and the outbox."""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    pass
