"""How well the bots play, as they ship and after the default learning. Each table yields its rows, headings first."""

import os
import re
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from etchdsl import shipped
from etchdsl.bots.batches import job_for, play, runner
from etchdsl.bots.learning.lore import Lore, lore_of
from etchdsl.bots.learning.school import LEARNT, UNTAUGHT, Manner, School
from etchdsl.game import Game, load
from etchdsl.game.options import Options
from etchdsl.playtest.estimates import deviations, rate
from etchdsl.playtest.teaching import trained

Row = tuple[str, ...]
HEADINGS = "game", "bot", "against", "games", "wins", "95% interval", "draws", "mean score", "CPU ms a game"
HINTED = "hints"  # as a rival: `quick`, with the lines in hints/GAME.rules


class Match(NamedTuple):
    game: str
    bot: str
    others: str  # the bot in the other seats. If it differs, `bot` takes each seat in turn
    games: int
    options: Options = {}


SHIPPED = [
    Match("etchinstone", "quick", "quick", 2000),
    Match("etchinstone", "strong", "strong", 200),
    Match("dungeon_combat", "quick", "quick", 1000),
    Match("ice_etin", "quick", "quick", 200),
    Match("eternia", "quick", HINTED, 400),
    Match("dragon_line", "quick", HINTED, 200),
    Match("duel", "quick", HINTED, 200),
    Match("deckbuilder", "quick", "money", 200, {"players": 2}),
    Match("deckbuilder", "quick", "money_and_sawmill", 200, {"players": 2}),
    Match("hearts", "quick", "random", 1000),
    Match("hearts", "strong", "random", 800),
]
UNTRAINED = [
    Match("etchinstone", "quick", "quick", 2000),
    Match("etchinstone", "strong", "strong", 600),
    Match("dungeon_combat", "quick", "quick", 1000),
    Match("ice_etin", "quick", "quick", 200),
    Match("eternia", "quick", HINTED, 400),
    Match("dragon_line", "quick", HINTED, 200),
    Match("duel", "quick", HINTED, 200),
    Match("deckbuilder", "quick", "money", 200, {"players": 2}),
    Match("deckbuilder", "quick", "money_and_sawmill", 100, {"players": 2}),
    Match("hanabi", "quick", "quick", 100, {"players": 2}),
]


def table(names: Sequence[str] = ()) -> Iterator[Row]:
    yield HEADINGS
    yield from (measure(load(match.game), match) for match in SHIPPED if not names or match.game in names)


def learning(names: Sequence[str] = ()) -> Iterator[Row]:
    yield *HEADINGS, "CPU seconds of learning"
    learnt: dict[str, tuple[Lore, float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder  # or the learning might be cached
        shutil.copytree(shipped.RULES, Path(folder, "rules"), ignore=shutil.ignore_patterns("*.bots"))
        shutil.copytree(shipped.RULES.parent / "cards", Path(folder, "cards"))
        for match in (match for match in UNTRAINED if not names or match.game in names):
            path = Path(folder, "rules", f"{match.game}.rules")
            path.write_text(re.sub(r"(?ms)^(# For the bots|bots ).*", "", path.read_text("utf-8")), "utf-8")
            game, start = load(path), time.process_time()
            if match.game not in learnt:
                learnt[match.game] = trained(2, game, match.options, None, False), time.process_time() - start
            lore, seconds = learnt[match.game]
            yield *measure(game, match, lore), f"{seconds:.0f}"


def measure(game: Game, match: Match, lore: Lore | None = None) -> Row:
    if match.others == HINTED:
        return _against_hints(match, lore or lore_of(game) or Lore())
    players = game.players(match.options)
    wins, draws, scores, seconds = 0, 0, [], 0.0
    seats = range(1 if match.bot == match.others else players)
    for seat in seats:
        bots = [match.bot if other == seat else match.others for other in range(players)]
        runner(job := job_for(game, match.options, bots=bots, games=10**6)._replace(lore=lore))
        start = time.process_time()
        batch = play(job, 0, match.games // len(seats))
        seconds += time.process_time() - start
        assert not batch.faults
        wins += sum(winners >> seat & 1 for winners in batch.winners)
        draws += sum(batch.drawn)
        scores += batch.scores[seat]
    margin = deviations() * statistics.stdev(scores) / len(scores) ** 0.5
    return _row(match, wins, draws, f"{statistics.mean(scores):.1f} ± {margin:.1f}", seconds)


def _against_hints(match: Match, lore: Lore) -> Row:
    """Only a school can seat both sorts of bot in one game."""
    school = School(load(Path(__file__).parent / "hints" / f"{match.game}.rules"), lore.prices, has_untaught=True)
    seated, start = school.seated([lore]), time.process_time()
    numbers = range(10**6, 10**6 + match.games)  # deals from which it has not learnt
    outcomes = [seated(Manner(LEARNT, UNTAUGHT), number).trails[0].outcome for number in numbers]
    return _row(match, outcomes.count(1), outcomes.count(0), "", time.process_time() - start)


def _row(match: Match, wins: int, draws: int, score: str, seconds: float) -> Row:
    _, low, high = rate(wins, match.games)
    return (
        " ".join([match.game, *(f"{name}={value}" for name, value in match.options.items())]),
        match.bot,
        "" if match.bot == match.others else match.others,
        f"{match.games:,}",
        f"{wins / match.games:.1%}",
        f"{low:.1%} to {high:.1%}",
        f"{draws / match.games:.0%}",
        score,
        f"{seconds / match.games * 1000:,.0f}",
    )
