"""Draw the lists of cards that the rules `show`, as small tables side by side."""

from collections.abc import Collection, Sequence
from os.path import commonprefix

from rich.text import Text

from etchdsl.cards.wording import words
from etchdsl.terminal import cards, lettering
from etchdsl.terminal.lettering import FRAME, MARK, QUIET, STRONG, Lines, text, widest
from etchdsl.terminal.pictures import Picture


def rosters(lists: dict[str, list[Picture]], marked: Collection[str], width: int) -> Lines:
    """`marked` has the keys of the cards to point out."""
    for gap, longest in (("  ", None), ("  ", 7), (" ", 7), (" ", 6)):
        tables = [_table(label, pictures, marked, gap, longest) for label, pictures in lists.items()]
        if sum(map(widest, tables)) + 2 * (len(tables) - 1) <= width:
            return lettering.beside(tables, "  ")
    lines = []
    for (label, pictures), table in zip(lists.items(), tables, strict=True):
        lines += table if widest(table) <= width else cards.listed(text(label, QUIET), pictures, width)
    return lines


def _table(label: str, pictures: Sequence[Picture], marked: Collection[str], gap: str, longest: int | None) -> Lines:
    """What the names share goes into the heading. A number that only serves to find a card is mostly left out."""
    shared = commonprefix([picture.name for picture in pictures]).rpartition(" ")[0]
    rests = [picture._replace(name=picture.name.removeprefix(shared).strip()) for picture in pictures]
    columns = [[Text(), *(text("›" if each.key in marked else " ", MARK) + each.title() for each in rests)]]
    unlabelled = {slot.field for each in pictures for slot in each.slots if slot.obvious or slot.sort == "traits"}
    keys = {slot.field for each in pictures for slot in each.slots if slot.sort == "key"}
    short = cards.abbreviated(pictures[0].fields, longest) if longest else {}
    for field in pictures[0].fields:
        cells = [cards.figure(each, field) for each in pictures]
        plain = [cell.plain for cell in cells]
        is_known = len(set(plain)) == 1 or plain == [each.name for each in rests]
        if any(plain) and not (field in keys and is_known):
            columns.append([text("" if field in unlabelled else short.get(field, words(field)), QUIET), *cells])
    if any(each.marks for each in pictures):
        columns.append([Text(), *(each.marks_in_a_line() for each in pictures)])
    rows = lettering.beside(columns, gap)
    title = text(f"{label}: " if shared else label, QUIET) + text(shared, STRONG) + " "
    return [title + text("─" * (widest(rows) - title.cell_len), FRAME), *rows]
