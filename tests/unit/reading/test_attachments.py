import base64
import zipfile

import pytest
import zxingcpp
from PIL import Image
from reportlab.lib.utils import ImageReader

from tests.saved_forms import (
    LINES,
    NUMBER,
    SELLER,
    digital,
    drawn,
    edited,
    mail,
    pdf,
    saved,
    scan,
    write,
    zipped,
)
from tiltgrid.document.errors import InputError
from tiltgrid.reading.files import read

UBL = f"""<i:Invoice xmlns:i="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"
 xmlns:b="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2"
 xmlns:a="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2">
<b:ID>{NUMBER}</b:ID><b:IssueDate>2026-03-14</b:IssueDate>
<b:DocumentCurrencyCode>EUR</b:DocumentCurrencyCode>
<a:LegalMonetaryTotal><b:TaxInclusiveAmount>1190.00</b:TaxInclusiveAmount></a:LegalMonetaryTotal>
</i:Invoice>"""


def outcomes(data):
    return [(part.attachment, part.error and part.error.code) for part in read(data)]


def hybrid(files):
    return edited(
        digital(), lambda writer: [writer.add_attachment(*file) for file in files.items()]
    )


def locked():
    return edited(digital(), lambda writer: writer.encrypt("secret", algorithm="AES-256"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_loose_xml_is_an_einvoice(encoding):
    (part,) = read(UBL.encode(encoding))
    assert (part.einvoice.fields["invoice_number"].value, part.pages) == (NUMBER, ())


def test_xml_in_a_pdf_is_found_under_any_name_and_the_pages_are_read_too():
    data = hybrid({"a.xml": b"<notes/>", "b.png": b"\x89PNG", "c": b"", "d.bin": UBL.encode()})
    (part,) = read(data)
    assert part.einvoice.fields["invoice_number"].value == NUMBER
    assert part.pages[0].text.splitlines() == LINES
    assert next(read(data, xml=False)).einvoice is None


def test_broken_xml_in_a_pdf_is_named_and_the_pages_are_kept():
    (part,) = read(hybrid({"factur-x.xml": UBL[:-60].encode()}))
    assert isinstance(part.error, InputError)
    assert part.pages[0].text.splitlines() == LINES


def test_a_payment_code_is_found_with_its_page():
    payload = f"BCD\n002\n1\nSCT\n\n{SELLER}\nDE89370400440532013000\nEUR1190.00"
    code = zxingcpp.create_barcode(payload, zxingcpp.BarcodeFormat.QRCode).to_image(scale=4)
    picture = ImageReader(Image.fromarray(code))
    (part,) = read(pdf(write, lambda canvas: canvas.drawImage(picture, 30, 30, 90, 90)))
    assert [(c.page, c.fields["amount_due"].value) for c in part.payment_codes] == [(2, "1190.00")]
    assert part.pages[1].lines == ()


@pytest.mark.parametrize("wrap", [zipped, lambda files: mail(files).as_bytes()], ids=["zip", "eml"])
def test_no_attachment_is_lost_unseen(wrap):
    files = {
        "half.png": saved(scan())[:3000],
        "März.pdf": digital(),
        "locked.pdf": locked(),
        "empty.pdf": b"",
        "terms.docx": zipped({"[Content_Types].xml": b"<a/>", "word/media/1.png": saved(scan())}),
        "more.zip": zipped({"bill.xml": UBL.encode(), "page.html": b"<html><p>Hello<br></html>"}),
    }
    assert outcomes(wrap(files)) == [
        ("half.png", "damaged_file"),
        ("März.pdf", None),
        ("locked.pdf", "password_required"),
        ("empty.pdf", "empty_file"),
        ("terms.docx", "unknown_format"),
        ("more.zip/bill.xml", None),
        ("more.zip/page.html", "unknown_format"),
    ]


def test_an_archive_holds_litter_that_is_no_bill():
    litter = dict.fromkeys(["a/", "__MACOSX/a/._b.pdf", "a/.DS_Store", "a/Thumbs.db"], b"")
    assert outcomes(zipped({**litter, "a/b.pdf": digital()}, zipfile.ZIP_STORED)) == [
        ("a/b.pdf", None)
    ]


def test_an_inline_photo_is_a_bill_but_a_logo_or_signature_is_not():
    card = pdf(
        lambda c: write(c, [(9, 30, SELLER), (9, 15, "Tel. 01.23.45.67.89")]), size=(200, 50)
    )
    message = mail({})
    message.add_related(saved(drawn(card)), "image", "png", cid="<logo>", filename="logo.png")
    message.add_attachment(saved(scan()), "image", "png", filename="1.png", disposition="inline")
    message.add_attachment(b"0\x82", "application", "pkcs7-signature", filename="smime.p7s")
    assert outcomes(message.as_bytes()) == [("1.png", None)]


def test_a_forwarded_mail_is_opened():
    inner, outer = mail({"bill.pdf": digital()}), mail({})
    outer.add_attachment(inner, filename="fwd.eml")
    assert outcomes(outer.as_bytes()) == [("fwd.eml/bill.pdf", None)]
    head = (
        b"From: a@example.com\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    )
    assert outcomes(head + base64.encodebytes(inner.as_bytes())) == [
        ("attachment-1/bill.pdf", None)
    ]


@pytest.mark.parametrize("front", [b"", b"\xef\xbb\xbf", b"From a@example.com Mon Mar 2\r\n"])
def test_a_mail_is_known_however_it_was_saved(front):
    data = b"X-Spam: no,\n really\n" + mail({"bill.pdf": digital()}).as_bytes()
    assert outcomes(front + data.replace(b"\n", b"\r\n")) == [("bill.pdf", None)]


def with_password(archive):
    flags = archive.index(b"PK\x01\x02") + 8
    return archive[:flags] + b"\x01" + archive[flags + 1 :]


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: b"", "empty_file"),
        (lambda: b"Dear all, hello", "unknown_format"),
        (lambda: b"<html><body>Log in first<br></html>", "unknown_format"),
        (lambda: digital()[:300], "damaged_file"),
        (lambda: saved(scan(), "JPEG")[:5000], "damaged_file"),
        (lambda: zipped({"bill.pdf": digital()})[:-40], "damaged_file"),
        (locked, "password_required"),
        (lambda: zipped({"bill.pdf": locked()}), "password_required"),
        (lambda: with_password(zipped({"bill.pdf": digital()})), "password_required"),
        (lambda: mail({}).as_bytes(), "no_document"),
        (lambda: zipped({}), "no_document"),
        (lambda: zipped({"readme.txt": b"Hello"}), "no_document"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(make, code):
    with pytest.raises(InputError) as refusal:
        next(read(make()))
    assert refusal.value.code == code


@pytest.mark.parametrize("encoding", ["quoted-printable", "8bit"])
def test_an_attachment_need_not_be_in_base64(encoding):
    message = mail({})
    message.add_alternative("<p>Hello</p>", "html")
    message.add_attachment(UBL, "xml", cte=encoding, filename="bill.xml")
    assert outcomes(message.as_bytes()) == [("bill.xml", None)]


def test_a_mail_that_was_cut_short_names_the_attachment_that_it_lost():
    data = mail({"a.pdf": digital(), "b.png": saved(scan())}).as_bytes()
    assert outcomes(data[:-4000]) == [("a.pdf", None), ("b.png", "damaged_file")]


def test_a_pdf_attached_to_a_pdf_is_a_part_of_its_own():
    portfolio = hybrid({"bill.pdf": digital(), "locked.pdf": locked(), "notes.txt": b"notes"})
    assert outcomes(portfolio) == [
        (None, None),
        ("bill.pdf", None),
        ("locked.pdf", "password_required"),
    ]
    assert outcomes(zipped({"all.pdf": portfolio}))[:2] == [
        ("all.pdf", None),
        ("all.pdf/bill.pdf", None),
    ]
