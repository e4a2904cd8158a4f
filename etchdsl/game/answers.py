"""Find the answer that some words mean."""

from collections.abc import Sequence

from etchdsl.diagnostics import UsageFault, suggest
from etchdsl.game.parts import Choice, Question
from etchdsl.game.phrases import Phrase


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
