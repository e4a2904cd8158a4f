"""The faces of a game's cards, for a page to lay out."""

import base64
import io
from collections.abc import Sequence
from statistics import median_high
from typing import Any, TypeAlias

from etchdsl.cards.faces import Faces, Slot, Token, Trait
from etchdsl.cards.looks import looks
from etchdsl.cards.model import Card, traits_on
from etchdsl.cards.pictures import BadPicture, Files, opened, with_eight_bits
from etchdsl.diagnostics import Place, Report
from etchdsl.game import Game
from etchdsl.game.views import is_long, trait_use
from etchdsl.language.lookups import lookup_keys
from etchdsl.language.notation import Run
from etchdsl.language.types import Base, Type
from etchdsl.session.relevance import relevance
from etchdsl.session.short_names import short_names

Json: TypeAlias = dict[str, Any]
_MOST_ON_A_SLIM_CARD = 4  # figures
_PICTURE, _ICON = 540, 64  # pixels across, for a card and a letter on a sharp screen


def look(game: Game, type: Type, cell: int) -> Json | None:
    """Of a colour or a suit."""
    if type.base is not Base.KIND or type.name in game.rules.grids:
        return None
    members = game.schema.kinds[type.name]
    found = looks(members)[members[cell]]
    return found._asdict() if found.color else None


class CardTypes:
    """`pictures` gathers those that the cards show, and the report a warning for each that cannot be read."""

    def __init__(self, game: Game, report: Report) -> None:
        self.game, self.report, self.pictures = game, report, list[str]()
        self._faces, self._files = Faces(game.schema, game.cards, lookup_keys(game.rules)), Files(game.sources)
        self._numbers: dict[tuple[str, int], int | None] = {}

    def type(self, name: str) -> Json:
        game, plan = self.game, self.game.plan
        type, stock, counters = Type(Base.CARD, name), plan.layout.stocks.get(name), plan.layout.card_counters(name)
        uses = range(len(plan.tables.uses[name]) if name in game.rules.grants else 0)
        designs = {card.id: self._design(card) for card, copy in plan.tables.pieces[name] if copy == 1}
        return {
            "designs": designs,
            "size": _size(list(designs.values())),
            "uses": [self._trait(self._faces.trait(trait_use(game, type, use))) for use in uses],
            "hasPlaces": bool(stock),
            "hasBacks": bool(stock and (stock.told or counters)),
            "isTold": bool(stock and stock.told),
            "hasClues": bool(stock and (stock.told or any(each in plan.layout.shown_to for each in counters))),
        }

    def _design(self, card: Card) -> Json:
        short, panels = short_names(self.game).get(card.id), [self._panel(card, level) for level in card.faces]
        return {"title": self._faces.titles[card.id], "index": short and short.rest, "panels": panels}

    def _panel(self, card: Card, level: int | None) -> Json:
        type, face, panel = self.game.schema.card_types[card.type], card.faces[level], self._faces.panel(card, level)
        changeable = {
            name: face[name] for name, field in type.fields.items() if field in self.game.rules.changed_fields
        }
        picture = next(self._files.on(type, card, level, "front"), "")
        return {
            "level": level,
            "emblem": panel.emblem and self._token(panel.emblem),
            "picture": self._picture(picture, _PICTURE, card.place),
            "slots": [self._slot(card, slot) for slot in panel.slots if slot.text],
            "traits": [self._trait(self._faces.trait(use)) for use in traits_on(face)],
            "printed": {name: each for name, each in changeable.items() if not isinstance(each, list | dict)},
        }

    def _slot(self, card: Card, slot: Slot) -> Json:
        field, relevant = self.game.schema.card_types[card.type].fields[slot.field], relevance(self.game)
        return {
            "field": slot.field,
            "sort": slot.sort,
            "items": [list(map(self._token, item)) for item in slot.items],
            "headings": slot.headings,
            "obvious": slot.obvious,
            "isLong": is_long(field),
            "spelt": field in relevant.spelt,
            "topOnly": field in relevant.top_only,
        }

    def _token(self, token: Token) -> Json:
        look = token.look and token.look._asdict()
        return {"sort": token.sort, "text": token.text, "look": look, "runs": self._runs(token.runs)}

    def _trait(self, trait: Trait) -> Json:
        about = {"name": trait.use.name, "family": self.game.schema.traits[trait.use.name].family}
        return about | {"title": trait.title, "text": trait.text, "runs": self._runs(trait.runs), "isOwn": trait.is_own}

    def _runs(self, runs: Sequence[Run]) -> list[Json]:
        return [run._asdict() | {"picture": self._picture(run.picture, _ICON, self.game.rules.place)} for run in runs]

    def _picture(self, name: str, pixels: int, named_at: Place) -> int | None:
        """Its place among the pictures. It is drawn afresh, so nothing else of its file comes along."""
        if name and (name, pixels) not in self._numbers:
            try:
                image, file = with_eight_bits(opened(name, self.game.sources)), io.BytesIO()
            except BadPicture as fault:
                self.report.warning(named_at, f"the page goes without a picture: {fault.problem}", fault.hint)
                self._numbers[name, pixels] = None
            else:
                image.thumbnail((pixels, pixels))
                image.save(file, "WEBP", exif=b"", xmp=b"", icc_profile=b"")
                self._numbers[name, pixels] = len(self.pictures)
                self.pictures.append(f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}")
        return self._numbers.get((name, pixels))


def _size(designs: list[Json]) -> str:
    """The cards of a type are all of one size, which cards.css gives."""
    counts, faces = [], [design["panels"][0] for design in designs]
    for design, face in zip(designs, faces, strict=True):
        slots = [slot for slot in face["slots"] if not slot["spelt"] and not slot["topOnly"]]
        counts.append(-1 if design["index"] and len(slots) <= 1 else sum(not slot["obvious"] for slot in slots))
    middling = median_high(counts or [0])
    if middling < 0 and not any(face["traits"] or face["picture"] is not None for face in faces):
        return "index"
    return "broad" if middling > _MOST_ON_A_SLIM_CARD else "slim"
