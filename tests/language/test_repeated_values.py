"""A value that a formula needs several times is worked out once, where that cannot be told apart."""

from small_games import load_rules


def told(folder, values, expression):
    rules = f'{values}\nphase game:\n    record told(it: {expression})\n    tie "Done."\n'
    return next(event.fields["it"] for event in load_rules(folder, rules).start(0).events if event.name == "told")


def test_a_chain_of_doublings_does_not_double_the_work(tmp_path):
    chain = "value step_0 = 1\n" + "".join(f"value step_{n + 1} = step_{n} + step_{n}\n" for n in range(28))
    assert told(tmp_path, chain, "step_28") == 2**28


def test_another_players_value_is_not_mistaken_for_it(tmp_path):
    values = "value mine = position(player)\nvalue both = mine + 10 * after(player).mine + 100 * mine"
    assert told(tmp_path, values, "both") == 121


def test_it_is_not_worked_out_unless_it_is_needed(tmp_path):
    values = "value share = 6 / count(deck)\nvalue pay = share + share if count(deck) > 0 else 7"
    assert told(tmp_path, values, "pay") == 7


def test_a_while_asks_its_own_player(tmp_path):
    rules = """
value mine = position(player)
value both = mine + mine
phase game:
    while mine is 1: increase both by 100
    record told(it: seat(2).both)
    tie "Done."
"""
    assert [event.fields for event in load_rules(tmp_path, rules).start(0).events if event.name == "told"] == [
        {"it": 104}
    ]
