"""What `etch test` says of the failing examples in examples/failing.rules."""

from messages.test_messages import HERE, compare

from etchdsl import load
from etchdsl.examples import run_example


def test_failing_examples(monkeypatch):
    monkeypatch.chdir(HERE / "examples")
    monkeypatch.setenv("ETCH_ALLOW_FOLDERS", str(HERE / "checker"))
    game = load("failing.rules", examples=True)
    failures = [run_example(game, name).failures for name in game.examples]
    assert [len(each) for each in failures] == [1] * len(game.examples)
    compare(HERE / "examples" / "failing.rules", [each[0] for each in failures])
