"""Pages with the extracted fields and rows drawn on them."""

from collections.abc import Iterator, Sequence

from PIL import Image, ImageDraw, ImageFont

from tiltgrid.document.extraction import Cells, Document
from tiltgrid.document.limits import Limits
from tiltgrid.document.page import Box
from tiltgrid.reading.display import shown_pages

_LONGEST_SIDE = 1600
_FIELD, _LINE_ITEM, _TAX_LINE = (214, 40, 57), (0, 104, 201), (0, 135, 90)


def annotated(data: bytes, documents: Sequence[Document], limits: Limits) -> Iterator[Image.Image]:
    attachments = {document.attachment for document in documents if document.pages}
    for attachment, number, grey in shown_pages(data, limits, attachments):
        picture = Image.fromarray(grey).convert("RGB")
        picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        for document in documents:
            if document.attachment == attachment:
                _draw(picture, document, number)
        yield picture


def _draw(picture: Image.Image, document: Document, page: int) -> None:
    canvas = ImageDraw.Draw(picture, "RGBA")
    font = ImageFont.load_default(11)

    def boxes(cells: Cells) -> dict[str, Box]:
        scale = picture.size * 2
        return {
            name: Box(*(edge * size for edge, size in zip(cell.box, scale, strict=True)))
            for name, cell in cells.items()
            if cell.box and cell.page == page
        }

    tables = [(rows, _LINE_ITEM) for rows in (document.line_items, *document.tables.values())]
    for rows, colour in (*tables, (document.tax_lines, _TAX_LINE)):
        for cells in filter(None, map(boxes, rows)):
            canvas.rectangle(Box.around(cells.values()), outline=colour)
            for box in cells.values():
                canvas.rectangle(box, fill=(*colour, 40))
    answers = {asked.question: asked.answer for asked in document.answers if asked.answer}
    for name, box in boxes({**document.fields, **answers}).items():
        canvas.rectangle(box, fill=(*_FIELD, 30), outline=_FIELD)
        if name != "currency":  # its caption would cover that of the amount beside it
            canvas.text((box.x0, box.y0), name, _FIELD, font, anchor="ld")
