"""The read-only table of card figures. A change of figures changes this table, and not the instructions."""

import zlib
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from typing import NamedTuple, cast

from etchdsl.cards.model import Card, CardSet, Face, Figure, TraitUse, traits_on
from etchdsl.compiler.bit_sets import cells_of
from etchdsl.language.checked import Rules
from etchdsl.language.schema import Field
from etchdsl.language.types import Base, Type
from etchdsl.machine.instructions import NOTHING, Region, mix
from etchdsl.machine.program import Program

MASK_BITS = 62  # sets of up to this many things fit in one register
INDEXED = 64  # figures from 0 up to this are looked up as sets of cards


def name_key(name: str) -> int:
    """A number for a name, the same on every platform and in every version of a game."""
    data = name.encode("utf-8", "replace")
    return mix(zlib.crc32(data), zlib.adler32(data))


def _sets(count: int, member_of: Iterable[int]) -> Iterator[int]:
    """The cells of `count` sets, given the set that each card is in, if any. Then comes a set that leaves none out."""
    members: list[list[int]] = [[] for _ in range(count)]
    numbers = list(member_of)
    for card, number in enumerate(numbers):
        if number >= 0:
            members[number].append(card)
    for cards in [*members, range(len(numbers))]:
        yield from cells_of(cards, len(numbers))


def _copy_rows(
    table: MutableSequence[int], printed: list[int], region: Region, width: int, lenders: dict[int, int]
) -> None:
    for card, lender in lenders.items():
        for cell in range(region.start, region.start + width):
            table[cell + card * width] = printed[cell + lender * width]


class Piece(NamedTuple):
    """One physical card."""

    card: Card
    copy: int

    @property
    def key(self) -> str:
        return self.card.id if self.copy == 1 else f"{self.card.id}~{self.copy}"


class Chain(NamedTuple):
    """The uses of some traits on each face, in the order in which the card lists them."""

    first: Region  # by face
    next: Region  # by use


class Loan(NamedTuple):
    """Some cards play with one figure of another. They keep their own names."""

    type: str
    field: Field | None  # None stands for all the traits
    borrowers: tuple[int, ...]
    lender: int
    is_whole: bool = False  # they borrow the other figures too, so bots may take them for the lender


class Tables:
    """A type's cards are numbered from 0. Its faces are numbered card * levels + level, from the lowest level."""

    def __init__(self, program: Program, rules: Rules, cards: CardSet) -> None:
        self.program, self.rules, self.schema = program, rules, rules.schema
        self.texts = dict(rules.texts)
        self.pieces = {
            name: [Piece(card, copy + 1) for card in listed for copy in range(card.copies)]
            for name, listed in cards.by_type.items()
        }
        self.numbers = {piece.key: n for pieces in self.pieces.values() for n, piece in enumerate(pieces)}
        self.groups: dict[str, list[Face]] = {name: [] for name in self.schema.groups}
        self.uses: dict[str, list[TraitUse]] = {name: [] for name in self.pieces}
        self.given: dict[str, dict[tuple[str, tuple[int, ...]], int]] = {}  # the uses that no card prints
        self.longest: dict[Field, int] = {}
        self._cells: dict[Field, list[int]] = {}
        self._lists = [0]  # each list is its length, then its items
        self._face_uses: dict[str, list[range]] = {}
        self._regions: dict[object, Region] = {}
        self._trait_numbers = {trait.name: number for number, trait in enumerate(rules.traits.values())}
        self._members = {kind: {name: n for n, name in enumerate(names)} for kind, names in self.schema.kinds.items()}
        for name in self.pieces:
            self._encode_type(name)
        for name, grants in rules.grants.items():
            given = sorted(grants.given, key=lambda key: (self.trait_number(key[0]), key[1]))
            self.given[name] = {key: use for use, key in enumerate(given, len(self.uses[name]))}
            self.uses[name] += [TraitUse(*key) for key in given]
        for field, figures in rules.charts.values():
            self._cells[field] = [self._encode(cast(Figure, figure), field) for figure in figures]
        self.lists = program.constants(self._lists)
        rolls, self.first_roll = [NOTHING], {}
        for example in rules.examples:  # the rolls that each example gives, closed by NOTHING
            self.first_roll[example] = len(rolls)
            rolls += [*example.rolls, NOTHING]
        self.rolls = program.constants(rolls)

    def size(self, type: Type) -> int:
        """How many players, members or cards there can be."""
        if type.base is Base.PLAYER:
            return self.rules.seats[-1]
        return len(self.schema.kinds[type.name] if type.base is Base.KIND else self.pieces[type.name])

    def fits_mask(self, type: Type) -> bool:
        return type.base in (Base.PLAYER, Base.KIND, Base.CARD) and self.size(type) <= MASK_BITS

    def levels(self, card_type: str) -> range | None:
        return self.schema.card_types[card_type].levels

    def _encode_type(self, name: str) -> None:
        fields = self.schema.card_types[name].fields.values()
        face_uses = self._face_uses[name] = []
        encoded: dict[Field, list[int]] = {}
        spans: list[range] = []
        for card, copy in self.pieces[name]:
            faces = list(card.faces.values())
            if copy == 1:
                spans = [self._encode_traits(name, face) for face in faces]
                encoded = {
                    field: [self._encode(face[field.name], field) for face in (faces if field.levelled else faces[:1])]
                    for field in fields
                    if field.type.base is not Base.TRAIT
                }
            face_uses += spans
            for field, cells in encoded.items():
                self._cells.setdefault(field, []).extend(cells)

    def _encode_traits(self, card_type: str, face: Face) -> range:
        uses = self.uses[card_type]
        start = len(uses)
        uses += traits_on(face)
        return range(start, len(uses))

    def _encode(self, figure: Figure, field: Field) -> int:
        if not field.type.many:
            return self.encode(figure, field.type)
        items = [self.encode(item, field.type) for item in figure] if isinstance(figure, list) else []
        items = [item for item in items if item != NOTHING]
        self.longest[field] = max(self.longest.get(field, 0), len(items))
        self._lists += [len(items), *items]
        return len(self._lists) - len(items) - 1

    def encode(self, figure: Figure, type: Type) -> int:
        match figure, type.base:
            case str(), Base.KIND:
                return self._members[type.name][str(figure)]
            case str(), Base.CARD:
                return self.numbers.get(str(figure), NOTHING)
            case str(text), _:
                return self.texts.setdefault(text, len(self.texts))
            case dict(group), _:
                for field in self.schema.groups[type.name].values():
                    self._cells.setdefault(field, []).append(self._encode(group[field.name], field))
                self.groups[type.name].append(group)
                return len(self.groups[type.name]) - 1
            case int(number), _:
                return int(number)
        return NOTHING

    def _region(self, key: object, cells: Iterable[int]) -> Region:
        """It is made once, so give cells that are worked out only as they are read."""
        if key not in self._regions:
            self._regions[key] = self.program.constants(list(cells))
        return self._regions[key]

    def column(self, field: Field) -> Region:
        """By face if the field has levels, and otherwise by card or group."""
        return self._region(field, self._cells.get(field, []))

    def sets_by_figure(self, field: Field) -> Region | None:
        """For each figure, the set of the cards that have it; then one of all the cards."""
        cells = self._cells.get(field, [])
        if field.levelled or field.type.many or not all(0 <= cell < INDEXED or cell == NOTHING for cell in cells):
            return None
        return self._region(("sets", field), _sets(INDEXED, cells))

    def carriers(self, card_type: str, trait: str) -> Region:
        """The set of the cards that have a trait on some face; then one of all the cards."""
        return self._region(("carriers", card_type, trait), _sets(1, self._carrying(card_type, trait)))

    def _carrying(self, card_type: str, trait: str) -> Iterator[int]:
        """By card, 0 if it does."""
        uses, spans, faces = self.uses[card_type], self._face_uses[card_type], len(self.levels(card_type) or [0])
        for first in range(0, len(spans), faces):
            yield 0 if any(uses[use].name == trait for span in spans[first : first + faces] for use in span) else -1

    def names(self, card_type: str) -> Region:
        numbers = (self.texts.setdefault(card.name, len(self.texts)) for card, _ in self.pieces[card_type])
        return self._region(("names", card_type), numbers)

    def originals(self, card_type: str) -> Region:
        """By card: the first copy of its design."""
        return self._region(("originals", card_type), (self.numbers[card.id] for card, _ in self.pieces[card_type]))

    def past_the_copies(self, card_type: str) -> Region:
        """By card: the bits of its cell in a set that come after all its copies."""
        ends = (at % 64 + 1 + card.copies - copy for at, (card, copy) in enumerate(self.pieces[card_type]))
        return self._region(("past", card_type), (-1 << end if end < 64 else 0 for end in ends))

    def shuffle_keys(self, card_type: str) -> Region:
        return self._region(("keys", card_type), (mix(name_key(card.id), n) for card, n in self.pieces[card_type]))

    def by_id(self, card_type: str) -> Region:
        """By card: its place in the order of the ids, which owes nothing to the card file."""
        if ("by id", card_type) not in self._regions:
            keys = [(piece.card.id, piece.copy) for piece in self.pieces[card_type]]
            places = {key: place for place, key in enumerate(sorted(keys))}
            self._region(("by id", card_type), [places[key] for key in keys])
        return self._regions["by id", card_type]

    def chain(self, card_type: str, traits: frozenset[str], with_given: bool = False) -> Chain:
        """The uses that may be given follow those of every face."""
        key = card_type, traits, with_given
        if (key, 0) not in self._regions:
            uses = self.uses[card_type]
            following = [NOTHING] * len(uses)

            def link(span: Sequence[int], head: int) -> int:
                for use in reversed(span):
                    if uses[use].name in traits:
                        following[use], head = head, use
                return head

            tail = link(list(self.given[card_type].values()), NOTHING) if with_given else NOTHING
            self._region((key, 0), [link(span, tail) for span in self._face_uses[card_type]])
            self._region((key, 1), following)
        return Chain(self._regions[key, 0], self._regions[key, 1])

    def close(self, read: Iterable[Field]) -> None:
        """Make all that a bot may ask about these fields. Its kernel has a copy of the table, which would lack it."""
        for field in read:
            self.column(field)
            if field.type.base is Base.KIND:
                self.sets_by_figure(field)

    def lend(self, program: Program, table: MutableSequence[int], loans: Sequence[Loan]) -> None:
        """Rewrite a copy of a program's table. It must cover every region that is worked out from cards' figures."""
        printed = program.table
        for type, region in program.opinions:
            whole = {
                card: each.lender for each in loans if each.is_whole and each.type == type for card in each.borrowers
            }
            _copy_rows(table, printed, region, region.size // max(1, len(self.pieces[type])), whole)
        lenders: dict[tuple[str, Field | None], dict[int, int]] = {}
        for loan in loans:
            lenders.setdefault((loan.type, loan.field), {}).update(dict.fromkeys(loan.borrowers, loan.lender))

        def put(region: Region, cells: Iterable[int]) -> None:
            for at, cell in enumerate(cells, region.start):
                table[at] = cell

        for (type, field), lent in lenders.items():
            models = [lent.get(card, card) for card in range(len(self.pieces[type]))]
            width = len(self.levels(type) or [0]) if field is None or field.levelled else 1
            for key, region in self._regions.items():
                match key:
                    case ("sets", of) if field and of is field:
                        put(region, _sets(INDEXED, [self._cells[field][model] for model in models]))
                    case ("carriers", of, str(trait)) if field is None and of == type:
                        carrying = list(self._carrying(type, trait))
                        put(region, _sets(1, [carrying[model] for model in models]))
                    case ((of, _, _), 0) if field is None and of == type:
                        _copy_rows(table, printed, region, width, lent)
                    case Field() if key is field:
                        _copy_rows(table, printed, region, width, lent)

    def trait_number(self, trait: str) -> int:
        return self._trait_numbers[trait]

    def trait_numbers(self, card_type: str) -> Region:
        """By use."""
        return self._region(("traits", card_type), (self.trait_number(use.name) for use in self.uses[card_type]))

    def trait_argument(self, card_type: str, trait: str, position: int) -> Region:
        """By use."""
        type = self.schema.traits[trait].parameters[position].type
        cells = (self.encode(use.arguments[position], type) if use.name == trait else 0 for use in self.uses[card_type])
        return self._region((card_type, trait, position), cells)
