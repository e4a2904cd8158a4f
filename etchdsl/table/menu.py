"""Number a question's answers, and say where each would lead."""

import re
from collections.abc import Sequence
from itertools import count

from rich.text import Text

from etchdsl.diagnostics import UsageFault
from etchdsl.game import State
from etchdsl.game.parts import Choice
from etchdsl.game.questions import matches
from etchdsl.table.lettering import (
    ACCENT,
    MARK,
    QUIET,
    STRONG,
    Lines,
    hanging,
    in_columns,
    indented,
    padded,
    text,
    tinted,
    widest,
    wrap,
    wrap_under,
)

_MOST_PREVIEWED = 60
_SHORT = 5  # a longer menu goes into columns even with its previews
_ENDLESS = 10_000
_MOST_NUMBERS = 20
_MOST_LISTED = 200
_NUMBER = re.compile(r"-?\d+")


class Menu:
    """Where answers are themselves numbers, each goes by its own, and the others go by letters."""

    def __init__(self, state: State) -> None:
        assert state.question
        self.state, self.question = state, state.question
        choices, self._also = state.choices, dict[str, Choice]()
        if any(_NUMBER.fullmatch(choice.label) for choice in choices):
            letters = (chr(ord("a") + n % 26) * (n // 26 + 1) for n in count())
            self.keys = {c.label if _NUMBER.fullmatch(c.label) else next(letters): c for c in choices}
        elif own := _own_numbers(choices):
            # "Room 3" is answer 3, whichever rooms are refused. The first is also 1, so that 1 is always an answer.
            self._also = {own[0]: choices[0]}
            self.keys = dict(zip(["1", *own[1:]], choices, strict=True))
        else:
            self.keys = {str(number): choice for number, choice in enumerate(choices, 1)}

    def key(self, choice: Choice) -> str:
        return next(key for key, each in self.keys.items() if each.key == choice.key)

    def way_out(self) -> Choice | None:
        """The plain last answer, such as "Pass", of a menu whose other answers are each about something."""
        *others, last = self.question.choices
        return last if last.subject is None and all(choice.subject for choice in others) else None

    def exactly(self, words: str) -> Choice | None:
        wanted = words.casefold()
        spelt_out = (c for c in self.question.choices if wanted in (c.label.casefold(), c.key.casefold()))
        return (self._also | self.keys).get(wanted.removesuffix(".")) or next(spelt_out, None)

    def find(self, words: str) -> Choice:
        """By its number, its words, their start, or any part that no other answer has."""
        if choice := self.exactly(words):
            return choice
        refusals = [refusal for refusal in self.question.refusals if matches([refusal.choice], words)]
        numbered = all(key != choice.label for key, choice in self.keys.items())
        if _NUMBER.fullmatch(words) and (numbered or not refusals):
            raise UsageFault(f"There is no answer {words}. {self._advice()}")
        found = matches(self.question.choices, words) if not _NUMBER.fullmatch(words) else []
        if not found and not refusals:
            found = [choice for choice in self.question.choices if words.casefold() in choice.label.casefold()]
            refusals = [each for each in self.question.refusals if words.casefold() in each.choice.label.casefold()]
        if (
            len({choice.label.partition(" #")[0] for choice in found}) == 1
            and len({c.card and c.card.id for c in found}) == 1
        ):
            return found[0]
        if found:
            raise UsageFault("Which one? " + "; ".join(f"{self.key(each)} {each.label}" for each in found[:12]))
        if refusals:
            raise UsageFault(f"{refusals[0].choice.label} is not allowed. {refusals[0].reason}")
        raise UsageFault(f'"{words}" is not an answer here. {self._advice()}')

    def _advice(self) -> str:
        keys = list(self.keys)
        span = ", ".join(keys[:-1]) + f" or {keys[-1]}" if len(keys) <= 6 else f"one from {keys[0]} to {keys[-1]}"
        return f"Type {span}, or help."

    def lines(self, width: int, lead: str = "", pick: Choice | None = None) -> Lines:
        """`pick` is marked as the answer that Enter gives."""
        prompt = self.question.prompt
        heading = wrap(text(lead, ACCENT) + text(prompt[:1].upper() + prompt[1:], STRONG), width)
        keys, numbers = (
            self.keys,
            sorted(int(key) for key, choice in self.keys.items() if key == choice.label and key[-1].isdecimal()),
        )
        if len(numbers) > _MOST_NUMBERS and numbers[-1] - numbers[0] + 1 == len(numbers):
            heading.append(text(" Any number from ") + text(f"{numbers[0]} to {numbers[-1]}", ACCENT))
            keys = {key: choice for key, choice in keys.items() if key.isalpha()}
        if not (listed := list(keys.items())[:_MOST_LISTED]):
            return heading
        digits = max(len(key) for key, _ in listed)
        entries = [
            text("›" if pick and pick.key == choice.key else " ", MARK)
            + text(key.rjust(digits), ACCENT)
            + (text(" ") + tinted(choice.label) if key != choice.label else "")
            for key, choice in listed
        ]
        more = [text(f" and {len(keys) - len(listed):,} more", QUIET)] if len(keys) > len(listed) else []
        shown = [self.state.preview(choice).shown for _, choice in listed] if len(listed) <= _MOST_PREVIEWED else []
        wordings = _wordings(shown)
        if not any(wordings[0]):
            return heading + in_columns(entries, width) + more
        telling = [wording for wording in wordings if len(set(wording)) == len(set(wordings[0]))]
        layouts = [_previewed(entries, wording, width) for wording in telling]
        if len(entries) > _SHORT:
            rows = (_previewed(entries, wording, _ENDLESS) for wording in telling)
            layouts += [in_columns(each, width) for each in rows if widest(each) <= width]
        return heading + min(layouts, key=len)


def _own_numbers(choices: Sequence[Choice]) -> list[str]:
    """The rising numbers in which the answers end, if they differ in nothing else."""
    found = [match for choice in choices if (match := re.fullmatch(r"(\D+ )([1-9]\d{0,5})", choice.label))]
    numbers = [match[2] for match in found]
    alike = len(found) == len(choices) and len({match[1] for match in found}) == 1
    return numbers if alike and numbers == sorted(set(numbers), key=int) else []


def _previewed(entries: list[Text], previews: list[str], width: int) -> Lines:
    """The previews line up, unless that would cost a line."""
    column, lines = widest(entries) + 2, []
    column = min(column, max(width - max(map(len, previews)), width // 4))
    for entry, preview in zip(entries, previews, strict=True):
        head = padded(entry + "  ", column)
        if head.cell_len + len(preview) <= width or (preview and head.cell_len <= width // 2):
            lines += hanging(head, wrap(text(preview, "cyan"), width - head.cell_len))
        else:
            lines += wrap_under(entry, width, 4) + indented(
                wrap(text(preview, "cyan"), width - 6) if preview else [], 6
            )
    return lines


def _wordings(shown: Sequence[list[str]]) -> list[list[str]]:
    """Each entry's preview in ever fewer words: the texts that differ, the clauses that differ, and their gist."""
    texts = _differing(shown)
    clauses = _differing([[part for line in lines for part in re.split(r"[:;,.] +", line)] for lines in texts])
    tails = [{clause: _tail(clause) for clause in each} for each in clauses]
    common = set.intersection(*(set(each.values()) for each in tails)) if tails else set()
    gist = [[c.removesuffix(tail) if tail in common else c for c, tail in each.items()] for each in tails]
    curt = [[clause if _NUMBER.search(clause) else clause.split()[0] for clause in each if clause] for each in gist]
    shorter = ([", ".join(each) for each in form] for form in (clauses, gist, curt))
    return [["; ".join(each) for each in texts], *shorter]


def _differing(lists: Sequence[list[str]]) -> list[list[str]]:
    common = set.intersection(*map(set, lists)) if lists else set()
    return [[item for item in each if item not in common] for each in lists]


def _tail(clause: str) -> str:
    """Of "Speed 4 against 6", all after the first number."""
    match = re.fullmatch(r"\D+ -?\d+( .*\d.*)", clause)
    return match[1] if match else ""
