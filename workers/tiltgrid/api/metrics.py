"""The queue's counters in Prometheus's terms."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.utils import floatToGoString
from sqlalchemy.orm import Session

from tiltgrid.jobs import overview, tallies
from tiltgrid.terms import LANES, UNFINISHED

_COUNTERS = {
    "failures": ("code", "Jobs that failed"),
    "delays": ("code", "Runs after which the job was queued again"),
    "documents": ("decision", "Documents by the decision on their first result"),
}


@dataclass(frozen=True)
class Metrics:
    session: Session

    def collect(self) -> Iterator[Metric]:
        totals, counts = tallies.read(self.session), overview.counts(self.session)
        ages = {status: overview.oldest_seconds(self.session, status) for status in UNFINISHED}
        lanes = {lane: totals[f"unfinished/{lane}"] for lane in LANES}
        unfinished = {status: n for status, n in counts.items() if status in UNFINISHED}
        ended = {status: n for status, n in counts.items() if status not in UNFINISHED}
        yield _family(GaugeMetricFamily, "jobs", "Unfinished jobs", "status", unfinished)
        yield _family(GaugeMetricFamily, "oldest_job_seconds", "Their greatest age", "status", ages)
        yield _family(GaugeMetricFamily, "lane_jobs", "Unfinished jobs by lane", "lane", lanes)
        yield _family(GaugeMetricFamily, "ended_jobs", "Ended jobs that are kept", "status", ended)
        for name, (label, about) in _COUNTERS.items():
            yield _family(
                CounterMetricFamily, name, about, label, tallies.under(totals, f"{name}/")
            )
        if documents := sum(tallies.under(totals, "documents/").values()):
            share = totals["documents/approved"] / documents
            yield GaugeMetricFamily("tiltgrid_approved_share", "Of all documents so far", share)
        yield _stages(totals)


def _family(
    kind: type[GaugeMetricFamily | CounterMetricFamily],
    name: str,
    about: str,
    label: str,
    values: Mapping[Any, float],
) -> Metric:
    family = kind(f"tiltgrid_{name}", about, labels=[label])
    for text, value in values.items():
        family.add_metric([text], value)
    return family


def _stages(totals: Counter[str]) -> Metric:
    about = "Time in each stage, of the runs that succeeded"
    family = HistogramMetricFamily("tiltgrid_stage_seconds", about, labels=["stage"])
    for stage, seconds in tallies.under(totals, "seconds/").items():
        runs = accumulate(totals[f"runs/{stage}/{bound}"] for bound in tallies.BOUNDS)
        buckets = list(zip(map(floatToGoString, tallies.BOUNDS), runs, strict=True))
        family.add_metric([stage], buckets, seconds)
    return family
