import pytest
from cards.card_kit import CARDS, SHIPPED, UNIT, read, sound

from etchdsl import limits
from etchdsl.cards.model import TraitUse
from etchdsl.diagnostics import UsageFault

ATTACK = {"kind": "attack", "value": 6, "color": "red"}
ARMOR = [{"color": "dark_green", "value": 4}, {"color": "red", "value": 1}]


@pytest.mark.parametrize(
    ("field", "written", "figure"),
    [
        *[("text", text, text) for text in ("No", "3:2", "010", "1.50", "none", "2026-01-02", "a#b")],
        *[("text", null, None) for null in ("null", "Null", "NULL", "~", "!!null")],
        ("text", "'null'", "null"),
        ("text", "!!str ~", "~"),
        ("tags", "null", []),
        ("tags", "[a, ~, What now?, at 3:2]", ["a", "What now?", "at 3:2"]),
        ("rolls", "!!seq [!!int 3]", [3]),
        ("flying", "null", False),
        ("strike", "{kind: attack, value: 6, color: ~}", ATTACK | {"color": None}),
        ("abilities", "[slow: ~]", [TraitUse("slow")]),
        ("text", "Boo  # a real comment", "Boo"),
        ("text", "|\n    one\n    two", "one\ntwo"),
        ("text", "\tone\ttwo\t", "one\ttwo"),
        ("text", "one\ttwo\n   \tthree\n\n   four", "one\ttwo three\nfour"),
        ("text", "'Cost:\t3'\t# a comment", "Cost:\t3"),
        ("text", "|\t\n    Cost:\t3\n    \tGain:\t4", "Cost:\t3\n\tGain:\t4"),
        ("text", r'"\ud83d\udc09"', "🐉"),
        ("text", "|2\n      one\t\n    two", "one\t\ntwo"),
        ("text", "|\n    one\n  \t two\n    \tthree", "one\ntwo\n\tthree"),
        ("text", ">\n    one\ttwo\n    three\n\n    four", "one\ttwo three\nfour"),
        ("text", "|\n    one\ttwo\n\n  # a comment\n  flying: no", "one\ttwo"),
        ("rolls", "010", [10]),
        ("rolls", "[3.0, +2, −1, 1.2E+03]", [3, 2, -1, 1200]),
        ("rolls", "1, 2,3", [1, 2, 3]),
        ("flying", "Yes", True),
        ("flying", "", False),
        ("color", "Dark Green", "dark_green"),
        ("color", "none", None),
        ("strike", "attack 6 red", ATTACK),
        ("strike", "[attack, 6, red]", ATTACK),
        ("strike", "{Color: RED, kind: attack, value: 6}", ATTACK),
        ("strike", "attack 6", ATTACK | {"color": None}),
        ("armor", "dark green 4; red 1", ARMOR),
        ("armor", "dark green 4, red 1", ARMOR),
        ("armor", "{color: red, value: 1}", ARMOR[1:]),
        ("abilities", "Slow, burning 2", [TraitUse("slow"), TraitUse("burning", (2,))]),
        ("abilities", "ward(red, 2), slow", [TraitUse("ward", ("red", 2)), TraitUse("slow")]),
        ("abilities", "[burning: 2, ward: {amount: 1, color: red}]", [("burning", (2,)), ("ward", ("red", 1))]),
        ("becomes", "Imp", "imp"),
        ("tags", "small; fierce, at times", ["small", "fierce, at times"]),
        ("tags", "'a; b'", ["a; b"]),
        ("sayings", "2 Draw one, then discard;", [{"cost": 2, "words": "Draw one, then discard"}]),
    ],
)
def test_the_declared_type_decides(field, written, figure):
    assert sound(f"- id: imp\n  hp: 1\n  {field}: {written}")["imp"].faces[None][field] == figure


def test_ids_and_names_stand_in_for_each_other():
    cards = sound("- {id: 010, name: No, hp: 1, text: 3:2}\n- {id: fire_imp, hp: 1}\n- {name: King's Café!, hp: 1}")
    assert {id: card.name for id, card in cards.items()} == {
        "010": "No",
        "fire_imp": "Fire Imp",
        "kings_café": "King's Café!",
    }


def test_null_is_no_value_where_one_is_needed():
    faults = read("- {id: a, hp: ~, text: null}", "hp text:text")[1].in_order()
    assert [fault.message for fault in faults] == ["`a` has no value for `hp`", "`a` has no value for `text`"]
    cards = sound("- {id: a, name: null, hp: 1}\n- ~\n- {id: ~, name: Null, hp: 1}")
    assert {id: card.name for id, card in cards.items()} == {"a": "A", "null": "Null"}


@pytest.mark.parametrize(
    "text",
    [
        "%YAML 1.2\n---\n- {id: a, hp: 1}\n- {id: b, hp: 1}\n...\n",
        "- &base.é {id: a, hp: 1}\n- {<<: *base.é, id: b}",
        '[{"id":"a","hp":1},{"id":"b","hp":1}]',
        "- ? id\n  : a\n  hp: 1\n-\t{id: b, hp: 1,}",
        "id: a\nhp: 1\n---\nid: b\nhp: 1",
    ],
)
def test_yaml_in_its_rarer_forms(text):
    assert sound(text) == sound("- {id: a, hp: 1}\n- {id: b, hp: 1}")


def test_brackets_may_be_indented_with_tabs():
    assert sound('[\n\t{\n\t\t"id": "a",\n\t\t"hp":\t1\n\t}\n]') == sound("- {id: a, hp: 1}")


@pytest.mark.parametrize("escape", [r"\ud83d", r"\UFFFFFFFF", r"\U00110000"])
def test_an_escape_that_is_no_character_is_a_fault(escape):
    (fault,) = read(f'- id: a\n  hp: 1\n  text: "{escape}"')[1].diagnostics
    assert (fault.place.line, fault.message) == (3, "a backslash is special between double quotes")


def test_fields_may_take_the_names_of_pydantic_methods():
    face = sound("- {id: a, copy: 1, json: 2, model config: 3}", "copy json model_config")["a"].faces[None]
    assert face == {"copy": 1, "json": 2, "model_config": 3}


def test_merges_give_way_to_the_cards_own_keys():
    cards = sound("- &a {id: a, hp: 1, color: red}\n- &b {id: b, hp: 2, flying: yes}\n- {id: c, HP: 3, <<: [*a, *b]}")
    assert [cards["c"].faces[None][name] for name in ("hp", "color", "flying")] == [3, "red", True]


def test_a_level_overrides_the_card():
    text = "- {id: a, boost: 1, hit: attack 1, levels: {2: {boost: 5, hit: {value: 2}}}}"
    faces = sound(text, "@boost @hit:Action", levels=3)["a"].faces
    assert [(face["boost"], face["hit"]["value"]) for face in faces.values()] == [(1, 1), (5, 2), (1, 1)]


def test_copies_and_notes():
    cards, _ = read("- {id: a, n: 3}\n- {id: b}\n- {id: c, n: 0}", "flying:flag", copies="n", each=2)
    assert [card.copies for card in cards.by_type["Unit"]] == [6, 2, 0]
    assert cards.notes == ["Unit: 8 cards, 2 kinds from cards.yaml. Skipped c (0 copies)."]


def test_faulty_cards_keep_their_ids():
    cards, report = read("- id: a\n  hp: x\n- id: b\n  text: a: b\n- id: c\n  hp: 1\n  id: d\n  hp: 2")
    assert [card.id for card in cards.by_type["Unit"]] == ["a", "b", "c", "d"]
    assert len(report.diagnostics) == 3


def test_a_patch_changes_only_what_it_gives():
    base = "- {id: a, hp: 1, color: red, strike: attack 6 red, rolls: [1, 2]}"
    patch = "- {id: a, color: , strike: {value: 7}, rolls: 3}"
    face = sound({"base.yaml": base, "patch.yaml": patch})["a"].faces[None]
    assert [face[name] for name in ("hp", "color", "strike", "rolls")] == [1, None, ATTACK | {"value": 7}, [3]]
    assert "there is no Unit `b`" in read({"base.yaml": base, "patch.yaml": "- {id: b}"})[1].diagnostics[0].message


def shipped(file, *changes):
    return sound((CARDS / file).read_text(encoding="utf-8"), SHIPPED[file], changes)


def test_set_reaches_levels_groups_and_lists():
    changes = "red_adapt.boost=9", "Red Adapt@2.ether.value=8", "red_adapt@3.neutral=move 1"
    faces = shipped("etchinstone/action_cards.yaml", *changes)["red_adapt"].faces.values()
    assert [(face["boost"], face["ether"]["value"]) for face in faces] == [(9, 3), (9, 8), (9, 7), (9, 9)]
    assert [face["neutral"]["kind"] for face in faces] == ["either", "either", "move", "either"]
    dragon = shipped("etchinstone/dragons.yaml", "rodving.enemy_tiers.1.damage=5")["rodving"].faces[None]
    assert dragon["enemy_tiers"][:2] == [{"hp": 22, "damage": 5}, {"hp": 27, "damage": 24}]
    assert sound("- {id: a.1, hp: 1}", changes=["a.1.qty=4"], copies="qty")["a.1"].copies == 4


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("axe", "CARD.FIELD=VALUE"),
        ("ax.hp=1", "Did you mean `axe`"),
        ("axe.bost=1", "Did you mean `boost`"),
        ("axe.boost=x", "whole number"),
        ("axe.boost=", "no value for `boost`"),
        ("axe.hp=100", "at most 99"),
        ("axe@9.boost=1", "no level `9`"),
        ("axe@1.hp=1", "Leave out `@1`"),
        ("axe.hp.x=1", "no part `x`"),
        ("axe.armor.2.value=1", "from 1 to 1"),
        ("axe.armor.1.colr=red", "Did you mean `color`"),
    ],
)
def test_a_wrong_change_is_a_usage_fault(change, said):
    with pytest.raises(UsageFault, match=said):
        read("- {id: axe, hp: 1, boost: 1, armor: red 1}", "hp @boost armor:Armor*", [change])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("- " + "[" * 5000, "nest at most"),
        ("- &a0 []\n" + "".join(f"- &a{n + 1} [*a{n}]\n" for n in range(50)), "nest at most"),
        ("- &a0 [x]\n" + "".join(f"- &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)), "aliases written out"),
        ("- " + "[" * 500 + "@", "nest at most"),
        ("- rolls: [" + "1," * (limits.MENU + 1) + "]", "at most 30,000 items"),
        ("- text: " + "x " * 400_000, "over the limit of 100,000 characters"),
        ("- &a [*a]", "nothing above is marked"),
        ("- id: a\n" * (limits.CARDS + 1), "at most 20,000 cards"),
        ("- {id: a, hp: 1, n: 1001}", "cannot have 1,001 copies"),
        ("".join(f"- {{id: a{n}, hp: 1, n: 1000}}\n" for n in range(21)), "21,000 cards"),
        ("".join(f"- id: a{n}\n" for n in range(limits.CARD_FAULTS + 7)), "7 more"),
    ],
    ids=lambda value: value[:20],
)
def test_limits(text, said):
    assert any(said in fault.message for fault in read(text, UNIT, copies="n")[1].diagnostics)
