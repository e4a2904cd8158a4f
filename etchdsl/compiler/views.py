"""Lower what a seat sees of a position. Each function only makes notes.

`eyes` is the seat's bit. It is -1 for an onlooker, who knows what all know, and 0 to see everything.

    view veil(eyes)               Readies a copy of the position for the others. See `knowledge.veil`.
    view zones(eyes)              Each Zone with its Cards.
    view counters(eyes)           Each Counter, but for the options and those on cards.
    view counter NAME(eyes, owner)
    view card TYPE(eyes, card)    Its Face, each Changed figure, any Model with the traits Carried, and each Counter.
    view back TYPE(eyes, card)    Of a hidden card that is known by its place: each Figure and Counter.
    view knows TYPE(eyes, card)   Gives whether the seat knows the card.
    view in force(eyes)           Each InForce and Forced. See `in_force`.
    view lost(eyes)               Gives whether it does not know how play came here.
"""

from functools import partial

from etchdsl.compiler import in_force, sites
from etchdsl.compiler.code import Code, function_of
from etchdsl.compiler.layout import Stock, start_of
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.secrets import knowledge, masks
from etchdsl.compiler.stocks import each_card
from etchdsl.compiler.uses import each_use
from etchdsl.language.checked import Counter
from etchdsl.language.types import Base, Type
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import FAULTED, Function, Op, Operand
from etchdsl.machine.program import DARK, Channel

VEIL, ZONES, COUNTERS = "view veil", "view zones", "view counters"
IN_FORCE, LOST = "view in force", "view lost"


def card_function(card_type: str) -> str:
    return f"view card {card_type}"


def back_function(card_type: str) -> str:
    return f"view back {card_type}"


def knows_function(card_type: str) -> str:
    return f"view knows {card_type}"


def counter_function(counter: Counter) -> str:
    return f"view counter {counter.owner.name if counter.owner else ''}.{counter.name}"


def write_all(plan: Plan) -> None:
    plan.want(VEIL, partial(_veil, plan))
    for stock in plan.layout.stocks.values():
        plan.want(back_function(stock.name), partial(_back, plan, stock))
    plan.want(IN_FORCE, partial(in_force.write, plan))
    plan.want(LOST, partial(_lost, plan))
    plan.want(ZONES, partial(_zones, plan))
    plan.want(COUNTERS, partial(_counters, plan))
    for card_type in plan.tables.pieces:
        type = Type(Base.CARD, card_type)
        plan.want(card_function(card_type), partial(_card, plan, type))
        plan.want(knows_function(card_type), partial(_write_knows, plan, type))
    for counter in plan.layout.counters:
        plan.want(counter_function(counter), partial(_counter, plan, counter))


def _veil(plan: Plan, name: str) -> Function:
    code = Code(plan, name, 1)
    if plan.rules.has_secret:
        code.b.call(knowledge.veil(plan), code.b.parameters[0])
    return code.b.finish()


def _lost(plan: Plan, name: str) -> Function:
    b = Builder(name, 1)
    return b.finish(b.ne(masks.adrift(plan, b) & b.parameters[0], 0))


def _back(plan: Plan, stock: Stock, name: str) -> Function:
    code = Code(plan, name, 2)
    b, (eyes, card) = code.b, code.b.parameters
    for field, told in stock.told.items():
        with b.when(b.eq(masks.everyone(b) & ~b.load(told, card) & eyes, 0)):
            figure = b.load(plan.tables.column(field), card)
            code.note(Channel.TEXT, sites.Figure(field.name, field.type), figure)
    for field, ruled_out in stock.ruled_out.items():
        with b.bits(b.load(ruled_out, card)) as (bit, _):
            code.note(Channel.TEXT, sites.RuledOut(field.name, field.type), bit + (field.least or 0))
    for counter in (counter for counter in plan.layout.card_counters(stock.name) if not counter.stays):
        b.call(counter_function(counter), eyes, card)
    return b.finish()


def _write_knows(plan: Plan, type: Type, name: str) -> Function:
    code = Code(plan, name, 2)
    return code.b.finish(_knows(code, code.b.parameters[1], type))


def _knows(code: Code, card: Operand, type: Type) -> Operand:
    b, stock = code.b, code.layout.stocks.get(type.name)
    return b.eq(b.call(masks.unseen(code.plan, stock), card) & b.parameters[0], 0) if stock else 1


def _zones(plan: Plan, name: str) -> Function:
    code = Code(plan, name, 1)
    b = code.b

    def tell(stock: Stock, spot: Operand, card: Operand) -> None:
        # Behind the veil, a place may still list a card that the seat has since taken from it.
        known = _knows(code, card, stock.zones[0].type) & b.eq(b.load(stock.where, card), spot)
        code.note(Channel.TEXT, sites.Card(), card, known, b.load(stock.facing, card) if stock.facing else 0)

    for stock in plan.layout.stocks.values():
        for zone in stock.zones:
            site = sites.Zone(zone.name, zone.type.item, zone.owner, zone.shape, zone.visibility)
            with b.count(0, code.population(zone.owner) if zone.owner else 1) as (owner, _):
                spot = owner + stock.first_spot[zone]
                code.note(Channel.TEXT, site, owner)
                each_card(b, stock, spot, partial(tell, stock, spot))
    return b.finish()


def _counter(plan: Plan, counter: Counter, name: str) -> Function:
    code = Code(plan, name, 2)
    b, (eyes, owner) = code.b, code.b.parameters
    value = b.load(code.layout.counters[counter], owner)
    hidden = b.ne(b.call(masks.unshown(code.plan, counter), owner) & eyes, 0)
    site = sites.Counter(counter.name, counter.type, counter.owner, start_of(counter))
    code.note(Channel.TEXT, site, owner, value, hidden, b.eq(_knows(code, value, counter.type), 0))
    return b.finish()


def _counters(plan: Plan, name: str) -> Function:
    code = Code(plan, name, 1)
    for counter in plan.layout.counters:
        if not counter.is_option and not (counter.owner and counter.owner.base is Base.CARD):
            with code.b.count(0, code.population(counter.owner) if counter.owner else 1) as (owner, _):
                code.b.call(counter_function(counter), code.b.parameters[0], owner)
    return code.b.finish()


def _card(plan: Plan, type: Type, name: str) -> Function:
    """Of a card that the seat can name but not see, it tells nothing."""
    code = Code(plan, name, 2)
    b, (eyes, card) = code.b, code.b.parameters
    with b.when(_knows(code, card, type)):
        stock = plan.layout.stocks.get(type.name)
        level = code.level(card, type) if plan.tables.levels(type.name) else 0
        facing = b.load(stock.facing, card) if stock and stock.facing else 0
        code.note(Channel.TEXT, sites.Face(), level, facing)
        for field, value in plan.rules.changed_fields.items():
            if value.parameters[0].type.name == type.name and field.type.base is not Base.GROUP and not field.type.many:
                b.store(DARK, 0, 0)
                figure = b.result(Op.TRY, (card,), function_of(value))
                with b.when(b.ne(figure, FAULTED) & b.eq(b.load(DARK) & masks.HIDDEN & eyes, 0)):
                    code.note(Channel.TEXT, sites.Changed(field.name, field.type), figure)
        if type.name in plan.rules.grants:
            traits = plan.want(f"view traits {type.name}", partial(_traits, plan, type))
            b.store(DARK, 0, 0)
            tried = b.result(Op.TRY, (card, 0), traits)
            with b.when(b.ne(tried, FAULTED) & b.eq(b.load(DARK) & masks.HIDDEN & eyes, 0)):
                b.call(traits, card, 1)
        for counter in plan.layout.card_counters(type.name):
            b.call(counter_function(counter), eyes, card)
    return b.finish()


def _traits(plan: Plan, type: Type, name: str) -> Function:
    """It is called once in silence, to see whether the seat may be told."""
    code = Code(plan, name, 2)
    b, (card, aloud), model = code.b, code.b.parameters, plan.rules.grants[type.name].model
    shown = b.call(function_of(model), card) if model else card
    with b.when(aloud):
        code.note(Channel.TEXT, sites.Model(), shown)
    with each_use(code, type, card, frozenset(use.name for use in plan.tables.uses[type.name])) as (use, onward):
        b.jump_unless(aloud, onward)
        code.note(Channel.TEXT, sites.Carried(), use)
    return b.finish()
