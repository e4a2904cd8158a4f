"""Look for leaks in any game, by playing real deals through the public API."""

import os
import random
import re
from collections import defaultdict
from typing import NamedTuple

import etchdsl
from etchdsl import bots
from etchdsl.bots.batches import answers, job_for, play
from etchdsl.machine.backend import Effort
from etchdsl.session.history import HUMAN, History, Setup
from etchdsl.session.narration import news
from etchdsl.session.rota import START

EFFORT = int(os.environ.get("ETCH_SECRETS_EFFORT", "1"))  # multiplies the games and the deals
_EARLY = 8  # choices
_PLACE = re.compile(r"Place\(.*?\)")
_COPY_NUMBER = re.compile(r"~\d+|answer=\d+")


class Stop(NamedTuple):
    """A seat is asked, or the game has ended."""

    seat: int
    told: tuple[str, ...]  # all that the seat was told and has answered, from the start
    state: etchdsl.State
    deal: int


def at_random(deal):
    chance = random.Random(deal)
    return lambda question: chance.choice(question.choices)


def varying_only_secrets(deal):
    """Only the other seats' private answers differ from deal to deal."""
    chance = random.Random(deal)

    def answer(question):
        is_private = question.seat != 1 and question.prompt.startswith("Private")
        plain = [choice for choice in question.choices if not choice.card]
        return chance.choice(question.choices) if is_private else plain[-1]

    return answer


def stops(game, deal, answer=None, seats=None, most=60):
    """Play one deal, and give each seat's stops in the order of play."""
    answer = answer or at_random(deal)
    try:
        history = History(game, Setup(deal, 0, None, {}, (HUMAN,) * game.players()))
    except etchdsl.PlayFault:
        return
    seats = seats or range(1, game.players() + 1)
    told, marks = dict.fromkeys(seats, ()), dict.fromkeys(seats, START)

    def stop(seat):
        state = history.state
        texts = history.texts(seat, marks[seat])
        heard = [*map(str, texts), *map(str, news(history, seat, marks[seat]))]
        told[seat] += (repr(heard), repr(state.view(seat)), _PLACE.sub("", repr(state.question)))
        marks[seat] = history.mark
        return Stop(seat, told[seat], state, deal)

    while (question := history.state.question) and len(history.steps) < most:
        if question.seat in seats:
            yield stop(question.seat)
        choice = answer(question)
        if question.seat in seats:
            told[question.seat] += (choice.key,)
        history.play(choice, HUMAN, True)
        if history.fault:
            return
    if history.state.result:
        yield from map(stop, seats)


def stops_of_deals(game, deals):
    """Few ways of answering, so that many positions look alike."""
    return [stop for deal in range(deals) for stop in stops(game, deal, at_random(deal % 2))]


def without_copy_numbers(thing):
    """They are in the keys of cards, which a person is never shown."""
    return _COPY_NUMBER.sub("", repr(thing))


def look_alikes(all_stops, key=repr):
    """The groups of two or more choices that their seat cannot tell apart."""
    groups = defaultdict(list)
    for stop in all_stops:
        if stop.state.question:
            groups[stop.seat, key(stop.told)].append(stop)
    return [group for group in groups.values() if len(group) > 1]


# What must be the same in look-alike positions


def lines(state, seat):
    """`why not` quotes them."""
    return [state.question.place, *(refusal.place for refusal in state.question.refusals)]


def previews(state, seat):
    return [*(state.preview(choice) for choice in state.choices[:6]), state.preview(state.choices[-1], ahead=40)]


def explanations(state, seat):
    values = [name for name, value in state.game.rules.values.items() if not value.parameters]
    found = []
    for name in values[:12]:
        try:
            found.append(state.why(name, seat))
        except etchdsl.UsageFault as refusal:
            found.append(str(refusal))
    return found


def guesses(state, seat):
    """What the rules keep out of any view shows as a guess plays on."""
    guess = state.guess(seat, 1)
    return guess.view(None), [(e.kind, e.name, e.fields) for e in played_out(guess)]


def bot_answers(state, seat):
    hints = [(each.choice.key, each.outlook) for each in bots.hint(state, 3)]
    return bots.choose(state, "quick", 3).key, hints


def played_out(state, most=12):
    state, events = state.copy(), []
    try:
        while state.question and len(state.history) < most:
            events += state.choose(state.choices[len(state.history) % len(state.choices)])
    except etchdsl.PlayFault as fault:
        events += fault.events
    return events


# The checks


def _assert_alike(group, probe, shown=repr):
    first, *rest = group
    expected = shown(probe(first.state, first.seat))
    for stop in rest:
        found = shown(probe(stop.state, stop.seat))
        where = f"seat {stop.seat}, deals {first.deal} and {stop.deal}, {stop.state.question.prompt}"
        assert found == expected, f"{probe.__name__} differ: {where}\n{_difference(expected, found)}"


def _difference(one, other):
    at = len(os.path.commonprefix([one, other]))
    return "\n".join(text[max(0, at - 200) : at + 120] for text in (one, other))


def assert_look_alikes_agree(all_stops, with_bots=False, most=4):
    """Gives how many groups held positions that really differ."""
    for group in look_alikes(all_stops, without_copy_numbers):
        for probe in (lines, previews, explanations):
            _assert_alike(group[:most], probe, without_copy_numbers)
    # Which copy a seat holds decides which are left to deal, so one seed gives other guesses.
    groups = look_alikes(all_stops)
    for group in groups:
        for probe in (guesses, bot_answers) if with_bots else (guesses,):
            _assert_alike(group[:most], probe)
    return sum(len({tuple(stop.state.cells) for stop in group}) > 1 for group in groups)


def assert_guesses_fit(all_stops):
    """Each looks the same to its seat. The rules compare what they have kept in `record fits`."""
    for stop in all_stops:
        if stop.state.question:
            _assert_guess_fits(stop)


def _assert_guess_fits(stop):
    state, seat = stop.state, stop.seat
    guess = state.guess(seat, stop.deal)
    where = f"seat {seat}, deal {stop.deal}, {state.question.prompt}"
    for real, guessed in ((state.view(seat), guess.view(seat)), (state.question, guess.question)):
        assert guessed == real, f"a guess looks different: {where}\n{_difference(repr(real), repr(guessed))}"
    for event in played_out(guess):
        if event.name == "fits":
            assert event.fields["kept"] == event.fields["now"], f"a kept secret does not fit: {where}"


def assert_batches_play_as_the_api(game, bot, count=3):
    job = job_for(game, bots=[bot], seed=5)._replace(effort=Effort.HASTY)
    for number in range(count):
        state = game.start(5, number=number)
        while state.question:
            state.choose(bots.choose(state, bot, bots.seed_for(5, number)))
        assert [choice.answer for choice in state.history] == answers(job, number)
        batch = play(job, number, 1)  # nobody listens now, so it takes the quick ways
        assert [scores[0] for scores in batch.scores] == state.result.scores
        assert (batch.choices[0], batch.winners[0]) == (len(state.history), _mask(state.result.winners))


def _mask(seats):
    return sum(1 << seat - 1 for seat in seats)


def assert_engines_agree(game, native, deal):
    for one, other in zip(stops(game, deal), stops(native, deal), strict=True):
        assert (one.told, one.state.cells) == (other.told, other.state.cells)
        if one.state.question:
            assert one.state.guess(one.seat, 1).cells == other.state.guess(other.seat, 1).cells


def assert_told_the_same(one, other):
    """Of one seat's stops in two games that differ only in what it has not seen."""
    for mine, theirs in zip(one, other, strict=True):
        where = f"seat {mine.seat}, deals {mine.deal} and {theirs.deal}"
        assert mine.told == theirs.told, f"it is told: {where}\n{_difference(repr(mine.told), repr(theirs.told))}"
        if mine.state.question:
            _assert_alike([mine, theirs], previews)
            _assert_alike([mine, theirs], explanations)


def change_to_an_unseen_card(game, deal, seat):
    """A card that the seat does not see early in a deal, and another number for one of its figures."""
    early = list(stops(game, deal, seats=[seat], most=_EARLY))
    dealt = [card for zone in early[0].state.view(None).zones for card in zone.cards]
    for card in sorted(dealt, key=lambda card: sum(_has_seen(stop, card.id) for stop in early)):
        for field, figure in card.printed.items():
            if type(figure) is int:
                return card.id, f"{field}={figure - 1 if figure > 1 else figure + 1}"
    raise AssertionError("no card has a number")


def _has_seen(stop, card):
    name = stop.state.game.naming.titles[card]
    return any(f"id='{card}'" in told or name in told for told in stop.told)


def assert_unseen_change_is_not_shown(game, card, change, deals, seat):
    """Compares two games until the seat sees the card, and gives at how many stops."""
    changed, compared = game.changed([f"{card}.{change}"]), 0
    for deal in deals:
        plays = [stops(each, deal, seats=[seat], most=_EARLY) for each in (game, changed)]
        for pair in zip(*plays, strict=False):
            if any(stop.state.result or _has_seen(stop, card) for stop in pair):
                break
            assert_told_the_same(pair[:1], pair[1:])
            compared += 1
    return compared
