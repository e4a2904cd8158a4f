"""Equals share a win, however the rules come by the best one. Seats 1 and 3 are equal, and seat 2 is behind."""

import pytest
from small_games import load_rules

HEAD = """
game "Tie" for 3 players
card Card from "cards.yaml":
    rank: number
each Player has:
    army: zone of Card, visible
    life: number = 5
value leader = every Player with highest it.life
value strongest = every army with highest it.rank
value best_of(some: list of Player) = some with lowest 0 - it.life
value same(one: Player) = one
value holder(card: Card) = card.owner
to crown(one: Player):
    win for one "Crowned."
to pass_on(card: Card):
    crown(card.owner)
to set_up:
    put a in seat(1).army
    put b in seat(2).army
    put c in seat(3).army
    set seat(2).life to 1
"""
CARDS = "[{id: a, rank: 2}, {id: b, rank: 1}, {id: c, rank: 2}]"


def winners(folder, steps, more=""):
    lines = "".join(f"    {line}\n" for line in ["set_up", *steps.split("; ")])
    state = load_rules(folder, f"{more}\nphase game:\n{lines}", HEAD, CARDS).start()
    while state.result is None:
        state.choose(state.choices[0])
    return state.result.winners


@pytest.mark.parametrize(
    "steps",
    [
        'win for every Player with highest it.life "!"',
        'win for leader "!"',
        'win for seat(2).leader "!"',
        'win for best_of(every Player) "!"',
        'win for same(same(leader)) "!"',
        'win for strongest.owner "!"',
        'win for holder(strongest) "!"',
        'win for leader if life > 0 else seat(2) "!"',
        'win for leader otherwise seat(2) "!"',
        'let one = leader; choose n from 1 to 2 "?"; set seat(2).life to 9; win for one "!"',
        'let one = seat(2); set one to leader; win for one "!"',
        'settle leader; set seat(2).life to 9; win for leader "!"',
        "crown(leader)",
        "let card = strongest; pass_on(card)",
        'let one = leader; next time game ends: win for one "!"',
    ],
)
def test_equals_share_the_win(tmp_path, steps):
    assert winners(tmp_path, steps) == [1, 3]


@pytest.mark.parametrize(
    "steps",
    [
        'win for leader if life < 0 else seat(2) "!"',
        'let one = leader; set one to seat(2); win for one "!"',
        "if life < 0: crown(leader); crown(seat(2))",
        'if life < 0: win for same(leader) "!"; win for same(seat(2)) "!"',
    ],
)
def test_a_player_who_is_not_picked_as_best_wins_alone(tmp_path, steps):
    assert winners(tmp_path, steps) == [2]


def test_a_trait_may_name_another_winner(tmp_path):
    assert winners(tmp_path, 'win for leader "!"', "rule rigged:\n    set leader to seat(2)") == [2]


@pytest.mark.parametrize(
    ("steps", "clause"),
    [
        ("play finale(leader)", 'when finale(who) begins: say "{who}"'),
        ("play finale(leader)", 'when finale(who) begins: win for who "!"'),
        ("crown(leader)", 'instead of crown(who): win for who "!"'),
        ("announce crowned(leader)", 'when crowned(who): win for who "!"'),
        ("announce crowned(leader) now", "when crowned(who): crown(who)"),
        ("next time crowned(who): crown(who); announce crowned(leader)", 'when crowned: say "Hail."'),
        ("let one = leader; from now on:;     when game ends: crown(one)", 'when crowned: say "Hail."'),
    ],
)
def test_reactions_pass_the_equals_on(tmp_path, steps, clause):
    more = f"moment crowned(one: Player)\nphase finale(one: Player):\n    crown(one)\nrule r:\n    {clause}"
    assert winners(tmp_path, steps, more) == [1, 3]


def test_equals_share_the_win_through_a_value_that_is_asked_of_them(tmp_path):
    assert winners(tmp_path, 'win for leader.neighbour "!"', "value neighbour = after(player)") == [1, 2]


def test_teams_with_equal_leaders_share_the_win(tmp_path):
    steps = 'set seat(2).life to 5; set seat(3).life to 1; win for leader.team "!"'
    assert winners(tmp_path, steps, "teams: red, green, blue") == [1, 2]
