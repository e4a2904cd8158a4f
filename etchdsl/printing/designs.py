"""All that is printed on a card, sorted for a layout that knows no game."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from etchdsl.cards.model import Card, Face, Figure, TraitUse, traits_on
from etchdsl.cards.wording import figure_text, is_idle, named_for_kind, qualifies, trait_wording, words
from etchdsl.diagnostics import Place
from etchdsl.language.lookups import lookup_keys
from etchdsl.language.schema import Field
from etchdsl.language.types import Base, Type

if TYPE_CHECKING:
    from etchdsl.game.game import Game


class Look(NamedTuple):
    """How a member of a kind is marked."""

    sort: str  # color, suit or plain
    symbol: str
    color: str  # as #rrggbb; empty for a plain member


class Atom(NamedTuple):
    sort: str  # number, word, label or member
    text: str
    look: Look | None = None


class Slot(NamedTuple):
    """A figure, with those that qualify it.

    sort    items
    key     one, of a number by which the card is found
    tag     one, of a member of a kind or a flag that is on
    number  one, that starts with a number
    phrase  one
    list    one for each item
    table   a row of headings, then a row for each item; each item is a cell
    traits  a title and a text for each
    prose   one, of a text
    """

    sort: str
    label: str
    items: list[list[Atom]]
    columns: int = 1


class Panel(NamedTuple):
    """A card at one level."""

    level: int | None
    emblem: Atom | None  # the member that the card goes by
    slots: list[Slot]


class Design(NamedTuple):
    id: str
    name: str
    type: str
    panels: list[Panel]
    stamp: str  # a digest of all the above
    copies: int
    place: Place


class Note(NamedTuple):
    """A trait or an option, for the last page."""

    heading: str
    title: str
    text: str
    place: Place


Looks = Callable[[list[str]], dict[str, Look]]


def designs(game: Game, looks: Looks) -> list[Design]:
    """In the order of the card files, without those that have no copies. `looks` marks a kind's members."""
    sorter = _Sorter(game, looks)
    return [sorter.design(card) for cards in game.cards.by_type.values() for card in cards if card.copies]


def notes(game: Game) -> list[Note]:
    """The traits, family by family, with X, Y and Z for their numbers; then the options."""
    families: dict[str, list[Note]] = {}
    for form in game.schema.traits.values():
        letters = iter("XYZ")
        blanks = (next(letters, p.name) if p.type.base is Base.NUMBER else p.name for p in form.parameters)
        use = TraitUse(form.name, tuple(blank.upper() for blank in blanks))
        note = Note(f"Traits: {form.family}", _title(use), trait_wording(game.schema, use), form.place)
        families.setdefault(form.family, []).append(note)
    found = [note for family in families.values() for note in family]
    for name, option in game.options.items():
        counter = game.rules.options.get(name)
        told = [option.help]
        if isinstance(option.default, bool):
            told.append(f"Default: {'on' if option.default else 'off'}.")
        elif isinstance(option.default, str):
            assert counter
            names = game.naming.titles if counter.type.base is Base.CARD else {}
            default, *values = (names.get(str(each), words(str(each))) for each in (option.default, *option.values))
            told.append(f"Default: {default}. One of: {', '.join(values)}.")
        else:
            told.append(f"Default: {option.default}.")
            least, most = (counter.least, counter.most) if counter else (game.rules.seats[0], game.rules.seats[-1])
            told += [f"At {end} {bound}." for end, bound in (("least", least), ("most", most)) if bound is not None]
        place = counter.place if counter else game.rules.place
        found.append(Note("Options", _sentence_case(words(name)), " ".join(filter(None, told)), place))
    return found


def _title(use: TraitUse) -> str:
    return _sentence_case(words(figure_text(use)))


def _sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


class _Sorter:
    def __init__(self, game: Game, looks: Looks) -> None:
        self.game, self.schema, self.keys = game, game.schema, lookup_keys(game.rules)
        self.looks = {kind: looks(members) for kind, members in self.schema.kinds.items()}

    def design(self, card: Card) -> Design:
        declared = self.schema.card_types[card.type].fields.values()
        fields = [f for f in declared if not all(is_idle(f, face[f.name]) for face in card.faces.values())]
        # A number that only some levels have keeps its place at the others, so that the eye finds the rest.
        kept = {
            f
            for f in fields
            if f.type.base is Base.NUMBER and any(face[f.name] is not None for face in card.faces.values())
        }
        panels = []
        for level, face in card.faces.items():
            slots = list(self._slots(fields, face, kept))
            members = [slot.items[0][0] for slot in slots if slot.sort == "tag"]
            marked = [atom for atom in members if atom.look and atom.look.color]
            panels.append(Panel(level, next((atom for atom in marked + members if atom.look), None), slots))
        stamp = hashlib.sha256(json.dumps([card.id, card.name, card.type, panels]).encode()).hexdigest()[:6]
        return Design(card.id, card.name, card.type, panels, stamp, card.copies, card.place)

    def _slots(self, fields: list[Field], face: Face, kept: set[Field]) -> Iterator[Slot]:
        """Missing figures, empty lists and flags that are off are left out."""
        last: tuple[Field, Slot] | None = None
        for field in fields:
            slot = self._slot(field, face[field.name])
            if slot is None and field in kept and not field.type.many:
                slot = Slot("number", words(field.name), [[]])
            if slot is None:
                continue
            single = ("tag", "number", "key")
            if last and qualifies(field, last[0]) and last[1].sort in single and slot.sort in single:
                sort = "number" if last[1].sort == "number" else "phrase"
                last = last[0], Slot(sort, words(last[0].name), [last[1].items[0] + slot.items[0]])
                continue
            if last:
                yield last[1]
            last = field, slot
        if last:
            yield last[1]

    def _slot(self, field: Field, figure: Figure) -> Slot | None:
        label, type = words(field.name), field.type
        if figure is None or figure is False or figure in ([], ""):
            return None
        if type.base is Base.TRAIT:
            uses = traits_on({field.name: figure})
            told = [[Atom("word", _title(use)), Atom("word", trait_wording(self.schema, use))] for use in uses]
            return Slot("traits", label, told)
        items = figure if isinstance(figure, list) else [figure]
        if type.base is Base.GROUP and self._needs_labels(type):
            parts = self.schema.groups[type.name].values()
            cells = [[Atom("label", words(part.name))] for part in parts]
            for item in items:
                assert isinstance(item, dict)
                cells += [self._atoms(item[part.name], part.type) for part in parts]
            return Slot("table", label, cells, len(parts))
        if figure is True:
            return Slot("tag", "", [[Atom("member", label)]])
        atoms = [self._atoms(item, type.item) for item in items]
        if type.many:
            return Slot("list", label, atoms)
        if type.base is Base.KIND:
            return Slot("tag", "" if named_for_kind(field) else label, atoms)
        if type.base is Base.TEXT:
            return Slot("prose", label, atoms)
        if field in self.keys and not field.levelled:
            return Slot("key", label, atoms)
        return Slot("number" if atoms[0] and atoms[0][0].sort == "number" else "phrase", label, atoms)

    def _needs_labels(self, group: Type) -> bool:
        """Parts of different types tell themselves apart, as in "attack 6 red"."""
        types = [part.type for part in self.schema.groups[group.name].values()]
        unclear = any(type.many or type.base in (Base.FLAG, Base.GROUP) for type in types)
        return unclear or len({type.name for type in types}) < len(types)

    def _atoms(self, figure: Figure, type: Type) -> list[Atom]:
        match figure:
            case None:
                return []
            case list():
                commas = ([Atom("word", ","), *self._atoms(item, type.item)] for item in figure)
                return [atom for item in commas for atom in item][1:]
            case dict():
                found, labelled = [], self._needs_labels(type)
                for name, part in self.schema.groups[type.name].items():
                    atoms = self._atoms(figure[name], part.type)
                    found += [Atom("label", words(name))] * bool(labelled and atoms) + atoms
                return found
            case str() if type.base is Base.KIND:
                return [Atom("member", words(figure), self.looks[type.name][figure])]
            case str() if type.base is Base.CARD:
                return [Atom("word", self.game.naming.titles.get(figure, words(figure)))]
            case str():
                return [Atom("word", figure)]
        return [Atom("word" if isinstance(figure, bool) else "number", figure_text(figure))]
