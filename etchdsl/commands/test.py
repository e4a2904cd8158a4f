"""etch test: run a game's examples."""

from collections.abc import Sequence

import click

from etchdsl.commands.shared import changes_option, echo_json, game_argument, json_option, load, styled
from etchdsl.diagnostics import Place, printable


@click.command("test")
@game_argument
@changes_option
@click.option("--only", metavar="WORDS", default="", help="Run only the examples whose names hold these words.")
@click.option("--coverage", is_flag=True, help="List the rules and traits that no example reaches.")
@json_option
def command(game: str, changes: Sequence[str], only: str, coverage: bool, as_json: bool) -> None:
    """Run a game's examples, and show what was expected beside what happened.

    The examples stand in the rules file, or beside it in a file that ends in .examples. The exit status is 1 if one
    fails.

    \b
    Examples:
      etch test etchinstone
      etch test etchinstone --coverage
    """
    from etchdsl.examples import run_example, unreached

    loaded = load(game, changes=changes, examples=True)
    names = [name for name in loaded.examples if only.casefold() in name.casefold()]
    if only and not names:
        raise click.UsageError(f'no example has "{only}" in its name')
    reached: set[Place] = set()
    outcomes = [run_example(loaded, name, reached if coverage else None) for name in names]
    missed = unreached(loaded, reached) if coverage else []
    failed = sum(bool(outcome.failures) for outcome in outcomes)
    if as_json:
        results = [{"name": name, "failures": [f.render() for f in failures]} for name, failures in outcomes]
        lines = [{"file": place.file, "line": place.line, "in": owner} for place, owner in missed]
        echo_json({"passed": len(names) - failed, "failed": failed, "examples": results, "unreached": lines})
        raise SystemExit(1 if failed else 0)
    for name, failures in outcomes:
        mark = click.style("FAILED", fg="red") if failures else click.style("ok    ", fg="green")
        click.echo(f"{mark} {printable(name)}")
        for failure in failures:
            click.echo(f"\n{styled(failure)}\n")
    if coverage:
        click.echo("\nNo example reaches these lines:" if missed else "\nThe examples reach every rule and trait.")
    for place, owner in missed:
        source = loaded.report.source(place).strip()
        click.echo(printable(f"{place.file}:{place.line}: in {owner}: {source}"))
    if not names:
        click.echo('There are no examples yet. Write one that begins: example "Its name":')
    click.echo(f"\n{len(names) - failed} passed, {failed} failed")
    raise SystemExit(1 if failed else 0)
