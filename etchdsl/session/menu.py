"""A question as the table puts it: its entries, what each goes by, and which one some words mean."""

import re
from collections.abc import Sequence
from itertools import count

from etchdsl.diagnostics import UsageFault
from etchdsl.game import State
from etchdsl.game.answers import matches, unnumbered
from etchdsl.game.parts import Choice
from etchdsl.session.folding import folded

# These ask how a label reads to someone who types a number, whatever it was made from.
_NUMBER = re.compile(r"-?\d+")
_CLOSING_NUMBER = re.compile(r"(\D+ )(0|[1-9]\d{0,5})")


class Menu:
    """No answer goes by a number that could be taken for another's.

    Answers that are numbers, or that differ only in a closing number, go by their own, and the
    others by letters.
    """

    def __init__(self, state: State, bot_answer: Choice | None = None) -> None:
        assert state.question
        self.state, self.question = state, state.question
        self.bot_answer = bot_answer  # where only bots play
        self.shown, self._entries = folded(state)
        self.keys = dict(zip(_keys(self.shown.choices), self.shown.choices, strict=True))

    def entry(self, choice: Choice) -> Choice:
        """The answer that stands for this one and for those about its identical copies."""
        return self._entries[choice.key]

    def key(self, choice: Choice) -> str:
        return next(key for key, each in self.keys.items() if each.key == self.entry(choice).key)

    def way_out(self) -> Choice | None:
        """The only answer, or a plain last one such as "Pass" after others that have subjects."""
        *others, last = self.shown.choices
        is_plain = last.subject is None and all(choice.subject for choice in others)
        return last if is_plain or not others else None

    def exactly(self, words: str) -> Choice | None:
        wanted = words.casefold()
        if entry := self.keys.get(wanted.removesuffix(".")):
            return entry
        for choice in self.question.choices:
            if wanted in (choice.label.casefold(), choice.key.casefold()):
                return choice
        return None

    def find(self, words: str) -> Choice:
        """By its number, its words, their start, or any part that no other answer has."""
        question, wanted, exact = self.question, words.casefold(), self.exactly(words)
        if exact and not (wanted == exact.key and self._is_first_copy(exact)):
            return exact
        refusals = [each for each in question.refusals if matches([each.choice], words)]
        is_number = _NUMBER.fullmatch(words)
        numbered = all(key != choice.label for key, choice in self.keys.items())
        if is_number and (numbered or not refusals):
            raise UsageFault(f"There is no answer {words}. {self._advice()}")
        if exact:
            found = [c for c in question.choices if unnumbered(c.label) == unnumbered(exact.label)]
        else:
            found = [] if is_number else matches(question.choices, words)
        if not found and not refusals:
            found = [choice for choice in question.choices if wanted in choice.label.casefold()]
            refusals = [r for r in question.refusals if wanted in r.choice.label.casefold()]
        if found:
            return self._only(found)
        if refusals:
            raise UsageFault(f"{refusals[0].choice.label} is not allowed. {refusals[0].reason}")
        raise UsageFault(f'"{words}" is not an answer here. {self._advice()}')

    def _only(self, found: list[Choice]) -> Choice:
        """The first, if they are about copies that nothing tells apart."""
        kinds = {(unnumbered(c.label), c.card and repr(c.card._replace(key=""))) for c in found}
        if len(kinds) == 1:
            return found[0]
        keys = list(dict.fromkeys(map(self.key, found)))[:12]
        raise UsageFault("Which one? " + "; ".join(f"{key} {self.keys[key].label}" for key in keys))

    def _is_first_copy(self, choice: Choice) -> bool:
        """Its key is the bare id, which could as well mean any other copy."""
        return choice.subject in self.question.numbered and "~" not in choice.key

    def _advice(self) -> str:
        *others, last = self.keys
        if not others:
            keys = last
        elif len(others) < 6:
            keys = f"{', '.join(others)} or {last}"
        elif others[0].isalpha() == last.isalpha():
            keys = f"one from {others[0]} to {last}"
        else:
            keys = "what stands before an answer"
        return f"Type {keys}, or help."


def _keys(choices: Sequence[Choice]) -> list[str]:
    letters = (chr(ord("a") + n % 26) * (n // 26 + 1) for n in count())
    labels = [choice.label for choice in choices]
    if any(map(_NUMBER.fullmatch, labels)):
        return [label if _NUMBER.fullmatch(label) else next(letters) for label in labels]
    places = [str(place) for place in range(1, len(choices) + 1)]
    ends = [_CLOSING_NUMBER.fullmatch(label) for label in labels]
    stems = [end[1] for end in ends if end]
    is_subject = any(end and end[2] == c.subject for end, c in zip(ends, choices, strict=True))
    in_place = all(end[2] == place for end, place in zip(ends, places, strict=True) if end)
    if in_place or (len(set(stems)) == len(stems) and not is_subject):
        return places
    return [end[2] if end and len(set(stems)) == 1 else next(letters) for end in ends]
