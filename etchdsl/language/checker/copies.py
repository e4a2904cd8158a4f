"""Tell a card that the rules name from one that they find lying somewhere, and a design from one of its copies."""

from enum import IntEnum
from weakref import WeakKeyDictionary

from etchdsl.diagnostics import Place
from etchdsl.language import checked
from etchdsl.language.checker.scope import Scope, World
from etchdsl.language.formulas import origins
from etchdsl.language.types import FLAG, Base
from etchdsl.language.walk import Part, children, walk


class Search(IntEnum):
    """How a list finds its cards."""

    BY_NAME = 0
    IN_SIGHT = 1  # among all the cards, by what everyone can see
    BY_PLACE = 2


_AS_THEIR_ORIGINS = ("each", "items", "one_of_each", "combinations", "splits")
# One list may lie under very many others.
_searches: WeakKeyDictionary[checked.Expr, Search] = WeakKeyDictionary()


def search_of(items: checked.Expr) -> Search:
    if items not in _searches:
        _searches[items] = _search_of(items)
    return _searches[items]


def _search_of(items: checked.Expr) -> Search:
    match items:
        case checked.Over() | checked.Apply() if items.operator in _AS_THEIR_ORIGINS:
            return max(map(search_of, origins(items)))
        case checked.Over():
            looks = _looks(items.item, {items.variable}, set())
            if looks is Search.BY_PLACE and goes_by_faces(items.item, items.variable):
                looks = Search.IN_SIGHT  # it may rest on a secret, but not on where these cards lie
            return max(search_of(items.source), looks)
        case checked.Use() if items.type.many:
            return search_of(items.value.formula)
        case checked.Const() | checked.Figure() | checked.Apply(operator="every"):
            return Search.BY_NAME
        case checked.Local() if items.type.many and items.variable.named:
            return Search.IN_SIGHT
        case checked.Apply(operator="if") if items.type.many:
            return max(Search.IN_SIGHT, *map(search_of, origins(items)))
    return Search.BY_PLACE


def search_again() -> None:
    """More names are now known to be `named`."""
    _searches.clear()


def _looks(condition: checked.Expr | None, own: set[checked.Variable], followed: set[checked.Value]) -> Search:
    """How far a condition looks beyond what is printed on the cards."""
    furthest = Search.BY_NAME
    for part in walk(condition):
        match part:
            case checked.Apply(operator="owner" | "position" | "after" | "before" | "run_from"):
                return Search.BY_PLACE
            case checked.Local(variable=variable) if variable.type.base is Base.CARD:
                if variable not in own and not variable.named:
                    return Search.BY_PLACE
            case checked.Held():
                if part.holding.visibility != "visible":
                    return Search.BY_PLACE
                furthest = max(furthest, Search.IN_SIGHT)
            case checked.Over():
                own.add(part.variable)
            case checked.Use(value=value) if value not in followed:
                followed.add(value)
                own.update(value.parameters)
                formula = getattr(value, "formula", None)  # a value in a circle has none yet
                furthest = max(furthest, _looks(formula, own, followed))
    return furthest


def is_in_sight(formula: checked.Expr) -> bool:
    return _looks(formula, set(), set()) is not Search.BY_PLACE


def goes_by_faces(condition: checked.Expr, card: checked.Variable) -> bool:
    """Whether it asks of a card only what its copies share."""
    cards = {card}

    def is_the_card(expr: checked.Expr) -> bool:
        return isinstance(expr, checked.Local) and expr.variable in cards

    def fits(part: Part) -> bool:
        match part:
            case checked.Local():
                return not is_the_card(part)
            case checked.Apply(operator="is in", arguments=[_, among]) if search_of(among) is not Search.BY_NAME:
                pass
            case checked.Figure() | checked.Has() | checked.Apply(operator="name" | "copy of" | "is in"):
                return all(isinstance(inner, checked.Local) or fits(inner) for inner in children(part))
            case checked.Use(value=value) if hasattr(value, "formula"):  # a value in a circle has none yet
                pairs = zip(value.parameters, part.arguments, strict=True)
                new = {parameter for parameter, given in pairs if is_the_card(given)} - cards
                cards.update(new)
                others = (inner for inner in children(part) if not isinstance(inner, checked.Local))
                return all(map(fits, others)) and (not new or fits(value.formula))
        return all(map(fits, children(part)))

    return fits(condition)


def names_cards(items: checked.Expr) -> bool:
    """Whether saying which card of this list is meant gives nothing away."""
    return items.type.base is not Base.CARD or search_of(items) is not Search.BY_PLACE


def is_design(expr: checked.Expr) -> bool:
    """Whether it plainly stands for any copy. `card_names` finds the rest."""
    if isinstance(expr, checked.Has) and expr.figure is not None:
        return expr.trait.parameters[expr.figure].any_copy
    return isinstance(expr, checked.Design) or (isinstance(expr, checked.Local) and expr.variable.any_copy)


def all_copies(design: checked.Expr) -> checked.Expr:
    place, variable = design.place, checked.Variable("it", design.type.item, named=True)
    test = checked.Apply(place, FLAG, "copy of", [checked.Local(place, variable.type, variable), design])
    every = checked.Apply(place, design.type.listed, "every", [])
    return checked.Over(place, every.type, "where", variable, every, test)


def some_copy_in(place: Place, card: checked.Expr, items: checked.Expr, is_name: bool = True) -> checked.Expr:
    """Whether a list holds a card of this name or, if it is a list of names, the name of this card."""
    variable = checked.Variable("it", items.type.element, named=names_cards(items))
    item = checked.Local(card.place, variable.type, variable)
    test: checked.Expr = checked.Apply(place, FLAG, "copy of", [item, card] if is_name else [card, item])
    if item.type.many:
        test = some_copy_in(place, card, item, is_name)
    return checked.Over(place, FLAG, "any", variable, items, test)


def to_name(scope: Scope, items: checked.Expr) -> checked.Expr | None:
    """If choosing from this list is naming a card that has copies: the list with one of each design."""
    if items.type.base is not Base.CARD or items.type.many > 1:
        return None
    if search_of(items) is not Search.BY_NAME:
        listed = items.arguments if isinstance(items, checked.Apply) and items.operator == "items" else []
        for card in listed:  # the player would be offered every copy of a name
            single(scope, card)
        return None
    if not any(card.copies > 1 for card in scope.world.cards.values() if card.type == items.type.name):
        return None
    is_sifted = isinstance(items, checked.Apply) and items.operator == "one_of_each"
    return items if is_sifted else checked.Apply(items.place, items.type, "one_of_each", [items])


def single(scope: Scope, expr: checked.Expr) -> checked.Expr:
    """Note a place where it may matter which copy is meant, for `card_names`. An example means the first."""
    is_card = expr.type.base is Base.CARD and not expr.type.many
    if is_card and not (scope.in_example and isinstance(expr, checked.Design)):
        scope.world.single_cards.add(expr)
    return expr


def holds_first_copies(items: checked.Expr) -> bool:
    while isinstance(items, checked.Over):
        items = items.origin
    return isinstance(items, checked.Apply) and items.operator == "one_of_each"


def refuse_first_copy(world: World, side: checked.Expr) -> None:
    """A card from `one_of_each` looks like a design, but a comparison would miss its other copies."""
    words = world.quote(side)
    hint = (
        f"To match any copy, compare names: `other.name is {words}.name`, or "
        f"`any(other.name is {words}.name for each other in ZONE)`. For this very copy, first name it with `let`."
    )
    world.doubt(side, f"`{words}` comes from `one_of_each`, so this would miss its other copies", hint)
