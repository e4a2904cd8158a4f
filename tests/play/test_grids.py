"""Three small games on grids: their odds, their secrets and their pictures."""

import math
import re
from pathlib import Path

import pytest
from doc_samples import ROOT, blocks
from small_games import cards_in, load_rules

import etchdsl
from etchdsl.bots.batches import job_for
from etchdsl.bots.batches import play as play_batch
from tests.secrets import leaks

GAMES = Path(__file__).parent / "grids"
FLEETS = """
kind Cove in a grid for each player: 1 row, 3 columns
each Cove has:
    ship: zone of Card, visible to owner
    mined: flag, visible to owner
phase game:
    put every Card in deck
    shuffle deck
    each player in turn:
        put top of deck in hand
    each player in secret:
        choose cove from every Cove where it.owner is player "Where?"
        put hand in cove.ship
        set cove.mined to true
        choose n from 1 to 2 "Wait?"
    choose n from 1 to 2 "Wait?"
    win "Over."
"""


@pytest.fixture
def noughts(tmp_path):
    path = tmp_path / "noughts.rules"
    path.write_text(next(text for _, text in blocks(ROOT / "docs" / "grids.md")), encoding="utf-8")
    return path


def test_noughts_and_crosses_has_its_known_odds(noughts):
    """Under random play the first player wins 737 games in 1,260, and the second 121 in 420."""
    winners = play_batch(job_for(etchdsl.load(noughts), bots=["random"]), 0, 20_000).winners
    for seat, odds in ((1, 737 / 1260), (2, 121 / 420)):
        assert abs(list(winners).count(seat) / 20_000 - odds) < 3.5 * math.sqrt(odds * (1 - odds) / 20_000)


def test_a_player_alone_sees_what_is_theirs_on_their_own_grid(tmp_path):
    state = load_rules(tmp_path, FLEETS).start(1)
    for answer in ("b", "1", "c"):
        state.choose(answer)
    assert not any(zone.cards for zone in state.view(2).zones if zone.owner == "player_1_b")
    state.choose("1")
    for seat, own, other in ((1, "player_1_b", "player_2_c"), (2, "player_2_c", "player_1_b")):
        view = state.view(seat)
        assert cards_in(view, "ship", own) != [None] == cards_in(view, "ship", other)
        mines = {counter.owner: counter.value for counter in view.counters}
        assert (mines[own], mines[other]) == (True, None)
        assert state.guess(seat, 3).view(seat) == view


def test_a_face_down_tableau_keeps_its_secrets():
    game = etchdsl.load(GAMES / "tableau.rules")
    leaks.assert_guesses_fit(list(leaks.stops(game, 1, most=4)))
    assert leaks.assert_unseen_change_is_not_shown(game, *leaks.change_to_an_unseen_card(game, 0, 1), [0], 1)


def test_a_run_keeps_its_face_down_cards_secret(tmp_path):
    rules = """
    phase game:
        put every Card in deck
        shuffle deck
        put top of deck in row
        put top 2 of deck in row face down
        let total = sum(card.rank for each card in run_from(first(row)))
        choose n from 1 to 2 "{count(run_from(first(row)))} cards, {run_from(first(row))}, make {total}."
        win "Over."
    """
    assert re.fullmatch(r"3 cards, \w, 2 hidden cards, make \?\.", load_rules(tmp_path, rules).start(1).question.prompt)


def test_marks_are_drawn_on_their_squares(play, noughts):
    output = play("noughts.rules --bot human", "b2", "c1")
    rows = [re.findall(r"\w+", line) for line in output.splitlines() if "│" in line][-3:]
    assert rows == [["1", "a1", "b1", "P2"], ["2", "a2", "P1", "c2"], ["3", "a3", "b3", "c3"]]


def test_the_players_grids_stand_side_by_side(play):
    output = play(f"{GAMES / 'tableau.rules'} --seed 1 -o players=3 --bot human,random,random")
    assert re.search(r"Player 1 \(you\) +Player 2.* +Player 3", output)
    assert [line.count("░░░") for line in output.splitlines() if "░" in line] == [12, 12, 12]


def test_look_names_a_square_by_its_player(play):
    assert "your a1 card: 1 card" in play(f"{GAMES / 'tableau.rules'} --seed 1 --bot random", "look a1")


def test_many_squares_are_answered_by_name_and_not_listed(play, noughts):
    noughts.write_text(noughts.read_text().replace("3 rows, 3 columns", "10 rows, 10 columns"))
    output = play("noughts.rules --bot human", "a1")
    assert "Type a square, such as b1" in output and re.search(r"^ 1 │ *P1 *│ *b1", output, re.MULTILINE)


def test_only_the_used_part_of_a_large_grid_is_drawn(play):
    output = play(f"{GAMES / 'roads.rules'} --seed 1 --bot human,random", *"1" * 4)
    assert re.findall(r"\w", next(line for line in output.splitlines() if "╭" in line)) == ["g", "h", "i"]
    assert max(map(len, output.splitlines())) <= 80
