import os

import pytest

from tiltgrid.cli import inputs
from tiltgrid.document.errors import TiltgridError


def test_a_folder_gives_its_files_by_name(tmp_path):
    for name in ("b.pdf", "a/z.png", "c", ".DS_Store", ".git/config", "labels.jsonl"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to(tmp_path)
    found = inputs.files([tmp_path, tmp_path / "labels.jsonl"])
    names = [str(path.relative_to(tmp_path)) for path in found]
    assert names == ["a/z.png", "b.pdf", "c", "loop", "labels.jsonl"]


def test_an_empty_folder_is_an_error(tmp_path):
    with pytest.raises(TiltgridError, match="no files"):
        inputs.files([tmp_path])


def test_a_name_that_is_not_utf8_can_be_sent(tmp_path):
    assert inputs.source(tmp_path / os.fsdecode(b"M\xe4rz.pdf")).endswith("M\ufffdrz.pdf")
