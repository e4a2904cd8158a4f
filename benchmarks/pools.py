"""How random play slows as a game's card file grows, while the cards in play stay as many."""

import tempfile
import time
from itertools import cycle
from pathlib import Path

from speed import Rate, Table, _in_turn

from etchdsl.bots.batches import job_for, play
from etchdsl.game import load

SIZES = 300, 3000
RULES = """
game "Pool" for 2 players
card Card from "cards.yaml":
    cost: number
    attack: number
    health: number
    abilities: list of Ability
the table has:
    deck: pile of Card
each Player has:
    life: number = 1000
    hand: zone of Card, visible to owner
    army: zone of Card, visible
    discard: zone of Card, visible
each Card has:
    wounds: number
    tired: flag

in force: traits of {in_force}
moment died(card: Card)
value opponent = after(player)

phase game:
    put every Card in deck
    shuffle deck
    repeat {rounds} times:
        each player in turn:
            play turn

phase turn:
    put top 2 of deck in hand if able
    reset tired
    repeat 2 times:
        choose card from hand where it.cost <= 1 + count(army) "Play which card?" or "None"
        if card exists:
            put card in army
    for each card in army:
        choose target from opponent.army "Attack which card?" or "The player"
        set card.tired to true
        if target exists:
            increase target.wounds by card.attack
        else:
            reduce opponent.life by card.attack
    for each card in every army where it.wounds >= it.health:
        announce died(card)
        put card in card.owner.discard
    repeat while count(army) > 7:
        put first(army) in discard
    repeat while count(hand) > 5:
        choose card from hand "Discard which card?"
        put card in discard

score life, highest wins
"""
TRAITS = """
trait banner{n}: Ability
    increase card.attack by 1 if card is in this.owner.army and this is in this.owner.army
trait mourner{n}: Ability
    when died(card) if this is in this.owner.army:
        increase life by 1
"""
WAYS = {  # for so many cards: those in force, the rounds, and the kinds of each trait
    "20 rounds": lambda cards: ("every army", 20, 5),
    "the traits grow with the cards": lambda cards: ("every army", 20, cards // 60),
    "the same, with every card in force": lambda cards: ("every Card", 20, cards // 60),
    "the rounds grow with the cards": lambda cards: ("every army", cards // 15, 5),
}


def write(folder: Path, way: str, cards: int) -> Path:
    """One card in three has a trait."""
    in_force, rounds, kinds = WAYS[way](cards)
    traits = cycle(f"{trait}{n}" for n in range(kinds) for trait in ("banner", "mourner"))
    rows = (
        f"- {{id: c{n}, cost: {n % 4}, attack: {1 + n % 2}, health: {1 + n % 5},"
        f" abilities: [{'' if n % 3 else next(traits)}]}}"
        for n in range(cards)
    )
    (folder / "cards.yaml").write_text("\n".join(rows), encoding="utf-8")
    rules = RULES.format(in_force=in_force, rounds=rounds) + "".join(TRAITS.format(n=n) for n in range(kinds))
    (folder / "pool.rules").write_text(rules, encoding="utf-8")
    return folder / "pool.rules"


def _timer(way: str, cards: int, games: int = 100) -> Rate:
    with tempfile.TemporaryDirectory() as folder:
        job = job_for(load(write(Path(folder), way, cards)), games=10**5)

    def microseconds_a_choice() -> float:
        play(job, 0, 1)
        start = time.process_time()
        batch = play(job, 0, games)
        assert not batch.faults
        return 1e6 * (time.process_time() - start) / sum(batch.choices)

    return microseconds_a_choice


def table() -> Table:
    yield "microseconds a random choice, with the shuffle", *(f"{size:,} cards" for size in SIZES), "ratio"
    for way in WAYS:
        few, many = _in_turn(*(_timer(way, size) for size in SIZES), rounds=3)
        yield way, f"{few:.2f}", f"{many:.2f}", f"{many / few:.1f}"
