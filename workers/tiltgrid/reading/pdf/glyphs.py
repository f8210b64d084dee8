"""What a page's instructions paint, in their order, by pdfminer.six."""

import io
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from statistics import median
from typing import Any, NamedTuple

from pdfminer.pdfdevice import PDFTextDevice, PDFTextSeq
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdffont import PDFFont, PDFTrueTypeFont, PDFType3Font, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFGraphicState, PDFPageInterpreter, PDFResourceManager, PDFTextState
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream, dict_value, int_value, list_value, resolve1
from pdfminer.utils import (
    MATRIX_IDENTITY,
    Matrix,
    PathSegment,
    Rect,
    apply_matrix_rect,
    get_bound,
    mult_matrix,
)

from tiltgrid.reading.budget import Budget
from tiltgrid.reading.errors import TimeLimitError

UNMAPPED = "\ufffd"
_UNPAINTED_MODES = (3, 7)
_WHITES = (1, (1,), (1, 1, 1), (0, 0, 0, 0))
_HIDDEN_ANNOTATION = 0b100010


class Glyph(NamedTuple):
    """In pixels: it starts at `along` on the `baseline`, with the page turned back by `angle`."""

    text: str
    along: float
    baseline: float
    advance: float
    size: float
    angle: float
    font: PDFFont
    white: bool


@dataclass(frozen=True)
class Painting:
    """`covers` are the boxes of fills and pictures, each with the count of glyphs before it."""

    glyphs: list[Glyph] = field(default_factory=list)
    covers: list[tuple[int, Rect]] = field(default_factory=list)


class TextLayer:
    """pdfminer mends less damage than a viewer. What it fails on is left out, for OCR to read."""

    def __init__(self, data: bytes, page_count: int, budget: Budget) -> None:
        self._budget = budget
        self._resources = _Resources()
        try:
            self._document = PDFDocument(PDFParser(io.BytesIO(data)))
            pages = list(islice(PDFPage.create_pages(self._document), page_count + 1))
        except Exception:
            pages = []
        self._pages = dict(enumerate(pages)) if len(pages) == page_count else {}

    def painting(self, index: int, to_pixels: Matrix) -> Painting:
        """Each page can be asked for once: its streams are let go, to keep memory flat."""
        if (page := self._pages.pop(index, None)) is None:
            return Painting()
        device = _Recorder(self._resources, self._budget)
        interpreter = _Interpreter(self._resources, device)
        try:
            interpreter.render_contents(page.resources, page.contents, to_pixels)
            for stream, matrix in _appearances(page):
                resources = stream.get("Resources") or page.resources
                interpreter.render_contents(resources, [stream], mult_matrix(matrix, to_pixels))
        except TimeLimitError:
            raise
        except Exception:
            del device.painting.glyphs[:]
        self._document._cached_objs.clear()
        return device.painting


def _appearances(page: PDFPage) -> Iterator[tuple[PDFStream, Matrix]]:
    """How form fields, stamps and notes are drawn, and where (PDF 32000, 12.5.5)."""
    for annotation in map(dict_value, list_value(page.annots or [])):
        stream = resolve1(dict_value(annotation.get("AP", {})).get("N"))
        hidden = int_value(annotation.get("F", 0)) & _HIDDEN_ANNOTATION
        if hidden or not isinstance(stream, PDFStream) or "BBox" not in stream:
            continue
        matrix = _numbers(stream.get("Matrix", MATRIX_IDENTITY))
        x0, y0, x1, y1 = apply_matrix_rect(matrix, _numbers(stream["BBox"]))
        left, low, right, high = apply_matrix_rect(MATRIX_IDENTITY, _numbers(annotation["Rect"]))
        if x1 > x0 and y1 > y0:
            a, d = (right - left) / (x1 - x0), (high - low) / (y1 - y0)
            yield stream, mult_matrix(matrix, (a, 0, 0, d, left - a * x0, low - d * y0))


def _numbers(array: object) -> Any:
    return tuple(float(resolve1(number)) for number in list_value(array))


class _Resources(PDFResourceManager):
    def get_font(self, objid: object, spec: Mapping[str, object]) -> PDFFont:
        font = super().get_font(objid, spec)
        is_embedded = "FontFile2" in font.descriptor
        if isinstance(font, PDFTrueTypeFont) and is_embedded and "Encoding" not in spec:
            # Its codes are its own, but pdfminer would take them for ASCII.
            font.cid2unicode = {}
        if "0" in font.widths:
            # pdfminer's metrics of the standard fonts predate the euro, which is a digit wide.
            font.widths = {"€": font.widths["0"], **font.widths}
        return font


class _Interpreter(PDFPageInterpreter):
    def do_Do(self, xobjid_arg: Any) -> None:
        super().do_Do(xobjid_arg)
        # pdfminer leaves the device with the form's matrix.
        self.device.set_ctm(self.ctm)


class _Recorder(PDFTextDevice):
    def __init__(self, resources: PDFResourceManager, budget: Budget) -> None:
        super().__init__(resources)
        self.painting = Painting()
        self._budget = budget
        self._mode = 0
        self._tracking = 0.0

    def render_string(self, textstate: PDFTextState, seq: PDFTextSeq, *colours: Any) -> None:
        self._budget.check_time()
        self._mode = textstate.render
        # Wider spacing than this is a trick to place columns.
        is_tracked = 0 < textstate.charspace < 0.25 * textstate.fontsize
        self._tracking = textstate.charspace if is_tracked else 0
        if textstate.font is not None:
            super().render_string(textstate, seq, *colours)

    def render_char(
        self,
        matrix: Matrix,
        font: PDFFont,
        fontsize: float,
        scaling: float,
        rise: float,
        cid: int,
        ncs: Any,
        graphicstate: PDFGraphicState,
    ) -> float:
        advance = font.char_width(cid) * fontsize * scaling
        a, b, c, d, e, f = matrix
        stretch = math.copysign(math.hypot(a, b), fontsize * scaling)
        if self._mode in _UNPAINTED_MODES or not stretch or font.is_vertical():
            return advance
        try:
            text = font.to_unichr(cid)
        except PDFUnicodeNotDefined:
            text = UNMAPPED
        cos, sin = a / stretch, b / stretch
        x, y = e + c * rise, f + d * rise
        glyph = Glyph(
            text=text,
            along=x * cos + y * sin,
            baseline=y * cos - x * sin,
            advance=(advance + self._tracking * scaling) * stretch,
            size=abs((d * cos - c * sin) * fontsize * _em(font)),
            angle=math.atan2(sin, cos),
            font=font,
            white=self._mode == 0 and ncs.name != "Separation" and graphicstate.ncolor in _WHITES,
        )
        if glyph.size > 0 and math.isfinite(sum(glyph[1:6])):
            self.painting.glyphs.append(glyph)
        return advance

    def paint_path(
        self,
        graphicstate: PDFGraphicState,
        stroke: bool,
        fill: bool,
        evenodd: bool,
        path: Sequence[PathSegment],
    ) -> None:
        self._budget.check_time()
        points: Any = [segment[-2:] for segment in path if len(segment) > 2]
        if fill and points:
            self._cover(get_bound(points))

    def begin_figure(self, name: str, bbox: Rect, matrix: Matrix) -> None:
        self._budget.check_time()

    def render_image(self, name: str, stream: PDFStream) -> None:
        self._cover((0, 0, 1, 1))

    def _cover(self, box: Rect) -> None:
        on_page = apply_matrix_rect(self.ctm or MATRIX_IDENTITY, box)
        self.painting.covers.append((len(self.painting.glyphs), on_page))


def _em(font: PDFFont) -> float:
    """A Type 3 font has units of its own, so its size is judged by its widths."""
    if not isinstance(font, PDFType3Font):
        return 1
    widths = [width for width in font.widths.values() if width]
    return median(widths) * font.hscale / 0.55 if widths else 1
