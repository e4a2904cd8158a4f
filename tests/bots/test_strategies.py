"""Strategies that a designer dictates."""

import pytest
from bot_kit import games, hasty
from small_games import HEAD, load_rules

from etchdsl import bots
from etchdsl.bots.batches import answers
from etchdsl.bots.searcher import Searcher
from etchdsl.diagnostics import UsageFault

SOLO = HEAD.replace("2 players together", "1 player") + "the table has:\n    gold: number\n"
SHOP = """
phase game:
    put every Card in row
    choose "What now?":
        "Buy {bought}" for each bought in row as buying:
            require bought.rank < 6 "Too dear."
            increase gold by bought.rank
        "Sell {sold}" for each sold in row where it.rank < 3: reduce gold by 1
        "Fuse {pair}" for each pair in combinations(dear, 2): increase gold by 10 + sum(card.rank for each card in pair)
        "Pass"
    win "Over."
value dear = row where it.rank > 3
score gold
"""
DICTATED = {
    "when buying: prefer f, then c, then a": "Buy c",  # f is refused
    "prefer c if gold > 0, then d if gold is 0, then buying": "Buy d",
    "never fuse": "Buy e",  # and the bot takes the best of the rest
    'prefer "Pass"\n    never "pa"\n    prefer sold\n    prefer b': "Sell b",  # `never` counts most
    "when buying:\n        prefer lowest it.rank": "Buy a",
    "when sold: prefer b": "Sell b",
    'when "What":\n        never row where it.rank > 1': "Buy a",
    "never fuse, buying if it.rank > 2": "Buy b",
    "prefer fuse\n    never f": "Fuse d",
    'never every Card, "Pass"': "Pass",  # something must be taken
}


def test_each_line_narrows_the_answers(tmp_path):
    written = "".join(f"strategy s{number}:\n    {lines}\n" for number, lines in enumerate(DICTATED))
    game = load_rules(tmp_path, SHOP + written, SOLO)
    searcher, state = Searcher(game, "interpreter"), game.start()
    for number, (lines, expected) in enumerate(DICTATED.items()):
        assert searcher.decide(state, f"s{number}", 0).choice.key.startswith(expected), lines
    with pytest.raises(UsageFault, match="no bot or strategy `s99`"):
        bots.choose(state, "s99", 0)


PEEKING = """
phase game:
    put every Card in deck
    shuffle deck
    choose named from every Card "Which card is on top?"
    if top of deck is named: win "Right."
    lose "Wrong."
strategy Peek:
    prefer top of deck
    leave the rest to random
"""


def test_a_strategy_sees_only_what_its_seat_knows(tmp_path):
    game = load_rules(tmp_path, PEEKING, SOLO)
    assert 30 <= sum(games(game, 300, "peek").winners) <= 70  # 50, give or take three standard deviations
    at_the_table = Searcher(game, "interpreter").decide(game.start(number=3), "peek", bots.seed_for(0, 3))
    assert answers(hasty(game, "peek"), 3) == [at_the_table.choice.answer]


def test_the_bot_plans_with_the_strategy_and_a_fault_in_it_names_its_line(tmp_path):
    rules = """
phase game:
    choose "Which way?":
        "Forge":
            choose "Then?":
                "Fuse": set gold to 9
                "Rest"
        "Mine": set gold to 1
    win "Over."
score gold
strategy plain:
    never fuse
strategy broken:
    prefer mine if 1 / gold > 0
"""
    game = load_rules(tmp_path, rules, SOLO)
    assert games(game, 1, "plain", engine="interpreter").scores[0][0] == 1
    assert games(game, 1, "broken", engine="interpreter").faults[0].source.strip() == "prefer mine if 1 / gold > 0"


def test_the_rules_can_say_that_the_score_is_the_stake(tmp_path):
    rules = """
phase game:
    choose "Play on?":
        "Walk away":
            set gold to 90
            lose "Left."
        "Stay"
    roll die from 1 to 4
    if die is 1:
        set gold to 200
        win "Lucky."
    lose "Broke."
score gold
bots play for the score
"""
    assert set(games(load_rules(tmp_path, rules, SOLO), 5).scores[0]) == {90}
