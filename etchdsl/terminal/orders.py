"""What can be typed at the table besides an answer."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING

from etchdsl.diagnostics import UsageFault, nearest
from etchdsl.game import locate
from etchdsl.session import reloading, saves
from etchdsl.session.autoplay import Goal, bot_seed
from etchdsl.terminal import inquiries, reasons
from etchdsl.terminal.lettering import ACCENT, QUIET, hanging, padded, spoken, text, wrap
from etchdsl.terminal.menu import Menu

if TYPE_CHECKING:
    from etchdsl.terminal.table import Table

HELP = {
    "2, or some words": "Give an answer, by its number or by any part of it.",
    "look CARD": "All of a card's levels and traits. Also a zone, a trait, an answer's number, or all.",
    "why VALUE": "How a number came about, with file and line.",
    "why not CHOICE": "The rule that forbids it. Alone, it lists all that is refused.",
    "hint": "The best few answers, as a bot sees them.",
    "undo, redo": "Take a choice back, or make it again. undo 3 takes back three.",
    "auto": "Let a bot play to the end of this phase.",
    "auto NAME": "Play on until that phase, card or trait comes up. auto end plays the game out.",
    "keep NAME": "Add what was just played to the game's examples.",
    "reload": "Read the edited rules and cards, and play the same choices.",
    "quit": "Leave. The game is saved; etch play --resume goes on.",
}


class Leave(Exception):
    """Someone asked to leave the table."""


def carry_out(table: Table, words: str) -> bool:
    """False if the words are meant as an answer. An answer wins where the words could be either."""
    first, _, rest = words.partition(" ")
    name, rest, menu = first.casefold(), rest.strip(), table.menu
    name = {"?": "help", "exit": "quit", "q": "quit"}.get(name, name)
    if menu and words:
        begun = any(choice.label.casefold().startswith(words.casefold()) for choice in menu.question.choices)
        if menu.exactly(words) or (begun and (rest or name == "keep")):
            return False
    if name in _ORDERS:
        _ORDERS[name](table, rest)
        return True
    if menu and len(name) > 3 and (meant := nearest(name, _ORDERS)):
        try:
            menu.find(words)
        except UsageFault:
            raise UsageFault(f'"{first}" is not an answer here. Did you mean {meant}?') from None
    return False


def completions(table: Table) -> list[str]:
    """They name no card that the viewer could not find in the game's files."""
    if not table.screen.interactive:
        return []
    state, game = table.sitting.now, table.sitting.game
    question = table.menu.question if table.menu else None
    things = [*game.naming.titles.values(), *map(spoken, game.schema.traits)]
    zones = dict.fromkeys(spoken(zone.name) for zone in state.view(table.viewer).zones)
    return [
        *(choice.label for choice in (question.choices if question else [])),
        *_ORDERS,
        *(f"look {name}" for name in [*things, *zones, "all"]),
        *(f"why {name}" for name in [*reasons.values(state), "not"]),
        *(f"why not {refusal.choice.label}" for refusal in (question.refusals if question else [])),
        *(f"auto {name}" for name in [*map(spoken, game.program.phases), *things, "end"]),
    ]


def _menu(table: Table) -> Menu:
    if table.menu is None:
        raise UsageFault("You are not being asked anything.")
    return table.menu


def _times(words: str, order: str) -> int:
    if words and not (words.isdecimal() and len(words) < 9 and int(words)):
        raise UsageFault(f"Type {order} alone, or with how many, as in: {order} 3")
    return int(words or 1)


def _help(table: Table, _: str) -> None:
    width = table.screen.width
    rows = (hanging(padded(text(form, ACCENT), 18), wrap(text(does), width - 18)) for form, does in HELP.items())
    keys = "Enter gives an answer marked ›, or shows the table again. Tab completes."
    table.screen.write([*(line for row in rows for line in row), *wrap(text(keys), width)])


def _look(table: Table, words: str) -> None:
    if not words:
        table.stale = True
        return
    state, width = table.sitting.now, table.screen.width
    table.screen.write(inquiries.look(table.painter, state, table.viewer, words, table.menu, width))


def _why(table: Table, words: str) -> None:
    screen, words = table.screen, words.removesuffix("?")
    first, _, rest = words.partition(" ")
    if first.casefold() == "not":
        screen.write(reasons.why_not(_menu(table), rest.strip(), screen.width))
    else:
        screen.write(reasons.why(table.sitting.now, table.viewer, words, screen.width, screen.height))


def _hint(table: Table, _: str) -> None:
    sitting = table.sitting
    table.screen.write(inquiries.hint(_menu(table), bot_seed(sitting), sitting.setup.helper, table.screen.width))


def _undo(table: Table, words: str) -> None:
    sitting, before = table.sitting, list(table.sitting.steps)
    peeked = sitting.undo(_times(words, "undo"))
    taken = f"Took back {sitting.how_many(before[len(sitting.steps) :])}."
    # Among people with secrets, this remark would come only after a choice that was not forced.
    table.notice(taken + " That goes past a reveal, which the save notes." * (peeked and not sitting.discreet))
    table.moved()


def _redo(table: Table, words: str) -> None:
    table.sitting.redo(_times(words, "redo"))
    table.moved()


def _auto(table: Table, words: str) -> None:
    sitting = table.sitting
    if sitting.now.question is None:
        raise UsageFault("The game is over.")
    goal, before = Goal(sitting.now, words, table.viewer, table.painter.relevance), len(sitting.steps)
    if table.screen.interactive:
        table.screen.say("Playing on. Ctrl-C stops.", QUIET)
    try:
        table.play_bots(goal)
    except KeyboardInterrupt:
        table.notice("Stopped.")
    table.found = sitting.state.cells if goal.awaited and goal.reached else None
    never = goal.awaited and not goal.reached and not sitting.now.question
    missed = f", and {goal.awaited} never came up. Undo goes back" if never else ""
    table.notice(f"Played on for {sitting.how_many(sitting.steps[before:])}{missed}.")
    table.stale = True


def _origin(table: Table) -> str:
    """A save outlives the files that it was played from."""
    try:
        locate(table.slot.origin)
    except UsageFault:
        raise UsageFault(
            f"The game's files are not at {table.slot.origin}. If they have moved, quit and name them: "
            f"etch play GAME --resume {shlex.quote(str(table.slot.path))}"
        ) from None
    return table.slot.origin


def _keep(table: Table, name: str) -> None:
    from etchdsl.session.keeping import keep

    kept = keep(table.sitting, _origin(table), name, table.found is table.sitting.state.cells)
    table.screen.say(f'Kept "{kept.name}", {kept.summary}, in {kept.file}.')
    table.screen.say_command("To play it again:", shlex.join(["etch", "play", kept.game, "--from", kept.name]))


def _reload(table: Table, _: str) -> None:
    old = table.sitting
    new = reloading.reloaded(old, _origin(table))
    edits = reloading.edits(old.game, new.game)
    table.seat(new)
    for line in edits or ["Nothing in the rules or the cards has changed."]:
        table.notice(line)
    if new.unfit and not new.fault:
        table.notice(reloading.misfit(new, table.next_viewer()))
    elif edits and new.steps:
        table.notice(f"Played the same {'choices' if new.discreet else new.how_many(new.steps)} again.")
    if len(new.steps) < len(old.steps) and (earlier := table.slot.set_aside(old.game.title)):
        table.screen.say_command("The game as it was is kept:", saves.resume_command(earlier))
    for line in reloading.effects(old, new, 0 if table.screen.private else table.viewer):
        table.notice(line)
    table.moved()


def _quit(table: Table, _: str) -> None:
    raise Leave


_ORDERS: dict[str, Callable[[Table, str], None]] = {
    "look": _look, "why": _why, "hint": _hint, "undo": _undo, "redo": _redo, "auto": _auto, "keep": _keep,
    "reload": _reload, "help": _help, "quit": _quit,
}  # fmt: skip
