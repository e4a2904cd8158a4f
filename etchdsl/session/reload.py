"""Play the choices so far again under edited files, and say what that changed."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from etchdsl.bots.learning.lore import lore_of
from etchdsl.diagnostics import UsageFault, counted
from etchdsl.game import Game, load, locate
from etchdsl.game.differences import card_differences, rule_differences
from etchdsl.game.loading import learnt_file
from etchdsl.session.history import History

_MOST_TOLD = 6


def load_for_table(origin: str, changes: Sequence[str], examples: bool, learnt: bytes | None) -> Game:
    """`learnt` takes the place of the game's own .bots file."""
    sources = locate(origin)
    if learnt:
        sources.files[learnt_file(sources.main)] = learnt
    game = load(sources, changes=changes, examples=examples)
    lore_of(game)  # so that a damaged file is told of now, and not in the middle of the game
    return game


def replayed(old: History, origin: str, learnt: bytes | None) -> History:
    """Raises Faults or UsageFault, and leaves the old history as it was."""
    try:
        game = load_for_table(origin, old.game.changes, old.setup.example is not None, learnt)
        new = History(game, old.setup, old.discreet)
    except UsageFault as fault:
        raise UsageFault(f"The game stays as it was: {fault}") from None
    waiting = old.unfit or (1 if old.fault else 0)  # what an earlier edit stopped gets another try
    new.replay(old.steps + old.ahead[:waiting], old.ahead[waiting:], old.mark)
    new.peeks, new.hurried, new.undos, new.comments = old.peeks, old.hurried, old.undos, old.comments
    return new


def edits(before: Game, after: Game) -> list[str]:
    found = [difference.sentence for difference in card_differences(before, after)]
    for difference in rule_differences(before, after):
        sentence = difference.sentence
        if difference.kind == "changed" and len(difference.new) == 1:
            sentence += f" It now says: {difference.new[0]}"
        found.append(sentence)
    return _few(found)


def effects(old: History, new: History, seat: int) -> list[str]:
    """How the game so far turned out differently, as far as one seat was told."""
    was, now = list[str](old.texts(seat)), list[str](new.texts(seat))
    as_far = len(old.steps) == len(new.steps)
    if as_far:
        was, now = was + _shown(old, seat), now + _shown(new, seat)
    found = []
    matcher = SequenceMatcher(None, was, now, autojunk=False)
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        cut_off = not as_far and (end, new_end) == (len(was), len(now))
        if kind == "equal" or cut_off:
            continue
        for earlier, later in zip_longest(was[start:end], now[new_start:new_end]):
            if earlier:
                found.append(f"  was: {earlier}")
            if later:
                found.append(f"  now: {later}")
    return _few(found)


def _shown(history: History, seat: int) -> list[str]:
    shown = history.now.view(seat).shown
    return [f"{label} {thing}".strip() for label, thing in shown if isinstance(thing, str)]


def _few(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_TOLD
    return [*lines[:_MOST_TOLD], f"And {more} more."] if more > 1 else lines


def misfit(history: History, viewer: int) -> str:
    """Another seat's answer may be a secret, so it is not named."""
    step, question = history.ahead[0], history.state.question
    if question is None:
        reason = "the game is over by then"
    elif question.seat != step.seat:
        reason = f"it was Player {step.seat}'s, and now Player {question.seat} is asked"
    elif step.seat != viewer:
        reason = f"Player {step.seat} can no longer give the same answer"
    elif refusal := next((r for r in question.refusals if r.choice.key == step.answer), None):
        reason = f'"{refusal.choice.label}" is now refused. {refusal.reason.removesuffix(".")}'
    elif any(choice.key == step.answer for choice in question.choices):
        reason = f'"{question.prompt}" was not asked then, or took other answers'
    else:
        reason = f'"{step.answer}" is no answer to "{question.prompt}"'
    made = history.tally(history.steps)
    total = counted(made + history.tally(history.ahead[: history.unfit]), "choice")
    when = "" if history.discreet else f" after {made} of its {total},"
    return f"The game stops{when} where the next no longer fits: {reason}."
