"""What to show for the word under the pointer, in Markdown."""

import re
from itertools import takewhile

from etchdsl.cards.faces import Faces
from etchdsl.diagnostics import Place
from etchdsl.editor.analysis import Analysis, Symbol, covers, is_rules
from etchdsl.editor.project import Project
from etchdsl.language.checker.scope import BUILT_IN
from etchdsl.language.parser import phrases
from etchdsl.language.parser.lexer import scan

_MOST_ROWS = 30


def describe(project: Project, spot: Place) -> tuple[Place, str] | None:
    """The word's place, and what it stands for."""
    game = project.game_of(spot.file)
    if game and (mention := game.at(spot)):
        return mention.place, _about(project, game, mention.symbol)
    for first in scan(project.rows(spot.file)[spot.line - 1], spot.line)[:1] if is_rules(spot.file) else []:
        if covers(first.place(spot.file), spot) and first.text in phrases.forms():
            return first.place(spot.file), f"This goes {phrases.forms()[first.text]}."
    return None


def _about(project: Project, game: Analysis, symbol: Symbol) -> str:
    if symbol.sort == "card":
        return _fenced(_figures(game, symbol.name), "text")
    parts = []
    if place := game.definition(symbol):
        # A parameter or a member shares its line with a heading, whose block says nothing about it.
        rows = project.rows(place.file)
        heads_it = not re.search(r'[(:"]', rows[place.line - 1][: place.column - 1])
        parts.append(_fenced(_declaration(rows, place.line - 1, heads_it), "etch"))
    if type := game.types.get(symbol):
        parts.append(f"`{symbol.name}` is {type}.")
    if symbol.home == BUILT_IN:
        parts.append("It is built into Etch.")
    return "\n\n".join(parts)


def _declaration(rows: list[str], at: int, with_block: bool) -> list[str]:
    """A row as it is written, with the comment above it."""
    depth = len(rows[at]) - len(rows[at].lstrip())
    comment = takewhile(lambda row: row.lstrip().startswith("#"), reversed(rows[:at]))
    block = takewhile(lambda row: with_block and not row[: depth + 1].strip(), rows[at + 1 :])
    shown = [row[depth:] for row in [*reversed(list(comment)), rows[at], *block]]
    return shown if len(shown) <= _MOST_ROWS else [*shown[:_MOST_ROWS], "..."]


def _figures(game: Analysis, id: str) -> list[str]:
    _, rules, cards = game.checked
    if not rules or not (card := (faces := Faces(rules.schema, cards)).cards.get(id)):
        return [id]
    rows = [f"{card.name} ({card.type}, {card.copies} in the game)"]
    traits: dict[str, str] = {}
    for level, face in card.faces.items():
        if face.keys() != rules.schema.card_types[card.type].fields.keys():  # a fault hides some of it
            continue
        slots = faces.panel(card, level).slots
        figures = [f"{slot.label}: {slot.text}" for slot in slots if slot.tokens]
        rows += figures if level is None else [f"Level {level}. " + "; ".join(figures)]
        traits |= {trait.title: trait.text for slot in slots for trait in slot.traits if trait.text}
    return rows + [f"{title}: {text}" for title, text in traits.items()]


def _fenced(rows: list[str], language: str) -> str:
    """No text of the designer's can close the fence, and so be taken for Markdown."""
    text = "\n".join(rows).rstrip()
    fence = "``" + max(re.findall("`+", text), key=len, default="`")
    return f"{fence}{language}\n{text}\n{fence}"
