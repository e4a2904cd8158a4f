"""Play the choices so far again under edited files, and say what that changed."""

from difflib import SequenceMatcher
from itertools import zip_longest

from etchdsl.diagnostics import UsageFault, counted
from etchdsl.game import Game, load
from etchdsl.game.differences import card_differences, rule_differences
from etchdsl.session.sitting import Sitting

_MOST_TOLD = 6


def reloaded(old: Sitting, origin: str) -> Sitting:
    """Raises Faults or UsageFault, and leaves the old sitting as it was."""
    try:
        game = load(origin, changes=old.game.changes, examples=old.setup.example is not None)
        new = Sitting(game, old.setup)
    except UsageFault as fault:
        raise UsageFault(f"The game stays as it was: {fault}") from None
    waiting = old.unfit or bool(old.fault)  # what an earlier edit stopped gets another try
    new.replay(old.steps + old.ahead[:waiting], old.ahead[waiting:])
    new.peeks, new.discreet, new.hurried = old.peeks, old.discreet, old.hurried
    new.stand_at(old.mark)
    return new


def edits(before: Game, after: Game) -> list[str]:
    found = [difference.sentence for difference in card_differences(before, after)]
    for difference in rule_differences(before, after):
        came = f" It now says: {difference.new[0]}" if difference.kind == "changed" and len(difference.new) == 1 else ""
        found.append(difference.sentence + came)
    return _few(found)


def effects(old: Sitting, new: Sitting, seat: int) -> list[str]:
    """How the game so far turned out differently, as far as one seat was told."""
    was, now = old.narration(seat), new.narration(seat)
    if len(old.steps) == len(new.steps):
        was, now = was + _shown(old, seat), now + _shown(new, seat)
    found = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        cut_off = len(old.steps) != len(new.steps) and (end, new_end) == (len(was), len(now))
        if kind != "equal" and not cut_off:
            for pair in zip_longest(was[start:end], now[new_start:new_end]):
                found += [f"  {when}: {line}" for when, line in zip(("was", "now"), pair, strict=True) if line]
    return _few(found)


def _shown(sitting: Sitting, seat: int) -> list[str]:
    return [f"{label} {thing}".strip() for label, thing in sitting.now.view(seat).shown if isinstance(thing, str)]


def _few(lines: list[str]) -> list[str]:
    return lines if len(lines) <= _MOST_TOLD + 1 else [*lines[:_MOST_TOLD], f"And {len(lines) - _MOST_TOLD} more."]


def misfit(sitting: Sitting, viewer: int) -> str:
    """Another seat's answer may be a secret, so it is not named."""
    step, question, made = sitting.ahead[0], sitting.state.question, sitting.tally(sitting.steps)
    if question is None:
        reason = "the game is over by then"
    elif question.seat != step.seat:
        reason = f"it was Player {step.seat}'s, and now Player {question.seat} is asked"
    elif step.seat != viewer:
        reason = f"Player {step.seat} can no longer give the same answer"
    elif refusal := next((each for each in question.refusals if each.choice.key == step.answer), None):
        reason = f'"{refusal.choice.label}" is now refused. {refusal.reason.removesuffix(".")}'
    else:
        reason = f'"{step.answer}" is no answer to "{question.prompt}"'
    total = counted(made + sitting.tally(sitting.ahead[: sitting.unfit]), "choice")
    when = "" if sitting.discreet else f" after {made} of its {total},"
    return f"The game stops{when} where the next no longer fits: {reason}."
