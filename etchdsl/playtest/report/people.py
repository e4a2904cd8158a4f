"""Read a folder of playtesters' saves, and play each again to see what happened in it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from etchdsl import bots
from etchdsl.diagnostics import Faults, Place, UsageFault
from etchdsl.game import Game, State, load
from etchdsl.game.differences import card_differences, rule_differences
from etchdsl.game.parts import Choice, Event, Result
from etchdsl.playtest.breakdown import Breakdown, shapes_of
from etchdsl.playtest.progress import progress
from etchdsl.playtest.totals import are_rivals
from etchdsl.playtest.usage import clocks, phases_begun
from etchdsl.playtest.wording import plain
from etchdsl.session import save_format, saves
from etchdsl.session.history import HUMAN
from etchdsl.session.save_format import Save


class Answer(NamedTuple):
    """One that a person gave."""

    menu: Place
    number: int  # among the save's choices, from 1
    label: str
    better: str | None  # the bot's own, if it finds this one clearly worse


class Played(NamedTuple):
    file: str
    save: Save
    people: list[int]  # their seats
    result: Result | None
    question: Place | None  # at which it was left
    where: str  # the phase in which it ended or was left
    phases: Counter[str]
    answers: list[Answer]


class Version(NamedTuple):
    game: Game
    differences: list[str]  # what has changed since
    games: list[Played]
    records: Breakdown  # of the finished games


class Folder(NamedTuple):
    versions: list[Version]  # the present one first
    repeats: list[str]  # files that hold the same game as another, or only its beginning
    left_out: dict[str, str]  # files, each with the reason


def read_folder(game: Game, folder: Path, bot: str, stopping: Callable[[], bool]) -> Folder:
    found, read = Folder([], [], {}), {}
    for path in sorted(folder.rglob("*")):
        if path.is_file() and (path.suffix.lower() == saves.SUFFIX or save_format.heading(path)):
            name = path.relative_to(folder).as_posix()
            try:
                read[name] = save_format.read(path, game)[0]
            except (Faults, OSError) as fault:
                found.left_out[name] = _reason(fault)
    if not read and not found.left_out:
        raise UsageFault(f"there is no save in {folder}. Playtesters make them with: etch play GAME --save FILE")
    known: dict[Hashable, Version] = {}
    with progress(len(read), "Reading") as advance:
        for name, save in sorted(read.items(), key=lambda each: -sum(map(len, _course(each[1])))):
            try:
                if stopping():
                    raise UsageFault("the report was stopped first")
                version = _version(game, save, found.versions, known)
                if any(_holds(other.save, save) for other in version.games):
                    found.repeats.append(name)
                else:
                    version.games.append(_replayed(version, name, save, bot))
            except (Faults, UsageFault) as fault:
                found.left_out[name] = _reason(fault)
            advance(1)
    versions = sorted((each for each in found.versions if each.games), key=lambda each: len(each.differences))
    return found._replace(versions=versions)


def _reason(fault: Exception) -> str:
    if isinstance(fault, Faults):
        return fault.diagnostics[0].message
    return fault.strerror or "it cannot be read" if isinstance(fault, OSError) else str(fault)


def _course(save: Save) -> tuple[list[object], ...]:
    return [(step.seat, step.by, step.answer) for step in save.choices], [*save.comments], [*save.every_undo]


def _holds(longer: Save, save: Save) -> bool:
    pairs = zip(_course(longer), _course(save), strict=True)
    return longer.setup == save.setup and all(whole[: len(part)] == part for whole, part in pairs)


def _version(game: Game, save: Save, versions: list[Version], known: dict[Hashable, Version]) -> Version:
    """Versions that differ only in comments, layout or the order of cards are one."""
    if save.title != game.title:
        raise UsageFault(f"it is a game of {save.title}")
    if save.example is not None:
        raise UsageFault("it starts at an example, and is no whole game")
    if not save.holds_cards:
        raise UsageFault(save.lack)
    bundle = save.bundle()
    key = bundle.main, tuple(bundle.files.items()), tuple(save.changes)
    if key not in known:
        saved = load(bundle, changes=save.changes)
        same = next((each for each in versions if not any(_differences(saved, each.game))), None)
        if not same:
            records = Breakdown(shapes_of(saved), are_rivals(saved, saved.rules.seats[-1]), stand_in="person")
            versions.append(same := Version(saved, list(_differences(saved, game)), [], records))
        known[key] = same
    return known[key]


def _differences(before: Game, after: Game) -> Iterator[str]:
    yield from (difference.sentence for difference in card_differences(before, after))
    yield from (difference.sentence for difference in rule_differences(before, after))


def _replayed(version: Version, name: str, save: Save, bot: str) -> Played:
    seated = {seat for seat, who in enumerate(save.seats, 1) if who == HUMAN}
    people = sorted(seated | {step.seat for step in save.choices if step.by == HUMAN})
    if not people:
        raise UsageFault("only bots played it")
    state, answers = save.setup.start(version.game), []
    if state.players != len(save.seats):
        raise UsageFault("its seats do not fit its rules")
    events = list(state.events)
    for number, step in enumerate(save.choices, 1):
        choice = next((choice for choice in state.choices if choice.key == step.answer), None)
        if not state.question or not choice or state.question.seat != step.seat:
            raise UsageFault(f"its choice {number} does not fit its rules")
        if step.by == HUMAN and state.choices[1:]:
            with suppress(UsageFault, Faults):  # the bot cannot judge every position
                better = _better(state, choice, bot, bots.seed_for(save.seed, save.number))
                answers.append(Answer(state.question.place, number, str(choice.label), better))
        events += state.choose(choice)
    if result := state.result:
        version.records.add_game(events, sum(1 << seat - 1 for seat in result.winners), result.drawn, people[0])
    phases = phases_begun(events)
    question = state.question.place if state.question else None
    return Played(name, save, people, result, question, _where(events, phases), phases, answers)


def _better(state: State, choice: Choice, bot: str, seed: int) -> str | None:
    """Two answers that the bot cannot tell apart are no disagreement."""
    own = bots.choose(state, bot, seed)
    if own.key == choice.key:
        return None
    as_good = (each.choice.key for each in bots.hint(state, seed, bot) if each.is_best)
    return None if choice.key in as_good else str(own.label)


def _where(events: list[Event], phases: Counter[str]) -> str:
    """Such as "turn 3, upkeep"."""
    stack: list[str] = []
    for event in events:
        stack = [*stack, event.name] if event.kind == "began" else stack[:-1] if event.kind == "ended" else stack
    counted = [clock for clock in clocks([phases]) if clock in stack][:1]
    parts = [f"{clock} {phases[clock]}" for clock in counted] + [name for name in stack[-1:] if name not in counted]
    return plain(", ".join(parts))
