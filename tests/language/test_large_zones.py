"""Zones of more cards than one cell holds, where loops pass over the cards that cannot matter."""

import pytest
from small_games import load_rules

from etchdsl.bots.batches import job_for, play

HEAD = """
game "Large" for 1 player
card Card from "cards.yaml":
    rank: number
    kinds: list of Kind
the table has:
    field: zone of Card, visible
    row: line of Card, visible
trait shining: Kind
    increase light by this.rank + 1
value light = 0
"""
RULES = """
in force: traits of {place}
phase game:
    put every Card in {place}
    for each wanted in -1 to 3:
        record found(cards: {place} where it.rank is wanted)
    record glowed(light)
    win "Done."
"""


@pytest.mark.parametrize("place", ["field", "row"])
@pytest.mark.parametrize("count", [62, 63, 64, 65, 129, 577])
def test_filters_and_traits_find_cards_at_every_edge_of_a_cell(tmp_path, count, place):
    shining = [number for number in (0, 61, 62, 63, 64, 127, 128, 576) if number < count]
    cards = "".join(f"- {{id: c{n}, rank: {n % 3}, kinds: [{'shining' * (n in shining)}]}}\n" for n in range(count))
    events = load_rules(tmp_path, RULES.format(place=place), HEAD, cards).start(0).events
    found = [event.fields["cards"] for event in events if event.name == "found"]
    assert found == [[f"c{n}" for n in range(count) if n % 3 == wanted] for wanted in range(-1, 4)]
    assert [event.fields for event in events if event.name == "glowed"] == [{"light": sum(n % 3 + 1 for n in shining)}]


LASTING = """
in force: traits of {place}
phase game:
    put every Card in field
    give shining to c64
    make c65 a copy of c1
    for each card in field where it is c2:
        from now on: increase card.rank by 1000
    take all traits from c130
    win "Done."
score light
"""


@pytest.mark.parametrize(("count", "place"), [(131, "field"), (577, "field"), (131, "every Card")])
def test_what_lasts_on_a_card_holds_when_nobody_watches_and_spares_the_card_64_on(tmp_path, count, place):
    cards = "".join(f"- {{id: c{n}, rank: {n}, kinds: [{'shining' * (n in (1, 2, 66, 130))}]}}\n" for n in range(count))
    game = load_rules(tmp_path, LASTING.format(place=place), HEAD, cards)
    ranks = {"c1": 1, "c2": 1002, "c64": 64, "c65": 1, "c66": 66}
    assert list(play(job_for(game, engine="interpreter"), 0, 1).scores[0]) == [sum(ranks.values()) + len(ranks)]
