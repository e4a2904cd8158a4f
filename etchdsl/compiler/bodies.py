"""Lower the bodies of the rules: phases, reactions, offers, the bots' aim, `show` lines and examples."""

from functools import partial

from etchdsl import limits
from etchdsl.compiler import guard, holds, reactions, resolving, sites
from etchdsl.compiler.code import HIGHEST, Buffer, Fault
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.lists import singles
from etchdsl.compiler.plan import Plan
from etchdsl.compiler.secrets import knowledge, masks
from etchdsl.compiler.secrets.guess import LAID_OUT
from etchdsl.compiler.statements import Statements, offer_function, routine_function
from etchdsl.compiler.texts import tell
from etchdsl.compiler.traits import carried_by
from etchdsl.diagnostics import Place
from etchdsl.language import checked
from etchdsl.language.effects import with_values
from etchdsl.language.formulas import is_player
from etchdsl.language.progress import Margin, margins
from etchdsl.language.timing import kept_by
from etchdsl.language.walk import walk
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Function, Op, Operand
from etchdsl.machine.program import (
    ASKED,
    DRAWN,
    FUEL,
    PHASE,
    STATUS,
    STOP_AT_HORIZON,
    WINNERS,
    Channel,
    Status,
)

NO_RESULT = Fault(
    "the phase `game` ended, and nothing says who won",
    "End it with `win`, `lose` or `tie`, or add a line such as: score points, highest wins",
)
REACTION_COST = 20  # in steps: about what it takes to queue one and to find it again


def write_all(plan: Plan) -> None:
    rules, program = plan.rules, plan.program
    program.has_aim, program.has_horizon = rules.aim is not None, bool(plan.horizon)
    program.lowest_wins = rules.best == "lowest"
    for name, write in (("start", _start), ("end", _end)):
        plan.want(name, partial(write, plan))
    for body in [*rules.routines.values(), *plan.layout.reactions, *rules.nested]:
        if isinstance(body, checked.Routine):
            plan.want(routine_function(body), partial(_routine, plan, body))
        elif isinstance(body, checked.Reaction) and not body.effect:
            plan.want(resolving.function_of(plan, body), partial(_reaction, plan, body))
    for offer in (offer for offers in rules.offers.values() for offer in offers):
        plan.want(offer_function(plan, offer), partial(_offer, plan, offer))
    if rules.aim:
        plan.want("aim", partial(_aim, plan, rules.aim))
    for ending, numbers in margins(rules).items():
        plan.want(margin_function(ending.place), partial(_margin, plan, numbers))
    for number, show in enumerate(rules.shows):
        plan.want(f"show {number}", partial(_show, plan, show))
    for number, example in enumerate(rules.examples):
        for line, step in enumerate(example.script):
            if step.condition:
                plan.want(f"expect {number} {line}", partial(_expectation, plan, step.condition))


def _start(plan: Plan, name: str) -> Function:
    code = Expressions(plan, name, pauses=True)
    b, main = code.b, plan.rules.routines["game"]
    for number, example in enumerate(plan.rules.examples):
        with b.when(b.eq(b.load(plan.layout.entry), number + 1)):
            b.call(plan.want(f"example {number}", partial(_example, plan, example)))
            b.give()
    b.call(routine_function(main))
    if plan.rules.best:
        _end_by_score(plan, b)
    else:
        code.fail(main.place, NO_RESULT)
    return b.finish()


def _end_by_score(plan: Plan, b: Builder) -> None:
    ending = sites.Ending(plan.rules.values["score"].place, f"The {plan.rules.best} score wins.")
    b.store(ASKED, 0, plan.site(ending))
    b.call("end", 1)


def _halt(b: Builder) -> None:
    """`run` never resumes a game that is over, so the state stays as the last line left it."""
    b.store(STATUS, 0, Status.OVER.value)
    b.result(Op.PAUSE, ())


def _end(plan: Plan, name: str) -> Function:
    code = Expressions(plan, name, 1)
    b, scores, (by_score,) = code.b, plan.program.scores, code.b.parameters
    b.store(STATUS, 0, Status.OVER.value)
    score = plan.rules.values.get("score")
    if score and not score.parameters:
        with b.count(0, code.players()) as (seat, _), code.asking(seat):
            b.store(scores, seat, code.get(checked.Use(score.place, score.formula.type, score, [])))
        if not _is_a_teams(score):
            _pool_scores(code)
    with b.when(by_score if plan.rules.best else 0):
        _rank(code)
    told = (b.load(WINNERS), *(b.load(scores, seat) for seat in range(scores.size)))
    code.note(Channel.RECORDS | Channel.TEXT, sites.Over(plan.rules.place), code.players(), *told)
    _halt(b)
    return b.finish()


def _is_a_teams(score: checked.Value) -> bool:
    """Whether it speaks of players only to find their teams, as `team.points` does."""
    parts = list(with_values(score.formula, score.changes, changes=True))
    asked = [part.player for part in parts if isinstance(part, checked.Use)]
    teams = [part for part in parts if isinstance(part, checked.Apply) and part.operator == "team"]
    finding = set(walk([asked, teams]))
    return all(part in finding for part in parts if isinstance(part, checked.Apply) and is_player(part))


def _pool_scores(code: Expressions) -> None:
    """Each player has the sum of their team's."""
    b, scores, teams = code.b, code.plan.program.scores, code.rules.teams
    for team in range(teams):
        total = b.variable(0)
        with b.count(team, code.players(), teams) as (seat, _):
            total.set(total + b.load(scores, seat))
        with b.count(team, code.players(), teams) as (seat, _):
            b.store(scores, seat, total)


def _rank(code: Expressions) -> None:
    """Those with the best score share the win. If that is everyone, it is a draw."""
    b, sign = code.b, -1 if code.rules.best == "lowest" else 1
    best, winners = b.variable(-HIGHEST), b.variable(0)
    with b.count(0, code.players()) as (seat, loop):
        score = b.load(code.plan.program.scores, seat) * sign
        b.jump_if(score < best, loop.again)
        winners.set(b.select(score > best, 0, winners) | 1 << seat)
        best.set(score)
    drawn = b.eq(winners, (1 << code.players()) - 1) & (code.players() > 1)
    b.store(WINNERS, 0, b.select(drawn, 0, winners))
    b.store(DRAWN, 0, drawn)


def _routine(plan: Plan, routine: checked.Routine, name: str) -> Function:
    code = Statements(plan, name, routine, singles(routine.parameters))
    b = code.b
    code.receive(routine.parameters, routine)
    is_told_at_end = reactions.is_heard(plan, f"{routine.name} ends")
    if routine.needs:
        code.tick(routine.place, guard.cost_of(routine.statements))
    if routine.is_phase:
        during = plan.layout.during[routine]
        b.store(during, 0, b.load(PHASE) + 2)
        b.store(PHASE, 0, plan.program.phases.index(routine.name))
        code.note(Channel.CHOICES | Channel.TEXT, sites.Began(routine.place, routine.name), _unaware(code))
        _boundary(code, routine, "begins")
    with code.scope():
        if is_told_at_end:
            code.holding_secrets(routine.parameters)
        code.run(routine.statements, [] if is_told_at_end else routine.parameters)
        if routine.is_phase:
            _boundary(code, routine, "ends")
    if routine.is_phase:
        code.note(Channel.CHOICES | Channel.TEXT, sites.Ended(routine.place, routine.name), _unaware(code))
        b.store(PHASE, 0, b.load(during) - 2)
        b.store(during, 0, 0)
        holds.end_phase(code, routine)
    _wind_up(code)
    if routine in plan.horizon:
        with b.when(b.load(STOP_AT_HORIZON)):
            b.store(STATUS, 0, Status.HORIZON.value)
            b.result(Op.PAUSE, ())
    return b.finish()


def _unaware(code: Statements) -> Operand:
    """The seats that cannot tell that play has come here."""
    b, seats = code.b, code.b.variable(0)
    with code.if_listening(Channel.TEXT), code.if_listening(Channel.SECRETS):
        seats.set(b.call(masks.lost(code.plan), 0))
    return seats


def _boundary(code: Statements, phase: checked.Routine, edge: str) -> None:
    if reactions.is_heard(code.plan, f"{phase.name} {edge}"):
        singles = [parameter for parameter in phase.parameters if not parameter.type.many]
        given: list[checked.Expr] = [checked.Local(phase.place, each.type, each) for each in singles]
        reactions.announce(code, f"{phase.name} {edge}", given, [each.type for each in singles])
    resolving.resolve(code)


def _wind_up(code: Statements) -> None:
    for kept in code.names.values():
        if isinstance(kept, Buffer):
            code.clear(kept)


def _reaction(plan: Plan, reaction: checked.Reaction, name: str) -> Function:
    code = Statements(plan, name, reaction, len(kept_by(reaction)))
    code.receive(kept_by(reaction), reaction)
    code.tick(reaction.place, REACTION_COST)
    code.run(reaction.statements, kept_by(reaction))
    _wind_up(code)
    return code.b.finish()


def _offer(plan: Plan, offer: checked.Offer, name: str) -> Function:
    code = Statements(plan, name, offer, 3)
    card, use, subject = code.b.parameters
    this, variable = offer.trait.this, offer.branch.variable
    with carried_by(code, offer.trait, card, use, code.slot_for(this, offer) if this else -1):
        if variable:
            code.slots[variable] = code.slot_for(variable, offer)
            code.names[variable] = code.keep(subject, variable)
        with code.scope():
            code.name_parts(offer.branch)
            code.run(offer.branch.body, [*filter(None, [this]), *offer.branch.variables])
    _wind_up(code)
    return code.b.finish()


def _aim(plan: Plan, aim: checked.Value, name: str) -> Function:
    code = Expressions(plan, name, 1)
    code.b.store(FUEL, 0, limits.STEPS)
    with code.asking(code.b.parameters[0]):
        value = code.get(aim.formula)
    return code.b.finish(value)


def margin_function(ending: Place) -> str:
    return f"margin at {ending.file}:{ending.line}"


def _margin(plan: Plan, numbers: list[Margin], name: str) -> Function:
    code = Expressions(plan, name)
    code.b.store(FUEL, 0, limits.STEPS)
    return code.b.finish(sum(code.get(number) * sign for number, sign in numbers))


def _text_of(place: Place, *things: checked.Expr) -> checked.Text:
    return checked.Text(place, "", list(things))


def _show(plan: Plan, show: checked.Show, name: str) -> Function:
    code = Expressions(plan, name)
    with code.b.block() as end:
        if show.condition:
            code.unless(show.condition, end)
        tell(code, show.thing if isinstance(show.thing, checked.Text) else _text_of(show.place, show.thing))
        code.b.give(1)
    return code.b.finish(0)


def _example(plan: Plan, example: checked.Example, name: str) -> Function:
    code = Statements(plan, name, example, 0)
    b = code.b
    code.run(example.givens)
    for stock in plan.layout.stocks.values():
        b.call(knowledge.forget(plan, stock))
    for counter in plan.secrecy.effects.hidden_counters(example.givens):
        code.track(masks.darken, masks.both(plan.layout.everyone))
        code.track(masks.taint_counter, 0, 0, about=(counter,))
    if plan.secrecy.needs_replay:
        b.aside(Channel.DIARY.value, LAID_OUT)
    code.run(example.statements)
    last = example.statements[-1] if example.statements else None
    if plan.rules.best and isinstance(last, checked.Invoke) and last.routine is plan.rules.routines["game"]:
        _end_by_score(plan, b)
    b.store(ASKED, 0, NOTHING)  # play stops, though the game has not ended
    _halt(b)
    return b.finish()


def _expectation(plan: Plan, condition: checked.Expr, name: str) -> Function:
    """Gives whether it holds, after telling the things that its first false part compares."""
    code = Expressions(plan, name)
    for part in _joined_by_and(condition):
        tell(code, _text_of(condition.place, *_compared(part)))
        with code.b.when(code.b.eq(code.get(part), 0)):
            code.b.give(0)
    return code.b.finish(1)


def _joined_by_and(condition: checked.Expr) -> list[checked.Expr]:
    if isinstance(condition, checked.Apply) and condition.operator == "and":
        return [part for side in condition.arguments for part in _joined_by_and(side)]
    return [condition]


def _compared(condition: checked.Expr) -> list[checked.Expr]:
    """The things whose values show why a condition holds or fails."""
    match condition:
        case checked.Const():
            return []
        case checked.Apply(operator="not", arguments=[checked.Apply(operator="face up")]):  # `is face down`
            return [condition]
        case checked.Apply(operator="not" | "and" | "or"):
            return [thing for part in condition.arguments for thing in _compared(part)]
        case checked.Apply(operator="is" | "is in" | "copy of" | "exists" | "<" | "<=" | ">" | ">="):
            return [side for side in condition.arguments if not isinstance(side, checked.Const)]
        case checked.Over():
            return [condition.source]
    return [condition]
