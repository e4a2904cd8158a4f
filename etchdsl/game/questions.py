"""Put a paused choice into words, and find the answer that some words mean."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from etchdsl.diagnostics import UsageFault, printable, suggest
from etchdsl.game.notes import Notes, Told, eyes, unpack
from etchdsl.game.parts import Choice, Question, Refusal
from etchdsl.language import checked
from etchdsl.language.types import Base
from etchdsl.machine.lowering.choices import Coding
from etchdsl.machine.program import ASKED, SEAT

if TYPE_CHECKING:
    from etchdsl.game.views import Viewer


def question(viewer: Viewer, notes: Notes, answers: Sequence[int]) -> Question:
    game, cells = viewer.game, viewer.cells
    coding: Coding = game.plan.sites[cells[ASKED.start]].about
    seat = cells[SEAT.start] + 1
    choices = _told_apart([_choice(viewer, notes, coding, answer) for answer in dict.fromkeys(answers)])
    refusals = [
        Refusal(_choice(viewer, notes, coding, answer), notes.render(reason, seat), reason.source.place)
        for answer, reason in notes.refusals.items()
        if answer not in answers and answer in notes.labels and not _unknown(viewer, coding, answer, seat)
    ]
    assert notes.prompt
    told, progress, exact = notes.prompt
    prompt = notes.render(told, seat)
    if progress and progress[1] > 1:
        prompt += f" ({progress[0]} of {'' if exact else 'up to '}{progress[1]})"
    return Question(seat, prompt, choices, refusals, bool(cells[game.plan.layout.secret.start]), coding.menu.place)


def _unknown(viewer: Viewer, coding: Coding, answer: int, seat: int) -> bool:
    branch, _, subject, _ = unpack(coding, answer)
    variable = branch.variable
    return bool(variable and not variable.named and viewer.secrets.card(subject, variable.type) & eyes(seat))


def _choice(viewer: Viewer, notes: Notes, coding: Coding, answer: int) -> Choice:
    branch, offer, subject, carrier = unpack(coding, answer)
    about = [(branch.variable, subject), (offer.trait.this if offer else None, carrier)]
    things = {variable: cell for variable, cell in about if variable}
    keys = {variable: viewer.game.naming.key(cell, variable.type) for variable, cell in things.items()}
    cards = [viewer.card(cell, variable.type) for variable, cell in things.items() if variable.type.base is Base.CARD]
    label = notes.render(notes.labels[answer], viewer.seat)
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
        label = choice.label if shared[choice.label] == 1 else f"{choice.label} #{labels[choice.label]}"
        distinct.append(choice._replace(key=key, label=label))
    return distinct


def matches(choices: Sequence[Choice], words: str) -> list[Choice]:
    """By key, then by label, then by what it is about, then by how it begins."""
    wanted = words.strip().casefold()
    tests = (
        lambda choice: choice.key == words,
        lambda choice: wanted in (choice.key.casefold(), choice.label.casefold()),
        lambda choice: wanted == (choice.subject or "").casefold(),
        lambda choice: wanted == (choice.subject or "").casefold().partition("~")[0],
        lambda choice: choice.key.casefold().startswith(wanted) or choice.label.casefold().startswith(wanted),
    )
    found = ([choice for choice in choices if test(choice)] for test in tests)
    return next(filter(None, found), []) if wanted else []


def find(asked: Question, words: str) -> Choice:
    found = matches(asked.choices, words)
    kinds = {choice.label.rpartition(" #")[0] or choice.label for choice in found}
    if len(found) == 1 or (len(kinds) == 1 and len({choice.card.id for choice in found if choice.card}) == 1):
        return found[0]  # of several copies, the first
    if found:
        raise UsageFault(f'"{words}" could be: ' + "; ".join(f'"{choice.key}"' for choice in found[:8]))
    for refusal in asked.refusals:
        if matches([refusal.choice], words):
            raise UsageFault(f'"{words}" is not allowed. {refusal.reason} ({refusal.place})')
    hint = suggest(words, [choice.key for choice in asked.choices])
    raise UsageFault(f'"{words}" is no answer to "{asked.prompt}". {hint}')
