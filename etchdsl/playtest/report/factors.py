"""Decide how each card can be taken out of a game, so that a playtest can see what goes with it.

Mostly a card borrows the figures and abilities of another of its kind. Among rivals that must
touch one side only. So in decks of their own, one seat's copies borrow; a card of a shared deck
counts for the seat that is offered it first; and one in an open supply is denied to a seat. As the
bots may pass over a good one of those, it is also pressed on a seat.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from statistics import fmean, variance
from typing import NamedTuple

from etchdsl.bots import DEFAULT, NAMES
from etchdsl.bots.batches import Job
from etchdsl.cards.declaring import quoted
from etchdsl.cards.model import Card
from etchdsl.game import Game, PlayFault
from etchdsl.language import checked
from etchdsl.language.effects import with_values
from etchdsl.language.schema import Field
from etchdsl.language.types import Base
from etchdsl.language.walk import walk_rules
from etchdsl.playtest.report.inventory import cards_in_play

ABILITIES = "abilities"  # in place of a field's name: all of a card's traits
WHOEVER = 0  # in place of a seat: the one that is offered the card first
OUTSIDE = "as they start outside the game under these options"  # a reason for leaving cards out
_SUPPLY, _ELSEWHERE, _OUTSIDE = -1, -2, -3  # where a copy starts, if not with a seat
_OPENINGS = 12  # deals that are looked at to see where cards start
_SMALLEST_KIND = 3  # cards, on average
_TESTS_A_LINE = 20  # which keeps it within the limits of length and nesting
_STRATEGY, _CARD = "etch_weighing", "etch_card"  # names that no rules are likely to have


class Factor(NamedTuple):
    """A card, or one of its figures, that some games go without."""

    card: str
    type: str
    kind: str  # in words, such as "Enemy with region 2"
    figure: str  # empty for the whole card
    fields: tuple[Field, ...]  # what it borrows. With none, it is in the supply
    lenders: tuple[Card, ...]
    copies: dict[int, tuple[int, ...]]  # the seats that it can count for, each with the copies that then borrow
    is_pressed: bool = False  # a seat takes one from the supply at its first chance, in place of going without

    @property
    def is_in_supply(self) -> bool:
        return not self.lenders


class Factors(NamedTuple):
    cards: list[Factor]  # in the order of their ids, so that the card files' order plays no part
    left_out: dict[str, str]  # the other cards, each with the reason


def factors(game: Game, job: Job, rivals: bool) -> Factors:
    found, left_out = [], {}
    seats = range(1, len(job.bots))  # the last is denied nothing, so that someone can always end the game
    starts = _starts(game, job) if rivals else {}
    in_options = {str(value) for option in game.options.values() for value in option.values}
    branches = (part for part in walk_rules(game.rules) if isinstance(part, checked.Branch))
    chosen = {variable.type.name for branch in branches for variable in branch.variables}
    read, labels = _fields_read(game.rules), set(_labels(game.rules))
    for type, form in game.schema.card_types.items():
        cards, holders = sorted((card for card in cards_in_play(game) if card.type == type), key=lambda c: c.id), {}
        any_inside = any(places != {_OUTSIDE} for card in cards for places in starts.get(card.id, []))
        for card in cards:
            first, copies = game.plan.tables.numbers[card.id], starts.get(card.id, [])
            if card.id in in_options:
                left_out[card.id] = "as an option picks them"
            elif any_inside and all(places == {_OUTSIDE} for places in copies):
                left_out[card.id] = OUTSIDE
            elif type in chosen and any(_SUPPLY in places and places <= {_SUPPLY, _OUTSIDE} for places in copies):
                found.append(Factor(card.id, type, f"{type} in the supply", "", (), (), dict.fromkeys(seats, ())))
            else:
                every = tuple(range(first, first + card.copies))
                holders[card.id] = _owners(every, copies) or {WHOEVER if rivals else 1: every}
        own = form.fields.values()
        fields = tuple(each for each in own if (each in read and each not in labels) or each.type.base is Base.TRAIT)
        lending = [card for card in cards if card.id in holders]
        for kind, peers in _kinds(type, lending, [each for each in own if each in labels], fields).items():
            for card in peers:
                # A twin lends nothing, or a learnt bot's whim for its name would pass for worth.
                others = (peer for peer in peers if peer is not card and fields)
                if lenders := tuple(peer if _differ(card, peer, fields) else card for peer in others):
                    found.append(Factor(card.id, type, kind, "", fields, lenders, holders[card.id]))
                else:
                    left_out[card.id] = "as no other card of their kind has figures to set them against"
    return Factors(sorted(found, key=lambda factor: factor.card), left_out)


def figures_of(game: Game, whole: Factor) -> Iterator[Factor]:
    """Each figure in which a card differs from some other of its kind."""
    card = game.plan.tables.pieces[whole.type][game.plan.tables.numbers[whole.card]].card
    traits = tuple(field for field in whole.fields if field.type.base is Base.TRAIT)
    parts = {field.name: (field,) for field in whole.fields if field not in traits}
    for figure, fields in [*parts.items(), (ABILITIES, traits)]:
        if any(_differ(card, lender, fields) for lender in whole.lenders):
            yield whole._replace(figure=figure, fields=fields)


def _differ(card: Card, other: Card, fields: Sequence[Field]) -> bool:
    return any(
        face[each.name] != other.faces[level][each.name] for level, face in card.faces.items() for each in fields
    )


def with_pressed(cards: Sequence[Factor]) -> list[Factor]:
    return [*cards, *(card._replace(is_pressed=True) for card in cards if card.is_in_supply)]


def order(place: int, seat: int) -> str:
    """The option that denies a seat the card of the factor at this place, or presses it."""
    return f"{_STRATEGY}_{place}_{seat}"


def taking_orders(game: Game, job: Job, cards: Sequence[Factor]) -> Job:
    """The job with a strategy added to its rules, which leaves or takes the supply's cards that options name.

    A wish is compiled afresh at every choice, so there are few, and each asks a value about many cards.
    """
    supply = {place: factor for place, factor in enumerate(cards) if factor.is_in_supply}
    if not supply:
        return job
    names, starts = {card.id: card.name for card in cards_in_play(game)}, _starts(game, job)
    lines, tests, wishes = [""], defaultdict[tuple[str, str, int], list[str]](list), []
    for number, (place, factor) in enumerate(supply.items()):
        lines += [f"option {order(place, seat)}: flag = false" for seat in factor.copies]
        whose = " or ".join(f"({order(place, seat)} and player is seat({seat}))" for seat in factor.copies)
        test = f"{_CARD}.name is {quoted(names[factor.card])} and ({whose})"
        if factor.is_pressed:  # until the seat has one more than it started with
            dealt = max(sum(seat in places for places in starts[factor.card]) for seat in factor.copies)
            test += f" and count(every {factor.type} where it.name is {_CARD}.name and it.owner is player) <= {dealt}"
        tests["prefer" if factor.is_pressed else "never", factor.type, number // _TESTS_A_LINE].append(f"({test})")
    for number, ((verb, type, _), own) in enumerate(tests.items()):
        lines.append(f"value {_STRATEGY}_{number}({_CARD}: {type}) = {' or '.join(own)}")
        wishes.append(f"    {verb} (every {type}) if it.owner is nothing and {_STRATEGY}_{number}(it)")
    rest, bundle = job.bots[0] if job.bots[0] in NAMES else DEFAULT, job.bundle
    lines += [f"strategy {_STRATEGY}:", *wishes, f"    leave the rest to {rest}\n"]
    files = bundle.files | {bundle.main: bundle.files[bundle.main] + "\n".join(lines).encode()}
    bots = *[_STRATEGY] * (len(job.bots) - 1), job.bots[-1]
    return job._replace(bundle=bundle._replace(files=files), bots=bots)


def _starts(game: Game, job: Job) -> dict[str, list[set[int]]]:
    """For each copy of each card, the places where it lies at the first choice of some deals."""
    layout, found = game.plan.layout, defaultdict[str, list[set[int]]](list)
    openings = []
    for number in range(_OPENINGS):
        with suppress(PlayFault):
            openings.append(game.start(job.seed, job.options, number).cells)
    for type, stock in layout.stocks.items():
        pieces, places = list(enumerate(game.plan.tables.pieces[type], stock.where.start)), {}
        ids = defaultdict(set)
        for (cell, piece), cells in product(pieces, openings):
            ids[cells[cell]].add(piece.card.id)
        for spot, (zone, owner) in enumerate(stock.spots):
            # A pile of one card's copies is as good as open.
            seat, is_open = layout.seat_of(zone, owner), zone.visibility == "visible" or len(ids[spot]) == 1
            places[spot] = seat + 1 if seat >= 0 else _SUPPLY if is_open else _ELSEWHERE
        for cell, piece in pieces:
            found[piece.card.id].append({places.get(cells[cell], _OUTSIDE) for cells in openings})
    return found


def _owners(copies: Sequence[int], starts: Sequence[set[int]]) -> dict[int, tuple[int, ...]]:
    """By seat, if each copy always starts with the same one."""
    if any(len(places) != 1 or places & {_SUPPLY, _ELSEWHERE} for places in starts):
        return {}
    seats = sorted({seat for places in starts for seat in places if seat > 0})
    return {seat: tuple(copy for copy, places in zip(copies, starts, strict=True) if seat in places) for seat in seats}


def _fields_read(rules: checked.Rules) -> set[Field]:
    return {part.field for part in walk_rules(rules) if isinstance(part, checked.Figure)}


def _labels(rules: checked.Rules) -> Iterator[Field]:
    """The fields by which the rules fetch cards from among them all. A card with other ones would go missing."""
    for over in walk_rules(rules):
        if not isinstance(over, checked.Over) or over.operator != "where" or over.type.base is not Base.CARD:
            continue
        sources = (part for part in with_values(over.source) if isinstance(part, checked.Apply))
        if any(part.operator == "every" and part.type.name == over.type.name for part in sources):
            for test in with_values(over.item):
                if isinstance(test, checked.Apply) and test.operator in ("is", "is in"):
                    figures = (side for side in test.arguments if isinstance(side, checked.Figure))
                    yield from (figure.field for figure in figures if figure.base.type.name == over.type.name)


def _kinds(type: str, cards: list[Card], labels: list[Field], fields: Sequence[Field]) -> dict[str, list[Card]]:
    """Cards of a kind share as many labels as leaves them company, first those that say most about their numbers."""

    def grouped(by: Sequence[Field]) -> dict[str, list[Card]]:
        groups = defaultdict(list)
        for card in cards:
            words = " and ".join(f"{label.name} {_first_figure(card, label)}" for label in by)
            groups[f"{type} with {words}".replace("_", " ") if by else type].append(card)
        return groups

    def spread(group: Sequence[Card], field: Field) -> float:
        numbers = [figure for card in group if isinstance(figure := _first_figure(card, field), int)]
        return variance(numbers) if len(numbers) > 1 else 0

    def unexplained(label: Field) -> float:
        groups, varied = grouped([label]).values(), [field for field in fields if spread(cards, field)]
        return sum(fmean(spread(group, field) for group in groups) / spread(cards, field) for field in varied)

    shared: list[Field] = []
    for label in sorted(labels, key=unexplained):
        if len(grouped([label])) > 1 and len(grouped([*shared, label])) * _SMALLEST_KIND <= len(cards):
            shared.append(label)
    return grouped(shared)


def _first_figure(card: Card, field: Field) -> object:
    return next(iter(card.faces.values()))[field.name]
