import os
import stat
import sys
from types import SimpleNamespace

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


def test_a_set_may_have_more_files_than_can_be_open_at_once(tmp_path):
    resource = pytest.importorskip("resource")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))  # as on macOS
    try:
        files.write_all(tmp_path, {str(n): b"card" for n in range(260)})
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"card"] * 260


@pytest.fixture
def read_only(monkeypatch):
    """An administrator may write to any file, so access is judged here as for a plain owner."""
    monkeypatch.setattr(os, "access", lambda path, _: bool(os.stat(path).st_mode & stat.S_IWUSR))
    return lambda path: path.chmod(0o444)


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_a_write_keeps_the_mode_and_clears_only_abandoned_drafts(tmp_path, monkeypatch, platform):
    if platform != "linux" or sys.platform == "linux":
        monkeypatch.setattr(files, "sys", SimpleNamespace(platform=platform))
    path, old, fresh = (tmp_path / name for name in ("sheet", ".etch-0123456789ab.part", ".etch-ba9876543210.part"))
    for each in (path, old, fresh):
        each.write_bytes(b"earlier")
    os.utime(old, (0, 0))
    path.chmod(0o640)
    mode = path.stat().st_mode
    files.write(path, b"new")
    assert (path.read_bytes(), path.stat().st_mode, sorted(tmp_path.iterdir())) == (b"new", mode, [fresh, path])


def test_a_cache_is_not_written_through_a_link(tmp_path):
    mine, cache = tmp_path / "mine", tmp_path / "cache"
    mine.write_bytes(b"mine")
    cache.symlink_to(mine)
    files.write_cache(cache, b"cached")
    assert (mine.read_bytes(), cache.read_bytes()) == (b"mine", b"cached")
