"""Fold the answers that differ only in which of several identical copies they are about."""

from collections import Counter

from etchdsl.game import State
from etchdsl.game.answers import unnumbered
from etchdsl.game.parts import Choice, Question, View
from etchdsl.game.phrases import Phrase, Span

MOST_PREVIEWED = 60


def folded(state: State, view: View) -> tuple[Question, dict[str, Choice]]:
    """The question as the table puts it, and the entry that stands for each answer, by its key."""
    question = state.question
    assert question
    loose = _loose(view, question) if question.numbered else {}
    firsts: dict[object, Choice] = {}
    first_of = {c.key: firsts.setdefault(_likeness(state, c, loose), c) for c in question.choices}
    entries = {choice.key: choice for choice in firsts.values()}
    # A card keeps its numbers if an entry or a refusal still has to tell its copies apart.
    labels = Counter(unnumbered(choice.label) for choice in entries.values())
    needed = {_id(refusal.choice) for refusal in question.refusals}
    for choice in entries.values():
        ambiguous = labels[unnumbered(choice.label)] > 1 or len(_numbers(choice.label)) > 1
        if ambiguous or choice.subject not in loose:
            needed.add(_id(choice))
    free = [choice for choice in entries.values() if _id(choice) not in needed]
    plain = [choice for choice in free if _has_own_number(question, choice)]
    for choice in plain:
        entries[choice.key] = choice._replace(label=unnumbered(choice.label))
    numbered = question.numbered
    if not any(_numbers(entries[choice.key].label) for choice in free):
        ids = set(map(_id, plain))
        numbered = {key: number for key, number in numbered.items() if _id_in(key) not in ids}
    shown = question._replace(choices=list(entries.values()), numbered=numbered)
    return shown, {key: entries[first.key] for key, first in first_of.items()}


def _id(choice: Choice) -> str:
    return choice.card.id if choice.card else ""


def _id_in(key: str) -> str:
    return key.partition("~")[0]


def _numbers(words: Phrase) -> list[Span]:
    return [span for span in words.spans if span.kind == "copy"]


def _has_own_number(question: Question, choice: Choice) -> bool:
    """Whether the only number in its label is that of the card that it is about."""
    is_numbered = choice.card is not None and choice.subject in question.numbered
    return is_numbered and len(_numbers(choice.label)) == 1


def _loose(view: View, question: Question) -> dict[str, int]:
    """The zone of each copy that has no place in an order, no hidden counter, and no mention."""
    seen = [(at, card) for at, zone in enumerate(view.zones) for card in zone.cards if card]
    counters = [*view.counters, *(counter for _, card in seen for counter in card.counters)]
    pointed_at = {(counter.type, str(counter.value).partition("@")[0]) for counter in counters}
    in_prompt = {_id_in(span.key) for span in _numbers(question.prompt) if span.key}
    return {
        card.key: at
        for at, card in seen
        if view.zones[at].shape == "zone"
        if (card.type, card.id) not in pointed_at and card.id not in in_prompt
        if all(counter.text != "?" for counter in card.counters)
    }


def _likeness(state: State, choice: Choice, loose: dict[str, int]) -> object:
    assert state.question
    card = choice.card
    if not (card and card.key in loose and _has_own_number(state.question, choice)):
        return choice.key
    preview = state.preview(choice) if len(state.choices) <= MOST_PREVIEWED else None
    outcome = preview and (preview.shown, preview.gone)
    return unnumbered(choice.label), loose[card.key], repr((card._replace(key=""), outcome))
