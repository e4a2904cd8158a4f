"""A lowered game, and the cells and functions through which a host or a search kernel drives it.

Seats count from 0 here. The functions are:

    run(answer)        Play on to the next choice, horizon or end, and give the Status. The answer is one of MENU's.
                       NOTHING starts a fresh game, passes a horizon, or fills MENU again at a choice.
    guess(seat, seed, thorough)
                       Turn the state into one that the seat cannot tell from it, with a new SEED. The result depends
                       only on what the seat knows and on the seed given. Gives 0 if it is a rough guess, in which
                       the secrets that the rules keep may not fit the cards. Unless `thorough`, that is so for any.
    aim(seat)          The rules' `bots aim for` line. It exists if `Program.has_aim`.
"""

from enum import IntEnum, IntFlag

from etchdsl import limits
from etchdsl.machine.instructions import Function, Region, Space, Tag


class Status(IntEnum):
    FRESH = 0
    ASKING = 1
    HORIZON = 2
    OVER = 3
    PASSING = 4  # a place that a replay can start from. `run` never stops there


class Channel(IntFlag):
    """Kinds of NOTE. None of them changes the game."""

    RECORDS = 1  # `record` statements, and the end of the game
    CHOICES = 2  # phases, what was offered and chosen, and which traits acted
    TEXT = 4  # prompts, labels, refusals and narration
    READS = 8  # each figure read and each step of a value
    LINES = 16  # each statement reached
    SECRETS = 32  # no notes, but the masks that say who is in the dark. TEXT needs them
    DIARY = 64  # no notes, but what each seat is shown, for `guess` to play again. It needs SECRETS


def _state(start: int, size: int = 1) -> Region:
    return Region(Space.STATE, start, size)


def _scratch(start: int, size: int = 1) -> Region:
    return Region(Space.SCRATCH, start, size)


SEED = _state(0)
CHOICES = _state(1)  # how many have been asked
POSITION_START = 2  # two states are the same position if they agree from this cell on
STATUS = _state(2)
SEAT = _state(3)  # the acting player, who is the one asked
ASKED = _state(4)  # the site of the choice being asked, or of the game's ending
PLAYERS = _state(5)
WINNERS = _state(6)  # one bit a seat; the scores are in Program.scores
DRAWN = _state(7)
PHASE = _state(8)  # the innermost phase, by its place in Program.phases
QUEUE_USED = _state(9)  # the cells in use are the first Program.fixed_cells + QUEUE_USED; the rest are never read
STATE_START = 10

# Scratch cells 0 to 2 belong to the back ends.
FUEL = _scratch(3)
ANSWER = _scratch(4)  # carries run's answer down to the paused function
AUTO = _scratch(5)  # one bit for each seat that answers at random, without pausing
DICE = _scratch(6)  # the stream for those answers: DICE += 1, then answer (low half of mix(DICE, 0)) * size >> 32
BLIND = _scratch(7)  # 1 skips the grouping of unseen cards; such a state cannot be guessed at afterwards
STOP_AT_HORIZON = _scratch(8)  # 1 makes run give Status.HORIZON at the end of a phase of Plan.horizon
SURPRISE = _scratch(9)  # gains a seat's bit when it sees a card new to it, a hidden counter or a roll; never cleared
DARK = _scratch(10)  # with SECRETS, its low bits are the seats that could not have made the latest reads
UNFORESEEN = _scratch(11)  # the same for all reads since the last answer, but for those in texts
UNASKED = _scratch(12)  # with DIARY every choice pauses. This is then the place of its answer, or -1
STRATEGY = _scratch(13)  # above 0, it narrows the menus of one seat; see compiler/strategies.py
MENU_SIZE = _scratch(14)
MENU = _scratch(15, limits.MENU)  # the answers, which are never NOTHING; their order follows from what the seat knows
SCRATCH_START = MENU.start + MENU.size


class Program:
    """The functions, and the memories that they expect. Kernels may add functions and scratch regions."""

    def __init__(self) -> None:
        self.functions: dict[str, Function] = {}
        self.opening: list[int] = [0] * STATE_START  # a fresh state, before its seed and options are set
        self.table: list[int] = []
        self.opinions: list[tuple[str, Region]] = []  # what bots make of a type's cards: an equal part for each
        self.scratch_cells = SCRATCH_START
        self.card_cells: list[tuple[Region, Tag]] = []  # the state cells that a guess may change
        self.fixed_cells = 0
        self.position_cells = 0
        self.proven_cells = 0  # up to here lies what play has proved. The rest says who is in the dark about what
        self.to_play = Channel(0)  # those that must be on, with BLIND off, because the rules depend on them
        self.to_guess = Channel(0)  # and those that must have been on all game, before a `guess`
        self.scores = _state(0, 0)  # one a seat, once the game is over
        self.phases: list[str] = []
        self.rounds: dict[str, Region] = {}  # how far each counted loop that is paused has come
        self.has_aim = False
        self.has_horizon = False
        self.lowest_wins = False

    def add(self, function: Function) -> None:
        self.functions[function.name] = function

    def state(self, size: int = 1, initial: int = 0, tag: Tag | None = None) -> Region:
        region = _state(len(self.opening), size)
        self.opening += [initial] * size
        if tag:
            self.card_cells.append((region, tag))
        return region

    def scratch(self, size: int = 1) -> Region:
        self.scratch_cells += size
        return _scratch(self.scratch_cells - size, size)

    def constants(self, cells: list[int]) -> Region:
        self.table += cells
        return Region(Space.TABLE, len(self.table) - len(cells), len(cells))
