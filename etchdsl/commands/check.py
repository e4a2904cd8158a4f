"""etch check: report every fault in a game's rules and cards."""

import json
import os
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from etchdsl.commands.shared import changes_option, echo_json, game_argument, json_option, styled
from etchdsl.diagnostics import Diagnostic, Faults, counted, printable
from etchdsl.sources import Sources

if TYPE_CHECKING:
    from etchdsl.game.loading import Checked


@click.command("check")
@game_argument
@changes_option
@click.option("--watch", is_flag=True, help="Check again whenever one of the game's files is saved.")
@click.option("--dump", is_flag=True, help="Write the compiled program out, for those who work on Etch.")
@json_option
def command(game: str, changes: Sequence[str], watch: bool, dump: bool, as_json: bool) -> None:
    """Find the faults in a game's rules and cards.

    Each fault has its file, line and column, and a hint on how to mend it. The exit status is 1 if there is an
    error; warnings leave it at 0. With --watch, --json writes one line for each check.

    \b
    Examples:
      etch check etchinstone
      etch check my_game/my_game.rules --watch
    """
    from etchdsl.game.loading import locate

    if dump:
        from etchdsl.game import load

        click.echo(printable(load(game, changes=changes).dump()))
        return
    if not watch:
        checked = _check(locate(game), changes)
        if as_json:
            echo_json(_data(checked))
        else:
            _tell(checked)
        raise SystemExit(1 if checked.report.failed else 0)
    for fresh in _on_every_save(locate(game)):
        checked = _check(fresh, changes)
        if as_json:
            click.echo(json.dumps(_data(checked)))
        else:
            click.clear()
            _tell(checked)
        click.echo(f"Checked at {time.strftime('%H:%M:%S')}. Waiting for a save; Ctrl-C stops.", err=True)


def _check(sources: Sources, changes: Sequence[str]) -> "Checked":
    """The rules, the cards, and what the bots have learnt."""
    from etchdsl.game.loading import check, find_learnt

    checked = check(sources, changes, build=True)
    if checked.rules and (learnt := find_learnt(checked.rules, sources)):
        from etchdsl.bots.learning import lore

        try:
            lore.read(sources.files[learnt], learnt)
        except Faults as faults:
            checked.report.diagnostics += faults.diagnostics
    return checked


def _tell(checked: "Checked") -> None:
    diagnostics = checked.report.in_order()
    for diagnostic in diagnostics:
        click.echo(styled(diagnostic) + "\n")
    for note in checked.notes:
        click.echo(printable(note))
    counts = Counter(each.severity for each in diagnostics)
    found = " and ".join(counted(counts[kind], kind) for kind in ("error", "warning") if counts[kind])
    colour = "red" if counts["error"] else "yellow" if found else "green"
    click.secho(f"Found {found or 'no faults'}.", fg=colour, bold=True)


def _data(checked: "Checked") -> dict[str, Any]:
    faults = [_fault(diagnostic) for diagnostic in checked.report.in_order()]
    return {"ok": not checked.report.failed, "faults": faults, "read": list(checked.notes)}


def _fault(diagnostic: Diagnostic) -> dict[str, Any]:
    notes = [_fault(note) for note in diagnostic.notes]
    fields = diagnostic.place._asdict() | diagnostic._asdict() | {"notes": notes}
    del fields["place"], fields["replacement"], fields["sort"]
    return fields


def _on_every_save(sources: Sources) -> Iterator[Sources]:
    """Yields fresh sources for the caller to read: at once, and then whenever they would read differently."""
    import watchfiles

    while True:
        sources = Sources(sources.main, library=sources.library)
        yield sources
        # Folders are watched, since many editors save by putting a new file in the old one's
        # place. The timeout covers a save made before the watch began, a folder not made yet, and
        # shared drives that send no events.
        parents = {Path(name).parent for name in sources.wanted}
        folders = set(filter(os.path.isdir, parents)) or {Path()}
        for _ in watchfiles.watch(*folders, recursive=False, rust_timeout=1000, yield_on_timeout=True):
            if _changed(sources):
                break


def _changed(sources: Sources) -> bool:
    now = Sources(sources.main)
    return {name: now.files[name] for name in sources.wanted if now.exists(name)} != sources.files
