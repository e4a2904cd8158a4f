"""Read a typed line: which answer its first words mean, and what is left for the next question."""

import re
from collections import defaultdict
from typing import NamedTuple

from etchdsl.diagnostics import UsageFault
from etchdsl.game.answers import matches, unnumbered
from etchdsl.game.parts import Choice
from etchdsl.game.phrases import Phrase
from etchdsl.session.menu import Menu, parts
from etchdsl.session.terms import NUMBER, WORD, Fit, Terms, every_card, is_in_the_game

_MOST_LISTED = 12
_SURE = 3  # letters of a word that make it part of an answer which is already clear
_PAUSES = ",;"


class Reading(NamedTuple):
    choices: list[Choice]  # one, or those to which the menu narrows
    rest: str


_Found = tuple[int, list[Choice]]  # how many of a line's words, and what they mean


class _Run(NamedTuple):
    """The first words of a line, and the labels that hold them all."""

    length: int
    fits: dict[int, Fit]  # by the label's place


def read(menu: Menu, line: str, seen: Menu | None = None) -> Reading:
    """`seen` was on the screen as the line was typed. Raises UsageFault rather than guess at what was meant."""
    if seen and (reading := _as_numbered(seen, menu, line)):
        return reading
    exact = menu.exactly(line)
    if exact and not (line.casefold() == exact.key and _is_first_copy(menu, exact)):
        return Reading([exact], "")
    return _Line(menu, line).reading()


def could_mean(menu: Menu, line: str, label: Phrase) -> bool:
    """Whether the line may have been typed for a question before this menu, whose only answer had that label."""
    first = WORD.findall(line.casefold())[:1]
    return any(
        NUMBER.fullmatch(word) or word in menu.items or Terms(menu.state.game, label).fit(first) for word in first
    )


def _as_numbered(seen: Menu, menu: Menu, line: str) -> Reading | None:
    """While one question is asked again and again, the numbers stay those on the screen."""
    key, *rest = re.split(rf"[\s{_PAUSES}]+", line, maxsplit=1)
    if menu is seen or menu.question.place != seen.question.place or key not in seen.items:
        return None
    if key not in seen.keys or menu.wider:
        raise UsageFault("To give several parts at once, type their names.")
    meant = {choice.key for choice in seen.keyed(key)}
    keys = {choice.key for choice in seen.choices if seen.entry(choice).key in meant}
    if found := [choice for choice in menu.choices if choice.key in keys]:
        return Reading(found[:1], "".join(rest))
    raise UsageFault(f"Answer {key}, {seen.items[key].label}, is no longer on offer.")


class _Line:
    def __init__(self, menu: Menu, line: str) -> None:
        self.menu, self.line, self.game = menu, line, menu.state.game
        self.marks = list(WORD.finditer(line))
        self.words = [mark[0].casefold() for mark in self.marks]

    def reading(self) -> Reading:
        words = self.words
        run = self._longest(self.menu.terms, self.menu.choices)
        found = self._by_key(run) or self._by_label(run) or self._by_words(run)
        if found is None:
            return self._by_any_letters()
        length, choices = found
        if choices[1:] and not _have_parts(choices):
            choices = [_only(self.menu, choices)]
        if self._runs_on(length) and not is_in_the_game(self.game, words[length]):
            raise self._unclear(length)
        return Reading(choices, self.line[self.marks[length].start() :] if words[length:] else "")

    def _by_key(self, run: _Run) -> _Found | None:
        """The 2 of "2 red" may be a part of one answer, rather than the place of another."""
        keyed = self.menu.keyed(self.words[0]) if self.words else []
        if not keyed or not self._runs_on(1):
            return (1, keyed) if keyed else None
        if run.length < 2:
            self._check_others(1, cut_short=0)
            if not keyed[1:] and _have_parts(self.menu.choices):
                raise self._unclear(1)
            return 1, keyed
        if _have_parts(_best(self.menu.choices, run)) and not all(map(NUMBER.fullmatch, self.words[: run.length])):
            return None
        raise UsageFault(f'"{self._text(run.length)}" could be one answer or two. Add a word, or a comma.')

    def _by_label(self, run: _Run) -> _Found | None:
        """The longest that the line starts with, as Tab writes it."""
        labels: dict[int, list[Choice]] = defaultdict(list)
        for choice in self.menu.choices:
            words = WORD.findall(choice.label.casefold())
            if len(words) >= max(1, run.length) and words == self.words[: len(words)] and not choice.parts:
                labels[len(words)].append(choice)
        if not labels:
            return None
        self._check_others(max(labels), cut_short=0)
        return max(labels), labels[max(labels)]

    def _by_words(self, run: _Run) -> _Found | None:
        length, found = run.length, _best(self.menu.choices, run)
        self._check_others(length, min((fit.cut_short for fit in run.fits.values()), default=0))
        if not found or (length == 1 and NUMBER.fullmatch(self.words[0]) and not self.menu.wider):
            return None
        if not _have_parts(found) and not _is_clear(found):
            found = matches(found, self._text(length)) or found
        if self._runs_on(length):
            # In "play wolf" and "bid 3", the second word is not meant for the next question.
            has_number = any(map(NUMBER.fullmatch, WORD.findall(found[0].label)))
            lacks = found[0].subject or (has_number and NUMBER.fullmatch(self.words[length]))
            if (lacks and not any(fit.named for fit in run.fits.values())) or _have_parts(found):
                raise self._unclear(length)
        if self.words[length:] and found[0].parts and not found[1:]:
            # What follows the comma may be another part, which this answer lacks.
            named = run.fits[self.menu.choices.index(found[0])].named
            if not parts(found[0]).keys() <= set(named):
                raise UsageFault(f'Only "{self.menu.label(found[0])}" fits. Name all of it, or end the line there.')
        return length, found

    def _text(self, length: int) -> str:
        return self.line[: self.marks[length - 1].end()]

    def _pauses(self, length: int) -> bool:
        """Whether a comma follows so many words."""
        gap = self.line[self.marks[length - 1].end() : self.marks[length].start()]
        return any(pause in gap for pause in _PAUSES)

    def _runs_on(self, length: int) -> bool:
        """Whether another word follows so many, with no comma between."""
        return length < len(self.words) and not self._pauses(length)

    def _longest(self, labels: list[Terms], choices: list[Choice] | None = None) -> _Run:
        """Without `choices`, the labels are not answers, and a comma always ends the run."""
        run, has_commas = _Run(0, dict.fromkeys(range(len(labels)), Fit(0, 0, ()))), False
        while run.length < len(self.words):
            typed = self.words[: run.length + 1]
            longer = _Run(run.length + 1, {at: fit for at in run.fits if (fit := labels[at].fit(typed))})
            if not longer.fits:
                break
            if run.length:
                found, pauses = _best(choices, run) if choices else [], self._pauses(run.length)
                if _have_parts(found):
                    # Commas may stand between the parts of one answer, or else they end it.
                    if pauses and not has_commas and any(len(each.parts) <= run.length for each in found):
                        break
                    has_commas |= pauses
                elif _is_clear(found) and (pauses or not self._goes_on(run, longer)):
                    break
            run = longer
        return run if run.length else _Run(0, {})

    def _goes_on(self, run: _Run, longer: _Run) -> bool:
        """Whether the next word belongs to an answer that is already clear, rather than to the one after it."""
        word, (at, fit) = self.words[run.length], min(longer.fits.items(), key=lambda pair: pair[1])
        return len(word) >= _SURE or fit.cut_short == run.fits[at].cut_short or not self.words[run.length + 1 :]

    def _check_others(self, length: int, cut_short: int) -> None:
        """Refuse words that better name a refused answer or another card, as "two of hearts" may."""
        refusals = self.menu.question.refusals
        refused = self._longest([Terms(self.game, each.choice.label) for each in refusals])
        for run in (refused, self._longest(every_card(self.game))):
            for at, fit in sorted(run.fits.items(), key=lambda pair: pair[1]):
                is_plainer = run.length == length and cut_short and fit.named and not fit.cut_short + fit.half_named
                if not (run.length > length or is_plainer):
                    continue
                if run is refused and not (length == 0 and self.menu.has_numbers and NUMBER.fullmatch(self.words[0])):
                    raise UsageFault(f"{refusals[at].choice.label} is not allowed. {refusals[at].reason}")
                if length and run.length > length:
                    raise self._unclear(run.length - 1)
                if length:
                    raise _no_answer(self.menu, self._text(run.length))

    def _unclear(self, length: int) -> UsageFault:
        return UsageFault(f'"{self._text(length + 1)}" is not an answer here. If it is two, put a comma between them.')

    def _by_any_letters(self) -> Reading:
        menu, wanted = self.menu, self.line.casefold()
        if self.words and NUMBER.fullmatch(self.words[0]):
            raise UsageFault(f"There is no answer {self.words[0]}. {menu.advice()}")
        found = matches(menu.choices, self.line) or [each for each in menu.choices if wanted in each.label.casefold()]
        if found:
            return Reading([_only(menu, found)], "")
        for choice, reason, _ in menu.question.refusals:
            if wanted in choice.label.casefold():
                raise UsageFault(f"{choice.label} is not allowed. {reason}")
        raise _no_answer(menu, self.line)


def _have_parts(choices: list[Choice]) -> bool:
    return any(choice.parts for choice in choices)


def _is_clear(choices: list[Choice]) -> bool:
    """Whether they differ at most in which copy they are about."""
    return len({unnumbered(choice.label) for choice in choices}) <= 1


def _best(choices: list[Choice], run: _Run) -> list[Choice]:
    """Whole words beat their beginnings. Of answers with several parts, one that is named in full comes first."""

    def rank(at: int) -> tuple[int, ...]:
        fit, choice = run.fits[at], choices[at]
        if not choice.parts:
            return fit.cut_short, 0, fit.half_named, 0
        is_whole = set(fit.named) >= parts(choice).keys()
        return fit.cut_short, not is_whole, fit.half_named * is_whole, is_whole and list(fit.named) != sorted(fit.named)

    ranks = {at: rank(at) for at in run.fits}
    best = min(ranks.values(), default=())
    return [choices[at] for at in ranks if ranks[at] == best]


def _only(menu: Menu, found: list[Choice]) -> Choice:
    """The first, if they are about copies that nothing tells apart."""
    kinds = {(unnumbered(c.label), c.card and repr(c.card._replace(key=""))) for c in found}
    if len(kinds) == 1:
        return found[0]
    entries = {entry.key: entry for entry in map(menu.entry, found)}
    listed = (f"{menu.key(entry)} {entry.label}".strip() for entry in list(entries.values())[:_MOST_LISTED])
    raise UsageFault("Which one? " + "; ".join(listed))


def _is_first_copy(menu: Menu, choice: Choice) -> bool:
    """Its key is the bare id, which could as well mean any other copy."""
    return choice.subject in menu.question.numbered and "~" not in choice.key


def _no_answer(menu: Menu, words: str) -> UsageFault:
    return UsageFault(f'"{words}" is not an answer here. {menu.advice()}')
