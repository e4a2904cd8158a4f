"""What can be typed at the table besides an answer."""

from etchdsl import shell
from etchdsl.cards import wording
from etchdsl.diagnostics import UsageFault, nearest
from etchdsl.session import saves
from etchdsl.session.menu import Menu
from etchdsl.session.reading import read
from etchdsl.session.reasons import askable
from etchdsl.session.session import Session
from etchdsl.terminal import reasons
from etchdsl.terminal.lettering import ACCENT, QUIET, Lines, hanging, padded, text, wrap
from etchdsl.terminal.look import look
from etchdsl.terminal.menu import hint_lines
from etchdsl.terminal.screen import Screen

COMMANDS = ("look", "why", "hint", "log", "back", "undo", "redo", "auto", "keep", "reload", "comment", "help", "quit")
_ALSO_ANSWERS = ("log", "back")  # any answer that has the word wins
HELP = {
    "2, or some words": "Give an answer, by its number or by any of its words. 7h is the Seven of Hearts.",
    "wolf, 2, done": "Give several answers. The commas can mostly be left out.",
    "back, or <": "Step back within a play. The left arrow does it too.",
    "look CARD": "All of a card's levels and traits. Also a zone, a trait, an answer's number, or all.",
    "why VALUE": "How a number came about, with file and line.",
    "why not CHOICE": "The rule that forbids it. Alone, it lists every such rule.",
    "hint": "The best few answers, as a bot sees them.",
    "log": "All that you have been told.",
    "undo, redo": "Take a choice back, or make it again. undo 3 takes back three.",
    "auto": "Let a bot play to the end of this phase.",
    "auto NAME": "Play on until that phase, card or trait comes up. auto end plays the game out.",
    "keep NAME": "Add what was just played to the game's examples.",
    "reload": "Read the edited rules and cards, and play the same choices.",
    "comment WORDS": "Leave a remark for the designer in the save.",
    "quit": "Leave. The game is saved; etch play --resume goes on.",
}


class Leave(Exception):
    """Someone asked to leave the table."""


def parse(words: str, menu: Menu | None) -> tuple[str | None, str]:
    """The command, if any, and the rest. An answer wins where the words could be either."""
    first, _, rest = words.partition(" ")
    name, rest = first.casefold(), rest.strip()
    name = {"?": "help", "exit": "quit", "q": "quit", "<": "back"}.get(name, name)
    if menu and words:
        begun = any(c.label.casefold().startswith(words.casefold()) for c in menu.question.choices)
        is_named = name in _ALSO_ANSWERS and any(first.casefold() in c.label.casefold().split() for c in menu.choices)
        if menu.exactly(words) or is_named or (begun and (rest or name == "keep")):
            return None, words
    if name in COMMANDS:
        return name, rest
    if menu and len(name) > 3 and (meant := nearest(name, COMMANDS)):
        try:
            read(menu, words)
        except UsageFault:
            raise UsageFault(f'"{first}" is not an answer here. Did you mean {meant}?') from None
    return None, words


def completions(session: Session) -> list[str]:
    """They name no card that the viewer could not find in the game's files."""
    state, game, menu = session.state, session.game, session.menu
    things = [*game.naming.titles.values(), *map(wording.words, game.schema.traits)]
    zones = dict.fromkeys(
        wording.words(zone.name) for zone in (menu.view if menu else state.view(session.viewer)).zones
    )
    choices, refusals = (list(menu.keys.values()), menu.question.refusals) if menu else ([], [])
    return [
        *(choice.label for choice in choices),
        *COMMANDS,
        *(f"look {name}" for name in [*things, *zones, "all"]),
        *(f"why {name}" for name in [*askable(state), "not"]),
        *(f"why not {refusal.choice.label}" for refusal in refusals if not refusal.choice.parts),
        *(f"auto {name}" for name in [*map(wording.words, game.program.phases), *things, "end"]),
    ]


def _times(words: str, command: str) -> int:
    if words and not (words.isdecimal() and len(words) < 9 and int(words)):
        raise UsageFault(f"Type {command} alone, or with how many, as in: {command} 3")
    return int(words or 1)


def run(command: str, words: str, session: Session, screen: Screen) -> None:
    match command:
        case "look":
            screen.write(look(session, words, screen.width))
        case "why":
            screen.write(_why(session, screen, words.removesuffix("?")))
        case "hint":
            screen.write(hint_lines(session.asked(), session.hints(), screen.width))
        case "log":
            screen.write(screen.wrapped(session.story() or ["Nothing has happened yet."]))
        case "undo":
            session.undo(_times(words, command))
        case "redo":
            session.redo(_times(words, command))
        case "auto":
            goal = session.goal(words)
            if screen.interactive:
                screen.say("Playing on. Ctrl-C stops.", QUIET)
            session.auto(goal)
        case "keep":
            kept = session.keep(words)
            screen.say(f'Kept "{kept.name}", {kept.summary}, in {kept.file}.')
            again = shell.command(["etch", "play", kept.game, "--from", kept.name])
            screen.say_command("To play it again:", again)
        case "reload":
            if earlier := session.reload():
                screen.remark("The game as it was is kept:", saves.resume_command(earlier))
        case "comment":
            session.comment(words)
            screen.say("Noted in the save.")
        case "help":
            screen.write(_help(screen.width))
        case "quit":
            raise Leave


def _why(session: Session, screen: Screen, words: str) -> Lines:
    first, _, rest = words.partition(" ")
    if first.casefold() == "not":
        return reasons.why_not(session.asked(), rest.strip(), screen.width)
    return reasons.why(session.state, session.viewer, words, screen.width, screen.height)


def _help(width: int) -> Lines:
    lines = []
    for form, does in HELP.items():
        lines += hanging(padded(text(form, ACCENT), 18), wrap(text(does), width - 18))
    keys = "Enter gives an answer marked ›, or shows more of the table. Tab completes."
    return lines + wrap(text(keys), width)
