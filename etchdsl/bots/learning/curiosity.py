"""Have a seat try cards that it would pass over, and then make the most of them.

A card that joins a deck shapes the whole game. A random answer would hardly ever be that card in time, and a bot
that does not know its use would leave it idle, and so learn that it has none.
"""

from etchdsl.bots.search.workspace import Memo, Workspace
from etchdsl.compiler import Plan, sites
from etchdsl.compiler.tables import MASK_BITS
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Operand
from etchdsl.machine.program import ASKED, MENU, MENU_SIZE, PLAYERS, SEAT

ALWAYS = 1000  # as a chance
_AT_FIRST, _HALVED_AFTER = 16, 2  # curiosity starts at so many times the stated chance, and halves in so many choices
_USUAL_MENU = 12  # answers. In a wider one, they share the curiosity of so many
_KEEN, _KEEN_FOR = 750, 16  # the chance that a seat is, and until it has had so many choices


class Curiosity:
    def __init__(self, space: Workspace, plan: Plan) -> None:
        self.space, self._tried = space, Memo(space.program, 10, 0)
        self._first_tried = space.program.scratch(plan.layout.seats)  # by seat: at which site
        self._passes = space.program.constants([_ways_to_pass(site) for site in plan.sites])

    def start(self, b: Builder) -> None:
        self._tried.clear(b)
        with b.count(0, self._first_tried.size) as (seat, _):
            b.store(self._first_tried, seat, NOTHING)

    def novelty(self, b: Builder, seed: Operand, asked: Operand, curiosity: Operand) -> Operand:
        """An answer to try once in this game, or NOTHING. Early ones are the likeliest, as they teach the most."""
        seat, site, size = b.load(SEAT), b.load(ASKED), b.load(MENU_SIZE)
        chance = curiosity * _AT_FIRST * _HALVED_AFTER // (_HALVED_AFTER + asked // b.load(PLAYERS))
        lowest = b.variable(chance * _USUAL_MENU // b.max(size, _USUAL_MENU))
        found, question = b.variable(NOTHING), b.hash(b.hash(seed, seat), site)
        with b.count(0, size) as (place, _):
            key = b.hash(question, answer := b.load(MENU, place))
            with b.when((lot := (key >> 32) % ALWAYS) < lowest), b.when(b.eq(self._tried.find(b, key)[1], 0)):
                lowest.set(lot)
                found.set(answer)
        with b.when(b.ne(found, NOTHING)):
            key = b.hash(question, found)
            self._tried.write(b, self._tried.find(b, key)[0], key)
            with b.when(b.eq(b.load(self._first_tried, seat), NOTHING)):
                b.store(self._first_tried, seat, site)
        return found

    def narrow(self, b: Builder, seed: Operand, asked: Operand) -> None:
        """A keen seat that has tried something does not pass in other choices for a while. This changes MENU."""
        seat, site, kept = b.load(SEAT), b.load(ASKED), b.variable(0)
        tried = b.load(self._first_tried, seat)
        is_keen = ((b.hash(seed, ~seat) >> 32) % ALWAYS < _KEEN) & (asked < _KEEN_FOR * b.load(PLAYERS))
        with b.when(is_keen & b.ne(tried, NOTHING) & b.ne(tried, site)):
            with b.count(0, size := b.load(MENU_SIZE)) as (place, answers):
                branch = b.min((answer := b.load(MENU, place)) % b.load(self.space.branches, site), MASK_BITS)
                b.jump_if(b.load(self._passes, site) >> branch & 1, answers.again)
                b.store(MENU, kept, answer)
                kept.set(kept + 1)
            b.store(MENU_SIZE, 0, b.select(kept, kept, size))


def _ways_to_pass(site: object) -> int:
    """A bit for each branch that is about nothing, such as "No more". Where all are, none is a pass."""
    options = site.options[:MASK_BITS] if isinstance(site, sites.Choice) else ()
    return sum(1 << place for place, each in enumerate(options) if not (each.subject or each.carrier or each.parts))
