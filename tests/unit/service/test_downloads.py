import pytest

from tiltgrid.stack.downloads import once
from tiltgrid.stack.errors import StackError


def test_a_broken_download_is_redone_and_a_whole_one_is_not(tmp_path):
    def broken(folder):
        (folder / "half").mkdir(parents=True)
        raise ConnectionError("reset by peer")

    with pytest.raises(StackError, match="reset by peer"):
        once(tmp_path / "tool", "A tool", broken)
    folder = once(tmp_path / "tool", "A tool", lambda folder: folder.mkdir())
    assert not (folder / "half").exists()
    assert once(folder, "A tool", broken) == folder
