"""Labelled values found, and CPU time, by tiltgrid's reader and by RapidOCR as it comes.

    python ops/benchmark_reading.py LABELS.jsonl... [--stock-cache DIR]

Both read each file in turn in this process, on one thread, with their models loaded beforehand.
RapidOCR gets each PDF page in colour at the size that tiltgrid draws it, and its boxes are put
into lines by the same code. Times include drawing and decoding.
"""

import argparse
import hashlib
import io
import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from tiltgrid.document.fields import HEADER_FIELDS, TABLES, Kind
from tiltgrid.document.page import Box, Page
from tiltgrid.extraction.values import dates, mentions
from tiltgrid.reading.files import read
from tiltgrid.reading.formats import Format, format_of
from tiltgrid.reading.lines import group_lines, split_phrase
from tiltgrid.reading.ocr import networks
from tiltgrid.reading.pdf import viewer
from tiltgrid.training.labels import Record, accepted, read_labels
from tiltgrid.training.scoring import letters_of


@cache
def stock_engine() -> Any:
    from rapidocr import RapidOCR  # after tiltgrid, which turns onnxruntime's telemetry off

    threads = "EngineConfig.onnxruntime.intra_op_num_threads"
    return RapidOCR(params={threads: 1, "Global.log_level": "error"})


def stock_text(picture: Any) -> str:
    found = stock_engine()(picture)
    words = [
        word
        for text, corners in zip(found.txts or (), found.boxes if found.txts else (), strict=True)
        for word in split_phrase(text, Box(*corners.min(axis=0), *corners.max(axis=0)))
    ]
    return Page(number=1, aspect=1, lines=group_lines(words)).text


def read_by_stock(data: bytes) -> Record:
    """`scanned` is for a file with no visible text layer, where both readers must use OCR."""
    stock_engine()
    if format_of(data) is not Format.PDF:
        start = time.process_time()
        picture = Image.open(io.BytesIO(data))
        # RapidOCR takes a palette's indices for tones, which is no measure of its OCR.
        text = stock_text(picture.convert("RGB") if picture.mode == "P" else data)
        return {"text": text, "seconds": time.process_time() - start, "scanned": True}
    with viewer.opened(data) as document:
        views = (viewer.view(document, index) for index in range(len(document)))
        pages = [(view.shown.shape[1], view.bare is None) for view in views]
    with viewer.opened(data) as document:
        start = time.process_time()
        text = "\n".join(
            stock_text(np.array(page.render(columns / page.get_width()).to_numpy()[..., :3]))
            for page, (columns, _) in zip(document, pages, strict=True)
        )
        seconds = time.process_time() - start
    return {"text": text, "seconds": seconds, "scanned": all(scanned for _, scanned in pages)}


def labelled(record: Record) -> Iterator[tuple[Kind, list[str]]]:
    """Each printed value, with its equally right forms. A currency's code is seldom printed."""
    groups = [(HEADER_FIELDS, record.get("fields", {}))]
    groups += [(cells, row) for table, cells in TABLES.items() for row in record.get(table, [])]
    for kinds, values in groups:
        for name, value in values.items():
            if value and kinds[name] is not Kind.CURRENCY:
                yield kinds[name], accepted(value)


def count_found(record: Record, text: str) -> int:
    """Numbers and dates by value; the rest letter for letter, but for case and punctuation."""
    amounts, letters = mentions.amounts(text), letters_of(text)
    days = {
        day.isoformat()
        for line in text.splitlines()
        for start, end in dates.find(line)
        for day in dates.readings(line[start:end])
    }

    def is_found(kind: Kind, value: str) -> bool:
        if kind in (Kind.AMOUNT, Kind.NUMBER):
            return abs(Decimal(value)) in amounts
        if kind is Kind.DATE:
            return value in days
        # Other columns come between the lines of an address or a description.
        pieces = value.split() if kind is Kind.TEXT else [value]
        return all(letters_of(piece) in letters for piece in pieces)

    return sum(any(is_found(kind, form) for form in forms) for kind, forms in labelled(record))


def compare(record: Record, data: bytes, options: argparse.Namespace) -> tuple[bool, Record]:
    digest = hashlib.sha256(data).hexdigest()
    kept = options.stock_cache and options.stock_cache / f"{digest}.json"
    stock = json.loads(kept.read_bytes()) if kept and kept.exists() else read_by_stock(data)
    if kept:
        keep(kept, json.dumps(stock).encode())
    start = time.process_time()
    (part,) = read(data, xml=False)
    seconds = time.process_time() - start
    return stock["scanned"], {
        "files": 1,
        "pages": len(part.pages),
        "values": sum(1 for _ in labelled(record)),
        "found": count_found(record, "\n".join(page.text for page in part.pages)),
        "stock_found": count_found(record, stock["text"]),
        "seconds": seconds,
        "stock_seconds": stock["seconds"],
    }


def keep(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes(content)
    partial.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labels", nargs="+", type=Path)
    parser.add_argument("--stock-cache", type=Path, help="keep and reuse RapidOCR's text and time")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    networks.detector(), networks.quick_recogniser(), networks.exact_recogniser()

    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for labels in options.labels:
        for document in read_labels(labels):
            scanned, counts = compare(document.record, document.data(), options)
            kind = "scanned" if scanned else "digital"
            for name in (f"{labels.parent.name}, {kind}", f"together, {kind}", "together, all"):
                totals[name].update(counts)

    print("| files | pages | values | found | by stock | CPU s a page | stock | share |")
    print("| --- " * 8 + "|")
    for name, t in sorted(totals.items()):
        print(
            f"| {t['files']} {name} | {t['pages']} | {t['values']} "
            f"| {t['found'] / t['values']:.1%} | {t['stock_found'] / t['values']:.1%} "
            f"| {t['seconds'] / t['pages']:.2f} | {t['stock_seconds'] / t['pages']:.2f} "
            f"| {t['seconds'] / t['stock_seconds']:.2f} |"
        )


if __name__ == "__main__":
    main()
