"""Seeded damage to every shipped rules and card file. DAMAGE_ROUNDS=100 makes a long run of it."""

import functools
import os
import random
import re
import string
from pathlib import Path

import pytest

from etchdsl import shipped
from etchdsl.diagnostics import Faults, Report
from etchdsl.game import load
from etchdsl.game.loading import check
from etchdsl.language import syntax
from etchdsl.language.parser import parse
from etchdsl.language.parser.grammar import spellings
from etchdsl.sources import Sources, read_disk

ROUNDS = int(os.environ.get("DAMAGE_ROUNDS", "1"))
SEED = os.environ.get("DAMAGE_SEED", "")
PIECE = re.compile(r'"[^"\n]*"|#.*|\w+| +|.|\n')
JUNK = [*"\t\n:;,.#\"'“–()[]{}=<+-*/@~\\\0\xa0²", "    ", "0", "-1", "1000000000", "9" * 30, '""', '"{it}"', "[1]"]
JUNK += ["nothing", "true", "it", "this", "player", "Player", "number", "flag", "text", "1 to 3", "every Player"]


def edited(game, file, text):
    return Sources(game, lambda name: text.encode() if name == file else read_disk(name))


@functools.cache
def games_by_file():
    """Each text file that ships, and a game that reads it."""
    found = {}
    for path in shipped.games().values():
        sources = Sources(path.as_posix())
        check(sources)
        for file in sources.files:
            if file == sources.main or (file not in found and not file.endswith((".xlsx", ".ods"))):
                found[file] = sources.main
    return found


def misspell(word, rng):
    """One slip of the fingers: a letter dropped, added, changed, or swapped with the next."""
    while True:
        at, letter = rng.randrange(len(word)), rng.choice(string.ascii_lowercase)
        head, pair, tail = word[:at], word[at : at + 2], word[at + 2 :]
        slip = head + rng.choice([pair[1:], letter + pair, letter + pair[1:], pair[::-1]]) + tail
        if slip != word:
            return slip


def damage(text, rng):
    """Most damage trades one word or line for another, since that gets past the parser to the later passes."""
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        by_line = rng.random() < 0.25
        pieces = text.splitlines(keepends=True) if by_line else PIECE.findall(text)
        spots = [at for at, piece in enumerate(pieces) if piece.strip() and piece[0] != "#"] or [0]
        if not by_line and rng.random() < 0.7:
            spots = [at for at in spots if pieces[at][0].isalnum() and pieces[at] not in spellings()] or spots
        a, b = rng.choice(spots), rng.choice(spots)
        one, other = pieces[a], pieces[b]
        if by_line:
            other = one[: len(one) - len(one.lstrip())] + other.lstrip()
        if rng.random() < 0.15:
            pieces[a], pieces[b] = pieces[b], one
        else:
            pieces[a] = rng.choice(["", other, other, other, one * 2, misspell(one, rng), rng.choice(JUNK)])
        text = "".join(pieces) or " "
    return text


def use(sources, examples, rng):
    """Loads, lowers and plays a little. Gives the faults that this meets."""
    try:
        state = load(sources, examples=examples).start(seed=1)
        for _ in range(10):
            state.view(0)
            if state.choices:
                state.choose(rng.choice(state.choices))
    except Faults as faults:
        return faults.diagnostics
    return []


def shipped_files():
    found = [*shipped.RULES.rglob("*.rules"), *shipped.RULES.rglob("*.examples")]
    return sorted(found + [path for path in (shipped.ROOT / "cards").rglob("*") if path.suffix in (".yaml", ".csv")])


@pytest.mark.parametrize("path", shipped_files(), ids=lambda path: path.name)
def test_damage_gives_faults_and_never_a_traceback(path, tmp_path):
    file, rng = path.as_posix(), random.Random(path.name + SEED)
    game = games_by_file().get(file, file)
    for _ in range(ROUNDS * (5 if path.suffix == ".rules" else 1)):
        text = damage(path.read_text(encoding="utf-8"), rng)
        (tmp_path / path.name).write_text(text, encoding="utf-8")  # to look at, should this fail
        for fault in use(edited(game, file, text), path.suffix == ".examples", rng):
            assert fault.hint and fault.place.line > 0 and fault.render()


def uses_in(node):
    """The names in a tree, but for those that it declares."""
    declares = (
        *(syntax.Field, syntax.Value, syntax.Routine, syntax.Trait, syntax.Moment, syntax.Group, syntax.Card),
        *(syntax.Kind, syntax.Let, syntax.Each, syntax.Roll, syntax.Record, syntax.Entry),
    )
    if isinstance(node, syntax.Name):
        yield node
    elif isinstance(node, list):
        for item in node:
            yield from uses_in(item)
    elif isinstance(node, syntax.Node):
        own = {"name", "members"} if isinstance(node, declares) else set()
        own |= {"label"} if isinstance(node, syntax.Pick | syntax.Menu | syntax.Branch) else set()
        own |= {"arguments"} if isinstance(node, syntax.Occasion | syntax.Permit) else set()
        for key, part in vars(node).items():
            if key == "target" and isinstance(node, syntax.Change) and isinstance(part, syntax.Call):
                part = part.name  # a trait's change names the value's parameters anew
            if key not in own:
                yield from uses_in(part)


def test_a_misspelt_name_is_reported_on_its_line_with_the_right_suggestion():
    rng, tries, misses = random.Random(SEED), 100 * ROUNDS, []
    texts = {path.as_posix(): path.read_text(encoding="utf-8") for path in shipped.games().values()}
    uses = [name for file, text in texts.items() for name in uses_in(parse(file, text, Report()))]
    for name in rng.choices(uses, k=tries):
        file, line, column, length, _ = name.place
        rows, slip = texts[file].split("\n"), name.text
        while re.search(rf"\b{slip}\b", texts[file]):
            slip = misspell(name.text, rng)
        rows[line - 1] = rows[line - 1][: column - 1] + slip + rows[line - 1][column - 1 + length :]
        faults = check(edited(file, file, "\n".join(rows)), examples=False).report.in_order()
        if not (len(faults) == 1 and faults[0].place.line == line and f"`{name.text}`" in faults[0].hint):
            misses.append(f"{Path(file).name}:{line}: {name.text} as {slip}: {Faults(faults)}")
    print(f"{tries - len(misses)} of {tries} slips got the right suggestion")
    assert len(misses) <= 0.05 * tries, "\n\n".join(misses)
