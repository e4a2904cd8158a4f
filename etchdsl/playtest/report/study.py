"""Share a report's time among its questions, and play the games that answer them."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from etchdsl.bots import DEFAULT
from etchdsl.bots import NAMES as BOTS
from etchdsl.bots.batches import CHOICES, LINES, RECORDS, Job, job_for
from etchdsl.diagnostics import printable
from etchdsl.game import Game
from etchdsl.game.options import Options
from etchdsl.machine.backend import Effort
from etchdsl.playtest import tournament
from etchdsl.playtest.breakdown import Breakdown, shapes_of
from etchdsl.playtest.doubts import Doubts, doubts
from etchdsl.playtest.jackpots import scout
from etchdsl.playtest.progress import progress
from etchdsl.playtest.replays import replay_command
from etchdsl.playtest.report import weights
from etchdsl.playtest.report.factors import Factor, factors, figures_of, taking_orders, with_pressed
from etchdsl.playtest.report.inventory import Inventory, inventory
from etchdsl.playtest.report.runs import TICKS, Player, Run
from etchdsl.playtest.report.weights import Weight
from etchdsl.playtest.sizes import MANY, Deadline, round_games, seconds_a_game, seconds_to_compile
from etchdsl.playtest.totals import Fault, are_rivals
from etchdsl.playtest.tournament import Seating, Tournament
from etchdsl.playtest.wording import plain
from etchdsl.playtest.workers import Workers

# A default report, in seconds of one core. The cards get what the other parts and the compiling leave.
ALL_SECONDS, MAIN_SECONDS, OPTION_SECONDS, SKILL_SECONDS, STRATEGY_SECONDS = 440, 35, 60, 35, 30
CLAIM_RISK = 0.005  # for each of seats, skill, strategies, options, picks and losses. With the cards', 1 in 20
FIGURES_SHARE, MOST_FIGURES = 0.2, 500  # of the cards' time, for so many of their single figures
SECONDS_TO_LEND, SECONDS_A_LOAN = 3e-4, 1e-5  # for setting a game up
ENOUGH_WEIGHINGS = 7000  # games, times the seats that each weighs. They show a card that is 10 points off
SUPPLY_TIMES = 3  # as many are needed where cards are pressed on a seat, one at a time
ORDERS_TIMES = 1.3  # so much longer are such games than the trial ones, in which no seat has orders
HASTES, SOLO_HASTES = (2, 4, 6), (2,)  # to get that many. Alone, a hasty bot soon loses every game
MOST_WEIGHINGS = 50_000  # games
COMPILATIONS = 5  # plain ones, that take as long as those of a report
MOST_STRATEGIES = 3  # each pair must meet in both seatings
STRONG_TIMES = 30  # what the strong bot costs beside the quick one. A trial of it could take most of the time
FEWEST_GAMES, FEWEST_FOR_AN_OPTION = 10, 30  # a seating or an option that can afford fewer is left out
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
    weights: list[Weight]  # of whole cards, the best first
    figures: list[Weight]  # of their single figures
    haste: int  # of the bots that weighed them
    unweighed: dict[str, str]  # the other cards, each with the reason
    records: Breakdown  # of the main run
    tournament: Tournament | None
    played: int
    cut_short: str  # why some games were not played, if so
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
        return () if number is None else (printable(replay_command(self.name, job or self.main.job, number)),)

    def name_of(self, value: object) -> str:
        """A card's title, or any other value in words."""
        return self.game.naming.titles.get(str(value)) or plain(value)

    def value_of(self, option: str) -> Value:
        return self.main.job.options.get(option, self.game.options[option].default)


def study(
    workers: Workers, game: Game, name: str, asked: Job, games: int | None, stopping: Callable[[], bool]
) -> Study:
    """`games` is the size of the main run, and the other parts grow with it. Only a run without it has a deadline."""
    options, bot = asked.options, asked.bots[0]
    deadline, seats = Deadline(workers, math.inf if games else ALL_SECONDS), game.players(options)
    rivals, expected = are_rivals(game, seats), 10 * games if games else MANY
    cards, unweighed = factors(game, asked, rivals)
    has_supply = any(card.is_in_supply for card in cards)  # then most games are played under rules of their own

    def job_of(bots: Sequence[str], given: Options = options) -> Job:
        job = job_for(game, given, asked.seed, bots, asked.engine, RECORDS | CHOICES | LINES, expected)
        is_brief = has_supply or (job.is_random and bot != "random")
        return job._replace(effort=min(job.effort, Effort.PLAIN) if is_brief else job.effort).taught_as(asked)

    job = job_of([bot])
    cost = seconds_a_game(workers, job)
    usual = round_games(MAIN_SECONDS / cost, least=20, most=MOST_GAMES)
    games = games or usual
    scale = games / usual

    def fitting(seconds: float, a_game: float) -> int:
        return round_games(seconds * scale / a_game, least=min(2, games), most=games)

    # Each seating has its number of games and their cost.
    quick = cost if bot not in ("random", "strong") else seconds_a_game(workers, job_of([DEFAULT]))
    costs = {"random": min(cost, quick), "strong": STRONG_TIMES * quick, bot: cost}
    tried = list(dict.fromkeys([*BOTS, bot]))  # the main one may be a strategy
    duel_seats = {each: (each, *[bot] * (seats - 1)) for each in tried} if rivals else {}
    players = list(dict.fromkeys([*list(game.rules.strategies)[:MOST_STRATEGIES], bot]))
    matches = tournament.seatings(players, seats, rivals) if players[1:] else []
    skill = [*duel_seats.values(), *((each,) * seats for each in tried)]
    seatings = {}
    for seconds, part in (SKILL_SECONDS, skill), (STRATEGY_SECONDS, matches):
        for bots, share in _shares([bots for bots in part if bots != job.bots]).items():
            a_game = sum(costs.get(each, quick) for each in bots) / seats
            if (size := fitting(seconds * share, a_game)) >= min(FEWEST_GAMES, games):
                seatings[bots] = size, a_game

    # Options: the main run serves for a lone option's present value.
    grids = _grids(game, options)
    now = {name: option.default for name, option in game.options.items()} | dict(options)
    cells = [cell for grid in grids for cell in _cells(grid) if len(cell) > 1 or now | cell != now]
    a_share = OPTION_SECONDS / max(1, sum(ALONE if len(cell) == 1 else 1 for cell in cells))
    a_cell = {1: fitting(a_share * ALONE, cost), 2: fitting(a_share, cost)}
    grids = [grid for grid in grids if a_cell[len(grid)] >= min(FEWEST_FOR_AN_OPTION, games)]
    cells = [cell for cell in cells if any(cell.keys() == grid.keys() for grid in grids)]

    # Cards: they get the time that is left.
    figures = [figure for card in cards for figure in figures_of(game, card)]
    spent = (games + sum(a_cell[len(cell)] for cell in cells)) * cost + sum(map(math.prod, seatings.values()))
    compiling = 2 * (COMPILATIONS + 2 * has_supply) * seconds_to_compile(game)  # the second core waits
    left = max((ALL_SECONDS - compiling) * scale - spent, ALL_SECONDS * scale / 3)
    hastes = HASTES if rivals else SOLO_HASTES
    hasty = weights.listening(job, cards)._replace(effort=job_for(game, options, bots=[bot], games=expected).effort)
    ordered = taking_orders(game, hasty, with_pressed(cards))
    haste, a_weighing = _haste(workers, ordered, cards, left / min(1, scale), hastes)
    hasty, a_weighing = hasty._replace(haste=haste), a_weighing * (ORDERS_TIMES if has_supply else 1)
    weighings = min(int(left / a_weighing), round(MOST_WEIGHINGS * scale)) if cards else 0
    for_figures = int(FIGURES_SHARE * weighings) if figures else 0

    # What matters most comes first, in case the rest is cut off.
    records, planned = Breakdown(shapes_of(game), rivals), spent + weighings * a_weighing
    with progress(round(planned * TICKS), in_games=False) as advance:
        player = Player(workers, game, planned, deadline, stopping, advance)
        if not (main := player.run(job, games, cost, records)):
            raise KeyboardInterrupt
        doubted = doubts(workers, game, [main], try_them=not player.cut_short and not player.must_stop)
        if not player.must_stop:
            scout(workers, game, main)
        in_reach = [card for card in cards if not card.is_in_supply or main.counts.of("had", card.card).games]
        weighed = weights.weigh(player, hasty, in_reach, weighings - for_figures, a_weighing)
        sizes = {weight.factor.card: abs(weight.worth.value) for weight in weighed}
        figures = sorted((each for each in figures if each.card in sizes), key=lambda each: -sizes[each.card])
        known = {weight.factor.card for weight in weighed if weight.stands_out}
        in_parts = weights.weigh(player, hasty, figures[:MOST_FIGURES], for_figures, a_weighing, known)
        varied = []
        for grid in grids:
            runs: dict[tuple[Value, ...], Run] = {}
            for cell in _cells(grid):
                run = player.run(job_of([bot], {**options, **cell}), a_cell[len(cell)], cost) if cell in cells else main
                runs |= {tuple(cell.values()): run} if run else {}
            varied += [Varied(grid, runs)] if len(runs) == len(_cells(grid)) else []
        seated = {job.bots: main}
        for bots, (size, a_game) in sorted(seatings.items(), key=lambda seating: seating[1][1]):
            if run := player.run(job_of(bots), size, a_game):
                seated[bots] = run
    reason = "as too few games bore on them" if player.cut_short else "as too few finished games offered them to a seat"
    unweighed |= {factor.card: reason for factor in cards if factor.card not in sizes}
    is_played_out = matches and all(bots in seated for bots in matches)
    return Study(
        game=game,
        name=name,
        inventory=inventory(game),
        rivals=rivals,
        main=main,
        by_bot={each: seated[(each,) * seats] for each in tried if (each,) * seats in seated},
        duels={each: seated[bots] for each, bots in duel_seats.items() if bots in seated},
        varied=varied,
        weights=sorted(weighed, key=lambda weight: -weight.worth.value),
        figures=in_parts,
        haste=haste,
        unweighed=unweighed,
        records=records,
        tournament=tournament.judge(players, seated, rivals, CLAIM_RISK) if is_played_out else None,
        played=player.played,
        cut_short="" if not player.cut_short else "it was stopped" if stopping() else "its time ran out",
        doubts=doubted,
    )


def _haste(workers: Workers, job: Job, cards: list[Factor], seconds: float, hastes: Sequence[int]) -> tuple[int, float]:
    """The least that gives games enough to weigh the cards, and what such a game costs."""
    seats = max((len(card.copies) for card in cards), default=1)
    lending = SECONDS_TO_LEND + SECONDS_A_LOAN * seats * len(cards)
    enough = ENOUGH_WEIGHINGS * (SUPPLY_TIMES if any(card.is_in_supply for card in cards) else 1)
    least, cost = 0, lending + seconds_a_game(workers, job)
    for haste in hastes:
        is_short = cards and seats * seconds / cost < enough
        if is_short and (less := lending + seconds_a_game(workers, job._replace(haste=haste))) < 0.75 * cost:
            least, cost = haste, less
    return least, cost


def _shares(seatings: Sequence[Seating]) -> dict[Seating, float]:
    """Of their time. The strong bot needs the most."""
    parts = {bots: 1 if "strong" in bots else 0.3 for bots in seatings}
    return {bots: part / sum(parts.values()) for bots, part in parts.items()}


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
