"""`etch new --cards`, on files of the shapes that designers keep. The figures are invented."""

import json

import pytest
import xlsxwriter
from click.testing import CliRunner

from etchdsl.commands import main
from etchdsl.game import load

SHEET = """My game, version 3,,,,,,,,,
Qty,Card Title,Type,Cost (gold),ATK/DEF,Flying?,Owner,Rules {text},Art,Notes
CREATURES,,,,,,,,,
3,Imp,Dark Beast,1,1/1,x,red,"Hit, then run",imp.png,weak
,Ogre,Dark Beast,-,4/4,,blue,,ogre.png,
2,Bolt,Spell,2,,,green,Deal 3,bolt.png,
1,Bolt,Spell,3,,,white,Deal 5,bolt.png,
Total,,,6,,,,,,
"""


def etch(*words):
    return CliRunner().invoke(main, [str(word) for word in words])


def made(tmp_path, name, text=None):
    """The new game's cards by id."""
    if text is not None:
        (tmp_path / name).write_text(text, encoding="utf-8")
    result = etch("new", tmp_path / "my game", "--cards", tmp_path / name)
    assert result.exit_code == 0 and "warning" not in result.output, result.output
    by_type = load(tmp_path / "my game").cards.by_type
    return {card.id: card for listed in by_type.values() for card in listed}


def test_a_sheet_gives_a_game_that_checks_prints_and_plays(tmp_path):
    cards, game = made(tmp_path, "cards.csv", SHEET), tmp_path / "my game"
    assert {id: card.copies for id, card in cards.items()} == {"imp": 3, "ogre": 1, "bolt_2": 2, "bolt_3": 1}
    assert cards["ogre"].faces[None] == {
        "type": "dark_beast",
        "cost_gold": None,
        "atk_def": "4/4",
        "flying": False,
        "card_owner": "blue",
        "rules_text": None,
    }
    assert "Found no faults" in etch("check", game).output
    assert "Wrote 7 cards" in etch("print", game, "--to", tmp_path / "cards.pdf").output
    assert etch("test", game).exit_code == etch("play", game, "--bot", "random,random").exit_code == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.csv", ";Power\nImp;1\nOgre;4"),
        ("c.csv", "ID,Monster,Power\n#1,Imp,1\n#2,Ogre,4"),
        ("c.tsv", ",,,\tStats\nName\tPower\nImp\t1\nOgre\t4"),
        ("c.json", '{"version": 2, "cards": [{"title": "Imp", "power": 1}, {"title": "Ogre", "power": 4}]}'),
        ("c.yaml", "Imp: {power: 1}\nOgre: {power: 4}"),
        ("c.yaml", "small:\n  Imp: {power: 1}\nlarge:\n  Ogre: {power: 4}"),
        ("c.yaml", "- &base {power: 1}\n- {<<: *base, name: Imp}\n- {name: Ogre, power: 4, notes: ask}"),
    ],
)
def test_shapes(tmp_path, name, text):
    cards = made(tmp_path, name, text).values()
    assert {card.name: card.faces[None] for card in cards} == {"Imp": {"power": 1}, "Ogre": {"power": 4}}


def test_groups_lists_and_levels(tmp_path):
    card = {"id": "a", "hitPoints": 2, "cost": {"gold": 1}, "tags": ["x, y"], "levels": {1: {"n": 3}, 2: {"n": 4}}}
    face = made(tmp_path, "c.json", json.dumps([card]))["a"].faces[2]
    assert face == {"hit_points": 2, "cost": {"gold": 1}, "tags": ["x, y"], "n": 4}


def test_a_workbook_has_a_type_for_each_shape_of_tab(tmp_path):
    tabs = {
        "Read me": [["Ask before you change anything."]],
        "Enemies": [["ID", "Name", "HP"], [1, "Imp", 2]],
        "Spells": [["ID", "Name", "Text"], [1, "Imp", "Call an Imp."]],
    }
    with xlsxwriter.Workbook(tmp_path / "c.xlsx") as book:
        for name, rows in tabs.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    assert [(card.type, card.name) for card in made(tmp_path, "c.xlsx").values()] == [
        ("Enemy", "Imp"),
        ("Spell", "Imp"),
    ]


def test_columns_that_would_not_fit_on_a_card_are_skipped(tmp_path):
    cards = made(tmp_path, "c.csv", f"Name,Power,Story\nImp,1,{'word ' * 900}")
    assert cards["imp"].faces[None] == {"power": 1}


def test_an_odd_value_among_numbers_is_named(tmp_path):
    (tmp_path / "c.csv").write_text("Name,Qty,Cost\nImp,1,1\nOgre,2,X\nElf,some,2")
    result = etch("new", tmp_path / "game", "--cards", tmp_path / "c.csv")
    assert result.exit_code == 1 and "`Qty` must be a whole number, not `some`" in result.output
    assert "`cost` is text, with which the rules cannot count, since one card has `X`" in result.output


def test_formulas_that_were_never_calculated_are_no_guide(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "c.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Name", "HP"])
        sheet.write_row(1, 0, ["Imp", "=2+3"])
    result = etch("new", tmp_path / "game", "--cards", tmp_path / "c.xlsx")
    assert "formula has no result" in result.output and not (tmp_path / "game").exists()


def test_a_file_in_the_folder_stays_the_master_and_no_rules_are_replaced(tmp_path):
    (tmp_path / "c.csv").write_text("Name,Power\nImp,1")
    assert etch("new", tmp_path, "--cards", tmp_path / "c.csv").exit_code == 0
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert len(before) == 4 and etch("new", tmp_path, "--cards", tmp_path / "c.csv").exit_code == 2
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [("c.csv", "", "no cards"), ("c.xlsx", "a", "damaged"), ("c.txt", "a", "Save them as"), ("c.json", "[", "as JSON")],
)
def test_nothing_is_made_of_a_file_that_cannot_be_read(tmp_path, name, text, said):
    (tmp_path / name).write_text(text)
    result = etch("new", tmp_path / "game", "--cards", tmp_path / name)
    assert result.exit_code and said in result.output and not (tmp_path / "game").exists()


def test_costs_of_one_and_x_are_not_taken_for_a_flag(tmp_path):
    cards = made(tmp_path, "c.csv", "Name,Cost,Axis\nImp,1,x\nOgre,X,y")
    assert cards["ogre"].faces[None] == {"cost": "X", "axis": "y"}
