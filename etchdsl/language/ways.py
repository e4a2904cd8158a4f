"""Follow each way from a fork, as far as a sign by which all can see that play has taken it."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import chain
from typing import NamedTuple, TypeAlias

from etchdsl.language import checked
from etchdsl.language.effects import resolves, variables_in, with_values
from etchdsl.language.formulas import holder_of, is_player, unfiltered
from etchdsl.language.routes import ACTING, Actor, Leg, Legs, Route, anyone, chained
from etchdsl.language.secrecy import Secrecy
from etchdsl.language.types import Base
from etchdsl.language.walk import steps_in

_MOST_STEPS = 10_000  # in one game. Effects that set each other off have more ways than could be followed
_STEPS_FOR_EACH = 60  # that a fork gets even then, so that the simple ones keep their short routes
_EDGES = ("begins", "ends")
_LOOPS = (checked.Repeat, checked.ForEach, checked.Turns)
_Names: TypeAlias = dict[checked.Variable, Actor]
_Way: TypeAlias = checked.Block | checked.Body


class Around(NamedTuple):
    """What a step stands in, and the steps that follow it there."""

    holder: checked.Statement | checked.Body
    rest: checked.Block


class _Scope(NamedTuple):
    acting: Actor
    names: _Names  # those given since the fork
    alike: frozenset[object] | None  # the signs that another way may give too. If None, no sign tells ways apart
    heard: bool  # an open question is a sign

    def besides(self, signs: frozenset[object], heard: bool = False) -> "_Scope":
        return self._replace(alike=None if self.alike is None else self.alike | signs, heard=heard)

    @property
    def without_signs(self) -> "_Scope":
        return self._replace(alike=None, heard=False)


class Tracer:
    def __init__(self, secrecy: Secrecy) -> None:
        self.secrecy, self.rules, self.publicity = secrecy, secrecy.rules, secrecy.publicity
        self._steps_left = _MOST_STEPS
        self._signs_of: dict[checked.Statement, frozenset[object]] = {}
        self._names: set[checked.Variable] = set()  # those that have a meaning at the fork
        self._routes: dict[object, Route] = {}
        self._queuing: set[str] = set()

    def from_fork(
        self, step: checked.Statement, around: list[Around], names: Iterable[checked.Variable]
    ) -> tuple[Route, object]:
        """Also gives the step or the body at whose end the ways meet. A `stop` or a `finish` puts that off."""
        self._begin(names)
        scope, end = _Scope(ACTING, {}, frozenset(), True), around[0].holder
        route = self._after_choosing(step, scope, around[-1].rest)
        if not route.stops and not route.finishes:
            return route, step
        scope = scope.besides(self._signs([step]), any(isinstance(each.holder, _LOOPS) for each in around))
        for end, rest in reversed(around):
            if route.goes_on:
                route = route.then(self._block(rest, scope))
            if isinstance(end, _LOOPS):
                route = (route.then(self._step(end, scope, [])) if route.goes_on else route).out_of_loop()
                if not route.finishes:
                    break
            if isinstance(end, checked.Turns | checked.AsPlayer):
                scope = scope._replace(acting=anyone(end))
        return route, end

    def from_moment(self, moment: str, given: list[checked.Expr], names: Iterable[checked.Variable]) -> Route:
        self._begin(names)
        return self._queued(moment, given, _Scope(ACTING, {}, frozenset(), False))

    def _begin(self, names: Iterable[checked.Variable]) -> None:
        self._names, self._routes, self._steps_left = set(names), {}, max(self._steps_left, _STEPS_FOR_EACH)

    # Steps

    def _block(self, block: checked.Block, scope: _Scope) -> Route:
        self._steps_left -= len(block)
        if self._steps_left < 0:
            return self._roughly(block)
        route, scope = Route(), scope._replace(names=dict(scope.names))
        for number, step in enumerate(block):
            if self._shows_the_way(step, scope):
                return route.then(Route(showing=frozenset([step]), goes_on=False))
            is_secret = self.secrecy.is_secret(step)
            own = self._step(step, scope, block[number + 1 :] if is_secret else [])
            route = (route.resolved() if resolves(step) else route).then(own)
            if not route.goes_on:
                break
            if is_secret and (own.stops or own.finishes):  # the rest is another of its ways
                scope = scope.besides(self._signs([step]), scope.heard and not own.finishes)
            if isinstance(step, checked.Let) and step.variable.type.base is Base.PLAYER:
                scope.names[step.variable] = self._actor(step.value, scope, step.variable)
        return route

    def _roughly(self, block: checked.Block) -> Route:
        """Anyone may be asked anything that it holds, and so it is with the reactions that it may leave waiting."""

        def legs(steps: set[checked.Statement]) -> Legs:
            prompts = frozenset(step.prompt.raw for step in steps if isinstance(step, checked.Menu))
            return (Leg(Actor(goes_round=True), prompts),) if prompts else ()

        statements, route = self.secrecy.effects.statements, Route()
        leaves = {step.whole for step in steps_in(block) if isinstance(step, checked.Leave)}
        if any(type(step) is checked.Announce for step in statements(block)):
            route = Route(later=legs(statements(checked.Resolve(self.rules.place))))
        return route._replace(legs=legs(statements(block)), stops=False in leaves, finishes=True in leaves).repeated()

    def _step(self, step: checked.Statement, scope: _Scope, rest: checked.Block) -> Route:
        asked = _asking(scope.acting, step) if isinstance(step, checked.Menu) else Route()
        return asked.then(self._after_choosing(step, scope, rest))

    def _after_choosing(self, step: checked.Statement, scope: _Scope, rest: checked.Block) -> Route:
        is_secret = self.secrecy.is_secret(step)
        match step:
            case checked.Pick():
                return _asking(scope.acting, step.menu)
            case checked.If():
                return self._either(step, [step.then, step.otherwise], scope, rest)
            case checked.Menu():
                offers = self.rules.offers.get(step.label or "", [])
                return self._either(step, [*(branch.body for branch in step.branches), *offers], scope, rest)
            case checked.AnnounceNow() if step.replaced:
                return self._either(step, [*filter(None, step.reactions.values()), []], scope, rest)
            case checked.AnnounceNow():
                return self._reactions(list(filter(None, step.reactions.values())), step.arguments, scope)
            case checked.Announce():
                return self._queued(step.moment, step.arguments, scope.without_signs)
            case checked.Invoke() if step.routine.is_phase:
                return self._phase(step, scope)
            case checked.Invoke():
                return self._body(step.routine, step.arguments, scope)
            case checked.AsPlayer():  # a sign does not show who acts
                inner = scope.without_signs if is_secret else scope
                return self._block(step.body, inner._replace(acting=self._actor(step.player, scope, step)))
            case checked.Turns():
                inner = scope.without_signs if is_secret and not is_player(step.first) else scope
                route = self._block(step.body, inner._replace(acting=anyone(step)))
                route = route.going_round(anyone(step), self._actor(step.first, scope, step)).out_of_loop()
                return route.out_of_body() if step.secret else route
            case checked.ForEach():
                return self._for_each(step, scope._replace(heard=False) if is_secret else scope).out_of_loop()
            case checked.Repeat():
                inner = scope._replace(heard=False) if is_secret and step.times else scope
                return self._block(step.body, inner).repeated().out_of_loop()
            case checked.Leave():
                return Route(goes_on=False, stops=not step.whole, finishes=step.whole)
        return Route(goes_on=not isinstance(step, checked.Ending))

    def _either(self, step: checked.Statement, ways: Sequence[_Way], scope: _Scope, rest: checked.Block) -> Route:
        routes, leaves = [], any(isinstance(each, checked.Leave) for each in steps_in(step))
        for way in ways:
            inner = scope
            if self.secrecy.is_secret(step) and scope.alike is not None:
                others = [each if isinstance(each, list) else each.statements for each in ways if each is not way]
                inner = scope.besides(self._signs(list(chain(*others, rest if leaves else []))))
            if isinstance(way, list):
                routes.append(self._block(way, inner))
            elif isinstance(step, checked.AnnounceNow):
                route = self._body(way, step.arguments, inner)
                routes.append(route.then(self._block(step.replaced, inner)) if route.goes_on else route)
            else:
                routes.append(self._body(way, [], inner))
        return reduce(Route.or_else, routes)

    def _for_each(self, loop: checked.ForEach, scope: _Scope) -> Route:
        each, source = anyone(loop.variable), unfiltered(loop.source)[0]
        route = self._block(loop.body, scope._replace(names={**scope.names, loop.variable: each}))
        if isinstance(source, checked.Apply) and source.operator == "every" and source.type.base is Base.PLAYER:
            return route.going_round(each, Actor(checked.Const(loop.place, source.type.item, 0)))
        return route.repeated()

    # Bodies

    def _body(self, body: checked.Body, given: list[checked.Expr], scope: _Scope) -> Route:
        return self._with_names(body, self._parameters(body, given, scope), scope)

    def _parameters(self, body: checked.Body, given: list[checked.Expr], scope: _Scope) -> _Names:
        names = {name: anyone(name) for name in body.parameters}
        pairs = zip(body.parameters, given, strict=False)
        return names | {name: self._actor(expr, scope, name) for name, expr in pairs if name.type.base is Base.PLAYER}

    def _with_names(self, body: checked.Body, names: _Names, scope: _Scope) -> Route:
        key = body, *names.values(), scope.acting, scope.alike, scope.heard
        if key not in self._routes:
            self._routes[key] = self._block(body.statements, scope._replace(names=names)).out_of_body()
        return self._routes[key]

    def _phase(self, step: checked.Invoke, scope: _Scope) -> Route:
        given = [expr for expr in step.arguments if not expr.type.many]
        begins, ends = (self._queued(f"{step.routine.name} {edge}", given, scope.without_signs) for edge in _EDGES)
        route = begins.resolved().then(self._body(step.routine, step.arguments, scope))
        return route.then(ends).resolved() if route.goes_on else route

    def _queued(self, moment: str, given: list[checked.Expr], scope: _Scope) -> Route:
        """With those that they set off in turn."""
        if moment in self._queuing:
            return Route()
        self._queuing.add(moment)
        hearing = [each for each in self.rules.all_reactions if each.moment == moment]
        route = self._reactions(hearing, given, scope)
        self._queuing.remove(moment)
        return Route(later=chained(route.legs, route.later), showing=route.showing)

    def _reactions(self, reactions: list[checked.Reaction], given: list[checked.Expr], scope: _Scope) -> Route:
        """Those of the cards that the moment names, and then the others round the table."""
        owner, named, others, waiting = anyone(tuple(reactions)), Route(), Route(), Route()
        for reaction in reactions:
            is_a_rule = reaction.trait and not reaction.trait.this and not reaction.trait.lasting
            inner = scope.besides(self._nameless_signs(reaction))._replace(acting=scope.acting if is_a_rule else owner)
            route = self._with_names(reaction, self._parameters(reaction, given, scope), inner)
            if reaction.waits:
                waiting = waiting.then(route)
            elif reaction.own is not None:
                named = named.or_else(route)
            else:
                others = others.or_else(route)
        if any(leg.actor.goes_round for leg in others.legs) or len(others.legs) > 1:
            others = others.going_round(owner, scope.acting)
        return waiting.then(named).then(others)._replace(goes_on=True)

    # Who acts, and what shows

    def _actor(self, player: checked.Expr, scope: _Scope, keeper: object) -> Actor:
        """`keeper` is the name or the step that takes the player."""
        if is_player(player):
            return scope.acting
        if isinstance(player, checked.Local) and player.variable in scope.names:
            return scope.names[player.variable]
        is_same = scope.acting == ACTING or not any(map(is_player, with_values(player)))
        if is_same and not self.secrecy.is_secret(keeper) and variables_in(player) <= self._names - scope.names.keys():
            return Actor(player)
        return anyone(player.variable if isinstance(player, checked.Local) else player)

    def _shows_the_way(self, step: checked.Statement, scope: _Scope) -> bool:
        if scope.alike is None or step in self.publicity.in_secret:
            return False
        if isinstance(menu := step.menu if isinstance(step, checked.Pick) else step, checked.Menu):
            is_open = not menu.secret and not self.publicity.is_quiet(menu)
            return scope.heard and is_open and self.publicity.is_recognisable(menu)
        return (sign := _sign(step)) is not None and sign not in scope.alike

    def _nameless_signs(self, reaction: checked.Reaction) -> frozenset[object]:
        """Those that do not show whose it is."""
        this = reaction.trait.this if reaction.trait else None

        def names(step: checked.Statement) -> bool:
            if isinstance(step, checked.Record):
                return step.text is not None and any(map(is_player, step.text.parts))
            shown = (
                step.things if isinstance(step, checked.Reveal) else step.cards if isinstance(step, checked.Put) else []
            )
            return any(holder_of(card) is this for card in shown if this)

        steps = self.secrecy.effects.statements(reaction.statements)
        return frozenset(_sign(step) for step in steps if not names(step))

    def _signs(self, steps: checked.Block) -> frozenset[object]:
        for step in steps:
            if step not in self._signs_of:
                self._signs_of[step] = frozenset(map(_sign, self.secrecy.effects.statements(step)))
        return frozenset().union(*map(self._signs_of.__getitem__, steps))


def _asking(actor: Actor, menu: checked.Menu) -> Route:
    return Route((Leg(actor, frozenset([menu.prompt.raw])),))


def _sign(step: checked.Statement) -> object:
    """What everyone is sure to see of a step, if anything. Steps that may look alike have the same."""
    match step:
        case checked.Record(text=checked.Text() as text, hearer=None):
            return tuple(part for part in text.parts if isinstance(part, str))
        case checked.Reveal(viewer=None, things=[card, *_]) if card.type.base is Base.CARD and not card.type.many:
            return checked.Reveal
        case checked.Put(cards=[card, *_], if_able=False) if not card.type.many:
            return step.zone.holding if step.zone.holding.visibility in ("visible", "top") else None
        case checked.Assign() if is_player(step.target):
            return checked.Assign
    return None
