"""Schemas made without the rules language, so that the readers are tested alone."""

from pathlib import Path

from etchdsl.cards.reading import read_cards
from etchdsl.diagnostics import Place, Report
from etchdsl.language.schema import CardSource, CardType, Field, Schema, TraitForm
from etchdsl.language.types import Base, Presence, Type
from etchdsl.sources import Bundle, Sources

RULES = Place("game.rules")
CARDS = Path(__file__).parents[2] / "cards"
KINDS = {
    "Color": ["red", "blue", "yellow", "gray", "dark_green"],
    "Deed": ["attack", "move", "either"],
    "Encounter": ["enemy", "journey"],
    "Suit": ["clubs", "diamonds", "hearts", "spades"],
}
GROUPS = {
    "Action": "kind:Deed value color:Color?",
    "Armor": "color:Color value",
    "JourneyTier": "mp time",
    "EnemyTier": "hp damage",
    "Saying": "cost words:text",
}
TRAITS = {
    "Circumstance": ["ambush", "hazardous_environment", "night_travel", "storm"],
    "Ability": ["ranged", "slow", "freeze", "poison", "burning amount", "ward color:Color amount"],
    "Peril": ["steep", "treacherous"],
}
BASES = (
    {"number": Base.NUMBER, "flag": Base.FLAG, "text": Base.TEXT}
    | dict.fromkeys(KINDS, Base.KIND)
    | dict.fromkeys(GROUPS, Base.GROUP)
    | dict.fromkeys(TRAITS, Base.TRAIT)
)
SHIPPED = {
    "etchinstone/action_cards.yaml": "color:Color @upgrade_cost:number? @initiative @boost @neutral:Action "
    "@ether:Action @armor @armor_color:Color? @encounter:Encounter @encounter_number @circumstance:Circumstance?",
    "etchinstone/enemies.yaml": "region number hp initiative attack attack_color:Color armor:Armor* "
    "abilities:Ability* xp",
    "etchinstone/journeys.yaml": "region number mp color:Color time_penalty perils:Peril* xp",
    "etchinstone/dragons.yaml": "color:Color initiative initial_damage armor:Armor* journey_tiers:JourneyTier* "
    "enemy_tiers:EnemyTier*",
    "common/playing_cards.yaml": "suit:Suit rank",
}
UNIT = (
    "hp color:Color? flying:flag text:text? strike:Action? armor:Armor* abilities:Ability* "
    "becomes:Unit? tags:text* rolls:number* sayings:Saying*"
)


def fields(spec):
    """`name` is a number and `name:Type` any type; `?` makes it optional, `*` a list and `@` levelled."""
    made = {}
    for word in spec.split():
        name, _, written = word.lstrip("@").partition(":")
        of = written.rstrip("?*") or "number"
        presence = Presence.OPTIONAL if "?" in written else Presence.SURE
        type = Type(BASES.get(of, Base.CARD), of, "*" in written, presence)
        made[name] = Field(name, type, RULES, word.startswith("@"), *((0, 99) if name == "hp" else ()))
    return made


def schema_of(spec, *files, copies=None, each=1, tab=None, levels=4):
    """One card type, Unit. A file whose name starts with `patch` changes cards."""
    traits = {}
    for family, forms in TRAITS.items():
        for name, _, parameters in (form.partition(" ") for form in forms):
            traits[name] = TraitForm(name, family, list(fields(parameters).values()), "", RULES)
    sources = [CardSource(file, tab, file.startswith("patch"), RULES) for file in files]
    unit = CardType("Unit", RULES, fields(spec), sources, range(1, levels + 1) if "@" in spec else None, copies, each)
    return Schema(KINDS, {name: fields(spec) for name, spec in GROUPS.items()}, traits, {"Unit": unit})


def read(files, spec=UNIT, changes=(), **declared):
    """The card set and the report. Text alone stands for cards.yaml."""
    files = {"cards.yaml": files} if isinstance(files, str) else files
    data = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
    report = Report()
    sources = Sources.from_bundle(Bundle("game.rules", "", data))
    return read_cards(schema_of(spec, *files, **declared), sources, report, changes), report


def sound(files, spec=UNIT, changes=(), **declared):
    """Cards by id, without their places, from files that must have no fault."""
    cards, report = read(files, spec, changes, **declared)
    assert [fault.render() for fault in report.diagnostics] == []
    return {card.id: card._replace(place=None) for card in cards.by_type["Unit"]}
