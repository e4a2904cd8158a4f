"""Bots that know no game. Their answers follow from what their seat knows and from a seed alone.

`catalog` lists them, `answers` asks one about a position, and `batches` lets them play whole
games.
"""

import importlib
from typing import TYPE_CHECKING, Any

from etchdsl.bots.catalog import DEFAULT, NAMES

if TYPE_CHECKING:
    from etchdsl.bots.answers import Estimate, choose, decide, hint, seed_for

__all__ = ["DEFAULT", "NAMES", "Estimate", "choose", "decide", "hint", "seed_for"]


def __getattr__(name: str) -> Any:
    """The answers need the whole machine, which `etch --help` should not wait for."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(importlib.import_module("etchdsl.bots.answers"), name)
