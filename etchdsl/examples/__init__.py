"""Run the examples that are written in the rules language."""

from etchdsl.examples.coverage import unreached
from etchdsl.examples.running import Outcome, run_example

__all__ = ["Outcome", "run_example", "unreached"]
