"""`check` warns where a card speaks of whoever is acting and means its owner, and nowhere else."""

import pytest
from small_games import load_rules

HEAD = """
game "Sides" for 2 players
use turns
card Unit from "cards.yaml":
    attack: number = 1
    powers: list of Power
each Player has:
    hand: zone of Unit, visible to owner
    army: zone of Unit, visible
    life: number = 9
in force: traits of every army
moment played(unit: Unit)
moment died(unit: Unit)
value income = 1
value veterans = army where it has charm
to hurt(victim: Player, amount: number): reduce victim.life by amount
to heal: increase life by income
phase game:
    put every Unit in hand
    play take_turns
phase turn:
    heal
    choose unit from hand "Play?" as playing
    put unit in army
    announce played(unit)
    hurt(opponent, unit.attack)
    for each foe in opponent.army: announce died(foe)
"""


def hints(folder, clause, text="A charm.", head=HEAD):
    rules = f'trait charm: Power\n    text "{text}"\n    {clause}\n'
    game = load_rules(folder, rules, head, "[{id: a, powers: [charm]}]")
    return [str(diagnostic.hint) for diagnostic in game.report.diagnostics]


@pytest.mark.parametrize(
    "clause, slip, form",
    [
        ("increase unit.attack by 1 if unit is in {} and unit is not this", "army", "this.owner.army"),
        ("increase this.attack by count({})", "hand", "this.owner.hand"),
        ("prevent hurt(victim, amount) if victim is {}", "player", "this.owner"),
        ("instead of hurt(who, n) if who is this.owner: hurt({}, n)", "opponent", "this.owner.opponent"),
        ("when died(this) if {} < 5: heal", "life", "this.owner.life"),
        ("when played(unit) if unit is in {}: heal", "army", "this.owner.army"),
        ('forbid playing(unit) if count({}) > 2 "No."', "army", "this.owner.army"),
        ("when played(this):\n        from now on: prevent hurt(who, n) if who is {}", "player", "you"),
    ],
)
def test_a_bare_name_gets_a_form_that_works(tmp_path, clause, slip, form):
    (hint,) = hints(tmp_path, clause.format(slip))
    assert hint.startswith(f"Write `{form}`.")
    assert hints(tmp_path, clause.format(form)) == []
    assert hints(tmp_path, clause.format(hint.split("`")[-2])) == []


@pytest.mark.parametrize(
    "clause, text, form",
    [
        ("instead of hurt(who, n) if who is this.owner: heal", "", "`as this.owner:`"),
        ("increase this.attack by count(veterans)", "", "`veterans(this.owner)`"),
        ("when turn begins: heal", "At the start of your turn, heal.", "`if this.owner is player`"),
        ("increase unit.attack by 1 if unit is not this", "Your other units gain 1.", "`if unit.owner is this.owner`"),
        ("when died(unit):\n        next time played(unit): heal", "", "if that_name is unit"),
    ],
)
def test_other_slips(tmp_path, clause, text, form):
    (hint,) = hints(tmp_path, clause, text)
    assert form in hint


@pytest.mark.parametrize(
    "clause, text",
    [
        ("increase income by count(army) if this.owner is player", "You gain more."),
        ('forbid playing(unit) if this is in opponent.army and life < 3 "No."', ""),
        ("when played(this) if count(opponent.army) > 0: heal", ""),
        ("when played(unit) if unit.owner is this.owner and life < 5: heal", ""),
        ("instead of heal:\n        repeat 2 times: heal", "Everyone heals twice."),
        ("when died(unit): heal", "Whenever a unit dies, you heal."),
        ("instead of hurt(who, n) if who is this.owner:\n        as who: heal", ""),
    ],
)
def test_what_is_meant(tmp_path, clause, text):
    assert hints(tmp_path, clause, text) == []


def test_cards_that_count_only_for_the_acting_player(tmp_path):
    head = HEAD.replace("traits of every army", "traits of army")
    assert hints(tmp_path, "increase income by count(hand)", "You gain more.", head) == []
