"""Draw a menu with what its choice turns on, and the hints for it."""

from rich.text import Text

from etchdsl.cards.wording import sentence_case
from etchdsl.game.parts import Choice
from etchdsl.session.hints import Hint
from etchdsl.session.menu import Menu
from etchdsl.session.previews import Previews
from etchdsl.terminal import lettering, offers
from etchdsl.terminal.board import Board
from etchdsl.terminal.fitting import Part, part_of
from etchdsl.terminal.lettering import ACCENT, MARK, PREVIEW, QUIET, STRONG, Lines, text, tinted, widest, wrap

_SHORT = 5  # a longer menu goes into columns even with its previews
_ENDLESS = 10_000
_MOST_NUMBERS = 20
_MOST_LISTED = 200
_MOST_HINTS = 3


def menu_part(menu: Menu, previews: Previews, board: Board, lead: str, default: Choice | None) -> Part:
    """`default` is marked as the answer that Enter gives."""
    prompt, keys, width = menu.question.prompt, list(menu.items), board.width
    heading = wrap(text(lead, ACCENT) + text(sentence_case(prompt), STRONG), width)
    numbers = sorted(int(key) for key in keys if key == menu.items[key].label and not key.isalpha())
    if len(numbers) > _MOST_NUMBERS and numbers[-1] - numbers[0] + 1 == len(numbers):
        heading.append(text(" Any number from ") + text(f"{numbers[0]} to {numbers[-1]}", ACCENT))
        keys = [key for key in keys if key.isalpha()]
    squares = _squares(menu, board)
    if len(squares) > _MOST_NUMBERS and not previews.wordings:
        heading.append(text(" Type a square, such as ") + text(menu.items[squares[0]].label, ACCENT))
        keys = [key for key in keys if key not in squares]
    if default and not menu.key(default):
        heading += wrap(text("› ", MARK) + tinted(menu.label(default)), width)
    if previews.common:
        result = text("Either way: " if len(keys) == 2 else "Whichever: ", QUIET)
        heading[-1:] = lettering.flow([heading[-1], result + text("; ".join(previews.common), PREVIEW)], width)
    if not keys:
        return part_of((0, heading))
    listed = keys[:_MOST_LISTED]
    more = [text(f" and {len(keys) - len(listed):,} more", QUIET)] if keys != listed else []
    entries = _entries(menu, listed, menu.key(default) if default else "")
    wordings = [[each.get(key, "") for key in listed] for each in previews.wordings]
    plain = _shortest_layout(entries, wordings, width) if wordings else lettering.in_columns(entries, width)
    gist = [text(words, PREVIEW) for words in wordings[-1]] if wordings else [Text()] * len(listed)
    rows = [
        offers.Row(entry, words, menu.keys.get(key), previews.cards.get(key))
        for key, entry, words in zip(listed, entries, gist, strict=True)
    ]
    forms = offers.forms(rows, board, menu.question.refusals)
    return part_of(*((loss, heading + lines + more) for loss, lines in [*forms, (86 if forms else 0, plain)]))


def _squares(menu: Menu, board: Board) -> list[str]:
    """The keys of the answers that are only a square's name, which the grid shows better than a list."""
    labels = {
        (member, grid.label(row, column))
        for grid in board.view.grids
        for row, members in enumerate(grid.rows)
        for column, member in enumerate(members)
    }
    return [key for key, choice in menu.keys.items() if (choice.subject, choice.label) in labels]


def _entries(menu: Menu, keys: list[str], marked: str) -> Lines:
    digits, entries = max(map(len, keys)), []
    for key in keys:
        entry, item = text("›" if key == marked else " ", MARK) + text(key.rjust(digits), ACCENT), menu.items[key]
        label = menu.label(item)
        entries.append(entry if key == label else entry + " " + tinted(label))
    return entries


def _shortest_layout(entries: list[Text], wordings: list[list[str]], width: int) -> Lines:
    layouts = [_previewed(entries, wording, width) for wording in wordings]
    if len(entries) > _SHORT:
        rows = (_previewed(entries, wording, _ENDLESS) for wording in wordings)
        layouts += [lettering.in_columns(each, width) for each in rows if widest(each) <= width]
    return min(layouts, key=len)


def _previewed(entries: list[Text], previews: list[str], width: int) -> Lines:
    """The previews line up, unless that would cost a line."""
    column = min(widest(entries) + 2, max(width - max(map(len, previews)), width // 4))
    lines = []
    for entry, words in zip(entries, previews, strict=True):
        head, preview = lettering.padded(entry + "  ", column), text(words, PREVIEW)
        if head.cell_len + len(words) <= width or (words and head.cell_len <= width // 2):
            lines += lettering.hanging(head, wrap(preview, width - head.cell_len))
        else:
            lines += lettering.wrap_under(entry, width, 4)
            if words:
                lines += lettering.indented(wrap(preview, width - 6), 6)
    return lines


def hint_lines(menu: Menu, hints: list[Hint], width: int) -> Lines:
    if not hints:
        return [text("There is only this one answer.")]
    best = hints[:_MOST_HINTS]
    answers = [text(f" {menu.key(entry)} ", ACCENT) + tinted(menu.label(entry)) for entry, _ in best]
    standings = [text(hint.standing, MARK if hint is best[0] else QUIET) for hint in best]
    rows = [line for row in lettering.beside([answers, standings], "  ") for line in wrap(row, width)]
    return [text("Best first, from what you can know:"), *rows]
