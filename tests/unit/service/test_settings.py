import re
from pathlib import Path

import pytest

from tiltgrid.client import Client
from tiltgrid.document.errors import TiltgridError
from tiltgrid.settings import Settings, SettingsError, model_environment

DOCS = Path(__file__).parents[3] / "docs" / "settings.md"


def test_the_docs_name_every_setting_and_no_other():
    documented = set(re.findall(r"TILTGRID_[A-Z0-9_]+", DOCS.read_text()))
    assert documented == {*Settings().variables(), "TILTGRID_URL", "TILTGRID_API_KEY"}


def test_a_child_gets_the_same_settings(monkeypatch):
    monkeypatch.setenv("TILTGRID_LIMITS_PAGE_MEGAPIXELS", "7")
    monkeypatch.setenv("TILTGRID_SOURCE_BUCKETS", "one, two")
    monkeypatch.setenv("TILTGRID_WATCH", "one/new scans/, two")
    settings = Settings.load(database_url="postgresql://u:hunter2@h/d", s3_url="http://h:9")
    assert (settings.limits.page_megapixels, settings.source_buckets) == (7, ("one", "two"))
    for name, value in settings.variables().items():
        monkeypatch.setenv(name, value)
    assert Settings.load() == settings
    assert "hunter2" not in repr(settings)
    assert "hunter2" not in repr(model_environment())


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("WORKERS", "many", "TILTGRID_WORKERS"),
        ("LIMITS_PAGES", "0", "pages must be greater than 0"),
        ("LIMITS_FILE_MB", "1GB", "TILTGRID_LIMITS_FILE_MB"),
        ("WATCH", "inbox/a, tiltgrid/originals", "bucket of the originals"),
        ("RETENTION_DAYS", "0", "TILTGRID_RETENTION_DAYS"),
        ("WEIGHTS", "/absent", "not a folder"),
        ("S3_URL", "user:hunter2@host", "TILTGRID_S3_URL"),
        ("TRITON_URL", "http://host:8001", "TILTGRID_TRITON_URL"),
    ],
)
def test_a_bad_setting_is_named_without_its_value(monkeypatch, name, value, message):
    monkeypatch.setenv(f"TILTGRID_{name}", value)
    with pytest.raises(SettingsError, match=message) as error:
        Settings.load()
    assert "hunter2" not in str(error.value)


def test_a_role_names_the_setting_it_lacks():
    with pytest.raises(SettingsError, match="TILTGRID_REDIS_URL is not set"):
        Settings(redis_url=None).required("redis_url")


def test_the_local_key_goes_to_no_other_service(monkeypatch, tmp_path):
    (tmp_path / "client.json").write_text('{"url": "http://127.0.0.1:1", "api_key": "tg_a"}')
    monkeypatch.setenv("TILTGRID_HOME", str(tmp_path))
    monkeypatch.delenv("TILTGRID_API_KEY", raising=False)
    monkeypatch.setenv("TILTGRID_URL", "http://localhost:1/")
    Client.from_environment().close()
    monkeypatch.setenv("TILTGRID_URL", "http://127.0.0.1:2")
    with pytest.raises(TiltgridError, match="set TILTGRID_API_KEY"):
        Client.from_environment()
