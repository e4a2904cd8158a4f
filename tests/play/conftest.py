import functools
import gc
import itertools
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner
from doc_samples import ROOT
from shipped_games import shipped_game

import etchdsl
from etchdsl import shipped
from etchdsl.commands import main
from etchdsl.machine import interpreter
from etchdsl.session import saves, start
from etchdsl.terminal import screen
from etchdsl.terminal import start as terminal

RULES = """\
game "Duel" for 2 players

card Unit from "units.yaml":
    power: number
    tricks: list of Trick

the table has:
    deck: pile of Unit
    arena: line of Unit, visible

each Player has:
    hand: zone of Unit, visible to owner
    points: number

value might(unit: Unit) = unit.power
value strength = sum(might(unit) for each unit in arena)

in force: traits of arena

trait fierce(amount: number): Trick
    text "Has {amount} more might."
    increase might(this) by amount

phase game:
    each player in turn:
        put every Unit where remainder(it.power, 2) is remainder(position(player), 2) in hand
    repeat 2 times:
        each player in turn:
            play turn

phase turn:
    choose unit from hand "Send which unit?":
        require unit.power < 7 or count(arena) > 0 "The strongest may not go first."
    put unit in arena
    roll luck from 1 to 6 without looking
    increase points by might(unit) + luck
    record sent(player, unit, luck) "{player} sends {unit}, with might {might(unit)}."

show "Strength {strength}, of 20"
score points, highest wins
"""
UNITS = """\
- {id: ant, power: 1}
- {id: bee, power: 2}
- {id: cat, power: 3, tricks: [fierce 2]}
- {id: dog, power: 4}
- {id: elk, power: 5}
- {id: fox, power: 6}
- {id: gnu, power: 7}
"""


_compile_once = functools.cache(compile)


@pytest.fixture(autouse=True)
def thrift(monkeypatch):
    """The games here are near copies, so most of their code is the same. And drawing makes many short-lived objects."""
    monkeypatch.setattr(interpreter, "compile", _compile_once, raising=False)
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    yield
    gc.set_threshold(*usual)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(saves, "folder", lambda: tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "24")
    return tmp_path / "data"


@pytest.fixture
def duel(tmp_path):
    """Seat 1 holds the odd units, and seat 2 the even ones."""
    (tmp_path / "units.yaml").write_text(UNITS, encoding="utf-8")
    (tmp_path / "duel.rules").write_text(RULES, encoding="utf-8")
    return tmp_path / "duel.rules"


@pytest.fixture(scope="session")
def load():
    """Tests that start from the same files share one loaded game, which play never changes."""
    games = {}

    def loading(game, changes=(), examples=False):
        if not isinstance(game, str):
            return etchdsl.load(game, changes=changes, examples=examples)
        if game in shipped.games() and shipped.ROOT == ROOT and not (changes or examples):
            return shipped_game(game)
        files = [] if game in shipped.games() else [path for path in sorted(Path().glob("*.*")) if path.is_file()]
        key = (game, shipped.ROOT, tuple(changes), examples, *((path, path.read_bytes()) for path in files))
        if key not in games:
            games[key] = etchdsl.load(game, changes=changes, examples=examples)
        return games[key]

    return loading


@pytest.fixture
def play(monkeypatch, load):
    """Run `etch play`. An answer that is a function is called when its turn comes, as an edit between two answers."""
    monkeypatch.setattr(screen, "_ascii_only", lambda: False)
    monkeypatch.setattr(start, "load", load)
    ask = screen.Screen.ask

    def run(words, *answers, status=0):
        waiting = list(answers)

        def asking(self, *arguments):
            while waiting and callable(waiting[0]):
                waiting.pop(0)()
            del waiting[:1]
            return ask(self, *arguments)

        monkeypatch.setattr(screen.Screen, "ask", asking)
        typed = "".join(f"{answer}\n" for answer in answers if not callable(answer))
        words = shlex.split(words.replace("\\", "/"))  # a path on Windows
        result = CliRunner().invoke(main, ["play", *words], input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture
def edit():
    def editing(path, old, new):
        def apply():
            assert old in path.read_text()
            path.write_text(path.read_text().replace(old, new))

        return apply

    return editing


@pytest.fixture
def keyboard(play, monkeypatch):
    """Play as at a terminal. Gives what stood on the screen between one wipe and the next."""

    class Terminal(screen.Screen):
        typed = {}

        def __init__(self):
            super().__init__()
            self.interactive = True

        def ask(self, seat, *_):
            return next(self.typed[seat], "quit")

        def wait(self, words):
            self.say(words)
            return ""

        def wipe(self):
            self.say("<wiped>")

    def run(words, *answers, idle=None):
        """The `idle` seat always gives its first answer."""
        Terminal.typed = dict.fromkeys(range(10), iter(answers)) | {idle: itertools.repeat("1")}
        return [" ".join(page.split()) for page in play(words).split("<wiped>")]

    monkeypatch.setattr(terminal, "Screen", Terminal)
    return run
