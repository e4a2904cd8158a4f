"""Help goes on while a line is being typed. A `|` marks the cursor."""

import random

import pytest

from etchdsl.diagnostics import Place
from etchdsl.editor import outline
from etchdsl.editor.completion import complete
from etchdsl.editor.hover import describe
from etchdsl.editor.project import Project


def typed(file, old, new):
    project, text = Project(), file.read_text(encoding="utf-8")
    assert old in text
    head, _, tail = text.replace(old, new, 1).partition("|")
    project.buffers[file.as_posix()] = head + tail
    return project, Place(file.as_posix(), head.count("\n") + 1, len(head.rpartition("\n")[2]) + 1, 0)


@pytest.mark.parametrize(
    ("file", "old", "new", "offered", "left_out"),
    [
        ("base.rules", "gain(pet.size)", "gain(pet.|", "size tired owner", "points if"),
        ("base.rules", "gain(pet.size)", "|", "gain put choose", "size value"),
        ("base.rules", "gain(pet.size)", "put p|", "pet total deck cub count top", "amount"),
        ("base.rules", "gain(pet.size)", "put pet |", "in under", "deck"),
        ("base.rules", "gain(pet.size)", 'say "Fed {pe|', "pet", "amount"),
        ("base.rules", "gain(pet.size)", "set points to remainder(|)", "total", "amount"),
        ("base.rules", "if turns_taken >= rounds:", "if Color.|", "dark_green", "calm"),
        ("base.rules", "when turn ends if foe exists:", "when |", "fed turn", "gain"),
        ("base.rules", "value lead =", "value sign:\n    1 if |\n\nvalue lead =", "points", "pet"),
        ("base.rules", "use turns", "use |", "turns", "points"),
        ("base.rules", "score points", "|\nscore points", "phase value trait", "put"),
        ("beasts.rules", "size: number", "size: |", "number Color optional", "red"),
        ("base.examples", "dire_wolf, cub~2", "|", "dire_wolf cub", "gain"),
        ("base.examples", "answer calm", "answer |", "cub", "points"),
        ("cards/beasts.yaml", "size: 3", "|", "size bite", "red"),
        ("cards/beasts.yaml", "size: 3", "si|: 3", "size", "red"),
        ("cards/beasts.yaml", "bite: 3 red", "bite: 3 d|", "dark_green", "calm"),
        ("cards/beasts.yaml", "[fierce 2]", "[fierce 2, |", "shy", "size"),
        ("cards/beasts.yaml", "shade: dark-green", "|", "shade", "size"),
    ],
)
def test_completion_offers_what_could_stand_there(den, file, old, new, offered, left_out):
    words = {each.word for each in complete(*typed(den / file, old, new))}
    assert set(offered.split()) <= words
    assert words.isdisjoint(left_out.split())


@pytest.mark.parametrize("new", ['say "Fed p|"', "gain(1)  # p|"])
def test_nothing_is_offered_in_prose(den, new):
    assert complete(*typed(den / "base.rules", "gain(pet.size)", new)) == []


def test_a_broken_line_leaves_the_help_and_the_slips_of_its_own_block(den):
    block = "if total >\n                announce fed(p|et)\n                gain(pet.sise)"
    project, spot = typed(
        den / "base.rules", "announce fed(pet)\n            gain(pet.size)", "if total > (:" + block[10:]
    )
    assert "`pet` is a Beast" in describe(project, spot)[1]
    faults = project.game_of(spot.file).faults
    assert [(fault.place.line - spot.line, fault.replacement) for fault in faults] == [(-1, None), (1, "size")]


def test_no_line_cut_short_takes_another_declaration_with_it(den):
    file, dice = (den / "base.rules").as_posix(), random.Random(1)
    rows = Project().rows(file)
    whole = {heading.name for heading in outline.of_rules(file, rows)}
    for at, row in enumerate(rows):
        cut = [*rows[:at], row[: dice.randrange(len(row) + 1)], *rows[at + 1 :]]
        assert len(whole - {heading.name for heading in outline.of_rules(file, cut)}) <= 1, cut[at]
