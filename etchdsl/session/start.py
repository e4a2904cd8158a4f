"""Open a session: for a new game, an example, a game of a simulation, or a save."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from etchdsl import bots, shell, shipped
from etchdsl.bots.learning import lore
from etchdsl.diagnostics import Faults, Sort, UsageFault, printable
from etchdsl.game import Game, PlayFault, load
from etchdsl.session import saves
from etchdsl.session.history import HUMAN, History, Setup
from etchdsl.session.reload import load_for_table, misfit
from etchdsl.session.rota import Mark
from etchdsl.session.save_format import Save, damaged, read
from etchdsl.session.saves import SaveFile
from etchdsl.session.session import Session
from etchdsl.sources import read_disk


class Request(NamedTuple):
    """What to play, as the flags of `etch play` say it."""

    game: str | None = None
    seed: int | None = None
    number: int | None = None  # of a game of a simulation
    example: str | None = None
    options: Sequence[str] = ()
    changes: Sequence[str] = ()
    seats: Sequence[str] = ()
    save: Path | None = None
    learnt: Path | None = None

    def seeded(self) -> "Request":
        if self.seed is not None:
            return self
        return self._replace(seed=secrets.randbelow(10**6) if self.number is None else 0)

    def command(self) -> str:
        """The command that starts the same deal."""
        words = ["etch", "play", self.game or ""]
        words += ["--from", self.example] if self.example else ["--seed", str(self.seed)]
        if self.number:
            words += ["--game", str(self.number)]
        for option in self.options:
            words += ["-o", option]
        for change in self.changes:
            words += ["--set", change]
        return shell.command(words)


def begin(request: Request, shared_screen: bool = False) -> Session:
    """Raises PlayFault if the rules stop before the first choice."""
    assert request.game
    learnt = None
    if request.learnt:
        lore.read(learnt := read_disk(str(request.learnt)), str(request.learnt))  # a fault names this file
    game = load_for_table(request.game, request.changes, request.example is not None, learnt)
    options = game.options_from(request.options)
    if request.example is None:
        name, seed, number = None, request.seeded().seed or 0, request.number or 0
        players = game.players(options)
    else:
        example = game.example(request.example)
        name, seed, number = example.name, example.seed, example.game_number
        players = int(options.get("players") or example.options.get("players") or game.players())
    seats, helper = seating(request.seats, players, simulated=request.number is not None)
    history = History(game, Setup(seed, number, name, options, seats, helper))
    session = Session(history, SaveFile.claim(request.save, origin_of(game), game.title), shared_screen)
    session.learnt = learnt
    if request.save:
        session.save()
    return session


def look_ahead(session: Session) -> int | None:
    """How many choices a simulated game took. One that stopped at a fault is played up to it."""
    from etchdsl.bots import batches

    setup = session.history.setup
    engine = "interpreter" if set(setup.seats) == {"random"} else "native"
    job = batches.job_for(session.game, setup.options, setup.seed, setup.seats, engine)
    batch = batches.play(job, setup.number, 1)
    if not batch.faults:
        return batch.choices[0]
    fault = batch.faults[setup.number]
    if fault.sort is Sort.REPEATED:  # its end would take long to reach, and show nothing new
        session.notices.append(f"This game has no end: {fault.message}.")
        return None
    session.play_bots(session.goal("end"))
    return None


def resume(path: Path | None, request: Request, shared_screen: bool = False) -> Session:
    """Without a path, the latest save. With a game in the request, under that game's files."""
    given = load(request.game, changes=request.changes) if request.game else None
    path = path or saves.latest(given.title if given else None)
    save, data = read(path, given)
    if not given and not save.holds_cards:
        command = shell.command(["etch", "play", "GAME", "--resume", str(path)])
        raise UsageFault(f"this save cannot be opened by itself: {save.lack}. Name its rules as well: {command}")
    history = _restored(save, path, request, given)
    title = history.game.title
    origin = origin_of(history.game) if request.game else save.origin
    if request.save and request.save.resolve() != path.resolve():
        file = SaveFile.claim(request.save, origin, title)
    elif history.unfit or title != save.title or save.published:  # the save stays whole
        file = SaveFile.claim(None, origin, title)
    else:
        file = SaveFile(path, origin, data)
    session = Session(history, file, shared_screen)
    session.notices.append(f"{title}, resumed after {history.how_many(history.steps)}.")
    if save.published:
        session.notices.append(f"It was played on the page of version {save.published}.")
        session.notices += [
            f"Comment after choice {each.after_choice}: {printable(each.text)}" for each in save.comments
        ]
    if history.unfit and not history.fault:
        session.notices.append(misfit(history, session.viewer))
        if not request.game and not request.changes:
            session.notices.append("Etch has corrected how it plays these rules, or the save was edited.")
        session.notices.append("The save stays as it is. If you play on, this game gets a new one.")
    if request.save:
        session.save()
    return session


def _restored(save: Save, path: Path, request: Request, game: Game | None) -> History:
    setup, as_saved = save.setup, not request.game and not request.changes
    if request.seats:
        seats, helper = seating(request.seats, len(setup.seats), simulated=False)
        setup = setup._replace(seats=seats, helper=helper)
    changes = list(dict.fromkeys([*save.changes, *request.changes]))
    examples = save.example is not None
    try:
        if game is None or save.changes or examples:
            game = load(request.game or save.bundle(), changes=changes, examples=examples)
        history = History(game, setup)
    except (Faults, UsageFault) as fault:
        if isinstance(fault, PlayFault) or not as_saved:
            raise
        reason = fault.diagnostics[0].message if isinstance(fault, Faults) else fault
        raise damaged(path, f"the game in it does not load ({reason})") from None
    made = len(save.choices)
    mark = Mark(made) if save.halted_at is None else Mark(made, save.halted_at)
    history.replay(save.choices, save.undone, mark)
    history.peeks, history.hurried = save.undos_past_a_reveal, set(save.halts_passed_by_auto)
    history.undos, history.comments = save.every_undo, save.comments
    return history


def origin_of(game: Game) -> str:
    path = Path(game.sources.main).resolve()
    names = [name for name, other in shipped.games().items() if other.resolve() == path]
    return names[0] if names else str(path)


def seating(named: Sequence[str], players: int, simulated: bool) -> tuple[tuple[str, ...], str]:
    """Who sits in each seat, and the bot that helps the people."""
    helper = next((name for name in named if name != HUMAN), bots.DEFAULT)
    if len(named) > 1:
        if len(named) != players:
            counts = f"--bot names {len(named)} seats, and the game has {players}."
            raise UsageFault(f"{counts} Name one, or one a seat.")
        return tuple(named), helper
    if named and (simulated or named[0] == HUMAN):
        return (named[0],) * players, helper
    return (HUMAN, *[helper] * (players - 1)), helper
