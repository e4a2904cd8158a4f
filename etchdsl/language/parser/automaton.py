"""Run the LALR table over a line, trying each word as a keyword first and then as a name."""

from typing import NamedTuple

from etchdsl.language.parser.table import table
from etchdsl.language.parser.tokens import END, Token

# These would make a formula ambiguous. They can still name a field, before a colon or after a dot.
RESERVED = frozenset(
    {"and", "or", "not", "if", "else", "is", "in", "for", "otherwise", "where", "with", "exists", "printed"}
)

# A state and the stack beneath it. Stacks share their tails, so going back to an earlier one costs nothing.
Stack = tuple[int, "Stack | None"]
Step = Token | int  # a token to shift, or the number of a rule to reduce by


class Read(NamedTuple):
    stack: Stack
    steps: list[Step]


class Stuck(NamedTuple):
    """The furthest token that any reading reached, and the stack of the first reading to reach it."""

    at: int
    stack: Stack


def start(symbol: str) -> Stack:
    return (table().starts[symbol], None)


def shift(stack: Stack, kind: str, steps: list[Step]) -> Stack | None:
    """The stack after a token of this kind, if it can come next. Reductions on the way are added to `steps`."""
    actions, rules, _, ends, _, _ = table()
    while (action := actions[stack[0]].get(kind)) is not None:
        if action >= 0:
            return (action, stack)
        rule = rules[~action]
        for _ in range(rule.size):
            stack = stack[1]  # type: ignore[assignment]
        stack = (actions[stack[0]][rule.origin], stack)
        steps.append(~action)
        if kind == END and stack[0] in ends.values():
            return stack
    return None


def expected(stack: Stack) -> set[str]:
    """The terminals that can come next."""
    return {kind for kind in table().actions[stack[0]] if kind.isupper() and shift(stack, kind, [])}


def read(stack: Stack, tokens: list[Token], reserved: frozenset[str] = RESERVED) -> Read | Stuck:
    spellings = table().spellings
    steps: list[Step] = []
    forks: list[tuple[int, Stack, int]] = []  # words taken as keywords that might be names
    stuck = Stuck(0, stack)
    patience = 8 * len(tokens) + 100  # keeps a line made of nothing but keywords linear
    at, as_name = 0, False
    while at < len(tokens):
        token = tokens[at]
        kind = token.kind
        if kind == "NAME" and not as_name and token.text in spellings:
            kind = spellings[token.text]
            if token.text not in reserved or _names_a_field(tokens, at):
                forks.append((at, stack, len(steps)))
        patience -= 1
        if after := shift(stack, kind, steps):
            steps.append(token)
            stack, at, as_name = after, at + 1, False
            continue
        if at > stuck.at:
            stuck = Stuck(at, stack)
        if not forks or patience < 0:
            return stuck
        at, stack, kept = forks.pop()
        del steps[kept:]
        as_name = True
    return Read(stack, steps)


def _names_a_field(tokens: list[Token], at: int) -> bool:
    before = tokens[at - 1].text if at else ""
    return before == "." or (before in ("", "(", ",") and at + 1 < len(tokens) and tokens[at + 1].text == ":")
