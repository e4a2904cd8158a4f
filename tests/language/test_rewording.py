"""Rewording a game changes no odds. The checks are exact: with the same seed and answers, it is the same game."""

import random
import re
import shutil
from dataclasses import fields
from functools import cache
from pathlib import Path

import pytest
from generated_games import Wording, declarations_of, reordered, write_game
from shipped_games import shipped_game
from small_games import load_rules

import etchdsl
from etchdsl.game import locate

ROOT = Path(__file__).parents[2]
SHIPPED = sorted(path.stem for path in (ROOT / "rules").glob("*.rules"))
WAYS = [field.name for field in fields(Wording)]
SEAT_ENTRIES = {"who", "player", "shooter", "friend", "patient"}  # of records
HEADING = re.compile(r"(value|phase|to) (\w+)(\([^)]*\))?")


def story(game, deal, turned=0, most=40):
    """All that happens, with seats counted from the one that is `turned` places after the first."""
    chance, state, told = random.Random(deal), game.start(seed=deal), []

    def seat(number):
        return (number - 1 - turned) % state.players + 1 if isinstance(number, int) else number

    def key(choice):
        label, seats_named = re.subn(r"Player (\d)", lambda found: f"seat {seat(int(found[1]))}", choice.label)
        return label if seats_named else choice.key

    while True:
        told += [entries(each, seat) for each in state.events if each.kind == "record" and each.name != "game_over"]
        if state.result or len(state.history) % 4 == 0:  # views take much of the time
            told += position(state.view(None), seat)
        if state.result:
            scores = sorted((seat(number), score) for number, score in enumerate(state.result.scores, 1))
            return [*told, sorted(map(seat, state.result.winners)), scores]
        if len(state.history) == most:
            return told
        choices = sorted(state.choices, key=key)
        told.append((seat(state.question.seat), [key(choice) for choice in choices]))
        state.choose(chance.choice(choices))


def unordered(things):
    """Neither the cards of a zone nor the traits of a card are listed in an order that must hold."""
    return sorted((name, sorted(thing) if isinstance(thing, list) else thing) for name, thing in things.items())


def entries(record, seat):
    found = {name: seat(entry) if name in SEAT_ENTRIES else entry for name, entry in record.fields.items()}
    return record.name, unordered(found)


def position(view, seat):
    def counters(found):
        return sorted(
            repr((each.name, seat(each.owner), seat(each.value) if each.type == "Player" else each.value))
            for each in found
        )

    zones = []
    for zone in view.zones:
        cards = [(card.key, card.level, unordered(card.changed), counters(card.counters)) for card in zone.cards]
        # A hand is discarded as it is listed. That counts only if it is drawn unshuffled, which would show.
        has_order = zone.shape != "zone" and zone.name != "discard"
        zones.append(repr((zone.name, seat(zone.owner), cards if has_order else sorted(cards))))
    return [*sorted(zones), counters(view.counters)]


def generated_stories(folder, seed, ways):
    wording = Wording(**dict.fromkeys(ways, True))
    sources = locate(write_game(folder / "-".join(["game", *ways]), seed, wording))
    sources.is_saved = True  # or `check` refuses a test that can never hold, and chance writes some
    game = etchdsl.load(sources)
    return [story(game, deal, int(wording.turn_seats)) for deal in range(3)]


@pytest.mark.parametrize("seed", range(8))
def test_a_generated_game_plays_the_same_however_it_is_worded(tmp_path, seed):
    plain = generated_stories(tmp_path, seed, [])
    reworded = generated_stories(tmp_path, seed, WAYS)
    # The message is worked out only after a failure, and says which way is to blame.
    assert reworded == plain, [way for way in WAYS if generated_stories(tmp_path, seed, [way]) != plain]


@pytest.mark.parametrize(
    "step, is_ordered",
    [
        ("put market under deck", True),
        ('for each card in market:\n        choose n from 1 to 2 "For {card}?"', True),
        ("put market in deck", False),  # it is shuffled
        ("put market where it is a under deck", False),
        ("for each card in market: put card in hand", False),
    ],
)
def test_check_says_where_the_card_file_orders_play(tmp_path, step, is_ordered):
    def warnings(shape):
        rules = f"the table has:\n    market: {shape} of Card, visible\nscore (top of deck).rank, highest wins\n"
        game = load_rules(tmp_path, f"{rules}phase game:\n    shuffle deck\n    {step}\n")
        return ["order of the card file" in each.message for each in game.report.diagnostics]

    assert warnings("zone") == ([True] if is_ordered else [])
    assert warnings("line") == []


# The shipped games


def behind_a_new_name(declaration, word):
    """The declaration only calls another, which has its formula or its steps."""
    heading = HEADING.match(declaration)
    brackets = heading[3] or ""
    call = f"{heading[2]}_reworded{re.sub(r':[^,)]*', '', brackets)}"
    calling = f"{heading[0]} = {call}" if word == "value" else f"{heading[0]}: {call}"
    return f"{calling}\n{word} {heading[2]}_reworded{brackets}{declaration[heading.end() :]}"


def name_formulas(rules, chance):
    found = declarations_of(rules)
    return "".join(behind_a_new_name(each, "value") if each.startswith("value ") else each for each in found)


def move_lines(rules, chance):
    """Shuffles and rolls stay where they are, since the name of their block is part of their seed."""

    def may_move(declaration):
        return declaration.startswith(("phase ", "to ")) and not re.search(r"\b(shuffle|roll) ", declaration)

    return "".join(behind_a_new_name(each, "to") if may_move(each) else each for each in declarations_of(rules))


def reorder_declarations(rules, chance):
    return "".join(reordered(declarations_of(rules), chance))


def reverse_cards(folder):
    for file in folder.rglob("*.yaml"):
        opening, *cards = re.split(r"^(?=- )", file.read_text(encoding="utf-8"), flags=re.MULTILINE)
        file.write_text("".join([opening, *reversed(cards)]), encoding="utf-8")


def copy_of_shipped(folder, name):
    for part in ("rules", "cards"):
        shutil.copytree(ROOT / part, folder / part)
    return folder / "rules" / f"{name}.rules"


@cache
def shipped_story(name):
    return story(shipped_game(name), 1)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_game_plays_the_same_however_it_is_worded(tmp_path, name):
    path, chance = copy_of_shipped(tmp_path, name), random.Random(1)
    rules = path.read_text(encoding="utf-8")
    for reword in (name_formulas, move_lines, reorder_declarations):
        rules = reword(rules, chance)
    path.write_text(rules, encoding="utf-8")
    reverse_cards(tmp_path / "cards")
    assert story(etchdsl.load(path), 1) == shipped_story(name)


# These deal one deck from the acting player round the table. A pile of one's own is shuffled by its seat's number.
@pytest.mark.parametrize("name", ["hearts", "ice_etin", "kuhn"])
def test_a_shipped_game_plays_the_same_from_the_next_seat(tmp_path, name):
    path = copy_of_shipped(tmp_path, name)
    rules = path.read_text(encoding="utf-8")
    path.write_text(rules.replace("phase game:\n", "phase game:\n    set player to after(player)\n"), encoding="utf-8")
    assert story(etchdsl.load(path), 1, turned=1) == shipped_story(name)
