"""Choose which cards to print."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from etchdsl.cards.pictures import Files
from etchdsl.diagnostics import UsageFault, suggest
from etchdsl.game import Game
from etchdsl.printing.designs import Back, Design, designs


class Selection(NamedTuple):
    wanted: list[Design]  # each with the number of copies to print
    withdrawn: list[str]  # the cards to take out of the earlier print
    two_sided: bool  # some card of the game, wanted or not, has more than a plain back
    usual_backs: dict[str, Back]  # by type: the back that most of its cards have, wanted or not
    pictures: set[str]  # the files that any card names


def select(game: Game, only: Sequence[str] = (), earlier: Game | None = None) -> Selection:
    """`only` names card types and ids. With `earlier`, what brings a print of that version up to date."""
    files = Files(game.sources)
    now = designs(game, files)
    before = designs(earlier, Files(earlier.sources, game.sources)) if earlier else []
    two_sided = any(design.two_sided for design in now + before)
    of_types = Counter(design.card.type for design in now)
    alike = Counter((design.card.type, repr(design.back)) for design in now)
    usual = {
        design.card.type: design.back
        for design in now
        if 2 * alike[design.card.type, repr(design.back)] > of_types[design.card.type]
    }
    if only:
        named = _named(",".join(only).split(","), now + before, game)
        now = [design for design in now if named.intersection(design.names)]
        before = [design for design in before if named.intersection(design.names)]
    withdrawn = [f"{old.copies} × {old.card.name} ({old.imprint})" for old in _beyond(before, now)]
    return Selection(_beyond(now, before), withdrawn, two_sided, usual, files.named)


def _beyond(these: list[Design], those: list[Design]) -> list[Design]:
    had = {design.imprint: design.copies for design in those}
    extra = [design._replace(copies=design.copies - had.get(design.imprint, 0)) for design in these]
    return [design for design in extra if design.copies > 0]


def _named(words: list[str], among: list[Design], game: Game) -> set[str]:
    names = [name for design in among for name in design.names]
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
