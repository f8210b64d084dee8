"""Loading a network quickly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    """The collector would take a third of the time that importing torch and transformers does."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
