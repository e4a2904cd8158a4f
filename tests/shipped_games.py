"""Many tests run over every shipped game. They share one loading, lowering and translation of each."""

import functools

import etchdsl
from etchdsl import shipped


@functools.cache
def shipped_game(name):
    """Play never changes a game, and no test may. Its paths are whole, since tests change their folder."""
    return etchdsl.load(shipped.games().get(name, name))
