"""Small random games full of card effects, each of which can be written down in several ways."""

import random
import re
import string
import textwrap
from dataclasses import dataclass

HEAD = """\
game "Generated" for {players} players
card Unit from "units.yaml":
    copies from quantity
    attack: number
    health: number
    powers: list of Power
the table has:
    deck: pile of Unit
    fuel: number
each Player has:
    hand: zone of Unit, visible to owner
    army: {shape} of Unit, visible
    discard: zone of Unit, visible
    life: number = 20
each Unit has:
    wounds: number
in force: traits of every army
moment played(unit: Unit)
moment died(unit: Unit)
moment hit(victim: Player)
value armor(victim: Player) = 0
value might = sum(unit.attack for each unit in army)
score life, highest wins
to hurt(victim: Player, points: number):
    reduce victim.life by max(0, min(9, points - armor(victim)))
    announce hit(victim)
to destroy(unit: Unit):
    if unit is in every army:
        let home = unit.owner
        announce died(unit)
        put unit in home.discard
trait spite: Power
    when died(this): reduce life by 1
phase game:
    set player to seat({first})
    put every Unit where it is not spark in deck
    shuffle deck
    each player in turn:
        put top 3 of deck in hand
        repeat 2 times: put top of deck in army
    repeat 2 times:
        each player in turn:
            set fuel to 4
            play turn
"""
TURN = """\
phase turn:
    <opening>
    choose $ from hand "Play which?" or "None"
    if $ exists:
        put $ in army
        announce played($)<now>
    <steps>
    play battle
    <steps>"""
BATTLE = """\
phase battle:
    <settling>
    <opening>
    <sweep>
    hurt(after(player), might)"""
UNITS = ["ant", "bat", "cat", "doe", "eel", "fox", "gnu", "hen", "spark"]
TRAITS = ["alpha", "beta", "gamma", "delta", "kappa", "sigma"]

# <form> is filled in at random. `$` is a new name for a card, and <form$> may use it; likewise `%` for a player.
# `@` is a card that has a name already. <spend> guards what could set itself off, so that every game ends.
# Changes read only <plain> numbers, since a figure cannot rest on itself.
FORMS = {
    "now": ["", " now"],
    "once": ["", "", " once"],
    "digit": ["1", "2", "3"],
    "trait": TRAITS,
    "player": ["player", "after(player)", "<holder>"],
    "holder": ["(@.owner otherwise player)", "<known player>", "before(player)"],
    "plain": ["<digit>", "@.wounds", "count(<player>.army)", "remainder(abs(<player>.life), 3)", "(printed @.attack)"],
    "number": ["<plain>", "@.attack", "@.health", "<player>.might", "armor(<player>)", "(<plain> + <number>)"],
    "plain test": ["<plain> > 1", "@ is in <player>.army", "<player> is <player>", "@.wounds is 0"],
    "test": ["<plain test>", "<number> > <digit>", "@ has <trait>", "count(<player>.hand) > 1"],
    "if": ["", " if <test>"],
    "units": ["<player>.army", "every army", "(<player>.army where it.attack > 1)"],
    "settling": ["settle might"],
    "opening": ["<settling>", "<step>", 'choose $ from discard "Honour which?" or "None"\nin force: traits of $'],
    "heard": ["record heard(who: player, card: <witness>)\n<steps>"],
    "witness": ["@", "@", "0"],
    "steps": ["<step>", "<step>\n<step>", "<step>\n<steps>"],
    "step": [
        "increase <player>.life by min(5, <number>)",
        "increase @.wounds by <digit>",
        "record noted(who: player, amount: <number>)",
        "record seen(card: @, who: @.owner, amount: @.attack + @.wounds)",
        "put top of deck in hand if able",
        "if <test>:\n    <steps>",
        "as <player>:\n    <step>",
        'choose $ from <units> "Which?" or "None"\nif $ exists:\n    <steps$>',
        'choose $ from <units> "Which?" or "None"\nif $ exists:\n    <steps$>',
        "<spend>\n    hurt(<player>, <number>)",
        "<spend>\n    destroy(@)",
        "<spend>\n    announce played(@)<now>",
        "<spend>\n    <sweep>",
        "if @ is in every army: put @ in <player>.army",
        "if @ is in every army: put @ in <player>.army as it is",
        "if @ is in every discard: put @ in army",
        "if @ is in every army: put @ in hand",
        "let $ = new spark\nif $ exists:\n    put $ in army\n    <step$>",
        "if @ is spark and @ is in every army: remove @ from the game",
        "give <trait> to @",
        "take <trait> from @",
        "take all traits from @",
        'choose $ from every army "Copy which?" or "None"\nif $ exists: make @ a copy of $',
        "next time <edge>:\n    <steps>",
        "next time died($)<if$>:\n    <steps$>",
        "<span>:\n    <lasting>",
        "<span>:\n    <lasting>\n    <lasting>",
    ],
    "spend": ["if fuel > 0:\n    reduce fuel by 1"],
    "sweep": [
        "for each $ in <crowd> where $.wounds + <digit> >= $.health:\n    destroy($)",
        "for each $ in <crowd> where $.attack > <digit>:\n    announce died($)\n    put $ in discard",
    ],
    "crowd": ["<player>.army", "every army"],
    "edge": ["turn ends", "turn begins", "battle begins", "battle ends", "your turn begins"],
    "span": ["until <edge>", "until <edge>", "while @ is in every army", "while life > 17", "from now on"],
    "lasting": ["increase @.attack by <plain>", "set @.health to <digit>", "<change>", "<reaction>", "<replacement>"],
    "change": [
        "increase $.attack by <plain$> if <plain test$>",
        "reduce $.health by <digit> if $.owner is @.owner",
        "multiply $.attack by 2 if <plain test$>",
        "set $.health to <plain$> if <plain test$>",
        "increase armor(%) by <digit> if % is <holder>",
        "limit might to at most 4 if <plain test>",
        "give spite to $ if $.wounds > 0",
    ],
    "reaction": [
        "when died($)<once><if$>:\n    <heard$>",
        "when played($)<once><if$>:\n    <heard$>",
        "when hit(%)<if%>:\n    <heard%>",
        "when battle begins<if>:\n    <heard>",
        "when turn ends<if>:\n    <heard>",
    ],
    "replacement": [
        "prevent destroy($) once if <test$>",
        "instead of destroy($)<once> if <test$>:\n    <step$>",
        "instead of hurt(%, points)<once> if <test%>:\n    hurt(%, points + <digit>)",
    ],
    "own": ["when played(this):\n    <heard>", "when died(this)<if>:\n    <heard>"],
    "clause": ["<own>", "<own>", "<own>", "<reaction>", "<reaction>", "<change>", "<change>", "<replacement>"],
}
FORMULAS = {"plain", "number", "plain test", "test", "holder"}
PLACEHOLDER = re.compile(r"<([a-z][a-z ]*)([$%]?)>")
DEEPEST = 8


@dataclass(frozen=True)
class Wording:
    """Ways to write a game down that must not change how it plays."""

    name_formulas: bool = False
    move_lines: bool = False
    reorder_declarations: bool = False
    reorder_cards: bool = False
    turn_seats: bool = False


class Writer:
    def __init__(self, seed, wording, forms):
        self.chance, self.style = random.Random(seed), random.Random(f"style {seed}")
        self.wording, self.forms = wording, forms
        self.extracted = []

    def fill(self, template, scope=(), depth=0):
        letters = "".join(self.chance.choices(string.ascii_lowercase, k=7))  # a name like another is taken for a slip
        new = {"$": f"u{letters}", "%": f"p{letters}"}
        if "@" in template:
            template = template.replace("@", self.chance.choice(cards_in(scope)[-2:]))

        def part(match):
            form, mark = match.groups()
            text = self.form(form, (*scope, new[mark]) if mark else scope, depth + 1)
            line = template[: match.start()].rpartition("\n")[2]
            return text.replace("\n", "\n" + " " * (len(line) - len(line.lstrip())))

        return PLACEHOLDER.sub(part, template).replace("$", new["$"]).replace("%", new["%"])

    def form(self, form, scope, depth):
        if form == "known player":
            return self.chance.choice([name for name in scope if name.startswith("p")] or ["player"])
        templates = [each for each in self.forms[form] if cards_in(scope) or "@" not in each]
        if depth > DEEPEST:
            templates = [each for each in templates if not re.search("<(step|lasting|heard)", each)] or templates[:1]
        text = self.fill(self.chance.choice(templates), scope, depth)
        if form in FORMULAS and self.wording.name_formulas and self.style.random() < 0.4:
            return self.extract("value formula{} = {}", text, scope)
        if (
            form in ("step", "steps", "sweep", "opening", "settling")
            and self.wording.move_lines
            and self.style.random() < 0.4
        ):
            return self.extract("to lines{}:\n{}", textwrap.indent(text, "    "), scope)
        return text

    def extract(self, declaration, text, scope):
        """Declare the text under a name, and give what stands in its place."""
        used = [name for name in scope if re.search(rf"\b{name}\b", text)]
        typed = [f"{name}: {'Unit' if name in cards_in(scope) else 'Player'}" for name in used]
        number = len(self.extracted)
        whole = declaration.format(f"{number}({', '.join(typed)})" if used else number, text)
        self.extracted.append(re.sub(r"\bthis\b", "carrier", whole))
        name = f"{declaration.split()[1].partition('{')[0]}{number}"
        return f"{name}({', '.join(used)})" if used else name


def cards_in(scope):
    return [name for name in scope if not name.startswith("p")]


def declarations_of(rules):
    """Each starts at the margin."""
    return [each.rstrip() + "\n" for each in re.split(r"^(?=[a-z])", rules, flags=re.MULTILINE) if each.strip()]


def reordered(declarations, chance):
    """Traits keep their order among themselves, since it settles ties. So do layers, and what they change."""
    keeps_order = re.compile(r"(trait|rule|variant|ability|use|extend|change|replace|before|after)\b")
    kept = (each for each in declarations if keeps_order.match(each))
    return [next(kept) if keeps_order.match(each) else each for each in chance.sample(declarations, len(declarations))]


def write_game(folder, seed, wording, forms=FORMS):
    """Gives the path of the rules. With `turn_seats`, seat 2 has the part of seat 1, and so on round the table."""
    writer = Writer(seed, wording, forms)
    chance, style = writer.chance, writer.style
    players, shape = chance.choice([2, 3]), chance.choice(["zone", "line"])
    cards = [
        f"- {{id: {name}, quantity: {chance.choice([2, 3])}, attack: {chance.randint(0, 3)}, "
        f"health: {chance.randint(2, 5)}, powers: [{', '.join(chance.sample(TRAITS, chance.choice([1, 2])))}]}}\n"
        for name in UNITS
    ]
    parts = [HEAD.format(players=players, shape=shape, first=2 if wording.turn_seats else 1)]
    parts += [writer.fill(TURN, depth=3), writer.fill(BATTLE, depth=3)]
    for name in TRAITS:
        clauses = "\n    <clause>" * chance.choice([1, 1, 2])
        parts.append(writer.fill(f"trait {name}: Power{clauses}", ("this",)))
    declarations = declarations_of("\n".join([*parts, *writer.extracted]))
    if wording.reorder_declarations:
        declarations = reordered(declarations, style)
    if wording.reorder_cards:
        style.shuffle(cards)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "units.yaml").write_text("".join(cards), encoding="utf-8")
    (folder / "game.rules").write_text("".join(declarations), encoding="utf-8")
    return folder / "game.rules"
