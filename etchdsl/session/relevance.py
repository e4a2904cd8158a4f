"""Tell from the rules alone what matters at the table, so that no game needs display code."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from etchdsl.cards.model import Card
from etchdsl.game.compiled import CompiledGame
from etchdsl.game.parts import CardView, View
from etchdsl.language import checked
from etchdsl.language.schema import Field
from etchdsl.language.types import Base
from etchdsl.language.walk import Part, walk, walk_rules

HELD = ("owner", "team", "others")  # the visibilities of a hand
_MOST_SINGLED_OUT = 2
_ENDS = ("first", "last", "top")


class Relevance(NamedTuple):
    heaps: set[str]  # the zones that the rules only fill, empty and count, as they would a discard pile
    top_only: set[Field]  # the figures that the rules read only from the top card of a pile
    spelt: set[Field]  # the figures that the cards' names already tell
    counted: set[str]  # the zones whose size the rules ask for
    recorded: set[str]  # the counters that a record with a text speaks of
    secrets: bool  # whether one player can know something that another does not
    turns_cards: bool  # whether any card is laid face up or face down
    narrates: bool  # whether the rules have any text for what happens
    names_cards: bool  # whether such a text speaks of any card


@lru_cache(maxsize=4)
def relevance(game: CompiledGame) -> Relevance:
    rules = game.rules
    nodes = list(walk_rules(rules))
    records = [node for node in nodes if isinstance(node, checked.Record) and node.text]
    texts = [record.text for record in records if record.text]
    calls = [node for node in nodes if isinstance(node, checked.Apply)]
    sized = [call.arguments[0] for call in calls if call.operator == "count"]
    menus = (node for node in nodes if isinstance(node, checked.Menu))
    quiet = any(map(game.plan.secrecy.publicity.is_quiet, menus))
    owned = any(holding.visibility in HELD for holding in rules.holdings)
    return Relevance(
        heaps=_heaps(rules, nodes),
        top_only=_top_only(rules, nodes),
        spelt=_spelt(game),
        counted={part.holding.name for part in sized if isinstance(part, checked.Held)},
        recorded={part.holding.name for part in walk(records) if isinstance(part, checked.Held)},
        secrets=owned or quiet or any(map(_makes_secret, nodes)),
        turns_cards=any(stock.facing for stock in game.plan.layout.stocks.values()),
        narrates=bool(texts),
        names_cards=any(_names_card(part) for text in texts for part in text.parts),
    )


def cards_on_show(view: View) -> tuple[list[tuple[str, CardView]], dict[str, list[CardView]]]:
    """The cards that the rules single out, and the longer lists that are there to look things up in."""
    lists: dict[str, list[CardView]] = defaultdict(list)
    for label, card in view.shown:
        if isinstance(card, CardView):
            lists[label].append(card)
    singles = [(label, card) for label, cards in lists.items() if len(cards) <= _MOST_SINGLED_OUT for card in cards]
    return singles, {label: cards for label, cards in lists.items() if len(cards) > _MOST_SINGLED_OUT}


def _makes_secret(node: Part) -> bool:
    if isinstance(node, checked.Turns):
        return node.secret is not None
    if isinstance(node, checked.Menu | checked.Roll):
        return node.secret
    if isinstance(node, checked.Record):
        return node.hearer is not None
    return isinstance(node, checked.Reveal) and node.viewer is not None


def _names_card(part: str | checked.Expr) -> bool:
    hole = part.base if isinstance(part, checked.Figure) else part
    return not isinstance(hole, str) and hole.type.base is Base.CARD


def _heaps(rules: checked.Rules, nodes: list[Part]) -> set[str]:
    moved = {id(part) for node in nodes for part in _only_moved(node)}
    studied = {n.holding for n in nodes if isinstance(n, checked.Held) and id(n) not in moved}
    lasting = [z for z in rules.zones if z in studied or z.shape == "line" or z.visibility in HELD]
    return {zone.name for zone in rules.zones} - {zone.name for zone in lasting}


def _only_moved(node: Part) -> list[checked.Expr]:
    """The parts of a node whose cards it does not look at."""
    match node:
        case checked.Put():
            ends = [p for p in node.cards if isinstance(p, checked.Apply) and p.operator in _ENDS]
            return [*node.cards, *(end.arguments[0] for end in ends), node.zone]
        case checked.Shuffle() | checked.Pass():
            return [node.zone]
        case checked.Record():
            return list(node.entries.values())
        case checked.Apply(operator="count"):
            return node.arguments[:1]
        case checked.Apply(operator="is in"):
            return node.arguments[1:]
    return []


def _is_top(expr: checked.Expr) -> bool:
    while isinstance(expr, checked.Use):
        expr = expr.value.formula
    if not isinstance(expr, checked.Apply) or expr.operator != "first":
        return False
    pile = expr.arguments[0]
    return isinstance(pile, checked.Held) and pile.holding.visibility == "top"


def _top_only(rules: checked.Rules, nodes: list[Part]) -> set[Field]:
    reads: dict[Field, list[bool]] = defaultdict(list)

    def carries(card_type: str, from_top: bool) -> None:
        if card_type in rules.schema.card_types:
            for field in rules.schema.card_types[card_type].fields.values():
                if field.type.base is Base.TRAIT:
                    reads[field].append(from_top)

    for node in nodes:
        if isinstance(node, checked.Figure):
            reads[node.field].append(_is_top(node.base))
        elif isinstance(node, checked.Force):
            carries(node.carrier.type.name, _is_top(node.carrier))
        elif isinstance(node, checked.Has):
            carries(node.card.type.name, _is_top(node.card))
    for force in rules.standing_forces:
        carries(force.formula.type.name, _is_top(force.formula))
    for reaction in rules.reactions:
        if reaction.own is not None and reaction.trait and reaction.trait.this:
            carries(reaction.trait.this.type.name, False)
    return {field for field, from_top in reads.items() if all(from_top)}


def _spelt(game: CompiledGame) -> set[Field]:
    return {
        field
        for name, card_type in game.schema.card_types.items()
        for field in card_type.fields.values()
        if field not in game.rules.changed_fields
        if _spelt_by_names(field, game.cards.by_type[name])
    }


def _spelt_by_names(field: Field, cards: list[Card]) -> bool:
    """Each value goes with a word that several names have, and no card of another value has."""
    if field.levelled or field.type.many or field.type.base not in (Base.NUMBER, Base.KIND):
        return False
    names: dict[object, list[set[str]]] = defaultdict(list)
    owners: dict[str, set[object]] = defaultdict(set)
    for card in cards:
        figure = next(iter(card.faces.values()))[field.name]
        words = set(card.name.casefold().split())
        names[figure].append(words)
        for word in words:
            owners[word].add(figure)
    unshared = {word for word, figures in owners.items() if len(figures) == 1}
    telling = {figure: unshared.intersection(*each) for figure, each in names.items()}
    if field.type.base is Base.KIND:
        return all(str(figure).casefold() in words for figure, words in telling.items())
    if all(str(figure) in words for figure, words in telling.items()):
        return len(names) > 1
    return len(names) > 5 and all(words and len(names[figure]) > 1 for figure, words in telling.items())
