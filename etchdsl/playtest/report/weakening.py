"""Cut a card's numbers, so that a playtest can see how much they matter.

The rules show which numbers to leave alone. A label is one that they match, such as the number of
a room, and a price is one that must be low enough for a choice to be allowed. Cutting either would
not make a card weaker.
"""

from collections.abc import Callable, Hashable, Iterator

from etchdsl.cards.model import Card, Figure, TraitUse
from etchdsl.game.game import Game
from etchdsl.language import checked
from etchdsl.language.effects import with_values
from etchdsl.language.schema import Field
from etchdsl.language.types import Base
from etchdsl.language.walk import walk_rules
from etchdsl.playtest.report.inventory import cards_in_play

Cut = Callable[[Hashable, Field, int], int]  # from what sort of number it is, its field and its value


def weakenings(game: Game) -> dict[str, list[str]]:
    """For each card that has something to lose, the changes that weaken it, as `--set` takes them.

    Each number falls to half, or to the least that a card of its type has if that is lower: half
    of an absurd figure would still be absurd. A card with no such number loses its traits instead.
    """
    strengths = _strengths(game.rules)
    cards = cards_in_play(game)
    least: dict[Hashable, int] = {}

    def survey(sort: Hashable, field: Field, number: int) -> int:
        if number:
            least[sort] = min(least.get(sort, abs(number)), abs(number))
        return number

    def cut(sort: Hashable, field: Field, number: int) -> int:
        if field not in strengths or not number:
            return number
        less = min(abs(number) // 2, least[sort]) * (1 if number > 0 else -1)
        less = less if field.least is None else max(less, field.least)
        return less if field.most is None else min(less, field.most)

    for card in cards:
        list(_changes(game, card, survey))
    found = {}
    for card in cards:
        if changes := list(_changes(game, card, cut)) or list(_without_traits(game, card)):
            found[card.id] = changes
    return found


def _strengths(rules: checked.Rules) -> set[Field]:
    """The numbers that the rules read, and that are neither labels nor prices."""
    everything = list(walk_rules(rules))
    parameters = {
        variable: field
        for trait in rules.traits.values()
        if (form := rules.schema.traits.get(trait.name))
        for variable, field in zip(trait.parameters, form.parameters, strict=True)
    }
    kept = {node.variable: node.value for node in everything if isinstance(node, checked.Let)}

    def field_of(node: object) -> Field | None:
        while isinstance(node, checked.Local) and node.variable in kept:
            node = kept[node.variable]
        match node:
            case checked.Figure():
                return node.field
            case checked.Local():
                return parameters.get(node.variable)
            case checked.Use(value=value) if isinstance(value.formula, checked.Figure):
                return value.formula.field
        return None

    spared: list[object] = []
    for node in everything:
        match node:
            case checked.Apply(operator="is", arguments=[_, checked.Const(value=0)]):
                pass
            case checked.Apply(operator="is" | "is in" | "item"):
                spared += node.arguments
            case checked.Branch():
                conditions = [require.condition for require in node.requirements]
                for test in with_values(node.source, conditions, changes=True):
                    if isinstance(test, checked.Apply) and test.operator in ("<", "<=", ">", ">="):
                        lesser = test.arguments[0 if test.operator.startswith("<") else 1]
                        spared += with_values(lesser, changes=True)
    return {field for node in everything if (field := field_of(node))} - set(map(field_of, spared))


def _faces(game: Game, card: Card) -> Iterator[tuple[str, int | None, Field, Figure]]:
    """Each figure of a card once, with its name for `--set` and its level."""
    for position, (level, face) in enumerate(card.faces.items()):
        for name, field in game.schema.card_types[card.type].fields.items():
            if field.levelled:
                yield f"{card.id}@{level}.{name}", level, field, face[name]
            elif not position:
                yield f"{card.id}.{name}", None, field, face[name]


def _changes(game: Game, card: Card, cut: Cut) -> Iterator[str]:
    def within(path: str, sort: tuple[object, ...], field: Field, figure: Figure) -> Iterator[str]:
        if field.type.base is Base.TRAIT:
            items = figure if isinstance(figure, list) else [figure]
            uses = [use for use in items if isinstance(use, TraitUse)]
            if (weaker := [_cut_trait(game, use, cut) for use in uses]) != uses:
                words = (" ".join(map(str, (use.name, *use.arguments))) for use in weaker)
                yield f"{path}={', '.join(words)}"
        elif isinstance(figure, list):
            for position, item in enumerate(figure, 1):
                yield from within(f"{path}.{position}", sort, field, item)
        elif isinstance(figure, dict):
            for name, inner in game.schema.groups[field.type.name].items():
                yield from within(f"{path}.{name}", (*sort, name), inner, figure[name])
        elif field.type.base is Base.NUMBER and isinstance(figure, int):
            less = cut(sort, field, figure)
            if less != figure:
                yield f"{path}={less}"

    for path, level, field, figure in _faces(game, card):
        yield from within(path, (field, level), field, figure)


def _cut_trait(game: Game, use: TraitUse, cut: Cut) -> TraitUse:
    pairs = zip(game.schema.traits[use.name].parameters, use.arguments, strict=True)
    numbers = []
    for field, given in pairs:
        numbers.append(cut(field, field, int(given)) if field.type.base is Base.NUMBER else given)
    return TraitUse(use.name, tuple(numbers))


def _without_traits(game: Game, card: Card) -> Iterator[str]:
    for path, _, field, figure in _faces(game, card):
        if field.type.base is Base.TRAIT and figure and (field.type.many or field.type.optional):
            yield f"{path}=n/a"
