"""Master data, review and the outbox."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from tiltgrid.document.extraction import Cell, Document, Reason
from tiltgrid.payables import holds

revision = "0003"
down_revision = "0002"

_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    _widen_revisions()
    _create_bills()
    _create_outbox()
    _create_master_data()
    _create_views()
    _adopt_documents()
    _take_fingerprints()


def _needed(name: str, *arguments: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, *arguments, nullable=False, **options)


def _key(name: str, *arguments: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, *arguments, primary_key=True, autoincrement=False, **options)


def _now(name: str) -> sa.Column[Any]:
    return _needed(name, _TIME, server_default=sa.func.now())


def _part_of(owner: str) -> sa.ForeignKey:
    return sa.ForeignKey(owner, ondelete="CASCADE")


def _widen_revisions() -> None:
    for name, kind, until_now in (
        ("change", sa.Text(), "extracted"),
        ("overridden", sa.JSON(), "[]"),
        ("vendor_chosen", sa.Boolean(), "false"),
        ("iban_verified", sa.Boolean(), "false"),
    ):
        op.add_column("documents", _needed(name, kind, server_default=until_now))
        op.alter_column("documents", name, server_default=None)
    for name in ("actor", "note", "vendor_id", "company_id", "account", "tax_code", "pay_to_iban"):
        op.add_column("documents", sa.Column(name, sa.Text()))


def _create_bills() -> None:
    op.create_table(
        "bills",
        _key("id", sa.Uuid()),
        _needed("job_id", sa.Uuid(), _part_of("jobs.id"), index=True),
        _needed("arrival", sa.BigInteger(), sa.Identity()),
        _now("received_at"),
        _now("changed_at"),
        _needed("revision", sa.Integer()),
        _needed("state", sa.Text()),
        _needed("in_erp", sa.Boolean()),
        sa.Column("erp_id", sa.Text()),
        sa.Column("content", sa.LargeBinary()),
        sa.CheckConstraint("state IN ('review', 'approved', 'rejected')", "known_state"),
        sa.Index("bills_by_state", "state", "arrival"),
        sa.Index("bills_by_change", "changed_at"),
    )
    op.create_table(
        "words",
        _key("document_id", sa.Uuid(), _part_of("bills.id")),
        _needed("packed", sa.LargeBinary()),
    )
    op.create_table(
        "fingerprints",
        _key("digest", sa.LargeBinary()),
        _key("document_id", sa.Uuid(), index=True),
        _needed("approved", sa.Boolean()),
    )


def _create_outbox() -> None:
    op.execute("CREATE SEQUENCE feed_positions")
    op.create_table(
        "events",
        _key("id", sa.Uuid()),
        _needed("type", sa.Text()),
        _needed("document_id", sa.Uuid()),
        _needed("revision", sa.Integer()),
        _needed("written", sa.BigInteger(), sa.Identity()),
        sa.Column("position", sa.BigInteger()),
        sa.Column("delivered_at", _TIME),
        sa.Column("acknowledged_at", _TIME),
        sa.Column("erp_id", sa.Text()),
        sa.Column("refusal", sa.Text()),
        sa.ForeignKeyConstraint(
            ["document_id", "revision"], ["documents.id", "documents.revision"], ondelete="CASCADE"
        ),
        sa.UniqueConstraint("document_id", "revision"),
    )
    for name, column, where in (
        ("unplaced", "written", "position IS NULL"),
        ("feed", "position", "position IS NOT NULL"),
        ("pending", "position", "position IS NOT NULL AND acknowledged_at IS NULL"),
    ):
        op.create_index(f"events_{name}", "events", [column], postgresql_where=sa.text(where))
    op.create_table(
        "webhooks",
        _key("id", sa.Uuid()),
        _needed("url", sa.Text()),
        _needed("secret", sa.Text()),
        _now("created_at"),
    )
    op.create_table(
        "deliveries",
        _key("event_id", sa.Uuid(), _part_of("events.id")),
        _key("webhook_id", sa.Uuid(), _part_of("webhooks.id")),
        _needed("document_id", sa.Uuid()),
        _needed("position", sa.BigInteger()),
        _needed("attempts", sa.Integer()),
        _now("due_at"),
        sa.Column("error", sa.Text()),
        sa.Index("deliveries_due", "webhook_id", "due_at", "position"),
        sa.Index("deliveries_in_order", "webhook_id", "document_id", "position"),
    )


def _create_master_data() -> None:
    op.create_table(
        "master_records",
        _key("kind", sa.Text()),
        _key("position", sa.Integer()),
        _needed("record", sa.JSON()),
    )
    op.create_table(
        "master_keys",
        _key("kind", sa.Text()),
        _key("key", sa.Text(collation="C")),
        _key("position", sa.Integer()),
    )
    op.create_table(
        "master_lists",
        _key("kind", sa.Text()),
        _needed("records", sa.Integer()),
        _needed("loaded_by", sa.Text()),
        _now("loaded_at"),
    )
    op.create_table(
        "policy",
        _key("id", sa.Boolean()),
        _needed("rules", sa.JSON()),
        _needed("set_by", sa.Text()),
        _now("set_at"),
        sa.CheckConstraint("id", "one_policy"),
    )


_HEADER = {
    "value": """invoice_number purchase_order currency seller_name seller_address seller_tax_id
        iban bic buyer_name buyer_address buyer_tax_id customer_number shipping_address
        payment_terms payment_reference credited_invoice""",
    "date": "issue_date due_date service_start service_end",
    "number": """discount_total shipping_total net_total tax_total withheld_tax tip rounding
        total prepaid amount_due""",
}
_LINE = "description, product_code, quantity, unit, unit_price, discount, tax_rate, tax_amount"


def _create_views() -> None:
    header = ", ".join(
        f"max({column}) FILTER (WHERE name = '{name}') AS {name}"
        for column, names in _HEADER.items()
        for name in names.split()
    )
    op.execute(f"""
        CREATE VIEW approved_bills AS
        SELECT b.id AS document_id, b.revision, b.job_id, j.source, d.type,
            d.created_at AS approved_at, d.actor AS approved_by, b.erp_id,
            d.company_id, d.vendor_id, d.account, d.tax_code, d.pay_to_iban, d.iban_verified, f.*
        FROM bills b
        JOIN documents d ON (d.id, d.revision) = (b.id, b.revision)
        JOIN jobs j ON j.id = b.job_id,
        LATERAL (SELECT {header} FROM fields WHERE (document_id, revision) = (b.id, b.revision)) f
        WHERE b.state = 'approved'
    """)
    for table, columns in (("line_items", _LINE), ("tax_lines", "rate, base")):
        op.execute(f"""
            CREATE VIEW approved_{table} AS
            SELECT r.document_id, r.revision, r.position + 1 AS line, {columns}, amount
            FROM bills b JOIN {table} r ON (r.document_id, r.revision) = (b.id, b.revision)
            WHERE b.state = 'approved'
        """)


def _adopt_documents() -> None:
    """A bill approved before the outbox went to the ERP by other ways, so it gets no event."""
    op.execute("""
        INSERT INTO bills (id, job_id, received_at, changed_at, revision, state, in_erp)
        SELECT id, job_id, created_at, created_at, revision, decision, decision = 'approved'
        FROM (SELECT DISTINCT ON (id) * FROM documents ORDER BY id, revision DESC) newest
        ORDER BY created_at, job_id, position
    """)


def _take_fingerprints() -> None:
    """By today's code, as it is today's code that must find them."""
    batch = sa.text("""
        SELECT b.id, d.type, d.reasons, b.in_erp, (
            SELECT json_object_agg(name, json_build_array(value, origin)) FROM fields
            WHERE (document_id, revision) = (b.id, b.revision))
        FROM bills b JOIN documents d ON (d.id, d.revision) = (b.id, b.revision)
        WHERE CAST(:after AS uuid) IS NULL OR b.id > :after ORDER BY b.id LIMIT 2000
    """)
    add = sa.text("INSERT INTO fingerprints VALUES (:digest, :id, :approved)")
    connection, after = op.get_bind(), None
    while bills := connection.execute(batch, {"after": after}).all():
        rows = [
            {"digest": digest, "id": bill_id, "approved": approved}
            for bill_id, kind, reasons, approved, header in bills
            for digest in holds.marks(_document(kind, reasons, header or {}), None)
        ]
        if rows:
            connection.execute(add, rows)
        after = bills[-1].id


def _document(kind: Any, reasons: list[dict[str, str]], header: dict[str, Any]) -> Document:
    fields = {
        name: Cell(value=value, text=None, confidence=1, origin=origin)
        for name, (value, origin) in header.items()
    }
    return Document(type=kind, reasons=tuple(Reason(**one) for one in reasons), fields=fields)
