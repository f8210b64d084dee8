import pytest

pytest.register_assert_rewrite("tests.served")


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """The real service, shared by all tests. A test that breaks a part waits for its return."""
    from tests.served import Served

    home = tmp_path_factory.mktemp("stack") / "home"
    with Served(home, workers=2, lease_seconds=5, drain_seconds=1, limits_file_mb=5) as served:
        yield served
