"""Measure Etch beside its peers: python benchmarks/run.py. docs/performance.md gives the method."""

import platform
from pathlib import Path

import click
import ismcts
import pools
import speed
import strength


@click.command(help=__doc__)
@click.option(
    "--reference", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Etchinstone, built from C."
)
@click.option("--reference-data", type=click.Path(exists=True, file_okay=False), default=".", help="Its card tables.")
@click.option("--game", "names", multiple=True, help="Only this one, in the parts that list games.")
@click.argument(
    "parts",
    nargs=-1,
    type=click.Choice(["peers", "lockstep", "games", "pools", "cores", "edit", "memory", "bots", "learning", "ismcts"]),
)
def main(reference: Path | None, reference_data: str, names: tuple[str, ...], parts: tuple[str, ...]) -> None:
    yardstick = [str(reference.resolve()), "--data", reference_data] if reference else None
    tables = {
        "peers": lambda: speed.peers(yardstick, names),
        "lockstep": lambda: speed.in_lockstep(names),
        "games": speed.games,
        "pools": pools.table,
        "cores": speed.cores,
        "edit": speed.edit_to_result,
        "memory": speed.memory,
        "bots": lambda: strength.table(names),
        "learning": lambda: strength.learning(names),
        "ismcts": ismcts.table,
    }
    print(f"{platform.system()} on {platform.machine()}, Python {platform.python_version()}")
    for part in parts or tables:
        print()
        for number, row in enumerate(tables[part]()):
            print("| " + " | ".join(row) + " |" + ("" if number else "\n" + "|---" * len(row) + "|"), flush=True)


if __name__ == "__main__":
    main()
