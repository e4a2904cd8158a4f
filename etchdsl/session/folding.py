"""Fold the answers that differ only in which of several identical copies they are about."""

from collections import Counter

from etchdsl.game import State
from etchdsl.game.parts import Choice, Question
from etchdsl.game.questions import unnumbered

MOST_PREVIEWED = 60


def folded(state: State) -> tuple[Question, dict[str, Choice]]:
    """The question as the table puts it and, by the key of every answer, the entry that stands for it."""
    question = state.question
    assert question
    loose = _loose(state, question) if question.numbered else {}
    firsts: dict[object, Choice] = {}
    first_of = {choice.key: firsts.setdefault(_likeness(state, choice, loose), choice) for choice in question.choices}
    labels = Counter(unnumbered(choice.label) for choice in firsts.values())
    # A card keeps its numbers if an entry or a refusal still has to tell its copies apart.
    needed = {_id(c) for c in firsts.values() if c.subject not in loose or labels[unnumbered(c.label)] > 1}
    needed |= {_id(c) for c in firsts.values() if c.label.count(" #") > 1}
    needed |= {_id(refusal.choice) for refusal in question.refusals}
    plain = {_id(choice) for choice in firsts.values() if _has_own_number(question, choice)} - needed
    entries = {
        choice.key: choice._replace(label=unnumbered(choice.label))
        if _id(choice) in plain and _has_own_number(question, choice)
        else choice
        for choice in firsts.values()
    }
    numbered = question.numbered
    if not any(" #" in choice.label for choice in entries.values() if _id(choice) not in needed):
        numbered = {key: number for key, number in numbered.items() if key.partition("~")[0] not in plain}
    shown = question._replace(choices=list(entries.values()), numbered=numbered)
    return shown, {key: entries[first.key] for key, first in first_of.items()}


def _id(choice: Choice) -> str:
    return choice.card.id if choice.card else ""


def _has_own_number(question: Question, choice: Choice) -> bool:
    """Whether the only number in its label is that of the card that it is about."""
    return bool(choice.card) and choice.subject in question.numbered and choice.label.count(" #") == 1


def _loose(state: State, question: Question) -> dict[str, int]:
    """The zone of each copy that has no place in an order, no hidden counter, and nothing that points at it."""
    view = state.view(question.seat)
    seen = [(number, zone, card) for number, zone in enumerate(view.zones) for card in zone.cards if card]
    counters = [*view.counters, *(counter for *_, card in seen for counter in card.counters)]
    pointed_at = {(counter.type, str(counter.value).partition("@")[0]) for counter in counters}
    return {
        card.key: number
        for number, zone, card in seen
        if zone.shape == "zone" and (card.type, card.id) not in pointed_at and f"{card.name} #" not in question.prompt
        if all(counter.text != "?" for counter in card.counters)
    }


def _likeness(state: State, choice: Choice, loose: dict[str, int]) -> object:
    assert state.question
    if not (choice.card and choice.card.key in loose and _has_own_number(state.question, choice)):
        return choice.key
    preview = state.preview(choice) if len(state.choices) <= MOST_PREVIEWED else None
    outcome = preview and (preview.shown, preview.gone)
    return unnumbered(choice.label), loose[choice.card.key], repr((choice.card._replace(key=""), outcome))
