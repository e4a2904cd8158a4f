"""The faults of a game's card files."""

from collections.abc import Iterable

from etchdsl import limits
from etchdsl.cards.nodes import Faulty
from etchdsl.cards.text import few, fold
from etchdsl.diagnostics import Place, Report, suggest


class FaultLog:
    """Passes faults on to a report, up to a limit, since one slip in a large sheet can repeat in every row."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self._said: dict[tuple[Place, str], None] = {}
        self._warnings = 0
        self._blanks: dict[tuple[str, str, str, str], dict[Place, tuple[str, str]]] = {}

    def __len__(self) -> int:
        return len(self._said)

    @property
    def full(self) -> bool:
        return len(self._said) >= limits.CARD_FAULTS

    def error(self, place: Place, message: str, hint: str, *notes: tuple[Place, str]) -> Faulty:
        if not self.full:
            self.report.error(place, message, hint, *notes)
        self._said[place, message] = None
        return Faulty(place)

    def blank(self, place: Place, name: str, alone: tuple[str, str], hint: str) -> None:
        """A figure is missing. `close` tells of a sheet's column once; `alone` serves if it has only one such cell."""
        if place.cell:
            column = place.file, place.cell.rstrip("0123456789"), name, hint
            self._blanks.setdefault(column, {}).setdefault(place, alone)
        else:
            self.error(place, *alone)

    def warning(self, place: Place, message: str, hint: str) -> None:
        self._warnings += 1
        if self._warnings <= limits.CARD_FAULTS:
            self.report.warning(place, message, hint)

    def suggest(self, word: str, known: Iterable[str], otherwise: str = "") -> str:
        return "" if self.full else suggest(fold(word[:100]), known, otherwise)

    def close(self) -> None:
        for (*_, name, hint), blanks in self._blanks.items():
            first, *others = places = sorted(blanks)
            cells = few([place.cell.rpartition("cell ")[2] for place in places], 5)
            together = f"`{name}` is blank in {len(places):,} cells: {cells}", hint
            self.error(first, *(together if others else blanks[first]))
        self._blanks.clear()
        if rest := list(self._said)[limits.CARD_FAULTS :]:
            message = f"the cards have more faults than are shown: {len(rest):,} more, from here on"
            self.report.error(rest[0][0], message, "Mend the others, then check again.")
