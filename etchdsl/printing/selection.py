"""Choose which cards to print."""

from collections.abc import Sequence
from typing import NamedTuple

from etchdsl.diagnostics import UsageFault, suggest
from etchdsl.game import Game
from etchdsl.printing.designs import Design, designs


class Selection(NamedTuple):
    wanted: list[Design]  # each with the number of copies to print
    withdrawn: list[str]  # the cards to take out of the earlier print
    two_sided: bool  # some card of the game, wanted or not, has levels on its back


def select(game: Game, only: Sequence[str] = (), earlier: Game | None = None) -> Selection:
    """`only` names card types and ids. With `earlier`, what brings a print of that version up to date."""
    now = designs(game)
    before = designs(earlier) if earlier else []
    two_sided = any(len(design.panels) > 2 for design in now + before)
    if only:
        named = _named(",".join(only).split(","), now + before, game)
        now = [design for design in now if {design.card.id, design.card.type} & named]
        before = [design for design in before if {design.card.id, design.card.type} & named]
    withdrawn = [f"{old.copies} × {old.card.name} ({old.imprint})" for old in _beyond(before, now)]
    return Selection(_beyond(now, before), withdrawn, two_sided)


def _beyond(these: list[Design], those: list[Design]) -> list[Design]:
    had = {design.imprint: design.copies for design in those}
    extra = [design._replace(copies=design.copies - had.get(design.imprint, 0)) for design in these]
    return [design for design in extra if design.copies > 0]


def _named(words: list[str], among: list[Design], game: Game) -> set[str]:
    names = [name for design in among for name in (design.card.type, design.card.id)]
    known = dict.fromkeys([*game.cards.by_type, *names])
    folded = {name.casefold(): name for name in known}
    found = set()
    for word in filter(None, map(str.strip, words)):
        name = word if word in known else folded.get(word.casefold().replace(" ", "_"))
        if name is None:
            message = f"{game.title} has no card type `{word}`, nor copies of such a card."
            raise UsageFault(f"{message} {suggest(word, known)}")
        found.add(name)
    return found
