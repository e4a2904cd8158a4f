"""Play one game in Python and with the page's modules in Node, for the two to be compared."""

import json
import random
import subprocess
from pathlib import Path

from etchdsl.diagnostics import Report
from etchdsl.session import previews
from etchdsl.session.history import History, Setup
from etchdsl.session.narration import verdict
from etchdsl.session.session import Session
from etchdsl.web.page import Settings, contents

REPLAY = Path(__file__).with_name("web") / "replay.mjs"


class Unsaved:
    path = None

    def save(self, history):
        pass


def _counters(listed):
    return [[each.name, each.owner, each.text] for each in listed]


def _screen(session, previewed):
    change, seat = session.hand_over(), session.viewer
    view, menu = session.state.view(seat), session.menu
    screen = {
        "viewer": seat,
        "learnt": change and change.learnt,
        "passes": change and change.passes,
        "news": session.catch_up(),
        "phases": view.phases,
        "zones": [[c and [c.key, c.level, _counters(c.counters)] for c in zone.cards] for zone in view.zones],
        "counters": _counters(view.counters),
        "shown": [[label, getattr(thing, "key", thing)] for label, thing in view.shown],
        "in_force": view.in_force,
    }
    if not menu:
        return screen | {"verdict": verdict(session.history, seat), "story": session.story()}
    compared = previews.compared(menu) if previewed and 1 < len(menu.keys) == len(menu.shown.choices) else None
    return screen | {
        "prompt": menu.question.prompt,
        "entries": [[entry.key, entry.label] for entry in menu.shown.choices],
        "refusals": [[each.choice.label, each.reason] for each in menu.question.refusals],
        "in_a_play": session.is_in_a_play,
        "previews": compared and [[*compared.wordings[:2][-1].values()] if compared.wordings else [], compared.common],
    }


def in_python(game, seed, seats, most, previewing, options=None, undoing=0.03):
    """The people answer at random, and now and then undo. `previewing` is the share of menus with previews."""
    options = (options or {}) | ({"players": len(seats)} if "players" in game.options else {})
    session = Session(History(game, Setup(seed, 0, None, options, tuple(seats))), Unsaved(), shared_screen=True)
    dice, screens, turns = random.Random(seed), [], []
    while len(turns) < most and (not screens or "verdict" not in screens[-1]):
        session.play_bots()
        screens.append(_screen(session, dice.random() < previewing))
        turn = {"previewed": bool(screens[-1].get("previews")), "answer": None}
        if session.menu and session.history.stops() and dice.random() < undoing:
            turn["answer"] = "undo"
            session.undo()
        elif session.menu:
            choice = dice.choice(session.menu.shown.choices)
            turn["answer"] = choice.key
            session.answer(choice)
        turns.append(turn)
    play = {"setup": {"seed": seed, "options": options, "seats": seats}, "turns": turns}
    return play, json.loads(json.dumps(screens))


def in_node(game, plays, version="0" * 12):
    pack = contents(game, version, Settings({}), Report())
    given = json.dumps({"pack": pack, "plays": plays})
    done = subprocess.run(["node", REPLAY], input=given, capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def assert_alike(game, games):
    """`games` are as `in_python` gives them. Gives how many screens were compared."""
    plays, expected = zip(*games, strict=True)
    for play, screens, result in zip(plays, expected, in_node(game, plays), strict=True):
        for number, (ours, theirs) in enumerate(zip(screens, result["screens"], strict=True)):
            for name in ours:
                assert theirs.get(name) == ours[name], (play["setup"], number, name, ours[name], theirs.get(name))
    return sum(map(len, expected))
