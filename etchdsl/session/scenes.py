"""Find the stretches of a game that an example could play again."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from etchdsl.compiler import sites
from etchdsl.compiler.layout import UNSETTLED
from etchdsl.game.compiled import CompiledGame, Run
from etchdsl.game.events import Reader
from etchdsl.game.parts import Event
from etchdsl.game.state import State
from etchdsl.language.types import PLAYER, Type
from etchdsl.machine.backend import Words
from etchdsl.machine.instructions import NOTHING
from etchdsl.machine.program import QUEUE_USED, Channel


@dataclass(eq=False)
class Scene:
    """A phase, or a run of them, as it was played up to its end or to the present."""

    phases: list[str]  # none for all play since the start
    start: list[int]
    first: int  # the choices made in it are history[first:last]
    last: int = 0
    end: list[int] = field(default_factory=list)
    records: list[tuple[Event, dict[str, Type]]] = field(default_factory=list)
    rolls: list[int] = field(default_factory=list)  # as `given rolls` writes them
    inner: list[Scene] = field(default_factory=list)


def scenes(state: State, choice: int) -> list[Scene]:
    """Those around a choice that an example can start, the likeliest first. The last is all play since the start."""
    game, run = state.game, Run(state.game, state.opening, Channel.RECORDS | Channel.CHOICES)
    reader, made = Reader(game), 0
    stack = [Scene([], state.opening, 0)]
    around: list[Scene] = []

    def listen(number: int, words: Words) -> None:
        reader(number, words)
        site = game.plan.sites[number]
        if isinstance(site, sites.Began):
            stack.append(Scene([site.phase], list(run.cells), made))
            stack[-2].inner.append(stack[-1])
        elif isinstance(site, sites.Ended):
            scene = stack.pop()
            scene.last, scene.end = made, list(run.cells)
        for scene in stack:
            if isinstance(site, sites.Rolled):
                scene.rolls.append(words[1])
            elif isinstance(site, sites.Over):
                scene.records.append((reader.events[-1], {"winners": PLAYER.listed}))
            elif isinstance(site, sites.Record) and site.name:
                scene.records.append((reader.events[-1], dict(site.entries)))

    for made, answer in enumerate((NOTHING, *(each.answer for each in state.history))):
        run.call("run", answer, listener=listen)
        around = list(stack) if made == choice else around
    for scene in stack:
        scene.last, scene.end = made, list(run.cells)
    units, found = {routine.name for routine in game.plan.horizon}, []
    innermost_first = list(pairwise(around))[::-1]
    for outer, scene in sorted(innermost_first, key=lambda pair: pair[1].phases[0] not in units):
        if scene.phases != ["game"] and _can_start(game, scene):
            found += [*_with_sequels(scene, outer.inner, stack), scene]
    return [*found, around[0]]


def _with_sequels(scene: Scene, siblings: list[Scene], unfinished: list[Scene]) -> list[Scene]:
    """The phase together with those that then ran without a choice, if there are any."""
    after = siblings[siblings.index(scene) + 1 :]
    whole = scene
    for each in takewhile(lambda each: each.last == scene.last and each not in unfinished, after):
        phases, rolls = whole.phases + each.phases, whole.rolls + each.rolls
        records = whole.records + each.records
        whole = replace(whole, phases=phases, end=each.end, records=records, rolls=rolls)
    return [] if whole is scene else [whole]


def _can_start(game: CompiledGame, scene: Scene) -> bool:
    """No `given` line can say that something is settled, in force for a phase, or waiting to react.

    Nor that a card is turned, or has a figure revealed.
    """
    layout, cells = game.plan.layout, scene.start
    marks = [each for stock in layout.stocks.values() for each in (stock.facing, *stock.told.values()) if each]
    marks += [each for stock in layout.stocks.values() for each in stock.ruled_out.values()]
    return not (
        game.rules.routines[scene.phases[0]].parameters
        or any(any(cells[each.start : each.start + each.size]) for each in marks)
        or cells[QUEUE_USED.start]
        or cells[layout.secret.start]
        or any(
            cells[each.cells.start + at] != UNSETTLED
            for each in layout.settled.values()
            for at in range(each.cells.size)
        )
        or any(cells[held.cards.start] != NOTHING for held in layout.forces.values())
    )
