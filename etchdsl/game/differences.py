"""What differs between two versions of a game, but for comments, spacing and the order of cards."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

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
    field: str  # such as "tiers.2.damage", "name" or "copies"; "" unless changed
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
    lines: tuple[int, ...] = ()  # their numbers


def card_differences(before: Game, after: Game) -> list[CardDifference]:
    """One for each card added or removed and each figure changed, in the later version's order."""
    old, new = _cards(before), _cards(after)
    found: list[CardDifference] = []
    for key, card in new.items():
        found += _changes(old[key], card, after) if key in old else [_whole("added", card)]
    return found + [_whole("removed", card) for key, card in old.items() if key not in new]


def _cards(game: Game) -> dict[tuple[str, str], Card]:
    return {(type, card.id): card for type, cards in game.cards.by_type.items() for card in cards}


def _title(card: Card) -> str:
    alike = card.name.casefold() == card.id.replace("_", " ").casefold()
    return card.name if alike else f"{card.name} ({card.id})"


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
    card = new.id, new.name, new.type
    for (level, name), pair in pairs.items():
        for field, earlier, later in _parts(name, *pair):
            where = _title(new) if level is None else f"{_title(new)} at level {level}"
            told = (figure_text(figure) or "nothing" for figure in (earlier, later))
            sentence = printable(f"{where}: {field} went from {' to '.join(told)}.")
            yield CardDifference("changed", *card, level, field, earlier, later, sentence)


def _parts(path: str, old: Figure, new: Figure) -> Iterator[tuple[str, Figure, Figure]]:
    """The smallest parts that differ. A list is one part, unless it is of groups and as long."""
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


class _Key(NamedTuple):
    name: str
    turn: int  # among the declarations of that name
    ordered: bool  # whether its place among the others matters, as a trait's does


class _Declaration(NamedTuple):
    place: Place
    words: list[tuple[int, tuple[str, ...]]]  # for each logical line, its depth and its tokens
    rows: list[str]  # the same lines as written
    numbers: list[int]


def rule_differences(before: Game, after: Game) -> list[RuleDifference]:
    """One for each declaration that differs, once layers are applied. Examples do not count."""
    old, new = _declarations(before), _declarations(after)
    found = []

    def note(kind: str, key: _Key, place: Place, went: list[str], came: list[str], at: Sequence[int] = ()) -> None:
        sentence = printable(f"`{key.name}` was {kind}.")
        found.append(RuleDifference(kind, key.name, place, went, came, sentence, tuple(at)))

    old_order = [key for key in old if key.ordered and key in new]
    new_order = [key for key in new if key.ordered and key in old]
    edits = _edits(SequenceMatcher(None, old_order, new_order, autojunk=False))
    moved = {key for _, came in edits for key in new_order[came]}
    for key, now in new.items():
        if (was := old.get(key)) is None:
            note("added", key, now.place, [], now.rows, now.numbers)
        elif was.words != now.words:
            edits = _edits(SequenceMatcher(None, was.words, now.words))
            went = [row for stretch, _ in edits for row in was.rows[stretch]]
            came = [row for _, stretch in edits for row in now.rows[stretch]]
            note("changed", key, now.place, went, came, [at for _, stretch in edits for at in now.numbers[stretch]])
        elif key in moved:
            note("moved", key, now.place, [], [])
    for key, was in old.items():
        if key not in new:
            note("removed", key, was.place, was.rows, [])
    return found


def _edits(matcher: "SequenceMatcher[Any]") -> list[tuple[slice, slice]]:
    """Each stretch that went, with the one that came for it."""
    return [
        (slice(start, end), slice(new_start, new_end))
        for kind, start, end, new_start, new_end in matcher.get_opcodes()
        if kind != "equal"
    ]


def _declarations(game: Game) -> dict[_Key, _Declaration]:
    report = Report()
    nodes = gather(game.sources, report, with_examples=False)
    blocks = {file: _blocks(rows) for file, rows in report.lines.items()}
    found: dict[_Key, _Declaration] = {}
    turns: Counter[str] = Counter()
    for node in nodes:
        lines = blocks[node.place.file][node.place.line]
        depths = sorted({line.indent for line in lines})
        words = [(depths.index(line.indent), tuple(t.text for t in line.tokens)) for line in lines]
        heading = words[0][1]
        if heading[0] == "replace":
            heading = heading[1:]
        if isinstance(node, syntax.Card) and node.path:  # which file holds the cards is no rule
            heading = heading[: heading.index("from")]
        words[0], name = (0, heading), _name(node, heading)
        turns[name] += 1
        key = _Key(name, turns[name], isinstance(node, syntax.Trait | syntax.Ability))
        written = [_written(line, report.lines[node.place.file]) for line in lines]
        found[key] = _Declaration(node.place, words, written, [line.tokens[0].line for line in lines])
    return found


def _blocks(rows: list[str]) -> dict[int, list[Line]]:
    """Each line at the margin with the indented lines under it, by its number."""
    blocks: list[list[Line]] = []
    for line in logical_lines(list(physical_lines(rows))):
        if not blocks or not line.indent:
            blocks.append([])
        blocks[-1].append(line)
    return {block[0].tokens[0].line: block for block in blocks}


def _name(node: syntax.Node, heading: tuple[str, ...]) -> str:
    match node:
        case syntax.Show():
            return " ".join(heading)
        case syntax.Title() | syntax.Score():
            return heading[0]
        case syntax.Ability():
            return node.name.text
        case syntax.Holdings() | syntax.Horizon() | syntax.Aim() | syntax.Goal():
            return " ".join(heading[:3])
    return " ".join(heading[: 3 if heading[0] in ("extend", "change") else 2])


def _written(line: Line, rows: list[str]) -> str:
    ends = {token.line: token.end for token in line.tokens}
    return printable(" ".join(rows[number - 1][: end - 1].strip() for number, end in ends.items()))
