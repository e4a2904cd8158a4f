"""Everyday phrases that fit the grammar and mean something else in it. Each gets one message with the right form.

A function here gives the faulty expression after reporting it, and None if the phrase is not the one it knows.
"""

from etchdsl.language import checked, syntax
from etchdsl.language.checker.scope import BUILT_IN_NAMES, Scope, World
from etchdsl.language.types import FLAG, Base, Type


def is_known(scope: Scope, name: str) -> bool:
    world, counters = scope.world, scope.trait.counters if scope.trait else ()
    tables = (scope.variables, counters, world.names, world.members, world.cards, world.number_names, BUILT_IN_NAMES)
    return any(name in table for table in tables)


def is_word(scope: Scope, source: syntax.Expr | None, *words: str) -> bool:
    """Whether this is one of these English words, to which the rules give no meaning."""
    return isinstance(source, syntax.Name) and source.text in words and not is_known(scope, source.text)


def operands(source: syntax.Expr, operator: str) -> list[syntax.Expr]:
    found = []
    while isinstance(source, syntax.Binary) and source.operator == operator:
        found.append(source.right)
        source = source.left
    return [source, *reversed(found)]


def _is_plain(scope: Scope, source: syntax.Expr) -> bool:
    """Whether this is surely a thing to compare with, and no condition."""
    if not isinstance(source, syntax.Name):
        return isinstance(source, syntax.Number | syntax.Text | syntax.CardName)
    world, name = scope.world, source.text
    if variable := scope.variables.get(name):
        return variable.type.base not in (Base.FLAG, Base.UNKNOWN) and not variable.type.many
    if name in world.names or name in BUILT_IN_NAMES or (scope.trait and name in scope.trait.counters):
        return False
    return name in world.members or name in world.cards or name in world.number_names


def alternatives(scope: Scope, source: syntax.Binary) -> checked.Expr | None:
    """x is 1 or 2 or 3"""
    world, others = scope.world, []
    test: syntax.Expr = source
    while isinstance(test, syntax.Binary) and test.operator == source.operator and _is_plain(scope, test.right):
        others.append(test.right)
        test = test.left
    while others and isinstance(test, syntax.Binary) and test.operator in ("and", "or"):
        test = test.right
    if not others or not isinstance(test, syntax.Binary) or test.operator not in ("is", "is not"):
        return None
    items = [world.quote(item) for item in (test.right, *reversed(others))]
    message = f"`{source.operator}` joins whole conditions, and `{world.quote(others[-1])}` is not one"
    hint = f"Write `{world.quote(test.left)} {test.operator} in [{', '.join(items)}]`."
    return world.error(others[-1], message, hint)


def joined(
    world: World, source: syntax.Binary, left: checked.Expr, right: checked.Expr, wanted: Type | None
) -> checked.Expr | None:
    """Lists with `+`, `-`, `and` or `or` between them."""
    operator, type = source.operator, left.type
    if type.base is Base.UNKNOWN and isinstance(source.left, syntax.Binary) and source.left.operator == operator:
        return left  # the same slip again
    if operator not in ("+", "-", "and", "or") or type.name != right.type.name or type.base is Base.UNKNOWN:
        return None
    if not (type.many or right.type.many or (type.base is Base.CARD and wanted and wanted.base is Base.CARD)):
        return None
    one, other = world.quote(left), world.quote(right)
    if operator == "-":
        test = "is not in" if right.type.many else "is not"
        hint = f"Write `{one} where it {test} {other}`."
        return world.error(source, "`-` is for numbers, and takes nothing out of a list", hint)
    message = f"`{operator}` does not join things into a list"
    return world.error(source, message, f"Write `[{one}, {other}]`.")


def said_of_list(scope: Scope, source: syntax.Binary, left: checked.Expr) -> checked.Expr | None:
    """deck is empty"""
    world, right = scope.world, source.right
    items, other = world.quote(left), world.quote(right)
    if is_word(scope, right, "empty") or other == "0":
        test = "> 0" if "not" in source.operator else "is 0"
        message = "Etch asks if a list is empty with `count`"
        return world.error(source, message, f"Write `count({items}) {test}`.")
    if isinstance(right, syntax.Number) and left.type.base is not Base.NUMBER:
        hint = f"For how many there are, write `count({items}) {source.operator} {other}`."
        return world.error(source, f"`{items}` is {left.type}, not a number", hint)
    return None


def said_of_one(scope: Scope, source: syntax.Expr, word: syntax.Expr, type: Type, verb: str) -> checked.Expr | None:
    """A flag, a trait or a figure named as an adjective: `source` is `word`.

    The verb is `is`, `is not` or `given`.
    """
    if not isinstance(word, syntax.Name) or word.text in scope.variables or type.many:
        return None
    world, name = scope.world, word.text
    negation = "not " if verb == "is not" else ""
    if name in BUILT_IN_NAMES or (scope.trait and name in scope.trait.counters):
        return None
    if name in world.names and type.base is not Base.PLAYER:
        return None
    if type.base is Base.NUMBER and is_word(scope, word, "even", "odd"):
        hint = f"Write `remainder({world.quote(source)}, 2) {verb} {int(name == 'odd')}`."
        return world.error(word, f"Etch has no `{name}`", hint)
    if type.base not in (Base.PLAYER, Base.CARD, Base.KIND):
        return None
    if name in world.cards or world.member(name, type) is not None:
        return None
    thing, fields = world.quote(source), world.fields_of(type)
    thing = f"({thing})" if isinstance(source, syntax.Top) else thing
    part = fields.get(name) or world.owned.get(type.name, {}).get(name)
    value = world.rules.values.get(name) if type.base is Base.PLAYER else None
    formula = getattr(value, "formula", None)
    if any(each and each.type.item == FLAG for each in (part, formula)):
        form = f"given {thing}.{name} is true" if verb == "given" else f"{negation}{thing}.{name}"
        message = f"`{name}` is a flag of {type}, so it follows a dot"
        return world.error(word, message, f"Write `{form}`.")
    if type.base is not Base.CARD or verb == "given":
        return None
    if name in world.rules.traits and name not in world.members:
        return world.error(word, f"`{name}` is a trait", f"Write `{negation}{thing} has {name}`.")
    for field in fields.values():
        if world.member(name, field.type) is not None and not field.type.many:
            message = f"`{name}` is {field.type.item}, not {type.item}"
            return world.error(word, message, f"Write `{thing}.{field.name} {verb} {name}`.")
    return None


def figures_of_list(
    world: World, source: syntax.Dot, items: checked.Expr, test: syntax.Binary | None
) -> checked.Expr | None:
    """hand.cost, where a list is needed. `test` asks whether something is in it."""
    name, words = source.name.text, world.quote(items)
    part = world.fields_of(items.type).get(name) or world.owned.get(items.type.name, {}).get(name)
    if not items.type.many or not part or part.type.many:
        return None

    def held(figure: str) -> str:
        return f"any(one.{name} is {figure} for each one in {words})"

    if test:
        negation = "not " if "not" in test.operator else ""
        hint = f"Write `{negation}{held(world.quote(test.left))}`."
    elif part.type.base is Base.NUMBER:
        hint = f"For the numbers among them, narrow a range: `LOWEST to HIGHEST where {held('it')}`."
    elif part.type.base in (Base.KIND, Base.PLAYER, Base.CARD):
        hint = f"For those among them, write `every {part.type.name} where {held('it')}`."
    else:
        hint = f"Go through `{words}` itself, and read `.{name}` from each."
    return world.error(source, f"`{words}` is {items.type}, which has no `{name}`", hint)


def ids_as_numbers(world: World, values: list[syntax.Expr]) -> checked.Expr | None:
    """given hand is 5, 6"""
    bare = [value for value in values if isinstance(value, syntax.Number) and world.quote(value) in world.cards]
    if not bare:
        return None
    written = ", ".join(f'"{world.quote(value)}"' if value in bare else world.quote(value) for value in values[:8])
    if len(values) > 8:
        written += ", ..."
    message = f"`{world.quote(bare[0])}` is a number, where a card is needed"
    hint = f"An id that starts with a digit goes in quotes: `{written}`."
    return world.error(bare[0], message, hint)
