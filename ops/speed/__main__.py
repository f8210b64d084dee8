"""tiltgrid beside what a user would assemble, on a folder of documents.

    python -m ops.speed FOLDER... [--only pages networks tilt service start doors] [--documents 500]

Prints each ratio beside its target, and the CPU time of each stage of a page. Run it on an idle
machine. With TILTGRID_BFLOAT16=0 it gives the ratios of a processor that has no bfloat16.
"""

import argparse
import os
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"  # Both sides of a pair get one thread.

PARTS = ("pages", "networks", "tilt", "service", "start", "doors")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--documents", type=int, default=500, help="sent through the service")
    options = parser.parse_args()

    from ops.speed import doors, in_process, through_service
    from ops.speed.samples import Samples

    samples = Samples.among(options.paths)
    parts = {
        "pages": lambda: in_process.pages(samples),
        "networks": lambda: in_process.networks(samples),
        "tilt": lambda: in_process.tilt(samples),
        "service": lambda: through_service.service(samples, options.documents),
        "start": through_service.start,
        "doors": lambda: doors.doors(samples),
    }
    print("| work | ours | baseline | result | target |\n" + "| --- " * 5 + "|")
    for name in options.only:
        for row in parts[name]():
            print("| " + " | ".join(row) + " |", flush=True)


if __name__ == "__main__":
    main()
