"""Turn what was just played into an example. Only one that has been run, and plays the same, is written."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from etchdsl import shipped
from etchdsl.diagnostics import Faults, UsageFault, counted
from etchdsl.examples import run_example
from etchdsl.game import Game, load, locate
from etchdsl.game.parts import Choice
from etchdsl.session.relevance import relevance
from etchdsl.session.scenes import Scene, Scribe, quoted, scenes
from etchdsl.session.sitting import Sitting, start
from etchdsl.sources import Sources, read_disk
from etchdsl.terminal.lettering import spoken

_WIDTH = 116


class Kept(NamedTuple):
    name: str
    summary: str
    file: str
    game: str  # as a command would name it


class _Home:
    """The files that take the example. A game inside the installed package gets a layer in the present folder."""

    def __init__(self, origin: str) -> None:
        self.game, self.new_files = origin, dict[str, bytes]()
        main = Path(locate(origin).main)
        if shipped.is_installed(main):
            self.game = f"my_{main.stem}.rules"
            if not Path(self.game).exists():
                self.new_files[self.game] = (
                    f"# The shipped game, so that it can have examples of mine.\nuse {main.stem}\n".encode()
                )
            main = Path(self.game)
        elif origin not in shipped.games() and main.is_absolute() and main.is_relative_to(Path.cwd()):
            main = main.relative_to(Path.cwd())
        self.game = self.game if self.game in shipped.games() else main.as_posix()
        self.main, self.examples = main.as_posix(), main.with_suffix(".examples")
        self.before = read_disk(str(self.examples)) if self.examples.exists() else b""

    def addition(self, example: str) -> bytes:
        gap = b"" if not self.before else b"\n" if self.before.endswith(b"\n") else b"\n\n"
        return (gap + example.encode()).replace(b"\n", b"\r\n" if b"\r\n" in self.before else b"\n")

    def load(self, example: str = "") -> Game:
        files = self.new_files | {self.examples.as_posix(): self.before + self.addition(example)}
        return load(Sources(self.main, lambda name: files[name] if name in files else read_disk(name)), examples=True)

    def write(self, example: str) -> None:
        for name, data in self.new_files.items():
            with Path(name).open("xb") as file:
                file.write(data)
        with self.examples.open("ab") as file:
            file.write(self.addition(example))


def keep(sitting: Sitting, origin: str, name: str, present: bool = False) -> Kept:
    """The phase of the last choice that a person made, or else the `present` one."""
    name = " ".join(name.strip('"“” ').split())
    if not name or re.search(r'["{}\\]', name) or not name.isprintable():
        raise UsageFault("Give the example a name in plain words, as in: keep A tie goes to the defender")
    try:
        home = _Home(origin)
        if spoken(name).casefold() in (spoken(other).casefold() for other in home.load().examples):
            raise UsageFault(f'there is already an example called "{name}"')
        for scene, lines in _drafts(sitting, present):
            example = "".join(f"{line}\n" for line in [f'example "{name}":', *_set_out(lines)])
            if _plays_the_same(home, example, name, scene):
                home.write(example)
                span = f"which plays {spoken(scene.phase)}" if scene.phase else "which plays the game from its start"
                return Kept(
                    name, f"{span} with {counted(scene.last - scene.first, 'answer')}", str(home.examples), home.game
                )
    except UsageFault as fault:
        raise UsageFault(f"Nothing was kept: {fault}") from None
    except OSError as fault:
        raise UsageFault(f"Nothing was kept: {fault.filename}: {fault.strerror or 'it cannot be read'}.") from None
    cause = (
        "An example cannot hold --set changes." if sitting.game.changes else "If you have edited them, reload first."
    )
    raise UsageFault(f"Nothing was kept: the game's files do not play this the same way. {cause}")


def _drafts(sitting: Sitting, present: bool) -> Iterator[tuple[Scene, list[str]]]:
    """The most readable first."""
    game, setup, people = sitting.game, sitting.setup, sitting.people
    own = [number for number, step in enumerate(sitting.steps) if step.seat in people or not people]
    seed = [f"given seed is {setup.seed}", *[f"given game_number is {setup.number}"] * (setup.number > 0)]
    answers, asked = _answers(sitting), sitting.state.choices

    def script(scribe: Scribe, scene: Scene) -> list[str]:
        given = [scribe.reworded(answer) for answer in answers[scene.first : scene.last]]
        offered = asked[:2] if scene.end == sitting.state.cells else []
        lines = [f"answer {', '.join(given)}"] * bool(given) + scribe.expectations(scene)
        return lines + [f"expect offered {scribe.reworded(_shortest(choice, asked))}" for choice in offered]

    *phases, whole = scenes(sitting.state, own[-1] if own and not present else len(answers))
    options = Scribe(game).options(whole.start)
    for scene in phases:
        rolls = [f"given rolls are {', '.join(map(str, scene.rolls))}"] * bool(scene.rolls)
        for brief, deal in ((relevance(game), []), (None, []), (None, seed)):
            scribe = Scribe(game, brief)
            yield (
                scene,
                [*options, *deal, *scribe.position(scene), *rolls, f"play {scene.phase}", *script(scribe, scene)],
            )
    opening = [*seed, "play game"] if setup.example is None else _opening_of(game, setup.example)
    yield whole, [line for line in options if line not in opening] + opening + script(Scribe(game), whole)


def _answers(sitting: Sitting) -> list[str]:
    """Each choice in the fewest words that mean only it."""
    state, found = start(sitting.game, sitting.setup), []
    for step in sitting.steps:
        choice = state.find(step.answer)
        found.append(_shortest(choice, state.choices))
        state.choose(choice)
    return found


def _shortest(choice: Choice, choices: list[Choice]) -> str:
    subject = choice.subject or ""
    alone = sum((other.subject or "").partition("~")[0] == subject for other in choices) == 1
    clear = not any(subject.casefold() in (o.key.casefold(), o.label.casefold()) for o in choices if o is not choice)
    telling = choice.key == subject or (alone and clear and choice.key.startswith(subject))
    return subject if telling and re.fullmatch(r"[^\W\d]\w*(~\d+)?|[1-9]\d{0,8}|0", subject) else quoted(choice.key)


def _opening_of(game: Game, name: str) -> list[str]:
    """The lines of an example that come before its script."""
    place = game.example(name).place
    block = takewhile(lambda line: not line or line[0] in " #", game.report.lines[place.file][place.line :])
    lines = [line for line in block if line.strip() and not line.lstrip().startswith("#")]
    margin = len(lines[0]) - len(lines[0].lstrip()) if lines else 0
    return [line[margin:] for line in takewhile(lambda line: line.split()[0] not in ("answer", "expect"), lines)]


def _set_out(lines: list[str]) -> Iterator[str]:
    """Indent, and break a long line after a comma that is outside quotes."""
    for line in lines:
        row = "    "
        for piece in re.findall(r'(?:"(?:[^"\\]|\\.)*"|[^,])+,? ?|,', line):
            if len(row) + len(piece) > _WIDTH and row.strip() and "#" not in row:
                yield row.rstrip()
                row = "        "
            row += piece
        yield row


def _plays_the_same(home: _Home, example: str, name: str, scene: Scene) -> bool:
    try:
        game = home.load(example)
    except Faults:
        return False
    if run_example(game, name).failures:
        return False
    state = game.start_example(name)
    events = list(state.events)
    for step in game.example(name).script:
        events += state.choose(step.words) if step.kind == "answer" else []
    records = [(event.name, event.fields) for event in events if event.kind == "record" and event.name]
    return records == [(event.name, event.fields) for event, _ in scene.records]
