"""Tell when something that `auto` waits for has come up."""

from collections import Counter

from etchdsl.cards.model import traits_on
from etchdsl.cards.wording import words
from etchdsl.diagnostics import UsageFault, suggest
from etchdsl.game import State
from etchdsl.game.parts import CardView
from etchdsl.session.relevance import cards_on_show, relevance

_Sign = tuple[object, str]  # where something is seen, and a card's id or a trait's name


class Goal:
    """The end of the present phase or of the game, or a phase, card or trait by name."""

    def __init__(self, state: State, name: str, seat: int) -> None:
        game, self._seat = state.game, seat
        wanted = words(name.casefold())
        wanted = wanted.removeprefix("until ").removeprefix("to ").removeprefix("the ").strip()
        phases = {words(phase).casefold(): phase for phase in game.program.phases}
        traits = {words(trait).casefold(): trait for trait in game.schema.traits}
        cards = [card for card in game.cards.all if card.copies]
        names = {card.id: (words(card.id), card.name, game.naming.titles[card.id]) for card in cards}
        self._things = {id for id in names if wanted in map(str.casefold, names[id])}
        self._event: tuple[str, str] | None = None
        if not wanted:
            self._event = "ended", (state.view(seat).phases or [""])[-1]
        elif wanted in phases:
            self._event, self._things = ("began", phases[wanted]), set()
        elif wanted in traits:
            self._things = {traits[wanted]}
        elif not self._things and wanted != "end":
            known = [*phases, *traits, *map(words, names)]
            hint = suggest(wanted, known, "`auto end` plays to the end.")
            raise UsageFault(f'There is no phase, card or trait called "{wanted}". {hint}')
        self._signs = self._signs_in(state)
        self.reached = False
        self.awaited = wanted if self._things or wanted in phases else ""

    def watch(self, state: State) -> None:
        """To be called after each choice."""
        signs = self._signs_in(state)
        # A card that was in sight and goes to a heap is leaving.
        appeared = signs.total() > self._signs.total() or any(where != "heap" for where, _ in signs - self._signs)
        noticed = (event for event in state.events if not event.is_dark_for(self._seat))
        happened = any((event.kind, event.name) == self._event for event in noticed)
        self.reached = self.reached or appeared or happened
        self._signs = signs

    def _signs_in(self, state: State) -> Counter[_Sign]:
        """Each way in which the seat can see the card or the trait."""
        if not self._things:
            return Counter()
        view, relevant = state.view(self._seat), relevance(state.game)
        signs = Counter[_Sign]({("in force", name) for name, _ in view.in_force if name in self._things})
        on_show = cards_on_show(view)[0]
        seen: list[tuple[object, CardView]] = list(on_show)
        for zone in view.zones:
            lying = zone.cards[:1] if zone.visibility == "top" else zone.cards
            if zone.visibility == "hidden":
                lying = [card for card in lying if card and card.face_up]
            heap = zone.name in relevant.heaps and zone.visibility != "top"
            seen += [("heap" if heap else (zone.name, zone.owner), card) for card in lying if card]
        for where, card in seen:
            fields = state.game.schema.card_types[card.type].fields
            idle = set() if (where, card) in on_show else relevant.top_only
            face = {name: card.printed[name] for name in fields if fields[name] not in idle}
            carried = {use.name for use in traits_on(face)}
            if self._things & {card.id, *carried}:
                signs[where, card.id] += 1  # which copy it is must not count
        return signs
