"""Small games whose true win rates can be worked out by hand."""

import json

from click.testing import CliRunner

from etchdsl.commands import main

# The player rolls from 1 to 20, and wins on the wall's `gap` or above, or on its `lucky` number. So with a gap of G
# and a lucky number below it, the win rate is (22 - G) / 20, whichever number is the lucky one.
LEAP = """\
game "Leap" for 1 player

card Wall from "walls.yaml":
    gap: number
    lucky: number
    width: number

option shoes: number = 0, at least 0, at most 3

phase game:
    choose "Which foot?":
        "Left"
        "Right"
    roll leap from 1 to 20
    if leap + shoes >= wall.gap or leap is wall.lucky:
        win "You clear it."
    if 60 / wall.width > 0 and leap > 5:
        lose "You fall short."
    lose "You trip."

score 3 if won else 0
"""
WALLS = "- {id: wall, name: Wall, gap: 12, lucky: 7, width: 1}\n"


def leap(folder, rules=LEAP, walls=WALLS):
    folder.mkdir(exist_ok=True)
    (folder / "walls.yaml").write_text(walls)
    (folder / "leap.rules").write_text(rules)
    return (folder / "leap.rules").as_posix()


def etch(*words, status=0):
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def as_json(*words):
    return json.loads(etch(*words, "--json").stdout)


def prose(result):
    return " ".join(result.output.split())
