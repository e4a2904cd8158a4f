"""A fault during play stops the game and names the line. In each case, the line at fault ends in `# here`."""

import pytest
from small_games import load_rules

import etchdsl

CASES = {
    "nothing is there to take": "phase game:\n    put top of deck in hand  # here\n",
    "outside the list": "phase game:\n    let n = 1 + item([1, 3], count(hand))  # here\n",
    "too short": "phase game:\n    put a in deck\n    put top 2 of deck in hand  # here\n",
    "has no answer": 'phase game:\n    choose card from hand "Which?"  # here\n',
    "more things than there are": 'phase game:\n    put a in row\n    choose 2 cards from row "Which?"  # here\n',
    "divides by zero .the card is a.": (
        "value ratio(card: Card) = 6 / (card.rank - 1)  # here\nphase game:\n    let n = ratio(a)\n"
    ),
    "largest number": "phase game:\n    let n = 2\n    repeat:\n        set n to n * n  # here\n",
    "may never end": "phase game:\n    repeat:  # here\n        let n = 1\n",
    "nothing to roll": "phase game:\n    roll card from hand  # here\n",
    "nothing says who won": "phase game:  # here\n    put a in deck\n",
    "past its bounds": "the table has:\n    n: number, at least 0\nphase game:\n    reduce n by 1  # here\n",
    "`a.owner` is missing": "phase game:\n    put b in a.owner.hand  # here\n",
    "set off again and again": (
        "moment ping\nrule echo:\n    when ping:  # here\n        announce ping\nphase game:\n    announce ping\n"
    ),
    "reactions and lasting effects are waiting": (
        "moment ping\nrule echo:\n    when ping:  # here\n        announce ping\n        announce ping\n"
        "phase game:\n    announce ping\n"
    ),
    "each inside the last": (
        "moment ping\nrule echo:\n    when ping:  # here\n        announce ping now\n"
        "phase game:\n    announce ping now\n"
    ),
    "everyone must know which card": (
        "each Card has:\n    scars: number, stays\nphase game:\n    put a, b in deck\n    shuffle deck\n"
        "    increase (top of deck).scars by 1  # here\n"
    ),
    "too much work": (
        "value slow = sum(sum(sum(0 for each c in 1 to 999) for each b in 1 to 999) for each a in 1 to 999)  # here\n"
        "phase game:\n    let n = slow\n"
    ),
}


@pytest.mark.parametrize("message", CASES)
def test_a_fault_names_its_line(tmp_path, message):
    with pytest.raises(etchdsl.PlayFault, match=message) as caught:
        load_rules(tmp_path, CASES[message]).start()
    (fault,) = caught.value.diagnostics
    assert fault.source.endswith("# here")
    assert fault.hint


def test_a_fault_leaves_the_state_at_the_choice_before_it(tmp_path):
    state = load_rules(
        tmp_path, 'phase game:\n    choose n from 0 to 1 "?"\n    let m = 1 / n\n    win "Yes."\n'
    ).start()
    with pytest.raises(etchdsl.PlayFault):
        state.choose("0")
    state.choose("1")
    assert state.result.winners == [1, 2]


def test_a_text_never_stops_a_game(tmp_path):
    state = load_rules(tmp_path, 'phase game:\n    say "{1 / count(hand)} {top of deck}"\n    win "Yes."\n').start()
    assert [event.text(1) for event in state.events if event.texts] == ["? nothing", "Yes."]
