"""Share a report's time among its questions, and play the games that answer them."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from etchdsl.bots import NAMES as BOTS
from etchdsl.bots.batches import CHOICES, LINES, RECORDS, Job, job_for
from etchdsl.game import Game
from etchdsl.game.game import Options
from etchdsl.playtest.inventory import Inventory, inventory
from etchdsl.playtest.replays import Fault
from etchdsl.playtest.report import weights
from etchdsl.playtest.report.runs import Run, playing
from etchdsl.playtest.report.weights import Weight
from etchdsl.playtest.weakening import weakenings
from etchdsl.playtest.workers import MANY, Workers, round_games

# A default report, in seconds of one core. With compiling and drawing, two cores take about four minutes.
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

    @property
    def bot(self) -> str:
        return self.main.job.bots[0]

    def runs(self) -> list[Run]:
        """All that were played with the cards as they stand, the main one first."""
        cells = (run for varied in self.varied for run in varied.runs.values())
        return list({id(run): run for run in (self.main, *self.by_bot.values(), *self.duels.values(), *cells)}.values())

    def faults(self) -> list[Fault]:
        found: dict[object, Fault] = {}
        for fault in (fault for run in self.runs() for fault in run.outcomes.faults()):
            found.setdefault((fault.diagnostic.place, fault.diagnostic.hint), fault)
        return list(found.values())

    def value_of(self, option: str) -> Value:
        return self.main.job.options.get(option, self.game.options[option].default)


def study(
    workers: Workers, game: Game, name: str, options: Options, seed: int, bot: str, engine: str, games: int | None
) -> Study:
    """`games` is the size of the main run. The other parts grow and shrink with it."""
    known, seats = inventory(game), game.players(options)
    rivals = known.rivals and seats > 1

    def job_of(bots: Sequence[str], given: Options = options) -> Job:
        return job_for(game, given, seed, bots, engine, RECORDS | CHOICES | LINES, games=10 * games if games else MANY)

    costs = {each: workers.seconds_a_game(job_of([each])) for each in BOTS}
    usual = round_games(MAIN_SECONDS / costs[bot], least=20, most=MOST_GAMES)
    games = games or usual

    def fitting(seconds: float, cost: float) -> int:
        return round_games(seconds * games / usual / cost, least=min(2, games), most=games)

    others = [each for each in BOTS if each != bot]
    share = SKILL_SECONDS / (2 if rivals else 1) / max(1, len([each for each in others if each != "random"]))
    duel_costs = {each: (costs[each] + (seats - 1) * costs[bot]) / seats for each in others if rivals}
    seatings = {(each,) * seats: costs[each] for each in others}
    seatings |= {(each, *[bot] * (seats - 1)): cost for each, cost in duel_costs.items()}
    sizes = {bots: fitting(share / 2 if bots[0] == "random" else share, cost) for bots, cost in seatings.items()}

    grids = _grids(game, options)
    now = {name: option.default for name, option in game.options.items()} | dict(options)
    cells = [dict(zip(grid, values, strict=True)) for grid in grids for values in product(*grid.values())]
    cells = [cell for cell in cells if len(cell) > 1 or now | cell != now]  # the main run serves for the others
    a_share = OPTION_SECONDS / max(1, sum(ALONE if len(cell) == 1 else 1 for cell in cells))
    a_cell = {1: fitting(a_share * ALONE, costs[bot]), 2: fitting(a_share, costs[bot])}  # by the number of options
    in_cells = sum(a_cell[len(cell)] for cell in cells)
    in_options = _option_cards(game)
    changes = {id: cuts for id, cuts in weakenings(game).items() if id not in in_options}
    spare = OPTION_SECONDS * games / usual - in_cells * costs[bot]
    to_weigh = max(0, WEIGHT_SECONDS * games / usual + spare) / costs[bot]
    expected = games + in_cells + min(to_weigh, games * (len(changes) + 2 * weights.FINALISTS) * bool(changes))

    with playing(workers, expected * costs[bot] + sum(sizes[bots] * seatings[bots] for bots in sizes)) as player:
        main = player.run(game, job_of([bot]), games, costs[bot])
        weighing = weights.plan(changes, main, rivals, to_weigh)
        weighed = weights.weigh(player, game, main, rivals, weighing, costs[bot])
        varied = [Varied(grid, {}) for grid in grids]
        for grid, runs in varied:
            for values in product(*grid.values()):
                cell = dict(zip(grid, values, strict=True))
                job = job_of([bot], {**options, **cell})
                runs[values] = player.run(game, job, a_cell[len(cell)], costs[bot]) if cell in cells else main
        seated = {bots: player.run(game, job_of(bots), sizes[bots], seatings[bots]) for bots in seatings}
    seated[main.job.bots] = main
    by_bot = {each: seated[(each,) * seats] for each in BOTS}
    duels = {each: seated[(each, *[bot] * (seats - 1))] for each in BOTS if rivals}

    towering = [weight for weight in weighed if weights.towers(weight, weighed, known, rivals)][:1]
    deals = {each: min(by_bot[each].games, max(2, weighing.fresh_deals)) for each in others}
    with playing(workers, len(towering) * sum(deals[each] * costs[each] for each in others), "Checking") as checker:
        reweighed = {
            card: {
                each: weights.weight_of(checker, game, by_bot[each], rivals, card, cuts, deals[each], costs[each])
                for each in others
            }
            for card, cuts, *_ in towering
        }
    played = player.played + checker.played
    return Study(game, name, known, rivals, main, by_bot, duels, varied, weighed, reweighed, list(changes), played)


def _grids(game: Game, options: Options) -> list[dict[str, list[Value]]]:
    """The two options with the most values make a grid, if it is small enough. Each of the others stands alone."""
    spans = {
        name: _few(option.values, options.get(name, option.default))
        for name, option in list(game.options.items())[:MOST_OPTIONS]
        if len(option.values) > 1
    }
    widest = sorted((name for name in spans if len(spans[name]) > 2), key=lambda name: -len(spans[name]))[:2]
    paired = len(widest) == 2 and len(spans[widest[0]]) * len(spans[widest[1]]) <= MOST_CELLS
    grid = {name: values for name, values in spans.items() if paired and name in widest}
    return [grid] * paired + [{name: values} for name, values in spans.items() if name not in grid]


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
