"""The cards to be printed, each with its version stamp."""

import hashlib
import json
from typing import NamedTuple

from etchdsl.cards.faces import Faces, Panel, Slot, Token
from etchdsl.cards.model import Card
from etchdsl.cards.wording import sentence_case
from etchdsl.game import Game
from etchdsl.language.lookups import lookup_keys


class Design(NamedTuple):
    card: Card
    panels: list[Panel]
    stamp: str
    copies: int

    @property
    def imprint(self) -> str:
        return f"{self.card.id} · v{self.stamp}"


def designs(game: Game) -> list[Design]:
    """In the order of the card files, without those that have no copies."""
    faces = Faces(game.schema, game.cards, lookup_keys(game.rules))
    found = []
    for card in faces.cards.values():
        if card.copies:
            panels = [faces.panel(card, level) for level in card.faces]
            found.append(Design(card, panels, _stamp(card, panels), card.copies))
    return found


def _stamp(card: Card, panels: list[Panel]) -> str:
    """A digest of what is printed. Its form must stay: a reprint names the cards on paper by it."""
    levels = [(panel.level, panel.emblem, list(map(_content, panel.slots))) for panel in panels]
    return hashlib.sha256(json.dumps([card.id, card.name, card.type, levels]).encode()).hexdigest()[:6]


def _content(slot: Slot) -> object:
    headings = [[Token("label", heading)] for heading in slot.headings]
    traits = [[Token("word", sentence_case(each.title)), Token("word", each.text)] for each in slot.traits]
    label = "" if slot.sort == "tag" and slot.obvious else slot.label
    return slot.sort, label, traits or headings + slot.items, len(headings) or 1
