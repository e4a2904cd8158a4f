"""Turn what was just played into an example. It is written only if it runs and plays the same."""

import os
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from etchdsl import files, shipped
from etchdsl.cards.wording import words
from etchdsl.diagnostics import Faults, UsageFault, counted
from etchdsl.examples import run_example
from etchdsl.game import Game, load, locate
from etchdsl.game.parts import Choice
from etchdsl.session.history import History
from etchdsl.session.relevance import relevance
from etchdsl.session.scenes import Scene, scenes
from etchdsl.session.scribe import Scribe, listing, quoted
from etchdsl.sources import Sources, read_disk

_BARE_ANSWER = re.compile(r"[^\W\d]\w*(~\d+)?|[1-9]\d{0,8}|0")  # one that needs no quotes


class Kept(NamedTuple):
    name: str
    summary: str
    file: str
    game: str  # as a command would name it


class _Target:
    """The files that take the example. An installed game gets a layer in the present folder."""

    def __init__(self, origin: str) -> None:
        main = Path(locate(origin).main)
        installed = shipped.is_installed(main)
        self.layer: dict[str, bytes] = {}  # the rules file, if it has yet to be written
        if installed:
            name, main = main.stem, Path(f"my_{main.stem}.rules")
            if not os.path.lexists(main):
                comment = "# The shipped game, so that it can have examples of mine."
                self.layer[main.name] = f"{comment}\nuse {name}\n".encode()
        elif origin not in shipped.games() and main.is_relative_to(Path.cwd()):
            main = main.relative_to(Path.cwd())
        self.game = origin if origin in shipped.games() and not installed else main.as_posix()
        self.main, self.examples = main, main.with_suffix(".examples")

    def contents(self, example: str) -> dict[str, bytes]:
        """By the files' names. The example follows what is there now, in the same line ends."""
        before = read_disk(str(self.examples)) if self.examples.exists() else b""
        if before:
            example = ("\n" if before.endswith(b"\n") else "\n\n") + example
        if b"\r\n" in before:
            example = example.replace("\n", "\r\n")
        return {**self.layer, self.examples.name: before + example.encode()}

    def load(self, example: str = "") -> Game:
        contents = self.contents(example)
        drafts = {self.main.with_name(name).as_posix(): contents[name] for name in contents}

        def fetch(name: str) -> bytes:
            return drafts[name] if name in drafts else read_disk(name)

        return load(Sources(self.main.as_posix(), fetch), examples=True)


def add_example(history: History, origin: str, name: str, present: bool = False) -> Kept:
    """The phase of the last choice that a person made, or else the `present` one."""
    name = " ".join(name.strip('"“” ').split())
    if not name or set(name) & set('"{}\\') or not name.isprintable():
        sample = "keep A tie goes to the defender"
        raise UsageFault(f"Give the example a name in plain words, as in: {sample}")
    try:
        return _add(history, _Target(origin), name, present)
    except UsageFault as fault:
        raise UsageFault(f"Nothing was kept: {fault}") from None
    except OSError as fault:
        reason = fault.strerror or "it cannot be read"
        raise UsageFault(f"Nothing was kept: {fault.filename}: {reason}.") from None


def _add(history: History, target: _Target, name: str, present: bool) -> Kept:
    if any(words(name).casefold() == words(other).casefold() for other in target.load().examples):
        raise UsageFault(f'there is already an example called "{name}"')
    for scene, lines in _drafts(history, present):
        body = "\n".join(lines).replace("\n", "\n    ")
        example = f'example "{name}":\n    {body}\n'
        if _plays_the_same(target, example, name, scene):
            files.write_all(target.main.parent, target.contents(example))
            stretch = words(", ".join(scene.phases)) or "the game from its start"
            summary = f"which plays {stretch} with {counted(scene.last - scene.first, 'answer')}"
            return Kept(name, summary, str(target.examples), target.game)
    cause = "If you have edited them, reload first."
    if history.game.changes:
        cause = "An example cannot hold --set changes."
    raise UsageFault(f"the game's files do not play this the same way. {cause}")


def _drafts(history: History, present: bool) -> Iterator[tuple[Scene, list[str]]]:
    """The most readable first."""
    game, setup, state, watched = history.game, history.setup, history.state, history.watched
    own = [number for number, step in enumerate(history.steps) if step.seat in watched]
    answers = _answers(history)
    seed = [f"given seed is {setup.seed}"]
    if setup.number:
        seed.append(f"given game_number is {setup.number}")

    def script(scribe: Scribe, scene: Scene) -> list[str]:
        given = [scribe.reworded(answer) for answer in answers[scene.first : scene.last]]
        lines = listing("answer ", given) + scribe.expectations(scene)
        if scene.end == state.cells:
            offered = [_shortest(choice, state.choices) for choice in state.choices[:2]]
            lines += [f"expect offered {scribe.reworded(answer)}" for answer in offered]
        return lines

    *phases, whole = scenes(state, own[-1] if own and not present else len(answers))
    options = Scribe(game).options(whole.start)
    for scene in phases:
        rolls = listing("given rolls are ", scene.rolls)
        for brief, deal in ((relevance(game), []), (None, []), (None, seed)):
            scribe = Scribe(game, brief)
            givens = [*options, *deal, *scribe.position(scene), *rolls]
            yield scene, [*givens, *listing("play ", scene.phases), *script(scribe, scene)]
    opening = [*seed, "play game"] if setup.example is None else _opening_of(game, setup.example)
    options = [line for line in options if line not in opening]
    yield whole, options + opening + script(Scribe(game), whole)


def _answers(history: History) -> list[str]:
    state, found = history.setup.start(history.game), []
    for step in history.steps:
        choice = state.find(step.answer)
        found.append(_shortest(choice, state.choices))
        state.choose(choice)
    return found


def _shortest(choice: Choice, choices: list[Choice]) -> str:
    """The fewest words that mean only this choice."""
    subject = choice.subject or ""
    alone = [(each.subject or "").partition("~")[0] for each in choices].count(subject) == 1
    others = [other for other in choices if other is not choice]
    taken = {name.casefold() for other in others for name in (other.key, other.label)}
    clear = alone and subject.casefold() not in taken and choice.key.startswith(subject)
    if (choice.key == subject or clear) and _BARE_ANSWER.fullmatch(subject):
        return subject
    return quoted(choice.key)


def _opening_of(game: Game, name: str) -> list[str]:
    """The lines of an example that come before its script."""
    place = game.example(name).place
    below = game.report.lines[place.file][place.line :]
    block = takewhile(lambda line: not line or line[0] in " #", below)
    lines = [line for line in block if line.strip() and not line.lstrip().startswith("#")]
    margin = len(lines[0]) - len(lines[0].lstrip()) if lines else 0
    opening = takewhile(lambda line: line.split()[0] not in ("answer", "expect"), lines)
    return [line[margin:] for line in opening]


def _plays_the_same(target: _Target, example: str, name: str, scene: Scene) -> bool:
    try:
        game = target.load(example)
    except Faults:
        return False
    if run_example(game, name).failures:
        return False
    state = game.start_example(name)
    events = list(state.events)
    for step in game.example(name).script:
        if step.kind == "answer":
            events += state.choose(step.words)
    records = [(e.name, e.fields) for e in events if e.kind == "record" and e.name]
    return records == [(event.name, event.fields) for event, _ in scene.records]
