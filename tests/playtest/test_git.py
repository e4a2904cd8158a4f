"""Revisions, read with the real git."""

import shutil
import subprocess
from pathlib import Path

import pytest
from playtest_kit import WALLS, etch, leap, prose

from etchdsl.playtest.git import GitFault
from etchdsl.playtest.revisions import at_revision


def git(*words):
    subprocess.run(["git", *words], check=True, capture_output=True)


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    (tmp_path / "settings").write_text("[user]\nname = t\nemail = t@example.org\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "settings"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    leap(tmp_path / "game")
    monkeypatch.chdir(tmp_path / "game")
    git("init")


def commit(attributes=""):
    Path(".gitattributes").write_text(attributes)
    git("add", ".")
    git("commit", "-m", "A version")


def walls_at(revision):
    sources = at_revision("leap.rules", revision)
    assert sources.exists("walls.yaml")
    return sources.files["walls.yaml"].decode().strip()


def test_the_users_filters_run_as_the_revision_names_them():
    git("config", "--global", "filter.wider.smudge", "sed s/12/13/")
    commit("*.yaml filter=wider\n")
    commit()
    assert "gap: 13" in walls_at("HEAD~1") and "gap: 12" in walls_at("HEAD")


def test_nothing_runs_that_only_the_repository_names(tmp_path):
    commit("*.yaml filter=theirs\n")
    for setting in ("filter.theirs.smudge", "core.fsmonitor"):
        git("config", setting, f"touch '{tmp_path.as_posix()}/ran'; cat")
    assert walls_at("HEAD") == WALLS.strip()
    etch("compare", ":0:walls.yaml", "leap.rules", status=2)  # this form makes git read its index
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="it needs Git LFS")
def test_git_lfs():
    git("lfs", "install")
    commit("*.yaml filter=lfs -text\n")
    assert walls_at("HEAD") == WALLS.strip()
    Path(".git/lfs/objects").rename(".git/lfs/gone")
    with pytest.raises(GitFault, match="git lfs fetch"):
        walls_at("HEAD")
    git("config", "--global", "--remove-section", "filter.lfs")
    with pytest.raises(GitFault, match="git lfs install"):
        walls_at("HEAD")


@pytest.mark.parametrize("sides", [["leap.rules"], ["HEAD", "leap.rules"], ["leap.rules@HEAD"]])
def test_gits_own_errors_are_passed_on(sides, monkeypatch):
    commit()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert "dubious ownership" in prose(etch("compare", *sides, status=2))
    monkeypatch.setenv("PATH", str(Path.cwd()))
    assert "git, which is not installed" in prose(etch("compare", *sides, status=2))
