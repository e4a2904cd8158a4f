"""What a seat is told: of the play since it last looked, and of the result."""

from itertools import pairwise
from typing import NamedTuple

from etchdsl.cards.wording import sentence_case, words
from etchdsl.game.moments import Moment
from etchdsl.game.phrases import Phrase, phrase
from etchdsl.machine.program import SEAT
from etchdsl.session.happenings import Account, confidences, in_a_list, open_choice, unasked_choice
from etchdsl.session.history import History
from etchdsl.session.relevance import relevance
from etchdsl.session.rota import START, Mark, Visit
from etchdsl.session.sightings import Sighting

_MOST_RETRACED = 100  # choices; what lies further back is news only by the rules' own texts


class Pass(NamedTuple):
    """The screen goes to a seat. Seat 0 stands for everyone."""

    seat: int
    news: list[Phrase]  # for everyone


class Verdict(NamedTuple):
    words: str
    won: bool  # by the one who reads it
    scores: dict[str, int]  # of each player or team; empty if the rules keep none


def news(history: History, seat: int, since: Mark) -> list[Phrase]:
    """The rules' narration, and what the seat saw that it leaves out."""
    first = recent(history, since)
    return history.texts(seat, since, first) + _news(history, history.moments(first), seat, first == START)


def story(history: History, seat: int) -> list[Phrase]:
    """All the news from the start. It is retraced in parts, which end where the seat had the table before it."""
    cuts = [START]
    for number, step in enumerate(history.steps):
        if number - cuts[-1].steps >= _MOST_RETRACED * (1 if step.seat == seat else 2):
            cuts.append(Mark(number))
    parts = pairwise([*cuts, history.mark])
    return [
        line for since, until in parts for line in _news(history, history.moments(since, until), seat, since == START)
    ]


def _news(history: History, moments: list[Moment], seat: int, from_start: bool) -> list[Phrase]:
    relevant, account = relevance(history.game), Account(history.game, moments, seat)
    start, stop = 0, len(moments)
    if from_start:  # of setting up, only what the table will not show is news
        start = next((at for at, moment in enumerate(moments) if moment.words), stop - 1)
    is_silent = not any(map(account.text, range(stop)))
    passed_over = is_silent and any(open_choice(moment, seat) for moment in moments)
    if not relevant.narrates or (passed_over and any(account.seen)):
        lines = _with_texts(account, start + 1, start + 1, every_choice=True)
        lines += account.in_full(start + 1)
    else:
        with_moves = history.state.players > 1 and not relevant.names_cards
        lines = _with_texts(account, stop, start if with_moves else stop)
    return list(map(phrase, lines))


def _with_texts(account: Account, stop: int, start: int, every_choice: bool = False) -> list[str]:
    """The rules' texts, and the choices that none tells of. After `start`, every move is told too."""
    moments, seat, told = account.moments, account.seat, start
    lines: list[str] = []
    cards: list[Sighting] = []
    for at, moment in enumerate(moments[:stop]):
        overlooked, said = account.overlooked(at, with_cards=at <= start)
        cards += overlooked
        said += filter(None, [account.text(at), unasked_choice(moment, seat)])
        text = open_choice(moment, seat)
        if text and (every_choice or moment.bare or account.is_refusal(at + 1)):
            said.append(text)
        # A split at a choice that the seat does not hear of would tell of it.
        if said or (moment.words and moment.words[seat]) or at == stop - 1:
            lines += account.moves(cards)
            if at > told:
                lines += account.card_moves(told, at)
            lines += said
            cards, told = [], max(told, at)
    return lines


def others_acted(history: History, seat: int, since: Mark) -> bool:
    """As far as the seat can tell: that a bot was asked at all can give its hand away."""
    if history.discreet and history.rota.has_moved(since):
        return True
    for cells, event, told, *_ in history.moments(recent(history, since)):
        if event and cells[SEAT.start] + 1 != seat:
            is_open = event.kind == "began" and not event.is_dark_for(seat)
            if is_open or event.text(seat) or (told and told[seat]):
                return True
    return False


def private_news(history: History, seat: int, since: Mark, until: Mark) -> list[Phrase]:
    """What the seat has learnt that an onlooker has not."""
    told = [e.text(seat) for e in history.events(since, until) if e.text(seat) not in ("", e.text(0))]
    moments = history.moments(min(recent(history, since), until), until)
    seen = confidences(Account(history.game, moments, seat), Account(history.game, moments, 0))
    return [*map(phrase, seen), *told]


def missed(history: History, seat: int, since: Mark, until: Mark) -> list[Phrase]:
    """What only this seat was told between two marks, unless it is of cards that it still sees."""

    def told(reader: int, mark: Mark) -> list[str]:
        moments = history.moments(recent(history, mark))
        return _with_texts(Account(history.game, moments, reader), len(moments), len(moments))

    if since >= until:
        return []
    in_sight = {card.id for zone in history.now.view(seat).zones for card in zone.cards if card}
    elsewhere, found = {*told(0, since), *told(seat, until)}, []
    for line in map(phrase, told(seat, since)):
        cards = {span.key.partition("~")[0] for span in line.spans if span.key and span.kind == "card"}
        if line not in elsewhere and not (cards and cards <= in_sight):
            found.append(line)
    return found


def cover(history: History, visit: Visit) -> Pass:
    first = min(recent(history, visit.since), visit.until)
    return Pass(visit.seat, _news(history, history.moments(first, visit.until), 0, first == START))


def recent(history: History, since: Mark) -> Mark:
    """As far back towards a mark as play is retraced."""
    return min(max(since, Mark(len(history.steps) - _MOST_RETRACED)), history.mark)


def verdict(history: History, seat: int) -> Verdict:
    """Of a game that is over."""
    state, result = history.state, history.state.result
    assert result
    ended = any(event.name == "game_over" for event in state.events)
    if history.setup.example is not None and not result.winners and not ended:
        return Verdict(result.reason, False, {})
    you = seat if len(history.watched) == 1 else 0
    names = ["you" if winner == you else f"Player {winner}" for winner in result.winners]
    everyone = "You all" if state.players > 1 else "You"
    teams = state.view(0).teams
    winning = [words(team) for team, seats in teams.items() if seats[0] in result.winners]
    if result.drawn:
        said = "It is a draw."
    elif not names:
        said = f"{everyone} lose."
    elif len(names) == state.players or names == ["you"]:
        said = "You win!" if names == ["you"] else f"{everyone} win!"
    elif len(winning) == 1:
        said = f"Team {winning[0]} wins: {in_a_list(names)}."
    elif len(names) == 1:
        said = f"{names[0]} wins."
    else:
        said = f"{in_a_list(names)} share the win."
    scores = {f"Player {number}": score for number, score in enumerate(result.scores, 1)}
    if teams:
        scores = {words(team): result.scores[seats[0] - 1] for team, seats in teams.items()}
    kept = "score" in history.game.rules.values
    return Verdict(sentence_case(said), you in result.winners, scores if kept else {})
