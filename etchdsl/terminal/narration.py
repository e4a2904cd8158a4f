"""Lay out the news: a line each or, as room runs short, a paragraph and then only its end."""

from collections.abc import Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.text import Text

from etchdsl.terminal.fitting import part_of
from etchdsl.terminal.lettering import Lines, text, wrap


class Narration:
    def __init__(self, told: Sequence[str], width: int, height: int) -> None:
        self.width = width
        runs = ((words, len(list(repeats))) for words, repeats in groupby(told))
        self.told = [words if times == 1 else _repeated(words, times) for words, times in runs]
        whole = self._lines(self.told) if len(self.told) <= height else None
        forms = [(0, whole)]
        # By a form's height: how many sentences come before it.
        self._left_out = {} if whole is None else {len(whole): 0}
        rows = self._rows()
        for loss, most in ((30, height), (33, height // 3), (43, 6), (52, 3)):
            lines, left_out = list[Text](), len(self.told)
            for row in reversed(rows):
                more = self._lines([" ".join(row)])
                if lines and len(more) + len(lines) > most:
                    break
                lines, left_out = more + lines, left_out - len(row)
            forms.append((loss, lines))
            self._left_out.setdefault(len(lines), left_out)
        self.part = part_of(*forms)  # what stands by the menu

    def earlier(self, tail: Lines) -> Lines:
        """What a form leaves out."""
        return self._lines(self.told[: self._left_out[len(tail)]])

    def _lines(self, sentences: list[str]) -> Lines:
        return [line for words in sentences for line in wrap(text(words), self.width)]

    def _rows(self) -> list[list[str]]:
        rows: list[list[str]] = []
        for words in self.told:
            if rows and cell_len(" ".join([*rows[-1], words])) <= self.width:
                rows[-1].append(words)
            else:
                rows.append([words])
        return rows


def _repeated(words: str, times: int) -> str:
    """The count goes before the full stop, or it would seem to open the next sentence."""
    sentence = words.rstrip(".!")
    return f"{sentence} (×{times}){words[len(sentence) :]}"
