"""A real use of each server, for /readyz and `tiltgrid doctor`."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

from tiltgrid.document.errors import TiltgridError
from tiltgrid.jobs.backends import Backends
from tiltgrid.models.triton import TritonScorer
from tiltgrid.settings import Settings

Check = Callable[[], object]

_TRITON_SECONDS = 10


def triton_of(settings: Settings) -> TritonScorer | None:
    return TritonScorer(settings.triton_url, _TRITON_SECONDS) if settings.triton_url else None


def checks(backends: Backends, triton: TritonScorer | None) -> dict[str, Check]:
    servers: dict[str, Check] = {
        "postgres": backends.database.check,
        "redis": backends.broker.waiting,
        "s3": backends.store.check,
    }
    return servers | ({"triton": triton.check} if triton else {})


def faults(named: Mapping[str, Check]) -> dict[str, TiltgridError | None]:
    """All at once, so that their deadlines do not add up."""
    with ThreadPoolExecutor(len(named)) as pool:
        return dict(zip(named, pool.map(_fault, named.values()), strict=True))


def _fault(check: Check) -> TiltgridError | None:
    try:
        check()
    except TiltgridError as error:
        return error
    return None
