"""A game played through the session alone, as any front end would."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from etchdsl import shipped
from etchdsl.diagnostics import UsageFault
from etchdsl.game.phrases import Span, clauses
from etchdsl.session import narration, previews, start

BOTH = start.Request("duel.rules", seed=1, seats=["human"], save=Path("s"))


def answer(session, *names):
    """Gives what the next viewer is told."""
    for name in names:
        session.catch_up()
        session.take_line(name)
        session.play_bots()
    return session.catch_up()


def labels(session):
    return [entry.label for entry in session.menu.keys.values()]


def test_play_undo_save_resume_and_reload(duel, edit):
    session = start.begin(BOTH)
    assert (session.viewer, labels(session)) == (1, ["Ant", "Cat", "Elk"])
    assert answer(session, "cat") == ["Player 1 sends Cat, with might 5."]
    assert (session.viewer, labels(session)) == (2, ["Bee", "Dog", "Fox"])
    answer(session, "dog", "ant")
    session.undo()
    assert session.take_notices() == ["Took back 1 choice. That goes past a reveal, which the save notes."]
    assert session.close() == "etch play --resume s"

    session = start.resume(Path("s"), start.Request())
    assert session.take_notices() == ["Duel, resumed after 2 choices."]
    assert labels(session) == ["Ant", "Elk", "Gnu"]
    session.redo()
    assert session.state.view(0).shown == [("", "Strength 10, of 20")]

    edit(duel.with_name("units.yaml"), "fierce 2", "fierce 20")()
    assert session.reload() is None
    assert session.take_notices()[:2] == [
        "Cat: tricks went from fierce 2 to fierce 20.",
        "Played the same 3 choices again.",
    ]
    answer(session, "bee")
    assert session.menu is None
    assert narration.verdict(session.history, session.viewer).words == "Player 1 wins."
    assert session.close() is None


def test_bots_answer_for_their_seats_and_in_auto(duel):
    session = start.begin(BOTH._replace(seats=["random"]))
    assert [line.partition(" sends")[0] for line in answer(session, "ant")] == ["Player 1", "Player 2"]
    session.auto(session.goal("end"))
    assert [step.by for step in session.history.steps] == ["human", "random", "random", "random"]
    with pytest.raises(UsageFault, match="The game is over"):
        session.goal("end")


def test_a_shared_screen_is_handed_over_between_people_with_secrets(duel):
    assert start.begin(BOTH).hand_over() is None
    session = start.begin(BOTH, shared_screen=True)
    session.catch_up()
    assert session.hand_over() is None
    session.take_line("ant")
    assert session.hand_over() == (1, [], [(2, ["Player 1 sends Ant, with might 1."])])


def test_a_failed_keep_leaves_the_examples_as_they_were(duel, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    examples = duel.with_suffix(".examples")
    examples.write_bytes(b"# Mine\n")
    session = start.begin(BOTH)
    answer(session, "ant")
    before = set(Path().iterdir())
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UsageFault, match="Nothing was kept: duel.examples: No space left"):
        session.keep("One")
    assert examples.read_bytes() == b"# Mine\n"
    assert set(Path().iterdir()) == before


def test_a_session_loads_nothing_of_the_terminal():
    script = "import sys, etchdsl.session.start, etchdsl.session.lookup, etchdsl.session.previews; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=shipped.ROOT, capture_output=True, text=True)
    loaded = set(done.stdout.split())
    assert "etchdsl.session.session" in loaded
    assert not loaded & {"etchdsl.terminal", "rich", "prompt_toolkit"}


def test_labels_previews_and_news_come_in_parts(duel):
    session = start.begin(BOTH)
    cat = session.menu.keys["2"]
    assert cat.label.spans == (Span("Cat", "card", "cat"),)
    fullest, shorter, *_ = previews.compared(session.menu).wordings
    assert (fullest["2"], shorter["2"]) == ("Strength 5, of 20", "Strength 5")
    assert shorter["2"].spans == (Span("Strength "), Span("5", "number", "5"))
    (line,) = answer(session, "cat")
    assert [span for span in line.spans if span.kind != "words"] == [
        Span("Player 1", "thing", "1"),
        Span("Cat", "card", "cat"),
        Span("5", "number", "5"),
    ]


def test_a_name_is_not_taken_for_punctuation_or_for_a_copys_number(duel, edit):
    units = duel.with_name("units.yaml")
    edit(units, "id: ant,", 'id: ant, name: "Ant, Agent #7", quantity: 2,')()
    edit(duel, "    power: number\n", "    copies from quantity\n    power: number\n")()
    edit(duel, "Strength {strength}, of 20", "Round one: {first(arena)}")()
    session = start.begin(BOTH)
    assert labels(session) == ["Ant, Agent #7", "Cat", "Elk"]
    assert clauses(session.state.preview("ant").shown[0]) == ["Round one", "Ant, Agent #7"]
