"""How many errors on a seller's later bills go away when a person corrects the first.

    python ops/benchmark_memory.py LABELS.jsonl... [--cache DIR] [--weights DIR]

The clerk is played by the labels, who types values and clicks nothing.
"""

import argparse
import json
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from tempfile import gettempdir

from tiltgrid.document.extraction import Cell
from tiltgrid.document.part import Part
from tiltgrid.extraction.memory.lesson import Lesson, cues_on
from tiltgrid.extraction.memory.recall import can_learn, recalled
from tiltgrid.extraction.memory.sheet import Sheet
from tiltgrid.extraction.pipeline import documents_of
from tiltgrid.models.local import LocalScorer
from tiltgrid.models.weights import SHIPPED
from tiltgrid.training.cache import Cache
from tiltgrid.training.labels import accepted, read_labels
from tiltgrid.training.scoring import Scores


def judged(record, bill):
    scores = Scores()
    scores.add(record, [bill])
    return scores


def wrong_fields(record, bill):
    return {miss.split()[1].rstrip(":") for miss in judged(record, bill).misses}


def typed(label):
    return Cell(value=next(iter(accepted(label))), text=None, confidence=1, origin="human")


def corrected(record, bill):
    wrong = wrong_fields(record, bill)
    fields = {name: cell for name, cell in bill.fields.items() if name not in wrong}
    fields |= {name: typed(record["fields"][name]) for name in wrong if record["fields"][name]}
    rows = bill.line_items
    if judged(record, bill).row_errors:
        labels = record["line_items"]
        kept = rows if len(rows) == len(labels) else [{}] * len(labels)
        rows = tuple(
            {n: row[n] if n in row and row[n].value == v else typed(v) for n, v in label.items()}
            for label, row in zip(labels, kept, strict=True)
        )
    return replace(bill, fields=fields, line_items=rows, reasons=())


def compare(record, bill, taught):
    before, after = wrong_fields(record, bill), wrong_fields(record, taught)
    counts = Counter(bills=1, header_errors=len(before))
    counts.update(
        header_errors_removed=len(before - after), header_errors_added=len(after - before)
    )
    for when, one in (("before", bill), ("after", taught)):
        scores = judged(record, one)
        counts[f"row_errors_{when}"] += scores.row_errors
        counts[f"approved_{when}"] += scores.approved
        counts[f"approved_wrong_{when}"] += scores.summary()["approved_wrong"]
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, default=Path(gettempdir(), "tiltgrid-pages"))
    parser.add_argument("--weights", type=Path, default=SHIPPED)
    options = parser.parse_args()
    cache, scorer = Cache(options.cache, options.weights), LocalScorer(options.weights)
    sellers = defaultdict(list)
    for document in (one for path in options.labels for one in read_labels(path)):
        sellers[document.seller].append(document)

    counts = Counter()
    for documents in (own for own in sellers.values() if len(own) > 1):
        parts = (Part(pages=cache.pages(one, given_text=True)) for one in documents)
        first, *rest = (documents_of(part, scorer)[0] for part in parts)
        lesson = Lesson(first, corrected(documents[0].record, first))
        counts["sellers"] += 1
        for document, bill in zip(documents[1:], rest, strict=True):
            sheet = Sheet(bill.read_pages)
            found = can_learn(bill) and lesson.cues() & cues_on(bill, sheet)
            taught = recalled(bill, sheet, [lesson] if found else [])
            counts.update(compare(document.record, bill, taught))
    print(json.dumps(counts))


if __name__ == "__main__":
    main()
