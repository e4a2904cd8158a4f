"""Tell the numbers that serve to find a card from those that are amounts."""

from etchdsl.language import checked
from etchdsl.language.schema import Field
from etchdsl.language.types import Base
from etchdsl.language.walk import walk_rules


def lookup_keys(rules: checked.Rules) -> set[Field]:
    """The numbers on cards that the rules read only to match them with `is`."""
    parts = list(walk_rules(rules))
    tests = [part for part in parts if isinstance(part, checked.Apply) and part.operator == "is"]
    matched = {id(side) for test in tests for side in test.arguments}
    reads = [part for part in parts if isinstance(part, checked.Figure)]
    numbers = {read.field for read in reads if read.field.type.base is Base.NUMBER}
    return numbers - {read.field for read in reads if id(read) not in matched}
