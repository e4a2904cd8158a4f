"""Lay out styled text in lines of a known width. Nothing here reads markup."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from math import ceil
from typing import TypeAlias

from rich.console import Console
from rich.style import Style
from rich.text import Span, Text

from etchdsl.diagnostics import printable
from etchdsl.language.notation import Run

Lines: TypeAlias = list[Text]

QUIET, STRONG, FRAME = "dim", "bold", "dim"
ACCENT, MARK, TRAIT, ALARM, PREVIEW = "bold cyan", "bold green", "magenta", "red", "cyan"
# A word that names a colour is written in it.
_TINTS = {
    "red": "red", "green": "green", "blue": "bright_blue", "yellow": "yellow", "purple": "magenta",
    "orange": "dark_orange", "pink": "pink1", "brown": "orange4", "gray": "grey62", "grey": "grey62",
}  # fmt: skip
_CONSOLE = Console()  # Rich asks for one to wrap a text, and nothing is written to it
_TINTED = re.compile(rf"\b({'|'.join(_TINTS)})\b", re.IGNORECASE)


def text(words: object, style: str = "") -> Text:
    """One line that cannot steer a terminal. Its style does not spread to what is added to it."""
    plain = str(words)
    if not plain.isprintable():
        plain = printable(re.sub(r"[\n\t]", " ", plain))
    return Text(plain, spans=[Span(0, len(plain), style)] if style and plain else None)


def marked(line: Text, runs: Sequence[Run]) -> Text:
    """In bold and italic where the runs that it was made from are."""
    end = 0
    for run in runs:
        for word in run.text.split():
            if (start := line.plain.find(word, end)) >= 0:
                end = start + len(word)
                line.stylize(Style(bold=run.bold or None, italic=run.italic or None), start, end)
    return line


def tinted(words: str, style: str = "") -> Text:
    line = text(words, style)
    for match in _TINTED.finditer(line.plain):
        line.stylize(_TINTS.get(match[0].lower(), ""), *match.span())
    return line


def labelled(label: str, value: str) -> Text:
    return text(f"{label} ", QUIET) + tinted(value)


DOT = text(" · ", QUIET)
ONWARD = (text(" › ", QUIET), " ›")  # the gap and the tail for pieces that are in order


def present(*pieces: Text) -> list[Text]:
    return [piece for piece in pieces if piece]


def indent_of(line: Text) -> int:
    return len(line) - len(line.plain.lstrip())


def filled(lines: Sequence[Text], height: int) -> Lines:
    return [*lines, *[Text()] * (height - len(lines))]


def widest(lines: Iterable[Text]) -> int:
    return max((line.cell_len for line in lines), default=0)


def padded(line: Text, width: int) -> Text:
    return line + " " * (width - line.cell_len)


def flow(pieces: Iterable[Text], width: int, gap: Text | str = "  ", tail: str = "") -> Lines:
    """Breaks a piece only if no line can hold it. `tail` ends a full line."""
    lines: Lines = []
    for piece in pieces:
        if lines and lines[-1].cell_len + len(gap) + piece.cell_len <= width - len(tail):
            lines[-1] = Text.assemble(lines[-1], gap, piece)
            continue
        if lines:
            lines[-1] += tail
        lines += wrap(piece, width - len(tail))
    return lines


def wrap(line: Text, width: int) -> Lines:
    width = max(width, 4)
    if line.cell_len <= width:
        return [line]
    lines = list(line.wrap(_CONSOLE, width))
    for each in lines:
        each.rstrip()
    return lines


def clipped(line: Text, width: int) -> Text:
    line = line.copy()
    line.truncate(width, overflow="ellipsis")
    return line


def in_columns(entries: Sequence[Text], width: int) -> Lines:
    """On one line if they fit, and otherwise down as many columns as do."""
    if len(one_line := flow(entries, width, "   ")) <= 1:
        return one_line
    for across in range(min(len(entries), width // 4), 1, -1):
        rows = ceil(len(entries) / across)
        columns = [entries[start : start + rows] for start in range(0, len(entries), rows)]
        if rows > 1 and sum(widest(column) + 2 for column in columns) - 2 <= width:
            return beside(columns, "  ")
    return [line for entry in entries for line in wrap_under(entry, width, 4)]


def wrap_under(line: Text, width: int, indent: int) -> Lines:
    first, *rest = wrap(line, width)
    return [first, *indented(wrap(text(" ").join(rest), width - indent) if rest else [], indent)]


def hanging(head: Text, lines: Sequence[Text]) -> Lines:
    """The lines beside a heading, one under another."""
    return [head + lines[0], *indented(lines[1:], head.cell_len)] if lines else [head]


def headed(head: Text, pieces: Sequence[Text], width: int, gap: Text | str = "  ", tail: str = "") -> Lines:
    """Pieces after a heading. After a long one, later lines are indented only a little."""
    if head.cell_len <= width // 5:
        return hanging(head + "  ", flow(pieces, width - head.cell_len - 2, gap, tail))
    first = [head + "  " + pieces[0]] if pieces else [head]
    indent = indent_of(head) + 2
    if pieces and first[0].cell_len > width - indent - len(tail):
        return [*wrap(head, width), *indented(flow(pieces, width - indent, gap, tail), indent)]
    first_line, *others = flow([*first, *pieces[1:]], width - indent, gap, tail)
    return [first_line, *indented(others, indent)]


def indented(lines: Iterable[Text], by: int) -> Lines:
    return [text(" " * by) + line for line in lines]


def rule(left: str, caption: Text, right: str, width: int) -> Text:
    """A border with a caption. The caption loses its margins, and then its end, if it must."""
    room = width - len(left) - len(right)
    caption = caption.copy()
    caption.truncate(room)
    if caption and caption.cell_len <= room - 2:
        caption = text(" ") + caption + " "
    return text(left, FRAME) + caption + text("─" * (room - caption.cell_len) + right, FRAME)


def box(title: Text, body: Sequence[Text], width: int, foot: Text | None = None) -> Lines:
    """A line of the body may be up to 3 less than `width`."""
    side = text("│", FRAME)
    rows = [Text.assemble(side, " ", padded(line, width - 3), side) for line in body]
    return [rule("╭", title, "╮", width), *rows, rule("╰", foot or Text(), "╯", width)]


def beside(blocks: Sequence[Sequence[Text]], gap: str = "") -> Lines:
    widths = [widest(block) for block in blocks]
    rows = zip_longest(*blocks, fillvalue=Text())
    return [Text(gap).join(map(padded, row, widths)) for row in rows]
