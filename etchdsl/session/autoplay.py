"""Let bots answer, and tell when something that a person waits for has come up."""

from etchdsl.diagnostics import UsageFault, suggest
from etchdsl.game import State
from etchdsl.game.faces import powers
from etchdsl.game.parts import CardView, Choice
from etchdsl.session.relevance import Relevance
from etchdsl.session.sitting import Sitting
from etchdsl.terminal.lettering import spoken


def bot_seed(sitting: Sitting) -> int:
    from etchdsl import bots

    return bots.seed_for(sitting.setup.seed, sitting.setup.number)


def bot_choice(sitting: Sitting, bot: str) -> Choice:
    from etchdsl import bots

    return bots.choose(sitting.state, bot, bot_seed(sitting))


class Goal:
    """The end of the present phase or of the game, or a phase, card or trait by name."""

    def __init__(self, state: State, words: str, seat: int, relevance: Relevance) -> None:
        game, self._seat, self._relevance = state.game, seat, relevance
        wanted = spoken(words.casefold()).removeprefix("until ").removeprefix("to ").removeprefix("the ").strip()
        phases = {spoken(name).casefold(): name for name in game.program.phases}
        traits = {spoken(name).casefold(): name for name in game.schema.traits}
        cards = [card for listed in game.cards.by_type.values() for card in listed if card.copies]
        titles = {card.id: (spoken(card.id), card.name, game.naming.titles[card.id]) for card in cards}
        self._things = {id for id, names in titles.items() if wanted in map(str.casefold, names)}
        self._event: tuple[str, str] | None = None
        if not wanted:
            self._event = "ended", (state.view(seat).phases or [""])[-1]
        elif wanted in phases:
            self._event, self._things = ("began", phases[wanted]), set()
        elif wanted in traits:
            self._things = {traits[wanted]}
        elif not self._things and wanted != "end":
            hint = suggest(wanted, [*phases, *traits, *map(spoken, titles)], "`auto end` plays to the end.")
            raise UsageFault(f'There is no phase, card or trait called "{wanted}". {hint}')
        self._signs = self._signs_in(state)
        self.reached = False
        self.awaited = wanted if self._things or wanted in phases else ""

    def watch(self, state: State) -> None:
        """To be called after each choice."""
        signs = self._signs_in(state)
        in_sight = {key for _, key in self._signs}  # if one of these goes to a heap, it is leaving
        self.reached |= any(where != "heap" or key not in in_sight for where, key in signs - self._signs)
        self.reached |= any((event.kind, event.name) == self._event for event in state.events)
        self._signs = signs

    def _signs_in(self, state: State) -> set[tuple[object, str]]:
        """Each way in which the seat can see the card or the trait."""
        if not self._things:
            return set()
        view, relevance = state.view(self._seat), self._relevance
        signs: set[tuple[object, str]] = {("in force", name) for name, _ in view.in_force if name in self._things}
        seen: list[tuple[object, CardView]] = [(label, c) for label, c in view.shown if isinstance(c, CardView)]
        on_show = list(seen)
        for zone in view.zones:
            lying = zone.cards[: {"top": 1, "hidden": 0}.get(zone.visibility)]
            heap = zone.name in relevance.heaps and zone.visibility != "top"
            seen += [("heap" if heap else (zone.name, zone.owner), card) for card in lying if card]
        for where, card in seen:
            carried = {
                power.name
                for power in powers(state.game, card.type, card.printed)
                if power.field not in relevance.top_only or (where, card) in on_show
            }
            if self._things & {card.id, *carried}:
                signs.add((where, card.key))
        return signs
