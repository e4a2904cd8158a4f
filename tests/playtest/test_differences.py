import subprocess

import pytest

from etchdsl.diagnostics import UsageFault
from etchdsl.game import load
from etchdsl.game.differences import card_differences, rule_differences
from etchdsl.playtest.revisions import at_revision

RULES = """game "Duel" for 1 player
use playing_cards
group Tier:
    hp: number
card Beast from "cards.yaml":
    tiers: list of Tier
    for each level from 1 to 2:
        power: number
value bar = 3
phase game:
    if bar > 2:
        win "Yes."
    lose "No."
"""
CARDS = """- {id: wolf, name: Wolf, tiers: [{hp: 1}, {hp: 2}], levels: {1: {power: 1}, 2: {power: 2}}}
- {id: bear, name: Bear, levels: {1: {power: 3}, 2: {power: 4}}}
"""


def write(folder, rules=RULES, cards=CARDS):
    folder.mkdir(exist_ok=True)
    (folder / "cards.yaml").write_text(cards)
    (folder / "duel.rules").write_text(rules)
    return folder / "duel.rules"


def commit(folder):
    for words in (["init"], ["add", "."], ["-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-m", "1"]):
        subprocess.run(["git", "-C", folder, *words], check=True, capture_output=True)


def test_cards_are_matched_by_id_and_told_figure_by_figure(tmp_path):
    edited = (
        CARDS.replace("hp: 2", "hp: 5").replace("power: 2", "power: 7").replace("bear, name: Bear", "elk, name: Elk")
    )
    found = card_differences(load(write(tmp_path / "a")), load(write(tmp_path / "b", cards=edited)))
    assert [each.sentence for each in found] == [
        "Wolf: tiers.2.hp went from 2 to 5.",
        "Wolf at level 2: power went from 2 to 7.",
        "Elk was added.",
        "Bear was removed.",
    ]
    assert found[1][:8] == ("changed", "wolf", "Wolf", "Beast", 2, "power", 2, 7)


def test_comments_spacing_and_order_are_no_difference(tmp_path):
    rules = RULES.replace("    ", "  ").replace("bar = 3", "bar=3  # a note\n")
    before = load(write(tmp_path / "a"))
    after = load(write(tmp_path / "b", rules, "\n".join(reversed(CARDS.splitlines()))))
    assert card_differences(before, after) == rule_differences(before, after) == []


def test_rules_are_told_by_declaration_with_their_lines(tmp_path):
    before = load(write(tmp_path))
    (tmp_path / "more.rules").write_text('use "duel.rules"\nreplace value bar = lower  # easier\nvalue lower = 1\n')
    found = rule_differences(before, load(tmp_path / "more.rules"))
    assert [(each.sentence, each.old, each.new) for each in found] == [
        ("`value bar` was changed.", ["value bar = 3"], ["replace value bar = lower"]),
        ("`value lower` was added.", [], ["value lower = 1"]),
    ]


def test_a_revision_gives_the_files_as_they_were(tmp_path):
    game = write(tmp_path)
    commit(tmp_path)
    write(tmp_path, RULES.replace("bar = 3", "bar = 1"), CARDS.replace("power: 3", "power: 9"))
    before, after = load(at_revision(game, "HEAD")), load(game)
    assert [each.sentence for each in card_differences(before, after)] == ["Bear at level 1: power went from 3 to 9."]
    assert [each.name for each in rule_differences(before, after)] == ["value bar"]


@pytest.mark.parametrize("revision", ["--all", "-h", "nowhere", "", "HEAD\n", "HEAD:cards.yaml"])
def test_only_a_commit_is_a_revision(tmp_path, revision):
    game = write(tmp_path)
    commit(tmp_path)
    with pytest.raises(UsageFault, match="git knows no revision"):
        at_revision(game, revision)
