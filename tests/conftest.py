import os

import pytest

# As in the product's own processes; idle threads would spin against the servers under test.
os.environ["OMP_NUM_THREADS"] = "1"
pytest.register_assert_rewrite("tests.served")


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """The real service, shared by all tests. A test that breaks a part waits for its return."""
    from tests.served import Served

    home = tmp_path_factory.mktemp("stack") / "home"
    # Tests freeze its programs to hold a job, so it must not take them for hung.
    times = {"lease_seconds": 5, "drain_seconds": 1, "hung_seconds": 3600}
    with Served(home, workers=2, limits_file_mb=5, watch="inbox/watched/", **times) as served:
        yield served


@pytest.fixture(scope="session")
def _firefox():
    from tests.firefox import firefox

    with firefox() as driver:
        yield driver


@pytest.fixture
def browser(_firefox):
    yield _firefox
    _firefox.get("about:blank")  # Or the page would go on polling.
