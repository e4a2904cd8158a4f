"""Put a paused choice into words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from etchdsl.compiler import sites, views
from etchdsl.diagnostics import Place, printable
from etchdsl.game.events import Wording
from etchdsl.game.parts import Choice, Question, Refusal
from etchdsl.game.phrases import Span, phrase
from etchdsl.game.texts import CopyNumbers
from etchdsl.game.views import Viewer
from etchdsl.language.types import Base, Type
from etchdsl.machine.program import ASKED


class _Copy(NamedTuple):
    """In the order in which copies are numbered."""

    type: str
    spot: int
    place: int
    card: int


class _Thing(NamedTuple):
    role: int
    cell: int
    type: Type
    named: bool


def question(viewer: Viewer, wording: Wording, answers: Sequence[int]) -> Question:
    """The viewer is the seat that is asked."""
    return _Asker(viewer, wording).question(list(dict.fromkeys(answers)))


class _Asker:
    def __init__(self, viewer: Viewer, wording: Wording) -> None:
        site = viewer.game.plan.sites[viewer.cells[ASKED.start]]
        assert isinstance(site, sites.Choice) and wording.prompt and viewer.seat
        self.viewer, self.wording, self.site, self.prompt = viewer, wording, site, wording.prompt
        self.naming, self.seat, self.pieces = viewer.naming, viewer.seat, viewer.game.plan.tables.pieces
        self.numbers: CopyNumbers = {}
        self.many_grids = False  # the answers are about the squares of several players

    def question(self, answers: list[int]) -> Question:
        choices = [self._choice(answer) for answer in answers]
        self.numbers = self._copy_numbers(choices)
        self.many_grids = len({self._grid_owner(answer) for answer in answers} - {0}) > 1
        if self.numbers or self.many_grids:
            choices = [self._choice(answer) for answer in answers]
        disguise = self._disguise()
        refusals = [
            Refusal(self._choice(answer), reason.words(self.naming, self.seat), disguise or reason.site.place)
            for answer, reason in self.wording.refusals.items()
            if answer not in answers and answer in self.wording.labels and self._is_known(answer)
        ]
        prompt = self.prompt.words(self.naming, self.seat, self.numbers)
        return Question(
            seat=self.seat,
            prompt=phrase(prompt, f" ({self.wording.progress})") if self.wording.progress else prompt,
            written=self.site.prompt,
            choices=_told_apart(choices),
            refusals=refusals,
            secret=self.site.secret or bool(self.viewer.cells[self.viewer.game.plan.layout.secret.start]),
            place=disguise or self.site.place,
            picked=self.wording.picked,
            numbered={self.pieces[type][card].key: number for (type, card), number in self.numbers.items()},
        )

    def _disguise(self) -> Place | None:
        """The first of several choices that are worded alike, if the seat cannot tell which this is."""
        if not self.viewer.call(views.LOST, self.viewer.eyes):
            return None
        choices = (site for site in self.viewer.game.plan.sites if isinstance(site, sites.Choice))
        places = {site.place for site in choices if site.prompt == self.site.prompt}
        return min(places) if len(places) > 1 else None

    def _things(self, answer: int) -> list[_Thing]:
        """What an answer is about, and the card that offers it."""
        (option, _, carrier), (subject, known) = self.site.unpack(answer), self.wording.subjects[answer]
        things = [_Thing(sites.SUBJECT, subject, option.subject, option.named)] if option.subject and known else []
        things += [_Thing(sites.CARRIER, carrier, option.carrier, False)] if option.carrier else []
        for number, cells in enumerate(self.wording.parts[answer] if option.parts else []):
            type, named = option.parts[number].item, option.parts_named[number]
            things += [_Thing(sites.FIRST_PART + number, cell, type, named) for cell in cells]
        return things

    def _grid_owner(self, answer: int) -> int:
        return max((self.naming.seat_of(thing.cell, thing.type) for thing in self._things(answer)), default=0)

    def _is_known(self, answer: int) -> bool:
        return all(thing.named or self.viewer.knows(thing.cell, thing.type) for thing in self._things(answer))

    def _choice(self, answer: int) -> Choice:
        option, place, _ = self.site.unpack(answer)
        if not self.wording.subjects[answer][1]:
            label = self.wording.labels[answer].without(option, {sites.SUBJECT: hidden_at(place)})
            return Choice(_key(option, {sites.SUBJECT: [f"hidden {place + 1}"]}), label, str(place + 1), None, answer)
        label = self.wording.labels[answer].words(self.naming, self.seat, self.numbers)
        is_numbered = any(span.kind == "copy" for span in label.spans)
        keys: dict[int, list[str]] = {sites.FIRST_PART + number: [] for number in range(len(option.parts))}
        things = self._things(answer)
        for role, cell, type, _ in things:
            keys.setdefault(role, []).append(key := self.naming.key(cell, type))
            if not is_numbered and (number := self.numbers.get((type.name, cell))):  # it does not name its card
                label = phrase(label, Span(f" #{number}", "copy", key))
        if self.many_grids and (seat := self._grid_owner(answer)) and f"Player {seat}" not in label:
            label = phrase(label, f" (Player {seat})")
        if option.parts:
            parts = tuple(key for role in keys if role >= sites.FIRST_PART for key in keys[role])
            return Choice(_key(option, keys), label, None, None, answer, parts)
        cards = (self.viewer.card(thing.cell, thing.type) for thing in things if thing.type.base is Base.CARD)
        subject = next((key for (key,) in keys.values()), None)
        return Choice(_key(option, keys), label, subject, next(cards, None), answer)

    def _copy_numbers(self, choices: list[Choice]) -> CopyNumbers:
        """For the copies between answers that read alike, and unlike ones that the prompt could mean.

        They count as they lie, since a copy's own number would let a seat follow it through a shuffle.
        """
        alike: dict[object, set[tuple[int, Type]]] = defaultdict(set)
        for choice in choices:
            option = choice.answer % len(self.site.options)
            for place, thing in enumerate(self._things(choice.answer)):
                alike[choice.label, option, place].add((thing.cell, thing.type))
        confused = (thing for things in alike.values() if len(things) > 1 for thing in things)
        doubtful = {copy for thing in confused for copy in self._copies(*thing)}
        for hole in self.prompt.holes:
            for card in hole.known(self.seat):
                copies = self._copies(card, hole.type)
                if len({repr(self.viewer.card(copy.card, hole.type).counters) for copy in copies}) > 1:
                    doubtful.update(copies)
        by_design: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for copy in sorted(doubtful):
            by_design[self.pieces[copy.type][copy.card].card.id].append((copy.type, copy.card))
        several = (copies for copies in by_design.values() if len(copies) > 1)
        return {piece: number for copies in several for number, piece in enumerate(copies, 1)}

    def _copies(self, card: int, type: Type) -> list[_Copy]:
        """A known card and the known copies that lie with it."""
        spot = self.viewer.spot_of(card, type) if type.base is Base.CARD else None
        if spot is None:
            return []
        pieces, number = self.pieces[type.name], self.viewer.spots.index(spot)
        return [
            _Copy(type.name, number, place, other)
            for place, other in enumerate(spot.known)
            if pieces[other].card is pieces[card].card
        ]


def hidden_at(place: int) -> Span:
    return Span(f"hidden card {place + 1}", "hidden")


def _key(option: sites.Option, keys: dict[int, list[str]]) -> str:
    """The branch's own words, with ids for what it is about and `_` for every other hole."""
    words = "".join(part if isinstance(part, str) else _listed(keys[part]) for part in option.key)
    untold = (f"({_listed(keys[role])})" for role in keys if role not in option.key)
    return printable(" ".join([words, *untold]))


def _listed(keys: list[str]) -> str:
    return " ".join(keys) or "nothing"


def _told_apart(choices: list[Choice]) -> list[Choice]:
    keys: Counter[str] = Counter()
    labels: Counter[str] = Counter()
    shared = Counter(choice.label for choice in choices)
    distinct = []
    for choice in choices:
        keys[choice.key] += 1
        labels[choice.label] += 1
        key = choice.key if keys[choice.key] == 1 else f"{choice.key} #{keys[choice.key]}"
        label = choice.label
        if shared[label] > 1:
            label = phrase(label, Span(f" #{labels[label]}", "copy"))
        distinct.append(choice._replace(key=key, label=label))
    return distinct
