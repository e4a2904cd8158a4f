"""Check names and types, and report every fault in one run.

It takes two steps, since the cards are read in between: `declare` finds the card types, and
`define` checks the rules themselves, which may name cards.
"""

from etchdsl.language.checker.declarations import declare
from etchdsl.language.checker.definitions import define
from etchdsl.language.checker.scope import CardIds, TooManyFaults, World

__all__ = ["CardIds", "TooManyFaults", "World", "declare", "define"]
