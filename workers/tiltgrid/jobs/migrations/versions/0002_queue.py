"""Lanes, batches, history and scopes."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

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
    _create_tables()
    _widen_jobs()
    _index_jobs()
    op.execute("""
        INSERT INTO tallies (amounts)
        SELECT coalesce(jsonb_object_agg(name, jobs), '{}') FROM (
            SELECT CASE WHEN status IN ('queued', 'running') THEN 'unfinished/interactive'
                        ELSE 'jobs/' || status END AS name,
                   count(*) AS jobs
            FROM jobs GROUP BY 1
        ) AS counted
    """)


def _now(name: str) -> sa.Column[Any]:
    return sa.Column(name, sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False)


def _create_tables() -> None:
    op.create_table(
        "batches",
        sa.Column("id", sa.Uuid(), primary_key=True),
        sa.Column("api_key_id", sa.Uuid(), sa.ForeignKey("api_keys.id"), nullable=False),
        sa.Column("idempotency_key", sa.Text()),
        sa.Column("request_digest", sa.LargeBinary(), nullable=False),
        _now("created_at"),
        sa.UniqueConstraint("api_key_id", "idempotency_key"),
    )
    op.create_table(
        "tallies",
        sa.Column("id", sa.BigInteger(), primary_key=True),
        sa.Column("amounts", JSONB(), nullable=False),
    )
    op.create_table(
        "loose_originals",
        sa.Column("id", sa.Uuid(), primary_key=True),
        sa.Column("job_id", sa.Uuid(), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False, index=True),
    )
    op.create_table("watched_objects", sa.Column("digest", sa.LargeBinary(), primary_key=True))


def _widen_jobs() -> None:
    for name in ("size", "api_key_id", "request_digest"):
        op.alter_column("jobs", name, nullable=True)
    columns: list[sa.Column[Any]] = [
        sa.Column("lane", sa.Text(), nullable=False, server_default="interactive"),
        sa.Column("origin", sa.JSON()),
        sa.Column("reference", sa.Text()),
        sa.Column("meta", sa.JSON(), nullable=False, server_default="{}"),
        sa.Column("batch_id", sa.Uuid(), sa.ForeignKey("batches.id")),
        sa.Column("setbacks", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("strikes", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("quarantined", sa.Boolean(), nullable=False, server_default="false"),
        sa.Column("has_result", sa.Boolean(), nullable=False, server_default="false"),
        sa.Column("stage", sa.Text()),
        sa.Column("timings", sa.JSON(), nullable=False, server_default="{}"),
        sa.Column("history", sa.JSON(), nullable=False, server_default="[]"),
        _now("queued_at"),
    ]
    for column in columns:
        op.add_column("jobs", column)
    op.create_check_constraint("known_lane", "jobs", "lane IN ('interactive', 'bulk')")
    op.execute("""
        UPDATE jobs SET queued_at = created_at, has_result = status = 'succeeded',
            quarantined = status = 'failed' AND error_code IN
                ('crashed', 'worker_lost', 'inference_failed', 'internal_error')
    """)


def _index_jobs() -> None:
    op.drop_index("jobs_queued")
    op.create_index("jobs_by_status", "jobs", ["status", "created_at", "id"])
    for name, columns, where in (
        ("queued", "queued_at", "status = 'queued'"),
        ("due", "lane queued_at", "status = 'queued' AND published_at IS NULL"),
        ("published", "lane published_at", "status = 'queued' AND published_at IS NOT NULL"),
        ("finished", "finished_at id", "finished_at IS NOT NULL"),
        ("by_batch", "batch_id created_at id", "batch_id IS NOT NULL"),
        ("by_reference", "reference created_at id", "reference IS NOT NULL"),
    ):
        op.create_index(f"jobs_{name}", "jobs", columns.split(), postgresql_where=sa.text(where))
