"""Show how a value came about."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from etchdsl.cards.faces import Faces
from etchdsl.compiler import sites
from etchdsl.compiler.code import function_of
from etchdsl.compiler.layout import owned_by_player
from etchdsl.compiler.secrets.masks import HIDDEN
from etchdsl.diagnostics import Place, UsageFault, printable, suggest
from etchdsl.game.compiled import Run
from etchdsl.game.parts import Explanation
from etchdsl.game.views import Notes, Viewer
from etchdsl.language import checked
from etchdsl.language.types import Base, Type
from etchdsl.machine.instructions import FAULTED, NOTHING
from etchdsl.machine.program import DARK, PLAYERS, SEAT, Channel

# Gives the position at which each value was last settled.
Settlings = Callable[[], dict[str, list[int]]]


def explain(viewer: Viewer, words: str, settlings: Settlings) -> Explanation:
    return _Explainer(viewer, settlings).ask(words.strip())


def _split(words: str) -> tuple[str, str]:
    """Of "seat(2).life", the owner and the name. A dot between brackets does not count."""
    match = re.fullmatch(r"([^()]*(?:\([^().]*\))?)\.([^.()]*(?:\(.*)?)", words)
    return (match[1].strip(), match[2].strip()) if match else ("", words.strip())


@dataclass
class _Working:
    """A value in progress."""

    label: str = ""
    steps: list[Explanation] = field(default_factory=list)
    trying: list[Explanation] | None = None  # the steps of the change that is being tested


class _Explainer:
    def __init__(self, viewer: Viewer, settlings: Settlings) -> None:
        self.viewer, self.settlings = viewer, settlings
        self.game, self.naming, self.players = viewer.game, viewer.naming, viewer.cells[PLAYERS.start]
        self.own_seat = viewer.seat or viewer.cells[SEAT.start] + 1

    # What the words mean

    def ask(self, words: str) -> Explanation:
        owner, name = _split(words)
        if counter := self._counter(owner, name):
            return counter
        acting = self._seat(owner) if owner else None
        if owner and not acting:
            return self._figure(owner, name)
        head, _, rest = (name if owner else words).partition("(")
        value = self._value_called(re.sub(r"\s+", "_", head.strip()))
        given = [word.strip() for word in rest.strip().removesuffix(")").split(",") if word.strip()]
        if len(given) != len(value.parameters):
            forms = (f"a zone of {p.type.name}" if p.type.many else p.type.name for p in value.parameters)
            raise UsageFault(f"write it as {value.name}({', '.join(forms)})")
        pairs = list(zip(given, value.parameters, strict=True))
        cells = [self._cell(word, parameter.type) for word, parameter in pairs if not parameter.type.many]
        lists = {parameter: self._cards(word, parameter.type) for word, parameter in pairs if parameter.type.many}
        found = self._value(self.viewer, value, cells, acting, lists)
        label = f"{value.name}({', '.join(given)})" if lists else found.label
        return found._replace(label=f"Player {acting}.{label}" if acting else label)

    def _value_called(self, name: str) -> checked.Value:
        values = self.game.rules.values
        value = values.get(name) or values.get(name.lower())
        if value is None or value.formula.type.many:
            known = [other.name for other in values.values() if not other.formula.type.many]
            known += [counter.name for counter in self.game.plan.layout.counters]
            raise UsageFault(f"`{name}` is not a single value or a counter of these rules. {suggest(name, known)}")
        return value

    def _seat(self, word: str) -> int | None:
        if not (match := re.fullmatch(r"(?:seat|player|p)[ (]*(\d{1,9})[ )]*", word, re.IGNORECASE)):
            return self.own_seat if word.casefold() == "player" else None
        if not 1 <= int(match[1]) <= self.players:
            raise UsageFault(f"there is no seat {match[1]}")
        return int(match[1])

    def _cell(self, word: str, type: Type) -> int:
        seat = self._seat(word) if type.base is Base.PLAYER else None
        cell = seat - 1 if seat else self.naming.cell(word, type)
        if cell is None or (type.base is Base.PLAYER and cell >= self.players):
            raise UsageFault(f"`{word}` is not {type}")
        return cell

    def _holdings(self, owner: str, name: str) -> Iterator[tuple[checked.Holding, int]]:
        """The zones and counters that the words could mean, each with its owner's number."""
        for holding in self.game.rules.holdings:
            if holding.name.rpartition(".")[2] != re.sub(r"\s+", "_", name.lower()):
                continue
            if owned_by_player(holding):
                if seat := self._seat(owner) if owner else self.own_seat:
                    yield holding, seat - 1
            elif holding.owner:
                cells = (self.naming.cell(each, holding.owner) for each in (owner, f"Player {self.own_seat}'s {owner}"))
                yield from ((holding, cell) for cell in cells if cell is not None)
            elif not holding.owner and not owner:
                yield holding, 0

    def _cards(self, words: str, type: Type) -> list[int]:
        for zone, owner in self._holdings(*_split(words)):
            for spot in self.viewer.spots:
                found = spot.zone.name, spot.zone.owner, spot.owner, spot.zone.type
                if found == (zone.name, zone.owner, owner, type.item):
                    if zone.visibility != "visible" and spot.zone.shape == "zone":
                        return sorted(spot.cards, key=spot.known.__contains__)  # a hidden card is met first
                    return spot.cards
        raise UsageFault(f"`{words}` is not a zone of {type.name}")

    # Counters and figures

    def _counter(self, owner: str, name: str) -> Explanation | None:
        for counter, number in self._holdings(owner, name):
            if isinstance(counter, checked.Counter):
                whose = f"{self.naming.text(number, counter.owner)}." if counter.owner else ""
                view = self.viewer.counter(counter, number)
                step = self._step("counter", whose + counter.name.rpartition(".")[2], view.text, counter.place)
                return step._replace(is_number=view.type == "number" and view.value is not None)
        return None

    def _figure(self, card: str, name: str) -> Explanation:
        for card_type in self.game.schema.card_types.values():
            type = Type(Base.CARD, card_type.name)
            if (cell := self.naming.cell(card, type)) is None:
                continue
            figure = card_type.fields.get(name.strip().lower())
            if figure is None:
                raise UsageFault(f"{card} has no figure `{name}`. {suggest(name, card_type.fields)}")
            if figure in self.game.rules.changed_fields:
                return self._value(self.viewer, self.game.rules.changed_fields[figure], [cell])
            view = self.viewer.card(cell, type)
            text = Faces(self.game.schema, self.game.cards).text(view.printed[figure.name], figure.type)
            return self._step("figure", f"{view.name}.{figure.name}", printable(text), self._place(cell, type))
        raise UsageFault(f"there is no card `{card}`. {suggest(card, self.naming.titles, 'Use its id.')}")

    def _place(self, card: int, type: Type) -> Place:
        if self.game.sources.cards:  # a save's own copy of the cards, which the designer never saw
            return self.game.schema.card_types[type.name].place
        return self.game.plan.tables.pieces[type.name][card].card.place

    def _step(self, kind: str, label: str, result: str, place: Place, *steps: Explanation) -> Explanation:
        distinct = [step for number, step in enumerate(steps) if step not in steps[:number]]
        return Explanation(kind, label, result, place, self.game.report.source(place).strip(), distinct)

    # Values

    def _value(
        self,
        viewer: Viewer,
        value: checked.Value,
        arguments: Sequence[int] = (),
        acting: int | None = None,
        lists: Mapping[checked.Variable, list[int]] | None = None,
    ) -> Explanation:
        run = Run(self.game, viewer.cells, Channel.READS | Channel.SECRETS)
        notes: Notes = []
        if acting := acting or viewer.seat:
            run.cells[SEAT.start] = acting - 1
        for parameter, items in (lists or {}).items():
            length, room = self.game.plan.parameter_buffers[parameter]
            run.scratch[length.start] = len(items)
            run.scratch[room.start : room.start + len(items)] = self.game.backend.memory(items)
        meanings = self.game.plan.sites
        result = run.call(
            function_of(value), *arguments, listener=lambda site, words: notes.append((meanings[site], words))
        )
        dark = run.scratch[DARK.start] & HIDDEN & viewer.eyes
        if dark or (result != FAULTED and not viewer.knows(result, value.formula.type)):
            return self._step("value", value.name, "?", value.place)  # even the steps would tell something
        if result != FAULTED:
            return self._tree(viewer, notes)
        fault = run.fault()
        if viewer is self.viewer and value.name in self.settlings():
            return self._settled(value.name)
        raise UsageFault(f"`{value.name}` cannot be worked out now: {fault.message} ({fault.place})")

    def _settled(self, name: str) -> Explanation:
        value, cells = self.game.rules.values[name], self.settlings().get(name)
        if cells is None:  # it was settled before a guess, whose history starts afresh
            return self._step("settled", name, "?", value.place)
        return self._value(Viewer(self.game, cells, self.viewer.seat), value)._replace(kind="settled")

    def _figure_read(self, viewer: Viewer, site: sites.FigureRead, card: int, cell: int) -> Explanation:
        name, place = self.naming.text(card, site.card), self._place(card, site.card)
        revealed = [field for field in self.game.rules.revealed if field.name == site.field]
        if revealed and not viewer.knows(card, site.card):  # the figure may be all that the seat knows of it
            name, place = "a hidden card", revealed[0].place
        return self._step("figure", f"{name}.{site.field}", self.naming.text(cell, site.type), place)

    def _tree(self, viewer: Viewer, notes: Notes) -> Explanation:
        def text(cell: int, type: Type) -> str:
            return self.naming.text(cell, type) if viewer.knows(cell, type) else "a hidden card"

        stack = [_Working()]
        granting = tuple(f"{value.name}(" for grants in self.game.rules.grants.values() for value in grants.values)
        for site, words in notes:
            step = None
            match site:
                case sites.Value():
                    given = ", ".join(map(text, words, site.parameters))
                    stack.append(_Working(f"{site.name}({given})" if given else site.name))
                case sites.Result():
                    done = stack.pop()
                    step = self._step("value", done.label, text(words[0], site.type), site.place, *done.steps)
                    step = step._replace(changeable=site.is_figure)
                    if len(stack) > 1 and done.label.startswith(granting) and not _has_a_change(step):
                        step = None  # that a card is no copy, and has its own traits, goes without saying
                case sites.Trying():
                    stack[-1].trying = []
                case sites.Applied():
                    tested, stack[-1].trying = stack[-1].trying or [], None
                    step = self._step("change", site.trait, text(words[0], site.type), site.place, *tested)
                case sites.Settled():
                    step = self._settled(site.name)._replace(result=text(words[0], site.type))
                case sites.FigureRead():
                    step = self._figure_read(viewer, site, *words)
                case sites.CounterRead():
                    label = f"{text(words[0], site.owner)}.{site.name}" if site.owner else site.name
                    step = self._step("counter", label, text(words[1], site.type), site.place)
                    step = step._replace(is_number=site.type.base is Base.NUMBER and words[1] != NOTHING)
            if step:
                (stack[-1].steps if stack[-1].trying is None else stack[-1].trying).append(step)
        return stack[0].steps[0]


def _has_a_change(step: Explanation) -> bool:
    return step.kind == "change" or any(map(_has_a_change, step.steps))
