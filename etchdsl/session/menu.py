"""A question as the table puts it: its entries, and what each goes by."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy
from functools import cached_property, reduce
from itertools import count, groupby
from operator import and_
from typing import NamedTuple

from etchdsl.compiler import sites
from etchdsl.game import State
from etchdsl.game.parts import Choice
from etchdsl.game.phrases import Phrase, Span
from etchdsl.machine.program import ASKED
from etchdsl.session.folding import folded
from etchdsl.session.short_names import in_short
from etchdsl.session.terms import NUMBER, Terms

_CLOSING_NUMBER = re.compile(r"(\D+ )(0|[1-9]\d{0,5})")
_MOST_WHOLE = 16  # a longer menu is offered part by part
_MOST_SPELT_OUT = 12
_FEW = 3  # so many answers of one kind are listed all the same
_COMMA, _GAP = Span(", ", "thing"), Span("…", "hidden")


class Group(NamedTuple):
    """The answers that hold one more part."""

    label: Phrase
    choices: list[Choice]


def parts(choice: Choice) -> dict[int, Span]:
    """The several things that an answer is about, by their places among the spans of its label."""
    things = ((at, span) for at, span in enumerate(choice.label.spans) if span.kind != "copy")
    return {at: span for at, span in things if span.key in choice.parts}


class Menu:
    """No answer goes by a number that could be taken for another's.

    Answers that are numbers, or that differ only in a closing number, go by their own, and the
    others by letters.
    """

    def __init__(self, state: State, bot_answer: Choice | None = None) -> None:
        assert state.question
        self.state, self.question = state, state.question
        self.bot_answer = bot_answer  # where only bots play
        self.view = state.view(self.question.seat)
        self.shown, self._entries = folded(state, self.view)
        self.wider: Menu | None = None  # that this one was narrowed from
        self._is_wide = sum(len(choice.parts) for choice in self.question.choices) > _MOST_SPELT_OUT
        site = state.game.plan.sites[state.cells[ASKED.start]]
        self._has_branches = isinstance(site, sites.Choice) and sum(bool(each.subject) for each in site.options) > 1
        self._offer(self.question.choices)

    def _offer(self, choices: list[Choice]) -> None:
        self.choices = choices  # with those about identical copies
        entries = list({entry.key: entry for entry in map(self.entry, choices)}.values())
        self.shown = self.shown._replace(choices=entries)
        items = _by_parts(entries) if len(entries) > _MOST_WHOLE else entries
        if len(items) == 1 < len(entries):  # it would lead back to this very menu
            items = entries
        self.items: dict[str, Choice | Group] = dict(zip(_keys(items, self._has_branches), items, strict=True))
        self.keys = {key: item for key, item in self.items.items() if isinstance(item, Choice)}

    def narrowed(self, choices: list[Choice]) -> "Menu":
        menu = copy(self)
        vars(menu).pop("terms", None)
        menu.wider = self
        menu._offer(choices)
        return menu

    @property
    def whole(self) -> "Menu":
        return self.wider.whole if self.wider else self

    @property
    def has_numbers(self) -> bool:
        """Whether the numbers before its entries only count them."""
        return all(key != item.label for key, item in self.items.items())

    @cached_property
    def terms(self) -> list[Terms]:
        return [Terms(self.state.game, choice.label) for choice in self.choices]

    def entry(self, choice: Choice) -> Choice:
        """The answer that stands for this one and for those about its identical copies."""
        return self._entries[choice.key]

    def key(self, choice: Choice) -> str:
        """Empty for an answer that is not listed by itself."""
        return next((key for key, each in self.keys.items() if each.key == self.entry(choice).key), "")

    def label(self, item: Choice | Group) -> Phrase:
        """As it is listed: where answers hold many cards between them, those go by their short names."""
        return in_short(self.state.game, item.label) if self._is_wide else item.label

    def keyed(self, key: str) -> list[Choice]:
        item = self.items.get(key)
        return item.choices if isinstance(item, Group) else [item] if item else []

    def exactly(self, words: str) -> Choice | None:
        wanted = words.casefold()
        if wanted.removesuffix(".") in self.items:
            return self.keys.get(wanted.removesuffix("."))
        return next((c for c in self.choices if wanted in (c.label.casefold(), c.key.casefold())), None)

    def advice(self) -> str:
        *others, last = self.items
        if not others:
            keys = last
        elif len(others) < 6:
            keys = f"{', '.join(others)} or {last}"
        elif others[0].isalpha() == last.isalpha():
            keys = f"one from {others[0]} to {last}"
        else:
            keys = "what stands before an answer"
        return f"Type {keys}, or {'back' if self.wider else 'help'}."


def _by_parts(entries: list[Choice]) -> list[Choice | Group]:
    """Any card of a combination may be named next. Other parts are asked for in the order of the label."""
    branches: dict[object, list[Choice]] = defaultdict(list)
    for entry in entries:
        branches[tuple(span for span in entry.label.spans if span.kind == "words")].append(entry)
    items: dict[object, Choice | Group] = {}
    for branch in branches.values():
        held = [Counter(span.text for span in parts(entry).values()) for entry in branch]
        settled, groups = reduce(and_, held), defaultdict[str, list[Choice]](list)
        for entry, own in zip(branch, held, strict=True):
            others = list(own - settled) if len(branch) > _FEW else []
            for part in others if _COMMA in entry.label.spans else others[:1]:
                groups[part].append(entry)
            if not others:
                items[entry.key] = entry
        for part, choices in groups.items():
            if choices[1:]:  # groups that read alike become one
                label = _with_gaps(choices, settled + Counter([part]))
                alike = items.get((label,))
                items[label,] = Group(label, alike.choices + choices if isinstance(alike, Group) else choices)
            else:
                items[choices[0].key] = choices[0]
    return list(items.values())


def _with_gaps(choices: list[Choice], named: Counter[str]) -> Phrase:
    """Their label, with a gap for whatever has not been named and is not the same in all."""
    first, spans = choices[0], list[Span]()
    shared, places = set.intersection(*(set(choice.label.spans) for choice in choices)), parts(first)
    for is_filled, run in groupby(enumerate(first.label.spans), lambda pair: pair[1].kind != "words"):
        things = [(at, span) for at, span in run if span != _COMMA and span.kind != "copy"]
        kept = []
        for at, span in things:
            if named[span.text] > 0 if at in places else span in shared:
                kept.append(span)
                named[span.text] -= 1
        is_open = len(kept) < len(things) or (is_filled and len(things) > 1)
        spans += [each for span in kept + [_GAP] * is_open for each in (_COMMA, span)][1:] if is_filled else kept
    while _GAP in spans and spans[-1].kind == "words":
        spans.pop()
    return Phrase(spans)


def _keys(choices: Sequence[Choice | Group], has_branches: bool) -> list[str]:
    """With branches, the place of a hidden card is never its key, or the keys would change with what is allowed."""
    labels = [choice.label for choice in choices]
    taken = {label.casefold() for label in labels}  # typing A must not give the Jack
    letters = (key for n in count() if (key := chr(ord("a") + n % 26) * (n // 26 + 1)) not in taken)
    if any(map(NUMBER.fullmatch, labels)):
        return [label if NUMBER.fullmatch(label) else next(letters) for label in labels]
    places = [str(place) for place in range(1, len(choices) + 1)]
    ends = [None if has_branches and _is_by_place(label) else _CLOSING_NUMBER.fullmatch(label) for label in labels]
    stems = [end[1] for end in ends if end]
    subjects = [choice.subject if isinstance(choice, Choice) else None for choice in choices]
    is_subject = any(end and end[2] == subject for end, subject in zip(ends, subjects, strict=True))
    in_place = all(end[2] == place for end, place in zip(ends, places, strict=True) if end)
    if in_place or (len(set(stems)) == len(stems) and not is_subject):
        return places
    return [end[2] if end and len(set(stems)) == 1 else next(letters) for end in ends]


def _is_by_place(label: Phrase) -> bool:
    return any(span.kind == "hidden" for span in label.spans)
