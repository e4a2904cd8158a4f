"""What differs between two versions of a game. Comments, spacing and the order of cards are no difference."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

from etchdsl.cards.model import Card, Figure
from etchdsl.cards.wording import figure_text
from etchdsl.diagnostics import Place, Report, printable
from etchdsl.game.game import Game
from etchdsl.language import syntax
from etchdsl.language.layers import gather
from etchdsl.language.parser.lines import Line, logical_lines, physical_lines


class CardDifference(NamedTuple):
    kind: str  # added, removed or changed
    id: str
    name: str
    type: str
    level: int | None  # None unless the field has levels
    field: str  # as `--set` writes it, such as "tiers.2.damage"; also "name" or "copies"; "" unless changed
    old: Figure
    new: Figure
    sentence: str


class RuleDifference(NamedTuple):
    kind: str  # added, removed, changed or moved
    name: str  # such as "phase upkeep"
    place: Place  # in the later version, unless it was removed
    old: list[str]  # the lines that went
    new: list[str]  # the lines that came
    sentence: str


def card_differences(before: Game, after: Game) -> list[CardDifference]:
    """One for each card added or removed, and one for each figure changed, in the order of the later version."""
    old, new = _cards(before), _cards(after)
    found: list[CardDifference] = []
    for key, card in new.items():
        found += _changes(old[key], card, after) if key in old else [_whole("added", card)]
    return found + [_whole("removed", card) for key, card in old.items() if key not in new]


def _cards(game: Game) -> dict[tuple[str, str], Card]:
    return {(type, card.id): card for type, cards in game.cards.by_type.items() for card in cards}


def _title(card: Card) -> str:
    return card.name if card.name.casefold() == card.id.replace("_", " ").casefold() else f"{card.name} ({card.id})"


def _whole(kind: str, card: Card) -> CardDifference:
    sentence = printable(f"{_title(card)} was {kind}.")
    return CardDifference(kind, card.id, card.name, card.type, None, "", None, None, sentence)


def _changes(old: Card, new: Card, game: Game) -> Iterator[CardDifference]:
    fields = game.schema.card_types[new.type].fields
    pairs: dict[tuple[int | None, str], tuple[Figure, Figure]] = {
        (None, "name"): (old.name, new.name),
        (None, "copies"): (old.copies, new.copies),
    }
    for level in new.faces | old.faces:
        was, now = old.faces.get(level, {}), new.faces.get(level, {})
        for name in now | was:
            shared = name in fields and not fields[name].levelled
            pairs.setdefault((None if shared else level, name), (was.get(name), now.get(name)))
    for (level, name), pair in pairs.items():
        for field, earlier, later in _parts(name, *pair):
            where = _title(new) if level is None else f"{_title(new)} at level {level}"
            told = (figure_text(figure) or "nothing" for figure in (earlier, later))
            sentence = printable(f"{where}: {field} went from {' to '.join(told)}.")
            yield CardDifference("changed", new.id, new.name, new.type, level, field, earlier, later, sentence)


def _parts(path: str, old: Figure, new: Figure) -> Iterator[tuple[str, Figure, Figure]]:
    """The smallest parts that differ. Only a list of groups that keeps its length is taken item by item."""
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for name in new | old:
            yield from _parts(f"{path}.{name}", old.get(name), new.get(name))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new) and isinstance(old[0], dict):
        for position, pair in enumerate(zip(old, new, strict=True), 1):
            yield from _parts(f"{path}.{position}", *pair)
    else:
        yield path, old, new


class _Declaration(NamedTuple):
    place: Place
    words: list[tuple[int, tuple[str, ...]]]  # for each logical line, its depth and its tokens
    rows: list[str]  # the same lines as written


def rule_differences(before: Game, after: Game) -> list[RuleDifference]:
    """One for each declaration that differs, after layers have replaced what they replace. Examples do not count."""
    old, new = _declarations(before), _declarations(after)
    found = []

    def note(kind: str, name: str, place: Place, went: list[str], came: list[str]) -> None:
        found.append(RuleDifference(kind, name, place, went, came, printable(f"`{name}` was {kind}.")))

    ordered = [[key for key in side if key in old and key in new and key[2]] for side in (old, new)]
    steps = SequenceMatcher(None, ordered[0], ordered[1], autojunk=False).get_opcodes()
    moved = {key for step, _, _, start, end in steps if step != "equal" for key in ordered[1][start:end]}
    for key, now in new.items():
        if (was := old.get(key)) is None:
            note("added", key[0], now.place, [], now.rows)
        elif was.words != now.words:
            edits = [edit for edit in SequenceMatcher(None, was.words, now.words).get_opcodes() if edit[0] != "equal"]
            went = [row for _, start, end, _, _ in edits for row in was.rows[start:end]]
            note("changed", key[0], now.place, went, [row for *_, start, end in edits for row in now.rows[start:end]])
        elif key in moved:
            note("moved", key[0], now.place, [], [])
    for key, was in old.items():
        if key not in new:
            note("removed", key[0], was.place, was.rows, [])
    return found


def _declarations(game: Game) -> dict[tuple[str, int, bool], _Declaration]:
    """By name, by its turn among those of that name, and by whether its order matters, as a trait's does."""
    report = Report()
    nodes = gather(game.sources, report, with_examples=False)
    files = {file: logical_lines(list(physical_lines(rows))) for file, rows in report.lines.items()}
    starts = {(file, line.tokens[0].line): at for file, lines in files.items() for at, line in enumerate(lines)}
    found: dict[tuple[str, int, bool], _Declaration] = {}
    turns: dict[str, int] = {}
    for node in nodes:
        lines, rows = files[node.place.file], report.lines[node.place.file]
        at = starts[node.place.file, node.place.line]
        own = [lines[at], *takewhile(lambda line: line.indent > 0, (lines[n] for n in range(at + 1, len(lines))))]
        depths = sorted({line.indent for line in own})
        words = [(depths.index(line.indent), tuple(token.text for token in line.tokens)) for line in own]
        heading = words[0][1][words[0][1][0] == "replace" :]
        words[0], name = (0, heading), _name(node, heading)
        turns[name] = turns.get(name, 0) + 1
        written = [_written(line, rows) for line in own]
        found[name, turns[name], isinstance(node, syntax.Trait)] = _Declaration(node.place, words, written)
    return found


def _name(node: syntax.Node, heading: tuple[str, ...]) -> str:
    match node:
        case syntax.Show():
            return " ".join(heading)
        case syntax.Title() | syntax.Score():
            return heading[0]
        case syntax.Holdings() | syntax.Horizon() | syntax.Aim():
            return " ".join(heading[:3])
    return " ".join(heading[: 3 if heading[0] in ("extend", "change") else 2])


def _written(line: Line, rows: list[str]) -> str:
    ends = {token.line: token.end for token in line.tokens}
    return printable(" ".join(rows[number - 1][: end - 1].strip() for number, end in ends.items()))
