"""Answer `why` and `why not`, with the lines of the rules."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import PurePath

from rich.text import Text

from etchdsl.diagnostics import Place, UsageFault
from etchdsl.game import State
from etchdsl.game.parts import Explanation
from etchdsl.game.questions import matches
from etchdsl.terminal.lettering import (
    ACCENT,
    QUIET,
    STRONG,
    TRAIT,
    Lines,
    flow,
    indented,
    padded,
    spoken,
    text,
    tinted,
    wrap,
)
from etchdsl.terminal.menu import Menu

_MOST_LINES = 2_000
_DEEPEST = 12
_IN_FULL = " in full"


def where(place: Place) -> str:
    return f"{PurePath(place.file).name}:{place.line}"


def values(state: State) -> list[str]:
    """What `why` can be asked about."""
    singles = (value for value in state.game.rules.values.values() if not value.formula.type.many)
    counters = dict.fromkeys(each.name for each in state.view(0).counters if not isinstance(each.owner, str))
    return [*(value.name + ("(" if value.parameters else "") for value in singles), *counters]


def why(state: State, seat: int, words: str, width: int, height: int) -> Lines:
    """Where the whole tree is too tall, the values in between give way to the figures and changes beneath them."""
    if not words:
        listed = [text(name.replace("(", "(..)")) for name in values(state)]
        return [
            text("Ask why of CARD.FIGURE, of seat(2).NAME, or of one of these:"),
            *indented(flow(listed, width - 2, ", ", ","), 2),
        ]
    asked = words.removesuffix(_IN_FULL)
    explanation, foot = state.why(asked, seat), []
    if earlier := _as_settled(state, seat, explanation):
        explanation, foot = earlier, [text(f"Worked out afresh, it would now be {explanation.result}.")]
    lines = list(islice(_steps(explanation, 0, set(), width), _MOST_LINES))
    if asked != words or len(lines) < height - 1 - len(foot):
        return lines + foot
    for depth in range(_DEEPEST, 0, -1):
        lines = list(islice(_steps(_pruned(explanation, depth), 0, set(), width), _MOST_LINES))
        if len(lines) < height - 2 - len(foot):
            break
    return [*lines, *foot, text(f"For every step: why {asked}{_IN_FULL}", QUIET)]


def _as_settled(state: State, seat: int, now: Explanation) -> Explanation | None:
    """What the value was when it went into one that is still settled, if that differs: it is the one that counts."""
    values = state.game.rules.values.values() if now.kind == "value" else []
    for value in (value for value in values if value.settled and not value.formula.type.many):
        with suppress(UsageFault):
            waiting = [step for step in [state.why(value.name, seat)] if step.kind == "settled"]
            while waiting:
                step = waiting.pop()
                if step.label == now.label and step.result != now.result:
                    return step._replace(kind="settled")
                waiting += step.steps
    return None


def _pruned(step: Explanation, depth: int, top: bool = True) -> Explanation:
    if depth == 0:
        return step._replace(steps=list(_grounds(step)))
    kept = [inner for inner in step.steps if top or inner.kind != "counter" or _is_number(inner)]
    return step._replace(steps=[_pruned(inner, depth - 1, top=False) for inner in kept])


def _grounds(step: Explanation) -> Iterator[Explanation]:
    for inner in step.steps:
        if inner.kind in ("figure", "change") or (inner.kind == "counter" and _is_number(inner)):
            yield inner._replace(steps=list(_grounds(inner)))
        else:
            yield from _grounds(inner)


def _is_number(step: Explanation) -> bool:
    return step.result.lstrip("-").isdecimal()


def _steps(step: Explanation, depth: int, told: set[tuple[str, str]], width: int) -> Iterator[Text]:
    """A value that has been explained is only named when it comes again, and a plain figure is left out."""
    if re.match(r"\w+\.\w+\(", step.label) and step.steps and all(inner.kind != "change" for inner in step.steps):
        step = step.steps[0]  # a figure that traits could change, and none has
    margin, source = text("│ " * min(depth, _DEEPEST), QUIET), text(where(step.place), QUIET)
    again = bool(step.steps) and step.kind != "change" and (step.label, step.result) in told
    told.add((step.label, step.result))
    if step.kind == "change":
        line = text(spoken(step.label), TRAIT) + " makes it " + text(step.result, STRONG)
    else:
        line = text(step.label, ACCENT if depth == 0 else "") + " = " + tinted(step.result, STRONG)
        note = "as above" if again else "as it was settled" if step.kind == "settled" else ""
        line += text(f", {note}", QUIET) if note else ""
        line += text(", since it rests on something hidden", QUIET) if step.result == "?" else ""
    *first, last = (margin + part for part in wrap(line, width - margin.cell_len))
    yield from first
    if again:
        yield last
        return
    fits = last.cell_len + source.cell_len + 2 <= width
    yield from [padded(last, width - source.cell_len) + source] if fits else [last, margin + "  " + source]
    formula = (
        step.source.partition(" = ")[2] if step.kind in ("value", "settled") else step.source * (step.kind == "change")
    )
    if formula and (depth <= 1 or step.kind == "change"):
        inner = margin + text("│ " if step.steps else "  ", QUIET)
        yield from (inner + part for part in wrap(text(formula, "italic dim"), width - inner.cell_len))
    for inner_step in step.steps:
        if inner_step.steps or inner_step.kind == "change" or (inner_step.label, inner_step.result) not in told:
            yield from _steps(inner_step, depth + 1, told, width)


def why_not(menu: Menu, words: str, width: int) -> Lines:
    question, wanted = menu.question, words.casefold()
    refusals = [refusal for refusal in question.refusals if matches([refusal.choice], words)] if words else []
    offered = [choice for choice in question.choices if words and wanted in choice.label.casefold()]
    offered = offered or ([menu.keys[wanted]] if wanted in menu.keys else matches(question.choices, words))
    refusals = refusals or [refusal for refusal in question.refusals if wanted in refusal.choice.label.casefold()]
    if not refusals and offered:
        return wrap(text(f"You can: answer {menu.key(offered[0])} is {menu.entry(offered[0]).label}."), width)
    if not refusals:
        lead = f'"{words}" is not among the things that this choice is about:' if words else "No rule refuses anything:"
        return wrap(text(lead), width) + _cited(menu.state, question.place, width)
    lines: Lines = []
    for place, reason in dict.fromkeys((refusal.place, refusal.reason) for refusal in refusals):
        labels = [each.choice.label for each in refusals if (each.place, each.reason) == (place, reason)]
        lines += wrap(text("; ".join(labels[:30]) + ": ", STRONG) + text(reason), width) + _cited(
            menu.state, place, width
        )
    return lines


def _cited(state: State, place: Place, width: int) -> Lines:
    return indented(wrap(text(f"{where(place)}  {state.game.report.source(place).strip()}", QUIET), width - 2), 2)
