"""`etch export` and the manual's examples, through real rules."""

import re
import zipfile
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from doc_samples import ROOT, blocks, write_game
from python_calamine import CalamineWorkbook

from etchdsl.commands import main
from etchdsl.game import load

PAGE = ROOT / "docs" / "cards.md"


@pytest.fixture
def rules(tmp_path):
    return write_game(blocks(PAGE), tmp_path)


def cards(rules, *changes):
    by_type = load(str(rules), changes=changes).cards.by_type
    return {card.id: card._replace(place=None) for of_type in by_type.values() for card in of_type}


def etch(*words):
    return CliRunner().invoke(main, [str(word) for word in words])


def test_the_manuals_sheet_gives_the_same_cards_as_its_yaml(rules):
    expected, shown = cards(rules), dict(blocks(PAGE))
    rules.with_name("units.csv").write_text(shown["csv"], encoding="utf-8")
    rules.write_text(rules.read_text().replace("units.yaml", "units.csv"))
    assert cards(rules) == expected
    assert shown["text"] in etch("check", rules).output


def test_each_of_the_manuals_changes_changes_one_card(rules):
    before, changes = cards(rules), re.findall(r'`--set "?([^`"]+)', PAGE.read_text(encoding="utf-8"))
    assert [sum(before[id] != card for id, card in cards(rules, change).items()) for change in changes] == [1] * 5


@pytest.mark.parametrize("format", ["csv", "xlsx", "yaml"])
def test_exported_files_can_become_the_master_copy(rules, format):
    expected, folder = cards(rules, "axe.cost=7"), rules.with_name("out")
    assert etch("export", rules, "--to", folder, "--format", format, "--set", "axe.cost=7").exit_code == 0
    named = "out/cards.xlsx" if format == "xlsx" else rf"out/\1.{format}"
    rules.write_text(re.sub(r"(unit|weapon)s\.yaml", named, rules.read_text()))
    assert cards(rules) == expected


def test_export_never_replaces_the_games_own_files(rules):
    master = rules.with_name("unit.csv")
    master.write_text(dict(blocks(PAGE))["csv"], encoding="utf-8")
    rules.write_text(rules.read_text().replace("units.yaml", "unit.csv"))
    examples = rules.with_suffix(".examples")
    examples.write_text("# mine\n")
    before = {path: path.read_bytes() for path in rules.parent.iterdir()}
    folders = [rules.parent]
    for own in (master, rules, examples):
        folders.append(rules.with_name(f"linked_{own.suffix[1:]}"))
        folders[-1].mkdir()
        (folders[-1] / "weapon.csv").symlink_to(own)
    for folder in folders:
        result = etch("export", rules, "--to", folder, "--force")
        assert result.exit_code == 2 and "one of a game's own files" in result.output
    assert {path: path.read_bytes() for path in rules.parent.iterdir() if path.is_file()} == before


def test_an_export_that_fails_replaces_nothing(rules):
    folder = rules.with_name("out")
    (folder / "weapon.csv").mkdir(parents=True)
    (folder / "unit.csv").write_text("earlier")
    result = etch("export", rules, "--to", folder, "--force")
    assert result.exit_code != 0 and "weapon.csv" in result.output
    assert (folder / "unit.csv").read_text() == "earlier"
    assert sorted(path.name for path in folder.iterdir()) == ["unit.csv", "weapon.csv"]


def test_export_overwrites_only_when_asked(rules):
    mine = rules.with_name("weapon.csv")
    mine.write_text("mine")
    result = etch("export", rules, "--to", rules.parent)
    assert (result.exit_code, mine.read_text(), rules.with_name("unit.csv").exists()) == (2, "mine", False)
    assert etch("export", rules, "--to", rules.parent, "--force").exit_code == 0
    assert "axe" in mine.read_text(encoding="utf-8")


@pytest.mark.parametrize("format", ["csv", "xlsx", "yaml"])
def test_a_game_switches_to_its_export_in_one_step(rules, format):
    rules.with_name("more.csv").write_text("Monster,Life,ID,quantity,strike\nBat,1,#1,2,1")
    rules.with_name("errata.yaml").write_text("- {id: axe, cost: 7}")
    added = 'extend card Unit from "more.csv":\n    hp from "Life"\n    ignore "ID",\n        "Art"\n'
    added += 'extend card Unit:  # mine\n    name from "Monster"\n    speed from "Pace": number = 1\n'
    added += 'change card Weapon from "errata.yaml"\n'
    text = rules.read_text()
    rules.write_bytes(f"\ufeff{text}\n{added}".replace("\n", "\r\n").encode())
    expected, old = cards(rules), {path: path.read_bytes() for path in rules.parent.iterdir() if path != rules}
    assert etch("export", rules, "--format", format, "--switch").exit_code == 0
    assert all(path.read_bytes() == content for path, content in old.items())
    for path in old:
        path.unlink()
    assert cards(rules) == expected
    for name in ("Unit", "Weapon"):
        new = f'"cards.xlsx" tab "{name}"' if format == "xlsx" else f'"{name.lower()}.{format}"'
        text = text.replace(f'"{name.lower()}s.yaml"', new)
    kept = "extend card Unit:  # mine\n    speed: number = 1\n"
    assert rules.read_bytes() == f"\ufeff{text}\n{kept}".replace("\n", "\r\n").encode()


def test_a_switch_keeps_the_headings_that_another_game_needs(rules):
    rules.write_text(rules.read_text() + '\nextend card Unit:\n    flying from "Wings"\n')
    rules.with_name("more.csv").write_text("Name,hp,quantity,strike,Wings\nBat,1,2,1,yes")
    (other := rules.with_name("more.rules")).write_text(f'use "{rules.name}"\nextend card Unit from "more.csv"\n')
    expected = cards(other)
    assert etch("export", rules, "--switch").exit_code == 0
    assert cards(other) == expected


def test_a_switch_changes_no_shipped_rules_and_leads_nowhere_outside(rules, tmp_path_factory):
    before, outside = rules.read_bytes(), tmp_path_factory.mktemp("outside")
    assert "outside its project" in etch("export", rules, "--to", outside, "--switch").output
    assert "etch new FOLDER --from GAME" in etch("export", "kuhn", "--to", outside, "--switch").output
    assert rules.read_bytes() == before and not list(outside.iterdir())


def test_a_workbook_has_drop_down_lists(rules):
    assert etch("export", rules, "--to", rules.parent, "--format", "xlsx").exit_code == 0
    path = rules.with_name("cards.xlsx")
    book = CalamineWorkbook.from_path(path)
    (header, *_), lists = (book.get_sheet_by_index(at, load_merged_cells=False).to_python() for at in (0, 2))
    with zipfile.ZipFile(path) as archive:
        checks = ElementTree.fromstring(archive.read("xl/worksheets/sheet1.xml")).findall(".//{*}dataValidation")
    found = {}
    for check in checks:
        column, rows = re.search(r"\$([A-Z])\$(\d+)$", check[0].text).groups()
        words = [row[ord(column) - ord("A")] for row in lists[: int(rows)]]
        found[header[ord(check.get("sqref")[0]) - ord("A")]] = words, bool(check.get("showErrorMessage"))
    assert found == {
        "flying": (["yes", "no"], True),
        "strike_color": (["red", "blue", "dark_green"], True),
        "abilities": (["burning", "slow"], False),  # a trait may take figures, and a card may have several
    }
