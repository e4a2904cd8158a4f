"""Choose which cards to print."""

from collections.abc import Sequence
from typing import NamedTuple

from etchdsl.diagnostics import UsageFault, suggest
from etchdsl.game import Game
from etchdsl.printing.designs import Design, designs
from etchdsl.printing.looks import looks


class Selection(NamedTuple):
    wanted: list[Design]  # each with the number of copies to print
    withdrawn: list[Design]  # from the earlier print, each with the number of copies to take out
    two_sided: bool  # some card of the game, wanted or not, has levels on its back


def select(game: Game, only: Sequence[str] = (), earlier: Game | None = None) -> Selection:
    """`only` names card types and ids. With `earlier`, what it takes to bring a print of that version up to date."""
    now, before = designs(game, looks), designs(earlier, looks) if earlier else []
    two_sided = any(len(design.panels) > 2 for design in now + before)
    if only:
        named = _named([word.strip() for words in only for word in words.split(",")], now + before, game)
        now, before = ([design for design in side if {design.id, design.type} & named] for side in (now, before))
    return Selection(_beyond(now, before), _beyond(before, now), two_sided)


def _beyond(these: list[Design], those: list[Design]) -> list[Design]:
    had = {(design.id, design.stamp): design.copies for design in those}
    counts = ((design, design.copies - had.get((design.id, design.stamp), 0)) for design in these)
    return [design._replace(copies=count) for design, count in counts if count > 0]


def _named(words: list[str], among: list[Design], game: Game) -> set[str]:
    known = dict.fromkeys([*game.cards.by_type, *(name for design in among for name in (design.type, design.id))])
    folded = {name.casefold(): name for name in known}
    found = set()
    for word in filter(None, words):
        name = word if word in known else folded.get(word.casefold().replace(" ", "_"))
        if name is None:
            raise UsageFault(
                f"{game.title} has no card type `{word}`, nor copies of such a card. {suggest(word, known)}"
            )
        found.add(name)
    return found
