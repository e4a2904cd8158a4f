"""Run the samples in the manual.

A page's `etch` blocks add up to one game, in which a later declaration takes the place of an earlier one. A `yaml`
block that opens with a file name starts that file, and another adds to it. In a `console` block, `$` starts a command,
`>` is an answer, and every other line must be in the output.

In mechanics.md each block is a game, with examples in `mechanics.examples`, or a file that opens with its name.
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
MECHANICS = [text for _, text in blocks(ROOT / "docs" / "mechanics.md")]


def plain(text):
    return " ".join(text.split())


def run_console(text):
    command, *lines = text.splitlines()
    answers = "".join(line[2:] + "\n" for line in lines if line.startswith("> "))
    result = CliRunner().invoke(main, shlex.split(command)[2:], input=answers)
    assert result.exit_code == 0, result.output
    for line in lines:
        assert line.startswith("> ") or plain(line) in plain(result.output), result.output


def title_of(sample):
    return sample.split('"')[1]


def assert_sound(rules):
    game = etchdsl.load(rules, examples=True)
    assert game.report.diagnostics == []
    assert game.examples
    assert [failure for name in game.examples for failure in run_example(game, name).failures] == []
    assert play(job_for(game, bots=["random"], engine="interpreter"), 0, 20).faults == {}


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
            if "--games" in text:  # an aim spares the bots their learning, which has tests of its own
                rules.write_text("".join([*declarations.values(), "bots aim for bank\n"]), encoding="utf-8")
            run_console(text)
    assert_sound(rules)


@pytest.mark.parametrize("sample", [text for text in MECHANICS if text.startswith("game")], ids=title_of)
def test_the_sample_of_a_mechanic_plays_as_its_examples_say(sample, tmp_path):
    for text in MECHANICS:
        if named := re.match(r"# (\S+)", text):
            (tmp_path / named[1]).write_text(text, encoding="utf-8")
    examples = (ROOT / "tests" / "mechanics.examples").read_text(encoding="utf-8").split("\n\n")
    own = [example for example in examples if example.startswith(f'example "{title_of(sample)}:')]
    (tmp_path / "sample.rules").write_text("\n".join([sample, *own]), encoding="utf-8")
    assert_sound(tmp_path / "sample.rules")


def test_other_rules_samples_are_quoted_from_the_shipped_games():
    shipped = plain("".join(re.sub(r"#.*", "", path.read_text()) for path in (ROOT / "rules").rglob("*.*")))
    for page in (page for page in PAGES if page.name not in (*WHOLE_GAMES, "cards.md", "mechanics.md")):
        for language, text in blocks(page):
            for line in text.splitlines() if language == "etch" else []:
                assert plain(re.sub(r"#.*", "", line)) in shipped, page.name


def test_the_python_samples_run(capsys):
    for language, text in blocks(ROOT / "docs" / "python.md"):
        if language == "python":
            exec(text, {})
            assert capsys.readouterr().out


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text(encoding="utf-8")):
            target = page.parent / name if name else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (page.name, name, anchor)
