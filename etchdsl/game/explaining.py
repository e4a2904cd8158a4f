"""Show how a value came about."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from etchdsl.diagnostics import Place, UsageFault, suggest
from etchdsl.game.naming import figure_text
from etchdsl.game.notes import Notes, Words
from etchdsl.game.parts import Explanation
from etchdsl.game.views import Viewer
from etchdsl.language import checked
from etchdsl.language.types import Base, Type
from etchdsl.machine.instructions import FAULT_CULPRIT, FAULT_SITE, FAULTED
from etchdsl.machine.lowering import Site
from etchdsl.machine.lowering.expressions import function_of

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


class _Explainer:
    def __init__(self, state: State, seat: int | None) -> None:
        self.state, self.game, self.seat, self.naming = state, state.game, seat, state.game.naming

    def ask(self, words: str) -> Explanation:
        rules = self.game.rules
        if (owner_and_field := words.rpartition("."))[0] and "(" not in words:
            return self._figure(owner_and_field[0], owner_and_field[2])
        head, _, rest = words.partition("(")
        name = re.sub(r"\s+", "_", head.strip())
        value = rules.values.get(name) or rules.values.get(name.lower())
        if value is None or value.formula.type.many:
            singles = [other.name for other in rules.values.values() if not other.formula.type.many]
            raise UsageFault(f"`{name}` is not a single value of these rules. {suggest(name, singles)}")
        given = [word.strip() for word in rest.rstrip(") ").split(",") if word.strip()]
        if len(given) != len(value.parameters) or any(parameter.type.many for parameter in value.parameters):
            raise UsageFault(f"write it as {value.name}({', '.join(p.type.name for p in value.parameters)})")
        cells = [self._cell(word, parameter.type) for word, parameter in zip(given, value.parameters, strict=True)]
        return self._value(self.state.cells, value, cells)

    def _cell(self, word: str, type: Type) -> int:
        cell = self.naming.cell(word, type)
        if cell is None:
            raise UsageFault(f"`{word}` is not {type}")
        return cell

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
            view = Viewer(self.game, self.state.cells, self.seat).card(cell, type)
            place = self.game.plan.tables.pieces[type.name][cell].card.place
            return self._step("figure", f"{view.name}.{field.name}", figure_text(view.printed[field.name]), place)
        raise UsageFault(f"there is no card `{card}`. {suggest(card, self.naming.titles, 'Use its id.')}")

    def _step(self, kind: str, label: str, result: str, place: Place, *steps: Explanation) -> Explanation:
        distinct = [step for number, step in enumerate(steps) if step not in steps[:number]]
        return Explanation(kind, label, result, place, self.game.report.source(place).strip(), distinct)

    def _value(self, cells: list[int], value: checked.Value, arguments: list[int]) -> Explanation:
        viewer = Viewer(self.game, cells, self.seat)
        result, notes = viewer.work_out(function_of(value), *arguments, notes=_Trace)
        assert isinstance(notes, _Trace)
        if any(dark & viewer.eyes for _, _, dark in notes.trace):  # even the steps taken would tell something
            return self._step("value", value.name, "?", value.place)
        if result == FAULTED:
            scratch = self.game.scratch()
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
            if step:
                _, steps, trying = stack[-1]
                (trying[0] if trying else steps).append(step)
        return stack[0][1][0]
