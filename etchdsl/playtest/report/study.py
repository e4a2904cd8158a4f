"""Share a report's time among its questions, and play the games that answer them."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from etchdsl.bots import NAMES as BOTS
from etchdsl.bots.batches import CHOICES, LINES, RECORDS, Job, job_for
from etchdsl.diagnostics import printable
from etchdsl.game import Game
from etchdsl.game.options import Options
from etchdsl.playtest.doubts import Doubts, doubts
from etchdsl.playtest.replays import replay_command
from etchdsl.playtest.report import weights
from etchdsl.playtest.report.inventory import Inventory, inventory
from etchdsl.playtest.report.runs import Run, playing
from etchdsl.playtest.report.weakening import weakenings
from etchdsl.playtest.report.weights import Weight
from etchdsl.playtest.sizes import MANY, round_games, seconds_a_game
from etchdsl.playtest.totals import Fault
from etchdsl.playtest.wording import plain
from etchdsl.playtest.workers import Workers

# A default report, in seconds of one core. With compiling and drawing, two cores take about four
# minutes.
MAIN_SECONDS, OPTION_SECONDS, SKILL_SECONDS, WEIGHT_SECONDS = 40, 125, 70, 155
ALONE = 4  # a value that stands alone gets the games of this many cells of the grid, whose rows pool theirs
MOST_GAMES = 5_000  # in the main run of a default report
MOST_VALUES, MOST_CELLS, MOST_OPTIONS = 8, 48, 12  # of one option; of the grid; and options in all

Value = int | bool | str


class Varied(NamedTuple):
    """One option at each of its values, or two as a grid, all on the same deals."""

    values: dict[str, list[Value]]
    runs: dict[tuple[Value, ...], Run]


class Study(NamedTuple):
    game: Game
    name: str  # as `etch play` takes it
    inventory: Inventory
    rivals: bool
    main: Run
    by_bot: dict[str, Run]  # every seat played by one bot; the main run is among them
    duels: dict[str, Run]  # seat 1 played by each bot, against the main bot
    varied: list[Varied]
    weights: list[Weight]
    reweighed: dict[str, dict[str, Weight]]  # by card and bot, for the cards that tower over the rest
    weighable: list[str]  # the cards that have something to lose
    played: int
    doubts: Doubts

    @property
    def bot(self) -> str:
        return self.main.job.bots[0]

    def runs(self) -> list[Run]:
        """All that were played with the cards as they stand, the main one first."""
        cells = (run for varied in self.varied for run in varied.runs.values())
        return list(dict.fromkeys([self.main, *self.by_bot.values(), *self.duels.values(), *cells]))

    def faults(self) -> list[Fault]:
        """Each as the first run met it. The runs share their deals, so their counts do not add up."""
        found: dict[object, Fault] = {}
        for run in self.runs():
            for fault in run.faults:
                found.setdefault(fault.cause, fault)
        return list(found.values())

    def opens(self, number: int | None, job: Job | None = None) -> tuple[str, ...]:
        """The command that opens a game, of the main run unless a job is given."""
        if number is None:
            return ()
        return (printable(replay_command(self.name, job or self.main.job, number)),)

    def name_of(self, value: object) -> str:
        """A card's title, or any other value in words."""
        card = self.inventory.cards.get(str(value))
        return card.title if card else plain(value)

    def value_of(self, option: str) -> Value:
        return self.main.job.options.get(option, self.game.options[option].default)


def study(
    workers: Workers, game: Game, name: str, options: Options, seed: int, bot: str, engine: str, games: int | None
) -> Study:
    """`games` is the size of the main run. The other parts grow and shrink with it."""
    known, seats = inventory(game), game.players(options)
    rivals = known.rivals and seats > 1

    def job_of(bots: Sequence[str], given: Options = options) -> Job:
        expected = 10 * games if games else MANY
        return job_for(game, given, seed, bots, engine, RECORDS | CHOICES | LINES, expected)

    tried = list(dict.fromkeys([*BOTS, bot]))  # the main one may be a strategy
    costs = {each: seconds_a_game(workers, job_of([each])) for each in tried}
    usual = round_games(MAIN_SECONDS / costs[bot], least=20, most=MOST_GAMES)
    games = games or usual

    def fitting(seconds: float, cost: float) -> int:
        return round_games(seconds * games / usual / cost, least=min(2, games), most=games)

    # Skill: each other bot plays in every seat, and among rivals also in seat 1 alone.
    others = [each for each in BOTS if each != bot]
    seatings = {(each,) * seats: costs[each] for each in others}
    duel_seats = {each: (each, *[bot] * (seats - 1)) for each in tried} if rivals else {}
    for each in duel_seats:
        if each != bot:
            seatings[duel_seats[each]] = (costs[each] + (seats - 1) * costs[bot]) / seats
    searching = [each for each in others if each != "random"]
    share = SKILL_SECONDS / (2 if rivals else 1) / max(1, len(searching))
    sizes = {}
    for bots, cost in seatings.items():
        sizes[bots] = fitting(share / 2 if bots[0] == "random" else share, cost)

    # Options: the main run serves for a lone option's present value.
    grids = _grids(game, options)
    now = {name: option.default for name, option in game.options.items()} | dict(options)
    cells = [cell for grid in grids for cell in _cells(grid) if len(cell) > 1 or now | cell != now]
    a_share = OPTION_SECONDS / max(1, sum(ALONE if len(cell) == 1 else 1 for cell in cells))
    a_cell = {1: fitting(a_share * ALONE, costs[bot]), 2: fitting(a_share, costs[bot])}
    in_cells = sum(a_cell[len(cell)] for cell in cells)

    # Weights: they also get the time that the options leave.
    in_options = _option_cards(game)
    changes = {id: cuts for id, cuts in weakenings(game).items() if id not in in_options}
    spare = OPTION_SECONDS * games / usual - in_cells * costs[bot]
    to_weigh = max(0, WEIGHT_SECONDS * games / usual + spare) / costs[bot]
    most_weighed = games * (len(changes) + 2 * weights.FINALISTS) if changes else 0

    seconds = (games + in_cells + min(to_weigh, most_weighed)) * costs[bot]
    seconds += sum(sizes[bots] * cost for bots, cost in seatings.items())
    with playing(workers, seconds) as player:
        main = player.run(game, job_of([bot]), games, costs[bot])
        doubted = doubts(workers, game, [main])
        weighing = weights.plan(changes, main, rivals, to_weigh)
        weighed = weights.weigh(player, game, main, rivals, weighing, costs[bot])
        varied = [Varied(grid, {}) for grid in grids]
        for grid, runs in varied:
            for cell in _cells(grid):
                run = main
                if cell in cells:
                    job = job_of([bot], {**options, **cell})
                    run = player.run(game, job, a_cell[len(cell)], costs[bot])
                runs[tuple(cell.values())] = run
        seated = {main.job.bots: main}
        for bots, cost in seatings.items():
            seated[bots] = player.run(game, job_of(bots), sizes[bots], cost)
    by_bot = {each: seated[(each,) * seats] for each in tried}
    duels = {each: seated[bots] for each, bots in duel_seats.items()}

    # The other bots give their opinion on the heaviest card, if it towers.
    reweighed, played = {}, player.played
    for card, cuts, *_ in weights.towering(weighed, known, rivals)[:1]:
        deals = {each: min(by_bot[each].games, max(2, weighing.fresh_deals)) for each in others}
        with playing(workers, sum(deals[each] * costs[each] for each in others), "Checking") as player:
            reweighed[card] = {
                each: weights.weight_of(player, game, by_bot[each], rivals, card, cuts, deals[each], costs[each])
                for each in others
            }
        played += player.played
    return Study(
        game, name, known, rivals, main, by_bot, duels, varied, weighed, reweighed, list(changes), played, doubted
    )


def _cells(grid: dict[str, list[Value]]) -> list[dict[str, Value]]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def _grids(game: Game, options: Options) -> list[dict[str, list[Value]]]:
    """The two options with the most values make a grid, if it is small enough. Each of the others stands alone."""
    spans = {
        name: _few(option.values, options.get(name, option.default))
        for name, option in list(game.options.items())[:MOST_OPTIONS]
        if len(option.values) > 1
    }
    wide = [name for name in spans if len(spans[name]) > 2]
    widest = sorted(wide, key=lambda name: -len(spans[name]))[:2]
    if len(widest) < 2 or len(spans[widest[0]]) * len(spans[widest[1]]) > MOST_CELLS:
        return [{name: values} for name, values in spans.items()]
    grid = {name: values for name, values in spans.items() if name in widest}
    return [grid, *({name: values} for name, values in spans.items() if name not in grid)]


def _few(values: list[Value], now: Value) -> list[Value]:
    """Numbers are thinned out evenly; each named value is its own case."""
    if len(values) <= MOST_VALUES or not isinstance(now, int):
        return [value for at, value in enumerate(values) if at < MOST_CELLS or value == now]
    places = {round(step * (len(values) - 1) / (MOST_VALUES - 2)) for step in range(MOST_VALUES - 1)}
    return [value for at, value in enumerate(values) if at in places or value == now]


def _option_cards(game: Game) -> set[Value]:
    """The options show what these weigh."""
    typed = (name for name, counter in game.rules.options.items() if counter.type.name in game.cards.by_type)
    return {value for name in typed for value in game.options[name].values}
