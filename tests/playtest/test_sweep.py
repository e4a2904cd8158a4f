import csv
import io
from pathlib import Path

import pytest
from playtest_kit import LEAP, WALLS, as_json, etch, leap, prose

from etchdsl.playtest.sizes import Deadline
from etchdsl.playtest.sweep import read_target

FEW = ("--bot", "random", "--games", 3000)


@pytest.fixture
def game(tmp_path):
    return leap(tmp_path)


def test_a_grid_gives_the_true_rates_on_the_same_deals(game):
    points = as_json("sweep", game, "--vary", "wall.gap=12..16:2", "--vary", "shoes", *FEW)["points"]
    wins = {(point["values"]["wall.gap"], point["values"]["shoes"]): point["wins"] for point in points}
    assert list(wins) == [(gap, shoes) for gap in (12, 14, 16) for shoes in range(4)]
    for (gap, shoes), won in wins.items():
        assert won / 3000 == pytest.approx((22 - gap + shoes) / 20, abs=0.03)
    assert wins[12, 0] == wins[14, 2]


def test_a_target_is_confirmed_on_fresh_deals_and_the_edit_only_suggested(game, tmp_path):
    words = ("sweep", game, "--vary", "wall.gap=10..16", "--target", "40%", *FEW)
    found = as_json(*words)
    best = found["nearest"][0]
    assert best["values"] == {"wall.gap": 14} and best["win_rate"] == pytest.approx(0.4, abs=0.03)
    assert all(each["fits"] == (each["low"] <= 0.4 <= each["high"]) for each in found["nearest"])
    assert best["wins"] != found["points"][4]["wins"]
    assert found["edits"] == [f"Set wall.gap to 14. The card is at {(tmp_path / 'walls.yaml').as_posix()}:1."]
    assert (tmp_path / "walls.yaml").read_text() == WALLS and Path(game).read_text() == LEAP


def test_no_edit_is_suggested_to_an_installed_card_or_to_the_same_figure(game, tmp_path, monkeypatch):
    def edits(values):
        return as_json("sweep", game, "--vary", f"wall.gap={values}", "--target", "50%", *FEW)["edits"]

    assert edits("12,012") == []
    monkeypatch.setattr("etchdsl.shipped.INSTALLED", True)
    monkeypatch.setattr("etchdsl.shipped.ROOT", tmp_path)
    assert "etch new FOLDER --from GAME" in edits("14")[0]


def test_the_chart_fits_a_terminal_and_its_marks_follow_the_rates(game, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    output = etch("sweep", game, "--vary", "wall.gap=8,12,20", "--target", "99%", *FEW).stdout
    rows = [line for line in output.splitlines() if line[:1].isdigit()]
    assert rows[1].startswith("12 (now)") and max(map(len, rows)) < 80
    assert rows[0].rindex("o") > rows[1].rindex("o") > rows[2].rindex("o")
    assert "No setting gives 99%" in output


def test_settings_are_called_alike_only_if_the_fresh_deals_agree(game):
    seen = set()
    for seed in range(8):
        words = "sweep", game, "--vary", "wall.gap=8,16", "--target", "50%", *FEW[:2], "--games", 1, "--seed", seed
        words += ("--engine", "interpreter")
        found = as_json(*words)
        alike = tuple(len({each["wins"] for each in found[deals]}) == 1 for deals in ("points", "nearest"))
        assert ("Every setting gave the same" in prose(etch(*words))) == all(alike)
        seen.add(alike)
    assert {(True, True), (True, False)} <= seen


def test_a_default_sweep_that_runs_late_still_tries_every_value(game, monkeypatch):
    monkeypatch.setattr(Deadline, "has_passed", lambda _: True)
    points = as_json("sweep", game, "--vary", "wall.gap=10..12", "--bot", "random")["points"]
    assert [point["games"] for point in points] == [1, 1, 1]


def test_csv_has_a_row_for_each_value_and_no_formula(game):
    output = etch("sweep", game, "--vary", "wall.name==1+1,Plain", "--csv", *FEW).stdout
    rows = list(csv.DictReader(io.StringIO(output)))
    assert [row["wall.name"] for row in rows] == ["'=1+1", "Plain"]
    assert float(rows[0]["low"]) < 0.5 < float(rows[0]["high"])


def test_a_value_that_stops_the_rules_is_told_with_its_line(game):
    assert "leap.rules:17" in prose(etch("sweep", game, "--vary", "wall.width=0..1", *FEW, status=1))


@pytest.mark.parametrize("text", ["45%", "45", "0.45", " 45 % ", "0,45"])
def test_a_target_may_be_written_in_several_ways(text):
    assert read_target(text) == pytest.approx(0.45)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["wall.gap"], "which values should it try?"),
        (["wall.gap=5-9"], "5..9"),
        (["wall.gap=1..9:0"], "which values should it try?"),
        (["wall.gapp=1..2"], "--vary wall.gapp=1: Wall has no field `gapp`"),
        (["shoos"], "Did you mean `shoes`?"),
        (["shoes=2..5"], "from 0 to 3"),
        (["wall.gap=1..999999999"], "the limit is 400"),
        (["shoes", "--vary", "Shoes=1"], "varied twice"),
        (["shoes", "--target", "150%"], "is not a win rate"),
        (["shoes", "--target", "1"], "could be 1% or 100%"),
    ],
)
def test_wrong_usage_is_explained(game, words, message):
    assert message in prose(etch("sweep", game, "--vary", *words, status=2))


def test_figures_move_together_and_a_search_needs_few_settings(tmp_path):
    words = "sweep", leap(tmp_path), "--bot", "random", "--games", 3000
    together = as_json(
        *words, "--vary", "wall.gap=10..12", "--vary", "shoes=0,1", "--vary", "wall.lucky=1..3", "--together"
    )
    assert [list(point["values"].values()) for point in together["points"]] == [[10, 0, 1], [11, 0, 2], [12, 1, 3]]
    found = as_json(*words, "--vary", "wall.gap=8..1000", "--search", "--target", "30%")
    assert found["nearest"][0]["values"] == {"wall.gap": 16} and len(found["points"]) <= 12
