"""Sets of one type's cards, as they lie in memory: a zone, or a sieve in the table.

A set is a run of words, with a bit for each of 64 cards. If those are many, an index follows, with a
bit for each word that is not empty. So a loop costs what the set holds, and not what the card file does.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from operator import and_
from typing import NamedTuple

from etchdsl.machine.builder import Builder, Loop
from etchdsl.machine.instructions import Operand, Region

WORD_SHIFT = 6
_FEW_WORDS = 8  # so many are sooner read than indexed


def words_for(bits: int) -> int:
    return (max(bits, 1) - 1 >> WORD_SHIFT) + 1


def cells_for(cards: int) -> int:
    words = words_for(cards)
    return words if words <= _FEW_WORDS else words + words_for(words)


def cells_of(members: Iterable[int], cards: int) -> list[int]:
    cells, words = [0] * cells_for(cards), words_for(cards)
    for card in members:
        word = card >> WORD_SHIFT
        cells[word] |= _bit(card)
        if len(cells) > words:
            cells[words + (word >> WORD_SHIFT)] |= _bit(word)
    return cells


def _bit(number: int) -> int:
    """In a signed cell."""
    return 1 << number % 64 if number % 64 < 63 else -(1 << 63)


class BitSet(NamedTuple):
    region: Region
    start: Operand
    cards: int  # of the type
    besides: Operand = 0  # in a sieve: bits that count as set in every word

    def word(self, b: Builder, number: Operand) -> Operand:
        return b.load(self.region, self.start + number) | self.besides

    def index_word(self, b: Builder, number: Operand) -> Operand:
        return self.word(b, number + words_for(self.cards)) | b.select(self.besides, -1, 0)

    def has(self, b: Builder, card: Operand) -> Operand:
        return self.word(b, self._word_of(card)) >> (card & 63) & 1

    def _word_of(self, card: Operand) -> Operand:
        return card >> WORD_SHIFT if words_for(self.cards) > 1 else 0

    def flip(self, b: Builder, card: Operand) -> None:
        """Put a card in, or take it out."""
        number = self._word_of(card)
        self._write(b, number, self.word(b, number) ^ 1 << (card & 63))

    def put(self, b: Builder, card: Operand, is_in: Operand) -> None:
        number = self._word_of(card)
        self._write(b, number, _with_bit(self.word(b, number), card, is_in))

    def clear(self, b: Builder) -> None:
        with each_word(b, [self]) as (first, _, _):
            self._write(b, first >> WORD_SHIFT, 0)

    def _write(self, b: Builder, number: Operand, word: Operand) -> None:
        b.store(self.region, self.start + number, word)
        if cells_for(self.cards) > (words := words_for(self.cards)):
            index = (number >> WORD_SHIFT) + words
            b.store(self.region, self.start + index, _with_bit(self.word(b, index), number, b.ne(word, 0)))


def _with_bit(word: Operand, number: Operand, is_set: Operand) -> Operand:
    return word & ~(1 << (number & 63)) | is_set << (number & 63)


@contextmanager
def each_word(b: Builder, sets: Sequence[BitSet]) -> Iterator[tuple[Operand, Operand, int]]:
    """Of the cards that are in all the sets. Yields a word's first card, its bits, and the label that ends the loop."""
    words, cells = words_for(sets[0].cards), cells_for(sets[0].cards)

    def shared(number: Operand) -> Operand:
        return reduce(and_, (each.word(b, number) for each in sets))

    if words == 1:
        with b.block() as done:
            yield 0, shared(0), done
        return
    if cells == words:
        with b.count(0, words) as (word, loop):
            yield word << WORD_SHIFT, shared(word), loop.done
        return
    with (
        b.count(0, cells - words) as (index, loop),
        b.bits(reduce(and_, (each.index_word(b, index) for each in sets))) as (bit, _),
    ):
        number = (index << WORD_SHIFT) + bit
        yield number << WORD_SHIFT, shared(number), loop.done


@contextmanager
def each_member(b: Builder, sets: Sequence[BitSet]) -> Iterator[tuple[Operand, Loop]]:
    """The cards that are in all the sets, in their own order."""
    with each_word(b, sets) as (first, bits, done), b.bits(bits) as (bit, loop):
        yield first + bit, Loop(loop.again, done)
