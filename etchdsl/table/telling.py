"""Choose what a seat is told of the play since it last looked."""

from itertools import dropwhile

from etchdsl.game.happenings import confidences, happenings, open_choice, saw_cards
from etchdsl.game.relevance import relevance
from etchdsl.table.sitting import START, Mark, Sitting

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
    for moment in moments:
        if moment.words:
            lines += untold
            untold = [words] if moment.bare and (words := open_choice(moment, seat)) else []
        elif moment.event and (words := moment.event.text(seat)):
            lines, untold = [*lines, words], []
    return lines + untold


def private_news(sitting: Sitting, seat: int, since: Mark) -> list[str]:
    """What the seat has learnt that an onlooker has not."""
    told = [words for event in sitting.events(since) if (words := event.text(seat)) not in ("", event.text(0))]
    return confidences(sitting.game, sitting.moments(_recent(sitting, since)), seat) + told


def _recent(sitting: Sitting, since: Mark) -> Mark:
    return min(max(since, Mark(len(sitting.steps) - _MOST_RETRACED)), sitting.mark)
