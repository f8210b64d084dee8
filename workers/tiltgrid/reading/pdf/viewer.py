"""A PDF as a viewer shows it, through PDFium."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from pdfminer.utils import Matrix
from PIL import Image

from tiltgrid.reading.errors import DamagedFileError, PasswordRequiredError
from tiltgrid.reading.sighting import Grey

# PDFium is not thread-safe, even across documents.
_LOCK = threading.RLock()
# A page is drawn at 200 dpi, but with no fewer or more pixels than these.
_FEWEST_PIXELS, _MOST_PIXELS, _LONGEST_SIDE = 3e6, 12e6, 16_000


@dataclass(frozen=True, kw_only=True)
class View:
    """`bare` is the page without its text and annotations, and None if it has neither."""

    shown: Grey
    bare: Grey | None
    to_pixels: Matrix


@contextmanager
def opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    with _LOCK:
        try:
            with closing(pdfium.PdfDocument(data)) as document:
                document.init_forms()
                if document.formenv:
                    raw.FPDF_RemoveFormFieldHighlight(document.formenv)
                yield document
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise PasswordRequiredError(
                    "The PDF opens only with a password or certificate. Send a copy without one."
                ) from error
            raise DamagedFileError(f"The PDF is damaged or incomplete: {error}") from error


def view(document: pdfium.PdfDocument, index: int) -> View:
    with closing(document[index]) as page:
        width, height = page.get_size()
        if not 0 < width * height < math.inf:
            raise DamagedFileError(f"Page {index + 1} of the PDF has no size.")
        pixels = min(max(width * height * (200 / 72) ** 2, _FEWEST_PIXELS), _MOST_PIXELS)
        scale = _scale(page, pixels)
        shown = _drawn(page, scale, annotations=True)
        texts = [
            text
            for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT])
            if raw.FPDFTextObj_GetTextRenderMode(text) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
        ]
        for text in texts:
            raw.FPDFPageObj_SetIsActive(text, False)
        has_text = texts or raw.FPDFPage_GetAnnotCount(page)
        bare = _drawn(page, scale, annotations=False) if has_text else None
        return View(shown=shown, bare=bare, to_pixels=_to_pixels(page, shown.shape))


def in_colour(document: pdfium.PdfDocument, index: int, pixels: float) -> Image.Image:
    with closing(document[index]) as page, closing(page.render(_scale(page, pixels))) as bitmap:
        picture: Image.Image = bitmap.to_pil().convert("RGB")
        return picture


def attachments(document: pdfium.PdfDocument) -> Iterator[tuple[str, bytes]]:
    for index in range(document.count_attachments()):
        try:
            attached = document.get_attachment(index)
            yield attached.get_name(), bytes(attached.get_data())
        except pdfium.PdfiumError:  # it is empty, or only a link to a file
            continue


def _scale(page: pdfium.PdfPage, pixels: float) -> float:
    width, height = page.get_size()
    return float(min(math.sqrt(pixels / width / height), _LONGEST_SIDE / max(width, height)))


def _drawn(page: pdfium.PdfPage, scale: float, *, annotations: bool) -> Grey:
    bitmap = page.render(scale, grayscale=True, draw_annots=annotations, may_draw_forms=annotations)
    with closing(bitmap):
        return np.array(bitmap.to_numpy())


def _to_pixels(page: pdfium.PdfPage, shape: tuple[int, ...]) -> Matrix:
    """From the page's own coordinates, through its crop box and rotation."""
    rows, columns = shape
    position = pdfium.PdfPosConv(page, (0, 0, columns, rows, 0))
    corners = [(0, 0), (columns, 0), (0, rows)]
    on_page = [(*position.to_page(x, y), 1) for x, y in corners]
    a, b, c, d, e, f = np.linalg.solve(on_page, corners).ravel().tolist()
    return a, b, c, d, e, f
