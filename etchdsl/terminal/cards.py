"""Draw cards: framed, in rows, or by name alone."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import ceil

from rich.text import Text

from etchdsl.cards.faces import Slot, Trait
from etchdsl.cards.wording import words
from etchdsl.language.notation import Run
from etchdsl.terminal import lettering
from etchdsl.terminal.lettering import DOT, MARK, QUIET, STRONG, TRAIT, Lines, flow, marked, text, tinted, widest, wrap
from etchdsl.terminal.pictures import Picture, stacked

_WORDY = ("traits", "prose")
_SLIMMEST = 15  # a framed card, unless all that is on it fits in less


def _is_figure(slot: Slot) -> bool:
    return not slot.obvious and slot.sort != "traits"


def _fields(pictures: Sequence[Picture], wanted: Callable[[Slot], bool] = _is_figure) -> list[str]:
    """Those for which some card has such a slot, in the order of the rules."""
    present = {slot.field for picture in pictures for slot in picture.slots if wanted(slot)}
    declared = dict.fromkeys(field for picture in pictures for field in picture.fields)
    return [field for field in declared if field in present]


def _value(slot: Slot) -> Text:
    return text(slot.text, TRAIT) if slot.sort == "traits" else marked(tinted(slot.text), slot.runs)


def figure(picture: Picture, field: str) -> Text:
    return next((_value(slot) for slot in picture.slots if slot.field == field), Text())


def worded(slot: Slot) -> Text:
    return text(f"{slot.label} " if _is_figure(slot) else "", QUIET) + _value(slot)


def pieces(picture: Picture) -> list[Text]:
    return lettering.present(*map(worded, picture.slots), picture.marks_in_a_line())


def _trait_lists(picture: Picture) -> list[Text]:
    return [worded(slot) for slot in picture.slots if slot.sort == "traits"]


def _marks(picture: Picture) -> list[Text]:
    return [text(mark, MARK) for mark in picture.marks]


def captioned(label: str, picture: Picture) -> Text:
    return text(f"{label}: " if label else "", QUIET) + picture.title()


def framed(heading: Text, pictures: Sequence[Picture], width: int, most_rows: int = 1) -> Lines | None:
    """Upright cards side by side, with labels at the left. None if they need too many rows."""
    fields, indent = _fields(pictures), " " * lettering.indent_of(heading)
    wanted = [_natural_width(picture) for picture in pictures]
    least = [_natural_width(picture, tight=True) for picture in pictures]
    labels = [words(field) for field in fields]
    if widest(text(indent + label) for label in labels) + sum(least) > width:
        labels = list(abbreviated(fields).values())
    margin = [text(indent + label, QUIET) for label in labels]
    gutter = max(widest(margin), min(heading.cell_len + 1, 14))
    rows = ceil(len(pictures) / max(1, (width - gutter) // min(_SLIMMEST, max(wanted))))
    if rows > most_rows:
        return None
    lines = [heading] if heading.cell_len > gutter else []
    across = ceil(len(pictures) / rows)
    for start in range(0, len(pictures), across):
        row = slice(start, start + across)
        widths = _shared_out(wanted[row], least[row], width - gutter)
        room = gutter + 1 if sum(widths) + gutter < width else gutter
        side = [lettering.padded(line, room) for line in (Text() if lines else heading, *margin)]
        lines += _framed_row(side, pictures[row], fields, widths)
    return lines


def abbreviated(fields: Iterable[str], longest: int = 7) -> dict[str, str]:
    """For narrow columns: the last word of each, cut if it is long. Those that would then read alike stay whole."""
    lasts = {field: field.rpartition("_")[2] for field in fields}
    short = {field: last if len(last) <= longest else last[:4] for field, last in lasts.items()}
    uses = Counter(short.values())
    return {field: label if uses[label] == 1 else words(field) for field, label in short.items()}


def _tags(picture: Picture) -> list[Text]:
    level = [] if picture.level is None else [text(f"level {picture.level}", QUIET)]
    tags = [tinted(slot.text) for slot in picture.slots if slot.obvious]
    return level + [tag + "," for tag in tags[:-1]] + tags[-1:]


def _natural_width(picture: Picture, tight: bool = False) -> int:
    figures = [text(slot.text) for slot in picture.slots if _is_figure(slot)]
    traits = [text(trait.title) for trait in picture.traits]
    body = widest([text(" ").join(_tags(picture)), *figures, *traits])
    title = picture.title(level=False, short=tight).cell_len
    if tight:
        return max(body + 3, title + 2)
    return max(body, title, min(picture.marks_in_a_line().cell_len, 12)) + 4


def _shared_out(wanted: list[int], least: list[int], room: int) -> list[int]:
    """Equal widths if there is room; otherwise the least that each needs, and the widest give way."""
    if max(wanted) * len(wanted) <= room:
        return [max(wanted)] * len(wanted)
    widths = [min(each, room) for each in (wanted if sum(wanted) <= room else least)]
    while sum(widths) > room:
        widths[widths.index(max(widths))] -= 1
    while sum(widths) < room - 1:
        widths[widths.index(min(widths))] += 1
    return widths


def _framed_row(side: Lines, pictures: Sequence[Picture], fields: list[str], widths: list[int]) -> Lines:
    """`side` has the heading and then the labels. A figure starts on one line in every card."""
    frames, sections = [], []
    for picture, width in zip(pictures, widths, strict=True):
        too_long = picture.title(level=False).cell_len > width - 2
        title, *overflow = wrap(picture.title(level=False, short=too_long), width - 2)
        foot, last = picture.marks_in_a_line(), [text(trait.title, TRAIT) for trait in picture.traits]
        if foot.cell_len > width - 2:
            foot, last = Text(), last + _marks(picture)
        inner = width - 3
        first = flow(overflow, inner, " ") + flow(_tags(picture), inner, " ")
        figures = [wrap(figure(picture, field), inner) for field in fields]
        frames.append((title, width, foot))
        sections.append([first, *figures, flow(last, inner, ", ")])
    heights = [max(map(len, same)) for same in zip(*sections, strict=True)]

    def aligned(parts: list[Lines]) -> Lines:
        return [line for pair in zip(parts, heights, strict=True) for line in lettering.filled(*pair)]

    blocks = [[side[0], *aligned([[], *([label] for label in side[1:]), []])]]
    for (title, width, foot), parts in zip(frames, sections, strict=True):
        blocks.append(lettering.box(title, aligned(parts), width, foot))
    return lettering.beside(blocks)


def listed(heading: Text, pictures: Sequence[Picture], width: int) -> Lines:
    """A row for each card, in columns if they can be made to fit."""
    indent = lettering.indent_of(heading) + 2
    titles = lettering.indented([picture.title() for picture in pictures], indent)
    lines = _columns(heading, titles, pictures, "  ")
    room = width - widest(lines) - 2
    last_column = widest(piece for each in pictures for piece in [*_trait_lists(each), each.marks_in_a_line()])
    fits = room >= min(14, last_column) if last_column else widest(lines) <= width
    if fits:
        found = lines[:1]
        for line, picture in zip(lines[1:], pictures, strict=True):
            last = _trait_lists(picture) + flow(_marks(picture), room, ", ", ",")
            found += lettering.hanging(line + "  ", flow(last, room))
        return found
    told = (line for picture in pictures for line in in_words(picture, width - indent))
    return _squeezed(heading, pictures, width) or [heading, *lettering.indented(told, indent)]


def _squeezed(heading: Text, pictures: Sequence[Picture], width: int) -> Lines | None:
    """With short names and headings, and with traits and marks told underneath."""
    lines = _columns(heading, [picture.title(short=True) for picture in pictures], pictures, " ")
    notes: dict[str, list[str]] = {}
    for picture in pictures:
        for note in [*(trait.title for trait in picture.traits), *picture.marks]:
            notes.setdefault(note, []).append(picture.name)
    told = [text(f"{note}: ", MARK) + tinted(", ".join(names)) for note, names in notes.items()]
    return lines + flow(told, width, DOT) if widest(lines) <= width else None


def _columns(heading: Text, titles: Lines, pictures: Sequence[Picture], gap: str) -> Lines:
    columns = [[heading, *titles]]
    for field in _telling_tags(pictures):
        columns.append([Text(), *(figure(picture, field) for picture in pictures)])
    short = abbreviated(_fields(pictures), longest=5)
    for field in short:
        cells = [figure(picture, field) for picture in pictures]
        is_cut = len(gap) == 1 and len(field) > widest(cells)
        columns.append([text(short[field] if is_cut else words(field), QUIET), *cells])
    return lettering.beside(columns, gap)


def _telling_tags(pictures: Sequence[Picture]) -> list[str]:
    """Not those that several cards all share, if the cards have more than one."""
    tags = _fields(pictures, lambda slot: slot.obvious)
    varied = [tag for tag in tags if len({figure(picture, tag).plain for picture in pictures}) > 1]
    return varied if len(tags) > 1 else tags


def _slashed(heading: Text, pictures: Sequence[Picture]) -> tuple[Text, Lines] | None:
    """Such as "2/3" for each card, with the figures named once in the heading. None unless they are all numbers."""
    fields = _fields(pictures, lambda slot: _is_figure(slot) and slot.sort != "prose")
    tags, figures = _telling_tags(pictures), []
    for picture in pictures:
        numbers = dict.fromkeys(fields, "-")
        for slot in picture.slots:
            if slot.field in numbers:
                if [token.sort for token in slot.tokens if token.sort != "change"] != ["number"]:
                    return None
                numbers[slot.field] = slot.tokens[0].text
        said = [figure(picture, tag) for tag in tags]
        said = [tag for tag in said if tag.plain not in picture.name.casefold().split()]
        figures.append(text(" ").join(lettering.present(*said, text("/".join(numbers.values()).rstrip("/-")))))
    return heading + text(f" ({words('/'.join(fields))})" if fields else "", QUIET), figures


def spelt_out(heading: Text, pictures: Sequence[Picture], width: int, clip: bool = False) -> Lines:
    """A row for each card, with few letters for its figures so that its abilities have room. `clip` cuts only prose."""
    plain = (
        picture._replace(slots=[s for s in picture.slots if s.sort not in _WORDY], marks=[]) for picture in pictures
    )
    heading, figures = _slashed(heading, pictures) or (heading, [text(", ").join(pieces(each)) for each in plain])
    indent, lines = lettering.indent_of(heading) + 2, wrap(heading, width)
    starts = lettering.beside([[picture.title() for picture in pictures], figures], " ")
    for start, picture in zip(lettering.indented(starts, indent), pictures, strict=True):
        said = (_value(slot) for slot in picture.slots if slot.sort in _WORDY)
        row = text("  ").join(lettering.present(start, picture.marks_in_a_line(), *said))
        hang = start.cell_len + 2 if start.cell_len < width * 2 // 5 else indent + 2
        told = row + "  " + picture.prose
        told.rstrip()
        if clip:
            *first, last = lettering.wrap_under(row, width, hang) if row.cell_len > width else [row]
            lines += [*first, lettering.clipped(last + told[len(row) :], width)]
        else:
            lines += lettering.wrap_under(told, width, hang)
    return lines


def dense(heading: Text, pictures: Sequence[Picture], width: int, ordered: bool) -> Lines | None:
    """Such as "Wolf 2/3", several to a line."""
    if not (slashed := _slashed(heading, pictures)):
        return None
    heading, figures = slashed
    pieces = [
        text(" ").join(lettering.present(picture.title(), numbers, *_trait_lists(picture), picture.aside()))
        for picture, numbers in zip(pictures, figures, strict=True)
    ]
    if ordered:
        return lettering.headed(heading, pieces, width, *lettering.ONWARD)
    indent = lettering.indent_of(heading) + 2
    flowing = lettering.headed(heading, pieces, width, DOT)
    grid = wrap(heading, width) + lettering.indented(lettering.in_columns(pieces, width - indent), indent)
    return flowing if len(flowing) < len(grid) - len(pieces) // 4 else grid


def in_words(picture: Picture, width: int, label: str = "") -> Lines:
    return lettering.headed(captioned(label, picture), pieces(picture), width)


def named(heading: Text, pictures: Sequence[Picture], width: int, ordered: bool = False) -> Lines:
    apart = lettering.ONWARD if ordered else (DOT, "") if _foldable(pictures) else (text(", "), ",")
    return lettering.headed(heading, names(pictures, ordered), width, *apart)


def _foldable(pictures: Sequence[Picture]) -> bool:
    known = [picture for picture in pictures if picture.key]
    return len(known) > 2 and all(each.family and each.level is None for each in known)


def names(pictures: Sequence[Picture], ordered: bool = False) -> list[Text]:
    """Cards whose names spell out a kind are listed under it: "cups: 2 10 King"."""
    folding = not ordered and _foldable(pictures)
    families: dict[str, list[str]] = {}
    whole = []
    by_place = not all(each.key for each in pictures)  # a hidden card has nothing else to go by
    for each in pictures:
        if folding and each.family and not each.marks:
            kind, rest, _ = each.family
            families.setdefault(kind, []).append(rest + each.tally().lstrip())
        else:
            title = (each if by_place else each._replace(prefix="")).title()
            whole.append(text(" ").join(lettering.present(title, each.aside())))
    folded = [tinted(f"{kind}: ") + text(" ".join(rests), STRONG) for kind, rests in families.items()]
    return folded + whole


def at_a_glance(pictures: Sequence[Picture], most: int) -> Text:
    """Sets that differ only in the kind that their names spell, as "King ×4"; a few names; or nothing."""
    sets = Counter(each.family.rest if each.family else "" for each in pictures)
    if "" not in sets and min(sets.values()) > 2:
        return text(", ").join(text(name, STRONG) + f" ×{size}" for name, size in sets.items())
    different = stacked(pictures)
    return text(", ").join(each.title() for each in different) if len(different) <= most else Text()


def prose_lines(pictures: Sequence[Picture], width: int) -> Lines:
    told = {(each.name, each.prose.plain): tinted(f"{each.name}: ") + each.prose for each in pictures if each.prose}
    return [line for paragraph in told.values() for line in lettering.wrap_under(paragraph, width, 2)]


def legend(traits: Sequence[Trait], width: int) -> Lines:
    told = {trait.title: trait for trait in traits if trait.text}
    return [line for each in told.values() for line in trait_lines(each.title, each.text, width, each.runs)]


def trait_lines(title: str, wording: str, width: int, runs: Sequence[Run] = ()) -> Lines:
    return lettering.wrap_under(trait_line(title, wording, runs), width, 2)


def trait_line(title: str, wording: str, runs: Sequence[Run]) -> Text:
    lead = f"{words(title)}: "
    repeated = len(lead) if wording.casefold().startswith(lead.casefold()) else 0
    return text(lead, TRAIT) + marked(text(wording), runs)[repeated:]


def panels(shown: Sequence[tuple[str, Picture]], width: int) -> Lines:
    """Cards on their sides, two to a row, with the text of their traits."""
    rows = (shown[start : start + 2] for start in range(0, len(shown), 2))
    return [line for row in rows for line in _panel_row(row, width)]


def _panel_row(row: Sequence[tuple[str, Picture]], width: int) -> Lines:
    """Two cards share the width so as to take the fewest lines, and then as evenly as they can."""
    titles = [captioned(label, picture) for label, picture in row]

    def bodies(widths: list[int]) -> list[Lines]:
        return [_panel_body(picture, each - 4) for (_, picture), each in zip(row, widths, strict=True)]

    def height(widths: list[int]) -> int:
        return max(map(len, bodies(widths)))

    widths = [width]
    if len(row) == 2:
        left, right = (title.cell_len + 4 for title in titles)
        if left + right > width:
            left, right = min(left, width // 2), min(right, width // 2)
        splits = [[at, width - at] for at in range(left, width - right + 1, 3)]
        widths = min(splits, key=lambda split: (height(split), abs(split[0] - split[1])))
    filled = [lettering.filled(body, height(widths)) for body in bodies(widths)]
    return lettering.beside(list(map(lettering.box, titles, filled, widths)))


def _panel_body(picture: Picture, width: int) -> Lines:
    untold = [text(trait.title, TRAIT) for trait in picture.traits if not trait.text]
    rest = picture._replace(slots=[slot for slot in picture.slots if slot.sort != "traits"])
    prose = wrap(picture.prose, width) if picture.prose else []
    return flow(pieces(rest) + untold, width) + legend(picture.traits, width) + prose
