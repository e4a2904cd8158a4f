"""Play one example's script, and set what was expected beside what happened."""

from collections.abc import Iterator
from typing import NamedTuple

from etchdsl.compiler import sites
from etchdsl.diagnostics import Diagnostic, Place, UsageFault
from etchdsl.game import Game, PlayFault, State
from etchdsl.game.answers import matches
from etchdsl.game.compiled import Run
from etchdsl.game.events import Reader
from etchdsl.game.names import Naming
from etchdsl.game.parts import Event, Plain
from etchdsl.game.state import play_fault
from etchdsl.game.texts import Hole
from etchdsl.language.checked import Shuffle, Step
from etchdsl.language.effects import bodies_of
from etchdsl.language.types import Base
from etchdsl.language.walk import steps_in
from etchdsl.machine.instructions import FAULTED
from etchdsl.machine.program import Channel

_MEND = "Mend the rules, the cards or the example."
_WRONG_ANSWER = "Give one of the answers to the choice now asked, by a card's id or by the start of its words."
_SPARE_ANSWER = "Leave out this answer, or `play` more, so that another choice is asked."
_WRONG_GIVEN = "Mend the example's `given` lines."
_NO_REFUSAL = "Expect what that answer did. Or give the position a second answer, so that the choice is asked."


class Outcome(NamedTuple):
    name: str
    failures: list[Diagnostic]


def run_example(game: Game, name: str, reached: set[Place] | None = None) -> Outcome:
    """It goes on after a wrong expectation, and stops at an answer that does not fit."""
    example = game.example(name)
    failures = list(_failures(game, name, reached))
    # An answer that fits both a choice that was not asked and the one that is may be meant for either.
    if failures and not any(_failures(game, name, reached, forced_first=True)):
        failures = []
    if failures and example.stacked:
        so_far: set[Place] = set()
        next(_failures(game, name, so_far))
        notes = (*failures[0].notes, *_shuffles(game, name, so_far))
        failures[0] = failures[0]._replace(notes=notes)
    return Outcome(example.name, failures)


def _failures(game: Game, name: str, reached: set[Place] | None, forced_first: bool = False) -> Iterator[Diagnostic]:
    try:
        yield from _follow(game, name, game.start_example(name, reached=reached), forced_first)
    except PlayFault as fault:
        yield fault.in_full
    except UsageFault as fault:
        yield _error(game, game.example(name).place, str(fault), _WRONG_GIVEN)


def _follow(game: Game, name: str, state: State, forced_first: bool) -> Iterator[Diagnostic]:
    events = list(state.events)
    forced = _forced(state)  # since the last answer
    for line, step in enumerate(game.example(name).script):
        meant = next((choice for choice in forced if _took(game, choice, step.words)), None)
        skipped = meant or next(iter(forced), None) if step.kind in ("answer", "offered", "refused") else None
        if step.kind == "answer" and meant and (forced_first or not matches(state.choices, step.words)):
            forced = forced[forced.index(meant) + 1 :]
        elif step.kind == "answer":
            try:
                events += state.choose(step.words)
            except UsageFault as fault:
                yield _error(game, step.place, str(fault), _WRONG_ANSWER if state.question else _SPARE_ANSWER, skipped)
                return
            forced = _forced(state)
        elif actual := _mismatch(state, events, game.example(name).name, line, step):
            expected = game.report.source(step.place).strip().removeprefix("expect").strip()
            hint = _MEND
            if skipped and not _is_listed(state, step.words):
                actual, hint = _not_asked(skipped), _NO_REFUSAL
            yield _error(game, step.place, f"expected {expected}, but {actual}", hint)


def _error(game: Game, place: Place, message: str, hint: str, skipped: Event | None = None) -> Diagnostic:
    notes = (_note(game, skipped.place, _not_asked(skipped)),) if skipped else ()
    return Diagnostic(place, message, hint, "error", game.report.source(place), notes)


def _note(game: Game, place: Place, message: str) -> Diagnostic:
    return Diagnostic(place, message, "", "note", game.report.source(place))


def _shuffles(game: Game, name: str, reached: set[Place]) -> Iterator[Diagnostic]:
    """A note for each pile that the example laid out, and play then shuffled."""
    stacked = dict(game.example(name).stacked)
    steps = steps_in([body.statements for body in bodies_of(game.rules)])
    for shuffle in (step for step in steps if isinstance(step, Shuffle) and step.place in reached):
        if given := stacked.pop(shuffle.zone.holding, None):
            pile = shuffle.zone.holding.name
            message = f"`{pile}` was shuffled here, after line {given.line} gave its order."
            yield _note(game, shuffle.place, f"{message} To keep it, play a later phase")


def _forced(state: State) -> list[Event]:
    """The choices of the latest step that were not asked."""
    return [event for event in state.events if event.kind == "chose" and event.fields["forced"]]


def _taken(choice: Event) -> str:
    answer = choice.fields["answer"]
    assert isinstance(answer, dict)
    if answer["subject"] is None:
        return " ".join([str(answer["branch"]), *(f"({part})" for part in _parts(answer))])
    subject = _written(answer["subject"]).partition("@")[0]
    return str(answer["branch"]).replace(f"{{{answer['role']}}}", subject)


def _parts(answer: dict[str, Plain]) -> list[str]:
    assert isinstance(answer["parts"], list)
    return [_written(part).partition("@")[0].casefold() for part in answer["parts"]]


def _took(game: Game, choice: Event, words: str) -> bool:
    """By what the answer is about or by the start of its words, as for a choice that is asked."""
    answer, wanted = choice.fields["answer"], words.casefold().partition("~")[0]
    assert isinstance(answer, dict)
    if parts := _parts(answer):
        named = sorted(word.partition("~")[0] for word in words.casefold().split())
        if [word for word in named if word not in str(answer["branch"]).casefold().split()] == sorted(parts):
            return True
    key = _written(answer["subject"]).partition("@")[0]
    asked = (site for site in game.plan.sites if isinstance(site, sites.Choice) and site.place == choice.place)
    types = {each.subject for site in asked for each in site.options if each.subject and each.text == answer["branch"]}
    names = [game.naming.text(cell, type) for type in types if (cell := game.naming.cell(key, type)) is not None]
    labels = (str(answer["branch"]).replace(f"{{{answer['role']}}}", name).casefold() for name in [key, *names])
    is_begun = bool(wanted) and not wanted.isdecimal() and any(label.startswith(wanted) for label in labels)
    return is_begun or (answer["subject"] is not None and wanted in [name.casefold() for name in [key, *names]])


def _not_asked(choice: Event) -> str:
    return f'the choice "{choice.name}" was not asked: its only answer, "{_taken(choice)}", was taken'


def _is_listed(state: State, words: str) -> bool:
    refused = [refusal.choice for refusal in state.question.refusals] if state.question else []
    return bool(matches([*state.choices, *refused], words))


def _meets(state: State, example: str, line: int) -> tuple[bool, list[tuple[str, str]]]:
    """Whether an `expect` line holds now, and the words and value of each thing that it compares."""
    game = state.game
    number = [each.name for each in game.rules.examples].index(example)
    run, reader = Run(game, state.cells, Channel.TEXT | Channel.READS | Channel.LINES), Reader(game)
    reader.reached = state.reached
    holds = run.call(f"expect {number} {line}", listener=reader)
    if holds == FAULTED:
        raise play_fault(run)
    assert reader.text
    sides = [game.quote(part) for part in reader.text.site.parts if not isinstance(part, str)]
    values = [_as_written(hole, game.naming) for hole in reader.text.holes]
    return bool(holds), list(zip(sides, values, strict=True))


def _as_written(hole: Hole, naming: Naming) -> str:
    """With nothing hidden, and with flags as the rules spell them."""
    words = hole.words(naming, None)
    return words.replace("yes", "true").replace("no", "false") if hole.type.base is Base.FLAG and hole.items else words


def _mismatch(state: State, events: list[Event], name: str, line: int, step: Step) -> str:
    """What happened instead, or nothing if the expectation holds."""
    if step.kind == "true":
        holds, sides = _meets(state, name, line)
        if holds:
            return ""
        facts = [f"{words} is {value}" for words, value in dict(sides).items()]
        actual = " and ".join(facts) or "it does not hold"
        if not state.question:
            return actual
        whose = f"Player {state.question.seat}'s" if state.players > 1 else "the"
        return f'{actual} (at {whose} choice "{state.question.prompt}")'
    if step.kind in ("offered", "refused"):
        return _choice_mismatch(state, step)
    return _record_mismatch(events, step)


def _record_mismatch(events: list[Event], step: Step) -> str:
    def fits(record: Event) -> bool:
        return all(_same(wanted, record.fields.get(key)) for key, wanted in step.entries.items())

    def shown(record: Event) -> str:
        keys = step.entries or record.fields
        entries = ", ".join(f"{key}: {_written(record.fields.get(key))}" for key in keys)
        return f"{step.words}({entries})"

    named = [event for event in events if event.kind == "record" and event.name == step.words]
    fitting = list(filter(fits, named))
    if bool(fitting) == (step.kind == "record"):
        return ""
    latest = " and ".join(map(shown, (fitting or named)[-3:]))
    return f"the game recorded {latest or f'no {step.words}'}"


def _choice_mismatch(state: State, step: Step) -> str:
    if state.question is None:
        return "no choice is being asked"
    offered = matches(state.choices, step.words)
    refusals = state.question.refusals
    reasons = [refusal.reason for refusal in refusals if matches([refusal.choice], step.words)]
    if step.kind == "refused" and offered:
        return "it is offered"
    if offered or (step.kind == "refused" and reasons):
        return ""
    if reasons:
        return f"it is refused: {reasons[0]}"
    return "the answers are: " + "; ".join(choice.key for choice in state.choices)


def _same(expected: object, actual: object) -> bool:
    """A card that is expected without a level may be at any."""
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and all(map(_same, expected, actual))
    return expected == actual or (isinstance(actual, str) and expected == actual.partition("@")[0])


def _written(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]" if value else "nothing"
    if isinstance(value, bool):
        return str(value).lower()
    return "nothing" if value is None else str(value)
