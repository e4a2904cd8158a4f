"""The cards to be printed, each with its version stamp."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from etchdsl.cards.faces import Faces, Panel, Slot, Token
from etchdsl.cards.model import Card
from etchdsl.cards.pictures import Files
from etchdsl.cards.text import fold, snake
from etchdsl.cards.wording import sentence_case, words
from etchdsl.game import Game
from etchdsl.language.lookups import lookup_keys
from etchdsl.language.schema import CardType


class Back(NamedTuple):
    """What the rules put on a card's back. With nothing, it is plain."""

    panel: Panel
    pictures: Sequence[str] = ()


_PLAIN = Back(Panel(None, None, []))


class Design(NamedTuple):
    card: Card  # for a chart, one that stands for it
    panels: list[Panel]
    pictures: dict[int | None, list[str]]  # the files, by level
    back: Back
    stamp: str
    copies: int
    rows: Sequence["Design"] = ()  # the cards in a chart
    keeps_back: bool = False  # its third level goes on another card

    @property
    def imprint(self) -> str:
        return f"{self.card.id} · v{self.stamp}"

    @property
    def names(self) -> list[str]:
        """By which it can be asked for."""
        return [name for each in (self, *self.rows) for name in (each.card.type, each.card.id)]

    @property
    def two_sided(self) -> bool:
        is_flipped = len(self.panels) > 2 and not self.keeps_back
        return is_flipped or self.back != _PLAIN or len({row.card.type for row in self.rows}) > 1


def designs(game: Game, files: Files) -> list[Design]:
    """In the order of the card files, without those that have no copies. Charts come last."""
    faces = Faces(game.schema, game.cards, lookup_keys(game.rules))
    found: list[Design] = []
    charts: dict[tuple[str, str], list[Design]] = defaultdict(list)
    for card in (card for card in faces.cards.values() if card.copies):
        card_type = game.schema.card_types[card.type]
        if by := card_type.fields.get(card_type.chart_by):
            charts[by.name, faces.text(card.faces[None][by.name], by.type)].append(_row(faces, card, by.name, files))
        elif card_type.charted:
            charts["", card.type].append(_row(faces, card, "", files))
        else:
            panels = [faces.panel(card, level, side="front") for level in card.faces]
            pictures = {level: list(files.on(card_type, card, level, "front")) for level in card.faces}
            level = next(iter(card.faces))
            behind = faces.panel(card, level, side="back")._replace(level=None)
            back = Back(behind, tuple(files.on(card_type, card, level, "back")))
            found.append(_stamped(card, panels, pictures, back, files, _keeps_back(game, card_type)))
    return found + [_chart(by, figure, rows) for (by, figure), rows in charts.items()]


def _keeps_back(game: Game, type: CardType) -> bool:
    """Levels on a back name the card. That does no harm under the top of a pile that lies face up."""
    if len(type.levels or ()) <= 2:
        return False
    secrecy = game.plan.secrecy
    zones = (zone for zone in game.rules.zones if zone.type.name == type.name)
    hiding = {zone.visibility for zone in zones if not secrecy.in_plain_sight(zone)}
    is_hidden = type.name in secrecy.hideable and (hiding != {"top"} or type.name in game.rules.turned)
    return (is_hidden and not type.is_flipped) or any("back" in field.sides for field in type.fields.values())


def _row(faces: Faces, card: Card, by: str, files: Files) -> Design:
    panel = faces.panel(card, None)
    others = [slot for slot in panel.slots if slot.field != by or slot.tokens[1:]]  # or one that qualifies it
    return _stamped(card, [panel._replace(slots=others)], {}, _PLAIN, files)


def _chart(by: str, figure: str, rows: list[Design]) -> Design:
    """Without `by`, the figure is the cards' type."""
    if by:
        id, name, type = f"{by}_{fold(figure)}", sentence_case(f"{words(by)} {figure}"), sentence_case(by)
    else:
        id, name, type = f"{snake(figure)}_chart", sentence_case(words(snake(figure))), figure
    heading = Panel(None, None, [Slot(by, "key", [[Token("number", figure)]])] if figure.isdecimal() else [])
    stamp = _digest([id, sorted(row.stamp for row in rows)])
    return Design(Card(id, name, type, 1, {}, rows[0].card.place), [heading], {}, _PLAIN, stamp, 1, rows)


def _stamped(
    card: Card,
    panels: list[Panel],
    pictures: dict[int | None, list[str]],
    back: Back,
    files: Files,
    keeps_back: bool = False,
) -> Design:
    """A stamp is a digest of what is printed. Its form must stay: a reprint names the cards on paper by it."""
    levels = [(panel.level, _token(panel.emblem), list(map(_content, panel.slots))) for panel in panels]
    runs = [run for panel in (*panels, back.panel) for slot in panel.slots for run in slot.runs]
    is_marked = any(run.bold or run.italic or run.picture or run.text == "\n" for run in runs)
    further = {
        "pictures": [(level, files.digest(name)) for level, names in pictures.items() for name in names],
        "back": [*map(_content, back.panel.slots), *map(files.digest, back.pictures)],
        "marks": [run._replace(picture=run.picture and files.digest(run.picture)) for run in runs if is_marked],
        "keeps back": keeps_back,
    }
    stamp = _digest([card.id, card.name, card.type, levels, *(part for part in further.items() if part[1])])
    return Design(card, panels, pictures, back, stamp, card.copies, keeps_back=keeps_back)


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:6]


def _content(slot: Slot) -> object:
    headings = [[Token("label", heading)] for heading in slot.headings]
    traits = [[Token("word", sentence_case(each.title)), Token("word", each.text)] for each in slot.traits]
    label = "" if slot.sort == "tag" and slot.obvious else slot.label
    items = [list(map(_token, item)) for item in traits or headings + slot.items]
    return slot.sort, label, items, len(headings) or 1


def _token(token: Token | None) -> object:
    return token and (token.sort, token.text, token.look)
