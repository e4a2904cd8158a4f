"""Set the table: for a new game, an example, a game of a simulation, or a save."""

import secrets
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from etchdsl import shipped
from etchdsl.diagnostics import Faults, UsageFault, counted
from etchdsl.game import Game, PlayFault, load
from etchdsl.session import saves
from etchdsl.session.reloading import misfit
from etchdsl.session.saves import Slot
from etchdsl.session.sitting import HUMAN, Mark, Setup, Sitting
from etchdsl.terminal.screen import Screen
from etchdsl.terminal.table import Table


class Wishes(NamedTuple):
    """What the command line asked for."""

    game: str | None
    seed: int | None
    number: int | None
    example: str | None
    options: Sequence[str]
    changes: Sequence[str]
    seats: Sequence[str]
    save: Path | None


def origin_of(game: Game) -> str:
    """What to load for the game's files as they are now: a shipped game's name, or a whole path."""
    path = Path(game.sources.main).resolve()
    return next((name for name, other in shipped.games().items() if other.resolve() == path), str(path))


def seating(named: Sequence[str], players: int, replay: bool) -> tuple[tuple[str, ...], str]:
    """Who sits in each seat, and the bot that helps the people."""
    helper = next((name for name in named if name != HUMAN), "quick")
    if len(named) > 1:
        if len(named) != players:
            raise UsageFault(f"--bot names {len(named)} seats, and the game has {players}. Name one, or one a seat.")
        return tuple(named), helper
    if named and (replay or named[0] == HUMAN):
        return (named[0],) * players, helper
    return (HUMAN, *[helper] * (players - 1)), helper


def begin(wishes: Wishes) -> int:
    assert wishes.game
    game = load(wishes.game, changes=wishes.changes, examples=wishes.example is not None)
    options, screen = game.options_from(wishes.options), Screen()
    if wishes.example is None:
        seed = wishes.seed if wishes.seed is not None else 0 if wishes.number is not None else secrets.randbelow(10**6)
        name, players = None, game.players(options)
    else:
        example = game.example(wishes.example)
        name, seed = example.name, example.seed
        players = int(options.get("players") or example.options.get("players") or game.players())
    seats, helper = seating(wishes.seats, players, wishes.number is not None)
    number = game.example(name).game_number if name else wishes.number or 0
    setup = Setup(seed, number, name, options, seats, helper)
    try:
        sitting = Sitting(game, setup)
    except PlayFault as fault:
        screen.faults(fault.diagnostics)
        screen.say_command("To replay it:", _command(wishes, seed))
        return 1
    table = Table(sitting, _slot(wishes.save, origin_of(game), game.title, screen), screen)
    deal = f'the example "{name}"' if name else f"seed {seed}" + f", game {setup.number}" * (wishes.number is not None)
    table.notice(f"{game.title}, {deal}. Type help for what you can do.")
    if wishes.save:
        table.save()
    if wishes.number is not None and HUMAN not in seats:
        _look_ahead(table)
    return table.run()


def _command(wishes: Wishes, seed: int) -> str:
    words = [
        "etch",
        "play",
        wishes.game or "",
        *(["--from", wishes.example] if wishes.example else ["--seed", str(seed)]),
    ]
    words += ["--game", str(wishes.number)] if wishes.number else []
    words += [word for option in wishes.options for word in ("-o", option)]
    return shlex.join(words + [word for change in wishes.changes for word in ("--set", change)])


def _slot(path: Path | None, origin: str, title: str, screen: Screen) -> Slot:
    if path is None:
        return Slot(saves.fresh_path(title), origin)
    slot, earlier = Slot.claim(path, origin, title)
    if earlier:
        screen.say_command(f"The game that was in {path} is kept:", saves.resume_command(earlier))
    return slot


def _look_ahead(table: Table) -> None:
    """A simulated game that stopped at a fault opens there."""
    from etchdsl.bots import batches

    game, setup = table.sitting.game, table.sitting.setup
    engine = "interpreter" if set(setup.seats) == {"random"} else "native"
    batch = batches.play(batches.job_for(game, setup.options, setup.seed, setup.seats, engine), setup.number, 1)
    if batch.faults:
        table.play_bots(to_the_end=True)
    else:
        table.notice(f"The bots made {counted(batch.choices[0], 'choice')}. Enter steps through them.")


def resume(path: Path | None, wishes: Wishes) -> int:
    from etchdsl.session.resuming import damaged, read

    given = load(wishes.game, changes=wishes.changes) if wishes.game else None
    path = path or saves.latest(given.title if given else None)
    (save, data), screen = read(path), Screen()
    changes, examples = list(dict.fromkeys([*save.changes, *wishes.changes])), save.example is not None
    setup, own_files = save.setup, not wishes.game and not wishes.changes
    if wishes.seats:
        seats, helper = seating(wishes.seats, len(setup.seats), replay=False)
        setup = setup._replace(seats=seats, helper=helper)
    try:
        reusable = given and not save.changes and not examples
        game = given if given and reusable else load(wishes.game or save.bundle(), changes=changes, examples=examples)
        sitting = Sitting(game, setup)
    except PlayFault:
        raise
    except (Faults, UsageFault) as fault:
        if not own_files:
            raise
        reason = fault.diagnostics[0].message if isinstance(fault, Faults) else fault
        raise damaged(path, f"the game in it does not load ({reason})") from None
    sitting.replay(save.choices, save.undone)
    sitting.peeks, sitting.hurried = save.undos_past_a_reveal, set(save.halts_passed_by_auto)
    sitting.stand_at(Mark(len(save.choices)) if save.halted_at is None else Mark(len(save.choices), save.halted_at))
    if sitting.unfit and own_files and not sitting.fault:
        raise damaged(path, f"choice {len(sitting.steps) + 1} does not fit the rules that it was saved with")
    origin = origin_of(game) if wishes.game else save.origin
    if wishes.save and wishes.save.resolve() != path.resolve():
        slot = _slot(wishes.save, origin, game.title, screen)
    elif sitting.unfit or game.title != save.title:  # the save stays whole
        slot = Slot(saves.fresh_path(game.title), origin)
    else:
        slot = Slot(path, origin, data)
    table = Table(sitting, slot, screen)
    table.notice(f"{game.title}, resumed after {sitting.how_many(sitting.steps)}.")
    if sitting.unfit and not sitting.fault:
        table.notice(misfit(sitting, table.next_viewer()))
        table.notice("The save stays as it is. If you play on, this game gets a new one.")
    if wishes.save:
        table.save()
    return table.run()
