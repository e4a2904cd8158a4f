"""Fit the parts of a screen into its height, each in the fullest form that there is room for."""

from collections.abc import Sequence
from typing import NamedTuple

from etchdsl.terminal.lettering import Lines


class Form(NamedTuple):
    """One way to draw a part."""

    loss: int  # how much it hurts to come down to it from the form before
    lines: Lines


Part = list[Form]  # the fullest first


def part_of(*forms: tuple[int, Lines | None]) -> Part:
    """Without the forms that cannot be drawn, or that save no line."""
    kept: Part = []
    for loss, lines in forms:
        if lines is not None and (not kept or len(lines) < len(kept[-1].lines)):
            kept.append(Form(loss, lines))
    return kept


def fitted(parts: Sequence[Part], height: int) -> list[Lines]:
    """Give up what hurts least until they fit, then take back what there is room for after all."""
    parts = [part for part in parts if part]
    chosen = [0] * len(parts)

    def drawn() -> list[Lines]:
        return [part[form].lines for part, form in zip(parts, chosen, strict=True)]

    given_up = []
    while sum(map(len, drawn())) > height:
        able = [n for n, part in enumerate(parts) if chosen[n] + 1 < len(part)]
        if not able:
            break
        cheapest = min(able, key=lambda n: parts[n][chosen[n] + 1].loss)
        given_up.append(cheapest)
        chosen[cheapest] += 1
    for n in reversed(given_up):
        chosen[n] -= 1
        if sum(map(len, drawn())) > height:
            chosen[n] += 1
    return drawn()
