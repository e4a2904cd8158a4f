"""Tell the heading of a section from a card that has only a name. Each is a row with one filled cell."""

import re
from collections.abc import Collection, Mapping
from typing import Literal, TypeAlias

from etchdsl.cards.grids import FIGURE, Row
from etchdsl.cards.text import fold, is_plural_of

_DRESSED = re.compile(r"[-–—=*~<\[].*[-–—=*~>\]]|.*:|.*\(\d+( cards)?\)|(\d+|[IVX]+)[.)] .*")
# These are for folded words.
_PLURAL = re.compile(r".*[^su'’]s(_\(.*\))?")
_PAIR = re.compile(
    r"(.*_)?(boots|shoes|sandals|slippers|gloves|gauntlets|bracers|greaves|trousers|goggles|glasses|"
    r"scissors|shackles|wings|claws|fangs|thorns|ruins|plains|woods|barracks|gallows|rations|supplies)"
)  # each is one thing
_SORTS = (
    "action|all(y|ie)|armou?r|artifact|basic|boss|building|card|character|common|creature|enchantment|encounter|"
    "enem(y|ie)|equipment|event|hero|instant|item|land|location|minion|misc|monster|other|quest|rare|resource|"
    "sorcer(y|ie)|special|spell|token|trap|treasure|uncommon|unit|upgrade|weapon"
)
_SORT = re.compile(_SORTS)
_SECTION = re.compile(
    rf"(.*_)?(({_SORTS})e?s|deck|set|faction|expansion)|(act|age|chapter|level|round|set|tier)_(\d+|[ivx]+|\w)"
)

Verdict: TypeAlias = Literal["heading", "bare"]  # a bare row is a card, though it might be a heading


def judge_lone_rows(
    header: Row, rows: list[Row], filled: Mapping[int, dict[int, str]], naming: Collection[int]
) -> dict[int, Verdict]:
    """By row number, as `filled` is. Rows that are not in doubt are left out."""
    lone = {row.number: text for row in rows if (text := _lone_text(filled[row.number]))}
    full = [[*cells.values()] for cells in filled.values() if len(cells) > 1]
    names = [cells[0] for cells in full] or [*lone.values()]
    are_in_capitals = sum(map(_shouts, names)) > (0 if full else len(names) / 2)
    are_full = all(len(cells) > 2 for cells in full)
    are_usual = 2 * len(lone) > len(rows) and len(lone) > 3  # as in a list of words
    starts_with_one = bool(rows) and rows[0].number in lone
    is_in_sections = starts_with_one and 1 < len(lone) <= len(rows) / 3
    firsts = [fold(next(iter(filled[row.number].values()))[:60]) for row in rows]
    is_in_order = len(rows) > 5 and not starts_with_one and firsts == sorted(firsts)  # no heading would be, by chance
    # A word that stands out is enough. A weaker sign, such as a plural or a gap above, needs another.
    likely: set[int] = set()
    possible: set[int] = set()
    plural: set[int] = set()
    for row, below in zip(rows, [*(filled[row.number] for row in rows[1:]), {}], strict=False):
        if not (text := lone.get(row.number, "")):
            continue
        word, heads_cards = fold(text[:60]), len(below) > 1
        is_sort = _SORT.fullmatch(word) or any(is_plural_of(word, cell[:60]) for cell in [*below.values()][1:])
        is_plural = not is_in_order and _PLURAL.fullmatch(word) and not _PAIR.fullmatch(word)
        opens = is_in_sections or (row.number - 1 not in filled and row.number - 1 != header.number)
        stands_out = _DRESSED.fullmatch(text) or (_shouts(text) and not are_in_capitals) or _SECTION.fullmatch(word)
        signs = bool(is_sort or is_plural) + (opens or bool(is_plural and row is rows[0])) + are_full
        is_misplaced = naming and filled[row.number].keys().isdisjoint(naming)
        if (heads_cards and (signs > 1 or row.is_banner)) or is_misplaced:
            likely.add(row.number)
        elif stands_out:
            (likely if full and (heads_cards or not are_usual) else possible).add(row.number)
        elif heads_cards and is_plural:
            plural.add(row.number)
        elif (full and not are_usual) or (opens and is_plural):
            possible.add(row.number)
    # A plural alone is enough, unless other rows show that this sheet has cards with only a name.
    (likely if lone.keys() == likely | plural else possible).update(plural)
    return {number: "heading" if number in likely else "bare" for number in likely | possible}


def _lone_text(cells: dict[int, str]) -> str:
    first, *others = cells.values()
    return "" if others or FIGURE.fullmatch(first) else first


def _shouts(text: str) -> bool:
    return text.isupper() and len(text) > 3
