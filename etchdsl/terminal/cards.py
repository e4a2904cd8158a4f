"""Draw cards: framed, in rows, or by name alone."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from rich.text import Text

from etchdsl.game import Game
from etchdsl.game.faces import Entry, Power, entries, one_of_each, powers, wordy
from etchdsl.game.parts import CardView, CounterView
from etchdsl.session.relevance import Relevance
from etchdsl.terminal import lettering
from etchdsl.terminal.lettering import (
    MARK,
    QUIET,
    STRONG,
    TRAIT,
    Lines,
    flow,
    labelled,
    spoken,
    text,
    tinted,
    widest,
    wrap,
)

_SLIMMEST = 15  # a framed card, unless all that is on it fits in less
_ONWARD = (text(" › ", QUIET), " ›")
_PROSE = 30  # if a field's text is longer on any card, it is told under the cards
_NUMERALS = {
    word: str(number)
    for number, word in enumerate(("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 2)
}


class Picture(NamedTuple):
    """A card as it is to be drawn. A hidden card has no key."""

    key: str
    name: str
    short_name: str
    level: int | None
    entries: list[Entry]
    powers: list[Power]
    marks: list[str]  # its counters, and the counters that point at it
    prefix: str = ""  # its place in a line
    copies: int = 1
    prose: str = ""  # texts that are too long to stand on the card
    family: tuple[str, str] | None = None  # where its name spells out a kind: that, and the rest of the name in short
    numbers: tuple[int, ...] = ()  # by which the menu knows these copies

    def tally(self) -> str:
        if not self.numbers:
            return f" ×{self.copies}" if self.copies > 1 else ""
        return f" #{self.numbers[0]}" + f"-{self.numbers[-1]}" * (self.copies > 1)

    def title(self, level: bool = True) -> Text:
        name = tinted(self.name, STRONG if self.key else QUIET)
        at = text(f" @{self.level}", QUIET) if level and self.level is not None else ""
        return Text.assemble(text(self.prefix, QUIET) if self.prefix else "", name, at, self.tally())

    def marked(self) -> Text:
        return text(", ".join(self.marks), MARK)

    def aside(self) -> Text:
        return text("(") + self.marked() + ")" if self.marks else Text()

    def pieces(self) -> list[Text]:
        return [_piece(entry) for entry in self.entries] + ([self.marked()] if self.marks else [])


HIDDEN = Picture("", "face down", "face down", None, [], [], [])


def _piece(entry: Entry) -> Text:
    if entry.sort in ("figure", "prose"):
        return labelled(entry.label, entry.text)
    return text(entry.text, TRAIT) if entry.sort == "traits" else tinted(entry.text)


def worth_showing(counter: CounterView) -> bool:
    if counter.value is None:
        return not counter.at_start and counter.text not in ("?", "nothing")
    if counter.type == "flag":
        return bool(counter.value) and not counter.at_start
    return not counter.at_start or counter.value != 0


def counter_name(counter: CounterView) -> str:
    return spoken(counter.name.rpartition(".")[2])


class Painter:
    def __init__(self, game: Game, relevance: Relevance) -> None:
        self.game, self.relevance = game, relevance
        self._names = {card.id: card.name for cards in game.cards.by_type.values() for card in cards}
        self._wordy = wordy(game, _PROSE)

    def picture(
        self, card: CardView | None, roles: Mapping[str, list[str]] | None = None, on_top: bool = False
    ) -> Picture:
        """Only the figures that matter where the card lies."""
        if card is None:
            return HIDDEN
        whole, relevance = self.whole(card), self.relevance
        unwanted = relevance.spelt if on_top else relevance.spelt | relevance.top_only
        wanted = [entry for entry in whole.entries if entry.field not in unwanted]
        kept = [entry for entry in wanted if entry.field not in self._wordy]
        prose = " ".join(entry.text for entry in wanted if entry.field in self._wordy)
        whole = whole._replace(prose=prose, family=self._family(whole))
        marks = (roles or {}).get(card.key, []) + whole.marks
        return whole._replace(entries=kept, powers=[p for p in whole.powers if p.field not in unwanted], marks=marks)

    def _family(self, whole: Picture) -> tuple[str, str] | None:
        spelt = (e.text for e in whole.entries if e.field in self.relevance.spelt and not e.text.isdecimal())
        kind, words = next(spelt, "").casefold(), whole.name.split()
        rest = [word for word in words if word.casefold() != kind]
        rest = [_NUMERALS.get(word.casefold(), word) for word in rest if not word.islower()] or rest
        return (kind, rest[0]) if kind and len(rest) == 1 < len(words) else None

    def whole(self, card: CardView) -> Picture:
        marks = [
            counter_name(counter) + ("" if counter.type == "flag" else f" {counter.text}")
            for counter in card.counters
            if worth_showing(counter)
        ]
        figures = entries(self.game, card.type, card.printed, card.changed)
        carried = powers(self.game, card.type, card.printed)
        return Picture(card.key, card.name, self._names[card.id], card.level, figures, carried, marks)

    def legend(self, pictures: Sequence[Picture], width: int) -> Lines:
        return power_lines(one_of_each(self.game, [power for each in pictures for power in each.powers]), width)

    def essence(self, picture: Picture) -> Picture:
        """Of a pile's top card, the figures for which it lies there, if it has such."""
        own = [entry for entry in picture.entries if entry.field in self.relevance.top_only]
        return picture._replace(entries=own or picture.entries)


def stacked(pictures: Sequence[Picture]) -> list[Picture]:
    """Copies that nothing tells apart become one."""
    runs = groupby(pictures, lambda picture: picture._replace(key=picture.key.partition("~")[0], numbers=()))
    groups = (list(copies) for _, copies in runs)
    return [
        copies[0]._replace(copies=len(copies), numbers=tuple(number for each in copies for number in each.numbers))
        for copies in groups
    ]


def _labels(pictures: Sequence[Picture], *sorts: str) -> list[str]:
    found = {entry.label: entry.field.place for picture in pictures for entry in picture.entries if entry.sort in sorts}
    return sorted(found, key=found.__getitem__)


def _figure(picture: Picture, label: str) -> Text:
    entry = next((entry for entry in picture.entries if entry.label == label), None)
    return Text() if entry is None else text(entry.text, TRAIT) if entry.sort == "traits" else tinted(entry.text)


def framed(heading: Text, pictures: Sequence[Picture], width: int, most_rows: int = 1) -> Lines | None:
    """Upright cards side by side, with the names of their figures at the left. None if they need too many rows."""
    labels = _labels(pictures, "figure", "prose")
    indent = len(heading) - len(heading.plain.lstrip())
    margin = [text(" " * indent + label, QUIET) for label in labels]
    if widest(margin) + sum(_natural_width(picture, labels, tight=True) for picture in pictures) > width:
        margin = [text(" " * indent + _shortened(label, labels), QUIET) for label in labels]
    gutter = max(widest(margin), min(heading.cell_len + 1, 14))
    wanted = [_natural_width(picture, labels) for picture in pictures]
    across = max(1, (width - gutter) // min(_SLIMMEST, max(wanted)))
    rows = -(-len(pictures) // across)
    if rows > most_rows:
        return None
    above = heading.cell_len > gutter
    across, lines = -(-len(pictures) // rows), [heading] * above
    for start in range(0, len(pictures), across):
        row = pictures[start : start + across]
        least = [_natural_width(picture, labels, tight=True) for picture in row]
        widths = _shared_out(wanted[start : start + across], least, width - gutter)
        side = [heading if start == 0 and not above else Text(), *margin]
        side = [lettering.padded(line, gutter + (sum(widths) + gutter < width)) for line in side]
        lines += _framed_row(side, row, labels, widths)
    return lines


def _shortened(label: str, labels: Sequence[str]) -> str:
    """Its first word is cut if it is longer than every label of one word."""
    first, _, rest = label.partition(" ")
    longest = max((len(other) for other in labels if " " not in other), default=0)
    return f"{first[:4]}. {rest}" if rest and len(first) > 5 and len(label) > longest else label


def _tags(picture: Picture) -> list[Text]:
    level = [] if picture.level is None else [text(f"level {picture.level}", QUIET)]
    tags = [entry.text for entry in picture.entries if entry.sort == "tag"]
    return level + [tinted(tag + "," * (number < len(tags))) for number, tag in enumerate(tags, 1)]


def _natural_width(picture: Picture, labels: Sequence[str], tight: bool = False) -> int:
    body = [text(" ").join(_tags(picture)), *(_figure(picture, label) for label in labels)]
    body += [text(power.title) for power in picture.powers]
    if tight:
        return max(widest(body) + 3, picture._replace(name=picture.short_name).title(level=False).cell_len + 2)
    return max(widest(body), picture.title(level=False).cell_len, min(picture.marked().cell_len, 12)) + 4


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


def _framed_row(side: Lines, pictures: Sequence[Picture], labels: list[str], widths: list[int]) -> Lines:
    """`side` has the heading and then the labels."""
    titles, feet, sections = [], [], []
    for picture, width in zip(pictures, widths, strict=True):
        title, inner = picture.title(level=False), width - 3
        if title.cell_len > width - 2:
            title = picture._replace(name=picture.short_name).title(level=False)
        title, *overflow = wrap(title, width - 2)
        foot = picture.marked() if picture.marked().cell_len <= width - 2 else Text()
        last = [text(power.title, TRAIT) for power in picture.powers]
        last += [] if foot else _marks(picture)
        first = flow(overflow, inner, " ") + flow(_tags(picture), inner, " ")
        figures = [wrap(_figure(picture, label), inner) for label in labels]
        titles.append(title)
        feet.append(foot)
        sections.append([first, *figures, flow(last, inner, ", ")])
    heights = [max(map(len, same)) for same in zip(*sections, strict=True)]
    margin = [side[0], *[Text()] * heights[0]]
    for label, height in zip(side[1:], heights[1:], strict=False):
        margin += [label, *[Text()] * (height - 1)]
    boxes = []
    for title, foot, parts, width in zip(titles, feet, sections, widths, strict=True):
        body = [line for part, h in zip(parts, heights, strict=True) for line in [*part, *[Text()] * (h - len(part))]]
        boxes.append(lettering.box(title, body, width, foot))
    return lettering.beside([margin, *boxes])


def listed(heading: Text, pictures: Sequence[Picture], width: int) -> Lines:
    """A row for each card, in columns if they can be made to fit."""
    indent = len(heading) - len(heading.plain.lstrip()) + 2
    lines = _columns(heading, [text(" " * indent) + picture.title() for picture in pictures], pictures, "  ")
    room = width - widest(lines) - 2
    lasts = [_traits(picture) + [picture.marked()] * bool(picture.marks) for picture in pictures]
    if room >= min(14, widest(piece for last in lasts for piece in last)) - 2 * (not any(lasts)):
        lasts = [_traits(picture) + flow(_marks(picture), room, ", ", ",") for picture in pictures]
        rows = (lettering.hanging(line + "  ", flow(last, room)) for line, last in zip(lines[1:], lasts, strict=True))
        return [lines[0], *(line for row in rows for line in row)]
    return _squeezed(heading, pictures, width) or [
        heading,
        *lettering.indented([line for picture in pictures for line in in_words(picture, width - indent)], indent),
    ]


def _squeezed(heading: Text, pictures: Sequence[Picture], width: int) -> Lines | None:
    """With short names and headings, and with traits and marks told underneath."""
    titles = [picture._replace(name=picture.short_name).title() for picture in pictures]
    lines = _columns(heading, titles, pictures, " ")
    notes: dict[str, list[str]] = {}
    for picture in pictures:
        for note in [*(power.title for power in picture.powers), *picture.marks]:
            notes.setdefault(note, []).append(picture.name)
    told = [text(f"{note}: ", MARK) + tinted(", ".join(names)) for note, names in notes.items()]
    return lines + flow(told, width, lettering.DOT) if widest(lines) <= width else None


def _columns(heading: Text, titles: Lines, pictures: Sequence[Picture], gap: str) -> Lines:
    columns = [[heading, *titles]]
    columns += [[Text(), *(_figure(picture, tag) for picture in pictures)] for tag in _telling_tags(pictures)]
    for label in _labels(pictures, "figure", "prose"):
        cells = [_figure(picture, label) for picture in pictures]
        cut = len(gap) == 1 and len(label) > max(5, widest(cells))
        columns.append([text(label[:4] if cut else label, QUIET), *cells])
    return lettering.beside(columns, gap)


def _marks(picture: Picture) -> list[Text]:
    return [text(mark, MARK) for mark in picture.marks]


def _traits(picture: Picture) -> list[Text]:
    return [_piece(entry) for entry in picture.entries if entry.sort == "traits"]


def _telling_tags(pictures: Sequence[Picture]) -> list[str]:
    """Not those that several cards all share, if the cards have more than one."""
    tags = _labels(pictures, "tag")
    varied = [label for label in tags if len({_figure(picture, label).plain for picture in pictures}) > 1]
    return varied if len(tags) > 1 else tags


def dense(heading: Text, pictures: Sequence[Picture], width: int, ordered: bool) -> Lines | None:
    """Such as "Wolf 2/3", with the figures named once. None unless they are all numbers."""
    labels, tags, pieces = _labels(pictures, "figure"), _telling_tags(pictures), []
    for picture in pictures:
        figures = {entry.label: entry.text.partition(" (")[0] for entry in picture.entries if entry.sort == "figure"}
        if not all(figure.lstrip("-").isdecimal() for figure in figures.values()):
            return None
        numbers = text("/".join(figures.get(label, "-") for label in labels).rstrip("/-"))
        parts = [
            picture.title(),
            *(said for tag in tags if (said := _figure(picture, tag)).plain not in picture.name.casefold().split()),
            numbers,
            *_traits(picture),
            picture.aside(),
        ]
        pieces.append(text(" ").join(part for part in parts if part))
    heading += text(f" ({'/'.join(labels)})", QUIET) if labels else ""
    indent = len(heading) - len(heading.plain.lstrip()) + 2
    flowing = lettering.headed(heading, pieces, width, *(_ONWARD if ordered else (lettering.DOT,)))
    gridded = [*wrap(heading, width), *lettering.indented(lettering.in_columns(pieces, width - indent), indent)]
    return flowing if ordered or len(flowing) < len(gridded) - len(pieces) // 4 else gridded


def in_words(picture: Picture, width: int, label: str = "") -> Lines:
    return lettering.headed((text(f"{label}: ", QUIET) if label else Text()) + picture.title(), picture.pieces(), width)


def named(heading: Text, pictures: Sequence[Picture], width: int, ordered: bool = False) -> Lines:
    pieces = names(pictures, ordered)
    apart = (lettering.DOT, "") if _foldable(pictures) else (text(", "), ",")
    return lettering.headed(heading, pieces, width, *(_ONWARD if ordered else apart))


def _foldable(pictures: Sequence[Picture]) -> bool:
    known = [picture for picture in pictures if picture.key]
    return len(known) > 2 and all(each.family and each.level is None for each in known)


def names(pictures: Sequence[Picture], ordered: bool = False) -> list[Text]:
    """Cards whose names spell out a kind are listed under it: "cups: 2 10 King"."""
    plain = [picture._replace(prefix="") for picture in pictures]
    folding = not ordered and _foldable(plain)
    families: dict[str, list[str]] = {}
    whole = []
    for each in plain:
        if folding and each.family and not each.marks:
            families.setdefault(each.family[0], []).append(each.family[1] + each.tally().lstrip())
        else:
            whole.append(text(" ").join(filter(None, [each.title(), each.aside()])))
    folded = [tinted(f"{kind}: ") + text(" ".join(members), STRONG) for kind, members in families.items()]
    return folded + whole


def at_a_glance(pictures: Sequence[Picture], most: int) -> Text:
    """Sets of cards that differ only in the kind that their names spell, as "King ×4"; or a few names; or nothing."""
    sets = Counter(each.family[1] if each.family else "" for each in pictures)
    if "" not in sets and min(sets.values()) > 2:
        return text(", ").join(text(name, STRONG) + f" ×{size}" for name, size in sets.items())
    different = stacked(pictures)
    return text(", ").join(each.title() for each in different) if len(different) <= most else Text()


def ordinal(place: int) -> str:
    return f"{place}{'th' if 11 <= place % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(place % 10, 'th')}"


def prose_lines(pictures: Sequence[Picture], width: int) -> Lines:
    told = dict.fromkeys((picture.name, picture.prose) for picture in pictures if picture.prose)
    return [line for name, words in told for line in lettering.wrap_under(tinted(f"{name}: ") + text(words), width, 2)]


def power_lines(carried: Sequence[Power], width: int) -> Lines:
    told = {power.title: power.text for power in carried if power.text}
    return [line for title, words in told.items() for line in trait_lines(title, words, width)]


def trait_lines(title: str, words: str, width: int) -> Lines:
    lead = f"{spoken(title)}: "
    words = words[len(lead) :] if words.casefold().startswith(lead.casefold()) else words
    return lettering.wrap_under(text(lead, TRAIT) + text(words), width, 2)


def panels(shown: Sequence[tuple[str, Picture]], width: int) -> Lines:
    """Cards on their sides, two to a row, with the text of their traits."""
    lines: Lines = []
    for start in range(0, len(shown), 2):
        row = shown[start : start + 2]
        titles = [(text(f"{label}: ", QUIET) if label else Text()) + picture.title() for label, picture in row]
        lowest = [min(title.cell_len + 4, width // 2) for title in titles]
        splits = [[left, width - left] for left in range(lowest[0], width - lowest[-1] + 1)] if row[1:] else [[width]]

        def bodies(widths: list[int], row: Sequence[tuple[str, Picture]] = row) -> list[Lines]:
            return [_panel_body(picture, each - 4) for (_, picture), each in zip(row, widths, strict=True)]

        widths = min(splits[::3], key=lambda split: (max(map(len, bodies(split))), abs(split[0] - split[-1])))
        height = max(map(len, bodies(widths)))
        parts = zip(titles, bodies(widths), widths, strict=True)
        lines += lettering.beside([lettering.box(title, body, each, None, height) for title, body, each in parts])
    return lines


def _panel_body(picture: Picture, width: int) -> Lines:
    untold = [text(power.title, TRAIT) for power in picture.powers if not power.text]
    rest = picture._replace(entries=[entry for entry in picture.entries if entry.sort != "traits"])
    return flow(rest.pieces() + untold, width) + power_lines(picture.powers, width)
