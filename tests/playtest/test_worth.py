"""Games in which each card's worth can be worked out by hand."""

import math
from collections import Counter

import pytest
from playtest_kit import as_json, etch, prose

from etchdsl.bots.batches import CHOICES, Variation, job_for, play
from etchdsl.bots.learning.lore import ONE, UNITS, Lore
from etchdsl.compiler.tables import Loan
from etchdsl.game import load
from etchdsl.machine.backend import Effort
from etchdsl.playtest.estimates import Estimate, rate
from etchdsl.playtest.report.factors import Factor, factors
from etchdsl.playtest.report.runs import Player
from etchdsl.playtest.report.study import study
from etchdsl.playtest.report.weights import Weight, marked, weigh
from etchdsl.playtest.sizes import Deadline
from etchdsl.playtest.workers import Workers

# One foe of the first land is met, and a roll of 1 to 20 must beat its might. Each of the four is met in a quarter
# of the games, so one point of might is worth 1.25 points. The giants of the second land are never met.
HUNT = """\
game "Hunt" for 1 player
card Foe from "cards.yaml":
    land: number
    might: number
    loot: number
    knacks: list of Knack
the table has:
    wilds: pile of Foe
trait sly: Knack
    text "It is hard to hit."
phase game:
    put every Foe where it.land is 1 in wilds
    shuffle wilds
    let foe = top of wilds
    roll blow from 1 to 20
    record fight(foe, blow, loot: foe.loot)
    if blow > foe.might + (8 if foe has sly else 0):
        win "It falls."
    lose "You fall."
"""
FOES = ["ogre, land: 1, might: 18, loot: 9", "fox, land: 1, might: 2, loot: 1, knacks: [sly]"]
FOES += [f"{id}, land: 1, might: 10, loot: 2" for id in ("ant", "bee")]
FOES += [f"giant{n}, land: 2, might: 99, loot: 1" for n in range(4)]

# Each seat fields one of two cards, and seat 1 wins with a chance of a half, plus a twentieth for each point of lead.
JOUST = """\
game "Joust" for 2 players
card Knight from "cards.yaml":
    copies from quantity
    power: number
the table has:
    stock: pile of Knight
    stall: zone of Knight, visible
each Player has:
    deck: pile of Knight
    hand: zone of Knight, visible to owner
    field: zone of Knight, visible
value lead = sum(card.power for each card in seat(1).field) - sum(card.power for each card in seat(2).field)
phase game:
    DEAL
    each player in turn:
        choose knight from OFFER "Field whom?"
        put knight in field
    roll luck from 1 to 20
    win for (seat(1) if luck + lead > 10 else seat(2)) "The lances break."
bots aim for sum(card.power for each card in field)
"""
OWN_DECKS = """each player in turn:
        put one_of_each(every Knight where it.owner is nothing) in deck
        shuffle deck
        put top of deck in hand"""
ONE_DECK = """put every Knight in stock
    shuffle stock
    each player in turn:
        put top 2 of stock in hand"""


def written(folder, rules, cards):
    (folder / "cards.yaml").write_text("".join(f"- {{id: {card}}}\n" for card in cards))
    (folder / "game.rules").write_text(rules)
    return folder / "game.rules"


def report(game, *words):
    return as_json("report", game, "--jobs", 1, "--to", game.with_suffix(".html"), "--force", *words)


def weighed(path, games):
    """Without the rest of a report, which takes far longer to compile."""
    game = load(path)
    job = job_for(game, bots=["quick"], channels=CHOICES)._replace(effort=Effort.HASTY)
    player = Player(Workers(), game, 1, Deadline(Workers(), math.inf), lambda: False, lambda _: None)
    main = player.run(job, games, 1)
    weights = weigh(player, job, factors(game, job, rivals=True).cards, 8 * games, 1)
    return main, {weight.factor.card: weight for weight in weights}


def worths(found):
    return {card["id"]: card for card in found["cards"]}


def test_a_hard_enemy_is_named_with_the_figure_that_makes_it_so(tmp_path):
    found = report(written(tmp_path, HUNT, FOES), "--games", 600, "--bot", "random")
    cards = worths(found)
    assert cards["ogre"]["low"] < -0.1 < cards["ogre"]["high"] < -0.05
    assert [id for id, card in cards.items() if card["stands_out"]] == ["ogre"]
    assert [each["name"] for each in cards["ogre"]["figures"] if each["clear"]] == ["might"]
    (slyness,) = (each for each in cards["fox"]["figures"] if each["name"] == "abilities")
    assert slyness["low"] < -0.1 < slyness["high"] < 0
    headlines = [each["headline"] for each in found["findings"]]
    assert "Ogre makes the game harder than the usual Foe with land 1." in headlines
    assert any(line.startswith("Ogre ends more runs than any other card") for line in headlines)


@pytest.mark.parametrize(
    ("deal", "offer", "copies", "worth"),
    [
        (OWN_DECKS, "hand", 2, 0.4 / 4),  # it is drawn in a quarter of the games
        (ONE_DECK, "hand", 1, 0.4),  # for the seat that holds it
        ("put every Knight in stall", "stall", 2, 0.4),
    ],
    ids=["own decks", "one deck", "a supply"],
)
def test_among_rivals_a_card_counts_for_the_seat_that_has_it(tmp_path, deal, offer, copies, worth):
    cards = [f"{id}, quantity: {copies}, power: {9 if id == 'hero' else 1}" for id in ("al", "bo", "hero", "zed")]
    rules = JOUST.replace("DEAL", deal).replace("OFFER", offer)
    weights = weighed(written(tmp_path, rules, cards), 400)[1]
    assert [id for id, weight in weights.items() if weight.stands_out] == ["hero"]
    assert weights["hero"].worth.holds(worth)


def test_a_card_is_in_supply_only_in_the_supply_and_a_staple_does_not_drown_the_rest(tmp_path):
    # Each seat is given a curse, which it may then throw away. Nobody would ever take one from the stall.
    deal = """put every Knight in stall
    each player in turn:
        put first(stall where it.power < 0) in field
        choose thrown from field "Throw which away?" or "None"
        put thrown in stock if able"""
    rules = JOUST.replace("DEAL", deal).replace("OFFER", "stall")
    cards = ["curse, quantity: 4, power: -6", "hero, quantity: 2, power: 9", "page, quantity: 2, power: 1"]
    weights = weighed(written(tmp_path, rules, [*cards, "squire, quantity: 2, power: 1"]), 200)[1]
    assert weights["hero"].worth.holds(0.4) and weights["hero"].stands_out
    assert weights["curse"].worth.holds(0) and weights["curse"].worth.high < 0.025


def test_a_good_card_that_the_bots_pass_over_is_found_by_making_them_take_it(tmp_path):
    # The bots heed only power. The squire's charm puts him 6 ahead of the hero, and the page is 2 behind.
    rules = JOUST.replace("DEAL", "put every Knight in stall").replace("OFFER", "stall")
    rules = rules.replace("power: number", "power: number\n    charm: number = 0")
    rules = rules.replace("card.power for each card in seat", "card.power + card.charm for each card in seat")
    cards = ["hero, power: 3", "knave, power: 2", "page, power: 1", "squire, power: 1, charm: 8"]
    weights = weighed(written(tmp_path, rules, [f"{card}, quantity: 2" for card in cards]), 400)[1]
    assert [id for id, weight in weights.items() if weight.factor.is_pressed and weight.stands_out] == ["squire"]
    assert 0.15 < weights["squire"].worth.value < 0.35  # it is 0.3, less where another card was pressed first
    assert weights["page"].worth.holds(0)


def test_a_card_that_a_seat_could_be_made_to_pick_for_ever_is_only_denied(tmp_path):
    deal = """put every Knight in stall
    repeat:
        choose seen from stall "Admire whom?" or "Nobody"
        if seen is nothing: stop
        increase admired by 1"""
    rules = JOUST.replace("DEAL", deal).replace("OFFER", "stall")
    rules = rules.replace("the table has:", "the table has:\n    admired: number, at most 20")
    rules = rules.replace("bots aim for sum", "bots aim for -admired + sum")
    cards = [f"{id}, quantity: 2, power: {9 if id == 'hero' else 1}" for id in ("al", "bo", "hero")]
    weights = weighed(written(tmp_path, rules, cards), 100)[1]
    assert weights["hero"].worth.holds(0.4) and weights["hero"].stands_out


@pytest.mark.parametrize(("offer", "supply", "weighed"), [("stall", ["al", "bo"], ["bo"]), ("1 to 2", [], [])])
def test_a_pile_of_one_card_is_a_supply_but_what_is_never_offered_is_not_weighed(tmp_path, offer, supply, weighed):
    rules = JOUST.replace("DEAL", "put 2 al in stock\n    put 2 bo in stall").replace("OFFER", offer)
    rules = rules.replace("put knight in field", 'say "{knight}"')
    game = load(written(tmp_path, rules, [f"{id}, quantity: 2, power: 1" for id in ("al", "bo")]))
    assert [card.card for card in factors(game, job_for(game), rivals=True).cards if card.is_in_supply] == supply
    found = study(Workers(), game, "joust", job_for(game), 20, lambda: False)
    assert [weight.factor.card for weight in found.weights] == weighed and "al" in found.unweighed


def test_the_ability_of_a_card_that_sits_out_is_no_headline(tmp_path):
    rules = JOUST.replace(
        "DEAL", "put 2 al, 2 bo in stock\n    put stock in seat(1).hand\n    put 2 al in seat(2).hand"
    )
    rules = rules.replace("OFFER", "hand") + "option expansion: flag = false\nin force: traits of every field\n"
    rules += 'ability of cy:\n    when game ends:\n        choose "Boast?":\n            "Yes"\n            "No"\n'
    game = written(tmp_path, rules, [f"{id}, quantity: 4, power: 1" for id in ("al", "bo", "cy")])
    found = report(game, "--games", 200, "--bot", "random")
    assert not [each for each in found["findings"] if each["section"] == "unused"]
    assert [each["headline"] for each in found["notes"] if each["section"] == "unused"] == [
        "The trait ability of cy never takes effect.",
        "Play never reaches the choice “Boast?”",
    ]


def test_a_card_above_nothing_but_below_the_middle_is_not_called_strong():
    worths = [Estimate(worth, worth - 0.01, worth + 0.01) for worth in (-0.3, 0.03, 0.08, 0.08, 0.11)]
    weights = [Weight(Factor(str(n), "Foe", "Foe", "", (), (), {}), each, each) for n, each in enumerate(worths)]
    assert [weight.stands_out for weight in marked(weights)] == [True, False, False, False, True]


def test_identical_cards_are_worth_and_picked_the_same_in_either_order(tmp_path):
    rules, seen = JOUST.replace("DEAL", ONE_DECK).replace("OFFER", "hand"), []
    for step in (1, -1):
        main, weights = weighed(
            written(tmp_path, rules, [f"k{n}, quantity: 1, power: 3" for n in range(16)][::step]), 400
        )
        assert [(each.worth.value, each.stands_out) for each in weights.values()] == [(0, False)] * 16
        (uses,) = main.counts.roles().values()
        assert all(rate(use.picked.times, use.offered.times, 0.001).holds(0.5) for use in uses.values())
        seen.append({card: use.offered for card, use in uses.items()})
    assert seen[0] == seen[1]


def test_etchinstone_has_48_cards_to_weigh_and_its_foes_meet_those_of_their_own_region():
    game = load("etchinstone")
    kinds = Counter(factor.kind for factor in factors(game, job_for(game), rivals=False).cards)
    regions = {f"{type} with region {region}": 4 for type in ("Enemy", "Journey") for region in range(1, 5)}
    assert kinds == {"ActionCard": 16, **regions}


def test_a_loan_plays_as_the_same_change_to_the_card_file(tmp_path):
    rules = HUNT.replace("8 if foe has sly else 0", "count(wilds where it has sly) + count(wilds where it.loot is 1)")
    game = load(written(tmp_path, rules, FOES))
    fields, numbers = game.schema.card_types["Foe"].fields, game.plan.tables.numbers
    loans = [
        Loan("Foe", field, (numbers["ogre"],), numbers["fox"]) for field in (fields["might"], fields["loot"], None)
    ]
    lent = play(job_for(game)._replace(vary=lambda _, number: Variation(number, {}, loans)), 0, 300)
    changed = play(job_for(game.changed(["ogre.might=2", "ogre.loot=1", "ogre.knacks=sly"])), 0, 300)
    assert lent.winners == changed.winners != play(job_for(game), 0, 300).winners


def test_a_bot_that_has_learnt_takes_a_borrower_for_its_lender(tmp_path):
    rules = JOUST.replace("DEAL", "put every Knight in stall").replace("OFFER", "stall").rpartition("bots aim")[0]
    rules = rules.replace("put knight in field", "play fielding(knight)")
    rules += "phase fielding(knight: Knight):\n    put knight in field\nbots look ahead to the end of fielding\n"
    rules += "show cy\n"  # bots know a card by name only if the rules do
    game = load(written(tmp_path, rules, [f"{id}, quantity: 1, power: 1" for id in ("al", "bo", "cy")]))
    first_unit = (ONE,) + (0,) * (UNITS - 1)
    lore = Lore(outputs=first_unit, weights={"my field: id cy": first_unit})
    loans = [Loan("Knight", None, (card,), lender, is_whole=True) for card, lender in ((0, 2), (2, 1))]
    job = job_for(game, bots=["quick", "random"], channels=CHOICES)._replace(lore=lore, effort=Effort.HASTY)
    for vary, pick in ((None, "cy"), (lambda _, number: Variation(number, {}, loans), "al")):
        games = play(job._replace(vary=vary), 0, 10).events
        assert {next(e for e in events if e.kind == "chose").fields["answer"]["subject"] for events in games} == {pick}


def test_a_breakdown_gives_each_foe_its_share_its_numbers_and_its_wins(tmp_path):
    found = as_json("breakdown", written(tmp_path, HUNT, FOES), "fight.foe", "--games", 4000, "--bot", "random")
    ogre = next(row for row in found["rows"] if row["value"] == "ogre")
    truths = {"times_a_game": 0.25, "win_rate": 0.1, "mean_blow": 10.5, "mean_loot": 9, "last_in_losses": 18 / 48}
    for name, truth in truths.items():
        assert ogre[f"{name}_low"] <= truth <= ogre[f"{name}_high"] < 1.5 * truth


def test_a_breakdown_says_whose_wins_it_gives_and_what_never_varied(tmp_path):
    rules = JOUST.replace("DEAL", ONE_DECK).replace("OFFER", "hand")
    rules = rules.replace(
        "put knight in field", "put knight in field\n        record sent(rider: player, might: knight.power)"
    )
    rules = rules.replace("    win for", "    record tilt(luck)\n    win for")
    game = written(tmp_path, rules, [f"k{n}, quantity: 1, power: 3" for n in range(4)])
    sent, tilt = (prose(etch("breakdown", game, each, "--games", 50, "--bot", "random")) for each in ("sent", "tilt"))
    assert "Rider wins with it" in sent and "sent 2 each time 50%" in sent and "3 each time" in sent
    assert "Seat 1 wins with it" in tilt and tilt.count("each time") == 1
