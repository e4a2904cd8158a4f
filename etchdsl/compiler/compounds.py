"""Answers that are about more than one thing: a combination, or one item from each of several lists.

The subject of such an answer is a hash of its things, so it means the same in every guess at the position.
Once it is given, the lists are walked again to find them. Its low bits hash only what those
hear who cannot see its cards.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import replace
from functools import partial

from etchdsl.compiler import sites
from etchdsl.compiler.arranging import Item
from etchdsl.compiler.blocks import Blocks
from etchdsl.compiler.code import Buffer, Mask
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.secrets import hearing
from etchdsl.compiler.secrets.diary import HEARD
from etchdsl.language.checked import Apply, Body, Branch, Expr, Figure, Over, Rules, Use, Variable
from etchdsl.language.effects import with_values
from etchdsl.language.formulas import unfiltered
from etchdsl.language.types import Base
from etchdsl.language.walk import Part
from etchdsl.machine.instructions import NOTHING, Operand
from etchdsl.machine.program import Channel


def chosen(code: Expressions, variable: Variable, source: Expr) -> Buffer:
    """Holds one part of the latest answer, until the next choice."""
    room = code.room_for_one(source) if variable.type.many else 1
    return code.plan.once(("chosen", variable), lambda: code.buffer(room))


def remember(code: Blocks, branch: Branch, keeper: Body) -> None:
    """Fill the slots of an answer's names. What is no card is heard also by those who cannot see the cards."""
    parts = zip(branch.variables, branch.sources, strict=True)
    for variable, source in sorted(parts, key=lambda part: _may_be_covered(code, part[0])):
        if _may_be_covered(code, variable):
            code.track(hearing.cover)
        remember_part(code, variable, chosen(code, variable, source), keeper)


def remember_part(code: Blocks, variable: Variable, things: Buffer, keeper: Body) -> None:
    b, slot = code.b, code.slot_for(variable, keeper)
    if not variable.type.many:
        code.remember(slot, b.load(things.items), variable.type, named=variable.named)
        return
    code.begin_picks(slot)
    code.add_pick(slot, NOTHING, variable)  # that it is empty may be a secret too
    with things.each(b) as (thing, _):
        code.add_pick(slot, thing, variable)


def _may_be_covered(code: Expressions, variable: Variable) -> bool:
    return not variable.named and code.hideable(variable.type) is not None


class Compound:
    def __init__(self, code: Expressions, branch: Branch, subjects: int) -> None:
        """`subjects` is a power of two: how many an answer has room for."""
        self.code, self.b, self.branch, self.subjects = code, code.b, branch, subjects
        self.chosen = {
            variable: chosen(code, variable, source)
            for variable, source in zip(branch.variables, branch.sources, strict=True)
        }
        self._alike = _types_with_like_copies(code, branch)

    @contextmanager
    def each(self, last: Expr) -> Iterator[tuple[Item, Operand, int]]:
        """With `last` for the last list. Yields its item, the subject, and the label that skips it."""
        code = self.code
        with ExitStack() as loops:
            for variable, source in zip(self.branch.variables, [*self.branch.sources[:-1], last], strict=True):
                lists = _of_any_copies(source, []) if source.type.name in self._alike and not variable.named else source
                item, loop = loops.enter_context(code.each_item(lists))
                loops.enter_context(code.binding(variable, item))
            yield item, self._subject(), loop.again

    def _subject(self) -> Operand:
        b, whole, heard = self.b, self.b.variable(0), self.b.variable(0)

        def mix(number: int, variable: Variable, thing: Operand) -> None:
            whole.set(b.hash(whole + number, thing))
            heard.set(b.hash(heard + number, 0 if _may_be_covered(self.code, variable) else thing))

        self._each_thing(mix)
        return (whole & ~(HEARD - 1) | heard & HEARD - 1) & self.subjects - 1

    def _each_thing(self, visit: Callable[[int, Variable, Operand], None], of_chosen: bool = False) -> None:
        for number, variable in enumerate(self.branch.variables):
            with self.code.each_thing(self.chosen[variable] if of_chosen else self.code.names[variable]) as thing:
                visit(number, variable, thing)

    def each_card(self, visit: Callable[[Operand, str], None], of_chosen: bool = False) -> None:
        """Of those that someone may not know, with the name of its type."""

        def if_hideable(_: int, variable: Variable, thing: Operand) -> None:
            if _may_be_covered(self.code, variable):
                visit(thing, variable.type.name)

        self._each_thing(if_hideable, of_chosen)

    def note(self, channel: Channel, answer: Operand) -> None:
        code = self.code
        with code.if_listening(channel):
            code.note(channel, sites.Parts(len(self.chosen)), answer)
            self._each_thing(lambda number, _, thing: code.note(channel, sites.Part(number), thing))

    def find(self, subject: Operand) -> None:
        code, b, last = self.code, self.b, self.branch.sources[-1]
        with b.block() as found, self.each(unfiltered(last)[0]) as (_, each, skip):
            b.jump_if(b.ne(each, subject), skip)
            for variable, kept in self.chosen.items():
                item = code.names[variable]
                assert not isinstance(item, Mask)
                code.replace(kept, item, last)
            b.jump(found)


def _of_any_copies(lists: Expr, conditions: list[object]) -> Expr:
    """The same lists, with one choice of copies in each combination. All else that they rest on joins `conditions`."""
    match lists:
        case Apply(operator="combinations"):
            return replace(lists, any_copy=True)
        case Apply(operator="items") if lists.type.many > 1:
            return replace(lists, arguments=[_of_any_copies(each, conditions) for each in lists.arguments])
        case Over(operator="where" | "sorted") if lists.type.many > 1:
            conditions.append(lists.item)
            return replace(lists, source=_of_any_copies(lists.source, conditions))
        case Over(operator="each") if lists.type.many > 1:
            conditions.append(lists.source)
            return replace(lists, item=_of_any_copies(lists.item, conditions))
        case Use() if lists.type.many > 1:
            conditions.append(lists.arguments)
            value = copy(lists.value)
            value.formula = _of_any_copies(value.formula, conditions)
            return replace(lists, value=value)
    conditions.append(lists)
    return lists


def _types_with_like_copies(code: Expressions, branch: Branch) -> set[str]:
    """The card types whose copies nothing in this choice, or after it, can tell apart."""
    rules = code.rules
    conditions: list[object] = [branch.requirements, rules.permits.get(branch.label or "")]
    for variable, source in zip(branch.variables, branch.sources, strict=True):
        if not variable.named:
            _of_any_copies(source, conditions)
    if rules.waiting or any(map(partial(_tells_copies_apart, rules), with_values(conditions))):
        return set()
    marked = {*rules.turned, *rules.first_owned, *rules.grants, *code.layout.faces}
    marked |= {force.carrier.type.name for force in rules.phase_forces}
    for counter in code.layout.counters:  # on such a card, or pointing at one
        marked |= {type.name for type in (counter.owner, None if counter.any_copy else counter.type) if type}
    return code.layout.stocks.keys() - marked


def _tells_copies_apart(rules: Rules, part: Part) -> bool:
    match part:
        case Apply(operator="is" | "is in"):
            return part.arguments[0].type.base is Base.CARD
        case Use():
            return bool(part.value.changes)
    return isinstance(part, Figure) and part.field in rules.changed_fields
