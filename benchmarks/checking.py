"""How long `etch check` takes: python benchmarks/checking.py

It compares CPU time with that of importing Etch's libraries, and then checks ever larger games.
"""

import gc
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from etchdsl import shipped
from etchdsl.diagnostics import Report
from etchdsl.game.loading import check
from etchdsl.language import syntax
from etchdsl.language.parser import parse
from etchdsl.sources import Sources

GAME = "etchinstone"
RUNS = 15
IMPORTS = [sys.executable, "-c", "import lark, pydantic, ruamel.yaml, click"]


def multiplied(times: int) -> Sources:
    """One rules file that holds the game this many times over, each copy with names and cards of its own."""
    original = Sources(shipped.games()[GAME].as_posix())
    _, rules, cards = check(original, examples=False)
    assert rules
    text = original.files.pop(original.main).decode()
    nodes = syntax.walk(parse("", text, Report()))
    names = {name.place: name.text for name in nodes if isinstance(name, syntax.Name)}
    own = {*rules.values, *rules.routines, *rules.traits, *(holding.name for holding in rules.holdings)}
    own |= {*rules.schema.kinds, *rules.schema.groups, *rules.schema.card_types}
    own |= {word for members in rules.schema.kinds.values() for word in members}
    own |= {trait.family for trait in rules.schema.traits.values()}
    own |= {card.id for listed in cards.by_type.values() for card in listed}
    own |= {*rules.permits, *rules.offers, *re.findall(r"^moment (\w+)", text, re.MULTILINE)}
    own -= {"score"}
    files = {}
    copies = ['game "Many" for 1 player\nphase game:\n    play ' + ", ".join(f"game_{n}" for n in range(times))]
    for n in range(times):
        rows = text.split("\n")
        for place in sorted((place for place, name in names.items() if name in own), reverse=True):
            end = place.column - 1 + place.length
            rows[place.line - 1] = f"{rows[place.line - 1][:end]}_{n}{rows[place.line - 1][end:]}"
        copy = re.sub(r"^(game|score|bots) .*(\n +.*)*", "", "\n".join(rows), flags=re.MULTILINE)
        copies.append(re.sub(r'"[^"]*/(\w+\.yaml)"', rf'"{n}/\1"', copy))
        for name, data in original.files.items():
            files[f"{n}/{Path(name).name}"] = re.sub(rf"\b({'|'.join(own)})\b", rf"\1_{n}", data.decode()).encode()
    files["many.rules"] = "\n".join(copies).encode()
    return Sources("many.rules", files.__getitem__)


def _seconds(command: list[str]) -> float:
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime


def start_up() -> None:
    etch = [shutil.which("etch", path=Path(sys.executable).parent) or "etch", "check", GAME]
    _seconds([*etch[:-1], "kuhn"])  # to cache the bytecode, as an install does
    for kept in Path(os.environ["XDG_CACHE_HOME"]).glob("etch/*"):
        kept.unlink()
    first = _seconds(etch)
    pairs = [(_seconds(etch), _seconds(IMPORTS)) for _ in range(RUNS)]
    later, imports = map(statistics.median, zip(*pairs, strict=True))
    for title, taken in (("the first run", first), ("later runs", later)):
        print(f"{title:<20}{taken:6.3f} s  {taken / imports:4.1f} times the imports")


def growth() -> None:
    gc.disable()  # as the command does
    first = 0.0
    for times in (1, 3, 10, 20):
        sources = multiplied(times)
        began = time.process_time()
        check(sources, examples=False, build=True).report.raise_if_failed()
        taken = time.process_time() - began
        first = first or taken
        print(f"{times:>2} times the game   {taken:6.3f} s  {taken / first:4.1f} times the first")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"XDG_CACHE_HOME": scratch, "PYTHONPYCACHEPREFIX": scratch, "PYTHONDONTWRITEBYTECODE": ""}
        start_up()
        growth()
