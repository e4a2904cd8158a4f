"""Show how a value came about."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from etchdsl.cards.faces import Faces
from etchdsl.compiler import Site
from etchdsl.compiler.expressions import function_of
from etchdsl.compiler.layout import owned_by_player
from etchdsl.diagnostics import Place, UsageFault, printable, suggest
from etchdsl.game.notes import Notes, Words
from etchdsl.game.parts import Explanation
from etchdsl.game.views import Viewer
from etchdsl.language import checked
from etchdsl.language.types import Base, Type
from etchdsl.machine.instructions import FAULT_CULPRIT, FAULT_SITE, FAULTED, NOTHING
from etchdsl.machine.program import SEAT

if TYPE_CHECKING:
    from etchdsl.game.state import State


class _Trace(Notes):
    """Keeps each note, with the seats that could not have made its read."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.trace: list[tuple[Site, Words, int]] = []

    def __call__(self, number: int, words: Words) -> None:
        assert self.secrets
        self.trace.append((self.sites[number], words, self.secrets.read(self.sites[number], words)))


def explain(state: State, words: str, seat: int | None) -> Explanation:
    return _Explainer(state, seat).ask(words.strip())


def _split(words: str) -> tuple[str, str]:
    """Of "seat(2).life", the owner and the name. A dot between brackets does not count."""
    match = re.fullmatch(r"([^()]*(?:\([^().]*\))?)\.([^.()]*(?:\(.*)?)", words)
    return (match[1].strip(), match[2].strip()) if match else ("", words.strip())


class _Explainer:
    def __init__(self, state: State, seat: int | None) -> None:
        self.state, self.game, self.seat, self.naming = state, state.game, seat, state.game.naming
        self.viewer = Viewer(self.game, state.cells, seat)

    def ask(self, words: str) -> Explanation:
        rules = self.game.rules
        owner, name = _split(words)
        if counter := self._counter(owner, name):
            return counter
        acting = self._seat(owner) if owner else None
        if owner and not acting:
            return self._figure(owner, name)
        head, _, rest = (name if owner else words).partition("(")
        name = re.sub(r"\s+", "_", head.strip())
        value = rules.values.get(name) or rules.values.get(name.lower())
        if value is None or value.formula.type.many:
            singles = [other.name for other in rules.values.values() if not other.formula.type.many]
            known = [*singles, *(counter.name for counter in self.viewer.layout.counters)]
            raise UsageFault(f"`{name}` is not a single value or a counter of these rules. {suggest(name, known)}")
        given = [word.strip() for word in rest.strip().removesuffix(")").split(",") if word.strip()]
        if len(given) != len(value.parameters):
            forms = (f"a zone of {p.type.name}" if p.type.many else p.type.name for p in value.parameters)
            raise UsageFault(f"write it as {value.name}({', '.join(forms)})")
        pairs = list(zip(given, value.parameters, strict=True))
        cells = [self._cell(word, parameter.type) for word, parameter in pairs if not parameter.type.many]
        lists = {parameter: self._cards(word, parameter.type) for word, parameter in pairs if parameter.type.many}
        found = self._value(self.state.cells, value, cells, acting, lists)
        label = f"{value.name}({', '.join(given)})" if lists else found.label
        return found._replace(label=f"Player {acting}.{label}" if acting else label)

    def _seat(self, word: str) -> int | None:
        if not (match := re.fullmatch(r"(?:seat|player|p)[ (]*(\d{1,9})[ )]*", word, re.IGNORECASE)):
            return self._own_seat() if word.casefold() == "player" else None
        if not 1 <= int(match[1]) <= self.state.players:
            raise UsageFault(f"there is no seat {match[1]}")
        return int(match[1])

    def _own_seat(self) -> int:
        return self.seat or self.state.cells[SEAT.start] + 1

    def _cell(self, word: str, type: Type) -> int:
        seat = self._seat(word) if type.base is Base.PLAYER else None
        cell = seat - 1 if seat else self.naming.cell(word, type)
        if cell is None or (type.base is Base.PLAYER and cell >= self.state.players):
            raise UsageFault(f"`{word}` is not {type}")
        return cell

    def _holdings(self, owner: str, name: str) -> Iterator[tuple[checked.Holding, int]]:
        """The zones and counters that the words could mean, each with its owner's number."""
        for holding in self.game.rules.holdings:
            if holding.name.rpartition(".")[2] != re.sub(r"\s+", "_", name.lower()):
                continue
            if owned_by_player(holding):
                seat = self._seat(owner) if owner else self._own_seat()
                yield from [(holding, seat - 1)] if seat else []
            elif holding.owner and (cell := self.naming.cell(owner, holding.owner)) is not None:
                yield holding, cell
            elif not holding.owner and not owner:
                yield holding, 0

    def _counter(self, owner: str, name: str) -> Explanation | None:
        for counter, number in self._holdings(owner, name):
            if isinstance(counter, checked.Counter):
                whose = f"{self.naming.text(number, counter.owner)}." if counter.owner else ""
                label, view = whose + counter.name.rpartition(".")[2], self.viewer.counter(counter, number)
                step = self._step("counter", label, view.text, counter.place)
                return step._replace(is_number=view.type == "number" and view.value is not None)
        return None

    def _cards(self, words: str, type: Type) -> list[int]:
        for zone, number in self._holdings(*_split(words)):
            if isinstance(zone, checked.Zone) and zone.type.name == type.name:
                stock = self.viewer.layout.stocks[type.name]
                cards = self.viewer.cards_at(stock, stock.first_spot[zone] + number)
                if zone.shape == "zone":  # or their order would hint at the hidden ones
                    cards.sort(key=lambda card: self.viewer.knows(card, type))
                return cards
        raise UsageFault(f"`{words}` is not a zone of {type.name}")

    def _lies_among_hidden(self, viewer: Viewer, card: int, type: Type) -> bool:
        """Or is hidden itself. Which card of a hand comes first would tell something of the others."""
        stock = viewer.layout.stocks.get(type.name)
        if not stock or card < 0 or (spot := viewer.cells[stock.where.start + card]) < 0:
            return False
        unordered = stock.spots[spot][0].shape == "zone"
        return not all(viewer.knows(other, type) for other in (viewer.cards_at(stock, spot) if unordered else [card]))

    def _figure(self, card: str, name: str) -> Explanation:
        for card_type in self.game.schema.card_types.values():
            type = Type(Base.CARD, card_type.name)
            if (cell := self.naming.cell(card, type)) is None:
                continue
            field = card_type.fields.get(name.strip().lower())
            if field is None:
                raise UsageFault(f"{card} has no figure `{name}`. {suggest(name, card_type.fields)}")
            if field in self.game.rules.changed_fields:
                return self._value(self.state.cells, self.game.rules.changed_fields[field], [cell])
            view = self.viewer.card(cell, type)
            place = self.game.plan.tables.pieces[type.name][cell].card.place
            told = Faces(self.game.schema, self.game.cards).text(view.printed[field.name], field.type)
            return self._step("figure", f"{view.name}.{field.name}", printable(told), place)
        raise UsageFault(f"there is no card `{card}`. {suggest(card, self.naming.titles, 'Use its id.')}")

    def _step(self, kind: str, label: str, result: str, place: Place, *steps: Explanation) -> Explanation:
        distinct = [step for number, step in enumerate(steps) if step not in steps[:number]]
        return Explanation(kind, label, result, place, self.game.report.source(place).strip(), distinct)

    def _value(
        self,
        cells: list[int],
        value: checked.Value,
        arguments: list[int],
        acting: int | None = None,
        lists: dict[checked.Variable, list[int]] | None = None,
    ) -> Explanation:
        viewer, scratch = Viewer(self.game, cells, self.seat), self.game.scratch()
        for parameter, items in (lists or {}).items():
            length, room = self.game.plan.parameter_buffers[parameter]
            scratch[length.start], scratch[room.start : room.start + len(items)] = len(items), items
        result, notes = viewer.work_out(function_of(value), *arguments, notes=_Trace, acting=acting)
        assert isinstance(notes, _Trace)
        hidden = result != FAULTED and self._lies_among_hidden(viewer, result, value.formula.type)
        if hidden or any(dark & viewer.eyes for _, _, dark in notes.trace):  # even the steps would tell something
            return self._step("value", value.name, "?", value.place)
        if result == FAULTED:
            fault = self.game.fault(scratch[FAULT_SITE.start], scratch[FAULT_CULPRIT.start])
            if cells is self.state.cells and value in self.state.settlings():
                return self._settled(value)
            raise UsageFault(f"`{value.name}` cannot be worked out now: {fault.message} ({fault.place})")
        return self._tree(viewer, notes.trace)

    def _settled(self, value: checked.Value) -> Explanation:
        return self._value(self.state.settlings()[value], value, [])._replace(kind="settled")

    def _tree(self, viewer: Viewer, trace: list[tuple[Site, Words, int]]) -> Explanation:
        def text(cell: int, type: Type) -> str:
            return self.naming.text(cell, type) if viewer.knows(cell, type) else "a hidden card"

        # For each value in progress: its label, its steps, and the steps of the change that is being tried.
        stack: list[tuple[str, list[Explanation], list[list[Explanation]]]] = [("", [], [])]
        for site, words, _ in trace:
            step = None
            match site.kind:
                case "value":
                    singles = [parameter for parameter in site.about.parameters if not parameter.type.many]
                    given = ", ".join(text(cell, p.type) for cell, p in zip(words, singles, strict=True))
                    stack.append((f"{site.about.name}({given})" if given else site.about.name, [], []))
                case "result":
                    label, steps, _ = stack.pop()
                    step = self._step("value", label, text(words[0], site.about.formula.type), site.place, *steps)
                    step = step._replace(changeable=site.about in self.game.rules.changed_fields.values())
                case "trying":
                    stack[-1][2][:] = [[]]
                case "changed":
                    result = text(words[0], site.about.formula.type)
                    step = self._step("change", site.name, result, site.place, *stack[-1][2].pop())
                case "settled":
                    step = self._settled(site.about)
                case "figure" if site.type and site.type.base is Base.CARD and not site.about[0].type.many:
                    field, place = site.about[0], self.game.plan.tables.pieces[site.type.name][words[0]].card.place
                    label = f"{self.naming.text(words[0], site.type)}.{field.name}"
                    step = self._step("figure", label, self.naming.text(words[1], field.type), place)
                case "counter":
                    counter: checked.Counter = site.about
                    label = f"{text(words[0], counter.owner)}.{counter.name}" if counter.owner else counter.name
                    step = self._step("counter", label, text(words[1], counter.type), counter.place)
                    step = step._replace(is_number=counter.type.base is Base.NUMBER and words[1] != NOTHING)
            if step:
                _, steps, trying = stack[-1]
                (trying[0] if trying else steps).append(step)
        return stack[0][1][0]
