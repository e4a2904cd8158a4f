"""Etch: a rules language and workbench for card games. `load` is the way in."""

from typing import TYPE_CHECKING, Any

from etchdsl import game
from etchdsl.diagnostics import Faults, UsageFault

if TYPE_CHECKING:
    from etchdsl.game import Game, PlayFault, State, load

__all__ = ["Faults", "Game", "PlayFault", "State", "UsageFault", "load"]


def __getattr__(name: str) -> Any:
    return getattr(game, name)
