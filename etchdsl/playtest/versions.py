"""Find the two versions of a game that `etch compare` was asked about."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from etchdsl.diagnostics import UsageFault
from etchdsl.game import Game, load, locate
from etchdsl.game.differences import card_differences, rule_differences
from etchdsl.playtest.git import GitFault
from etchdsl.playtest.revisions import at_revision


class Version(NamedTuple):
    game: Game
    name: str  # as `etch play` takes it
    revision: str | None

    @property
    def label(self) -> str:
        at = "" if self.revision is None else f" at {self.revision}"
        return self.name + at + "".join(f" --set {change}" for change in self.game.changes)


def versions(before: str, after: str | None, changes: Sequence[str]) -> tuple[Version, Version]:
    """The changes go to the later version. A lone game is set against them, or failing them against its last commit."""
    if after is not None:
        return _version(*_split(before, after), ()), _version(*_split(after, before), changes)
    name, revision = _split(before, None)
    if changes or revision is not None:
        return _version(name, revision, ()), _version(name, revision if changes else None, changes)
    now = _version(name, None, ())
    hint = "Name a second version, or try a change with --set CARD.FIELD=VALUE."
    try:
        last = _version(name, "HEAD", ())
    except GitFault as fault:
        raise GitFault(f"the last commit of {name} cannot be read. {hint} The cause: {fault}") from None
    except UsageFault:
        raise UsageFault(f"there is nothing to compare {name} with. {hint}") from None
    if not card_differences(last.game, now.game) and not rule_differences(last.game, now.game):
        raise UsageFault(f"{name} has not changed since its last commit. {hint}")
    return last, now


def _version(name: str, revision: str | None, changes: Sequence[str]) -> Version:
    sources = name if revision is None else at_revision(name, revision)
    return Version(load(sources, changes=changes), name, revision)


def _split(side: str, other: str | None) -> tuple[str, str | None]:
    """A side is GAME, GAME@REVISION, git's own REVISION:GAME, or a bare revision of the other side's game."""
    readings: list[tuple[str, str | None]] = [(side, None)]
    readings += [(side[:at], side[at + 1 :]) for at, sign in enumerate(side) if sign == "@" and at]
    readings += [(side[at + 1 :], side[:at]) for at, sign in enumerate(side) if sign == ":" and at]
    for name, revision in readings:
        with suppress(UsageFault):
            locate(name)
            return name, revision
    if other is not None:
        try:
            name = _split(other, None)[0]
            at_revision(name, side)
        except GitFault as fault:
            if not side.endswith(".rules"):
                raise GitFault(f"there is no game called `{side}`, and {fault}") from None
        except UsageFault:
            pass
        else:
            return name, side
    try:
        locate(side.partition("@")[0] or side)
    except UsageFault as fault:
        hint = "" if other is None or side.endswith(".rules") else " Nor is it a git revision of the other game."
        raise UsageFault(f"{fault}{hint}") from None
    raise AssertionError(side)
