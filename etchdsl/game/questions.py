"""Put a paused choice into words, and find the answer that some words mean."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from etchdsl.compiler.choices import Coding
from etchdsl.diagnostics import UsageFault, printable, suggest
from etchdsl.game.notes import Notes, Piece, Told, eyes, unpack
from etchdsl.game.parts import Choice, Question, Refusal
from etchdsl.game.phrases import Phrase, Span, phrase
from etchdsl.language import checked
from etchdsl.language.types import Base, Type
from etchdsl.machine.program import ASKED, SEAT

if TYPE_CHECKING:
    from etchdsl.game.views import Viewer


def question(viewer: Viewer, notes: Notes, answers: Sequence[int]) -> Question:
    game, cells = viewer.game, viewer.cells
    coding: Coding = game.plan.sites[cells[ASKED.start]].about
    seat = cells[SEAT.start] + 1
    choices = [_choice(viewer, notes, coding, answer, {}) for answer in dict.fromkeys(answers)]
    if numbers := _numbered_copies(viewer, notes, coding, choices):
        choices = [_choice(viewer, notes, coding, choice.answer, numbers) for choice in choices]
    refusals = [
        Refusal(_choice(viewer, notes, coding, answer, numbers), notes.render(reason, seat), reason.source.place)
        for answer, reason in notes.refusals.items()
        if answer not in answers and answer in notes.labels and not _unknown(viewer, coding, answer, seat)
    ]
    assert notes.prompt
    told, progress, exact = notes.prompt
    prompt = notes.render(told, seat, numbers)
    if progress and progress[1] > 1:
        prompt = phrase(prompt, f" ({progress[0]} of {'' if exact else 'up to '}{progress[1]})")
    numbered = {game.plan.tables.pieces[type][card].key: number for (type, card), number in numbers.items()}
    secret = bool(cells[game.plan.layout.secret.start])
    return Question(seat, prompt, _told_apart(choices), refusals, secret, coding.menu.place, notes.picked, numbered)


def _numbered_copies(viewer: Viewer, notes: Notes, coding: Coding, choices: list[Choice]) -> dict[Piece, int]:
    """The copies between answers that read alike, and those that the prompt could mean if they are not all alike.

    They count as they lie, since a copy's own number would let a seat follow it through a shuffle.
    """
    alike: dict[tuple[str, checked.Variable], set[int]] = defaultdict(set)
    for choice in choices:
        for variable, cell in _things(coding, choice.answer).items():
            alike[choice.label, variable].add(cell)
    doubtful = [
        twin
        for (_, variable), cards in alike.items()
        if len(cards) > 1
        for card in cards
        for twin in _twins(viewer, card, variable.type)
    ]
    for slot in notes.prompt[0].slots if notes.prompt else []:
        for item in slot.items if not slot.dark & viewer.eyes else []:
            twins = _twins(viewer, item.cell, slot.type.item)
            if twins[1:] and len({repr(viewer.card(card, slot.type.item).counters) for *_, card in twins}) > 1:
                doubtful += twins
    copies: dict[str, list[Piece]] = defaultdict(list)
    for type, _, _, card in sorted(set(doubtful)):
        copies[viewer.game.plan.tables.pieces[type][card].card.id].append((type, card))
    return {piece: number for each in copies.values() if each[1:] for number, piece in enumerate(each, 1)}


def _twins(viewer: Viewer, card: int, type: Type) -> list[tuple[str, int, int, int]]:
    """A known card and the known copies that lie with it: the type, the spot, the place there and the card."""
    stock = viewer.layout.stocks.get(type.name)
    if not stock or card < 0 or not viewer.knows(card, type) or (spot := viewer.cells[stock.where.start + card]) < 0:
        return []
    pieces = viewer.game.plan.tables.pieces[type.name]
    return [
        (type.name, spot, place, other)
        for place, other in enumerate(viewer.cards_at(stock, spot))
        if pieces[other].card is pieces[card].card and viewer.knows(other, type)
    ]


def _unknown(viewer: Viewer, coding: Coding, answer: int, seat: int) -> bool:
    branch, _, subject, _ = unpack(coding, answer)
    variable = branch.variable
    return bool(variable and not variable.named and viewer.secrets.card(subject, variable.type) & eyes(seat))


def _things(coding: Coding, answer: int) -> dict[checked.Variable, int]:
    """What an answer is about, and the card that offers it."""
    branch, offer, subject, carrier = unpack(coding, answer)
    about = [(branch.variable, subject), (offer.trait.this if offer else None, carrier)]
    return {variable: cell for variable, cell in about if variable}


def _choice(viewer: Viewer, notes: Notes, coding: Coding, answer: int, numbers: dict[Piece, int]) -> Choice:
    things = _things(coding, answer)
    keys = {variable: viewer.game.naming.key(cell, variable.type) for variable, cell in things.items()}
    cards = [viewer.card(cell, variable.type) for variable, cell in things.items() if variable.type.base is Base.CARD]
    label = notes.render(notes.labels[answer], viewer.seat, numbers)
    if numbers and label == unnumbered(label):  # it does not name its card
        pieces = ((variable.type.name, cell) for variable, cell in things.items())
        for piece, key in zip(pieces, keys.values(), strict=True):
            if piece in numbers:
                label = phrase(label, Span(f" #{numbers[piece]}", "copy", key))
    return Choice(
        _key(notes.labels[answer], keys), label, next(iter(keys.values()), None), next(iter(cards), None), answer
    )


def _key(label: Told, keys: dict[checked.Variable, str]) -> str:
    """The branch's own words, with ids for what it is about and `_` for every other hole."""
    unused, parts = dict(keys), []
    for part in label.source.parts:
        if isinstance(part, checked.Local) and part.variable in keys:
            unused.pop(part.variable, None)
            parts.append(keys[part.variable])
        else:
            parts.append(part if isinstance(part, str) else "_")
    return printable(" ".join(["".join(parts), *(f"({key})" for key in unused.values())]))


def _told_apart(choices: list[Choice]) -> list[Choice]:
    keys: Counter[str] = Counter()
    labels: Counter[str] = Counter()
    shared = Counter(choice.label for choice in choices)
    distinct = []
    for choice in choices:
        keys[choice.key] += 1
        labels[choice.label] += 1
        key = choice.key if keys[choice.key] == 1 else f"{choice.key} #{keys[choice.key]}"
        label = choice.label
        if shared[label] > 1:
            label = phrase(label, Span(f" #{labels[label]}", "copy"))
        distinct.append(choice._replace(key=key, label=label))
    return distinct


def unnumbered(label: Phrase) -> Phrase:
    return Phrase(span for span in label.spans if span.kind != "copy")


def matches(choices: Sequence[Choice], words: str) -> list[Choice]:
    """By key, then by label, then by what it is about, then by how it begins."""
    wanted = words.strip().casefold()
    tests = (
        lambda choice: choice.key == words,
        lambda choice: wanted in (choice.key.casefold(), choice.label.casefold()),
        lambda choice: wanted == (choice.subject or "").casefold(),
        lambda choice: wanted == (choice.subject or "").casefold().partition("~")[0],
        lambda choice: choice.key.casefold().startswith(wanted) or choice.label.casefold().startswith(wanted),
        lambda choice: unnumbered(choice.label).casefold().startswith(wanted),
    )
    found = ([choice for choice in choices if test(choice)] for test in tests)
    return next(filter(None, found), []) if wanted else []


def find(asked: Question, words: str) -> Choice:
    found = matches(asked.choices, words)
    kinds = {unnumbered(choice.label) for choice in found}
    if len(found) == 1 or (len(kinds) == 1 and len({choice.card.id for choice in found if choice.card}) == 1):
        return found[0]  # of several copies, the first
    if found:
        raise UsageFault(f'"{words}" could be: ' + "; ".join(f'"{choice.key}"' for choice in found[:8]))
    for refusal in asked.refusals:
        if matches([refusal.choice], words):
            raise UsageFault(f'"{words}" is not allowed. {refusal.reason} ({refusal.place})')
    hint = suggest(words, [choice.key for choice in asked.choices])
    raise UsageFault(f'"{words}" is no answer to "{asked.prompt}". {hint}')
