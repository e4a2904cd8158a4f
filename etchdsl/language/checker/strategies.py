"""Check the strategies that a designer dictates, and find the answers that each line speaks of."""

from collections.abc import Iterator
from typing import NamedTuple

from etchdsl.diagnostics import suggest
from etchdsl.language import checked, syntax
from etchdsl.language.checker.expressions import any_copy, expect
from etchdsl.language.checker.presence import shown_present
from etchdsl.language.checker.scope import Scope, World, scope_of
from etchdsl.language.types import FLAG, NUMBER, Base, Type
from etchdsl.language.walk import walk_rules
from etchdsl.players import BOTS, PEOPLE


class _Answer(NamedTuple):
    """A branch of a choice, which may be one that a trait offers."""

    menu: checked.Menu
    branch: checked.Branch
    carrier: checked.Variable | None = None

    @property
    def names(self) -> list[str]:
        return [*filter(None, [self.branch.label]), *(variable.name for variable in self.branch.variables)]

    def is_about(self, type: Type) -> bool:
        return any(each.type.name == type.name for each in [*self.branch.variables, *filter(None, [self.carrier])])


def check_strategies(world: World) -> None:
    """Once all the choices are known."""
    sources = world.declared(syntax.Strategy)
    answers = list(_answers(world.rules)) if sources else []
    for source in sources:
        name = syntax.Name(source.name.place, source.name.text.lower())  # as `--bot` takes it
        if name.text in (*BOTS, *PEOPLE):
            world.error(name, f"`--bot {name.text}` already means something else", "Choose another name.")
        strategy = checked.Strategy(name.place, _rest(world, source))
        for line in source.lines:
            if isinstance(line, syntax.Wish):
                strategy.wishes += _wish(world, line, answers, answers)
            elif isinstance(line, syntax.WhenAsked) and (named := _asked(world, line.choice, answers)):
                menus = {answer.menu for answer in named}
                around = [answer for answer in answers if answer.menu in menus]
                strategy.wishes += [wish for each in line.wishes for wish in _wish(world, each, named, around)]
        strategy.wishes.sort(key=lambda wish: not wish.never)
        world.enter(world.rules.strategies, name, strategy)
        world.report.mention(name.place, source.name.text, name.place)


def _answers(rules: checked.Rules) -> Iterator[_Answer]:
    for menu in (part for part in walk_rules(rules) if isinstance(part, checked.Menu)):
        yield from (_Answer(menu, branch) for branch in menu.branches)
        yield from (_Answer(menu, offer.branch, offer.trait.this) for offer in rules.offers.get(menu.label or "", []))


def _rest(world: World, source: syntax.Strategy) -> str | None:
    named = [line.bot for line in source.lines if isinstance(line, syntax.Rest)]
    for extra in named[1:]:
        world.error(extra, "the rest is already left to a bot", "Keep one of these lines.")
    return world.find(dict(zip(BOTS, BOTS, strict=True)), named[0], "bot") if named else None


def _starts(text: checked.Text, words: str) -> bool:
    return text.raw.casefold().startswith(words.strip().casefold())


def _asked(world: World, choice: syntax.Name | syntax.Text, answers: list[_Answer]) -> list[_Answer]:
    """Those that a `when` line names."""
    if isinstance(choice, syntax.Text):
        found = [answer for answer in answers if _starts(answer.menu.prompt, choice.raw)]
        if not found:
            hint = suggest(choice.raw, [answer.menu.prompt.raw for answer in answers])
            world.error(choice, f'no question starts with "{choice.raw}"', hint)
        return found
    by_name: dict[str, list[_Answer]] = {}
    for answer in answers:
        for name in [*answer.names, *filter(None, [answer.menu.label])]:
            by_name.setdefault(name, []).append(answer)
    hint = 'Use a name that follows `as` or `choose` in the rules, or the start of the question: when "Buy a card":'
    return _mentioned(world, choice, world.find(by_name, choice, "choice", hint) or [])


def _mentioned(world: World, name: syntax.Name, answers: list[_Answer]) -> list[_Answer]:
    """One word may name a choice, an answer, and the thing that is chosen."""
    for menu, branch, _ in answers:
        for label, home in ((menu.label, "choice"), (branch.label, "answer")):
            if label == name.text:
                world.mention(name, home)
        for variable in (each for each in branch.variables if each.name == name.text):
            world.mention(name, variable)
    return answers


def _wish(world: World, source: syntax.Wish, named: list[_Answer], around: list[_Answer]) -> list[checked.Wish]:
    """Things are sought among the `named` answers. Words are sought among all that are `around` them."""
    scope, target = scope_of(world, checked.Body("strategy", source.place)), source.target
    tests: list[syntax.Expr] = []
    worded = None if source.best else _worded(world, target, around)
    if source.best:
        meant = [answer for answer in named if answer.branch.variables]
        if not (type := _subject_of(meant)):
            message = f"`{source.best}` needs answers that are all about one type of thing"
            world.error(source, message, "Put this line under `when CHOICE:`, for a choice from a list.")
            return []
    elif worded is not None:
        meant, type = worded, _subject_of(worded)
    else:
        thing = any_copy(scope, target, _subject_of([answer for answer in named if answer.branch.variables]))
        if thing.type.base is Base.UNKNOWN:
            return []
        meant, type = [answer for answer in named if answer.is_about(thing.type)], thing.type.item
        if not meant or thing.type.many > 1:
            hint = 'Name a card, a list of them, a name that follows `as`, or the start of an answer, such as "Pass".'
            world.error(target, f"`{world.quote(target)}` is {thing.type}, and no answer here is about one", hint)
            return []
        operator = "is in" if thing.type.many else "is"
        tests = [syntax.Binary(target.place, operator, syntax.Name(target.place, "it"), target)]
    wish = checked.Wish(source.never, {(answer.menu.place, *answer.branch.key) for answer in meant}, bool(tests))
    if type:
        wish.it = scope.variables["it"] = checked.Variable("it", type)
    _formulas(scope, wish, source, tests)
    return [wish]


def _formulas(scope: Scope, wish: checked.Wish, source: syntax.Wish, tests: list[syntax.Expr]) -> None:
    for test in [*tests, *filter(None, [source.condition])]:
        wish.tests.append(expect(scope, test, FLAG))
        scope = scope.inner(shown_present(wish.tests[-1]))
    if source.best:
        wish.measure, wish.lowest = expect(scope, source.target, NUMBER), source.best == "lowest"
        if source.never:
            message = f"`never` cannot take `{source.best}`"
            scope.world.error(source, message, "Prefer the opposite, or write a condition: never CHOICE if it.cost > 5")


def _worded(world: World, target: syntax.Expr, answers: list[_Answer]) -> list[_Answer] | None:
    """The answers that are named by their words or their name, or None if the target is a thing."""
    if isinstance(target, syntax.Text) and target.raw not in world.cards:
        found = [answer for answer in answers if _starts(answer.branch.text, target.raw)]
        if not found:
            texts = [answer.branch.text.raw for answer in answers if not answer.branch.text.raw.startswith("{")]
            world.error(target, f'no answer here starts with "{target.raw}"', suggest(target.raw, texts))
        return found
    if not isinstance(target, syntax.Name):
        return None
    word = target.text
    world.report.offer(target.place, (answer.branch.label for answer in answers if answer.branch.label))
    if labelled := [answer for answer in answers if answer.branch.label == word]:
        return _mentioned(world, target, labelled)
    if word in world.cards or word in world.members:
        return None
    opened = [answer for answer in answers if answer.branch.text.raw.casefold().split()[:1] == [word.casefold()]]
    named = [answer for answer in answers if word in answer.names and word not in world.names]
    return opened or _mentioned(world, target, named) or None


def _subject_of(answers: list[_Answer]) -> Type | None:
    """The type of the first thing that each is about, if they agree."""
    types = {answer.branch.variables[0].type if answer.branch.variables else None for answer in answers}
    return types.pop() if len(types) == 1 else None
