"""The geometry of a kind that is declared `in a grid`.

Its members are its squares, row by row from the top left. With a grid for each player, one seat's follow another's.
"""

from string import ascii_lowercase
from typing import NamedTuple

DIRECTION = "Direction"  # the kind that comes with every grid
# Clockwise, each with its step in rows and in columns.
DIRECTIONS = {
    "north": (-1, 0), "northeast": (-1, 1), "east": (0, 1), "southeast": (1, 1),
    "south": (1, 0), "southwest": (1, -1), "west": (0, -1), "northwest": (-1, -1),
}  # fmt: skip


def letters(column: int) -> str:
    """As in a spreadsheet: a to z, then aa."""
    earlier, last = divmod(column, len(ascii_lowercase))
    return (letters(earlier - 1) if earlier else "") + ascii_lowercase[last]


class Grid(NamedTuple):
    """Seats, rows and columns count from 0."""

    rows: int
    columns: int
    seats: int  # how many have one each; 0 if it is shared

    @property
    def size(self) -> int:
        """Of one grid."""
        return self.rows * self.columns

    @property
    def squares(self) -> range:
        return range(self.size * max(self.seats, 1))

    def seat(self, square: int) -> int:
        return square // self.size

    def row(self, square: int) -> int:
        return square % self.size // self.columns

    def column(self, square: int) -> int:
        return square % self.columns

    def label(self, square: int) -> str:
        """Its name within its own grid."""
        return letters(self.column(square)) + (str(self.row(square) + 1) if self.rows > 1 else "")

    def member(self, square: int) -> str:
        return f"player_{self.seat(square) + 1}_{self.label(square)}" if self.seats else self.label(square)

    def step(self, square: int, direction: str) -> int | None:
        down, across = DIRECTIONS[direction]
        is_inside = 0 <= self.row(square) + down < self.rows and 0 <= self.column(square) + across < self.columns
        return square + down * self.columns + across if is_inside else None

    def beyond(self, square: int, direction: str) -> list[int]:
        line = [square]
        while (following := self.step(line[-1], direction)) is not None:
            line.append(following)
        return line[1:]

    def around(self, square: int) -> list[int]:
        steps = (self.step(square, direction) for direction in DIRECTIONS)
        return sorted(step for step in steps if step is not None)

    def beside(self, square: int) -> list[int]:
        row, column = self.row(square), self.column(square)
        return [other for other in self.around(square) if self.row(other) == row or self.column(other) == column]

    def row_of(self, square: int) -> list[int]:
        first = square - self.column(square)
        return list(range(first, first + self.columns))

    def column_of(self, square: int) -> list[int]:
        first = square - self.row(square) * self.columns
        return list(range(first, first + self.size, self.columns))
