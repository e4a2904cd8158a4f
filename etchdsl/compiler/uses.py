"""Go through the traits that one card has now: printed, copied or given, and not taken away."""

from collections.abc import Iterator
from contextlib import contextmanager

from etchdsl import limits
from etchdsl.compiler.code import Code, function_of
from etchdsl.language.checked import Basis, Grants, Trait
from etchdsl.language.types import Base, Type
from etchdsl.machine.instructions import NOTHING, Operand


@contextmanager
def each_use(
    code: Code,
    type: Type,
    card: Operand,
    traits: frozenset[str],
    basis: Basis = Basis.CHANGED,
    face: Operand | None = None,
) -> Iterator[tuple[Operand, int]]:
    """Yields the number of each use, and a label to jump to when done with it. `face` replaces the card's own."""
    b, grants = code.b, code.rules.grants.get(type.name) or Grants()
    face = code.face(card, type) if face is None else face
    if grants.model and basis >= Basis.COPIED:
        model = code.call(function_of(grants.model), card)
        face = b.select(b.eq(model, card), face, code.face(model, type))
    may_change = basis is Basis.CHANGED and any(set(grants.deciding(name)) - {grants.model} for name in traits)
    chain = code.tables.chain(type.name, traits, with_given=may_change)
    use = b.variable(b.load(chain.first, face))
    with b.loop() as loop:
        b.jump_if(use < 0, loop.done)
        if may_change:
            with b.count(0, _times(code, type, card, use, traits)) as (copy, copies):
                outer, code.copy_of_use = code.copy_of_use, copy
                yield use, copies.again
                code.copy_of_use = outer
        else:
            with b.block() as onward:
                yield use, onward
        use.set(b.load(chain.next, use))


def read(code: Code, type: Type, card: Operand, trait: Trait, position: int | None) -> Operand:
    """Whether a card has a trait, or else one of its figures. Numbers add up; of anything else, the first counts."""
    b = code.b
    adds_up = position is not None and trait.parameters[position].type.base is Base.NUMBER
    result = b.variable(0 if adds_up or position is None else NOTHING)
    with b.block() as found, each_use(code, type, card, frozenset([trait.name])) as (use, _):
        figure = 1 if position is None else b.load(code.tables.trait_argument(type.name, trait.name, position), use)
        result.set(b.max(b.min(result + figure, limits.NUMBER), -limits.NUMBER) if adds_up else figure)
        b.jump_unless(int(adds_up), found)
    return result


def _times(code: Code, type: Type, card: Operand, use: Operand, traits: frozenset[str]) -> Operand:
    b, grants, times = code.b, code.rules.grants[type.name], code.b.variable(1)
    with b.block() as known:
        for key, value in grants.given.items():
            if key[0] in traits:
                with b.when(b.eq(use, code.tables.given[type.name][key])):
                    times.set(code.call(function_of(value), card))
                    b.jump(known)
        for name in sorted(traits & grants.keeps.keys()):
            with b.when(b.eq(b.load(code.tables.trait_numbers(type.name), use), code.tables.trait_number(name))):
                times.set(code.call(function_of(grants.keeps[name]), card))
                b.jump(known)
        if "" in grants.keeps:
            times.set(code.call(function_of(grants.keeps[""]), card))
    return times
