"""What all commands share, and `etch check`."""

import json
import os
import re
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from etchdsl import shipped
from etchdsl.commands import main
from etchdsl.commands import shared as flags
from etchdsl.commands.check import _on_every_save
from etchdsl.diagnostics import Diagnostic, Faults, Place, UsageFault
from etchdsl.game.loading import check, locate

RULES = 'game "Tiny" for 1 player\nphase game:\n    win "Done."\n'
ETCH = [sys.executable, "-c", "from etchdsl.commands import main; main(prog_name='etch')"]


def etch(*args, **settings):
    return CliRunner().invoke(main, args, catch_exceptions=False, **settings)


@pytest.fixture
def rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    (tmp_path / "tiny.rules").write_text(RULES)
    return tmp_path / "tiny.rules"


def test_etch_alone_lists_the_games():
    result = etch()
    assert result.exit_code == 0
    assert sorted(re.findall(r"^  (\w+) +for \d", result.output, re.MULTILINE)) == list(shipped.games())
    index = (shipped.ROOT / "docs" / "games" / "README.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"^\| \[`(\w+)`\]", index, re.MULTILINE)) == list(shipped.games())


def test_every_command_has_an_example_in_its_help():
    for name in main.list_commands(None):
        assert f"  etch {name} " in etch(name, "--help").output.partition("\n")[2]


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["chek"], "Did you mean `check`?"),
        (["etchinstone"], "etch play etchinstone"),
        (["check", "etchinston"], "Did you mean `etchinstone`?"),
        (["check", "etchinstone", "--set", "nobody.hp=1"], "nobody"),
    ],
)
def test_wrong_usage_exits_with_2(args, words):
    result = etch(*args)
    assert result.exit_code == 2
    assert words in result.stderr


@pytest.mark.parametrize(
    ("stop", "status", "words"),
    [
        (Faults([Diagnostic(Place("a.rules", 2, 3), "bad", "Mend it.")]), 1, "a.rules:2:3: error: bad"),
        (UsageFault("no such option"), 2, "no such option"),
        (PermissionError(13, "Permission denied", "out.pdf"), 2, "out.pdf: Permission denied"),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_what_stops_a_command_gives_a_message_and_a_status(stop, status, words, monkeypatch):
    def fail(game):
        raise stop

    monkeypatch.setattr("etchdsl.game.loading.locate", fail)
    result = etch("check", "any")
    assert (result.exit_code, result.stdout) == (status, "")
    assert words in result.stderr


def test_check_fails_on_errors_and_not_on_warnings(rules):
    assert etch("check", "tiny.rules").output == "Found no faults.\n"
    rules.write_text(RULES + "phase spare:\n    finish\n")
    result = etch("check", "tiny.rules")
    assert (result.exit_code, result.output.splitlines()[-1]) == (0, "Found 1 warning.")
    rules.write_text(RULES + "value a = b\nvalue c = d\n")
    result = etch("check", "tiny.rules")
    assert (result.exit_code, result.output.splitlines()[-1]) == (1, "Found 2 errors.")


def test_check_as_json(rules):
    rules.write_text(RULES + "value size = 1\nvalue twice = 2 * szie\n")
    result = etch("check", "tiny.rules", "--json")
    data = json.loads(result.stdout)
    assert (result.exit_code, data["ok"]) == (1, False)
    wanted = {"file": "tiny.rules", "line": 5, "column": 19, "length": 4, "hint": "Did you mean `size`?"}
    assert wanted.items() <= data["faults"][0].items()


def test_colour_shows_only_on_a_terminal_and_never_with_no_color(rules, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" not in etch("check", "tiny.rules").output
    pty = pytest.importorskip("pty")
    for setting, coloured in (("", True), ("1", False)):
        screen, terminal = pty.openpty()
        subprocess.run([*ETCH, "check", "tiny.rules"], stdout=terminal, env=os.environ | {"NO_COLOR": setting})
        assert (b"\x1b[" in os.read(screen, 1000)) == coloured
        os.close(screen)
        os.close(terminal)


def test_watching_wakes_for_a_save_and_for_a_missing_file(rules):
    saves = _on_every_save(locate("tiny.rules"))
    assert not check(next(saves)).report.failed
    rules.write_text(RULES + 'use "more.rules"\n')
    assert check(next(saves)).report.failed
    rules.with_name("more.rules").write_text("value more = 1\n")
    assert not check(next(saves)).report.failed


def test_an_ascii_terminal_and_a_closed_pipe_give_no_traceback(rules):
    rules.write_text(RULES + "value a = “größe”\n", encoding="utf-8")
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*ETCH, "check", "tiny.rules"], capture_output=True, env=ascii_only)
    assert (done.returncode, done.stderr) == (1, b"")
    assert b"curly quotes" in done.stdout
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*ETCH, "check", "tiny.rules"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_the_shell_completes_commands_and_games(rules):
    def complete(line):
        words = {"_ETCH_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return etch(env=words).output.split()

    assert complete("etch che") == ["plain,check"]
    assert complete("etch check etchin")[0] == "plain,etchinstone"
    assert "plain,tiny.rules" in complete("etch check tin")
    assert "plain,tiny.rules" in complete("etch print kuhn --changed-since tin")
    assert complete("etch play --resume sa") == ["file,sa"]


def test_bots_are_named_one_a_seat():
    @click.command()
    @flags.bot_option
    def command(bots):
        click.echo(bots)

    assert CliRunner().invoke(command, ["--bot", "Random, strong"]).output == "('random', 'strong')\n"
    assert "Did you mean `quick`?" in CliRunner().invoke(main, ["simulate", "kuhn", "--bot", "quik"]).output


@pytest.mark.parametrize("command", [["test"], ["play"], ["simulate", "--bot=random", "--games=1", "--jobs=1"]])
def test_a_command_says_in_one_line_that_check_has_a_warning(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cards.csv").write_text("Name,Power\nImp,1\nEvil\nOgre,2\n")
    (tmp_path / "tiny.rules").write_text(RULES + 'card Unit from "cards.csv":\n    power: optional number\n')
    flags = ["--engine=interpreter"] if "simulate" in command else []
    said = etch(*command, *flags, "tiny.rules").stderr
    assert said == "Warning: cards.csv:3 may not play as you meant. See: etch check tiny.rules\n"


def test_a_field_that_no_rule_reads_changes_no_result(tmp_path):
    (tmp_path / "cards.csv").write_text("Name,Power\nImp,1\n")
    (tmp_path / "tiny.rules").write_text(RULES + 'card Unit from "cards.csv":\n    power: number\n')
    assert "1 warning" in etch("check", str(tmp_path)).stdout
    assert etch("test", str(tmp_path)).stderr == ""
