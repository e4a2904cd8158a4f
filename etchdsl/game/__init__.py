"""The public API: load a game, and play it.

The names are found when first used, so that `etch check` imports no more than it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from etchdsl.game.game import Game, load
    from etchdsl.game.loading import locate
    from etchdsl.game.state import PlayFault, State

__all__ = ["Game", "PlayFault", "State", "load", "locate"]
_HOMES = {"Game": "game", "load": "game", "locate": "loading", "PlayFault": "state", "State": "state"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
