"""Long games end, and endless ones are stopped at the line that ends in `# here`."""

import pytest
from click.testing import CliRunner
from small_games import load_rules

import etchdsl
from etchdsl.commands import main

HEAD = """
game "Long" for 1 player
card Card from "cards.yaml":
    rank: number
the table has:
    deck: pile of Card, visible
    total: number
"""
FORCED = 'choose n from 1 to 2 "Which?":\n            require n is 1 "Only 1."'
FINITE = {
    "forced choices": f"""
phase game:
    repeat while total < 300000:
        {FORCED}
        repeat 1000 times: increase total by n
    win "Done."
""",
    "a long count": """
phase game:
    repeat 1000000 times: increase total by 1
    win "Done."
""",
    "a loop that is entered again and again": """
phase game:
    repeat while total < 5:
        increase total by 1
        let n = 0
        repeat while n < 100000: increase n by 1
    win "Done."
""",
    "a loop with a choice half way": """
phase game:
    repeat while total < 380000:
        increase total by 1
        if total is 190000:
            choose n from 1 to 2 "Which?"
    win "Done."
""",
}
ENDLESS = {
    "around a list and a value": """
value ranks = sum(card.rank for each card in every Card)
value twice = ranks + ranks
phase game:
    repeat while twice > 0:  # here
        set total to sum(twice for each n in 1 to 3)
""",
    "around a loop that ends": """
phase game:
    repeat:  # here
        set total to 0
        repeat while total < 1000: increase total by 1
""",
    "inside a loop that would end": """
phase game:
    repeat while total < 150000:
        increase total by 1
        repeat while total is 140000:  # here
            let n = 1
""",
    "of forced choices": f"""
phase game:
    repeat:  # here
        {FORCED}
""",
    "of reactions, with one that only listens": """
moment ping
rule listening:
    when ping: increase total by 1
rule echo:
    when ping:  # here
        announce ping
phase game:
    announce ping
""",
    "around reactions that end": """
moment ping(left: number)
rule echo:
    when ping(left) if left > 0: announce ping(left - 1)
phase game:
    repeat:  # here
        announce ping(50)
        resolve reactions
""",
}
DOUBLING = "".join(f"value v{n + 1}(a: number) = max(v{n}(a), v{n}(a))\n" for n in range(60))
HUGE = {
    "a count": "phase game:\n    repeat 1000000000 times: set total to 1\n",
    "a count in a loop": "phase game:\n    repeat:\n        repeat 1000000000 times: set total to 1\n",
    "doubling values": f"value v0(a: number) = a\n{DOUBLING}phase game:\n    set total to v60(1)\n",
}


@pytest.mark.parametrize("case", FINITE)
def test_a_finite_game_ends(tmp_path, case):
    state = load_rules(tmp_path, FINITE[case], HEAD, engine="native").start()
    while state.result is None:
        state.choose("1")
    assert state.result.winners == [1]


def test_many_cards_with_many_traits_are_no_loop(tmp_path):
    cards = "".join(f"- {{id: c{n}, rank: 0, powers: [p{n}]}}\n" for n in range(300))
    head = HEAD.replace("rank: number", "rank: number\n    powers: list of Power")
    traits = "".join(f"trait p{n}: Power\n    increase this.rank by {n}\n" for n in range(300))
    rules = """
the table has:
    yard: zone of Card, visible
in force: traits of every Card
phase game:
    put every Card in deck
    put deck where it.rank >= 100 in yard
    if count(yard) is 200: win "Done."
"""
    assert load_rules(tmp_path, traits + rules, head, cards, engine="native").start().result.winners == [1]


def fault_of(folder, rules):
    with pytest.raises(etchdsl.PlayFault) as caught:
        load_rules(folder, rules, HEAD, engine="native").start()
    (fault,) = caught.value.diagnostics
    return fault


@pytest.mark.parametrize("case", ENDLESS)
def test_an_endless_loop_is_named(tmp_path, case):
    fault = fault_of(tmp_path, ENDLESS[case])
    assert "may never end" in fault.message
    assert fault.source.endswith("# here")


@pytest.mark.parametrize("case", HUGE)
def test_huge_work_is_not_called_endless(tmp_path, case):
    assert "too much work" in fault_of(tmp_path, HUGE[case]).message


def test_a_simulation_gives_up_when_no_game_ends(tmp_path):
    load_rules(tmp_path, ENDLESS["around a loop that ends"], HEAD)
    result = CliRunner().invoke(main, ["simulate", str(tmp_path / "small.rules"), "--bot", "random", "--games", "5000"])
    assert result.exit_code == 1
    assert result.output.count("may never end") == 1
    assert "gave up after 10 games" in result.output
