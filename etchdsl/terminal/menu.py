"""Number a question's answers, and say where each would lead."""

import re
from collections.abc import Sequence
from itertools import count

from rich.text import Text

from etchdsl.diagnostics import UsageFault
from etchdsl.game import State
from etchdsl.game.parts import Choice, Preview
from etchdsl.game.questions import matches, unnumbered
from etchdsl.session.folding import folded
from etchdsl.terminal.lettering import (
    ACCENT,
    MARK,
    QUIET,
    STRONG,
    Lines,
    flow,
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
    """No answer goes by a number that could be taken for another's.

    Answers that are numbers, or that differ only in a closing number, go by their own, and the others by letters.
    """

    def __init__(self, state: State) -> None:
        assert state.question
        self.state, self.question = state, state.question
        self.shown, self._entries = folded(state)
        self.keys = dict(zip(_keys(self.shown.choices), self.shown.choices, strict=True))

    def entry(self, choice: Choice) -> Choice:
        """The answer that stands for this one and for those about its identical copies."""
        return self._entries[choice.key]

    def key(self, choice: Choice) -> str:
        return next(key for key, each in self.keys.items() if each.key == self.entry(choice).key)

    def way_out(self) -> Choice | None:
        """The plain last answer, such as "Pass", of a menu whose other answers are each about something.

        Or the only answer.
        """
        *others, last = self.shown.choices
        return last if not others or (last.subject is None and all(choice.subject for choice in others)) else None

    def exactly(self, words: str) -> Choice | None:
        wanted = words.casefold()
        spelt_out = (c for c in self.question.choices if wanted in (c.label.casefold(), c.key.casefold()))
        return self.keys.get(wanted.removesuffix(".")) or next(spelt_out, None)

    def find(self, words: str) -> Choice:
        """By its number, its words, their start, or any part that no other answer has."""
        if (choice := self.exactly(words)) and not (words.casefold() == choice.key and self._is_first_copy(choice)):
            return choice
        refusals = [refusal for refusal in self.question.refusals if matches([refusal.choice], words)]
        numbered = all(key != choice.label for key, choice in self.keys.items())
        if _NUMBER.fullmatch(words) and (numbered or not refusals):
            raise UsageFault(f"There is no answer {words}. {self._advice()}")
        found = matches(self.question.choices, words) if not _NUMBER.fullmatch(words) else []
        if choice:
            found = [each for each in self.question.choices if unnumbered(each.label) == unnumbered(choice.label)]
        if not found and not refusals:
            found = [choice for choice in self.question.choices if words.casefold() in choice.label.casefold()]
            refusals = [each for each in self.question.refusals if words.casefold() in each.choice.label.casefold()]
        if len({(unnumbered(c.label), c.card and repr(c.card._replace(key=""))) for c in found}) == 1:
            return found[0]  # of copies that nothing tells apart
        if found:
            entries = list({entry.key: entry for entry in map(self.entry, found)}.values())
            raise UsageFault("Which one? " + "; ".join(f"{self.key(each)} {each.label}" for each in entries[:12]))
        if refusals:
            raise UsageFault(f"{refusals[0].choice.label} is not allowed. {refusals[0].reason}")
        raise UsageFault(f'"{words}" is not an answer here. {self._advice()}')

    def _is_first_copy(self, choice: Choice) -> bool:
        """Its key is the bare id, which could as well mean any other copy."""
        return choice.subject in self.question.numbered and "~" not in choice.key

    def _advice(self) -> str:
        keys = list(self.keys)
        if len(keys) <= 6:
            return f"Type {' or '.join(filter(None, [', '.join(keys[:-1]), keys[-1]]))}, or help."
        alike = keys[0].isalpha() == keys[-1].isalpha()
        return f"Type {f'one from {keys[0]} to {keys[-1]}' if alike else 'what stands before an answer'}, or help."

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
            text("›" if pick and self.entry(pick).key == choice.key else " ", MARK)
            + text(key.rjust(digits), ACCENT)
            + (text(" ") + tinted(choice.label) if key != choice.label else "")
            for key, choice in listed
        ]
        more = [text(f" and {len(keys) - len(listed):,} more", QUIET)] if len(keys) > len(listed) else []
        previewed = len(self.keys) > 1 and len(listed) <= _MOST_PREVIEWED
        previews = [self.state.preview(choice) for _, choice in listed] if previewed else []
        shown, wordings = [preview.shown for preview in previews], _with_removals(previews)
        if not any(wordings[0]):
            return self._with_result(heading, shown, width) + in_columns(entries, width) + more
        telling = [wording for wording in wordings if len(set(wording)) == len(set(wordings[0]))]
        layouts = [_previewed(entries, wording, width) for wording in telling]
        if len(entries) > _SHORT:
            rows = (_previewed(entries, wording, _ENDLESS) for wording in telling)
            layouts += [in_columns(each, width) for each in rows if widest(each) <= width]
        return heading + min(layouts, key=len)

    def _with_result(self, heading: Lines, shown: Sequence[list[str]], width: int) -> Lines:
        """What every answer alike would change."""
        if not shown or not shown[0]:
            return heading
        texts = ((label, thing) for label, thing in self.state.view(self.question.seat).shown if isinstance(thing, str))
        present = {f"{label}: {thing}" if label else thing for label, thing in texts}
        if not (common := [line for line in shown[0] if line not in present]):
            return heading
        result = text("Either way: " if len(shown) == 2 else "Whichever: ", QUIET) + text("; ".join(common), "cyan")
        return heading[:-1] + flow([heading[-1], result], width)


def _keys(choices: Sequence[Choice]) -> list[str]:
    letters = (chr(ord("a") + n % 26) * (n // 26 + 1) for n in count())
    if any(_NUMBER.fullmatch(choice.label) for choice in choices):
        return [choice.label if _NUMBER.fullmatch(choice.label) else next(letters) for choice in choices]
    places = [str(place) for place in range(1, len(choices) + 1)]
    ends = [re.fullmatch(r"(\D+ )(0|[1-9]\d{0,5})", choice.label) for choice in choices]
    stems = [end[1] for end in ends if end]
    is_subject = any(end and end[2] == choice.subject for end, choice in zip(ends, choices, strict=True))
    in_place = all(end[2] == place for end, place in zip(ends, places, strict=True) if end)
    if in_place or (len(set(stems)) == len(stems) and not is_subject):
        return places
    return [end[2] if end and len(set(stems)) == 1 else next(letters) for end in ends]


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


def _with_removals(previews: Sequence[Preview]) -> list[list[str]]:
    """A text that only some answers remove is told of there, and not by the answers that leave it as it is."""
    removed = _differing([preview.gone for preview in previews])
    at_stake = {line for lines in removed for line in lines}
    wordings = _wordings([[line for line in preview.shown if line not in at_stake] for preview in previews])
    notes = [[f'no longer "{line.removesuffix(".")}"' for line in lines] for lines in removed]
    return [
        ["; ".join(filter(None, [words, *note])) for words, note in zip(wording, notes, strict=True)]
        for wording in wordings
    ]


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
