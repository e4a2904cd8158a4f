"""Write small games at random, out of all the ways in which rules can keep a secret.

In a sealed game seat 1 holds the same cards in every deal, and the rules never let it see another
card, nor anything that follows from one. So it must be told the very same in every deal.
"""

import random
from typing import NamedTuple

HEAD = """
game "Made up" for {players}
kind Color: red, blue
card Card from "cards.yaml":
    copies from quantity
    rank: number
    color: Color
    gifts: list of Gift
    for each level from 1 to 2:
        might: number = 1
the table has:
    deck: pile of Card
    vault: line of Card
    bag: zone of Card
    row: line of Card, visible
    discard: zone of Card, visible
    heap: pile of Card, top card visible
    pot: number
    chosen: optional Card
    traitor: optional Player, hidden
    memo: number, at least 0, at most 2, hidden
each Player has:
    hand: zone of Card, visible to {sight}
    brow: line of Card, visible to others
    stash: zone of Card, visible to owner
    mark: number, at least 0, at most 2, visible to owner
    points: number
each Card has:
    tokens: number
    charge: number, at least 0, at most 2, hidden
moment signal(size: number)
moment touched(card: Card)
value power = 1
value theirs = sum(card.rank for each card in {other}.hand)
value buried = first(vault).rank
value worth(card: Card) = card.rank + power
show "Pot {{pot}}, power {{power}}, buried {{buried}}, {{count(bag)}} in the bag."
show "Red is buried." if first(vault).color is red
score points + pot, highest wins
"""
CARDS = """
- {{id: a, rank: 1, color: red, quantity: 1}}
- {{id: b, rank: 2, color: blue, quantity: 1}}
- {{id: c, rank: 1, color: blue, quantity: {copies}, gifts: [lucky]}}
- {{id: d, rank: 2, color: red, quantity: 1}}
- {{id: e, rank: 3, color: red, quantity: 1, gifts: [lucky]}}
- {{id: f, rank: 3, color: blue, quantity: {spare}}}
"""


class Scope(NamedTuple):
    numbers: tuple[str, ...] = ()
    cards: tuple[str, ...] = ()
    lists: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()  # the numbers that may be set
    depth: int = 0
    unseen: bool = False  # nothing here may reach seat 1
    together: bool = False  # in `each player in secret`
    nested: bool = False  # in a reaction or a called block, which set off no others
    leaves: str = ""  # the word that ends this early, if any


def indented(lines):
    return ["    " + line for line in lines]


class Writer:
    def __init__(self, seed, sealed):
        self.chance, self.sealed = random.Random(seed), sealed
        self.players = self.pick(2, 2, 3, 4) if sealed else self.pick(1, 2, 2, 2, 3, 4)
        self.other = "seat(2)" if self.players > 1 else "seat(1)"
        self.count, self.declared = 0, []

    def pick(self, *options):
        return self.chance.choice(options)

    def name(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    # Expressions

    def card(self, scope):
        hand = f"{self.other}.hand"
        found = ["first(vault)", "(top of deck)", f"first({hand})", "first(hand)", "last(bag)"]
        found += ["item(bag, 1)", f"({hand} with highest it.rank)", "first(deck where it.rank > 1)"]
        found += ["first(seat(1).brow)", "last(row)", f"after(first({hand}))", "first(one_of_each(bag))"]
        found += [f"(b if {self.other}.mark > 0 else e)", "(a if buried > 1 else first(vault))"]
        return self.pick(*found, *scope.cards * 5)

    def cards(self, scope):
        hand = f"{self.other}.hand"
        found = [hand, "hand", "bag", "top 2 of deck", f"({hand} where it.rank > 1)"]
        return self.pick(*found, "(deck where it.color is red)", "every hand", "row", "[bag, vault]", *scope.lists * 4)

    def number(self, scope):
        card = self.card(scope)
        found = [f"({card}.rank otherwise 0)"] * 3 + [f"count({self.cards(scope)} where it.rank > 1)"]
        found += ["theirs", "buried", "power", "memo", "mark", f"{self.other}.mark"]
        found += [f"({card}.charge otherwise 0)", f"count({self.cards(scope)})", "worth(first(vault))"]
        found += ["first(vault).level", f"(max(top.rank for each top in {self.cards(scope)}) otherwise 0)"]
        found += [f"(position({card}) otherwise 0)", f"({card}.tokens otherwise 0)"]
        return self.pick(*found, *scope.numbers * 6)

    def condition(self, scope):
        card = self.card(scope)
        found = [f"{self.number(scope)} > 1", f"{self.number(scope)} is 1"] * 2
        found += [f"{card}.color is red", f"{card} has lucky", f"{card} is d"]
        found += ["traitor is player", f"{card} exists", f"{card} is {self.card(scope)}"]
        return self.pick(*found, f"e is in {self.cards(scope)}", f"d.owner is {self.other}")

    # Blocks

    def block(self, scope, most=2):
        lines, scope = [], scope._replace(depth=scope.depth + 1)
        for _ in range(self.chance.randint(1, most)):
            more, scope = self.statement(scope)
            lines += more
        return indented(lines)

    def statement(self, scope):
        kinds = [self.let, self.let, self.hide, self.choose, self.roll, self.say, self.change]
        if scope.depth < 3:
            kinds += [self.branch, self.branch, self.loop, self.menu, self.call]
        if scope.depth < 3 and not scope.nested and not scope.together:
            kinds += [
                self.lasting,
                self.lasting,
                self.grant,
                self.replaced,
                self.someone,
                self.announce,
                self.next_time,
                self.settle,
            ]
        if scope.depth < 2 and self.players > 1 and not scope.nested:
            kinds += [self.secret_block, self.turns]
        if scope.leaves:
            kinds += [self.leave]
        if not scope.unseen:
            kinds += [self.move, self.move]
        if not self.sealed and not scope.together:
            kinds += [self.show, self.show, self.take]
        written = self.pick(*kinds)(scope)
        return written if isinstance(written, tuple) else (written, scope)

    def depending(self, scope):
        """For what runs, or does not, because of a secret."""
        return scope._replace(unseen=self.sealed)

    def asking(self, scope, lines):
        return [f"as {self.other}:", *indented(lines)] if scope.unseen and not scope.together else lines

    # Statements that keep a secret

    def let(self, scope):
        name = self.name("kept")
        match self.pick("number", "number", "card", "list"):
            case "number":
                known = scope._replace(numbers=(*scope.numbers, name), variables=(*scope.variables, name))
                return [f"let {name} = {self.pick(self.number(scope), self.number(scope), 0)}"], known
            case "card":
                return [f"let {name} = {self.card(scope)}"], scope._replace(cards=(*scope.cards, name))
        return [f"let {name} = {self.cards(scope)}"], scope._replace(lists=(*scope.lists, name))

    def change(self, scope):
        if not scope.variables or scope.together:
            return self.hide(scope)
        return [f"increase {self.pick(*scope.variables)} by {self.pick(1, self.number(scope))}"]

    def hide(self, scope):
        if scope.together:
            line = f"set mark to min(2, {self.number(scope)})"
            return ["if player is not seat(1):", "    " + line] if self.sealed else [line]
        if self.pick(True, False, False, False, False):
            suspect = f"(player if {self.condition(scope)} else after(player))"
            return [self.pick(f"set traitor to {suspect}", "reset memo", "reset charge", "set first(vault).level to 2")]
        mark = f"{self.other}.mark" if self.sealed else "mark"
        counter = self.pick("memo", "memo", mark, mark, "first(vault).charge")
        return [f"set {counter} to min(2, {self.pick(1, self.number(scope), self.number(scope))})"]

    def say(self, scope):
        thing = self.pick(self.number(scope), self.number(scope), self.card(scope), self.cards(scope))
        line = f'say "{self.name("Text ")}: {{{thing}}}."'
        if scope.together and scope.unseen:
            return ["if player is not seat(1):", "    " + line]
        return [f"{line} to {self.other}" if scope.unseen else line]

    def roll(self, scope):
        name = self.name("die")
        ways = [" without looking"] if self.sealed else ["", " in secret", " without looking"]
        return [f"roll {name} from 1 to 2{self.pick(*ways)}"], scope._replace(numbers=(*scope.numbers, name))

    def choose(self, scope):
        name = self.name("answer")
        if self.sealed and scope.together and scope.unseen:
            return self.hide(scope)
        secretly = self.pick("", " in secret")
        prompt = "Private" if secretly or scope.together else "Open"
        line = f'choose {name} from 1 to 2{secretly} "{prompt} {name}?"'
        if not self.sealed and self.pick(True, False):  # the prompt does not say which choice it is
            line = line.replace(f"{name}?", "one?")
        inner = scope._replace(numbers=(*scope.numbers, name))
        if scope.unseen:
            return self.asking(scope, [line, *self.change(inner)])
        if not self.sealed and self.pick(True, False, False):
            return [line + ":", f'    require {name} is 1 or {self.condition(scope)} "Not now."'], inner
        return [line], inner

    def menu(self, scope):
        if self.sealed and scope.together:
            return self.hide(scope)
        secretly = self.pick("", " in secret")
        inner = self.depending(scope) if secretly else scope
        prompt = "Private" if secretly else "Open"
        lines = ['"Left":', *self.block(inner, 1), '"Right":', *self.block(inner, 1)]
        return self.asking(scope, [f'choose "{prompt} {self.name("way")}?"{secretly}:', *indented(lines)])

    def branch(self, scope):
        inner = self.depending(scope)
        lines = [f"if {self.condition(scope)}:", *self.block(inner)]
        return lines + self.pick([], ["else:", *self.block(inner, 1)])

    def loop(self, scope):
        inner, name = self.depending(scope)._replace(leaves="stop"), self.name("each")
        if self.pick(True, False):
            return [f"repeat min(2, {self.number(scope)}) times:", *self.block(inner)]
        inner = inner._replace(cards=(*scope.cards, name))
        return [f"for each {name} in {self.cards(scope)}:", *self.block(inner)]

    def leave(self, scope):
        return [f"if {self.condition(scope)}: {scope.leaves}"]

    def call(self, scope):
        name, leaves = self.name("step"), self.pick("", "finish")
        inner = Scope(("amount",), (), ("some",), (), scope.depth, scope.unseen, scope.together, True, leaves)
        body = self.block(self.depending(inner) if leaves else inner, 3)
        self.declared += [f"to {name}(amount: number, some: list of Card):", *body]
        return [f"{name}({self.number(scope)}, {self.cards(scope)})"]

    def settle(self, scope):
        name, value = self.name("part"), self.pick("theirs", "power", "buried")
        inner = Scope((value,), depth=scope.depth, unseen=scope.unseen, nested=True)
        if self.sealed and scope.unseen:
            return self.hide(scope)
        opening = self.pick(f"settle {value}", f"in force: traits of {self.card(inner)}")
        self.declared += [f"phase {name}:", "    " + opening, *self.block(inner, 3)]
        return [f"play {name}"]

    def announce(self, scope):
        card = self.name("named")
        lines = self.pick(
            [f"announce signal({self.number(scope)}){self.pick('', ' now')}"],
            [f"let {card} = {self.card(scope)}", f"if {card} exists: announce touched({card})"],
        )
        return lines + self.pick([], ["resolve reactions"])

    def next_time(self, scope):
        inner = Scope(scope.numbers, scope.cards, depth=2, unseen=scope.unseen, nested=True)
        return ["next time finale begins:", *self.block(inner)]

    def lasting(self, scope):
        length = self.pick("from now on", "until finale ends", "while buried > 1", "while memo is 0")
        return [f"{length}:", f"    increase power by {self.pick(1, 'theirs', *scope.variables)}"]

    def grant(self, scope):
        name = self.name("gifted")
        step = self.pick(f"give lucky to {name}", f"take all traits from {name}")
        return [f"let {name} = {self.card(scope)}", f"if {name} exists: {step}"]

    def replaced(self, scope):
        name = self.name("deed")
        inner = Scope(("amount",), depth=2, unseen=self.sealed, nested=True)
        clause = f"instead of {name}(amount) if {self.condition(inner)}:"
        self.declared += [f"to {name}(amount: number):", *self.block(inner)]
        self.declared += [f"rule {name}_replaced:", *indented([clause, *self.block(inner)])]
        return [f"{name}({self.number(scope)})"]

    def secret_block(self, scope):
        inner = scope._replace(together=True, variables=(), leaves="")
        return ["each player in secret:", *self.block(inner, 3)]

    def someone(self, scope):
        """The others must not learn who acts."""
        actor = f"({self.other} if {self.condition(scope)} else seat(players))"
        return [f"as {actor}:", *self.block(self.depending(scope))]

    def turns(self, scope):
        return ["each player in turn:", *self.block(scope._replace(leaves=""))]

    def move(self, scope):
        """The sizes of the places stay the same in every deal."""
        name = self.name("moved")
        if scope.together:
            lines = [f'choose {name} from hand "Private {name}?" or "None"', f"put {name} in stash if able"]
            return self.hide(scope) if self.sealed or self.players == 4 else lines
        return self.pick(
            ["put top of deck in row face down if able"],
            ["put top of deck in seat(1).brow if able"] if self.players < 3 else ["shuffle deck"],
            [f"as {self.other}:", f'    choose {name} from row "Open {name}?" or "None"', f'    say "{{{name}}}."'],
            [f"put {self.other}.hand under deck"],
            [f"reveal {self.pick('bag', 'vault', 'memo', 'first(vault).rank')} to {self.other}"],
            [f"roll {name} from every Card where it is in vault or it is in bag", f'say "{{{name}}}."'],
            ["shuffle deck"],
            [f"put top of deck in {self.pick('bag', self.other + '.hand')} if able"],
            ["put first(bag) under deck if able"],
            ["put bag in deck"],
            [f"put first({self.other}.hand) in deck if able"],
            [
                f"as {self.other}:",
                "    if count(hand) > 0:",
                f'        choose {name} from hand "Private {name}?"',
                f"        put {name} in {self.pick('bag', 'stash', 'deck')}",
            ],
        )

    # Statements that show something

    def show(self, scope):
        card, name = self.card(scope), self.name("shown")
        on_card = self.pick(
            f"reveal {name}",
            f"reveal {name} to player",
            f"reveal {name}.color",
            f"increase {name}.tokens by 1",
            f"set chosen to {name}",
        )
        moves = self.pick("discard", "row", "row face down", "hand", "bag", "deck", "heap")
        return self.pick(
            [f"let {name} = {card}", f"if {name} exists: {on_card}"],
            [f"let {name} = {card}", f"if {name} exists: {on_card}"],
            [f"let {name} = {card}", f"if {name} exists and {name} is not in vault: put {name} in {moves}"],
            [f"increase {self.pick('pot', 'points')} by {self.number(scope)}"],
            [f"reveal {self.pick('memo', 'mark', 'hand', *scope.variables)}"],
            [f"put top of deck in {moves} if able"],
            [f"turn row face {self.pick('up', 'down')}"],
            ["pass hand to after(player)"],
            [f"turn {self.pick('hand', 'discard')} face {self.pick('up', 'down')}"],
            [f"put hand in {moves}"],
        )

    def take(self, scope):
        name = self.name("taken")
        source, blind = self.pick(("hand", ""), ("row", ""), ("after(player).hand", " without looking"))
        place = self.pick("discard", "hand", "stash", "row face down", "deck")
        several = self.pick("", "", "up to 2 ")
        lines = [f'choose {several}{name} from {source}{blind} "Take {name}?"', f"put {name} in {place}"]
        return [f"if count({source}) > 0:", *indented(lines)]

    # The whole

    def reactions(self):
        quiet = Scope(depth=2, unseen=self.sealed, nested=True)
        holders = self.pick("discard", "every hand", "every hand", "vault")
        lines = ["trait lucky: Gift", '    text "Lucky."', "    increase power by 1"]
        if self.pick(True, False):
            lines += ["    when touched(this):", *indented(self.block(quiet._replace(cards=("this",))))]
        if self.pick(True, False) and holders != "vault":
            offered = self.block(quiet._replace(cards=("this",)))
            lines += ["    offer in acting:", '        "Use {this}":', *indented(indented(offered))]
        if not self.sealed and self.pick(True, False):
            lines += ['    forbid pausing(n) if n is 2 and this.rank > 1 "Unlucky."']
        if self.pick(True, False):
            condition = self.pick("", " if size > 1")
            body = self.block(quiet._replace(numbers=("size",)))
            lines += ["rule listening:", f"    when signal(size){condition}:", *indented(body)]
        return [*lines, f"in force: traits of {holders}"]

    def rules(self):
        players = {1: "1 player", 4: "4 players\nteams: sun, moon"}.get(self.players, f"{self.players} players")
        sight = "team" if self.players == 4 else "owner"
        deal = ["put every Card in deck", "put a in hand" if self.sealed else "shuffle deck"]
        deal += ["shuffle deck", "put top of deck in vault", f"put top 2 of deck in {self.other}.hand"]
        deal += ["put top of deck in bag" if self.sealed else f"put top of deck in {self.pick('bag', 'hand')}"]
        keeps = self.pick(True, False)
        lines = ['choose greeting from 1 to 2 "Open hello?"']  # the table tells little before a choice
        if self.sealed and self.pick(True, False):
            lines = []
        lines, scope = lines + (["let first_rank = buried"] if keeps else []), Scope(depth=1)
        for _ in range(self.chance.randint(3, 5)):
            more, scope = self.statement(scope)
            lines += more
        lines += ['choose pause from 1 to 3 "Open pause?" as pausing', "play finale"]
        lines += [f'say "In the end: {{{name}}}."' for name in scope.numbers + scope.cards + scope.lists]
        lines += ["record fits(kept: first_rank, now: first(vault).rank)"] if keeps else []
        lines += [f"as {self.other}:", '    choose "Open offer?" as acting:', '        "Pass"']
        lines += ['choose last_word from 1 to 2 "Open end?"', "record end(memo, theirs, power)"]
        finale = ["phase finale:", '    say "The finale."']
        parts = ["phase game:", *indented(deal + lines), *finale, *self.reactions(), *self.declared]
        return HEAD.format(players=players, sight=sight, other=self.other) + "\n".join(parts) + "\n"

    def cards_file(self):
        return CARDS.format(**self.pick({"copies": 1, "spare": 1}, {"copies": 2, "spare": 0}))


def made_up(seed, sealed=False):
    """The rules and the cards."""
    writer = Writer(seed, sealed)
    return writer.rules(), writer.cards_file()
