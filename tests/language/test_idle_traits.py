"""`check` warns of a clause that can never act, and of no other."""

import pytest
from small_games import load_rules

HEAD = """
game "Idle" for 1 player
card Card from "cards.yaml":
    gift: optional Gift
the table has:
    gold: number
moment dawn
moment dusk
moment eclipse
value toll = 1
value wage = 2
phase game:
    reduce gold by toll
    announce dawn
    play day, finale
phase day:
    play morning
    in force: traits of a
    play noon
phase morning:
    choose "Rise?" as rising:
        "Early" as early
        "Late"
phase noon:
    increase gold by wage
    announce dusk
    choose "Eat?" as eating:
        "Yes" as feast
        "No"
phase finale:
    if gold > 3:
        win "Rich."
    choose "Give up?":
        "Yes": lose "Poor."
        "No": gamble
to gamble:
    repeat:
        roll die from 1 to 2
        if die is 1:
            win "Lucky."
"""


def warnings(folder, clause, head=HEAD):
    game = load_rules(folder, f"trait charm: Gift\n    {clause}\n", head, "[{id: a, gift: charm}]")
    return [diagnostic.message for diagnostic in game.report.diagnostics]


@pytest.mark.parametrize(
    "clause, reason",
    [
        ("when finale ends: set gold to 9", "the phase `finale` never ends before the game does"),
        ("when game ends: set gold to 9", "the phase `game` never ends before the game does"),
        ("when eclipse: set gold to 9", "`eclipse` is never announced"),
        ("when dusk:\n        next time eclipse: set gold to 9", "`eclipse` is never announced"),
        ("when dawn: set gold to 9", "`charm` is never in force when `dawn` happens"),
        ("when day begins: set gold to 9", "`charm` is never in force when `day` begins"),
        ("when morning ends: set gold to 9", "`charm` is never in force when `morning` ends"),
        ("set toll to 0", "`charm` is never in force when `toll` is worked out"),
        ('forbid early "No."', "`charm` is never in force when `early` is asked"),
        ('offer in rising:\n        "Never"', "`charm` is never in force when `rising` is asked"),
    ],
)
def test_a_clause_that_can_never_act(tmp_path, clause, reason):
    (message,) = warnings(tmp_path, clause)
    assert message.endswith(reason)


@pytest.mark.parametrize(
    "clause",
    [
        "when dusk: set gold to 9",
        "when noon begins: set gold to 9",
        "when day ends: set gold to 9",
        "set wage to 3",
        "set toll to 0\n    when dusk: reduce gold by toll",
        'forbid feast "No."',
        'offer in eating:\n        "Twice"',
        "when dusk: announce eclipse\n    when eclipse: set gold to 9",
        "set toll to 0\nin force: traits of every Card",
    ],
)
def test_a_clause_that_can_act(tmp_path, clause):
    assert warnings(tmp_path, clause) == []


@pytest.mark.parametrize("way_out", ["stop", "finish"])
def test_a_phase_that_may_end(tmp_path, way_out):
    head = HEAD.replace('win "Lucky."', way_out) + "in force: traits of a\n"
    assert warnings(tmp_path, "when finale ends: set gold to 9", head) == []


def test_a_phase_that_is_never_played(tmp_path):
    found = warnings(tmp_path, "when night begins: set gold to 9", HEAD + "phase night: set gold to 0\n")
    assert "this waits in vain: the phase `night` is never played" in found
