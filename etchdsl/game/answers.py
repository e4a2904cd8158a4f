"""Find the answer that some words mean."""

import re
from collections.abc import Callable, Sequence

from etchdsl.diagnostics import UsageFault, suggest
from etchdsl.game.parts import Choice, Question
from etchdsl.game.phrases import Phrase


def unnumbered(label: Phrase) -> Phrase:
    return Phrase(span for span in label.spans if span.kind != "copy")


def matches(choices: Sequence[Choice], words: str) -> list[Choice]:
    """By key, then by label, then by what it is about, then by how it begins."""
    words = re.sub(r"~1\b", "", words)  # the first copy goes by its plain id
    wanted = words.strip().casefold()
    parts = sorted(wanted.replace(",", " ").split())

    def begins(choice: Choice, *texts: str) -> bool:
        return any(text.casefold().startswith(wanted) for text in texts) and not _stops_in_a_list(choice, len(parts))

    tests = (
        lambda choice: choice.key == words,
        lambda choice: wanted in (choice.key.casefold(), choice.label.casefold()),
        lambda choice: wanted == (choice.subject or "").casefold(),
        lambda choice: wanted == _id(choice.subject or ""),
        lambda choice: parts in _spellings(choice, str.casefold),
        lambda choice: parts in _spellings(choice, _id),
        lambda choice: begins(choice, choice.key, choice.label),
        lambda choice: begins(choice, unnumbered(choice.label)),
    )
    found = ([choice for choice in choices if test(choice)] for test in tests)
    return next(filter(None, found), []) if wanted else []


def _id(key: str) -> str:
    return key.casefold().partition("~")[0]


def _stops_in_a_list(choice: Choice, words: int) -> bool:
    """Some cards of a combination must not stand for one that holds more."""
    around = choice.key.split()[words - 1 : words + 1]
    return len(around) == 2 and set(around) <= set(choice.parts)


def _spellings(choice: Choice, plain: Callable[[str], str]) -> list[list[str]]:
    """An answer about several things goes by them alone or by its whole key, in any order."""
    whole = choice.key.replace(",", " ").split()
    return [sorted(map(plain, words)) for words in (choice.parts, whole)] if choice.parts else []


def find(asked: Question, words: str) -> Choice:
    found = [choice for choice in asked.choices if choice.key == words] or matches(asked.choices, words)
    kinds = {unnumbered(choice.label) for choice in found}
    if len(found) == 1 or (len(kinds) == 1 and (found[0].parts or len({c.card.id for c in found if c.card}) == 1)):
        return found[0]  # of several copies, the first
    if found:
        raise UsageFault(f'"{words}" could be: ' + "; ".join(f'"{choice.key}"' for choice in found[:8]))
    for refusal in asked.refusals:
        if matches([refusal.choice], words):
            raise UsageFault(f'"{words}" is not allowed. {refusal.reason} ({refusal.place})')
    hint = suggest(words, [choice.key for choice in asked.choices])
    raise UsageFault(f'"{words}" is no answer to "{asked.prompt}". {hint}')
