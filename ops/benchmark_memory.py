"""How many errors on a seller's later bills go away when a person corrects the first.

    python ops/benchmark_memory.py LABELS.jsonl... [--cache DIR] [--weights DIR] [--misses]

The clerk is played by the labels, who types values and clicks nothing. `all_groups` are the
bills that share a `vendor`, which may be only a program or a chain; `one_seller` splits those
by the labelled tax id or name.
"""

import argparse
import json
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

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
from tiltgrid.training.scoring import Scores, letters_of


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
    old, new = judged(record, bill), judged(record, taught)
    return Counter(
        bills=1,
        header_errors=len(before),
        header_errors_removed=len(before - after),
        header_errors_added=len(after - before),
        row_errors=old.row_errors,
        row_errors_removed=max(old.row_errors - new.row_errors, 0),
        row_errors_added=max(new.row_errors - old.row_errors, 0),
        approved_before=old.approved,
        approved_after=new.approved,
        approved_wrong_before=old.summary()["approved_wrong"],
        approved_wrong_after=new.summary()["approved_wrong"],
    )


def is_same_seller(one, other):
    """By tax id, and by name where either bill is labelled with none."""
    for name in ("seller_tax_id", "seller_name"):
        own, others = (
            set(map(letters_of, accepted(document.record["fields"].get(name))))
            for document in (one, other)
        )
        if own and others:
            return bool(own & others)
    return False


def single_sellers(group):
    sellers = []
    for document in group:
        if own := next((s for s in sellers if is_same_seller(s[0], document)), None):
            own.append(document)
        else:
            sellers.append([document])
    return sellers


def measured(groups, bills, show_misses):
    counts = Counter()
    for first, *rest in (group for group in groups if len(group) > 1):
        lesson = Lesson(bills[first.source], corrected(first.record, bills[first.source]))
        counts["groups"] += 1
        for document in rest:
            bill = bills[document.source]
            sheet = Sheet(bill.read_pages)
            found = can_learn(bill) and lesson.cues() & cues_on(bill, sheet)
            taught = recalled(bill, sheet, [lesson] if found else [])
            counts["recognised"] += bool(found and lesson.is_of_same_seller(bill, sheet))
            counts.update(compare(document.record, bill, taught))
            if show_misses:
                for miss in judged(document.record, taught).misses:
                    print(miss)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, default=Path("runs/cache"))
    parser.add_argument("--weights", type=Path, default=SHIPPED)
    parser.add_argument("--misses", action="store_true", help="list one seller's header errors")
    options = parser.parse_args()
    cache, scorer = Cache(options.cache, options.weights), LocalScorer(options.weights)
    vendors = defaultdict(list)
    for document in (one for path in options.labels for one in read_labels(path)):
        vendors[document.seller].append(document)
    groups = [group for group in vendors.values() if len(group) > 1]
    bills = {
        one.source: documents_of(Part(pages=cache.pages(one, given_text=True)), scorer)[0]
        for group in groups
        for one in group
    }
    sellers = [seller for group in groups for seller in single_sellers(group)]
    report = {
        "all_groups": measured(groups, bills, show_misses=False),
        "one_seller": measured(sellers, bills, options.misses),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
