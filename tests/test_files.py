import os
import stat

import pytest

from etchdsl import files


def test_a_read_only_file_is_not_replaced(tmp_path, read_only):
    path = tmp_path / "notes"
    path.write_bytes(b"mine")
    read_only(path)
    with pytest.raises(PermissionError) as refusal:
        files.write(path, b"other")
    assert refusal.value.filename == str(path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"mine"]


def test_no_file_of_a_set_is_written_if_one_cannot_be(tmp_path, read_only):
    path = tmp_path / "second"
    path.write_bytes(b"mine")
    read_only(path)
    with pytest.raises(PermissionError):
        files.write_all(tmp_path, {"first": b"new", "second": b"new", "third": b"new"})
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"mine"]


@pytest.fixture
def read_only(monkeypatch):
    """An administrator may write to any file, so access is judged here as for a plain owner."""
    monkeypatch.setattr(os, "access", lambda path, _: bool(os.stat(path).st_mode & stat.S_IWUSR))
    return lambda path: path.chmod(0o444)
