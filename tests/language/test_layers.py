"""What one file can change in another: added steps, changed fields and shared families."""

import textwrap

import pytest
from small_games import load_rules

from etchdsl.diagnostics import Faults
from etchdsl.examples import run_example
from etchdsl.playtest.report import inventory

BASE = """
game "Base" for 1 player
card Unit from "units.yaml":
    cost: number, at least 1, at most 3
    size: number = 2
    abilities: list of Ability
the table has:
    deck: pile of Unit, visible
    army: line of Unit, visible
    trail: number
value price(unit: Unit) = unit.cost + unit.size
value might = 0
moment hit(unit: Unit)
in force: traits of army
to mark(digit: number):
    set trail to trail * 10 + digit
to march(far: flag, units: list of Unit):
    let digit = 1
    mark(digit)
    for each unit in units:
        if not far:
            finish
    mark(2)
phase deal:
    put every Unit in deck
    shuffle deck
    roll die from 1 to 1000
    record dealt(deck, die)
phase game:
    play deal
    march(true, deck)
    win "Done."
trait strong(amount: number): Ability
    increase might by amount
trait cheap: Ability
    reduce this.cost by 1
"""
UNITS = "".join(f"- {{id: unit_{n}, cost: 2, abilities: [strong {n}]}}\n" for n in range(1, 9))
UNITS += "- {id: imp, cost: 3, abilities: [cheap]}\n"


@pytest.fixture
def expand(tmp_path):
    (tmp_path / "base.rules").write_text(BASE)
    (tmp_path / "units.yaml").write_text(UNITS)
    return lambda rules, cards="[]": load_rules(tmp_path, rules, 'use "base.rules"\n', cards)


def holds(game):
    assert game.examples
    assert [failure for name in game.examples for failure in run_example(game, name).failures] == []


def faults(expand, *files):
    with pytest.raises(Faults) as raised:
        expand(*files)
    return [(each.message, each.hint) for each in raised.value.diagnostics if each.severity == "error"]


@pytest.mark.parametrize("far, trail", [("true", 341257), ("false", 34157)])
def test_added_steps_stack_and_run_after_finish(expand, far, trail):
    rules = f"""
        after march:
            let digit = 5
            mark(digit)
            finish
            mark(9)
        before march: mark(3)
        before march: mark(2 + count(units))
        after march: mark(7)
        example "march":
            march({far}, [unit_1, imp])
            expect trail is {trail}
    """
    holds(expand(rules))


def test_added_steps_stay_when_the_block_is_replaced_and_run_inside_the_phase(expand):
    rules = """
        before deal:
            mark(2 if during deal else 9)
        replace phase deal:
            mark(3)
        after deal:
            mark(4 if during deal else 9)
        rule watch:
            when deal begins: mark(1)
            when deal ends: mark(5)
        example "deal":
            play deal
            expect trail is 12345
    """
    holds(expand(rules))


def test_added_steps_leave_a_seeds_deals_alone(expand):
    def dealt(game):
        return [[event.fields for event in game.start(seed=seed).events if event.name == "dealt"] for seed in range(4)]

    plain = dealt(expand(""))
    assert all(plain)
    assert dealt(expand("before deal:\n    shuffle deck\n    roll die from 1 to 6\nafter deal: mark(1)\n")) == plain


def test_steps_need_something_to_be_added_to(expand):
    assert faults(expand, "after dael: mark(1)\n") == [
        ("there is no phase or `to` block called `dael`", "Did you mean `deal`?")
    ]


def test_a_field_gets_wider_bounds_or_a_default(expand):
    rules = """
        change card Unit:
            cost: number = 0, at most 9
            size: number, at least 0
        extend card Unit from "cards.yaml"
        example "prices":
            expect price(giant) is 11
            expect price(gnat) is 0
            expect price(unit_1) is 4
    """
    holds(expand(rules, "[{id: giant, cost: 9}, {id: gnat, size: 0}]"))


OPTIONAL = 'change card Unit:\n    cost: optional number\nextend card Unit from "cards.yaml"\n'


def test_the_used_file_counts_on_a_field_that_became_optional(expand):
    examples = """
        example "there":
            given army is imp, ghost
            expect price(imp) is 4
            expect ghost.cost is nothing
        example "missing":
            mark(price(ghost))
    """
    game = expand(OPTIONAL + textwrap.dedent(examples), "[{id: ghost}]")
    assert run_example(game, "there").failures == []
    (failure,) = run_example(game, "missing").failures
    assert "unit.cost" in failure.message


def test_the_file_that_makes_a_field_optional_must_deal_with_it(expand):
    ((message, _),) = faults(expand, OPTIONAL + "value double(unit: Unit) = unit.cost * 2\n", "[{id: ghost}]")
    assert "may be missing" in message


@pytest.mark.parametrize(
    "line, message",
    [
        ("cost: text", "`cost` is a number, and cannot become text"),
        ("cost: list of number", "`cost` is a number, and cannot become a list of number"),
        ("cots: number", "there is no field of Unit called `cots`"),
        ("size: number, at least 3", "the default is outside the bounds"),
    ],
)
def test_a_change_that_does_not_fit_the_field(expand, line, message):
    assert faults(expand, f"change card Unit:\n    {line}\n")[0][0] == message


SHARED = """
card Relic from "cards.yaml":
    age: number
    powers: list of Ability
the table has:
    vault: zone of Relic, visible
in force: traits of vault
trait ancient: Ability
    increase might by this.age
"""
RELICS = "[{id: urn, age: 100, powers: [ancient]}, {id: orb, age: 1, powers: [strong 20, strong 30]}]"


def test_two_card_types_share_a_family(expand):
    """`cheap` reads a cost and `ancient` an age, which only the cards that have them need."""
    example = """
        example "both":
            given army is unit_3, unit_4
            given vault is orb, urn
            expect might is 157
            expect orb has strong and unit_1 has strong
            expect not (urn has strong or imp has strong or urn has cheap or imp has ancient)
    """
    game = expand(SHARED + textwrap.dedent(example), RELICS)
    holds(game)
    assert game.report.diagnostics == []


def test_a_report_counts_a_shared_trait_once(expand):
    traits = inventory.inventory(expand(SHARED, RELICS)).traits
    assert list(traits) == ["strong", "cheap", "ancient"]


def test_a_shared_trait_must_fit_each_type_that_has_it(expand):
    assert [message for message, _ in faults(expand, SHARED, RELICS.replace("[ancient]", "[ancient, cheap]"))] == [
        "`this` is a Relic, where a Unit is needed"
    ]


def test_a_fault_in_a_shared_trait_is_told_once(expand):
    rules = "replace trait strong(amount: number): Ability\n    increase might by amuont\n"
    assert len(faults(expand, SHARED + rules, RELICS)) == 1


def test_what_a_phase_puts_in_force_lasts_through_its_added_steps(expand):
    rules = """
        phase fight:
            in force: traits of unit_1
            mark(might)
        before fight:
            in force: traits of unit_2
        after fight:
            mark(might)
        example "fight":
            play fight
            mark(might)
            expect trail is 330
    """
    holds(expand(rules))
