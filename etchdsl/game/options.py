"""List a game's options, and read the settings that people give them."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from etchdsl import limits
from etchdsl.diagnostics import UsageFault, suggest
from etchdsl.game.names import Naming
from etchdsl.game.parts import OptionInfo
from etchdsl.language.checked import Counter, Rules
from etchdsl.language.types import Base

Options: TypeAlias = Mapping[str, int | bool | str]
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_MOST_LISTED = 50  # values of a number


def listed(rules: Rules, naming: Naming) -> dict[str, OptionInfo]:
    found = {}
    if len(rules.seats) > 1:
        found["players"] = OptionInfo("players", rules.usual_players, list(rules.seats), "How many play.")
    for name, counter in rules.options.items():
        values = dict.fromkeys(naming.option(cell, counter.type) for cell in _cells(counter, naming))
        default = naming.option(counter.start or 0, counter.type)
        found[name] = OptionInfo(name, default, list(values), counter.help)
    return found


def _cells(option: Counter, naming: Naming) -> range:
    if option.type.base is Base.FLAG:
        return range(2)
    if option.type.base is not Base.NUMBER:
        return range(naming.tables.size(option.type))
    if option.least is None or option.most is None or option.most - option.least >= _MOST_LISTED:
        return range(0)
    return range(option.least, option.most + 1)


def setting(rules: Rules, option: OptionInfo, word: str) -> int | bool | str:
    hint = ""
    if isinstance(option.default, bool):
        if word.lower() in _FLAGS:
            return _FLAGS[word.lower()]
    elif isinstance(option.default, int):
        low, high = bounds(rules, option.name)
        if (counter := rules.options.get(option.name)) and (named := counter.type.number(word.lower())) is not None:
            word = str(named)
        if word.removeprefix("-").isdecimal() and len(word) < 12 and low <= int(word) <= high:
            return int(word)
        hint = f"Use a whole number from {low:,} to {high:,}."
    elif (member := spelt_like(word, map(str, option.values))) is not None:
        return member
    hint = hint or suggest(word, [str(value).lower() for value in option.values])
    raise UsageFault(f"the option {option.name} cannot be `{word}`. {hint}")


def bounds(rules: Rules, name: str) -> tuple[int, int]:
    if name not in rules.options:
        return rules.seats[0], rules.seats[-1]
    low, high = rules.options[name].least, rules.options[name].most
    return -limits.NUMBER if low is None else low, limits.NUMBER if high is None else high


def spelt_like(word: str, known: Iterable[str]) -> str | None:
    """Letter case does not matter, and nor does a space or a dash for an underscore."""

    def plain(text: str) -> str:
        return text.strip().casefold().replace(" ", "_").replace("-", "_")

    names = list(known)
    if word in names:
        return word
    return next((name for name in names if plain(name) == plain(word)), None)
