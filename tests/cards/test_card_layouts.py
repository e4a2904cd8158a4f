"""Designers' files as they are: their own headings, repeated rows, notes and templates. The figures are invented."""

import io

import pytest
import xlsxwriter
from cards.card_kit import read

from etchdsl.game.loading import check
from etchdsl.sources import Bundle, Sources

IMP_AND_OGRE = {"imp": ("Imp", 1, {"power": 1}), "ogre": ("Ogre", 1, {"power": 4})}


def checked(file, text, lines="power: number", more="", **others):
    declared = "".join(f"    {line}\n" for line in lines.split("\n"))
    rules = f'game "T" for 1 player\ncard Unit from "{file}":\n{declared}{more}\nphase game:\n    win "x"\n'
    files = {"game.rules": rules, file: text} | {name.replace("_", "."): text for name, text in others.items()}
    return check(Sources.from_bundle(Bundle("game.rules", "", {name: text.encode() for name, text in files.items()})))


def faults(*arguments, **others):
    found = checked(*arguments, **others).report.in_order()
    return [fault.message for fault in found if not fault.message.startswith("no rule reads")]


def cards(*arguments, **others):
    assert faults(*arguments, **others) == []
    listed = checked(*arguments, **others).cards.by_type["Unit"]
    return {card.id: (card.name, card.copies, card.faces.get(None, card.faces)) for card in listed}


@pytest.mark.parametrize(
    ("header", "lines"),
    [
        *[(f"{heading},Power,Art", "power: number") for heading in ("Title", "Card Name", "card", "Unit", "Monster")],
        (",Power,Art", "power: number"),
        ("Who,Might,Name", 'name from "Who"\npower from "might": number, at least 1'),
        ("Who,Might (1-5),Power", 'name from "column A"\npower: number\npower from "Might (1-5)"'),
        ("Name,Power,Power", 'power: number\nignore "column C"'),
        ("Name,Power,ID", 'power: number\nignore "id"'),
        ("Name,Power,Qty", 'power: number\nignore "Qty"'),
    ],
)
def test_headings(header, lines):
    assert cards("c.csv", f"{header}\nImp,1,9\nOgre,4,9", lines) == IMP_AND_OGRE


def test_one_column_may_be_the_name_and_a_field():
    assert cards("c.csv", "Title\nImp", "title: text") == {"imp": ("Imp", 1, {"title": "Imp"})}


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("c.csv", "Code,Label,Dmg,Skill,Skill\nu1,Imp,2,a,b"),
        ("c.csv", "Code,Label,Dmg,Skill 1,Skill 2\nu1,Imp,2,a,b"),
        ("c.json", '[{"code": "u1", "label": "Imp", "dmg": 2, "skill": ["a", "b"]}]'),
        ("c.yaml", "- {id: u1, name: Imp, hit: {power: 2}, tags: [a, b]}"),
    ],
)
def test_headings_for_ids_groups_and_lists(file, text):
    lines = 'id from "Code"\nname from "Label"\nhit: Hit\nhit.power from "Dmg"\ntags from "Skill": list of text'
    figures = {"hit": {"power": 2}, "tags": ["a", "b"]}
    assert cards(file, text, lines, "group Hit:\n    power: number") == {"u1": ("Imp", 1, figures)}


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ('name from "Hwo"\npower: number', "there is no heading `Hwo`"),
        ('power from "Vigour": number', "this sheet has no column `Vigour`"),
        ('power: number\npowr from "Power"', "no field of Unit called `powr`"),
        ('power: number from "Power"', "a heading comes straight after the name of a card's field"),
        ("level: number\nfor each level from 1 to 1:\n    power: number = 0", "`level` is a reserved word"),
    ],
)
def test_a_wrong_heading_in_the_rules_is_a_fault(lines, said):
    header = "Name,Strength" if "Vigour" in lines else "Who,Power"
    assert any(said in message for message in faults("c.csv", f"{header}\nImp,1", lines))


def test_cards_without_names_are_numbered():
    assert cards("c.csv", "Power\n4\n1\n4") == {
        "unit_1": ("Unit 1", 2, {"power": 4}),
        "unit_2": ("Unit 2", 1, {"power": 1}),
    }


def test_equal_rows_are_copies_however_they_are_written():
    assert cards("c.csv", "Name,Power,Notes\nImp,1,a\nimp,1.0,b\nImp,+1,") == {"imp": ("Imp", 3, {"power": 1})}
    lines = 'copies from "#" otherwise 1\npower: number'
    assert cards("c.csv", "id,#,Power\nimp,2,1\nimp,,1\nimp,4,1", lines) == {"imp": ("Imp", 7, {"power": 1})}


@pytest.mark.parametrize("order", [1, -1])
def test_namesakes_have_ids_that_do_not_depend_on_their_order(order):
    rows = ["Imp,1,red", "Imp,1,blue", "Imp,2,blue", "Imp,1,red", "Ogre,4,red"][::order]
    found = cards("c.csv", "\n".join(["Name,Power,Color", *rows]), "power: number\ncolor: text")
    assert {id: copies for id, (_, copies, _) in found.items()} == {
        "imp_1_red": 2,
        "imp_1_blue": 1,
        "imp_2_blue": 1,
        "ogre": 1,
    }


def test_a_namesake_in_another_file_is_another_card():
    found = checked("c.csv", "Name,Power\nImp,1", more='card Spell from "s.csv"', s_csv="Name\nImp").cards
    assert [card.id for listed in found.by_type.values() for card in listed] == ["imp", "imp_spell"]


def test_namesakes_with_levels():
    lines = 'color: text\nlevel from "Tier"\nfor each level from 1 to 2:\n    power from "Might": number'
    text = "Name,Tier,Color,Might\nAxe,1,red,1\nAxe,1,blue,3\nAxe,2,red,2\nAxe,2,blue,4"
    powers = {id: [face["power"] for face in card[2].values()] for id, card in cards("c.csv", text, lines).items()}
    assert powers == {"axe_red": [1, 2], "axe_blue": [3, 4]}


def test_level_is_a_figure_like_any_other():
    assert cards("c.csv", "Name,Level\nImp,3", "level: number", "show imp.level") == {"imp": ("Imp", 1, {"level": 3})}


def test_text_is_the_same_from_a_mac_or_a_web_page():
    found = cards("c.csv", "Name,Text\n---,---\nCafe\u0301,Draw\xa0a card\xa0: 2\xa0gold", "text: text")
    assert found == {"café": ("Café", 1, {"text": "Draw a card\xa0: 2\xa0gold"})}


def test_ignore_is_free_as_a_name():
    assert cards("c.csv", "Name,Skip\nImp,3", 'ignore from "Skip": number') == {"imp": ("Imp", 1, {"ignore": 3})}


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("c.csv", "Name,Copies,Power\nImp,?,1\nOgre,1,4"),
        ("c.yaml", "- {name: Imp, Copies: ?, power: 1}\n- {name: Ogre, power: 4}"),
    ],
)
def test_the_rules_must_say_whether_a_column_counts_the_copies(file, text):
    for count in "05":
        assert faults(file, text.replace("?", count)) == ["`Copies` may count the copies, and the rules do not say"]
    five, one = (text.replace("?", count) for count in "51")
    assert cards(file, five, "power: number\ncopies from copies")["imp"] == ("Imp", 5, {"power": 1})
    assert cards(file, five, 'power: number\nignore "Copies"') == IMP_AND_OGRE
    assert not checked(file, one).report.failed


def test_section_headings_and_bare_totals_are_no_cards():
    text = "Name,Power\nSMALL,\nImp,1\nLARGE,\nOgre,4\n,5"
    assert cards("c.csv", text, 'power: number\nignore "Small", "Large"') == IMP_AND_OGRE


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("c.json", '{"name": "Set 1", "cards": [{"name": "Imp", "power": 1}, {"name": "Ogre", "power": 4}]}'),
        ("c.json", '{"units": {"imp": {"power": 1}, "ogre": {"power": 4}}, "boards": [{"size": 3}]}'),
        ("c.json", '[{"cardName": "Imp", "power": 1, "art": {"by": "?"}}, {"cardName": "Ogre", "power": 4}]'),
        ("c.yaml", "version: 1\ndeck:\n  - {title: Imp, power: 1}\n  - {title: Ogre, power: 4, artist: to find}"),
        ("c.yaml", "Imp: {power: 1}\nOgre: {power: 4}"),
        ("c.yaml", "defaults: &small {power: 1}\nimp: {<<: *small}\nogre: {<<: *small, power: 4}"),
        ("c.yaml", "templates:\n  - &small {power: 1}\nall:\n  - {<<: *small, name: Imp}\n  - {name: Ogre, power: 4}"),
        ("c.yaml", "- &small {power: 1}\n- {<<: *small, name: Imp}\n- {name: Ogre, power: 4}"),
        ("c.yaml", "- template: &small {power: 1}\n- {<<: *small, name: Imp}\n- {name: Ogre, power: 4}"),
        ("c.yaml", "- &small {name: Model, power: 1}\n- {<<: *small, name: Imp}\n- {name: Ogre, power: 4}"),
    ],
)
def test_documents(file, text):
    assert cards(file, text, 'power: number\nignore "Model"') == IMP_AND_OGRE


def test_skipped_keys_and_templates_are_listed():
    notes = checked("c.yaml", "- &small {power: 1}\n- {<<: *small, name: Imp, artist: to find}").notes
    assert notes == ["Unit: 1 card from c.yaml. Skipped key `artist`; 1 template."]


def test_cards_under_several_keys_are_never_guessed():
    text = "red: [{name: Imp, power: 1}]\nblue: [{name: Ogre, power: 4}]"
    assert "several keys" in faults("c.yaml", text)[0]
    more = 'extend card Unit from "d.yaml" tab "blue"'
    assert cards("c.yaml", "- {name: Imp, power: 1}", more=more, d_yaml=text) == IMP_AND_OGRE


def test_a_card_may_have_the_name_of_a_field_for_its_key():
    assert list(cards("c.yaml", "power: {power: 1}\ntitle: {power: 2}")) == ["power", "title"]


def test_a_key_that_the_rules_name_must_be_there():
    more = 'extend card Unit from "c.yaml" tab "red"'
    assert faults("c.yaml", "- {name: Imp, power: 1}", more=more) == ["this file has no cards under the key `red`"]


def test_a_comment_in_json_is_not_taken_for_text():
    assert faults("c.json", '[{"name": "Imp", "power": 1, // weak\n"art": 1}]') == ["this cannot be read as JSON"]


LENIENT = "copies from quantity\npower: number = 0\ntext: optional text"


@pytest.mark.parametrize(
    ("card", "said"),
    [
        ("{name: Ogre, pwr: 4}", "Unit has no field `pwr`"),
        ("{<<: *imp, name: Ogre, powr: 4}", "Unit has no field `powr`"),
        ("{name: Ogre, qty: 4}", "Unit has no field `qty`"),
        ("&ogre {title: Ogre, power: 4}", "Unit has no field `title`"),
        ("{name: Ogre, stats: {power: 4}}", "`power` is not read, since it is under `stats`"),
        ("{name: Ogre, text: Hit, then run: fast}", "the comma cuts `then run` off the text before it"),
        ("{name: Ogre, might: 4}", "`might` is not read"),
    ],
)
def test_a_slip_in_a_key_does_not_pass_for_a_note(card, said):
    assert faults("c.yaml", f"- &imp {{name: Imp, power: 1}}\n- {card}", LENIENT) == [said]


def test_a_default_does_not_hide_a_slip_in_a_heading():
    text = "ID,Who,Pwr\n1,Imp,1"
    assert faults("c.csv", text, "power: number = 0") == ["Unit has no field `Pwr`"]
    assert faults("c.csv", text, 'speed from "Pace": number = 0') == ["this sheet has no column `Pace`"]
    assert faults("c.csv", text, 'name from "Monster"') == ["there is no heading `Monster`"]


@pytest.mark.parametrize("row", ["Subtotal,5", "Total power,5", "Average,2"])
def test_a_row_that_sums_up_is_no_card(row):
    assert faults("c.csv", f"Name,Power\nImp,1\nOgre,4\n{row}\nBat,1") == ["this may be a row of totals"]


def test_cards_that_only_look_like_totals_are_kept():
    assert list(cards("c.csv", "Name,Power\nEasy,1\nAverage,2\nTotal War,7")) == ["easy", "average", "total_war"]


def test_totals_are_found_after_subtotals_and_above_a_note():
    text = "Name,Power\nImp,1\nSubtotal,1\nOgre,4\nSubtotal,4\nTotal,5\n# checked"
    assert cards("c.csv", text, 'power: number\nignore "Subtotal"') == IMP_AND_OGRE


def test_a_first_column_of_factions_does_not_make_copies_of_different_cards():
    assert list(cards("c.csv", "Faction,Monster,Power\nEvil,Imp,1\nEvil,Orc,1")) == ["imp", "orc"]


OPTIONAL = "power: optional number\ncost: optional number\ntext: optional text"


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Power\n1\n4\n2\n7", "7"),
        ("Power,Cost\n1,2\n4,1\n2,2\n7,5\n3,3", "7"),
        ("Power,Cost,Notes\n1,2,\n4,1,\n5,3,Total", "Total"),
        ("Name,Power,Cost\nImp,1,2\nOgre,4,1\nBat,2,2\nGesamt,7,5", "Gesamt"),
        ("Name,Power,Text\nImp,1,Hit\nOgre,4,Run\nTotal,5,2 cards", "Total"),
    ],
)
def test_totals_without_a_name_or_in_other_words_are_no_card(text, label):
    assert faults("c.csv", text, OPTIONAL) == ["this may be a row of totals"]
    assert len(cards("c.csv", text, f'{OPTIONAL}\nignore "{label}"')) == text.count("\n") - 1


@pytest.mark.parametrize(
    "rows",
    [
        "Imp,1,2\nEVIL\nOgre,4,",
        "Imp,1,2\n-- Evil --\nOgre,4,",
        "Creatures\nImp,1,2\nOgre,4,",
        "Imp,1,2\nTier 2\nOgre,4,1",
        "Imp,1,2\nSpell\nZap,4,1",
        "Imp,1,2\n\nEvil\nOgre,4,1",
        "Good\nElf,1,2\nMan,1,1\nEvil\nImp,1,2\nOgre,4,1",
        "Imp,1,\nCreatures\nOgre,,1\nWall",
        "Imp,1,\nGoblins\nOgre,,1",
        "Imp,1,\nRed cards\nOgre,,1",
        "Imp,1,\nEvil (12)\nOgre,,1",
        "Imp,1,\nCreatures\nWall\nOgre,,1",
        "Imp,1,\nOgre,,1\nSPELLS",
        "Imp,1,\n,Evil\nOgre,,1",
    ],
)
def test_the_heading_of_a_section_is_no_card_though_every_field_is_optional(rows):
    found = checked("c.csv", f"Name,Power,Cost\n{rows}", OPTIONAL).report.diagnostics
    assert {each.message for each in found if each.severity == "error"} == {"this may be the heading of a section"}


@pytest.mark.parametrize(
    "text",
    [
        "Power,Cost\n1,1\n2,2\n3,3",
        "Name,Power\nImp,1\nBat,2\nElf,3\nOgre,6",
        "Name\nBoots\nWall\nSpy",
        "Name,Power,Notes\nImp,1,\nCreatures,,a card\nOgre,4,",
        "Name,Power\nImp,1\nSpells,-\nOgre,4",
        "Name,Power\nAsh\nOak\nElm,1\nYew\nFir",
    ],
)
def test_plain_cards_and_chance_sums_stay_cards(text):
    assert len(cards("c.csv", text, OPTIONAL)) == text.count("\n")


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        ("Peasant,,\nImp,1,2\nOgre,4,1", "`Peasant`"),
        ("Imp,1,2\nPeasant,,\nOgre,4,1", "`Peasant`"),
        ("Imp,1,\nBoots,,\nOgre,4,1\nWall,,", "`Boots`, `Wall`"),
        ("Imp,1,2\nIron Boots,,\nOgre,4,1", "`Iron Boots`"),
        ("Bat,1,2\nElf,1,2\nGoblins,,\nImp,1,2\nOgre,4,1\nRat,1,1", "`Goblins`"),
        ("Ash\nOak\nCreatures\nImp\nOgre", "`Creatures`"),
    ],
)
def test_a_card_with_only_a_name_is_kept_and_named(rows, named):
    found = checked("c.csv", f"Name,Power,Cost\n{rows}", OPTIONAL)
    assert not found.report.failed and len(found.cards.by_type["Unit"]) == rows.count("\n") + 1
    assert any(each.message.endswith(f"heading of a section: {named}") for each in found.report.diagnostics)


def test_a_cell_merged_across_columns_is_a_heading():
    with xlsxwriter.Workbook(file := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet()
        for at, row in ((0, ["Name", "Power"]), (1, ["Imp", 1]), (3, ["Ogre", 4])):
            sheet.write_row(at, 0, row)
        sheet.merge_range("A3:B3", "Evil")
    _, report = read({"c.xlsx": file.getvalue()}, "power:number?")
    assert [fault.message for fault in report.diagnostics] == ["this may be the heading of a section"]


@pytest.mark.parametrize(
    ("more", "is_card"),
    [
        ("value best = goblins", True),
        ('ability of goblins:\n    when game begins: say "Hi."\nin force: traits of every Unit', True),
        ("the table has:\n    goblins: zone of Unit\nvalue many = count(goblins)", False),
    ],
)
def test_a_row_is_a_card_if_the_rules_name_it(more, is_card):
    found = faults("c.csv", "Name,Power,Cost\nImp,1,2\nGoblins\nOgre,4,1", OPTIONAL, more)
    assert found == ([] if is_card else ["this may be the heading of a section"])


def test_a_running_number_does_not_hide_a_heading():
    text = "No.,Name,Power\n1,Imp,1\n2,Creatures,\n3,Ogre,4"
    assert faults("c.csv", text, OPTIONAL) == ["this may be the heading of a section"]
    assert list(cards("c.csv", text, f'{OPTIONAL}\nignore "Creatures"')) == ["imp", "ogre"]


def test_a_comma_does_not_push_text_into_a_column_of_notes():
    text = "Name,Text,Notes\nImp,Hit, then run,\nOgre,Roar,big,,"
    assert faults("c.csv", text, OPTIONAL) == ["this row has more cells than the header"]


@pytest.mark.parametrize(
    "text",
    [
        "units:\n  imp: {power: 1}\n  ogre:\nspells:\n  - {name: Zap, power: 3}",
        "imp: {power: 1}\nogre:",
        "- {name: Imp, power: 1}\n- notes: The large ones\n- {name: Ogre}",
    ],
)
def test_a_bare_key_is_a_card_and_a_bare_note_is_none(text):
    assert list(cards("c.yaml", text, OPTIONAL)) == ["imp", "ogre"]
