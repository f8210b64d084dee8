"""tiltgrid probe"""

from contextlib import closing


def probe() -> None:
    """Use each server that the settings name, and fail if one does. For containers' checks."""
    from tiltgrid.jobs import readiness
    from tiltgrid.jobs.backends import Backends
    from tiltgrid.settings import Settings

    settings = Settings.load()
    triton = readiness.triton_of(settings)
    if triton and not settings.database_url:  # As in Triton's own container.
        triton.check()
        return
    with closing(Backends.of(settings)) as backends:
        for fault in readiness.faults(readiness.checks(backends, triton)).values():
            if fault:
                raise fault
