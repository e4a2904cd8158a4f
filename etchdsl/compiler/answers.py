"""How the answers to one choice are written as numbers."""

from typing import NamedTuple

from etchdsl import limits
from etchdsl.compiler import sites
from etchdsl.compiler.plan import Plan
from etchdsl.diagnostics import Diagnostic, Faults
from etchdsl.language import checked
from etchdsl.language.checked import Branch, Expr
from etchdsl.machine.instructions import Operand


class Alternative(NamedTuple):
    branch: Branch
    offer: checked.Offer | None = None


class Coding(NamedTuple):
    """An answer packs its subject, an offering card, the trait's use on that card and the entry into one number."""

    menu: checked.Menu
    entries: list[Alternative]
    cards: int
    uses: int

    @property
    def subjects(self) -> int:
        """How many there is room for, as a power of two."""
        return 1 << 61 - self.span.bit_length()

    @property
    def span(self) -> int:
        """How many answers there are to each subject."""
        return self.cards * self.uses * len(self.entries)

    def _bias(self, entry: int) -> int:
        variable = self.entries[entry].branch.variable
        return sites.bias(variable.type if variable else None)

    def pack(self, entry: int, subject: Operand, card: Operand, use: Operand) -> Operand:
        return (((subject + self._bias(entry)) * self.cards + card) * self.uses + use) * len(self.entries) + entry

    def subject(self, entry: int, answer: Operand) -> Operand:
        return answer // self.span - self._bias(entry)

    def carrier(self, answer: Operand) -> tuple[Operand, Operand]:
        rest = answer // len(self.entries)
        return rest // self.uses % self.cards, rest % self.uses


def coding_of(plan: Plan, menu: checked.Menu) -> Coding:
    offers = plan.rules.offers.get(menu.label or "", [])
    entries = [Alternative(offer.branch, offer) for offer in offers]
    # What traits offer comes after the menu's lists, and before a closing plain answer such as "Pass".
    last = len(menu.branches) - (len(menu.branches) > 1 and menu.branches[-1].variable is None)
    entries = [*map(Alternative, menu.branches[:last]), *entries, *map(Alternative, menu.branches[last:])]
    carriers = [offer.trait.this.type for offer in offers if offer.trait.this]
    cards = max([1, *map(plan.tables.size, carriers)])
    uses = max([1, *(len(plan.tables.uses[type.name]) for type in carriers)])
    uses = max(uses, limits.WAITING) if any(offer.trait.lasting for offer in offers) else uses
    if cards * uses * len(entries) > 2**31:
        raise Faults([Diagnostic(menu.place, "too many cards offer answers to this choice", "Use fewer cards.")])
    return Coding(menu, entries, cards, uses)


def site_of(plan: Plan, coding: Coding) -> sites.Choice:
    options = tuple(_option(plan, coding, branch, offer) for branch, offer in coding.entries)
    return sites.Choice(
        coding.menu.place, coding.menu.prompt.raw, options, coding.cards, coding.uses, coding.menu.secret
    )


def _option(plan: Plan, coding: Coding, branch: Branch, offer: checked.Offer | None) -> sites.Option:
    subject, carrier = branch.variable, offer.trait.this if offer else None
    parts = branch.variables if branch.is_compound else []
    roles = [subject, carrier, *parts]

    def in_key(part: str | Expr) -> str | int:
        if isinstance(part, checked.Local) and part.variable in roles:
            return roles.index(part.variable)
        return part if isinstance(part, str) else "_"

    return sites.Option(
        text=branch.text.raw,
        key=tuple(map(in_key, branch.text.parts)),
        role=subject.name if subject else branch.label,
        subject=subject.type if subject else None,
        named=bool(subject and subject.named),
        trait=offer.trait.name if offer else None,
        carrier=carrier.type if carrier else None,
        by_place=not offer and plan.secrecy.by_place(branch),
        bare=not plan.secrecy.publicity.is_narrated(branch, [each.branch for each in coding.entries]),
        parts=tuple(part.type for part in parts),
        parts_named=tuple(part.named for part in parts),
    )
