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
    with Served(home, workers=2, lease_seconds=5, drain_seconds=1, limits_file_mb=5) as served:
        yield served
