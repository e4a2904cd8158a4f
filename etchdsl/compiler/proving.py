"""Lower the proofs of `language.proofs`: just after an answer, note what it shows of hidden cards."""

from collections.abc import Iterator
from contextlib import contextmanager

from etchdsl.compiler.secrets.proven import Proven, proofs_of
from etchdsl.compiler.subjects import Subjects
from etchdsl.language.proofs import Proof
from etchdsl.machine.instructions import CHANNELS, Operand, Reg
from etchdsl.machine.program import BLIND, FUEL, SEAT


def note_proofs(choice: Subjects, answer: Reg) -> None:
    code, b, proofs = choice.code, choice.b, proofs_of(choice.code.plan)
    if proofs.keys().isdisjoint(choice.branches):
        return
    with b.when(b.eq(b.load(BLIND), 0)), b.restoring(CHANNELS, FUEL, SEAT):
        b.store(CHANNELS, 0, 0)  # it is no part of the game, so it tells nobody and uses no fuel
        for entry, branch in enumerate(choice.branches):
            for proof in proofs.get(branch, []):
                is_given = b.eq(answer % len(choice.branches), entry)
                with b.when(is_given), code.binding(branch.variable, choice.subject(entry, answer)):
                    _note(choice, proof)


def _note(choice: Subjects, proof: Proof) -> None:
    code, b = choice.code, choice.b
    proven = Proven.of(code.plan, code.layout.stocks[proof.place.type.name])

    @contextmanager
    def attempt() -> Iterator[int]:
        """A formula may fault for a card that the rules would never have tried it on. That proves nothing."""
        with b.block() as failed:
            code.escape = failed
            yield failed
            code.escape = None

    def mark(card: Operand) -> None:
        passes = b.variable(int(proof.has))
        with attempt() as judged, code.binding(proof.card, card):
            with b.block() as fails:
                for test in proof.tests:
                    code.unless(test, fails)
                passes.set(1)
                b.jump(judged)
            passes.set(0)
        proven.mark(b, row, card, passes, proof.has)

    with attempt() as end:
        for case in proof.cases:
            code.unless(case, end)
        row = proven.row(b, proof.place.holding, code.owner(proof.place, end))
        proven.begin(b, row, proof.has)
        with b.count(0, proven.stock.size) as (card, _):
            mark(card)
