"""Tell from the rules alone what matters to someone at the table, so that no game needs display code."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from etchdsl.cards.model import Card
from etchdsl.language import checked
from etchdsl.language.schema import Field
from etchdsl.language.types import Base

if TYPE_CHECKING:
    from etchdsl.game.game import Game

_ENDS = ("first", "last", "top")


class Relevance(NamedTuple):
    heaps: set[str]  # the zones that the rules only fill, empty and count, as they would a discard pile
    top_only: set[Field]  # the figures that the rules read only from the top card of a pile
    spelt: set[Field]  # the figures that the cards' names already tell
    counted: set[str]  # the zones whose size the rules ask for
    secrets: bool  # whether one player can know something that another does not
    narrates: bool  # whether the rules have any text for what happens
    narrated: set[checked.Variable]  # the names that such a text may tell of
    names_cards: bool  # whether such a text speaks of any card


_found: WeakKeyDictionary[Game, Relevance] = WeakKeyDictionary()


def relevance(game: Game) -> Relevance:
    if game not in _found:
        _found[game] = _relevance(game)
    return _found[game]


def _relevance(game: Game) -> Relevance:
    rules = game.rules
    nodes = list(_walk(_roots(rules)))
    zones = [holding for holding in rules.holdings if isinstance(holding, checked.Zone)]
    moved = {id(part) for node in nodes for part in _only_moved(node)}
    studied = {node.holding for node in nodes if isinstance(node, checked.Held) and id(node) not in moved}
    lasting = {zone.name for zone in zones if zone in studied or zone.shape == "line" or zone.visibility == "owner"}
    sized = (node.arguments[0] for node in nodes if isinstance(node, checked.Apply) and node.operator == "count")
    counted = {part.holding.name for part in sized if isinstance(part, checked.Held)}
    secrets = any(holding.visibility == "owner" for holding in rules.holdings) or any(
        (isinstance(node, checked.Turns) and node.secret) or (isinstance(node, checked.Reveal) and node.viewer)
        for node in nodes
    )
    spelt = {
        field
        for name, card_type in game.schema.card_types.items()
        for field in card_type.fields.values()
        if field not in rules.changed_fields and _spelt_by_names(field, game.cards.by_type[name])
    }
    texts = [node.text for node in nodes if isinstance(node, checked.Record) and node.text]
    told = list(_walk(texts))
    narrated = {part.variable for part in told if isinstance(part, checked.Local)}
    picks = [node for node in nodes if isinstance(node, checked.Pick) and node.result in narrated]
    narrated |= {branch.variable for pick in picks for branch in pick.menu.branches if branch.variable}
    holes = (part.base if isinstance(part, checked.Figure) else part for text in texts for part in text.parts)
    names_cards = any(not isinstance(hole, str) and hole.type.base is Base.CARD for hole in holes)
    heaps = {zone.name for zone in zones} - lasting
    return Relevance(heaps, _top_only(rules, nodes), spelt, counted, secrets, bool(texts), narrated, names_cards)


def _roots(rules: checked.Rules) -> list[Any]:
    values = [*rules.values.values(), *rules.standing_forces]
    bodies = [*rules.routines.values(), *rules.reactions, *rules.waiting]
    return [
        [value.formula for value in values],
        [value.changes for value in [*values, *rules.changed_fields.values()]],
        [body.statements for body in bodies],
        [reaction.condition for reaction in rules.reactions],
        [offer.branch for offers in rules.offers.values() for offer in offers],
        list(rules.permits.values()),
        rules.shows,
    ]


def _walk(thing: Any) -> Iterator[Any]:
    waiting = [thing]
    while waiting:
        thing = waiting.pop()
        if isinstance(thing, list):
            waiting += thing
        elif isinstance(thing, dict):
            waiting += thing.values()
        elif isinstance(thing, checked.PARTS):
            yield thing
            waiting += [getattr(thing, field.name) for field in dataclasses.fields(thing)]


def _only_moved(node: Any) -> list[checked.Expr]:
    """The parts of a node whose cards it does not look at."""
    match node:
        case checked.Put():
            ends = [part for part in node.cards if isinstance(part, checked.Apply) and part.operator in _ENDS]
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
    return isinstance(pile := expr.arguments[0], checked.Held) and pile.holding.visibility == "top"


def _top_only(rules: checked.Rules, nodes: list[Any]) -> set[Field]:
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


def _spelt_by_names(field: Field, cards: list[Card]) -> bool:
    """Each of its values goes with a word that several names have, and that no card with another value has."""
    if field.levelled or field.type.many or field.type.base not in (Base.NUMBER, Base.KIND):
        return False
    names: dict[object, list[set[str]]] = defaultdict(list)
    owners: dict[str, set[object]] = defaultdict(set)
    for card in cards:
        figure, words = next(iter(card.faces.values()))[field.name], set(card.name.casefold().split())
        names[figure].append(words)
        for word in words:
            owners[word].add(figure)
    telling = {figure: {w for w in set.intersection(*each) if len(owners[w]) == 1} for figure, each in names.items()}
    if field.type.base is Base.KIND:
        return all(str(figure).casefold() in words for figure, words in telling.items())
    return len(names) > 5 and all(words and len(names[figure]) > 1 for figure, words in telling.items())
