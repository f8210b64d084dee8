import pytest

from tiltgrid.models.local import LocalScorer


@pytest.fixture(scope="session")
def scorer():
    return LocalScorer()
