"""Run the samples in the manual.

A page's `etch` blocks add up to one game, in which a later declaration takes the place of an earlier one. A `yaml`
block that opens with a file name starts that file, and another adds to it. In a `console` block, `$` starts a command,
`>` is an answer, and every other line must be in the output.
"""

import re
import shlex

import pytest
from click.testing import CliRunner
from doc_samples import ROOT, blocks

import etchdsl
from etchdsl.bots.batches import job_for, play
from etchdsl.commands import main
from etchdsl.examples import run_example

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
WHOLE_GAMES = ("tutorial.md", "language.md", "secrets.md", "effects.md", "grids.md", "combinations.md", "printing.md")


def plain(text):
    return " ".join(text.split())


def run_console(text):
    command, *lines = text.splitlines()
    answers = "".join(line[2:] + "\n" for line in lines if line.startswith("> "))
    result = CliRunner().invoke(main, shlex.split(command)[2:], input=answers)
    assert result.exit_code == 0, result.output
    for line in lines:
        assert line.startswith("> ") or plain(line) in plain(result.output), result.output


@pytest.mark.parametrize("page", WHOLE_GAMES)
def test_a_page_builds_a_game_that_plays_as_it_says(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("etchdsl.session.saves.folder", lambda: tmp_path / "saves")
    rules, declarations, cards = tmp_path / "dive.rules", {}, None
    for language, text in blocks(ROOT / "docs" / page):
        if language == "etch":
            for declaration in re.split(r"^(?=\S)", text, flags=re.MULTILINE):
                declarations[re.match(r"game|[^:=(\n]*", declaration)[0]] = declaration
            rules.write_text("".join(declarations.values()), encoding="utf-8")
        elif language == "yaml":
            cards = tmp_path / named[1] if (named := re.match(r"# (\S+\.yaml)", text)) else cards
            with cards.open("a", encoding="utf-8") as file:
                file.write(text)
        elif language == "console":
            run_console(text)
    game = etchdsl.load(rules, examples=True)
    assert game.report.diagnostics == []
    assert [run_example(game, name).failures for name in game.examples] == [[]]
    assert play(job_for(game, bots=["random"], engine="interpreter"), 0, 20).faults == {}


def test_other_rules_samples_are_quoted_from_the_shipped_games():
    shipped = plain("".join(re.sub(r"#.*", "", path.read_text()) for path in (ROOT / "rules").rglob("*.*")))
    for page in (page for page in PAGES if page.name not in (*WHOLE_GAMES, "cards.md")):
        for language, text in blocks(page):
            for line in text.splitlines() if language == "etch" else []:
                assert plain(re.sub(r"#.*", "", line)) in shipped, page.name


def test_the_python_samples_run(capsys):
    for language, text in blocks(ROOT / "docs" / "python.md"):
        if language == "python":
            exec(text, {})
            assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
