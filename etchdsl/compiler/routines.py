"""Small functions of the program that are written once, when some rule first needs them."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from etchdsl.compiler.plan import Plan
from etchdsl.language.checked import Holding
from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import Function, Operand


def routine(parameters: int) -> Callable[[Callable[..., Operand | None]], Callable[..., str]]:
    """Turn `write(plan, b, *subjects, *registers)` into `name = want(plan, *subjects)`."""

    def decorate(write: Callable[..., Operand | None]) -> Callable[..., str]:
        @wraps(write)
        def want(plan: Plan, *subjects: Any) -> str:
            def function(name: str) -> Function:
                b = Builder(name, parameters)
                result = write(plan, b, *subjects, *b.parameters)
                return b.finish(0 if result is None else result)

            module = write.__module__.rpartition(".")[2]  # two modules may use one name
            return plan.want(" ".join([f"{module}.{write.__name__}", *map(_word, subjects)]), function)

        return want

    return decorate


def _word(subject: Any) -> str:
    owner = subject.owner.name + "." if isinstance(subject, Holding) and subject.owner else ""
    return owner + str(getattr(subject, "name", subject))
