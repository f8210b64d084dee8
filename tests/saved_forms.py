"""One invoice, saved in each of the ways that people send it: `FORMS[name]()` gives the bytes."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from email.message import EmailMessage
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pypdf
import pypdfium2
from PIL import ExifTags, Image
from pypdf.generic import DecodedStreamObject, NameObject
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

NUMBER, DATE, TOTAL, SELLER = "INV-20418", "2026-03-14", "1,190.00", "Halden Office Supplies Ltd"
WIDTH, HEIGHT = 420, 300
# Points from the left and from the bottom, and the text.
Text = tuple[float, float, str]
TEXTS: tuple[Text, ...] = (
    (30, 265, SELLER),
    (330, 265, "INVOICE"),
    (30, 230, "Invoice number:"),
    (130, 230, NUMBER),
    (30, 214, "Invoice date:"),
    (130, 214, DATE),
    (30, 170, "Description"),
    (210, 170, "Qty"),
    (265, 170, "Price"),
    (340, 170, "Amount"),
    (30, 152, "Standing desk"),
    (218, 152, "2"),
    (262, 152, "500.00"),
    (335, 152, "1,000.00"),
    (240, 115, "Subtotal"),
    (335, 115, "1,000.00"),
    (240, 99, "VAT 19%"),
    (344, 99, "190.00"),
    (240, 80, "Total EUR"),
    (335, 80, TOTAL),
)
LINES = [" ".join(t for _, y, t in TEXTS if y == row) for row in dict.fromkeys(t[1] for t in TEXTS)]

pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))


def pdf(*pages: Callable[[Canvas], object], size=(WIDTH, HEIGHT), **options) -> bytes:
    buffer = io.BytesIO()
    canvas = Canvas(buffer, pagesize=size, invariant=True, **options)
    for paint in pages:
        paint(canvas)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def write(canvas: Canvas, texts: Iterable[Text] = TEXTS, font="Helvetica", **options) -> None:
    canvas.setFont(font, 10)
    for x, y, text in texts:
        canvas.drawString(x, y, text, **options)


def drawn(data: bytes, dpi: int = 200) -> Image.Image:
    with pypdfium2.PdfDocument(data) as document:
        return document[0].render(dpi / 72, grayscale=True).to_pil().copy()


@cache
def digital() -> bytes:
    return pdf(write)


def scan(dpi: int = 200) -> Image.Image:
    return drawn(digital(), dpi)


def saved(picture: Image.Image, kind: str = "PNG", **options) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


def edited(data: bytes, edit: Callable[[pypdf.PdfWriter], object], **options) -> bytes:
    writer = pypdf.PdfWriter(io.BytesIO(data), **options)
    edit(writer)
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


def zipped(files: Mapping[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return buffer.getvalue()


def mail(files: Mapping[str, bytes]) -> EmailMessage:
    message = EmailMessage()
    message["From"], message["Subject"] = "billing@example.com", "Your invoice"
    message.set_content("Please find our invoice attached.")
    for name, data in files.items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    if files:  # The library's own boundary is random.
        message.set_boundary(f"boundary-{zlib.crc32(b''.join(files.values()))}")
    return message


def _paste(canvas: Canvas, picture: Image.Image | None = None) -> None:
    canvas.drawImage(ImageReader(picture or scan()), 0, 0, WIDTH, HEIGHT)


def _misread() -> list[Text]:
    return [(x, y, text.replace("1", "7").replace("0", "8")) for x, y, text in TEXTS]


def _remapped(font: str, shift: int | None) -> bytes:
    """With a wrong table from glyphs to characters, or with none."""

    def remap(writer: pypdf.PdfWriter) -> None:
        for reference in writer.pages[0]["/Resources"]["/Font"].values():
            spec = reference.get_object()
            spec.pop("/ToUnicode", None)
            if shift is not None:
                pairs = "".join(f"<{c:02x}><{33 + (c + shift) % 94:04x}>" for c in range(33, 127))
                table = DecodedStreamObject()
                table.set_data(f"begincmap 94 beginbfchar {pairs} endbfchar endcmap".encode())
                spec[NameObject("/ToUnicode")] = writer._add_object(table)

    return edited(pdf(lambda canvas: write(canvas, font=font)), remap)


def _outlines(canvas: Canvas) -> None:
    ink = (np.asarray(scan(600)) < 128).astype(np.uint8)
    path = canvas.beginPath()
    for outline in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_TC89_L1)[0]:
        start, *rest = [(x * 72 / 600, HEIGHT - y * 72 / 600) for x, y in outline[:, 0].tolist()]
        path.moveTo(*start)
        for point in rest:
            path.lineTo(*point)
        path.close()
    canvas.drawPath(path, stroke=0, fill=1)


def _seller_in_a_picture(canvas: Canvas) -> None:
    _paste(canvas, drawn(pdf(lambda other: write(other, TEXTS[:1]))))
    write(canvas, TEXTS[1:])


def _bold_by_phrase(canvas: Canvas) -> None:
    write(canvas)
    write(canvas, [(x + 0.3, y, text) for x, y, text in TEXTS])


def _bold_by_letter(canvas: Canvas) -> None:
    for x, y, text in TEXTS:
        for i, letter in enumerate(text):
            left = x + canvas.stringWidth(text[:i], "Helvetica", 10)
            write(canvas, [(left, y, letter), (left + 0.3, y, letter)])


def _unseen_text(canvas: Canvas) -> None:
    write(canvas, [(30, -40, "Total EUR 9,999.00"), (500, 80, "8,888.00"), (335, 80, "7,777.00")])
    canvas.setFillGray(1)
    canvas.rect(330, 75, 60, 16, stroke=0, fill=1)
    write(canvas, [(30, 40, "Total EUR 6,666.00"), (130, 230, "INV-55555")])
    canvas.setFillGray(0)
    write(canvas)


def _form(canvas: Canvas) -> None:
    write(canvas, [text for text in TEXTS if text[2] not in (NUMBER, DATE, TOTAL)])
    for x, y, text in TEXTS:
        if text in (NUMBER, DATE, TOTAL):
            canvas.acroForm.textfield(
                text, x=x - 2, y=y - 4, width=70, height=14, fontSize=10, borderWidth=0
            )


def _without_appearances(writer: pypdf.PdfWriter) -> None:
    for annotation in writer.pages[0]["/Annots"]:
        del annotation.get_object()["/AP"]
    writer.set_need_appearances_writer(True)


def _sign(writer: pypdf.PdfWriter) -> None:
    """A signature field in an incremental update. Its bytes are no true signature."""
    field = pypdf.generic.read_object(
        io.BytesIO(
            b"<< /Type /Annot /Subtype /Widget /FT /Sig /T (Seal) /Rect [0 0 0 0] /V << /Type /Sig "
            b"/Filter /Adobe.PPKLite /ByteRange [0 10 20 10] /Contents <30820000> >> >>"
        ),
        writer,
    )
    fields = pypdf.generic.ArrayObject([writer.add_annotation(0, field).indirect_reference])
    form = pypdf.generic.DictionaryObject({NameObject("/Fields"): fields})
    writer.root_object[NameObject("/AcroForm")] = form


def _sideways(canvas: Canvas) -> None:
    canvas.translate(HEIGHT, 0)
    canvas.rotate(90)
    write(canvas)


def _exif_turned(kind: str) -> bytes:
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return saved(scan().transpose(Image.Transpose.ROTATE_90), kind, exif=exif)


def _transparent() -> Image.Image:
    """Black all over, so that only its alpha shows the text."""
    picture = Image.new("RGBA", scan().size)
    picture.putalpha(scan().point(lambda tone: 255 - tone))
    return picture


def _fax() -> bytes:
    coarse = scan(204).resize((1190, 408), Image.Resampling.BOX).point(lambda t: 255 * (t > 150))
    return saved(coarse.convert("1"), "TIFF", compression="group3", dpi=(204, 98))


def _with_back(back: Image.Image) -> bytes:
    return saved(scan(), "TIFF", compression="tiff_lzw", save_all=True, append_images=[back])


def _advertisement(canvas: Canvas) -> None:
    write(canvas, [(100, 180, "Visit our new showroom"), (100, 150, "Open every Saturday")])


def turned(degrees: float) -> Image.Image:
    return scan().rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)


FORMS: dict[str, Callable[[], bytes]] = {
    "digital.pdf": digital,
    "embedded-font.pdf": lambda: pdf(lambda canvas: write(canvas, font="Vera")),
    "unmapped-font.pdf": lambda: _remapped("Vera", None),
    "gibberish-font.pdf": lambda: _remapped("Vera", 7),
    "gibberish-typewriter.pdf": lambda: _remapped("Courier", 30),
    "outlines.pdf": lambda: pdf(_outlines),
    "scan.pdf": lambda: pdf(_paste),
    "scan-with-hidden-text.pdf": lambda: pdf(lambda c: (_paste(c), write(c, _misread(), mode=3))),
    "scan-over-its-text.pdf": lambda: pdf(lambda c: (write(c, _misread()), _paste(c))),
    "seller-in-a-picture.pdf": lambda: pdf(_seller_in_a_picture),
    "bold-by-phrase.pdf": lambda: pdf(_bold_by_phrase),
    "bold-by-letter.pdf": lambda: pdf(_bold_by_letter),
    "letter-spaced.pdf": lambda: pdf(lambda canvas: write(canvas, charSpace=1.7)),
    "unseen-text.pdf": lambda: pdf(_unseen_text),
    "form.pdf": lambda: pdf(_form),
    "form-without-appearances.pdf": lambda: edited(pdf(_form), _without_appearances),
    "signed.pdf": lambda: edited(digital(), _sign, incremental=True),
    "owner-password.pdf": lambda: edited(
        digital(), lambda writer: writer.encrypt("", "owner", algorithm="AES-256")
    ),
    "wrong-offsets.pdf": lambda: re.sub(rb"startxref\s+\d+", b"startxref\n7", digital()),
    "no-cross-references.pdf": lambda: re.sub(rb"(?s)\nxref.*?trailer", b"\ntrailer", digital()),
    "litter-in-front.pdf": lambda: b"HTTP/1.1 200 OK\r\n\r\n" + digital(),
    "rotated-page.pdf": lambda: edited(digital(), lambda writer: writer.pages[0].rotate(270)),
    "sideways-text.pdf": lambda: pdf(_sideways, size=(HEIGHT, WIDTH)),
    "huge-page.pdf": lambda: pdf(
        lambda canvas: (canvas.scale(33, 33), write(canvas)), size=(WIDTH * 33, HEIGHT * 33)
    ),
    "blank-back.pdf": lambda: pdf(write, lambda canvas: None),
    "really-a-pdf.jpg": digital,
    "scan.png": lambda: saved(scan()),
    "scan.jpg": lambda: saved(scan(), "JPEG", quality=60),
    "scan.webp": lambda: saved(scan(), "WEBP"),
    # Made once from `scan()`, as the HEIC library in use only decodes.
    "photo.heic": (Path(__file__).parent / "fixtures" / "invoice.heic").read_bytes,
    "screenshot.png": lambda: saved(scan(96)),
    "huge.jpg": lambda: saved(scan(1200), "JPEG"),
    "turned-90.png": lambda: saved(turned(90)),
    "turned-180.png": lambda: saved(turned(180)),
    "turned-270.png": lambda: saved(turned(270)),
    "skewed.png": lambda: saved(turned(4)),
    "skewed-and-turned.png": lambda: saved(turned(168)),
    "exif-turned.jpg": lambda: _exif_turned("JPEG"),
    "exif-turned.tiff": lambda: _exif_turned("TIFF"),
    "scan.gif": lambda: saved(scan(), "GIF"),
    "scan.bmp": lambda: saved(scan(), "BMP"),
    "cmyk.jpg": lambda: saved(scan().convert("CMYK"), "JPEG"),
    "16-bit.png": lambda: saved(Image.fromarray(np.asarray(scan(), np.uint16) * 200 + 9000)),
    "transparent.png": lambda: saved(_transparent()),
    "white-on-black.png": lambda: saved(scan().point(lambda tone: 255 - tone)),
    "fax.tiff": _fax,
    "blank-back.tiff": lambda: _with_back(Image.new("L", scan().size, 250)),
    "advertising-back.tiff": lambda: _with_back(drawn(pdf(_advertisement))),
    "mail.eml": lambda: mail({"invoice.pdf": digital()}).as_bytes(),
    "archive.zip": lambda: zipped({"march/invoice.pdf": digital(), "march/.DS_Store": b"\0\1"}),
}
