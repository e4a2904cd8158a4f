"""An ability that is written for one card, and a card as a trait's figure."""

import pytest
from click.testing import CliRunner
from small_games import load_rules

from etchdsl.cards.export import export_files
from etchdsl.cards.faces import Faces
from etchdsl.commands import main
from etchdsl.diagnostics import Faults
from etchdsl.examples import run_example

HEAD = """
game "Zoo" for 1 player
card Unit from "cards.yaml":
    4 copies of each
    power: number
the table has:
    hand: zone of Unit, visible
    army: line of Unit, visible
    gold: number
moment cast(unit: Unit)
value strength = sum(unit.power for each unit in army)
in force: traits of army
to cast(unit: Unit):
    put unit in army
    announce cast(unit)
    resolve reactions
phase game:
    put every Unit where it is owl in hand
    choose "Well?" as orders:
        "Cast": cast(first(hand))
        "Wait"
    win "Done."
"""
CARDS = "[{id: dire_wolf, name: Old Grey, power: 2}, {id: owl, power: 1}, {id: '007', power: 0}]"
ABILITIES = """
ability of owl:
    text "Gain 3 gold as it arrives."
    arrivals: number
    when cast(this):
        increase arrivals by 1
        increase gold by 3 * arrivals
ability of "007":
    increase strength by 10
"""


def holds(game):
    assert game.examples
    assert [failure for name in game.examples for failure in run_example(game, name).failures] == []


def faults(*arguments):
    with pytest.raises(Faults) as raised:
        load_rules(*arguments)
    return [(each.message, each.hint) for each in raised.value.diagnostics if each.severity == "error"]


def test_every_copy_has_the_ability_and_no_other_card(tmp_path):
    example = """
example "all three":
    given army is "007", "007"
    cast(owl~1)
    cast(owl~2)
    cast(dire_wolf~1)
    expect gold is 6
    expect strength is 24
"""
    game = load_rules(tmp_path, ABILITIES + example, HEAD, CARDS)
    holds(game)
    assert game.report.diagnostics == []


def test_an_ability_can_be_replaced(tmp_path):
    rules = 'replace ability of owl:\n    when cast(this): set gold to 9\nexample "owl":\n    cast(owl~1)\n'
    holds(load_rules(tmp_path, ABILITIES + rules + "    expect gold is 9\n", HEAD, CARDS))


@pytest.mark.parametrize("format", ["csv", "yaml", "schema"])
def test_an_ability_stays_out_of_exported_files(tmp_path, format):
    plain, able = (load_rules(tmp_path, rules, HEAD, CARDS) for rules in ("", ABILITIES))
    assert export_files(able.schema, able.cards, format) == export_files(plain.schema, plain.cards, format)


def test_an_abilitys_text_shows_at_the_table(tmp_path, monkeypatch):
    load_rules(tmp_path, ABILITIES, HEAD, CARDS)
    command = ["play", str(tmp_path / "small.rules"), "--seed", "1"]
    monkeypatch.setattr("etchdsl.session.saves.folder", lambda: tmp_path / "saves")
    result = CliRunner().invoke(main, command, input="quit\n")
    assert "Owl: Gain 3 gold as it arrives." in result.output


def test_one_cards_own_ability_can_be_in_force_without_its_other_traits(tmp_path):
    rules = """
extend card Unit:
    gift: optional Gift
in force: own traits of hand
trait loud: Gift
    increase strength by 1
ability of owl:
    increase strength by 10
example "held":
    given hand is owl
    expect strength is 10
"""
    holds(load_rules(tmp_path, rules, HEAD, CARDS.replace("power: 1", "power: 1, gift: loud")))


def test_an_ability_needs_one_card_and_a_card_one_block(tmp_path):
    block = "ability of {}:\n    increase strength by this.power\n"
    assert faults(tmp_path, block.format("olw"), HEAD, CARDS) == [
        ("there is no card called `olw`", "Did you mean `owl`?")
    ]
    assert len(faults(tmp_path, block.format("owl") * 2, HEAD, CARDS)) == 1


SUMMON = """
extend card Unit:
    abilities: list of Ability
trait summon(kind: Unit, amount: number): Ability
    text "Summon {kind}, {amount} time(s)."
    when cast(this):
        put (amount) kind in army
        set gold to count(army where it is kind)
"""


def summoner(words):
    return CARDS.replace("power: 1", f"power: 1, abilities: [{words}]")[:-1] + ", {id: dire_wolf_2, power: 50}]"


@pytest.mark.parametrize("words", ["summon dire_wolf 2", "Summon Dire Wolf 2", "{summon: [dire_wolf, 2]}"])
def test_a_card_is_a_traits_figure(tmp_path, words):
    example = 'example "pack":\n    given army is dire_wolf~3\n    cast(owl~1)\n'
    game = load_rules(tmp_path, SUMMON + example + "    expect strength is 7 and gold is 3\n", HEAD, summoner(words))
    holds(game)
    faces = Faces(game.schema, game.cards)
    (trait,) = faces.panel(faces.cards["owl"], None).slots[-1].traits
    assert (trait.title, trait.text) == ("summon Old Grey 2", "Summon Old Grey, 2 times.")
    assert b"summon dire_wolf 2" in export_files(game.schema, game.cards, "csv")[0]["unit.csv"]


def test_a_misspelt_card_in_a_trait(tmp_path):
    ((message, hint),) = faults(tmp_path, SUMMON, HEAD, summoner("summon olw 2"))
    assert "is not the id of a Unit" in message
    assert hint == "Did you mean `owl`?"
