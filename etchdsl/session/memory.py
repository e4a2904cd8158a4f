"""Remember the cards that were shown in another player's place, after the rules have lost track of them."""

from collections import Counter, defaultdict
from itertools import pairwise

from etchdsl.session.history import START, History, Mark
from etchdsl.session.narration import recent
from etchdsl.session.relevance import relevance
from etchdsl.session.sightings import names, sightings, viewers

_Shown = dict[int, Counter[str]]  # by the place's number among a viewer's


class Memory:
    """A card is kept in mind until it is seen to leave, or its place is emptied or shown in full."""

    def __init__(self) -> None:
        self._kept: dict[int, list[tuple[Mark, _Shown]]] = defaultdict(list)  # by seat

    def forget_after(self, mark: Mark) -> None:
        for kept in self._kept.values():
            kept[:] = [each for each in kept if each[0] <= mark]

    def showed(self, history: History, seat: int) -> dict[int, list[str]]:
        """By player, the names that the seat's view no longer has."""
        if not relevance(history.game).reveals or history.state.players == 1:
            return {}
        since, shown = self._kept[seat][-1] if self._kept[seat] else (START, {})
        seen = viewers(history.game, history.moments(recent(history, since)), seat)
        for was, now in pairwise(seen):
            news, shown = sightings(was, now), dict(shown)
            moved = Counter(each.name for each in news if each.how == "moved")
            for number, cards in shown.items():
                before, after = was.spots[number], now.spots[number]
                if len(after.known) == len(after.cards):
                    shown[number] = cards & names(now, after)
                elif len(after.cards) < len(before.cards):
                    shown[number] = cards - moved
            for number in {each.spot for each in news if each.how == "seen"}:
                shown[number] = shown.get(number, Counter()) | names(now, now.spots[number])
        self._kept[seat].append((history.mark, shown))
        lost, now = defaultdict[int, list[str]](list), seen[-1]
        for number, cards in shown.items():
            spot = now.spots[number]
            if isinstance(owner := now.owner(spot.zone.owner, spot.owner), int) and owner != seat:
                lost[owner] += sorted((cards - names(now, spot)).elements())
        return lost
