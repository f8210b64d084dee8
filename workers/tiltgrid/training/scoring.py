"""How well results match labels."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any, NamedTuple

from tiltgrid.document.extraction import Cell, Cells, Document
from tiltgrid.document.fields import Kind
from tiltgrid.document.schema import Schema
from tiltgrid.extraction.decoding.confidence import group_of
from tiltgrid.training.labels import Record, accepted, kinds_of, tables_of

_BOOKED = ("invoice_number", "issue_date", "currency", "seller_name", "iban", "tax_total", "total")
_LABELLED_CELLS = ("description", "quantity", "unit_price", "amount")
_SIMILAR = 0.9


@dataclass
class Tally:
    expected: int = 0
    found: int = 0
    right: int = 0

    @property
    def f1(self) -> float | None:
        return _percent(2 * self.right, self.expected + self.found)


class Outcome(NamedTuple):
    """Of one value that the network chose."""

    group: str
    confidence: float
    right: bool


@dataclass(frozen=True)
class _Judge:
    exact: bool
    negated: bool  # labels keep a credit note's printed minus, and results do not

    def agrees(self, name: str, kind: Kind, label: Any, value: str | None) -> bool:
        if value is None:
            return label is None
        return any(self._equal(name, kind, answer, value) for answer in accepted(label))

    def _equal(self, name: str, kind: Kind, answer: str, value: str) -> bool:
        if kind in (Kind.AMOUNT, Kind.NUMBER):
            wanted, got = Decimal(answer), Decimal(value)
            if self.negated and (kind is Kind.NUMBER or name == "unit_price"):
                return abs(wanted) == abs(got)
            return wanted == (-got if self.negated else got)
        if kind is Kind.ID:
            return "".join(answer.casefold().split()) == "".join(value.casefold().split())
        answer, value = letters_of(answer), letters_of(value)
        if kind is Kind.TEXT and not self.exact:
            return SequenceMatcher(None, answer, value, autojunk=False).ratio() >= _SIMILAR
        return answer == value


@dataclass
class Scores:
    """`exact` asks for names and addresses letter by letter, instead of 90% alike."""

    exact: bool = False
    schema: Schema | None = None  # Without one, the documents are bills.
    misses: list[str] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    _fields: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    _tables: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    _counts: Counter[str] = field(default_factory=Counter)

    def add(self, record: Record, documents: Iterable[Document]) -> None:
        further = iter(documents)
        first = next(further, None)
        credit = record.get("type") == "credit_note"
        judge = _Judge(self.exact, credit and str(record["fields"].get("total")).startswith("-"))
        wrong = set(self._add_fields(record, first.fields if first else {}, judge))
        found = (first.tables if self.schema else vars(first)) if first else {}
        for table, labels in tables_of(record).items():
            self._add_rows(table, labels, found.get(table, ()), judge)

        kind = first and first.type
        mistyped = credit != (kind == "credit_note") or "other" in (kind, record.get("type"))
        is_wrong = bool(wrong) if self.schema else mistyped or not wrong.isdisjoint(_BOOKED)
        approved = bool(first and first.decision == "approved")
        self._counts.update(
            documents=1,
            approved=approved,
            wrong=(approved and is_wrong) + sum(extra.decision == "approved" for extra in further),
            typed="type" in record,
            typed_right="type" in record and kind == record["type"],
        )

    @property
    def approved(self) -> int:
        return self._counts["approved"]

    @property
    def row_errors(self) -> int:
        """Line items that are wrong, missing or too many."""
        tally = self._tables["line_items"]
        return max(tally.expected, tally.found) - tally.right

    def summary(self) -> dict[str, Any]:
        counts = self._counts
        header = Tally(*(sum(vars(t)[key] for t in self._fields.values()) for key in vars(Tally())))
        return {
            "documents": counts["documents"],
            "header_f1": header.f1,
            "line_f1": self._tables["line_items"].f1,
            "tax_line_f1": self._tables["tax_lines"].f1,
            "types_right": f"{counts['typed_right']}/{counts['typed']}",
            "edit_measure": _percent(counts["cells"] - counts["edits"], counts["cells"]),
            "approved_pct": _percent(counts["approved"], counts["documents"]),
            "approved_wrong": int(counts["wrong"]),
            "field_f1": {name: self._fields[name].f1 for name in sorted(self._fields)},
        }

    def _add_fields(self, record: Record, cells: Cells, judge: _Judge) -> Iterator[str]:
        """Yields the fields that are wrong."""
        for name, label in record["fields"].items():
            value = cells[name].value if name in cells else None
            right = judge.agrees(name, self._kinds.get(name, Kind.TEXT), label, value)
            tally = self._fields[name]
            tally.expected += label is not None
            tally.found += value is not None
            tally.right += right and label is not None
            self._counts.update(cells=label is not None, edits=not right)
            if name in cells:
                self._note(name, None, cells[name], right)
            if not right:
                document = record.get("id") or record["file"]
                self.misses.append(f"{document} {name}: expected {label!r}, got {value!r}")
                yield name

    def _add_rows(
        self, table: str, labels: list[Record], rows: tuple[Cells, ...], judge: _Judge
    ) -> None:
        """Rows are paired best first, and one is right when all its labelled cells are."""
        kinds = {
            name.removeprefix(f"{table}."): kind
            for name, kind in self._kinds.items()
            if name.startswith(f"{table}.")
        }
        pairs = []
        for i, label in enumerate(labels):
            for j, row in enumerate(rows):
                if right := len(_right_cells(label, row, kinds, judge)):
                    pairs.append((len(label) - right, -right, i, j))
        open_labels, open_rows = dict(enumerate(labels)), dict(enumerate(rows))
        mistakes = []
        for wrong, _, i, j in sorted(pairs):
            if i in open_labels and j in open_rows:
                del open_labels[i], open_rows[j]
                mistakes.append(wrong)
                agreeing = _right_cells(labels[i], rows[j], kinds, judge)
                for name in labels[i].keys() & rows[j].keys():
                    self._note(name, table, rows[j][name], name in agreeing)
        for row in open_rows.values():
            for name, cell in row.items():
                self._note(name, table, cell, False)
        tally = self._tables["line_items" if self.schema else table]
        tally.expected += len(labels)
        tally.found += len(rows)
        tally.right += mistakes.count(0)
        if table == "line_items":
            extra = sum(cell in row for row in open_rows.values() for cell in _LABELLED_CELLS)
            edits = sum(mistakes) + sum(map(len, open_labels.values())) + extra
            self._counts.update(cells=sum(map(len, labels)), edits=edits)

    @cached_property
    def _kinds(self) -> dict[str, Kind]:
        return kinds_of(self.schema)

    def _note(self, name: str, table: str | None, cell: Cell, right: bool) -> None:
        if cell.origin == "bertgrid" and (group := group_of(name, table)):
            self.outcomes.append(Outcome(group, cell.confidence, right))


def _right_cells(label: Record, row: Cells, kinds: Mapping[str, Kind], judge: _Judge) -> set[str]:
    values = {name: cell.value for name, cell in row.items()}
    return {n for n in label if judge.agrees(n, kinds.get(n, Kind.TEXT), label[n], values.get(n))}


def letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _percent(part: int, whole: int) -> float | None:
    return round(100 * part / whole, 1) if whole else None
