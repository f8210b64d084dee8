"""Generated documents as files with their label file."""

import json
from collections.abc import Iterable
from pathlib import Path

from tiltgrid.training.synth.dice import Dice
from tiltgrid.training.synth.generator import compose
from tiltgrid.training.synth.record import make_record
from tiltgrid.training.synth.render import to_pdf, to_scan


def write_documents(folder: Path, seeds: Iterable[int], scans: float) -> Path:
    """Writes a PDF for each seed, a share of them as scans, and returns the label file."""
    folder.mkdir(parents=True, exist_ok=True)
    labels = folder / "labels.jsonl"
    with labels.open("w", encoding="utf-8") as output:
        for seed in seeds:
            sheets, scanned = compose(seed), Dice(f"file {seed}").chance(scans)
            name = f"{sheets.bill.type}-{sheets.language}-{seed}" + "-scan" * scanned
            content = to_scan(sheets, seed) if scanned else to_pdf(sheets)
            (folder / f"{name}.pdf").write_bytes(content)
            record = {"id": name, "file": f"{name}.pdf", "vendor": sheets.bill.seller.domain}
            record |= make_record(sheets)
            if sheets.bill.type == "other":
                # A label file gives no values for what is not a bill.
                del record["fields"], record["tax_lines"], record["line_items"]
            print(json.dumps(record, ensure_ascii=False), file=output)
    return labels
