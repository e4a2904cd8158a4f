"""Bots teach themselves a game in which random play never does well."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from bot_kit import games, hasty, rules_of
from click.testing import CliRunner
from shipped_games import shipped_game

import etchdsl
from etchdsl import bots, shipped
from etchdsl.bots.batches import answers
from etchdsl.bots.goals import is_long
from etchdsl.bots.learning import school as schooling
from etchdsl.bots.learning.course import Learner, _columns
from etchdsl.bots.learning.curiosity import ALWAYS
from etchdsl.bots.learning.features import Features
from etchdsl.bots.learning.lore import ONE, UNITS, Lore, lore_of, read
from etchdsl.bots.learning.school import Manner, School
from etchdsl.commands import main
from etchdsl.language.progress import horizon, margins, own_decks
from etchdsl.playtest.teaching import _checksum, _mixes, taught
from etchdsl.session import start

# Fields pay for themselves in three years. Buying them for five years and then baking always wins: even with no luck,
# the incomes are 1, 2, 2, 3, 4 and then 5 a year, which leaves 26 bread. Baking from the start gives 22 at the most.
FARM = """\
game "Farm" for 1 player
the table has:
    gold: number = 2
    fields: number
    bread: number
phase game:
    repeat 10 times: play year
    if bread < 26: lose "The village starves."
    win "The village is fed."
phase year:
    roll weather from 0 to 1
    increase gold by 1 + fields + weather
    repeat:
        choose "Spend?":
            "Buy a field":
                require gold >= 3 "Too poor."
                reduce gold by 3
                increase fields by 1
            "Bake":
                require gold >= 1 "Too poor."
                increase bread by gold
                set gold to 0
            "Feast":
                require gold >= 1 "Too poor."
                set gold to 0
                set bread to 0
            "Rest": stop
"""


def etch(*words):
    return CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("farm")
    rules_of(folder, FARM)
    assert etch("train", folder / "game.rules", "--jobs", 1).exit_code == 0
    return folder / "game.rules"


def test_they_learn_to_invest(farm):
    game = etchdsl.load(farm)
    assert sum(games(game, 100).winners) >= 90
    assert sum(games(game, 100, "random").winners) <= 5


def test_the_table_plays_by_the_file(farm):
    state = etchdsl.load(farm).start()
    assert bots.choose(state, "quick", 0).label == "Buy a field"
    assert bots.hint(state, 0)[0].choice.label == "Buy a field"


def test_the_same_files_teach_the_same_on_any_number_of_jobs(farm, tmp_path):
    for jobs in 1, 3:
        (folder := tmp_path / str(jobs)).mkdir()
        rules_of(folder, FARM)
        shutil.copy(farm.with_suffix(".bots"), folder)
        etch("train", folder / "game.rules", "--minutes", 0.05, "--jobs", jobs)
    one, three = ((tmp_path / jobs / "game.bots").read_bytes() for jobs in "13")
    assert one == three != farm.with_suffix(".bots").read_bytes()


def test_a_new_name_is_no_change_to_the_bots_of_a_comparison(farm, tmp_path):
    rules_of(tmp_path, FARM.replace("fields", "acres"))
    result = json.loads(etch("compare", farm, tmp_path / "game.rules", "--games", 50, "--json").stdout)
    assert result["identical"]


def test_bots_whose_names_are_gone_learn_afresh(farm, tmp_path):
    known = lore_of(etchdsl.load(farm))
    weights = {name.replace("fields", "acres"): each for name, each in known.weights.items()}
    (tmp_path / "game.bots").write_bytes(known.model_copy(update={"version": "old", "weights": weights}).written())
    game = rules_of(tmp_path, FARM)
    (job,) = taught(1, [(game, hasty(game))])
    assert job.lore.weights == known.weights


def test_the_bots_of_a_comparison_cannot_tell_its_versions_apart_by_what_never_changes(farm, tmp_path):
    rules = FARM.replace("bread: number", "bread: number\n    need: number = 26\n    rain: number")
    later = rules_of(tmp_path, rules.replace("< 26", "< need").replace("to 1\n", "to 1\n    set rain to weather\n"))
    job, _ = taught(1, [(game, hasty(game)) for game in (etchdsl.load(farm), later)])
    assert "the rain: number" in job.lore.weights
    assert not [name for name in job.lore.weights if name.startswith("the need")]


def test_versions_share_what_has_one_name_or_only_another():
    assert _columns([["a", "b"], ["b", "a"]]) == {"a": 0, "b": 1}
    assert _columns([["a", "b"], ["c", "b"]]) == {"a": 0, "b": 1, "c": 0}
    assert _columns([["a", "b"], ["a", "c", "b"]]) == {"a": 0, "b": 1, "c": 2}


def test_bots_that_were_still_improving_are_doubted(farm, tmp_path):
    rules_of(tmp_path, FARM)
    lore = lore_of(etchdsl.load(farm)).model_copy(update={"improving": True})
    (tmp_path / "game.bots").write_bytes(lore.written())
    assert "still improving fast" in " ".join(etch("simulate", tmp_path / "game.rules", "--games", 5).stdout.split())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (b"\x80\x04K\x01.", "damaged"),
        (b'{"weights": {"x": [1, 2]}}', "damaged"),
        (b'{"span": 0}', "damaged"),
        (b'{"games": 1' + b"0" * 400 + b"}", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b'{"format": 2}', "another version"),
    ],
    ids=["empty", "pickle", "short", "zero", "vast", "deep", "newer"],
)
def test_a_bad_file_is_named(tmp_path, content, cause):
    rules_of(tmp_path, FARM)
    (tmp_path / "game.bots").write_bytes(content)
    for command in ("check", "train"):
        result = etch(command, tmp_path / "game.rules")
        assert result.exit_code == 1 and "game.bots:1" in result.output and cause in result.output
    assert (tmp_path / "game.bots").read_bytes() == content


def test_any_name_can_be_written_and_read():
    lore = Lore(weights=dict.fromkeys(["note is [1],", 'note is ],"', "note is é\n"], (1,) * UNITS))
    assert read(lore.written(), "game.bots") == lore


def test_rules_of_any_name_have_their_own_bots(tmp_path):
    versions = []
    for number, rules in enumerate([FARM, FARM.replace("26", "27")]):
        (path := tmp_path / f"{number}.rules.txt").write_text(rules, encoding="utf-8")
        (tmp_path / f"{path.name}.bots").write_bytes(Lore(games=number).written())
        assert lore_of(game := etchdsl.load(path)).games == number
        versions.append(_checksum([(game, {})]))
    assert versions[0] != versions[1]


@pytest.mark.parametrize(("most", "flags"), [(0, []), (9, ["--minutes", 1e-6])], ids=["fault", "no gain"])
def test_a_failed_lesson_does_not_keep_the_bots_from_learning(tmp_path, most, flags):
    rules = f"""\
    game "Idle" for 1 player
    the table has:
        days: number, at most {most}
    phase game:
        repeat 9 times:
            increase days by 1
            choose "Well?":
                "Wait"
                "Hope"
        tie "Nothing happened."
    """
    rules_of(tmp_path, rules)
    assert "Nothing was written" in etch("train", tmp_path / "game.rules", *flags).stdout
    assert not (tmp_path / "game.bots").exists()


def test_a_file_without_weights_is_tried_again(farm, tmp_path):
    rules_of(tmp_path, FARM)
    (tmp_path / "game.bots").write_bytes(Lore().written())
    etch("train", tmp_path / "game.rules")
    assert (tmp_path / "game.bots").read_bytes() == farm.with_suffix(".bots").read_bytes()


def test_training_again_keeps_what_was_learnt_of_all_options(farm, tmp_path):
    rules_of(tmp_path, FARM)
    content = lore_of(etchdsl.load(farm)).model_copy(update={"mixed": ("players",)}).written()
    (tmp_path / "game.bots").write_bytes(content)
    etch("train", tmp_path / "game.rules")
    assert (tmp_path / "game.bots").read_bytes() == content


def test_a_reload_keeps_the_file_that_was_named(farm, tmp_path):
    (other := tmp_path / "other.bots").write_bytes(Lore(games=7).written())
    session = start.begin(start.Request(str(farm), save=tmp_path / "save", learnt=other))
    session.reload()
    assert lore_of(session.game) == lore_of(start.resume(tmp_path / "save", start.Request()).game) == Lore(games=7)


def test_a_seat_learns_nothing_from_what_is_hidden(tmp_path):
    """Two coins make the score, and are never shown. One is tossed before the first choice, and one after the last."""
    rules = """\
    game "Coins" for 2 players
    the table has:
        early: number, at least 0, at most 1, hidden
        late: number, at least 0, at most 1, hidden
    phase game:
        roll toss from 0 to 1 without looking
        set early to toss
        repeat 1 times: play turn
        tie "Done."
    phase turn:
        choose "Well?":
            "Wait"
            "Hope"
        roll toss from 0 to 1 without looking
        set late to toss
    score early + 2 * late
    bots play for the score
    """
    school = School(rules_of(tmp_path, rules), {}, has_untaught=False)
    play = school.seated([Lore()])
    for trails in zip(*(play(Manner(whim=ALWAYS), number).trails for number in range(100)), strict=True):
        for bit, name in enumerate(["the early: number", "the late: number"]):
            coin = school.features.names.index(name)
            assert 0.35 < np.mean([trail.positions[-1, coin] == trail.standing >> bit & 1 for trail in trails]) < 0.65


def test_turns_and_near_misses_are_found_in_the_rules(tmp_path):
    game = rules_of(tmp_path, FARM)
    assert [phase.name for phase in horizon(game.rules)] == ["year"]
    assert [(game.quote(number.place), sign) for (number, sign), *_ in margins(game.rules).values()] == [("bread", 1)]


def test_a_game_of_a_few_choices_is_not_learnt():
    assert not is_long(etchdsl.load("kuhn"))


SHOP = """\
game "Shop" for 1 player
kind Suit: cups, rods
card Ware from "wares.yaml":
    suit: Suit
    cost: number
    cards: number
the table has:
    stall: zone of Ware, visible
    bag: zone of Ware, visible
    gold: number = 9
phase game:
    put every Ware in stall
    repeat 4 times: play turn
    tie "Closed."
phase turn:
    choose ware from stall "Buy which?" or "None":
        require ware.cost <= gold "Too dear."
    if ware exists: put ware in bag
score sum(ware.cards for each ware in bag) + count(bag where it.suit is cups)
"""


def shop(folder, cost=1, cards=5):
    wares = [("cups", cost, cards), ("cups", 2, 0), ("cups", 3, 0), ("rods", 4, 1)]
    lines = (f"- {{id: w{n}, suit: {each[0]}, cost: {each[1]}, cards: {each[2]}}}\n" for n, each in enumerate(wares))
    (folder / "wares.yaml").write_text("".join(lines), encoding="utf-8")
    return rules_of(folder, SHOP)


def test_positions_count_cards_figures_and_sets(tmp_path):
    school = School(shop(tmp_path), {}, has_untaught=False)
    play, seen = school.seated([Lore()]), set()
    for number in range(60):
        for position in play(Manner(whim=ALWAYS), number).trails[0].positions:
            figure = dict(zip(school.features.names, position.tolist(), strict=True))
            cups, rods = figure["the bag: suit is cups"], figure["the bag: suit is rods"]
            assert figure["the bag: how many"] == cups + rods == 4 - figure["the stall: how many"]
            assert figure["the bag: cards"] + figure["the stall: cards"] == 6
            assert figure["the bag by suit: at least 1"] == (cups > 0) + rods
            assert figure["the bag by suit: at least 3"] == (cups == 3)
            seen.add(cups)
    assert seen == {0, 1, 2, 3}


BUILDER = """\
game "Builder" for 2 players
card Ware from "wares.yaml":
    copies from quantity
    coins: number
the table has:
    stall: zone of Ware, visible
each Player has:
    hand: zone of Ware, visible to owner
    deck: pile of Ware
    discard: pile of Ware
    trophies: zone of Ware, visible
    pride: number
phase game:
    each player in turn:
        put 3 penny in deck
        put 1 gem in trophies
    put every Ware where it.owner is nothing in stall
    each player in turn: play turn
    tie "Closed."
phase turn:
    choose ware from one_of_each(stall) "Buy which?"
    choose shown from trophies "Show off?" or "No"
    if shown exists: increase pride by 1
    put ware in hand
    put [hand] in discard
    put discard in deck
    shuffle deck
score sum(ware.coins for each ware in deck)
"""


@pytest.fixture(scope="module")
def builder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("builder")
    wares = {"penny": 1, "gem": 5, "stone": 0}
    lines = (f"- {{id: {id}, quantity: 9, coins: {coins}}}\n" for id, coins in wares.items())
    (folder / "wares.yaml").write_text("".join(lines), encoding="utf-8")
    return School(rules_of(folder, BUILDER), {}, has_untaught=False)


def test_a_deck_is_what_comes_round_again(builder, tmp_path):
    assert [[zone.name for zone in deck] for deck in own_decks(builder.game.rules)] == [["deck", "discard", "hand"]]
    assert not own_decks(shop(tmp_path).rules) and not own_decks(shipped_game("duel").rules)


def last_positions(school, manner, games, *names):
    """Of bots that want coins, and are ashamed of pride."""
    more, less = (((sign * ONE // 100,) + (0,) * (UNITS - 1)) for sign in (1, -1))
    play = school.seated([Lore(outputs=more, weights={"my Wares: coins": more, "my pride: number": less})])
    columns = [school.features.names.index(name) for name in names]
    return np.array([trail.positions[-1, columns] for number in range(games) for trail in play(manner, number).trails])


def test_curious_bots_try_cards_that_they_think_poor_and_see_what_their_own_deck_then_gives(builder):
    name = "100 cards of my deck: coins"
    assert set(last_positions(builder, Manner(), 60, name).flat) == {200}  # three pennies and a gem
    assert set(last_positions(builder, Manner(curiosity=10), 60, name).flat) == {75, 100, 200}


def test_most_bots_that_have_tried_a_card_then_pass_up_no_other_choice(builder):
    coins, pride = last_positions(builder, Manner(curiosity=10), 300, "my deck: coins", "my pride: number").T
    assert pride[coins < 8].mean() > 0.6 > 0.4 > pride[coins == 8].mean()


@pytest.mark.parametrize(("unknown", "is_much"), [("my pride: number", False), ("coins", True)])
def test_bots_notice_when_much_of_a_game_is_new_to_them(builder, unknown, is_much):
    lore = Lore(weights={name: (1,) * UNITS for name in builder.features.names if unknown not in name})
    with ThreadPoolExecutor(1) as pool:
        assert Learner([builder], lore, pool, print).meets_much_that_is_new() is is_much


def test_all_options_are_learnt_in_every_mix():
    mixes = {(each["players"], each["kingdom"]) for each in _mixes(shipped_game("deckbuilder"), ["players", "kingdom"])}
    assert mixes == set(product((2, 3, 4), ("first_game", "second_game", "drawn")))


def test_a_game_with_no_room_for_more_positions_keeps_the_first(tmp_path, monkeypatch):
    monkeypatch.setattr(schooling, "_MOST_CHANGES", 1)
    (trail,) = School(shop(tmp_path), {}, has_untaught=False).seated([Lore()])(Manner(whim=ALWAYS), 0).trails
    assert (trail.length, trail.outcome) == (1, 0)


def test_a_card_that_is_made_cheaper_looks_no_worse(tmp_path):
    prices = Features(shop(tmp_path).plan, {}).prices

    def rows(**figures):
        features = Features(shop(tmp_path, **figures).plan, prices)
        return features.fold(np.arange(len(features.names))[:, None]).tolist()

    assert rows() == rows(cost=0) != rows(cards=4)


def test_what_a_bot_watches_is_in_the_table_before_its_kernel_copies_that():
    game = etchdsl.load("euchre")
    before = list(game.program.table)
    Features(game.plan, Lore().prices)
    assert game.program.table == before


def test_the_table_follows_a_plan_as_a_batch_does(farm):
    game = etchdsl.load(farm)
    state = game.start(4, number=2)
    while state.question:
        state.choose(bots.choose(state, "quick", bots.seed_for(4, 2)))
    assert [choice.answer for choice in state.history] == answers(hasty(game, seed=4), 2)


def test_a_hint_tells_of_the_wins_and_losses_that_it_foresees(tmp_path):
    (tmp_path / "game.bots").write_bytes(Lore(weights={"the gold: number": (1,) * UNITS}).written())
    rules = FARM.replace(
        '"Rest": stop', '"Rest": stop\n            "Pray": win "Fed."\n            "Leave": lose "Gone."'
    )
    hints = {each.choice.label: each.outlook for each in bots.hint(rules_of(tmp_path, rules).start(), 0)}
    assert (hints["Pray"].won, hints["Leave"].lost, hints["Rest"].won, hints["Rest"].lost) == (1, 1, 0, 0)


@pytest.mark.parametrize("name", [name for name, path in shipped.games().items() if path.with_suffix(".bots").exists()])
def test_what_ships_was_learnt_of_the_game_as_it_is(name):
    lore = lore_of(game := shipped_game(name))
    assert not lore.weights or set(lore.weights) <= set(Features(game.plan, lore.prices).names)
