"""Find, without playing, where the order of a list of cards comes to matter.

A zone has no order of its own, so its cards are given one there: a secret one, or that of the table.
"""

from collections.abc import Iterator
from functools import cached_property

from etchdsl.language import checked
from etchdsl.language.effects import Effects, blocks_of, with_values
from etchdsl.language.formulas import identity, is_player, names_behind
from etchdsl.language.timing import Timing
from etchdsl.language.walk import Part, reach, steps_in


class Ordering:
    def __init__(self, effects: Effects, timing: Timing) -> None:
        self.effects, self.timing = effects, timing

    def keeps_an_order(self, put: checked.Put) -> bool:
        """Whether it lays cards in an order that some player is not meant to know."""
        zone = put.zone.holding
        assert isinstance(zone, checked.Zone)
        is_hidden = zone.visibility not in ("visible", "top") and zone.shape != "zone"
        return (put.facing == "down" if put.facing else is_hidden) and put not in self._shuffled

    @cached_property
    def _shuffled(self) -> set[checked.Statement]:
        """The steps whose cards are shuffled before their order can tell."""
        found: set[checked.Statement] = set()
        for block in blocks_of(self.effects.rules):
            for at, shuffle in ((at, step) for at, step in enumerate(block) if isinstance(step, checked.Shuffle)):
                for step in reversed(block[:at]):
                    if not self._only_fills(step, shuffle.zone):
                        break
                    puts = (each for each in steps_in(step) if isinstance(each, checked.Put))
                    found.update(put for put in puts if identity(put.zone) == identity(shuffle.zone))
        return found

    def _only_fills(self, step: checked.Statement, pile: checked.Held) -> bool:
        """Whether play goes on after it with the same pile meant, and with nothing learnt of its order."""
        harmless: set[Part] = set()
        for part in with_values(list(self.effects.statements(step))):
            match part:
                case checked.Put():
                    harmless.add(part.zone)
                case checked.Apply(operator="count"):
                    harmless.update(part.arguments)
                case checked.Held() if part.holding is pile.holding and part not in harmless:
                    return False
                case checked.Turns() | checked.AsPlayer() if pile.owner:
                    return False
                case checked.Assign() if pile.owner and is_player(part.target):
                    return False
        return not any(isinstance(each, checked.Leave) for each in steps_in(step))

    # What becomes of a list that is given to a block or a value

    def is_laid(self, cards: checked.Variable) -> bool:
        """In a secret order."""
        return any(isinstance(use, checked.Put) and self.keeps_an_order(use) for use in self._uses_of(cards))

    def is_swept(self, cards: checked.Variable) -> bool:
        """By a loop that announces and moves its cards as if at once."""
        return not self.timing.together.isdisjoint(self._uses_of(cards))

    def is_counted_off(self, cards: checked.Variable) -> bool:
        """So that what comes first in it shows."""
        return any(
            self.effects.shows_order(use) if isinstance(use, checked.ForEach) else not isinstance(use, checked.Put)
            for use in self._uses_of(cards)
        )

    def _uses_of(self, cards: checked.Variable) -> Iterator[Part]:
        names = reach([cards], lambda name: self.timing.onward.get(name, []))
        return (use for name in names for use in self._uses.get(name, []))

    @cached_property
    def _uses(self) -> dict[checked.Variable, list[Part]]:
        """By name, the steps and formulas that take its cards in their order."""
        uses: dict[checked.Variable, list[Part]] = {}
        for part in self.timing.everything:
            match part:
                case checked.Put():
                    taken = [cards for cards in part.cards if cards.type.many or isinstance(cards, checked.Local)]
                case checked.Apply(operator="first" | "last" | "item"):
                    taken = part.arguments[:1]
                case checked.ForEach() | checked.Over(operator="highest" | "lowest"):
                    taken = [part.source]
                case _:
                    continue
            for name in (name for cards in taken for name in names_behind(cards)):
                uses.setdefault(name, []).append(part)
        return uses
