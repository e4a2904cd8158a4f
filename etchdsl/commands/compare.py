"""etch compare: play two versions of a game on the same deals."""

from typing import Any

import click

from etchdsl.commands import shared


@click.command("compare")
@click.argument("before", shell_complete=shared.complete_game)
@click.argument("after", required=False, shell_complete=shared.complete_game)
@shared.playtest_options("How many deals to play both ways.  [default: about a minute's worth on two cores]")
@shared.seat_option
def command(before: str, after: str | None, games: int | None, seat: int, **given: Any) -> None:
    """Find out what a change did to a game.

    Bots play both versions on the same deals, and the win rate comes out higher, lower, or too close to tell.
    BEFORE and AFTER are each a game, GAME@REVISION for a git revision of it, or a bare revision of the other.
    --set changes only the later version. With one game and no --set, it is compared with its last commit.

    \b
    Examples:
      etch compare etchinstone --set rodving.enemy_tiers.2.damage=21
      etch compare old/duel.rules duel.rules
      etch compare HEAD~3 duel.rules
    """
    from etchdsl.playtest import comparison_text
    from etchdsl.playtest.comparison import compare, jobs_for
    from etchdsl.playtest.doubts import doubts
    from etchdsl.playtest.teaching import taught
    from etchdsl.playtest.totals import check_seat
    from etchdsl.playtest.versions import versions
    from etchdsl.playtest.workers import open_workers

    flags = shared.Playtest(**given)
    earlier, later = versions(before, after, flags.changes)
    shared.echo_caution(later.game, later.name)
    both = jobs_for(earlier.game, later.game, flags.options, flags.seed, flags.bots, flags.engine, games)
    check_seat(both[0], seat)
    with open_workers(flags.jobs, flags.cluster) as workers:
        if not flags.as_json:
            click.echo("\n".join(comparison_text.differences(earlier, later)))
        was, now = taught(flags.jobs, [(earlier.game, both[0]), (later.game, both[1])])
        comparison = compare(workers, (earlier.game, later.game), (was, now), games, seat)
        sides = ("Before", earlier, comparison.before), ("After", later, comparison.after)
        doubted = [
            f"{side} the change: {doubt}"
            for side, version, run in sides
            for doubt in doubts(workers, version.game, [run]).said
        ]
    if flags.as_json:
        shared.echo_json(comparison_text.summary(comparison, earlier, later) | {"doubts": doubted})
    else:
        click.echo("\n".join(comparison_text.result(comparison, earlier, later)).rstrip())
    shared.echo_doubts(doubted, aside=flags.as_json)
    for version, run in ((earlier, comparison.before), (later, comparison.after)):
        shared.echo_faults(run.faults, version.name, version.revision)
    raise SystemExit(1 if comparison.pairs < comparison.before.games else 0)
