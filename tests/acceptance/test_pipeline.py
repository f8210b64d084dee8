"""Whole files through the reader and the shipped weights."""

import io
import json
from pathlib import Path

import numpy as np
import pypdf
import pytest

from tests import saved_forms as forms
from tests.sketches import codes, values
from tests.unit.einvoice.bills import cii
from tiltgrid.document.limits import Limits
from tiltgrid.extraction.annotation import annotated
from tiltgrid.extraction.pipeline import documents_in
from tiltgrid.reading import files

EXAMPLES = Path(__file__).parents[2] / "examples"
LABELS = [json.loads(line) for line in (EXAMPLES / "labels.jsonl").read_bytes().splitlines()]


def extract(data, scorer, xml=True):
    return documents_in(files.read(data, xml=xml), scorer)


def hybrid(page, xml):
    return forms.edited(page, lambda writer: writer.add_attachment("bill.xml", xml.encode()))


@pytest.mark.parametrize("name", forms.FORMS)
def test_one_invoice_gives_the_same_values_however_it_was_saved(scorer, name):
    [document] = extract(forms.FORMS[name](), scorer)
    read = values(document.fields)
    assert (read["invoice_number"], read["issue_date"], read["total"]) == (
        forms.NUMBER,
        forms.DATE,
        "1190.00",
    )


def test_a_stack_of_bills_in_one_pdf_is_split(scorer):
    writer, stack = pypdf.PdfWriter(), io.BytesIO()
    for label in LABELS:
        writer.append(EXAMPLES / label["file"])
    writer.write(stack)
    documents = extract(stack.getvalue(), scorer)
    assert [d.fields["invoice_number"].value for d in documents] == [
        label["fields"]["invoice_number"] for label in LABELS
    ]
    assert [page for d in documents for page in d.pages] == list(range(1, len(writer.pages) + 1))


def test_a_bill_attached_twice_is_booked_once_at_most(scorer):
    mail = forms.mail({"bill.pdf": forms.digital(), "bill.png": forms.saved(forms.scan())})
    first, second = extract(mail.as_bytes(), scorer)
    assert ("duplicate" in codes(first), "duplicate" in codes(second)) == (False, True)


def test_an_unreadable_attachment_is_held_beside_the_bill(scorer):
    archive = forms.zipped({"a.pdf": forms.digital()[:300], "b.pdf": forms.digital()})
    broken, bill = extract(archive, scorer)
    assert (broken.attachment, codes(broken)) == ("a.pdf", ["damaged_file"])
    assert (bill.attachment, bill.fields["total"].value) == ("b.pdf", "1190.00")


def test_a_blank_page_is_held(scorer):
    [document] = extract(forms.pdf(lambda canvas: None), scorer)
    assert (document.type, codes(document)) == ("other", ["no_text"])


def test_xml_that_the_page_contradicts_is_held_and_can_be_ignored(scorer):
    data = hybrid(forms.digital(), cii())
    [stated] = extract(data, scorer)
    assert stated.fields["total"].origin == "xml"
    assert {"xml_total_differs", "xml_invoice_number_differs"} <= set(codes(stated))
    [seen] = extract(data, scorer, xml=False)
    assert (seen.fields["total"].origin, seen.fields["total"].value) == ("bertgrid", "1190.00")


def test_broken_embedded_xml_leaves_the_pages_and_holds_the_bill(scorer):
    [document] = extract(hybrid(forms.digital(), cii()[:-40]), scorer)
    assert document.fields["total"].value == "1190.00"
    assert "broken_einvoice" in codes(document)


@pytest.mark.parametrize("name", ["digital.pdf", "turned-90.png", "archive.zip"])
def test_annotation_marks_the_ink_of_the_total(scorer, name):
    data = forms.FORMS[name]()
    documents = extract(data, scorer)
    [picture] = annotated(data, documents, Limits())
    x0, y0, x1, y1 = np.multiply(documents[0].fields["total"].box, picture.size * 2).astype(int)
    red, green, _ = np.asarray(picture, int)[y0:y1, x0:x1].T
    assert (red > green).all()
    assert 0.05 < (green < 110).mean() < 0.6
