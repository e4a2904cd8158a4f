"""The LALR table that Lark builds from the grammar, as plain data that loads in a few milliseconds."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from etchdsl import shipped
from etchdsl.cache import Entry


class Rule(NamedTuple):
    origin: str
    size: int
    builder: str  # "" if the children take the rule's place in its parent
    children: list[int | None]  # positions of the parts worth keeping; None for an absent [part]
    transparent: bool  # an only child stands for the rule


class Table(NamedTuple):
    actions: list[dict[str, int]]  # by state and symbol: the next state, or ~n to reduce by rule n
    rules: list[Rule]
    starts: dict[str, int]
    ends: dict[str, int]
    spellings: dict[str, str]  # the terminal of each keyword and sign
    patterns: dict[str, str]  # the regular expression of each other terminal


@cache
def table() -> Table:
    grammar = shipped.GRAMMAR.read_bytes()
    entry = Entry("grammar", [grammar, Path(__file__).read_bytes()])
    if not (plain := entry.load()):
        entry.save(plain := _analyse(grammar.decode()))
    actions, rules, *rest = plain
    return Table(actions, [Rule(*rule) for rule in rules], *rest)


def _analyse(grammar: str) -> Table:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    lark = Lark(grammar, parser="lalr", lexer="basic", start=["start", "hole"])
    lalr = lark.parse_interactive("", start="start").parser_state.parse_conf.parse_table
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    return Table(
        [
            {
                str(symbol): to if action is Shift else ~numbers[to]
                for symbol, (action, to) in lalr.states[state].items()
            }
            for state in range(len(lalr.states))
        ],
        [_rule(rule) for rule in lark.rules],
        lalr.start_states,
        lalr.end_states,
        {each.pattern.value: each.name for each in lark.terminals if each.pattern.type == "str"},
        {each.name: each.pattern.value for each in lark.terminals if each.pattern.type == "re"},
    )


def _rule(rule: Any) -> Rule:
    parts = iter(enumerate(rule.expansion))
    children: list[int | None] = []
    for absent in rule.options.empty_indices or [False] * len(rule.expansion):
        if absent:
            children.append(None)
            continue
        position, symbol = next(parts)
        if not (symbol.is_term and (symbol.filter_out or symbol.name.startswith("_"))):
            children.append(position)
    origin = str(rule.origin.name)
    builder = str(rule.alias or "") or ("" if origin.startswith("_") else origin)
    return Rule(origin, len(rule.expansion), builder, children, rule.options.expand1 and not rule.alias)
