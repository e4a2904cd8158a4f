import io
import json
import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from shipped_games import shipped_game

from etchdsl import shell, shipped
from etchdsl.bots.batches import CHOICES, RECORDS, answers, job_for, play
from etchdsl.commands import main
from etchdsl.game import PlayFault, load
from etchdsl.machine.backend import Effort
from etchdsl.playtest import workers
from etchdsl.playtest.estimates import rate
from etchdsl.playtest.simulation import log_lines, simulate
from etchdsl.playtest.workers import Workers

# A third of the games are won by each seat, a sixth are drawn, and a sixth divide by zero.
DICE = """\
game "Dice" for 2 players

option sides: number = 6

phase game:
    choose "Left or right?":
        "Left": record went(way: 1)
        "Right": record went(way: 2)
    roll pips from 1 to sides
    let share = 60 / (pips - 1)
    record rolled(pips, share)
    if pips is 2:
        tie "A draw."
    if pips <= 4:
        win for player "Low."
    win for after(player) "High."

score 10 if won else 0
"""


@pytest.fixture
def dice(tmp_path):
    (tmp_path / "dice.rules").write_text(DICE)
    return (tmp_path / "dice.rules").as_posix()


def etch(*words):
    return CliRunner().invoke(main, ["simulate", *map(str, words)], catch_exceptions=False)


def logged(job, games, jobs=1):
    log = io.BytesIO()
    simulate(Workers(jobs), job, games, log=log)
    return log.getvalue().decode()


def outcomes(batch):
    return list(zip(batch.winners, batch.drawn, batch.choices, batch.endings, *batch.scores, strict=True))


@pytest.mark.parametrize("name", shipped.games())
def test_both_engines_write_the_same_log_for_every_option(name):
    game = shipped_game(name)
    settings = [{option.name: value} for option in game.options.values() for value in option.values[:8]]
    for seed, options in enumerate([{}, *settings]):
        games = 1 if options else 2  # the second shows that nothing is left over from the first
        jobs = [job_for(game, options, seed, engine=engine) for engine in ("interpreter", "native")]
        slow, fast = (logged(job, games) for job in jobs)
        assert slow == fast
        assert slow.count('"event": "game_over"') == games


def test_both_engines_log_the_same_faults(dice):
    slow, fast = (logged(job_for(load(dice), engine=engine), 60) for engine in ("interpreter", "native"))
    assert slow == fast
    faults = [line for line in map(json.loads, fast.splitlines()) if line["event"] == "fault"]
    assert faults
    assert {(line["place"], line["message"]) for line in faults} == {
        (f"{dice}:10:17", "`60 / (pips - 1)` divides by zero")
    }


def test_a_record_that_cannot_be_worked_out_does_not_change_the_game(tmp_path):
    (tmp_path / "dice.rules").write_text(
        DICE.replace("let share = 60 / (pips - 1)", "let share = 0").replace(
            "pips, share", "pips, share: 60 / (pips - 1)"
        )
    )
    lines = [json.loads(line) for line in logged(job_for(load(tmp_path / "dice.rules")), 60).splitlines()]
    shares = {line["pips"]: line["share"] for line in lines if line["event"] == "rolled"}
    assert shares == {1: None, 2: 60, 3: 30, 4: 20, 5: 15, 6: 12}
    assert sum(line["event"] == "game_over" for line in lines) == 60


def test_a_game_does_not_depend_on_its_batch_its_channels_or_the_compilation():
    job = job_for(load("hearts"), seed=5)
    whole = outcomes(play(job, 0, 5000))
    assert len(set(whole)) > 500
    assert outcomes(play(job, 4090, 10)) == whole[4090:4100]
    for effort in Effort:
        assert outcomes(play(job._replace(effort=effort), 0, 5000)) == whole
    assert outcomes(play(job._replace(engine="interpreter", channels=RECORDS | CHOICES), 77, 3)) == whole[77:80]
    spread = Workers(3).play(job, 4000, outcomes, first=1000)
    assert [row for rows in spread for row in rows] == whole[1000:]


def test_processes_and_a_given_pool_write_the_same_log_as_one_thread(dice, monkeypatch):
    job = job_for(load(dice), channels=RECORDS)
    expected = log_lines(play(job, 0, 3000))
    with ThreadPoolExecutor(2) as pool:
        assert b"".join(Workers(2, pool).play(pickle.loads(pickle.dumps(job)), 3000, log_lines)) == expected
    started, start = [], workers._processes
    monkeypatch.setattr(workers, "_processes", lambda count: started.append(count) or start(count))
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr(workers, "PROCESS_SECONDS", 1e-9)
    monkeypatch.setattr(workers, "BATCH_SECONDS", 0.002)
    assert logged(job, 3000, jobs=2) == expected.decode()
    assert started == [1]


def replay(game, job, number):
    state = game.start(job.seed, job.options, number)
    for answer in answers(job, number):
        state.choose(next(choice for choice in state.choices if choice.answer == answer))
    return state


@pytest.mark.parametrize("name", ["etchinstone", "hearts"])
def test_a_games_answers_play_it_again_at_the_table(name):
    game = load(name)
    job = job_for(game, seed=3, engine="interpreter")
    batch, state = play(job, 41, 1), replay(game, job, 41)
    assert state.result.scores == [column[0] for column in batch.scores]
    assert state.result.reason == game.ending(batch.endings[0])
    assert len(state.history) == batch.choices[0]


def test_an_unfinished_games_answers_lead_to_its_fault(dice):
    game = load(dice)
    job = job_for(game)
    number, fault = next(iter(play(job, 0, 50).faults.items()))
    with pytest.raises(PlayFault) as caught:
        replay(game, job, number)
    assert caught.value.diagnostics == [fault]


def test_kuhn_poker_at_random_gives_the_known_odds():
    # The first seat wins by a fold 2 times in 8, loses by one 1 time in 8, and wins half of the showdowns.
    first, second = json.loads(etch("kuhn", "--bot", "random", "--games", 19_000, "--json").stdout)["seats"]
    assert first["low"] < 9 / 16 < first["high"]
    assert first["mean_score"] == -second["mean_score"] == pytest.approx(1 / 8, abs=0.03)


@pytest.mark.parametrize(
    ("wins", "games", "expected"),
    [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))],
)
def test_intervals_match_newcombes_worked_examples(wins, games, expected):
    assert rate(wins, games)[1:] == pytest.approx(expected, abs=5e-5)


def test_unfinished_games_are_counted_and_can_be_replayed(dice):
    result = etch(dice, "--bot", "random", "--games", 6000, "--seed", 9, "-o", "sides=6", "--json")
    summary = json.loads(result.stdout)
    assert result.exit_code == 1
    assert summary["unfinished"] == pytest.approx(1000, abs=100)
    assert summary["draws"] == pytest.approx(1000, abs=100)
    assert summary["unfinished"] + summary["draws"] + sum(seat["wins"] for seat in summary["seats"]) == 6000
    assert [seat["win_rate"] for seat in summary["seats"]] == pytest.approx([0.4, 0.4], abs=0.03)
    [fault] = summary["faults"]
    assert (fault["line"], fault["games"]) == (10, summary["unfinished"])
    command = f"etch play {shell.command([dice])} --seed 9 --game {fault['first']} --bot random -o sides=6"
    assert fault["replay"] == command
    assert command in result.stderr
    assert f"{dice}:10:17: error: `60 / (pips - 1)` divides by zero" in result.stderr


def test_a_run_in_which_no_game_finishes_has_no_rates(dice):
    result = etch(dice, "--bot", "random", "--games", 5, "-o", "sides=1")
    assert result.exit_code == 1
    assert "Unfinished  5 (100.0%)" in result.stdout
    assert "Win rate" not in result.stdout


def test_wrong_usage_is_refused_before_anything_is_written(dice):
    too_many = etch(dice, "--bot", "random,random,random")
    assert (too_many.exit_code, "the game has 2 seats" in too_many.stderr) == (2, True)
    over_the_rules = etch(dice, "--log", dice)
    assert (over_the_rules.exit_code, "a game's own files" in over_the_rules.stderr) == (2, True)
    assert load(dice).title == "Dice"


def test_a_log_needs_its_folder(tmp_path):
    assert "no folder" in etch("kuhn", "--log", tmp_path / "no" / "games.jsonl").stderr


def endless_run(log, setup=""):
    """A process that has begun to write its log."""
    start = f"import signal; signal.signal(2, signal.default_int_handler); {setup}"
    start += "from etchdsl.playtest.totals import Totals; add = Totals.add; import sys;"
    start += "Totals.add = lambda *both: (add(*both), print(file=sys.stderr, flush=True), setattr(Totals, 'add', add));"
    start += "from etchdsl.commands import main; main()"
    words = ["simulate", "kuhn", "--bot", "random", "--games", str(10**9), "--jobs", "1", "--log", str(log), "--json"]
    process = subprocess.Popen([sys.executable, "-c", start, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stderr.readline()
    return process


def test_a_run_that_fails_leaves_the_earlier_log_whole(tmp_path, monkeypatch):
    log = tmp_path / "games.jsonl"
    words = "kuhn", "--bot", "random", "--jobs", 1, "--log", log
    etch(*words, "--games", 3)
    earlier = log.read_bytes()

    def fill_the_disk(batch):
        if batch.first:
            raise OSError(28, "No space left on device")
        return log_lines(batch)

    monkeypatch.setattr("etchdsl.playtest.simulation.log_lines", fill_the_disk)
    assert etch(*words, "--games", 50, "--seed", 1).exit_code == 2
    assert (list(tmp_path.iterdir()), log.read_bytes()) == ([log], earlier)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_a_second_ctrl_c_ends_a_run_that_cannot_stop_and_keeps_its_log(tmp_path):
    log = tmp_path / "games.jsonl"
    stuck = (
        "import time; from etchdsl.playtest import workers; play = workers.play;"
        "workers.play = lambda job, first, count: time.sleep(600) if first else play(job, first, count);"
    )
    with endless_run(log, stuck) as process:
        while process.poll() is None:
            process.send_signal(signal.SIGINT)
            time.sleep(0.2)
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [log])
    assert json.loads(log.read_text().splitlines()[-1])["event"] == "game_over"


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_sums_up_the_games_so_far_and_leaves_a_whole_log(tmp_path):
    log = tmp_path / "games.jsonl"
    with endless_run(log) as process:
        process.send_signal(signal.SIGINT)
        summary = json.loads(process.stdout.read())
    assert (process.returncode, summary["interrupted"]) == (130, True)
    ends = [line["game"] for line in map(json.loads, log.read_text().splitlines()) if line["event"] == "game_over"]
    assert ends == list(range(summary["games"]))


def test_a_game_without_a_score_has_no_column_for_it(dice, tmp_path):
    words = "--bot", "random", "--games", 20, "--jobs", 1
    assert "Mean score" in etch(dice, *words).stdout
    (tmp_path / "dice.rules").write_text(DICE.replace("score 10 if won else 0", ""))
    assert "Win rate" in (told := etch(dice, *words).stdout) and "Mean score" not in told
    assert "mean_score" in json.loads(etch(dice, *words, "--json").stdout)["seats"][0]


def test_a_games_length_is_counted_in_its_turns(tmp_path):
    game = tmp_path / "three.rules"
    game.write_text("""
game "Three" for 1 player
phase game:
    repeat 3 times:
        play turn
    win "Done."
phase turn:
    choose bid from 1 to 2 "How many?"
""")
    assert json.loads(etch(game.as_posix(), "--games", "210", "--json").stdout)["phases"]["turn"]["mean"] == 3
