"""A rename leaves the same game, or is refused."""

import re
from enum import Enum
from itertools import islice
from pathlib import Path

import pytest

from etchdsl import shipped
from etchdsl.diagnostics import Place
from etchdsl.editor.analysis import real
from etchdsl.editor.project import Project, is_shipped
from etchdsl.editor.renaming import Refusal, Renaming, reader_after
from etchdsl.game.loading import check
from etchdsl.language.checker.scope import BUILT_IN
from etchdsl.sources import Sources

PREFIX = "zq_"


@pytest.fixture
def alone(den):
    """Without the expansion, a rename is tried in half the time."""
    (den / "winter.rules").unlink()


def unprefixed(thing, seen):
    """All of a checked game as plain data, less the prefix and the columns that it moves."""
    if isinstance(thing, Place):
        return thing.line
    if isinstance(thing, str):
        return re.sub(r"(?i)zq[_ -]", "", thing)
    if isinstance(thing, dict):
        return unprefixed(list(thing.items()), seen)
    if isinstance(thing, list | tuple):
        return [unprefixed(item, seen) for item in thing]
    if isinstance(thing, set | frozenset):
        return len(thing)
    if isinstance(thing, Enum) or not hasattr(thing, "__dict__"):
        return thing
    if id(thing) in seen:
        return seen[id(thing)]
    seen[id(thing)] = len(seen)
    return [type(thing).__name__, unprefixed(vars(thing), seen)]


def checked_game(main, read):
    report, rules, cards = check(Sources(main, read))
    report.raise_if_failed()
    return unprefixed([rules, cards], {})


def own_names(project, main):
    """One mention of each name that the game's own files declare."""
    game = project.analysis(main)
    firsts = {mention.symbol: mention for mention in reversed(game.mentions) if not mention.guessed}
    for symbol, mention in firsts.items():
        fixed = symbol.home == BUILT_IN or symbol.name in ("game", "score", "you", "team", "Team", "game_over", "turn")
        if not fixed and (is_shipped(main) or not is_shipped(mention.place.file)):
            alike = (each for each in game.named[symbol.name] if each.symbol == symbol)
            yield from islice((each for each in alike if game.at(each.place) == each), 1)


def spot(file, before, word):
    """The place of the word, where it first follows that text."""
    head = file.read_text(encoding="utf-8").partition(before + word)[0] + before
    return Place(file.as_posix(), head.count("\n") + 1, len(head.rpartition("\n")[2]) + 1, 0)


def renamed(file, before, word, new):
    project = Project()
    edits = Renaming(project, spot(file, before, word)).to(new)
    read = reader_after(project, edits)
    return {Path(place.file).name: read(place.file).decode() for place in edits}


def test_each_name_can_be_renamed_alone_and_leaves_the_same_game(den):
    project, winter = Project(), (den / "winter.rules").as_posix()
    before = checked_game(winter, project.read)
    mentions = list(own_names(project, winter))
    assert len(mentions) > 50
    for mention in mentions:
        read = reader_after(project, Renaming(project, mention.place).edits(PREFIX + mention.symbol.name))
        assert checked_game(winter, read) == before, mention


@pytest.mark.parametrize("name", ["kuhn", "hearts", "midnight"])
def test_a_shipped_game_is_the_same_with_every_name_renamed(name, tmp_path):
    main = real(str(tmp_path / "rules" / f"{name}.rules"))
    sources = Sources(shipped.games()[name].as_posix())
    check(sources)
    for file, data in sources.files.items():
        copy = tmp_path / Path(file).relative_to(shipped.ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(data)
    project = Project()
    game, edits = project.analysis(main), {}
    fixed = {mention.symbol for mention in game.mentions if is_shipped(mention.place.file)}
    for mention in own_names(project, main):
        if mention.symbol not in fixed and mention.symbol.sort != "entry":
            edits |= Renaming(project, mention.place).edits(PREFIX + mention.symbol.name)
    assert len(edits) > len(project.rows(main)) / 2
    assert checked_game(main, reader_after(project, edits)) == checked_game(main, project.read)


def test_a_card_file_keeps_its_way_of_writing(den):
    files = renamed(den / "base.rules", "ability of ", "dire_wolf", "cave_bear")
    assert "- name: Cave Bear\n" in files["beasts.yaml"]
    assert "- id: cave_bear\n" in files["winter.yaml"]
    assert 'answer "Feed Cave Bear"' in files["base.examples"]
    cards = renamed(den / "cards/beasts.yaml", "color: ", "Dark Green", "sea_blue")["beasts.yaml"]
    assert "color: Sea Blue\n" in cards and "shade: sea-blue}" in cards


def test_namesakes_stay(den, alone):
    (den / "a.rules").write_text(
        'game "A" for 1 player\nuse turns\nvalue turns = 1\nphase turn: finish\nphase game: finish'
    )
    assert "use turns\nvalue goes" in renamed(den / "a.rules", "value ", "turns", "goes")["a.rules"]
    files = renamed(den / "base.rules", "calm, ", "red", "angry")
    assert list(files) == ["base.rules"] and "Color.red" in files["base.rules"]
    assert list(renamed(den / "base.rules", "Mood: ", "calm", "quiet")) == ["base.rules"]  # not `answer calm`


def test_a_record_keeps_its_entry_when_the_value_is_renamed_and_the_other_way_round(den, alone):
    assert "tally(total: all_told, side" in renamed(den / "base.rules", "let ", "total", "all_told")["base.rules"]
    assert "tally(sum_up: total, side" in renamed(den / "base.examples", "tally(", "total", "sum_up")["base.rules"]


@pytest.mark.parametrize(
    ("before", "word", "new", "why"),
    [
        ("let ", "total", "rounds", "already taken"),
        ("feeding(", "big", "2big", "one word"),
        ("value ", "lead", "where", "reserved word"),
        ("to gain(", "amount", "calm", "fault|already means"),
        ("option ", "rounds", "total", "already"),
        ("phase ", "game", "main", "no phase called `game`"),
        ("phase ", "turn", "go", "turns.rules, which ships with Etch"),
        ("to ", "first", "front", "built into Etch"),
    ],
)
def test_what_would_change_the_game_is_refused(den, alone, before, word, new, why):
    with pytest.raises(Refusal, match=why):
        renamed(den / "base.rules", before, word, new)


def test_a_name_that_would_hide_another_is_refused(den):
    (den / "a.rules").write_text(
        'game "A" for 1 player\nvalue two = 2\nvalue f(n: number) = n + two\nphase game: finish'
    )
    with pytest.raises(Refusal, match="already means something"):
        renamed(den / "a.rules", "f(", "n", "two")
    with pytest.raises(Refusal, match="game would change"):
        renamed(den / "a.rules", "value ", "two", "score")


def test_a_name_that_etch_makes_leads_to_what_it_is_made_from_and_is_refused(den, alone):
    with (den / "base.rules").open("a") as file:
        file.write("kind Square in a grid: 2 rows, 2 columns\nshow b2\nshow shell_red_young\n")
    for word, home in [("b2", "base.rules"), ("shell_red_young", "eggs.yaml, line 1")]:
        with pytest.raises(Refusal, match=f"Etch makes the name `{word}` from what stands in {home}"):
            renamed(den / "base.rules", "show ", word, "other")


@pytest.mark.parametrize(
    ("lines", "before", "word"),
    [
        ("show count(each one in deck where count(deck where it.size is one.size) > 1)", "count(each ", "one"),
        ("kind Step: 1 to 3\nshow count(every Step)", "kind ", "Step"),
    ],
)
def test_the_name_of_a_lists_items_or_of_a_kind_of_numbers_is_renamed(den, alone, lines, before, word):
    file = den / "base.rules"
    rows = [*file.read_text("utf-8").splitlines(), *lines.split("\n")]
    file.write_text("\n".join(rows) + "\n", "utf-8")
    line = len(rows) - lines.count("\n")
    spot = Place(file.as_posix(), line, lines.index(before + word) + len(before) + 1, 0)
    assert list(Renaming(Project(), spot).to(word + "s").values()) == [word + "s"] * 2


def test_a_sheet_is_never_left_out_of_step(den):
    (den / "cards/more.csv").write_text("name,count,color,size,bite,prey\nFox,1,red,1,2,\n")
    with (den / "winter.rules").open("a") as file:
        file.write('extend card Beast from "cards/more.csv"\n')
    for before, word in [("Color: ", "red"), ("    ", "size"), ("    ", "prey")]:
        with pytest.raises(Refusal, match="also in more.csv"):
            renamed(den / "beasts.rules", before, word, "other")
    (den / "cards/more.csv").write_text("name,shell,Grams\nRoc,red,9\n")
    (den / "winter.rules").write_text('game "W" for 2 players\nuse "base.rules"\nextend card Egg from "cards/more.csv"')
    assert 'mass from "Grams"' in renamed(den / "beasts.rules", "    ", "weight", "mass")["beasts.rules"]


def test_a_key_that_only_holds_the_name_is_never_left_out_of_step(den):
    cards = den / "cards/beasts.yaml"
    cards.write_bytes(cards.read_bytes().replace(b"bite: 3 red", b"bite_power: 3\n  bite_shade: dark green"))
    with pytest.raises(Refusal, match="cards would change"):
        renamed(den / "beasts.rules", "    ", "shade", "tint")


def test_rules_that_no_game_checks_are_never_left_out_of_step(den):
    with (den / "beasts.rules").open("a") as file:
        file.write("value spare = points\nreplace value spare = 0\n")
    with pytest.raises(Refusal, match="cannot tell what `points` means in beasts.rules"):
        renamed(den / "base.rules", "    ", "points", "marks")


def test_a_fault_in_a_game_that_shares_the_name_must_be_mended_first(den):
    with (den / "winter.rules").open("a") as file:
        file.write("show points +\n")
    with pytest.raises(Refusal, match="Mend the fault in winter.rules"):
        renamed(den / "base.rules", "    ", "points", "marks")
