"""Bots teach themselves a game in which random play never does well."""

import json
import shutil

import numpy as np
import pytest
from bot_kit import games, rules_of
from click.testing import CliRunner

import etchdsl
from etchdsl import bots
from etchdsl.bots.goals import is_long
from etchdsl.bots.learning.course import _columns
from etchdsl.bots.learning.lore import Lore, lore_of
from etchdsl.bots.learning.school import ALWAYS, Manner, School
from etchdsl.commands import main
from etchdsl.language.progress import horizon, margins

# Fields pay for themselves in three years. Buying them for five years and then baking always wins: even with no luck,
# the incomes are 1, 2, 2, 3, 4 and then 5 a year, which leaves 26 bread. Baking from the start gives 22 at the most.
FARM = """\
game "Farm" for 1 player
the table has:
    gold: number = 2
    fields: number
    bread: number
phase game:
    repeat 10 times: play year
    if bread < 26: lose "The village starves."
    win "The village is fed."
phase year:
    roll weather from 0 to 1
    increase gold by 1 + fields + weather
    repeat:
        choose "Spend?":
            "Buy a field":
                require gold >= 3 "Too poor."
                reduce gold by 3
                increase fields by 1
            "Bake":
                require gold >= 1 "Too poor."
                increase bread by gold
                set gold to 0
            "Feast":
                require gold >= 1 "Too poor."
                set gold to 0
                set bread to 0
            "Rest": stop
"""


def etch(*words):
    return CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("farm")
    rules_of(folder, FARM)
    assert etch("train", folder / "game.rules", "--jobs", 1).exit_code == 0
    return folder / "game.rules"


def test_they_learn_to_invest(farm):
    game = etchdsl.load(farm)
    assert sum(games(game, 100).winners) >= 90
    assert sum(games(game, 100, "random").winners) <= 5


def test_the_table_plays_by_the_file(farm):
    state = etchdsl.load(farm).start()
    assert bots.choose(state, "quick", 0).label == "Buy a field"
    assert bots.hint(state, 0)[0].choice.label == "Buy a field"


def test_the_same_files_teach_the_same_on_any_number_of_jobs(farm, tmp_path):
    for jobs in 1, 3:
        (folder := tmp_path / str(jobs)).mkdir()
        rules_of(folder, FARM)
        shutil.copy(farm.with_suffix(".bots"), folder)
        etch("train", folder / "game.rules", "--minutes", 0.05, "--jobs", jobs)
    one, three = ((tmp_path / jobs / "game.bots").read_bytes() for jobs in "13")
    assert one == three != farm.with_suffix(".bots").read_bytes()


def test_a_new_name_is_no_change_to_the_bots_of_a_comparison(farm, tmp_path):
    rules_of(tmp_path, FARM.replace("fields", "acres"))
    result = json.loads(etch("compare", farm, tmp_path / "game.rules", "--games", 50, "--json").stdout)
    assert result["identical"]


def test_versions_share_what_has_one_name_or_only_another():
    assert _columns([["a", "b"], ["b", "a"]]) == {"a": 0, "b": 1}
    assert _columns([["a", "b"], ["c", "b"]]) == {"a": 0, "b": 1, "c": 0}
    assert _columns([["a", "b"], ["a", "c", "b"]]) == {"a": 0, "b": 1, "c": 2}


def test_bots_that_were_still_improving_are_doubted(farm, tmp_path):
    rules_of(tmp_path, FARM)
    lore = lore_of(etchdsl.load(farm)).model_copy(update={"improving": True})
    (tmp_path / "game.bots").write_bytes(lore.written())
    assert "still improving fast" in " ".join(etch("simulate", tmp_path / "game.rules", "--games", 5).stdout.split())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (b"\x80\x04K\x01.", "damaged"),
        (b'{"weights": {"x": [1, 2]}}', "damaged"),
        (b'{"span": 0}', "damaged"),
        (b"[" * 100_000, "damaged"),
        (b'{"format": 2}', "another version"),
    ],
    ids=["empty", "pickle", "short", "zero", "deep", "newer"],
)
def test_a_bad_file_is_named(tmp_path, content, cause):
    rules_of(tmp_path, FARM)
    (tmp_path / "game.bots").write_bytes(content)
    result = etch("train", tmp_path / "game.rules")
    assert result.exit_code == 1 and "game.bots:1" in result.stderr and cause in result.stderr
    assert (tmp_path / "game.bots").read_bytes() == content


def test_a_seat_learns_nothing_from_what_is_hidden(tmp_path):
    """The coin decides the game, and is never shown."""
    rules = """\
    game "Coin" for 1 player
    the table has:
        coin: number, at least 0, at most 1, hidden
    phase game:
        roll toss from 0 to 1 without looking
        set coin to toss
        repeat 2 times: play turn
        if coin is 1: win "Heads."
        lose "Tails."
    phase turn:
        choose "Well?":
            "Wait"
            "Hope"
    """
    school = School(rules_of(tmp_path, rules), {}, has_untaught=False)
    play, coin = school.seated([Lore()]), school.features.names.index("the coin: number")
    trails = [play(Manner(whim=ALWAYS), number).trails[0] for number in range(200)]
    agrees = np.mean([trail.positions[0, coin] == (trail.outcome > 0) for trail in trails])
    assert 0.35 < agrees < 0.65


def test_turns_and_near_misses_are_found_in_the_rules(tmp_path):
    game = rules_of(tmp_path, FARM)
    assert [phase.name for phase in horizon(game.rules)] == ["year"]
    assert [(game.quote(number.place), sign) for (number, sign), *_ in margins(game.rules).values()] == [("bread", 1)]


def test_a_game_of_a_few_choices_is_not_learnt():
    assert not is_long(etchdsl.load("kuhn"))
