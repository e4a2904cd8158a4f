"""All that could come up in a game, so that a playtest can tell what never did."""

from bisect import bisect
from collections.abc import Iterator
from typing import NamedTuple

from etchdsl.cards.model import traits_on
from etchdsl.diagnostics import Place, printable
from etchdsl.game.game import Game
from etchdsl.language import checked


class CardEntry(NamedTuple):
    title: str
    type: str
    copies: int
    place: Place


class BranchEntry(NamedTuple):
    text: str  # as written
    trait: str | None  # the one that offers it
    place: Place


class MenuEntry(NamedTuple):
    prompt: str  # as written
    branches: list[BranchEntry]


class TraitEntry(NamedTuple):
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
    cards: dict[str, CardEntry]  # by id; only those with a copy in the game
    menus: dict[Place, MenuEntry]
    traits: dict[str, TraitEntry]
    endings: dict[str, Place]  # by reason, as written
    phases: dict[str, Place]
    cases: list[Case]  # but for those that lead straight to a choice or an ending
    rivals: bool  # seats can win apart from each other


def inventory(game: Game) -> Inventory:
    rules, everything = game.rules, list(nodes(game.rules))
    cards = [card for listed in game.cards.by_type.values() for card in listed if card.copies]
    carriers: dict[str, dict[str, None]] = {name: {} for name in rules.traits}
    for card in cards:
        for use in (use for face in card.faces.values() for use in traits_on(face)):
            carriers[use.name][card.id] = None
    tested = {node.trait.name for node in everything if isinstance(node, checked.Has)}
    clauses = checked.Change | checked.Permit | checked.Offer | checked.Reaction
    acting = {node.trait for node in everything if isinstance(node, clauses)}
    traits = {}
    for name, trait in rules.traits.items():
        word = "trait" if trait.this else "variant" if trait.option else "rule"
        traits[name] = TraitEntry(word, trait.place, list(carriers[name]), trait in acting, name in tested)
    menus = {}
    for menu in sorted((node for node in everything if isinstance(node, checked.Menu)), key=lambda menu: menu.place):
        branches = [BranchEntry(branch.text.raw, None, branch.place) for branch in menu.branches]
        for offer in rules.offers.get(menu.label or "", []):
            branches.append(BranchEntry(offer.branch.text.raw, offer.trait.name, offer.branch.place))
        menus[menu.place] = MenuEntry(menu.prompt.raw, branches)
    endings = sorted((node for node in everything if isinstance(node, checked.Ending)), key=lambda ending: ending.place)
    return Inventory(
        {card.id: CardEntry(game.naming.titles[card.id], card.type, card.copies, card.place) for card in cards},
        menus,
        traits,
        {printable(ending.reason.raw): ending.place for ending in endings},
        {name: routine.place for name, routine in rules.routines.items() if routine.is_phase},
        sorted(_cases(game, everything)),
        rules.seats[-1] > 1 and (bool(rules.best) or any(ending.winners for ending in endings)),
    )


def _cases(game: Game, everything: list[object]) -> Iterator[Case]:
    owners: dict[Place, str | None] = {routine.place: None for routine in game.rules.routines.values()}
    owners |= {trait.place: name for name, trait in game.rules.traits.items()}
    starts = sorted(owners)
    for node in everything:
        if isinstance(node, checked.If):
            text, trait = printable(game.quote(node.condition.place)), owners[starts[bisect(starts, node.place) - 1]]
            for holds, block in ((True, node.then), (False, node.otherwise)):
                if block and not any(isinstance(line, checked.Ending | checked.Menu | checked.Pick) for line in block):
                    yield Case(node.place, text, holds, block[0].place, trait)


def nodes(root: object) -> Iterator[object]:
    """Every part of the checked rules that `root` leads to, through the values that it uses too."""
    waiting, seen = [root], set()
    while waiting:
        thing = waiting.pop()
        if type(thing) is list or type(thing) is dict:
            waiting += thing.values() if isinstance(thing, dict) else thing
        elif type(thing).__module__ == checked.__name__ and id(thing) not in seen:
            seen.add(id(thing))
            yield thing
            waiting += vars(thing).values()
