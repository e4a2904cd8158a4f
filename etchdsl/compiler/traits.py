"""Find where a trait is in force."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from etchdsl.compiler import sites
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.secrets import masks
from etchdsl.language.checked import Trait
from etchdsl.language.types import Type
from etchdsl.machine.instructions import NOTHING, Operand
from etchdsl.machine.program import Channel

# Writes what the trait does. It gets the card, the number of the trait's use on it, and a label to jump to when done.
Clause = Callable[[Operand, Operand, int], None]


@contextmanager
def each_use(code: Expressions, type: Type, face: Operand, traits: frozenset[str]) -> Iterator[tuple[Operand, int]]:
    b, chain = code.b, code.tables.chain(type.name, traits)
    use = b.variable(b.load(chain.first, face))
    with b.loop() as loop:
        b.jump_if(use < 0, loop.done)
        with b.block() as onward:
            yield use, onward
        use.set(b.load(chain.next, use))


@contextmanager
def carried_by(code: Expressions, trait: Trait, card: Operand, use: Operand, slot: int = -1) -> Iterator[None]:
    """Inside, `this` and the trait's own figures have their meaning. `slot` is that of `this`."""
    with code.binding(None, 0):
        if trait.this:
            for position, parameter in enumerate(trait.parameters):
                column = code.tables.trait_argument(trait.this.type.name, trait.name, position)
                code.names[parameter] = code.b.load(column, use)
            code.slots[trait.this] = slot
            code.names[trait.this] = code.keep(card, trait.this)
        yield


def if_carried(code: Expressions, trait: Trait, card: Operand, clause: Clause, face: Operand | None = None) -> None:
    """Write the clause for each use of the trait on a card's face, by default the one that it shows now."""
    assert trait.this
    face = code.face(card, trait.this.type) if face is None else face
    with (
        each_use(code, trait.this.type, face, frozenset([trait.name])) as (use, onward),
        carried_by(code, trait, card, use),
    ):
        clause(card, use, onward)


def wherever_in_force(code: Expressions, trait: Trait, clause: Clause) -> None:
    b, this = code.b, trait.this
    if this is None:
        with b.when(b.load(code.layout.counters[trait.option]) if trait.option else 1) as end:
            clause(NOTHING, 0, end)
        return

    for force, (card_cell, face_cell) in code.layout.forces.items():
        if code.rules.covers(force, trait):
            if code.secrecy.is_secret(force):
                code.track(masks.recall, code.layout.slot(force))
            with b.when((face := b.load(face_cell)) >= 0):
                if_carried(code, trait, b.load(card_cell), clause, face)
    for standing in code.rules.standing_forces:
        cards = standing.formula
        if code.rules.covers(standing, trait) and cards.type.many:
            carriers = code.sieve(code.tables.carriers(this.type.name, trait.name), this.type, 0)
            with code.each(cards, (carriers,)) as (card, _):
                code.peek_at_item(card, cards)
                if_carried(code, trait, card, clause)
        elif code.rules.covers(standing, trait):
            with b.block() as absent:
                code.peek(single := code.get(cards, absent), cards)
                if_carried(code, trait, single, clause)


def acted(code: Expressions, trait: Trait, card: Operand) -> None:
    code.note(Channel.CHOICES, sites.Acted(trait.place, trait.name, trait.this.type if trait.this else None), card)
