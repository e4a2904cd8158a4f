"""Each file in messages/ pairs faulty card files with what Etch says. UPDATE_SNAPSHOTS=1 writes them afresh."""

import os
from pathlib import Path

import pytest
from cards.card_kit import UNIT, read


@pytest.mark.parametrize("snapshot", sorted(Path(__file__).with_name("messages").iterdir()), ids=lambda path: path.stem)
def test_messages(snapshot):
    spec = "color:Color @boost @cost:number?" if snapshot.name.startswith("levelled") else UNIT
    expected, actual = snapshot.read_text(encoding="utf-8"), ""
    for case in expected.split("=== ")[1:]:
        title, _, source = case.partition("--- gives\n")[0].partition("\n")
        faults = read({snapshot.stem: source}, spec, levels=2)[1].in_order()
        assert faults, title
        actual += f"=== {title}\n{source}--- gives\n" + "".join(f"{fault.render()}\n" for fault in faults) + "\n"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(actual, encoding="utf-8")
    else:
        assert actual == expected
