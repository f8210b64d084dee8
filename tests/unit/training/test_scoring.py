from tiltgrid.document.extraction import Cell, Document
from tiltgrid.training.scoring import Scores


def cells(**values):
    return {n: Cell(value=v, text=v, confidence=1, origin="bertgrid") for n, v in values.items()}


def summary(record, *documents, exact=False):
    scores = Scores(exact=exact)
    scores.add(record, documents)
    return scores.summary()


def test_fields_and_rows_are_counted():
    record = {
        "id": "a",
        "type": "invoice",
        "fields": {"total": "5", "invoice_number": "A 1", "iban": None, "due_date": "2026-01-02"},
        "line_items": [
            {"description": "Tea", "amount": "2"},
            {"description": "Jam", "amount": "3"},
        ],
    }
    document = Document(
        type="invoice",
        fields=cells(total="5.00", invoice_number="a1", iban="DE00"),
        line_items=(cells(description="Jam", amount="3.00"), cells(description="Tea", amount="9")),
    )
    found = summary(record, document)
    assert (found["header_f1"], found["line_f1"], found["edit_measure"]) == (66.7, 50.0, 57.1)
    assert (found["approved_pct"], found["approved_wrong"]) == (100.0, 1)


def test_names_may_be_nine_tenths_alike_unless_exact():
    record = {"id": "a", "fields": {"seller_name": ["Nordlicht Papier GmbH"]}}
    document = Document(type="invoice", fields=cells(seller_name="Nordlicht Papler GmbH"))
    assert summary(record, document)["header_f1"] == 100
    assert summary(record, document, exact=True)["header_f1"] == 0


def test_a_credit_note_printed_in_negatives_is_expected_in_positives():
    record = {"id": "a", "type": "credit_note", "fields": {"total": "-5.00"}}
    found = summary(record, Document(type="credit_note", fields=cells(total="5.00")))
    assert (found["header_f1"], found["approved_wrong"]) == (100, 0)


def test_a_failed_file_misses_every_field():
    assert summary({"id": "a", "fields": {"total": "5"}})["header_f1"] == 0
