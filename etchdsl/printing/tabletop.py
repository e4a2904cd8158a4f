"""Make deck sheets, and a saved object for Tabletop Simulator.

The fields are those of its Knowledge Base, under "Save File Format" and "Custom Deck".
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import NamedTuple, TypeAlias

from etchdsl.cards.wording import agreeing
from etchdsl.cards.writing import as_csv
from etchdsl.diagnostics import UsageFault
from etchdsl.printing.boxes import Box, placed
from etchdsl.printing.images import file_name, pixels, rendered
from etchdsl.printing.layout import Layout, Made, Piece
from etchdsl.printing.selection import Selection
from etchdsl.printing.sides import type_name

_SIDE = 4096  # pixels: the most that it advises for an image
_COLUMNS, _ROWS = 10, 7  # of its own template
_APART = 3.5  # decks, in its units
_BRACKETS = str.maketrans("[]", "()")  # it would take them for BBCode

Json: TypeAlias = dict[str, object]


class _Sheet(NamedTuple):
    """Its last place is kept for what the others see of a card in a hand."""

    name: str
    number: int  # from 1
    pieces: Sequence[Piece]
    columns: int
    rows: int

    @property
    def one_back(self) -> bool:
        return len({piece.back for piece in self.pieces}) == 1

    @property
    def files(self) -> tuple[str, str]:
        return f"{self.name}-fronts.png", f"{self.name}-back.png" if self.one_back else f"{self.name}-backs.png"

    def images(self) -> dict[str, Box]:
        fronts = self._laid([piece.front for piece in self.pieces])
        backs = self.pieces[0].back if self.one_back else self._laid([piece.back for piece in self.pieces])
        return dict(zip(self.files, (fronts, backs), strict=True))

    def _laid(self, sides: list[Box]) -> Box:
        width, height = sides[0].width, sides[0].height
        places = [*enumerate(sides), (self.columns * self.rows - 1, self.pieces[0].cover)]
        parts = [(at % self.columns * width, at // self.columns * height, side) for at, side in places]
        return placed(self.columns * width, self.rows * height, parts)

    def state(self, folder: Path) -> Json:
        fronts, backs = (f"file:///{folder / file}" for file in self.files)  # as it saves them, with no escapes
        return {
            "FaceURL": fronts,
            "BackURL": backs,
            "NumWidth": self.columns,
            "NumHeight": self.rows,
            "UniqueBack": not self.one_back,
            "BackIsHidden": not any(piece.reverse for piece in self.pieces),  # such a back would name the card
        }


def decks(layout: Layout, selection: Selection, folder: Path) -> Made:
    """One for each type of card. The saved object names its images by where they will lie, in `folder`."""
    width, height = pixels(layout)
    columns, rows = min(_COLUMNS, _SIDE // width), min(_ROWS, _SIDE // height)
    if min(columns, rows) < 2:
        raise UsageFault(f"a sheet of {_SIDE} pixels a side has no room for cards so large. Choose a lower --dpi.")
    names, room = set[str](), columns * rows - 1
    sheets: list[_Sheet] = []
    objects: list[Json] = []
    piles: dict[tuple[str, bool], list[Piece]] = defaultdict(list)
    for piece in layout.pieces(selection.wanted):  # a card's later levels must not be shuffled in with it
        piles[piece.design.card.type, piece.number > 1 and not piece.design.rows].append(piece)
    for (card_type, is_later), pieces in piles.items():
        first = len(sheets)
        for turn, start in enumerate(range(0, len(pieces), room), 1):
            part = pieces[start : start + room]
            down = max(2, ceil((len(part) + 1) / columns))
            across = max(2, ceil((len(part) + 1) / down))
            sheets.append(_Sheet(file_name(f"{card_type}-{turn}", names), len(sheets) + 1, part, across, down))
        name = (type_name(card_type) or layout.game.title) + (", later levels" if is_later else "")
        objects.append(_deck(name, sheets[first:], folder.resolve(), len(objects) * _APART))
    saved = f"{file_name(Path(layout.game.sources.main).stem, names)}.json"
    files = rendered(layout, {name: box for sheet in sheets for name, box in sheet.images().items()})
    files[saved] = json.dumps({"SaveName": layout.game.title, "ObjectStates": objects}, indent=2).encode()
    files["cards.csv"] = _listed(sheets)
    cards = sum(piece.design.copies for sheet in sheets for piece in sheet.pieces)
    contents = agreeing(f"{cards} card(s) on {len(sheets)} deck sheet(s)")
    advice = f"Copy {saved} into Tabletop Simulator's Saves/Saved Objects, and leave the images where they are."
    return Made(files, contents, advice)


def _deck(name: str, sheets: list[_Sheet], folder: Path, x: float) -> Json:
    """Face down, unless it has no backs. A deck of one is a card."""
    is_face_up = all(piece.reverse for sheet in sheets for piece in sheet.pieces)
    transform = {"posX": x, "posY": 1, "posZ": 0, "rotX": 0, "rotY": 180, "rotZ": 0 if is_face_up else 180}
    transform |= {"scaleX": 1, "scaleY": 1, "scaleZ": 1}
    common = {"Transform": transform, "ColorDiffuse": {"r": 1, "g": 1, "b": 1}}
    states = {sheet.number: sheet.state(folder) for sheet in sheets}
    cards: list[Json] = [
        {
            "Name": "Card",
            **common,
            "Nickname": piece.design.card.name.translate(_BRACKETS),
            "CardID": 100 * sheet.number + at,
            "CustomDeck": {sheet.number: states[sheet.number]},
            "Hands": True,
            "HideWhenFaceDown": not piece.reverse,
        }
        for sheet in sheets
        for at, piece in enumerate(sheet.pieces)
        for _ in range(piece.design.copies)
    ]
    if len(cards) == 1:
        return cards[0]
    return {
        "Name": "DeckCustom",
        **common,
        "Nickname": name.translate(_BRACKETS),
        "DeckIDs": [card["CardID"] for card in cards],
        "CustomDeck": states,
        "ContainedObjects": cards,
    }


def _listed(sheets: list[_Sheet]) -> bytes:
    """For a table whose decks are set up by hand."""
    rows: list[list[str | int]] = [["name", "type", "copies", "front", "back", "columns", "rows", "place"]]
    for sheet in sheets:
        for at, piece in enumerate(sheet.pieces, 1):
            card = piece.design.card
            rows.append([card.name, card.type, piece.design.copies, *sheet.files, sheet.columns, sheet.rows, at])
    return as_csv(rows)
