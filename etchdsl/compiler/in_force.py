"""Lower the list of what is in force, as one seat may know it: variants, traits for a phase, and lasting effects."""

import re

from etchdsl.cards.wording import agreeing, sentence_case, words
from etchdsl.compiler import entries, sites
from etchdsl.compiler.code import Code
from etchdsl.compiler.layout import Cell
from etchdsl.compiler.pasts import MOVED
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.secrets import masks
from etchdsl.language import checked, notation
from etchdsl.language.secrecy import waiting
from etchdsl.language.types import Base, Type
from etchdsl.machine.instructions import NOTHING, Function, Operand
from etchdsl.machine.program import Channel


def write(plan: Plan, name: str) -> Function:
    code = Code(plan, name, 1)
    b, layout = code.b, plan.layout
    for trait in plan.rules.traits.values():
        if trait.option:
            with b.when(b.load(layout.counters[trait.option])):
                code.note(Channel.TEXT, sites.Text(trait.place, (_text_of(plan, trait),)))
                code.note(Channel.TEXT, sites.InForce(trait.name))
    for force, held in layout.forces.items():
        dark = _in_the_dark(code, b.load(layout.slots, layout.slot(force))) if plan.secrecy.is_secret(force) else 0
        with b.count(0, held.cards.size) as (index, _):
            card, type = b.load(held.cards, index), force.carrier.type
            with b.when(b.ne(card, NOTHING) & b.eq((dark | _unseen(code, card, type)) & b.parameters[0], 0)):
                code.note(Channel.TEXT, sites.Forced(type, force.family), card, b.load(held.faces, index))
    with entries.each_entry(b, plan) as (entry, _):
        for number, reaction in enumerate(layout.reactions):
            if reaction.effect and not plan.secrecy.is_secret(waiting(reaction)):
                with b.when(b.eq(b.load(layout.queue, entry + Cell.REACTION), number)) as untold:
                    _lasting(code, reaction, entry, untold)
    return b.finish()


def _in_the_dark(code: Code, mask: Operand) -> Operand:
    return code.b.call(masks.lapsed(code.plan), mask) & masks.HIDDEN


def _unseen(code: Code, cell: Operand, type: Type) -> Operand:
    stock = code.layout.stocks.get(type.name)
    return code.b.call(masks.unseen(code.plan, stock), cell) if stock else 0


def _lasting(code: Code, reaction: checked.Reaction, entry: Operand, untold: int) -> None:
    b, plan, kept = code.b, code.plan, dict[checked.Variable, tuple[Operand, Operand]]()
    unknown: Operand = 0
    for position, name in list(enumerate(reaction.parameters))[reaction.brought :]:
        cell = b.load(plan.layout.queue, entry + Cell.NAMES + position)
        dark = 0 if name.any_copy else _unseen(code, cell, name.type)
        if plan.secrecy.is_secret(name) and plan.secrecy.needs_replay:
            dark = dark | _in_the_dark(code, b.load(plan.layout.queue_words, entry + Cell.NAMES + position))
        elif plan.secrecy.is_secret(name):
            dark = masks.HIDDEN
        kept[name], unknown = (cell, dark), unknown | dark
        if name in reaction.subjects:
            has_moved = b.ne(entries.marks(b, plan, entry, position) & MOVED, 0)
            b.jump_if(has_moved & b.eq(b.parameters[0] & dark, 0), untold)
    if reaction.shows_on_cards:
        b.jump_unless(b.parameters[0] & unknown, untold)
    parts = _wording(plan, reaction)
    for name in (part for part in parts if not isinstance(part, str)):
        code.note(Channel.TEXT, sites.Opened(name.type, True))
        code.note(Channel.TEXT, sites.Item(), kept[name][0], 0, 0)
        code.note(Channel.TEXT, sites.Filled(), 1, kept[name][1])
    place = reaction.place
    code.note(Channel.TEXT, sites.Text(place, tuple(part if isinstance(part, str) else place for part in parts)))
    code.note(Channel.TEXT, sites.InForce("lasting"))


def _text_of(plan: Plan, trait: checked.Trait) -> str:
    return agreeing(notation.plain(trait.text, plan.rules.schema.icons))


def _wording(plan: Plan, reaction: checked.Reaction) -> list[str | checked.Variable]:
    """The block's own words, with a hole for each name that it took along, as in "increase Wolf's attack by 2".

    Words with brackets do not read as a sentence, so they give way to the text of their trait.
    """
    assert reaction.effect
    names = {name.name: name for name in reaction.parameters[reaction.brought :]}
    written, trait = reaction.effect.text, plan.rules.traits.get(reaction.effect.name)
    parts: list[str | checked.Variable] = []
    if "(" in written and trait and trait.text and not trait.parameters and trait.name not in plan.rules.routines:
        parts.append(_text_of(plan, trait))
    else:
        written = re.sub(r"^until (?=\w+ (?:begins|ends))", "until the ", written)
        written = re.sub(r"^until your ", "until you." if "you" in names else "until its player's ", written)
        for model in (name for name in names.values() if name.any_copy and name.name not in written):
            written = re.sub(r"(?<= a copy of ).*", model.name, written)
        any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        for at, piece in enumerate(re.split(rf"(?<![\w.{{])\{{?({any_name})(?!\w)\}}?", sentence_case(written))):
            parts.append(names[piece] if at % 2 else words(re.sub(r"^\.(?=\w)", "'s ", piece)))
    others = [name for name in names.values() if name not in parts and name.type.base in (Base.CARD, Base.PLAYER)]
    listed = [part for name in others for part in (", ", name)][1:]
    return [*parts, " (", *listed, ")"] if listed else parts
