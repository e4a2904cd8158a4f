"""Follow a card's name through the rules, so that it means any copy wherever it arrives.

In play a name is held as the card's first copy. What a parameter holds is known only once all its
calls are checked, so comparisons are mended here, and the uses that need one copy are refused here.
"""

from collections.abc import Iterator

from etchdsl.language import checked, syntax
from etchdsl.language.checker.catalogues import catalogue
from etchdsl.language.checker.copies import all_copies, is_design, refuse_first_copy, search_again, some_copy_in
from etchdsl.language.checker.flows import Flows
from etchdsl.language.checker.name_figures import by_name
from etchdsl.language.effects import with_values
from etchdsl.language.formulas import Holder, alternatives, holder_of, origins
from etchdsl.language.types import Base
from etchdsl.language.walk import Part


def follow_names(flows: Flows) -> None:
    _Names(flows).settle()


def _is_first_of_its_name(expr: checked.Expr) -> bool:
    """`first(every Card where it is jack)`."""
    match expr:
        case checked.Apply(operator="first", arguments=[checked.Over(source=checked.Apply(operator="every")) as found]):
            match found.item:
                case checked.Apply(operator="copy of", arguments=[checked.Local() as card, _]):
                    return card.variable is found.variable
    return False


class _Names:
    def __init__(self, flows: Flows) -> None:
        self.world, self.flows, self.parts = flows.world, flows, flows.parts
        self.repeated = {
            (card.type, card.first + copy)
            for card in self.world.cards.values()
            for copy in range(card.copies if card.copies > 1 else 0)
        }
        self.copied_types = {type for type, _ in self.repeated}
        self.needing_one = self._needing_one()
        self.revealed = {thing for part in self.parts if isinstance(part, checked.Reveal) for thing in part.things}
        # Each is a name, unless the rules go on to use it as one copy.
        self.either = {part for part in self.parts if isinstance(part, checked.Expr) and self._takes_first_copies(part)}
        # In `put [best, worst] in row`, what may be one copy is one.
        lists = (cards for cards in self.needing_one if isinstance(cards, checked.Apply) and cards.operator == "items")
        self.listed = {card for cards in lists for card in cards.arguments}
        self._give_starts()
        self._name_choices()
        needy = self.flows.feeding([*self.needing_one, *self.listed], self._sources)
        self.copies = self.flows.spread(
            lambda source, holder: self._is_copy(source) or (source in self.either and holder in needy), self._sources
        )
        either = self.flows.spread(lambda source, _: source in self.either, self._sources)
        self.names = {holder: source for holder, source in either.items() if holder not in self.copies}
        self.names |= self.flows.spread(lambda source, _: self._is_name(source), self._sources)

    def _needing_one(self) -> dict[checked.Expr, str]:
        """The expressions that must give one copy, each with its words."""
        passed_on = {expr for exprs in self.flows.given.values() for expr in exprs}
        passed_on.update(expr for part in self.parts for expr in _content_with_a_name(part))
        wanted = {part for part in self.parts if part in self.world.single_cards} - passed_on
        needing = {}
        for part in self.parts:
            if isinstance(part, checked.Expr) and part in wanted:
                needing[part] = self.world.quote(part)
            elif isinstance(part, checked.Put | checked.Turn | checked.Remove):
                needing |= {cards: self.world.quote(cards) for cards in part.cards if cards.type.many}
            elif isinstance(part, checked.NextTime):
                for card in sorted(part.reaction.subjects, key=lambda card: card.name):
                    needing[checked.Local(part.place, card.type, card)] = card.name
        for parameter in self.flows.matched:
            needing |= {expr: self.world.quote(expr) for expr in self.flows.given.get(parameter, [])}
        return needing

    def _give_starts(self) -> None:
        written = {expr.place: expr for expr in self.world.single_cards if isinstance(expr, checked.Const)}
        for source, counter in self.world.sources:
            if isinstance(source, syntax.Field) and isinstance(counter, checked.Counter):
                self.flows.give(counter)
                if start := source.default and written.get(source.default.place):
                    self.flows.give(counter, start)
                if counter.is_option:
                    self.either.add(setting := checked.Const(source.place, counter.type, None))  # whatever it is set to
                    self.flows.give(counter, setting)

    def _name_choices(self) -> None:
        """A player who chooses from a catalogue names a card, unless the rules go on to use it as one copy."""
        handled = self.flows.feeding(self.needing_one.keys() - self.revealed | self.listed, self._sources)
        results = {part.menu.branches[0]: part.result for part in self.parts if isinstance(part, checked.Pick)}
        for branch in (part for part in self.parts if isinstance(part, checked.Branch) and not part.blind):
            for at, (chosen, items) in enumerate(zip(branch.variables, branch.sources, strict=True)):
                formulas = [] if chosen.any_copy else catalogue(self.flows, items, to_choose_from=True)
                for variable in [chosen, results.get(branch, chosen), *_names_in(formulas)] if formulas else []:
                    variable.named = True
                if any(map(self._has_copies, formulas)) and chosen not in handled and not chosen.type.many:
                    chosen.any_copy, self.flows.given[chosen] = True, []
                    branch.sources[at] = checked.Apply(items.place, items.type, "one_of_each", [items])
        search_again()

    def _has_copies(self, formula: checked.Expr) -> bool:
        if isinstance(formula, checked.Const):
            return (formula.type.name, formula.value) in self.repeated
        is_a_start = isinstance(formula, checked.Figure | checked.Apply) and not origins(formula)
        return is_a_start and formula.type.name in self.copied_types

    # What an expression is by itself

    def _sources(self, expr: checked.Expr) -> Iterator[checked.Expr]:
        """Where the card, or the cards of the list, come from."""
        if expr.type.base is not Base.CARD:
            return
        is_list = isinstance(expr, checked.Apply) and expr.operator == "items"  # a name in it brings its copies
        inner = [] if is_list or expr in self.either else origins(expr)
        if not inner:
            yield expr
        for each in inner:
            yield from self._sources(each)

    def _is_name(self, source: checked.Expr) -> bool:
        if isinstance(source, checked.Figure):
            return source.field in self.world.naming_fields
        return is_design(source)

    def _takes_first_copies(self, expr: checked.Expr) -> bool:
        """Of a catalogue, so that any other copies would have done as well."""
        if expr.type.base is not Base.CARD or expr.type.name not in self.copied_types:
            return _is_first_of_its_name(expr)
        match expr:
            case checked.Apply(operator="one_of_each"):
                return bool(catalogue(self.flows, expr))
            case checked.Apply(operator="first") | checked.Over(operator="highest" | "lowest") if not expr.type.many:
                formulas = catalogue(self.flows, expr)
                if formulas and not any(map(self._may_differ, with_values(formulas))):
                    return True
        return _is_first_of_its_name(expr)

    def _may_differ(self, part: Part) -> bool:
        """From one copy to the next."""
        rules = self.world.rules
        if isinstance(part, checked.Figure):
            return part.field.levelled or part.field in rules.changed_fields or part.base.type.name in rules.grants
        if isinstance(part, checked.Use):
            return bool(part.value.changes)
        return isinstance(part, checked.Has) and part.card.type.name in rules.grants

    def _is_copy(self, source: checked.Expr) -> bool:
        """The id of a card that has one copy is as much a name as a copy, and counts as neither."""
        if self._is_name(source) or source in self.either:
            return False
        if isinstance(source, checked.Const):
            return (source.type.name, source.value) in self.repeated
        return not isinstance(source, checked.Figure) and holder_of(source) not in self.flows.given

    # What it may be given

    def _name_in(self, expr: checked.Expr, or_either: bool = True) -> checked.Expr | None:
        for source in self._sources(expr):
            if self._is_name(source) or (or_either and source in self.either and not self._copy_in(expr)):
                return source
            if (holder := holder_of(source)) in self.names:
                return self.names[holder]
        return None

    def _copy_in(self, expr: checked.Expr) -> checked.Expr | None:
        for source in self._sources(expr):
            if self._is_copy(source):
                return source
            if (holder := holder_of(source)) in self.copies:
                return self.copies[holder]
        return None

    def _is_only_a_name(self, expr: checked.Expr) -> bool:
        return bool(self._name_in(expr)) and not self._copy_in(expr)

    def settle(self) -> None:
        for expr, words in self.needing_one.items():
            if expr in self.revealed and isinstance(expr, checked.Local) and self._is_only_a_name(expr):
                continue  # it shows the name, and no card
            if name := self._name_in(expr, or_either=False):
                self._refuse_name(expr, words, name)
        for card, other in self.world.compared:
            is_first = isinstance(card, checked.Local) and card.variable.first_copy and not is_design(card)
            if is_first and not self._is_only_a_name(other) and not self._is_only_a_name(card):
                refuse_first_copy(self.world, card)
        for design in self.world.brought_in:
            if not isinstance(design, checked.Const) and self._copy_in(design):
                self._refuse_copy(design)
        for part in self.parts:
            if isinstance(part, checked.Apply):
                self._mend(part)
        for part in self.flows.in_rules:  # in an example, an id is the first copy
            if isinstance(part, checked.Figure) and not part.printed and part.base.type.name in self.copied_types:
                self._mend_figure(part)
        for holder in self.names.keys() - self.copies.keys():
            _mark(holder)

    def _mend(self, expr: checked.Apply) -> None:
        if expr.operator == "items":
            expr.arguments = [self._with_its_copies(item) for item in expr.arguments]
        elif expr.operator in ("is", "is in"):
            left, right = expr.arguments
            if not (self._is_only_a_name(left) or self._is_only_a_name(right)):
                self._refuse_both(left)
                self._refuse_both(right)
            elif expr.operator == "is in":
                # The node is in the tree already, so it keeps its class.
                among = some_copy_in(expr.place, left, right, self._is_only_a_name(left))
                expr.operator, expr.arguments = "and", [checked.Apply(left.place, expr.type, "exists", [left]), among]
            else:
                expr.operator = "copy of"
                expr.arguments = [left, right] if self._is_only_a_name(right) else [right, left]

    def _mend_figure(self, figure: checked.Figure) -> None:
        world, card, field = self.world, figure.base, figure.field
        if not self._name_in(card, or_either=False) and not self._is_only_a_name(card):
            return
        if not (value := world.rules.figures_by_name.get(field) or by_name(world.rules, card.type.item, field)):
            return
        if not self._is_only_a_name(card):
            self._refuse_both(card, f"Or write `printed {world.quote(figure)}`, which is the same for both.")
            return
        figure.of_a_name = True
        if field not in world.rules.figures_by_name:
            world.rules.figures_by_name[field] = value
            world.bodies.append(value)

    def _with_its_copies(self, item: checked.Expr) -> checked.Expr:
        if item.type.many or (item in self.listed and item in self.either):
            return item
        self._refuse_both(item)
        return all_copies(item) if self._is_only_a_name(item) else item

    # Messages

    def _refuse_name(self, expr: checked.Expr, words: str, name: checked.Expr) -> None:
        cause = f"`{words}` names a card and not one of its copies"
        if isinstance(expr, checked.Design):
            cause = f"there are {expr.copies} copies of `{words}`"
        hint = (
            f"For one that lies in a zone, write `first(ZONE where it is {words})`. "
            f"For all of them, write `every {expr.type.name} where it is {words}`. "
            f"For one from outside the game, write `new {words}`."
        )
        if expr.type.many:
            cause = f"`{words}` names cards and not their copies"
            hint = f"Under `for each kind in {words}:`, write `new kind` or `first(ZONE where it is kind)`."
        notes = [(name.place, "it is given a name here")] if name.place != expr.place else []
        self.world.doubt(expr, f"{cause}, so this does not say which", hint, *notes)

    def _refuse_copy(self, design: checked.Expr) -> None:
        message = f"`{self.world.quote(design)}` may be one particular card, where a card's name is needed"
        self.world.error(design, message, "Give a card's id, as in `put 2 wolf in army`. Or write `top 3 of deck`.")

    def _refuse_both(self, expr: checked.Expr, way_out: str = "") -> None:
        name, copy = self._name_in(expr), self._copy_in(expr)
        if name and copy:
            words = self.world.quote(expr)
            message = f"`{words}` may be a card's name or one particular copy, and here that makes a difference"
            hint = way_out or f"To match any copy, compare `other.name is {words}.name`."
            notes = (name.place, "this is a name"), (copy.place, "this is a copy")
            self.world.doubt(expr, message, f"Give it only names or only copies. {hint}", *notes)


def _content_with_a_name(part: Part) -> list[checked.Expr]:
    """The parts of it that need no one copy."""
    match part:
        case checked.Apply(operator="exists") | checked.Use() | checked.Invoke() | checked.Announce():
            return part.arguments
        case checked.Apply():
            return alternatives(part)
        case checked.Assign():
            return [part.target, part.amount]
        case checked.Let():
            return [part.value]
        case checked.Has():
            return [part.card]
        case checked.Show(thing=checked.Expr() as thing):
            return [thing]
    return []


def _names_in(formulas: list[checked.Expr]) -> Iterator[checked.Variable]:
    """Those that hold the lists, or go through them."""
    return (each.variable for each in formulas if isinstance(each, checked.Local | checked.Over))


def _mark(holder: Holder) -> None:
    if isinstance(holder, checked.Variable | checked.Counter | checked.Value):
        holder.any_copy = True
    if isinstance(holder, checked.Variable):
        holder.named = True
