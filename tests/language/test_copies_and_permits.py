"""`one_of_each` lists copies once, and a card's `forbid` or `allow` about itself holds wherever it lies."""

import pytest

import etchdsl
from etchdsl.diagnostics import Faults

CARDS = """\
- {id: wolf, quantity: 3, cost: 1}
- {id: drake, quantity: 2, cost: 5, habits: [eager]}
- {id: owl, quantity: 1, cost: 1, habits: [shy, bossy]}
"""
RULES = """\
game "Zoo" for 1 player
card Beast from "beasts.yaml":
    copies from quantity
    cost: number
    habits: list of Habit
the table has:
    hand: zone of Beast, visible
    queue: line of Beast, visible
    stage: zone of Beast, visible
in force: traits of stage
trait shy: Habit
    forbid calling(this) "It hides."
trait eager: Habit
    allow calling(this)
trait bossy: Habit
    forbid calling(beast) if beast.cost is 1 "It scares the small ones."
to call:
    choose beast from hand "Which?" as calling:
        require beast.cost < 3 "It costs too much."
phase game:
"""


@pytest.fixture
def start(tmp_path):
    def started(*lines):
        (tmp_path / "beasts.yaml").write_text(CARDS)
        (tmp_path / "zoo.rules").write_text(RULES + "".join(f"    {line}\n" for line in lines))
        return etchdsl.load(tmp_path / "zoo.rules").start(0)

    return started


def test_a_zone_gives_the_first_copy_of_each_card(start):
    state = start("put wolf~2, wolf~3, drake~1, drake~2, owl in hand", 'choose beast from one_of_each(hand) "Which?"')
    assert [choice.key for choice in state.choices] == ["wolf~2", "drake", "owl"]


def test_a_line_keeps_its_order_and_can_be_narrowed(start):
    state = start(
        "put owl, wolf~3, drake~1, wolf~1 in queue",
        'choose beast from one_of_each(queue) where it.cost is 1 "Which of {count(one_of_each(queue))}?"',
    )
    assert state.question.prompt == "Which of 3?"
    assert [choice.key for choice in state.choices] == ["owl", "wolf~3"]


def test_only_cards_have_copies(start):
    with pytest.raises(Faults) as caught:
        start('choose number from one_of_each(1 to 3) "Which?"')
    assert any("only cards have copies" in fault.message for fault in caught.value.diagnostics)


@pytest.mark.parametrize(
    "line",
    [
        'say "{count(hand where it is beast)}"',
        'say "{beast is in stage}"',
        'say "{one_of_each(hand) where it is not in stage}"',
    ],
)
def test_a_first_copy_is_not_compared_as_if_it_stood_for_all(start, line):
    with pytest.raises(Faults, match="would miss its other copies"):
        start('choose beast from one_of_each(hand) "Which?"', line)


def test_names_match_every_copy(start):
    state = start(
        "put 3 wolf, 2 drake, owl in hand",
        "for each beast in one_of_each(hand) where it is not owl and (it is wolf or it is in [drake]):",
        "    record held(copies: count(hand where it.name is beast.name))",
        "call",
    )
    assert [event.fields["copies"] for event in state.events if event.name == "held"] == [3, 2]


def test_a_card_out_of_force_speaks_for_itself_and_for_no_other(start):
    state = start("put wolf~1, drake~1, owl in hand", "call")
    assert [choice.key for choice in state.choices] == ["wolf", "drake"]
    assert [(refusal.choice.key, refusal.reason) for refusal in state.question.refusals] == [("owl", "It hides.")]
