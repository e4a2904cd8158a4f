"""Play one example's script, and set what was expected beside what happened."""

from typing import NamedTuple

from etchdsl.diagnostics import Diagnostic, Place, UsageFault
from etchdsl.game import Game, PlayFault, State
from etchdsl.game.parts import Event, Step
from etchdsl.game.questions import matches


class Outcome(NamedTuple):
    name: str
    failures: list[Diagnostic]


def run_example(game: Game, name: str, reached: set[Place] | None = None) -> Outcome:
    """It goes on after a wrong expectation, and stops at an answer that does not fit."""
    example = game.example(name)
    failures: list[Diagnostic] = []

    def fail(place: Place, message: str, hint: str) -> None:
        failures.append(Diagnostic(place, message, hint, "error", game.report.source(place)))

    try:
        state = game.start_example(name, reached=reached)
        events = list(state.events)
        for line, step in enumerate(example.script):
            if step.kind != "answer":
                if actual := _mismatch(state, events, name, line, step):
                    expected = game.report.source(step.place).strip().removeprefix("expect").strip()
                    fail(step.place, f"expected {expected}, but {actual}", "Mend the rules, the cards or the example.")
                continue
            try:
                events += state.choose(step.words)
            except UsageFault as fault:
                fail(step.place, str(fault), "A choice with only one answer is not asked, so it takes no `answer`.")
                break
    except PlayFault as fault:
        failures += fault.diagnostics
    except UsageFault as fault:
        fail(example.place, str(fault), "Mend the example's `given` lines.")
    return Outcome(example.name, failures)


def _mismatch(state: State, events: list[Event], name: str, line: int, step: Step) -> str:
    """What happened instead, or nothing if the expectation holds."""
    if step.kind == "true":
        holds, sides = state.meets(name, line)
        actual = " and ".join(f"{words} is {value}" for words, value in sides) or "it does not hold"
        return "" if holds else actual + (f' (at the choice "{state.question.prompt}")' if state.question else "")
    if step.kind in ("offered", "refused"):
        return _choice_mismatch(state, step)
    named = [event.fields for event in events if event.kind == "record" and event.name == step.words]
    fitting = [fields for fields in named if all(_same(want, fields.get(key)) for key, want in step.entries.items())]
    if bool(fitting) == (step.kind == "record"):
        return ""
    shown = [
        ", ".join(f"{key}: {_written(fields.get(key))}" for key in step.entries or fields)
        for fields in fitting or named
    ]
    return "the game recorded " + (" and ".join(f"{step.words}({each})" for each in shown[-3:]) or f"no {step.words}")


def _choice_mismatch(state: State, step: Step) -> str:
    if state.question is None:
        return "no choice is being asked"
    offered = matches(state.choices, step.words)
    reasons = [refusal.reason for refusal in state.question.refusals if matches([refusal.choice], step.words)]
    if step.kind == "refused" and offered:
        return "it is offered"
    if offered or (step.kind == "refused" and reasons):
        return ""
    return f"it is refused: {reasons[0]}" if reasons else "the answers are: " + "; ".join(c.key for c in state.choices)


def _same(expected: object, actual: object) -> bool:
    """A card that is expected without a level may be at any."""
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and all(map(_same, expected, actual))
    return expected == actual or (isinstance(actual, str) and expected == actual.partition("@")[0])


def _written(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]" if value else "nothing"
    return "nothing" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
