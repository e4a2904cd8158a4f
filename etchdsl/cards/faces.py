"""What is on a card's face, as plain data. The terminal and the printer only lay it out."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import Literal, NamedTuple, TypeAlias

from etchdsl.cards.looks import Look, looks
from etchdsl.cards.model import Card, CardSet, Figure, TraitUse, traits_on
from etchdsl.cards.wording import figure_text, titles, trait_runs, trait_title, words
from etchdsl.diagnostics import printable
from etchdsl.language import notation
from etchdsl.language.notation import Run
from etchdsl.language.schema import Field, Schema
from etchdsl.language.types import Base, Type


class Token(NamedTuple):
    sort: Literal["number", "word", "label", "member", "change"]
    text: str
    look: Look | None = None  # of a member of a kind
    runs: Sequence[Run] = ()  # of a text, whose marks `text` leaves out


_COMMA = Token("word", ",")


class Trait(NamedTuple):
    """A trait as a card carries it. Its title and its text have the card's figures filled in."""

    use: TraitUse
    title: str
    text: str
    runs: Sequence[Run]  # the text with its marks
    is_own: bool = False  # it is written for this card alone, so on the card it needs no title


Sort: TypeAlias = Literal[
    "key",  # a number by which the card is found
    "tag",  # a member of a kind, or a flag that is on
    "number",  # a figure that starts with a number; it has no tokens at a level that lacks it
    "phrase",  # any other short figure
    "prose",  # a text
    "list",
    "table",  # groups whose parts could be confused; each item is a cell
    "traits",  # each item is a title
]


class Slot(NamedTuple):
    """A figure, with any that qualifies it: `armor` and `armor_color`, a Color, give "armor 2 red"."""

    field: str
    sort: Sort
    items: list[list[Token]]  # one, unless it is a list, a table or traits
    headings: Sequence[str] = ()
    traits: Sequence[Trait] = ()
    obvious: bool = False  # it can do without its label: "red" says as much as "color red"

    @property
    def label(self) -> str:
        return words(self.field)

    @property
    def tokens(self) -> list[Token]:
        """All of it in one line."""
        if self.headings:
            return _with_commas([_labelled(self.headings, row) for row in self.rows])
        return _with_commas(self.items)

    @property
    def text(self) -> str:
        return _text(self.tokens)

    @property
    def runs(self) -> list[Run]:
        """Of all its texts."""
        parts: list[Trait | Token] = [*self.traits, *chain(*self.items)]
        return [run for part in parts for run in part.runs]

    @property
    def rows(self) -> list[list[list[Token]]]:
        """A table's cells, row by row."""
        across = len(self.headings)
        return [self.items[start : start + across] for start in range(0, len(self.items), across)]


class Panel(NamedTuple):
    """A card at one level."""

    level: int | None
    emblem: Token | None  # the member that the card goes by
    slots: list[Slot]

    @property
    def look(self) -> Look | None:
        return self.emblem.look if self.emblem else None


class Faces:
    """The faces of a game's cards. `keys` are the numbers that serve only to find a card."""

    def __init__(self, schema: Schema, cards: CardSet, keys: Collection[Field] = ()) -> None:
        self._schema, self._keys = schema, keys
        self._looks = {kind: looks(members) for kind, members in schema.kinds.items()}
        self.cards = {card.id: card for card in cards.all}
        self.titles = titles([card for card in self.cards.values() if card.copies])
        self._names = {id: printable(card.name) for id, card in self.cards.items()} | self.titles

    def panel(
        self, card: Card, level: int | None, changed: Mapping[str, Figure] | None = None, side: str = ""
    ) -> Panel:
        """`changed` has the figures that play has altered, as they are now. Without a `side`, it has both."""
        slots: list[Slot] = []
        for name, field in self._schema.card_types[card.type].fields.items():
            if field.is_picture or not (side in field.sides if side else field.sides):
                continue
            if changed and name in changed:
                slot: Slot | None = self._changed(field, card.faces[level][name], changed[name])
            else:
                slot = self._printed(field, card, level)
            if slot and slots and _qualifies(slot, field, slots[-1]):
                slots[-1] = _joined(slots[-1], slot)
            elif slot:
                slots.append(slot)
        return Panel(level, _emblem(slots), slots)

    def text(self, figure: Figure, type: Type) -> str:
        """One figure, as a card words it."""
        return _text(self._tokens(figure, type)) or "nothing"

    def trait(self, use: TraitUse) -> Trait:
        schema, names = self._schema, self._names
        is_own = bool(schema.traits[use.name].card)
        runs = tuple(trait_runs(schema, use, names))
        return Trait(use, trait_title(schema, use, names), notation.unmarked(runs, schema.icons), runs, is_own)

    def trait_in_general(self, name: str, uses: Sequence[TraitUse] = ()) -> Trait:
        """A figure on which the uses do not agree is X, Y or Z if a number, and else goes by name."""
        letters = iter("XYZ")
        arguments: list[int | bool | str] = []
        for position, parameter in enumerate(self._schema.traits[name].parameters):
            given = {use.arguments[position] for use in uses}
            if len(given) == 1:
                arguments += given
            elif parameter.type.base is Base.NUMBER:
                arguments.append(next(letters, parameter.name.upper()))
            else:
                arguments.append(parameter.name.upper())
        return self.trait(TraitUse(name, tuple(arguments)))

    def _printed(self, field: Field, card: Card, level: int | None) -> Slot | None:
        """None for a figure that says nothing about the card."""
        figure = card.faces[level][field.name]
        if field.type.base is Base.NUMBER and not field.type.many:
            # A number that some level has keeps its place at all, so that the eye finds the rest.
            at_each_level = {face[field.name] for face in card.faces.values()}
            idle = at_each_level == {0} and field.default == 0 and not field.type.optional
            if idle or at_each_level == {None}:
                return None
        elif figure is None or figure is False or figure in ([], ""):
            return None
        is_the_name = field.type.base is Base.TEXT and figure == card.name
        return None if is_the_name else self._slot(field, figure)

    def _slot(self, field: Field, figure: Figure) -> Slot:
        name, type = field.name, field.type
        figures = figure if isinstance(figure, list) else [figure]
        if type.base is Base.TRAIT:
            traits = [self.trait(use) for use in traits_on({name: figure})]
            return Slot(name, "traits", [[Token("word", each.title)] for each in traits], traits=traits)
        if type.base is Base.GROUP and self._needs_labels(type):
            cells = [cell for group in figures for cell in self._cells(group, type)]
            return Slot(name, "table", cells, self._headings(type))
        items = [self._tokens(each, type) for each in figures]
        if type.many:
            return Slot(name, "list", items)
        if figure is True:
            return Slot(name, "tag", [[Token("member", words(name))]], obvious=True)
        if type.base is Base.KIND:
            return Slot(name, "tag", items, obvious=name.replace("_", "") == type.name.lower())
        if type.base is Base.TEXT:
            return Slot(name, "prose", items)
        if field in self._keys and not field.levelled:
            return Slot(name, "key", items)
        numeric = type.base is Base.NUMBER or any(token.sort == "number" for token in items[0][:1])
        return Slot(name, "number" if numeric else "phrase", items)

    def _changed(self, field: Field, printed: Figure, now: Figure) -> Slot:
        if field.type.base is Base.TRAIT:
            slot, kept = self._slot(field, now), traits_on({"": now})
            lost = [use for use in traits_on({"": printed}) if use not in kept]
            gone = [[Token("change", f"(lost {self.trait(use).title})")] for use in lost]
            return slot._replace(items=[*slot.items, *gone])
        if field.type.base is Base.GROUP and now:
            return self._slot(field, now)
        if field.type.base is Base.NUMBER and isinstance(printed, int) and isinstance(now, int):
            change = f"({now - printed:+})"
        else:
            change = f"(was {_text(self._tokens(printed, field.type)) or 'none'})"
        tokens = self._tokens(now, field.type) or [Token("word", "none")]
        # A flag that has changed needs its label, as one that is off does.
        slot = self._slot(field, False if now is True else now)
        return slot._replace(items=[[*tokens, Token("change", change)]])

    def _tokens(self, figure: Figure, type: Type) -> list[Token]:
        match figure:
            case None:
                return []
            case list():
                return _with_commas([self._tokens(item, type) for item in figure])
            case dict() if self._needs_labels(type):
                return _labelled(self._headings(type), self._cells(figure, type))
            case dict():
                return [token for cell in self._cells(figure, type) for token in cell]
            case str() if type.base is Base.KIND:
                return [Token("member", words(figure), self._looks[type.name][figure])]
            case str() if type.base is Base.CARD:
                return [Token("word", self.titles.get(figure, words(figure)))]
            case str():
                runs = tuple(notation.runs(figure, self._schema.icons))
                return [Token("word", notation.unmarked(runs, self._schema.icons), runs=runs)]
            case bool() | TraitUse():
                return [Token("word", words(figure_text(figure)))]
        return [Token("number", words(type.word(figure)))]

    def _cells(self, group: Figure, type: Type) -> list[list[Token]]:
        assert isinstance(group, dict)
        parts = self._schema.groups[type.name].values()
        return [self._tokens(group[part.name], part.type) for part in parts]

    def _headings(self, group: Type) -> list[str]:
        return [words(name) for name in self._schema.groups[group.name]]

    def _needs_labels(self, group: Type) -> bool:
        """Parts of different types tell themselves apart, as in "attack 6 red"."""
        types = [part.type for part in self._schema.groups[group.name].values()]
        unclear = any(type.many or type.base in (Base.FLAG, Base.GROUP) for type in types)
        return unclear or len({type.name for type in types}) < len(types)


def _qualifies(slot: Slot, field: Field, earlier: Slot) -> bool:
    """It does if it is named for the figure before it and for its own type."""
    single = {slot.sort, earlier.sort} <= {"tag", "number", "key"}
    return single and field.name == f"{earlier.field}_{field.type.name.lower()}"


def _joined(slot: Slot, qualifier: Slot) -> Slot:
    sort: Sort = "number" if slot.sort == "number" else "phrase"
    return slot._replace(sort=sort, items=[slot.tokens + qualifier.tokens])


def _emblem(slots: list[Slot]) -> Token | None:
    """The first tag that has a colour, or else the first member of any kind."""
    members = [slot.tokens[0] for slot in slots if slot.sort == "tag" and slot.tokens[0].look]
    colored = [member for member in members if member.look and member.look.color]
    return next(iter(colored + members), None)


def _labelled(headings: Sequence[str], cells: list[list[Token]]) -> list[Token]:
    tokens = []
    for heading, cell in zip(headings, cells, strict=True):
        if cell:
            tokens += [Token("label", heading), *cell]
    return tokens


def _with_commas(items: list[list[Token]]) -> list[Token]:
    return [token for item in items for token in (_COMMA, *item)][1:]


def _text(tokens: list[Token]) -> str:
    spaced = (token.text if token is _COMMA else f" {token.text}" for token in tokens if token.text)
    return "".join(spaced).removeprefix(" ")
