"""Draw a menu with its cards: what a new level would change, or the faces that the table does not show."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from etchdsl.cards.faces import Slot
from etchdsl.cards.wording import words
from etchdsl.game.parts import CardView, Choice, Refusal
from etchdsl.session.terms import NUMBER
from etchdsl.terminal import cards, lettering
from etchdsl.terminal.board import Board
from etchdsl.terminal.lettering import DOT, PREVIEW, QUIET, Lines, present, text, widest
from etchdsl.terminal.pictures import Painter, Picture

_ACROSS = 6  # an entry that shares a line starts at one of so many stops


class Row(NamedTuple):
    entry: Text
    preview: Text
    choice: Choice | None
    then: CardView | None  # its card, at the level that it would come to


def forms(rows: Sequence[Row], board: Board, refusals: Sequence[Refusal]) -> list[tuple[int, Lines]]:
    """Ever shorter, each with its loss. There are none if the cards have nothing to add."""
    if any(row.then for row in rows):
        return [(0, _levels(rows, board.painter, board.width))]
    return _faces(rows, board, refusals)


def _levels(rows: Sequence[Row], painter: Painter, width: int) -> Lines:
    changes = [
        _changes(painter, row.choice.card, row.then) if row.choice and row.choice.card and row.then else {}
        for row in rows
    ]
    declared = dict.fromkeys(field for row in rows if row.then for field in row.then.printed)
    fields = [field for field in declared if any(field in each for each in changes)]
    previews = [Text(), *(row.preview for row in rows)]
    for names in ({field: words(field) for field in fields}, cards.abbreviated(fields)):
        columns = [
            [text(names[field], QUIET), *(text(each.get(field, ""), PREVIEW) for each in changes)] for field in fields
        ]
        table = lettering.beside([[Text(), *(row.entry for row in rows)], *columns, previews], "  ")
        if widest(table) <= width + 2 * (not widest(previews)):
            return table
    lines = []
    for row, each in zip(rows, changes, strict=True):
        told = [text(f"{words(field)} {change}", PREVIEW) for field, change in each.items()]
        lines += lettering.headed(row.entry, present(*told, row.preview), width)
    return lines


def _changes(painter: Painter, now: CardView, then: CardView) -> dict[str, str]:
    """By field."""
    before, after = ({slot.field: slot for slot in painter.picture(card).slots} for card in (now, then))
    changes = {field: _change(before.get(field), after.get(field)) for field in painter.picture(now).fields}
    return {field: change for field, change in changes.items() if change}


def _change(before: Slot | None, after: Slot | None) -> str:
    """Such as "+2" where only one number differs, or else the new figure."""
    if not before or not after:
        return f"→ {after.text}" if after else "→ none" if before else ""
    differing = [pair for pair in zip(before.tokens, after.tokens, strict=False) if pair[0] != pair[1]]
    if len(before.tokens) == len(after.tokens) and len(differing) == 1:
        old, new = differing[0]
        if all(token.sort == "number" and NUMBER.fullmatch(token.text) for token in (old, new)):  # some have names
            return f"{int(new.text) - int(old.text):+}"
    return f"→ {after.text}" if after.text != before.text else ""


def _faces(rows: Sequence[Row], board: Board, refusals: Sequence[Refusal]) -> list[tuple[int, Lines]]:
    width, painter = board.width, board.painter
    unseen = [row.choice for row in rows if row.choice and board.leaves_out(row.choice.card)]
    pictures = {choice.key: painter.picture(choice.card) for choice in unseen if choice.card}
    stocks = {choice.key: board.in_stock(choice.card) for choice in unseen}
    if not any(picture.slots or picture.prose for picture in pictures.values()) and not any(stocks.values()):
        return []
    priced = _in_labels(unseen, list(pictures.values()))

    def told(row: Row, in_full: bool) -> tuple[Text, Text]:
        if not row.choice or row.choice.key not in pictures:
            return row.entry, row.preview
        picture = pictures[row.choice.key]
        slots = [slot for slot in picture.slots if slot.field not in priced and (in_full or not slot.obvious)]
        figures = text(", ").join(cards.pieces(picture._replace(slots=slots)))
        face = text("  ").join(present(figures, picture.prose, row.preview))
        return row.entry + _left(stocks[row.choice.key], in_full), face

    full, listed = [told(row, in_full=True) for row in rows], list[Text]()
    column = min(widest(head for head, _ in full) + 2, width // 2)
    for head, face in full:
        listed += lettering.wrap_under(lettering.padded(head + "  ", column) + face, width, column)
    pieces = [text("  ").join(present(*told(row, in_full=False))) for row in rows]
    packed, clipped = _packed(pieces, width), _packed(_clipped(pieces, 0, width), width)
    refused = [each.choice for each in refusals if board.leaves_out(each.choice.card)]
    others = [text(each.label, QUIET) + _left(left, False) for each in refused if (left := board.in_stock(each.card))]
    not_now = lettering.headed(text(" not now", QUIET), others, width, DOT) if others else []
    legend = cards.legend(painter.legend(list(pictures.values())), width)
    return [
        (0, listed + not_now + legend),
        (19, packed + not_now + legend),
        (33, packed + legend),
        (83, clipped + legend),
        (84, clipped),
        *((85, _packed(_clipped(pieces, len(pieces) * share // 4, width), width)) for share in (2, 3, 4)),
    ]


def _clipped(pieces: Sequence[Text], halved: int, width: int) -> Lines:
    """Each to a line, and the first so many to half a line."""
    return [lettering.clipped(each, width // 2 - 2 if at < halved else width) for at, each in enumerate(pieces)]


def _left(copies: int, in_full: bool) -> Text:
    return text(f" ({copies} left)" if in_full else f" ×{copies}", QUIET) if copies else Text()


def _in_labels(choices: Sequence[Choice], pictures: Sequence[Picture]) -> set[str]:
    """The fields, such as a cost, whose numbers all the labels give already."""
    told = [
        {
            slot.field
            for slot in picture.slots
            if any(s.kind == "number" and s.text == slot.text for s in choice.label.spans)
        }
        for choice, picture in zip(choices, pictures, strict=True)
    ]
    return set.intersection(*told) if told[1:] else set()


def _packed(pieces: Sequence[Text], width: int) -> Lines:
    """In their order, and side by side where they are short."""
    lines, stop, may_share = list[Text](), width // _ACROSS, False
    for piece in pieces:
        start = (lines[-1].cell_len // stop + 1) * stop if may_share else width
        if start + piece.cell_len <= width:
            lines[-1] = lettering.padded(lines[-1], start) + piece
        else:
            lines += lettering.wrap_under(piece, width, 6)
            may_share = piece.cell_len <= width
    return lines
