import shlex
import subprocess

import pytest
from playtest_kit import LEAP, WALLS, as_json, etch, leap, prose

from etchdsl.bots.batches import job_for, play
from etchdsl.game import load
from etchdsl.playtest import comparison
from etchdsl.playtest.outcomes import Outcomes

FEW = ("--bot", "random", "--games", 2000)


@pytest.fixture
def game(tmp_path):
    return leap(tmp_path)


def test_a_known_effect_lies_in_the_interval_and_shows_in_the_endings(game):
    found = as_json("compare", game, "--set", "wall.gap=10", *FEW)
    assert found["verdict"] == "higher" and found["low"] < 0.1 < found["high"]
    assert found["won_only_before"] == 0
    assert [card["sentence"] for card in found["cards"]] == ["Wall: gap went from 12 to 10."]
    assert {other["name"]: other["verdict"] for other in found["others"]} == {
        "Score": "higher",
        "Length, in choices": "unclear",
        'Ends "You fall short."': "lower",
        'Ends "You trip."': "unclear",
    }
    assert as_json("compare", game, "--set", "wall.gap=14", *FEW)["verdict"] == "lower"


def test_a_change_with_no_true_effect_is_claimed_at_most_1_time_in_20(game):
    versions = load(game), load(game, changes=["wall.lucky=8"])
    jobs, claims, turned = [job_for(version) for version in versions], 0, 0
    for seed in range(1000):
        runs = (
            Outcomes(each, job, [play(job._replace(seed=seed), 0, 400)])
            for each, job in zip(versions, jobs, strict=True)
        )
        found = comparison.judge(*runs)
        claims += any(measure.difference.clear for measure in [found.win_rate, *found.others])
        turned += found.gained.sum() + found.lost.sum()
    assert turned / 1000 == pytest.approx(40, rel=0.05)  # a tenth of the deals, half of them each way
    assert claims <= 50


def test_a_rare_payoff_that_evens_out_a_small_loss_is_claimed_at_most_1_time_in_20(tmp_path):
    # One deal in 400 gains 20, and twenty in 400 lose 1. Of runs of 400 deals, over a third see no gain.
    fair_bet = """\
    roll luck from 1 to 400
    set purse to 24
    if shoes is 1 and luck is 1:
        increase purse by 20
    if shoes is 1 and luck > 380:
        reduce purse by 1
    roll leap"""
    rules = LEAP.replace("    roll leap", fair_bet).replace("3 if won else 0", "purse")
    game = load(leap(tmp_path, rules + "the table has:\n    purse: number\n"))
    claims = 0
    for seed in range(300):
        jobs = [job_for(game, {"shoes": shoes}, seed) for shoes in (0, 1)]
        found = comparison.judge(*(Outcomes(game, job, [play(job, 0, 400)]) for job in jobs))
        (score,) = (other for other in found.others if other.name == "Score")
        claims += score.difference.clear
    assert claims <= 15


@pytest.mark.parametrize(
    ("odds", "jackpot"),
    [
        (1000, "repeat 9 times: increase prize by prize + 1"),  # only more games show its size
        (10**7, "pay(5000 * wall.width * 1000)"),  # only the rules do
    ],
)
def test_a_jackpot_far_above_every_score_seen_is_not_taken_for_a_loss(tmp_path, odds, jackpot):
    # With shoes, half of the deals lose 1, and the jackpot makes up for that.
    bet = f"""\
    roll luck from 1 to {odds}
    if shoes is 1 and luck is 1:
        {jackpot}
    if shoes is 1 and luck > {odds // 2}:
        pay(-1)
    roll leap"""
    rules = LEAP.replace("    roll leap", bet).replace("3 if won else 0", "24 + prize")
    rules += "the table has:\n    prize: number\nto pay(amount: number):\n    increase prize by amount\n"
    sides = leap(tmp_path / "old", rules.replace("shoes is 1", "shoes is 2")), leap(tmp_path, rules)
    found = as_json("compare", *sides, "-o", "shoes=1", "--bot", "random", "--games", 1000 if odds > 1000 else 100)
    (score,) = (other for other in found["others"] if other["name"] == "Score")
    assert -0.7 < score["difference"] < -0.3 and score["verdict"] == "unclear"
    assert [line["share"] for line in found["in_play"]] == [1, 1]


def test_a_card_that_gets_better_is_seen_to_be_picked_more(tmp_path):
    rules = LEAP.replace(
        'choose "Which foot?":\n        "Left"\n        "Right"', 'choose way from every Wall "Which?"'
    )
    game = leap(
        tmp_path,
        rules.replace(">= wall.gap", ">= way.gap"),
        WALLS + WALLS.replace("id: wall", "id: gate").replace("12", "20"),
    )
    found = as_json("compare", game, "--set", "gate.gap=1", "--games", 60)
    assert {use["name"]: use["verdict"] for use in found["card_use"]} == {"gate": "higher", "wall": "lower"}


def test_an_unclear_result_says_how_many_games_would_tell(game):
    words = prose(etch("compare", game, "--set", "wall.gap=11", "--bot", "random", "--games", 40))
    assert "Can't tell whether the win rate moved" in words and "add --games" in words


def test_the_deal_that_it_names_is_won_only_after_the_change(game):
    command = etch("compare", game, "--set", "wall.gap=10", *FEW).stdout.splitlines()[-1]
    words = shlex.split(command)
    number = int(words[words.index("--game") + 1])
    wins = [play(job_for(load(game, changes=changes)), number, 1).winners[0] for changes in ([], words[-1:])]
    assert wins == [0, 1]


def test_a_default_run_is_sized_by_counted_work_and_repeats(game, tmp_path, monkeypatch):
    monkeypatch.setattr(comparison, "CORE_SECONDS", 0.01)
    slow = leap(
        tmp_path / "slow",
        LEAP.replace("    roll leap", "    repeat 20000 times:\n        roll idle from 1 to 6\n    roll leap"),
    )
    one, again, slower = (
        as_json("compare", each, "--set", "wall.gap=10", "--bot", "random", "--jobs", jobs)
        for each, jobs in ((game, 1), (game, 3), (slow, 1))
    )
    assert one == again and one["games"] > 10 * slower["games"]


def test_every_way_to_name_a_revision(game, tmp_path):
    for words in (["init"], ["add", "."], ["-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-m", "1"]):
        subprocess.run(["git", "-C", tmp_path, *words], check=True, capture_output=True)
    assert "has not changed since its last commit" in prose(etch("compare", game, status=2))
    leap(tmp_path, LEAP.replace("1 to 20", "2 to 20"), WALLS.replace("12", "10"))
    for sides in ([game], ["HEAD", game], [f"{game}@HEAD", game], [f"HEAD:{game}", game], [f"{game}@HEAD"]):
        found = as_json("compare", *sides, *FEW)
        assert (found["verdict"], len(found["cards"]), found["rules"][0]["name"]) == ("higher", 1, "phase game")
    assert as_json("compare", game, "HEAD", *FEW)["verdict"] == "lower"


def test_an_option_that_only_one_version_has_is_set_there(game, tmp_path):
    earlier = leap(tmp_path / "old", LEAP.replace("option shoes", "option boots").replace("+ shoes", "+ boots"))
    words = prose(etch("compare", earlier, game, "-o", "shoes=3", *FEW))
    assert "Only the version after has shoes=3." in words and "The win rate is higher" in words


def test_unfinished_games_are_left_out_and_told(game):
    words = prose(etch("compare", game, "--set", "wall.width=0", *FEW, status=1))
    assert "that a version could not finish" in words and "leap.rules:17" in words and "Unfinished games" in words


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "there is nothing to compare"),
        (["nowhere"], "Nor is it a git revision"),
        (["hearts"], "one version has 1 seat"),
        (["--set", "wall.gap=9", "--seat", 2], "there is no seat 2"),
        (["--set", "wall.gap=9", "-o", "shoe=1"], "Did you mean `shoes`?"),
    ],
)
def test_wrong_usage_is_explained(game, words, message):
    assert message in prose(etch("compare", game, *words, status=2))


def test_nothing_is_claimed_of_a_game_that_always_stops(tmp_path):
    game = tmp_path / "stops.rules"
    game.write_text("""
game "Stops" for 1 player
phase game:
    choose bid from 1 to 2 "How many?"
""")
    few = "--games", 2, "--engine", "interpreter"
    assert '"identical": false' in etch("compare", game, game, *few, "--json", status=1).stdout
    assert "cannot tell good play" not in etch("simulate", game, *few, status=1).stdout
