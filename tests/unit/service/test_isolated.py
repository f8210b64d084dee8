import ctypes
import os
import resource
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.served import bill
from tiltgrid.document.errors import TiltgridError
from tiltgrid.document.limits import Limits
from tiltgrid.extraction.isolated import Extractor, Recipe

HOARD = []


class Saboteur(Recipe):
    """Goes wrong in one way for each number of pages."""

    def scorer(self):
        return self

    def score(self, pages):
        if len(pages) == 1:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            os.abort()
        if len(pages) == 2:
            ctypes.PyDLL(None).pause()  # Holds the GIL, as a parser stuck in C would.
        print("noise on stdout", flush=True)
        raise ValueError("Quillfeather")


@pytest.mark.parametrize(
    ("pages", "seconds", "code", "message"),
    [
        (1, 600, "crashed", "Abort"),
        (2, 2, "time_limit", "2 s"),
        (3, 600, "internal_error", r"^ValueError at test_isolated.py:\d+ score$"),
    ],
)
def test_a_file_gets_its_own_error_and_the_next_goes_on(monkeypatch, pages, seconds, code, message):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]), prepend=os.pathsep)
    with closing(Extractor(Saboteur(limits=Limits(seconds=seconds)))) as extractor:
        with pytest.raises(TiltgridError, match=message) as error:
            extractor.extract(bill(pages=pages), lambda: False)
        assert error.value.code == code
        with pytest.raises(TiltgridError, match="empty"):
            extractor.extract(b"", lambda: False)


class Hoarder(Recipe):
    """Keeps 400 MB for each page. With one page, it then names its process."""

    def scorer(self):
        return self

    def score(self, pages):
        HOARD.append(b"x" * 400_000_000 * len(pages))
        if len(pages) > 1:
            time.sleep(600)
        raise TiltgridError(str(os.getpid()))


def test_memory_is_limited_for_each_file_and_never_handed_down(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]), prepend=os.pathsep)
    errors = []
    with closing(Extractor(Hoarder(limits=Limits(), memory_mb=800))) as extractor:
        for pages in (1, 1, 2):
            with pytest.raises(TiltgridError) as error:
                extractor.extract(bill(pages=pages), lambda: False)
            errors.append(error.value)
    assert [error.code for error in errors] == ["internal_error", "internal_error", "memory_limit"]
    assert int(str(errors[0])) != int(str(errors[1]))
