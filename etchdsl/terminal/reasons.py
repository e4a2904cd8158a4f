"""Draw the answers to `why` and `why not`, with the lines of the rules."""

from collections.abc import Iterator
from itertools import accumulate, islice
from pathlib import PurePath

from rich.text import Text

from etchdsl.cards.wording import words
from etchdsl.diagnostics import Place
from etchdsl.game import State
from etchdsl.game.parts import Explanation
from etchdsl.session import reasons
from etchdsl.session.menu import Menu
from etchdsl.terminal import lettering
from etchdsl.terminal.lettering import ACCENT, QUIET, STRONG, TRAIT, Lines, indented, text, wrap

_MOST_LINES = 2_000
_DEEPEST = 12
_REFUSED_LINES = 3  # of the answers that one rule refuses
_IN_FULL = " in full"


def where(place: Place) -> str:
    return f"{PurePath(place.file).name}:{place.line}"


def why(state: State, seat: int, words: str, width: int, height: int) -> Lines:
    """Where the whole tree is too tall, the values in between give way to what lies beneath them."""
    if not words:
        names = [text(name.replace("(", "(..)")) for name in reasons.askable(state)]
        lead = text("Ask why of CARD.FIGURE, of seat(2).NAME, or of one of these:")
        return [lead, *indented(lettering.flow(names, width - 2, ", ", ","), 2)]
    asked = words.removesuffix(_IN_FULL)
    explanation, afresh = reasons.why(state, seat, asked)
    foot = [] if afresh is None else [text(f"Worked out afresh, it would now be {afresh}.")]
    lines = list(islice(_steps(explanation, 0, set(), width), _MOST_LINES))
    if asked != words or len(lines) < height - 1 - len(foot):
        return lines + foot
    for depth in range(_DEEPEST, 0, -1):
        lines = list(islice(_steps(_pruned(explanation, depth), 0, set(), width), _MOST_LINES))
        if len(lines) < height - 2 - len(foot):
            break
    return [*lines, *foot, text(f"For every step: why {asked}{_IN_FULL}", QUIET)]


def _pruned(step: Explanation, depth: int, top: bool = True) -> Explanation:
    if depth == 0:
        return step._replace(steps=list(_grounds(step)))
    kept = [inner for inner in step.steps if top or inner.kind != "counter" or inner.is_number]
    return step._replace(steps=[_pruned(inner, depth - 1, top=False) for inner in kept])


def _grounds(step: Explanation) -> Iterator[Explanation]:
    for inner in step.steps:
        if inner.kind in ("figure", "change") or inner.is_number:
            yield inner._replace(steps=list(_grounds(inner)))
        else:
            yield from _grounds(inner)


def _steps(step: Explanation, depth: int, told: set[tuple[str, str]], width: int) -> Iterator[Text]:
    """A value that has been explained is only named when it comes again, and a figure left out."""
    unchanged = step.steps and all(inner.kind != "change" for inner in step.steps)
    if step.changeable and unchanged:
        step = step.steps[0]  # the figure as printed
    margin, source = text("│ " * min(depth, _DEEPEST), QUIET), text(where(step.place), QUIET)
    again = bool(step.steps) and step.kind != "change" and (step.label, step.result) in told
    told.add((step.label, step.result))
    parts = wrap(_statement(step, depth, again), width - margin.cell_len)
    *first, last = (margin + part for part in parts)
    yield from first
    if again:
        yield last
        return
    if last.cell_len + source.cell_len + 2 <= width:
        yield lettering.padded(last, width - source.cell_len) + source
    else:
        yield from (last, margin + "  " + source)
    formula = step.source if step.kind == "change" else ""
    if step.kind in ("value", "settled") and depth <= 1:
        formula = step.source.partition(" = ")[2]
    if formula:
        margin += text("│ " if step.steps else "  ", QUIET)
        for part in wrap(text(formula, "italic dim"), width - margin.cell_len):
            yield margin + part
    for inner in step.steps:
        if inner.steps or inner.kind == "change" or (inner.label, inner.result) not in told:
            yield from _steps(inner, depth + 1, told, width)


def _statement(step: Explanation, depth: int, again: bool) -> Text:
    if step.kind == "change":
        return text(words(step.label), TRAIT) + " makes it " + text(step.result, STRONG)
    line = text(step.label, "" if depth else ACCENT) + " = " + lettering.tinted(step.result, STRONG)
    if again:
        line += text(", as above", QUIET)
    elif step.kind == "settled":
        line += text(", as it was settled", QUIET)
    if step.result == "?":
        line += text(", since it rests on something hidden", QUIET)
    return line


def why_not(menu: Menu, words: str, width: int) -> Lines:
    lines = []
    for labels, reason, place in reasons.why_not(menu, words):
        room = sum(end <= _REFUSED_LINES * width for end in accumulate(len(label) + 2 for label in labels)) or 1
        more = f", and {len(labels) - room:,} more" if labels[room:] else ""
        refused = text("; ".join(labels[:room]) + more + ": ", STRONG) if labels else Text()
        lines += wrap(refused + text(reason), width)
        if place:
            source = menu.state.game.report.source(place).strip()
            lines += indented(wrap(text(f"{where(place)}  {source}", QUIET), width - 2), 2)
    return lines
