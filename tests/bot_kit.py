"""Let bots play a few lines of rules, compiled in haste."""

import textwrap

import etchdsl
from etchdsl.bots.batches import job_for, play
from etchdsl.machine.backend import Effort


def rules_of(folder, rules):
    (folder / "game.rules").write_text(textwrap.dedent(rules), encoding="utf-8")
    return etchdsl.load(folder / "game.rules")


def hasty(game, *names, **more):
    return job_for(game, bots=names or ["quick"], **more)._replace(effort=Effort.HASTY)


def games(game, count, *names, **more):
    return play(hasty(game, *names, **more), 0, count)
