"""Lower `shuffle` and `roll`."""

from etchdsl.compiler import departures, sites, zones
from etchdsl.compiler.code import HIGHEST, Fault
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.lists import zone_of
from etchdsl.compiler.secrets import diary, hearing, knowledge, masks
from etchdsl.compiler.tables import name_key
from etchdsl.compiler.texts import hear
from etchdsl.language import checked
from etchdsl.language.checker.copies import names_cards
from etchdsl.machine.instructions import NOTHING, Operand, Reg
from etchdsl.machine.program import BLIND, SEED, SURPRISE, Channel

NOTHING_TO_ROLL = Fault("there is nothing to roll from", "First ask whether the list is empty.")
NOT_GIVEN = Fault("the given roll is not in `WORDS`", "Mend the example.")


def _chance(code: Expressions, key: str, owners: int, owner: Operand) -> Reg:
    """A hash of the seed, the names of the body and of the zone or roll, and how often they have met."""
    b = code.b
    count = b.increase(code.layout.tally(key, owners), owner, 1) - 1
    return b.hash(b.hash(b.load(SEED), owner + name_key(key)), count)


def shuffle(code: Expressions, body: checked.Body, held: checked.Held) -> None:
    zone, owner = zone_of(held), code.owner(held)
    assert zone
    stock = code.layout.stocks[zone.type.name]
    code.tick(held.place, 1 + stock.size // 4)
    key = f"{body.chance_name}/{zone.owner.name if zone.owner else ''}.{zone.name}"
    seed = _chance(code, key, code.layout.owners(zone), owner)
    if code.rules.waiting and stock.name in code.layout.pasts:  # its cards are new ones, as after a move
        with code.as_a_whole(held), code.each(held) as (card, _):
            departures.leave(code, held, card, NOTHING)
    code.b.call(zones.shuffle(code.plan, stock), owner + stock.first_spot[zone], seed)


def roll(code: Expressions, body: checked.Body, step: checked.Roll) -> Operand:
    """Gives the result, and leaves in DARK who does not know it."""
    b, source, variable = code.b, step.source, step.variable
    low: Operand | None = None
    if isinstance(source, checked.Apply) and source.operator == "to":
        low = code.get(source.arguments[0])
        count = code.get(source.arguments[1]) - low + 1
    else:
        count = code.count(source)
    code.check(count, 1, HIGHEST, source.place, NOTHING_TO_ROLL)
    offset = b.variable(_chance(code, f"{body.chance_name}/{variable.name}", 1, 0) % count)
    if any(example.rolls for example in code.rules.examples):
        place = b.load(code.layout.forced_roll)
        with b.when(b.ne(forced := b.load(code.tables.rolls, place), NOTHING)):
            offset.set(forced - (1 if low is None else low))
            code.check(offset, 0, count - 1, source.place, NOT_GIVEN)
            b.store(code.layout.forced_roll, 0, place + 1)
    stock, hearers = code.hideable(source.type), b.variable(0)
    surprised = b.variable(code.layout.everyone)
    with code.if_listening(Channel.SECRETS):
        surprised.set(surprised & ~b.call(masks.lost(code.plan), 0))
        quiet = code.secrecy.publicity.is_quiet(step)
        hearers.set(b.call(hearing.rolled(code.plan), int(step.secret), int(step.blind), int(quiet)))
        if stock:  # a card is told of by being seen
            hearers.set(0)
    if code.secrecy.needs_replay:
        with code.if_listening(Channel.DIARY):
            offset.set(b.call(diary.roll(code.plan), offset, count, hearers))
    result = code.nth(source, offset + 1) if low is None else low + offset
    b.include(SURPRISE, 0, surprised)
    if stock:
        code.track(hearing.rolled_card, result, int(names_cards(source)), about=(stock,))
        if code.secrecy.needs_replay:
            b.aside(Channel.DIARY.value, diary.rolled_card(code.plan, stock), result)
    # A card from outside the game is drawn face down.
    if any_stock := code.layout.stocks.get(source.type.name):
        with b.when((b.load(any_stock.where, result) < 0) & b.eq(b.load(BLIND), 0)):
            b.call(knowledge.blur(code.plan, any_stock), NOTHING, code.layout.everyone)
    if stock:
        with code.if_listening(Channel.SECRETS):
            hearers.set(b.call(hearing.seen_rolled(code.plan, stock), result))
            hear(code, hearers, b.load(code.tables.originals(stock.name), result))
    site = sites.Rolled(step.place, variable.name, variable.type, variable in code.secrecy.publicity.narrated)
    code.note(Channel.CHOICES, site, result, offset + 1 if low is None else result, hearers)
    return result
