"""All that could come up in a game, so that a playtest can tell what never did."""

from bisect import bisect
from collections.abc import Callable, Iterator
from typing import NamedTuple

from etchdsl.cards.model import Card, traits_on
from etchdsl.diagnostics import Place, printable
from etchdsl.game.game import Game
from etchdsl.language import checked
from etchdsl.language.walk import Part, walk_rules

TraitAt = Callable[[Place], str | None]


class Answer(NamedTuple):
    text: str  # as written
    trait: str | None  # the one that offers it
    place: Place
    declines: bool  # it does nothing, or only stops, as "Done" does


class Menu(NamedTuple):
    prompt: str  # as written
    answers: list[Answer]
    trait: str | None  # the one in whose lines it stands


class Trait(NamedTuple):
    word: str  # trait, variant or rule
    place: Place
    carriers: list[str]  # card ids
    has_lines: bool  # it changes, forbids, offers or reacts; a variant without any is just an option
    tested: bool  # the rules ask whether a card has it, so it may matter without ever acting


class Case(NamedTuple):
    """The lines under an `if` or an `else`."""

    test: Place
    test_text: str
    holds: bool  # whether they run when the test holds, or when it fails
    start: Place
    trait: str | None  # the one that they belong to


class Inventory(NamedTuple):
    cards: dict[str, Card]  # by id; only those with a copy in the game
    menus: dict[Place, Menu]
    traits: dict[str, Trait]
    endings: dict[str, Place]  # by reason, as written
    phases: dict[str, Place]
    cases: list[Case]  # but for those that lead straight to a choice or an ending


def inventory(game: Game) -> Inventory:
    rules = game.rules
    parts = sorted(walk_rules(rules), key=_place)
    endings = [part for part in parts if isinstance(part, checked.Ending)]
    trait_at = _trait_finder(rules)
    return Inventory(
        cards={card.id: card for card in cards_in_play(game)},
        menus={part.place: _menu(rules, part, trait_at) for part in parts if isinstance(part, checked.Menu)},
        traits=dict(_traits(game, parts)),
        endings={printable(ending.reason.raw): ending.place for ending in endings},
        phases={name: each.place for name, each in rules.routines.items() if each.is_phase},
        cases=sorted(_cases(game, parts, trait_at)),
    )


def cards_in_play(game: Game) -> list[Card]:
    return [card for card in game.cards.all if card.copies]


def _place(part: Part) -> Place:
    return part.assign.place if isinstance(part, checked.Change) else part.place


def _trait_finder(rules: checked.Rules) -> TraitAt:
    owners: dict[Place, str | None] = {each.place: None for each in rules.routines.values()}
    owners |= {trait.place: trait.name for trait in rules.traits.values()}
    starts = sorted(owners)
    return lambda place: owners[starts[bisect(starts, place) - 1]]


def _menu(rules: checked.Rules, menu: checked.Menu, trait_at: TraitAt) -> Menu:
    answers = [_answer(branch, None) for branch in menu.branches]
    for offer in rules.offers.get(menu.label or "", []):
        answers.append(_answer(offer.branch, offer.trait.name))
    return Menu(menu.prompt.raw, answers, trait_at(menu.place))


def _answer(branch: checked.Branch, trait: str | None) -> Answer:
    declines = not branch.sources and all(isinstance(line, checked.Leave) for line in branch.body)
    return Answer(branch.text.raw, trait, branch.place, declines)


def _traits(game: Game, parts: list[Part]) -> Iterator[tuple[str, Trait]]:
    rules = game.rules
    carriers: dict[str, dict[str, None]] = {name: {} for name in rules.traits}
    for card in cards_in_play(game):
        for face in card.faces.values():
            for use in traits_on(face):
                carriers[use.name][card.id] = None
    tested = {part.trait.name for part in parts if isinstance(part, checked.Has)}
    acting = {reaction.trait for reaction in [*rules.reactions, *rules.waiting]}
    acting |= {offer.trait for offers in rules.offers.values() for offer in offers}
    acting |= {part.trait for part in parts if isinstance(part, checked.Change | checked.Permit)}
    acts = {trait.name for trait in acting if trait}
    # A trait of a shared family has a version for each card type, and counts once.
    for name, trait in {trait.name: trait for trait in rules.traits.values()}.items():
        word = "trait" if trait.this else "variant" if trait.option else "rule"
        yield name, Trait(word, trait.place, list(carriers[name]), name in acts, name in tested)


def _cases(game: Game, parts: list[Part], trait_at: TraitAt) -> Iterator[Case]:
    told_elsewhere = checked.Ending | checked.Menu | checked.Pick
    for part in parts:
        if isinstance(part, checked.If):
            text = printable(game.quote(part.condition.place))
            for holds, block in ((True, part.then), (False, part.otherwise)):
                if block and not any(isinstance(line, told_elsewhere) for line in block):
                    yield Case(part.place, text, holds, block[0].place, trait_at(part.place))
