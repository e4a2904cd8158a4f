"""Lower the strategies that a designer dictates: each narrows MENU, just before its seat is asked.

Only a search sets STRATEGY, so a strategy reads guesses and never the real position.
"""

from collections.abc import Callable

from etchdsl import limits
from etchdsl.compiler.code import HIGHEST, Binding
from etchdsl.compiler.subjects import Subjects
from etchdsl.language.checked import Wish
from etchdsl.machine.instructions import Operand, Reg
from etchdsl.machine.program import MENU, SEAT, STRATEGY


def setting(number: Operand, seat: Operand) -> Operand:
    """The value of STRATEGY for a seat that follows one, by its place in the rules from 1."""
    return number * limits.SEATS + seat


def narrow(choice: Subjects, size: Reg) -> None:
    """MENU holds `size` answers, before and after."""
    b = choice.b
    for number, strategy in enumerate(choice.code.rules.strategies.values(), 1):
        keys = {(choice.menu.place, *branch.key) for branch in choice.branches}
        if wishes := [wish for wish in strategy.wishes if not wish.answers.isdisjoint(keys)]:
            with b.when(b.eq(b.load(STRATEGY), setting(number, b.load(SEAT)))):
                _Narrowing(choice, wishes, size).write()


class _Narrowing:
    """Each wish gives each answer a mark. The first wish counts most, and the answers with the best marks stay."""

    def __init__(self, choice: Subjects, wishes: list[Wish], size: Reg) -> None:
        self.choice, self.code, self.b, self.wishes, self.size = choice, choice.code, choice.b, wishes, size
        self.best = [self.b.variable(-HIGHEST) for _ in wishes]
        self.met, self.kept = self.b.variable(0), self.b.variable(0)

    def write(self) -> None:
        self.choice.each_entry(self._entry)
        self.size.set(self.b.select(self.kept, self.kept, self.size))

    def _entry(self, entry: int, card: Operand, use: Operand) -> None:
        """The lists are walked again, in the order of MENU, passing over what was refused."""
        b = self.b
        with self.choice.each_subject(entry) as (_, subject, skip):
            answer = self.choice.coding.pack(entry, subject, card, use)
            b.jump_unless(self.met < self.size, skip)
            b.jump_if(b.ne(b.load(MENU, self.met), answer), skip)
            self.met.set(self.met + 1)
            marks = [self._mark(wish, entry, card) for wish in self.wishes]
            with b.block() as compared:
                for mark, best in zip(marks, self.best, strict=True):
                    b.jump_if(mark < best, skip)
                    with b.when(mark > best):
                        self.kept.set(0)
                        b.jump(compared)
            for mark, best in zip(marks, self.best, strict=True):
                best.set(mark)
            b.store(MENU, self.kept, answer)
            self.kept.set(self.kept + 1)

    def _mark(self, wish: Wish, entry: int, card: Operand) -> Reg:
        code, b = self.code, self.b
        mark = b.variable(-HIGHEST if wish.measure else 0)

        def judge(thing: Binding) -> None:
            with b.block() as unmet, code.binding(wish.it, thing):
                for test in wish.tests:
                    code.unless(test, unmet)
                if wish.measure:
                    mark.set(code.get(wish.measure, unmet) * (-1 if wish.lowest else 1))
                else:
                    mark.set(-1 if wish.never else 1)

        branch = self.choice.branches[entry]
        if (self.choice.menu.place, *branch.key) in wish.answers:
            if wish.of_any_part:
                self._each_part(wish, entry, card, judge)
            else:
                judge(code.names[branch.variables[0]] if wish.it else 0)
        return mark

    def _each_part(self, wish: Wish, entry: int, card: Operand, visit: Callable[[Binding], None]) -> None:
        """All that an answer is about, with the card that offers it, if it is of the wish's type."""
        assert wish.it
        branch, offer = self.choice.coding.entries[entry]
        parts = [(variable, self.code.names[variable]) for variable in branch.variables]
        if offer and offer.trait.this:
            parts.append((offer.trait.this, card))
        for part in (part for variable, part in parts if variable.type.name == wish.it.type.name):
            with self.code.each_thing(part) as thing:
                visit(thing)
