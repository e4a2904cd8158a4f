"""Choose what a seat is told of the play since it last looked."""

from itertools import dropwhile

from etchdsl.session.happenings import card_moves, confidences, happenings, open_choice, saw_cards
from etchdsl.session.relevance import relevance
from etchdsl.session.sitting import START, Mark, Sitting

_MOST_RETRACED = 100  # choices; what lies further back is told only by the rules' own texts


def news(sitting: Sitting, seat: int, since: Mark) -> list[str]:
    """The rules' narration. Where they have none, a plain account of what the seat saw."""
    narrates, recent = relevance(sitting.game).narrates, _recent(sitting, since)
    if narrates and sitting.state.players == 1:
        return sitting.narration(seat, since)
    moments, told = sitting.moments(recent), sitting.narration(seat, since)
    passed_over = not told and any(open_choice(moment, seat) for moment in moments)
    if not narrates or (passed_over and saw_cards(sitting.game, moments, seat)):
        played = list(dropwhile(lambda moment: recent == START and not moment.words, moments))  # setting up is no news
        return (happenings(sitting.game, played[:1] + played, seat) if played else []) + told
    lines, untold = sitting.narration(seat, since, recent), list[str]()
    start = next((at for at, moment in enumerate(moments) if recent != START or moment.words), len(moments))

    def moves(until: int) -> list[str]:
        """Since the last choice or text, in a game whose texts never speak of a card."""
        nonlocal start
        stretch, start = moments[start : until + 1], max(start, until)
        return card_moves(sitting.game, stretch, seat) if stretch and not relevance(sitting.game).names_cards else []

    for at, moment in enumerate(moments):
        if moment.words:
            # A choice that the seat may not hear of does not split the account, or the split would tell of it.
            lines += untold + (moves(at) if moment.words[seat] else [])
            untold = [words] if moment.bare and (words := open_choice(moment, seat)) else []
        elif moment.event and (words := moment.event.text(seat)):
            lines, untold = [*lines, *moves(at), words], []
    return lines + untold + moves(len(moments))


def private_news(sitting: Sitting, seat: int, since: Mark) -> list[str]:
    """What the seat has learnt that an onlooker has not."""
    told = [words for event in sitting.events(since) if (words := event.text(seat)) not in ("", event.text(0))]
    return confidences(sitting.game, sitting.moments(_recent(sitting, since)), seat) + told


def _recent(sitting: Sitting, since: Mark) -> Mark:
    return min(max(since, Mark(len(sitting.steps) - _MOST_RETRACED)), sitting.mark)
