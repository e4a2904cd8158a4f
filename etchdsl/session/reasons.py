"""Answer `why` and `why not` for a seat."""

from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from etchdsl.diagnostics import Place, UsageFault
from etchdsl.game import State
from etchdsl.game.answers import matches
from etchdsl.game.parts import Choice, Explanation
from etchdsl.game.phrases import Phrase
from etchdsl.session.menu import Menu
from etchdsl.session.short_names import in_short
from etchdsl.session.terms import WORD, Terms


class Reason(NamedTuple):
    labels: list[Phrase]  # of the answers that it refuses
    words: str
    place: Place | None  # of the rule


def askable(state: State) -> list[str]:
    """The names that `why` takes. A value with parameters ends in its opening bracket."""
    values = [value for value in state.game.rules.values.values() if not value.formula.type.many]
    counters = [each.name for each in state.view(0).counters if not isinstance(each.owner, str)]
    names = [f"{value.name}(" if value.parameters else value.name for value in values]
    return [*names, *dict.fromkeys(counters)]


def why(state: State, seat: int, name: str) -> tuple[Explanation, str | None]:
    """What counts is the value as it went into one that is still settled.

    If it would differ now, the present result is given too.
    """
    now = state.why(name, seat)
    if now.kind != "value":
        return now, None
    for value in state.game.rules.values.values():
        if not value.settled or value.formula.type.many:
            continue
        with suppress(UsageFault):
            whole = state.why(value.name, seat)
            waiting = [whole] if whole.kind == "settled" else []
            while waiting:
                step = waiting.pop()
                if step.label == now.label and step.result != now.result:
                    return step._replace(kind="settled"), now.result
                waiting += step.steps
    return now, None


def why_not(menu: Menu, words: str) -> list[Reason]:
    """Without words, every refusal."""
    question, wanted, typed = menu.question, words.casefold(), WORD.findall(words.casefold())

    def is_named(choice: Choice) -> bool:
        return wanted in choice.label.casefold() or bool(typed and Terms(menu.state.game, choice.label).fit(typed))

    refusals = [each for each in question.refusals if matches([each.choice], words)]
    refusals = refusals or [each for each in question.refusals if is_named(each.choice)]
    if refusals:
        labels: dict[tuple[str, Place], list[Phrase]] = defaultdict(list)
        for choice, reason, place in refusals:
            labels[reason, place].append(in_short(menu.state.game, choice.label) if choice.parts else choice.label)
        return [Reason(refused, reason, place) for (reason, place), refused in labels.items()]
    if not words:
        return [Reason([], "No rule refuses anything:", question.place)]
    offered = list(filter(is_named, question.choices))
    if not offered:
        offered = [menu.keys[wanted]] if wanted in menu.keys else matches(question.choices, words)
    if offered:
        entry = menu.entry(offered[0])
        where = f"answer {menu.key(entry)} is" if menu.key(entry) else "type"
        return [Reason([], f"You can: {where} {entry.label}.", None)]
    lead = f'"{words}" is not among the things that this choice is about:'
    return [Reason([], lead, question.place)]
