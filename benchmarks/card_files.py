"""How the time to read cards grows with their number. Run: python benchmarks/card_files.py"""

import gc
import tempfile
import time
from pathlib import Path

from etchdsl.cards.export import export_files
from etchdsl.cards.reading import read_cards
from etchdsl.diagnostics import Report
from etchdsl.game import load
from etchdsl.sources import Bundle, Sources

RULES = """game "Many" for 1 player
kind Color: red, blue
group Strike:
    power: number
    color: Color
card Unit from "units.yaml":
    hp: number
    color: Color
    strikes: list of Strike
phase game:
    say "Ready."
"""


def seconds(count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "many.rules").write_text(RULES)
        cards = (f"- id: unit_{n}\n  hp: {n}\n  color: red\n  strikes: [1 red, 2 blue]\n" for n in range(count))
        Path(folder, "units.yaml").write_text("".join(cards))
        game = load(str(Path(folder, "many.rules")))
    times = {}
    for format in ("yaml", "csv", "xlsx"):
        files, (exported,) = export_files(game.schema, game.cards, format)
        game.schema.card_types["Unit"].sources[0].file = exported.file
        start = time.process_time()
        read = read_cards(game.schema, Sources.from_bundle(Bundle("", "", files)), Report())
        times[format] = time.process_time() - start
        assert len(read.by_type["Unit"]) == count
    return times


if __name__ == "__main__":
    gc.set_threshold(700_000)  # as the command does
    few, many = seconds(1_000), seconds(10_000)
    for format in few:
        ratio = many[format] / few[format]
        print(f"{format}: 1,000 cards in {few[format]:.2f} s of CPU, 10,000 in {many[format]:.2f} s, ratio {ratio:.1f}")
