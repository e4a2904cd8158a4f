"""How well the bots play. It yields the rows of a table, headings first."""

import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from etchdsl import shipped
from etchdsl.bots.batches import job_for, play, runner
from etchdsl.game import Game, load
from etchdsl.playtest.estimates import deviations, rate
from etchdsl.playtest.teaching import taught

NO_HINTS = "etchinstone, without hints"


class Match(NamedTuple):
    game: str
    bot: str
    others: str  # the bot in the other seats. If it differs, `bot` takes each seat in turn
    games: int


MATCHES = [
    Match("etchinstone", "random", "random", 10_000),
    Match("etchinstone", "quick", "quick", 1000),
    Match("etchinstone", "strong", "strong", 300),
    Match(NO_HINTS, "quick", "quick", 600),
    Match("eternia", "quick", "random", 200),
    Match("eternia", "strong", "quick", 300),
    Match("dragon_line", "quick", "random", 400),
    Match("dragon_line", "strong", "quick", 200),
    Match("hearts", "quick", "random", 1000),
    Match("hearts", "strong", "random", 800),
    Match("ice_etin", "random", "random", 10_000),
    Match("ice_etin", "quick", "quick", 400),
    Match("ice_etin", "strong", "strong", 100),
    Match("dungeon_combat", "random", "random", 10_000),
    Match("dungeon_combat", "quick", "quick", 600),
    Match("dungeon_combat", "strong", "strong", 200),
]


def table() -> Iterator[tuple[str, ...]]:
    yield "game", "bot", "against", "games", "wins", "95% interval", "draws", "mean score", "CPU ms a game"
    yield from map(measure, MATCHES)


def measure(match: Match) -> tuple[str, ...]:
    game = _without_hints("etchinstone") if match.game == NO_HINTS else load(match.game)
    seats = range(1 if match.bot == match.others else game.players())
    wins, draws, scores, seconds = 0, 0, [], 0.0
    for seat in seats:
        bots = [match.bot if other == seat else match.others for other in range(game.players())]
        (job,) = taught(2, [(game, job_for(game, bots=bots, games=10**6))])
        runner(job)
        start = time.process_time()
        batch = play(job, 0, match.games // len(seats))
        seconds += time.process_time() - start
        assert not batch.faults
        wins += sum(winners >> seat & 1 for winners in batch.winners)
        draws += sum(batch.drawn)
        scores += batch.scores[seat]
    games = len(scores)
    _, low, high = rate(wins, games)
    return (
        match.game,
        match.bot,
        match.others if len(seats) > 1 else "",
        f"{games:,}",
        f"{wins / games:.1%}",
        f"{low:.1%} to {high:.1%}",
        f"{draws / games:.0%}",
        f"{statistics.mean(scores):.1f} ± {deviations() * statistics.stdev(scores) / games**0.5:.1f}",
        f"{seconds / games * 1000:,.{3 if match.bot == 'random' else 0}f}",
    )


def _without_hints(name: str) -> Game:
    path = shipped.games()[name]
    lines = path.read_text(encoding="utf-8").splitlines()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(path.parent.parent / "cards", Path(folder, "cards"))
        bare = Path(folder, "rules", path.name)
        bare.parent.mkdir()
        bare.write_text("\n".join(line for line in lines if not line.startswith("bots ")), "utf-8")
        return load(bare)
