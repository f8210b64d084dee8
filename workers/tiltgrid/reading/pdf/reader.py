"""The pages of a PDF."""

from collections.abc import Iterator

import pypdfium2 as pdfium

from tiltgrid.reading.budget import Budget
from tiltgrid.reading.ocr.reader import read_words
from tiltgrid.reading.pdf.glyphs import TextLayer
from tiltgrid.reading.pdf.page import read_mixed
from tiltgrid.reading.pdf.viewer import view
from tiltgrid.reading.sighting import Grey, Sighting


def sight_pages(
    document: pdfium.PdfDocument, data: bytes, budget: Budget
) -> Iterator[tuple[Grey, list[Sighting]]]:
    """Each page as shown, with its words."""
    layer = TextLayer(data, len(document), budget)
    for index in range(len(document)):
        budget.check_time()
        page = view(document, index)
        if page.bare is None:
            yield page.shown, read_words(page.shown, budget)
        else:
            painting = layer.painting(index, page.to_pixels)
            yield page.shown, read_mixed(painting, page.shown, page.bare, budget)
