"""Every command that writes: what it may replace, and what a failure leaves."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from playtest_kit import LEAP, etch, leap, prose

from etchdsl import outputs
from etchdsl.commands import main
from etchdsl.playtest.report import page
from etchdsl.session import saves

FEW = "--bot random --engine interpreter --jobs 1 --games 2"
WRITERS = {
    "out/wall.csv": "export leap.rules --to out",
    "out/cards.pdf": "print leap.rules --to out/cards.pdf",
    "out/log": f"simulate leap.rules --log out/log {FEW}",
}
REPORT = {"out/page.html": f"report leap.rules --to out/page.html {FEW}"}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    leap(tmp_path / "game", LEAP.replace("    if leap +", '    record leapt(leap) "A leap."\n    if leap +'))
    monkeypatch.chdir(tmp_path / "game")
    Path("out").mkdir()
    monkeypatch.setattr(saves, "folder", lambda: tmp_path / "data")
    monkeypatch.setattr(page, "page", lambda *_: "<html>")  # drawing charts is slow


def everything():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(("file", "line"), (WRITERS | REPORT).items())
def test_a_command_replaces_unasked_only_what_it_wrote_and_nobody_changed(file, line):
    path, words = Path(file), line.split()
    etch(*words)
    etch(*words, "--set", "wall.gap=3")
    edited = path.read_bytes() + b"my notes"
    path.write_bytes(edited)
    assert "--force" in prose(etch(*words, status=2)) and path.read_bytes() == edited
    etch(*words, "--force")
    assert b"my notes" not in path.read_bytes()


@pytest.mark.parametrize("file", ["leap.rules", "leap.examples", "walls.yaml", "other/Other.RULES", "out/theirs.csv"])
def test_no_game_loses_a_file_even_by_force(file):
    Path("rules").mkdir()
    Path("rules/other.rules").write_text('card Gem from "..\\out\\theirs.csv":\n')
    Path("out/theirs.csv").write_text("name,notes\n")
    before = everything()
    assert "own files" in prose(etch("simulate", "leap.rules", "--log", file, "--force", status=2))
    assert everything() == before


@pytest.mark.parametrize("content", [b"", b"\xff\x00" * 50, None])
def test_a_damaged_receipt_only_costs_a_force(content, tmp_path, monkeypatch):
    receipt, words = tmp_path / "receipt", WRITERS["out/wall.csv"].split()
    monkeypatch.setattr(outputs, "_receipt", lambda _: receipt)
    etch(*words)
    receipt.unlink()
    receipt.mkdir() if content is None else receipt.write_bytes(content)
    etch(*words, status=2)
    etch(*words, "--force")


@pytest.mark.parametrize(
    ("line", "typed"),
    [
        *((f"{line} --force", "") for line in (WRITERS | REPORT).values()),
        ("new out/fresh --from leap.rules", ""),
        ("play leap.rules --resume out/save", "undo\n"),
        ("play leap.rules --resume out/save", "keep A second\n"),
    ],
)
def test_a_kill_or_a_full_disk_leaves_the_folder_as_it_was(line, typed, monkeypatch):
    """A kill would leave the folder as it stands when the disk is asked to keep the new bytes."""

    def run(line, typed):
        return CliRunner().invoke(main, line.split(), input=typed, catch_exceptions=False).output

    def full(_):
        at_a_kill.append(everything())
        raise OSError(errno.ENOSPC, "No space left on device")

    for file in WRITERS | REPORT:
        Path(file).write_text("earlier")
    if typed:
        Path("leap.rules").write_text(
            LEAP.replace("    roll", '    choose "How?":\n        "Far"\n        "High"\n    roll')
        )
        assert "Kept" in run("play leap.rules --save out/save", "1\nkeep A first\n")
    before, at_a_kill = everything(), []
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in " ".join(run(line, typed).split())
    assert at_a_kill and all(each == before for each in [*at_a_kill, everything()])


def test_a_real_kill_leaves_no_draft():
    script = (
        "from etchdsl import files; import pathlib\n"
        "with files.writing(pathlib.Path('walls.yaml')) as draft:\n"
        "    draft.write(b'x' * 100_000); print(flush=True); input()"
    )
    before, pipe = everything(), subprocess.PIPE
    env = os.environ | {"PYTHONPATH": str(Path(outputs.__file__).parents[1])}
    with subprocess.Popen([sys.executable, "-c", script], stdin=pipe, stdout=pipe, env=env) as writer:
        assert writer.stdout.readline()
        writer.kill()
    assert everything() == before
