"""What a seat is told: of the play since it last looked, and of the result."""

from itertools import dropwhile
from typing import NamedTuple

from etchdsl.game import Game
from etchdsl.game.moments import Moment
from etchdsl.game.phrases import Phrase, phrase
from etchdsl.session.happenings import card_moves, confidences, happenings, open_choice, saw_cards
from etchdsl.session.history import START, History, Mark
from etchdsl.session.relevance import relevance

_MOST_RETRACED = 100  # choices; what lies further back is told only by the rules' own texts


class Verdict(NamedTuple):
    words: str
    won: bool  # by the one who reads it
    scores: list[int]  # empty if the rules keep none


def news(history: History, seat: int, since: Mark) -> list[Phrase]:
    """The rules' narration. Where they have none, a plain account of what the seat saw."""
    game, told = history.game, history.texts(seat, since)
    narrates, recent = relevance(game).narrates, _recent(history, since)
    if narrates and history.state.players == 1:
        return told
    moments = history.moments(recent)
    played = moments
    if recent == START:  # setting up is no news
        played = list(dropwhile(lambda moment: not moment.words, moments))
    passed_over = not told and any(open_choice(moment, seat) for moment in moments)
    if not narrates or (passed_over and saw_cards(game, moments, seat)):
        seen = happenings(game, played[:1] + played, seat) if played else []
        return [*map(phrase, seen), *(words for words in told if words not in seen)]
    earlier = history.texts(seat, since, recent)
    later = _texts_and_moves(game, moments, len(moments) - len(played), seat)
    return [*earlier, *map(phrase, later)]


def _texts_and_moves(game: Game, moments: list[Moment], start: int, seat: int) -> list[str]:
    """The rules' texts, the choices that none tells of and, if none speaks of a card, the moves."""

    def moves(until: int) -> list[str]:
        """Since the last choice or text."""
        nonlocal start
        stretch, start = moments[start : until + 1], max(start, until)
        return card_moves(game, stretch, seat) if stretch and not relevance(game).names_cards else []

    lines: list[str] = []
    for at, moment in enumerate(moments):
        if moment.words:
            if moment.words[seat]:  # a split at any other choice would tell of it
                lines += moves(at)
            if moment.bare and (words := open_choice(moment, seat)):
                lines.append(words)
        elif moment.event and (words := moment.event.text(seat)):
            lines += [*moves(at), words]
    return lines + moves(len(moments))


def private_news(history: History, seat: int, since: Mark) -> list[Phrase]:
    """What the seat has learnt that an onlooker has not."""
    told = [e.text(seat) for e in history.events(since) if e.text(seat) not in ("", e.text(0))]
    seen = confidences(history.game, history.moments(_recent(history, since)), seat)
    return [*map(phrase, seen), *told]


def _recent(history: History, since: Mark) -> Mark:
    return min(max(since, Mark(len(history.steps) - _MOST_RETRACED)), history.mark)


def verdict(history: History, seat: int) -> Verdict:
    """Of a game that is over."""
    state, result = history.state, history.state.result
    assert result
    ended = any(event.name == "game_over" for event in state.events)
    if history.setup.example is not None and not result.winners and not ended:
        return Verdict(result.reason, False, [])
    you = seat if len(history.watched) == 1 else 0
    names = ["you" if winner == you else f"Player {winner}" for winner in result.winners]
    everyone = "You all" if state.players > 1 else "You"
    if result.drawn:
        words = "It is a draw."
    elif not names:
        words = f"{everyone} lose."
    elif len(names) == state.players or names == ["you"]:
        words = "You win!" if names == ["you"] else f"{everyone} win!"
    elif len(names) == 1:
        words = f"{names[0]} wins."
    else:
        words = f"{', '.join(names[:-1])} and {names[-1]} share the win."
    scores = result.scores if "score" in history.game.rules.values else []
    return Verdict(words[0].upper() + words[1:], you in result.winners, scores)
