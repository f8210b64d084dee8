"""Counters that stay exact and cheap however many jobs there are.

A transaction adds a row of its own, so none waits for another. The sweeper folds the rows into one.
A counter's name is a path: `unfinished/LANE`, `jobs/STATUS`, `failures/CODE`, `delays/CODE`,
`documents/DECISION`, `seconds/STAGE` and `runs/STAGE/BOUND`.
"""

from collections import Counter
from collections.abc import Mapping
from math import inf

from sqlalchemy import insert, text
from sqlalchemy.orm import Session

from tiltgrid.columns import table_of
from tiltgrid.jobs.tables import Job, Tally

BOUNDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800, inf)

_ADD = insert(table_of(Tally))
_SUMS = "SELECT key, sum(value::numeric) AS amount FROM {}, jsonb_each(amounts) GROUP BY key"
_FOLD = f"""
    WITH folded AS (DELETE FROM tallies WHERE (SELECT count(*) FROM tallies) > 1 RETURNING amounts)
    INSERT INTO tallies (amounts)
    SELECT jsonb_object_agg(key, amount) FROM ({_SUMS.format("folded")}) AS sums
    HAVING count(*) > 0
"""


def place(job: Job) -> str:
    """The counter that holds `job`. A claim does not change it, and so writes no tally."""
    return f"jobs/{job.status}" if job.ended else f"unfinished/{job.lane}"


def of_timings(timings: Mapping[str, float]) -> dict[str, float]:
    amounts = {f"seconds/{stage}": seconds for stage, seconds in timings.items()}
    for stage, seconds in timings.items():
        amounts[f"runs/{stage}/{next(bound for bound in BOUNDS if seconds <= bound)}"] = 1
    return amounts


def add(session: Session, amounts: Mapping[str, float]) -> None:
    if amounts:
        session.execute(_ADD, {"amounts": dict(amounts)})


def read(session: Session) -> Counter[str]:
    sums = session.execute(text(_SUMS.format("tallies")))
    return Counter({name: float(amount) for name, amount in sums})


def one(session: Session, name: str) -> float:
    total = text("SELECT sum((amounts -> :name)::numeric) FROM tallies")
    return float(session.scalar(total, {"name": name}) or 0)


def under(totals: Mapping[str, float], prefix: str) -> dict[str, float]:
    return {n.removeprefix(prefix): totals[n] for n in sorted(totals) if n.startswith(prefix)}


def fold(session: Session) -> None:
    session.execute(text(_FOLD))
