"""What Etchinstone's rules offer to an expansion. The figures are those of the cards at level 2."""

from small_games import load_rules

from etchdsl.examples import run_example

RULES = """
use embers
change card Enemy from "cards.yaml"
value the_rest = every ActionCard where it is not in hand and it is not in deck
the table has:
    tricks: number
    farewells: number

variant brittle:
    text "Only Adapt may soak."
    set may_soak(card) to false if card is not red_adapt
variant prism:
    text "Yellow Adapt has every color."
    set has_color(card, color) to true if card is yellow_adapt
variant plated:
    text "Enemies have 2 more blue armor."
    increase armor_against(color) by 2 if color is blue
variant ambushed:
    text "Another enemy takes this one's place."
    when action begins: set foe to enemy_1_4

trait tricky: Ability
    taunted: flag
    offer in last_move:
        "Taunt":
            require not taunted "Once."
            set taunted to true
            increase tricks by 1
    when encounter ends: increase farewells by 1
trait wary: Ability
    offer in last_move:
        "Feint":
            require tricks < 10 "Once."
            increase tricks by 10

example "who may soak":
    given brittle is true
    given hand is red_adapt@2, yellow_adapt@2
    given deck is the_rest
    soak(1, nothing)
    expect red_adapt.level is 1 and yellow_adapt.level is 2 and not knocked_out

example "a hand that may not soak is knocked out":
    given brittle is true
    given hand is yellow_adapt@2, blue_destruction@2
    soak(1, nothing)
    expect knocked_out

example "a card of every color fuses with any, and brings the Ether Action":
    given prism is true
    given facing is enemy
    given foe is enemy_1_1
    given hand is blue_destruction@2, yellow_adapt@2, red_adapt@2
    play action
    expect offered "Fuse"
    answer "Do not fuse", blue_destruction, yellow_adapt
    expect strength(action(action_set)) is blue_destruction.ether.value

example "armor":
    given plated is true
    given foe is enemy_1_1
    expect armor_against(blue) is 2 + sum(one.value for each one in foe.armor where one.color is blue)

example "two offers in one encounter, from the foe that came last":
    given ambushed is true
    given region is 1
    given hand is gray_determined_march@3, red_burning_bridges@2, blue_brute_force@2
    given deck is blue_destruction@2, the_rest
    play encounter
    answer "Face it", gray_determined_march, red_burning_bridges, "blue_brute_force, on the"
    answer "Taunt", "Feint"
    expect tricks is 11

example "the foe hears the encounter end, and its counters go":
    given region is 1
    given hand is gray_determined_march@4
    given deck is blue_destruction@2, the_rest
    play encounter
    put hand in discard
    put gray_determined_march in hand
    play encounter
    answer "Taunt", "Taunt"
    expect tricks is 2 and farewells is 2
"""
ENEMIES = """
- {id: enemy_1_1, attack: 0, xp: 0, abilities: [tricky]}
- {id: enemy_1_4, abilities: [tricky, wary]}
"""


def test_an_expansion_reaches_what_its_abilities_need(tmp_path):
    game = load_rules(tmp_path, RULES, "", ENEMIES)
    assert [failure.render() for name in game.examples for failure in run_example(game, name).failures] == []
