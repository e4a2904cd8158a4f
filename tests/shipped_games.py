"""Many tests run over every shipped game. They share one loading, lowering and translation of each."""

import functools

import etchdsl


@functools.cache
def shipped_game(name):
    """Play never changes a game, and no test may."""
    return etchdsl.load(name)
