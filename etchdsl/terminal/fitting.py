"""Fit the parts of a screen into its height, each in the fullest form that there is room for."""

from collections.abc import Sequence
from typing import NamedTuple

from etchdsl.terminal.lettering import Lines


class Form(NamedTuple):
    """One way to draw a part."""

    loss: int  # how much it hurts to come down to it from the form before
    lines: Lines


Part = list[Form]  # the fullest first
_REAL_LOSS = 44  # from here on, a form leaves out something that a player may need


def part_of(*forms: tuple[int, Lines | None]) -> Part:
    """Without the forms that cannot be drawn, or that save no line."""
    kept: Part = []
    for loss, lines in forms:
        if lines is not None and (not kept or len(lines) < len(kept[-1].lines)):
            kept.append(Form(loss, lines))
    return kept


def fitted(parts: Sequence[Part], height: int) -> list[Form]:
    """Give up what hurts least until they fit, then take back what there is room for after all."""
    chosen = [0] * len(parts)

    def drawn() -> list[Form]:
        return [part[form] for part, form in zip(parts, chosen, strict=True)]

    def is_too_tall() -> bool:
        return sum(len(form.lines) for form in drawn()) > height

    given_up = []
    while is_too_tall():
        able = [n for n, part in enumerate(parts) if chosen[n] + 1 < len(part)]
        if not able:
            break
        cheapest = min(able, key=lambda n: parts[n][chosen[n] + 1].loss)
        given_up.append(cheapest)
        chosen[cheapest] += 1
    for n in reversed(given_up):
        chosen[n] -= 1
        if is_too_tall():
            chosen[n] += 1
    return drawn()


def is_whole(form: Form) -> bool:
    return form.loss < _REAL_LOSS


def unabridged(parts: Sequence[Part]) -> Lines:
    """Each in its shortest form that is whole."""
    return [line for part in parts for line in list(filter(is_whole, part))[-1].lines]
