"""Read the program's notes into events, and into the makings of a question."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from etchdsl.cards.wording import words as spaced
from etchdsl.compiler import sites
from etchdsl.diagnostics import Place
from etchdsl.game.compiled import CompiledGame
from etchdsl.game.parts import Event, Leg, Plain
from etchdsl.game.phrases import Phrase
from etchdsl.game.texts import Hole, Item, Text, eyes
from etchdsl.language.types import Base
from etchdsl.machine.backend import Words
from etchdsl.machine.program import Channel

TELLING = Channel.RECORDS | Channel.CHOICES | Channel.TEXT | Channel.SECRETS


@dataclass
class Wording:
    """The texts of one choice. The labels and refusals go by answer."""

    labels: dict[int, Text] = field(default_factory=dict)
    subjects: dict[int, tuple[int, bool]] = field(default_factory=dict)  # and whether the chooser knows each
    parts: dict[int, list[list[int]]] = field(default_factory=dict)  # the things that each of its names holds
    refusals: dict[int, Text] = field(default_factory=dict)
    picked: list[str] = field(default_factory=list)  # the keys of the things taken so far
    prompt: Text | None = None
    progress: str = ""  # such as "2 of 3"


class Reader:
    """A listener. It words the events for so many players, or for nobody."""

    def __init__(self, game: CompiledGame, players: int = 0) -> None:
        self.sites, self.naming, self.players = game.plan.sites, game.naming, players
        self.events: list[Event] = []
        self.text: Text | None = None  # the latest
        self.wording = Wording()
        self.reached: set[Place] | None = None
        self._holes: list[Hole] = []
        self._in_hole = False
        self._reason: tuple[Phrase, ...] = ()
        self._offered: list[Words] = []
        self._parts: list[list[int]] = []
        self._answers: dict[tuple[int, int, int], Plain] = {}

    def __call__(self, number: int, words: Words) -> None:
        match site := self.sites[number]:
            case sites.Opened():
                self._holes.append(Hole(site.type, counted_openly=site.counted_openly))
                self._in_hole = site.in_text
            case sites.Item():
                self._holes[-1].items.append(Item(*words))
            case sites.Filled():
                self._holes[-1].whole, self._holes[-1].dark = bool(words[0]), words[1]
                self._in_hole = False
            case sites.Text():
                self.text = Text(site, self._take(sum(not isinstance(part, str) for part in site.parts)))
            case sites.Record():
                self._record(site, *words)
            case sites.Began() | sites.Ended():
                kind = "began" if isinstance(site, sites.Began) else "ended"
                self.events.append(Event(kind, site.phase, {}, site.place, dark=tuple(seats_in(words[0]))))
            case sites.Acted() if not self._in_hole:  # a trait does not act by being told of
                card = self.naming.plain(words[0], site.carrier) if site.carrier else None
                self.events.append(Event("acted", site.trait, {"card": card}, site.place))
            case sites.Rolled():
                self._rolled(site, words[0], words[2])
            case sites.Revealed():
                texts = self._name(f"The {spaced(site.name)}", site, *words)
                self.events.append(Event("record", "", {}, site.place, texts))
            case sites.Fork():
                self._fork(site, *words)
            case sites.Join():
                self.events.append(Event("join", "", {}, site.place, forks=site.forks))
            case sites.Offered():
                self._offered.append(words)
            case sites.Choice():
                self._chose(number, site, words)
            case sites.Reason():
                self._reason = self._for_each_seat(words[0])
            case sites.Over():
                self._over(site, *words)
            case sites.Line() | sites.Value() if self.reached is not None:
                self.reached.add(site.place)
            case _:
                self._word_choice(site, words)

    def _word_choice(self, site: sites.Site, words: Words) -> None:
        match site:
            case sites.Listing():
                self.wording = Wording()
            case sites.Parts():
                self._parts = self.wording.parts[words[0]] = [[] for _ in range(site.name_count)]
            case sites.Part():
                self._parts[site.name].append(words[0])
            case sites.Label() if self.text:
                self.wording.labels[words[0]] = self.text
                self.wording.subjects[words[0]] = words[1], bool(words[2])
            case sites.Refused() if self.text:
                self.wording.refusals[words[0]] = self.text
            case sites.Picked():
                self.wording.picked.append(self.naming.key(words[0], site.type))
            case sites.Prompt():
                self.wording.prompt = self.text
                if words and words[1] > 1:
                    self.wording.progress = f"{words[0]} of {'' if site.exact else 'up to '}{words[1]}"

    def _take(self, count: int) -> list[Hole]:
        start = len(self._holes) - count
        self._holes, taken = self._holes[:start], self._holes[start:]
        return taken

    def _for_each_seat(self, hearers: int) -> tuple[Phrase, ...]:
        """The latest text, for an onlooker and then for each seat."""
        if not self.text or not self.players:
            return ()
        return tuple(
            Phrase() if eyes(seat) & ~hearers else self.text.words(self.naming, seat)
            for seat in range(self.players + 1)
        )

    def _name(self, subject: str, site: sites.Rolled | sites.Revealed, cell: int, hearers: int) -> tuple[Phrase, ...]:
        """Tell what a name holds."""
        if not hearers:
            return ()
        self.text = Text(
            sites.Text(site.place, (f"{subject} is ", site.place, ".")), [Hole(site.type, [Item(cell, 0, 0)])]
        )
        return self._for_each_seat(hearers)

    def _rolled(self, site: sites.Rolled, cell: int, hearers: int) -> None:
        subject = f"The roll for {spaced(site.name)}"
        texts = () if site.narrated else self._name(subject, site, cell, hearers)
        fields = {"value": self.naming.plain(cell, site.type)}
        self.events.append(Event("rolled", site.name, fields, site.place, texts))

    def _record(self, site: sites.Record, hearers: int) -> None:
        holes = self._take(len(site.entries))
        fields = {name: hole.plain(self.naming) for (name, _), hole in zip(site.entries, holes, strict=True)}
        texts = self._for_each_seat(hearers) if site.has_text else ()
        self.events.append(Event("record", site.name, fields, site.place, texts, refusal=site.refusal))

    def _over(self, site: sites.Over, players: int, winners: int, *scores: int) -> None:
        fields: dict[str, Plain] = {"winners": list(seats_in(winners)), "scores": list(scores[:players])}
        self.events.append(Event("record", "game_over", fields, site.place, self._reason))

    def _fork(self, site: sites.Fork, dark: int, *firsts: int) -> None:
        legs = tuple(
            Leg((first + onward) % self.players + 1, leg.prompts, leg.waits)
            for leg, first in zip(site.legs, firsts, strict=True)
            for onward in range(self.players if leg.goes_round else 1)
            if 0 <= first < self.players
        )
        self.events.append(Event("fork", "", {}, site.place, (), tuple(seats_in(dark)), False, (site.number,), legs))

    def _chose(self, number: int, site: sites.Choice, words: Words) -> None:
        answer, card, seat, ways, dark, *_ = words
        fields: dict[str, Plain] = {
            "seat": seat + 1,
            "answer": self._answer(number, site, answer, card),
            "offered": [self._answer(number, site, *each) for each in self._offered],
            "forced": ways == 1,
        }
        self._offered = []
        unaware = seats_in(dark) if self.players > 1 else ()
        self.events.append(Event("chose", site.prompt, fields, site.place, dark=tuple(unaware)))

    def _answer(self, number: int, site: sites.Choice, answer: int, card: int) -> Plain:
        if (number, answer, card) not in self._answers:
            option, subject, carrier = site.unpack(answer)
            subject = card if option.by_place else subject
            parts = zip(option.parts, self.wording.parts.get(answer, []), strict=False)
            self._answers[number, answer, card] = {
                "branch": option.text,
                "role": option.role,
                "subject": self.naming.plain(subject, option.subject) if option.subject else None,
                "is_card": bool(option.subject and option.subject.base is Base.CARD),
                "parts": [self.naming.plain(cell, type.item) for type, cells in parts for cell in cells],
                "trait": option.trait,
                "carrier": self.naming.plain(carrier, option.carrier) if option.carrier else None,
            }
        return self._answers[number, answer, card]


def seats_in(mask: int) -> Sequence[int]:
    return [seat + 1 for seat in range(mask.bit_length()) if mask >> seat & 1]
