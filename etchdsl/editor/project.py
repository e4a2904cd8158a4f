"""The files as the editor has them, and the games that they belong to."""

import os
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from etchdsl import shipped
from etchdsl.diagnostics import Place
from etchdsl.editor.analysis import Analysis, Mention, Reader, is_rules, real
from etchdsl.language.checker.scope import BUILT_IN
from etchdsl.language.layers import examples_file
from etchdsl.sources import read_disk

_MOST_FOLDERS = 2000  # in a workspace, which may be someone's whole home
_SHIPPED = tuple(real(str(folder)) + "/" for folder in (shipped.RULES, shipped.ROOT / "cards"))
_TITLE = re.compile(r'^game\s*"', re.MULTILINE)


def is_shipped(file: str) -> bool:
    return file.startswith(_SHIPPED)


def counted(file: str, text: str) -> str:
    """The text whose characters a place counts. In rules, a letter and its accent are one."""
    return unicodedata.normalize("NFC", text) if is_rules(file) else text


def stretch(row: str, place: Place) -> slice:
    """Where a place lies in its row as that is saved."""

    def index(count: int) -> int:
        if counted(place.file, row) == row:
            return min(count, len(row))
        return bisect_right(range(len(row) + 1), count, key=lambda end: len(counted(place.file, row[:end]))) - 1

    return slice(index(place.column - 1), index(place.column - 1 + place.length))


class Project:
    """Files go by their `real` names."""

    def __init__(self) -> None:
        self.buffers: dict[str, str] = {}  # the open files, saved or not
        self.folders: list[str] = []
        self._analyses: dict[str, tuple[Analysis, dict[str, bytes | None]]] = {}  # each with what it read

    def read(self, name: str) -> bytes:
        text = self.buffers.get(real(name))
        return read_disk(name) if text is None else text.encode(errors="replace")

    def reader_with(self, texts: Mapping[str, str]) -> Reader:
        return lambda name: texts[real(name)].encode() if real(name) in texts else self.read(name)

    def rows(self, file: str) -> list[str]:
        return [row if row.isascii() else counted(file, row) for row in self.saved_rows(file)]

    def saved_rows(self, file: str) -> list[str]:
        return re.split(r"\r\n?|\n", (self._contents(file) or b"").decode("utf-8-sig", "replace"))

    def _contents(self, name: str) -> bytes | None:
        try:
            return self.read(name)
        except (OSError, ValueError):
            return None

    def analysis(self, main: str) -> Analysis:
        if main in self._analyses:
            analysis, seen = self._analyses[main]
            if all(self._contents(name) == data for name, data in seen.items()):
                return analysis
        seen = {}

        def read(name: str) -> bytes:
            seen[name] = None
            data = seen[name] = self.read(name)
            return data

        self._analyses[main] = Analysis(main, read), seen
        return self._analyses[main][0]

    def game_of(self, file: str) -> Analysis | None:
        return next(self.games_of(file), None)

    def games_of(self, file: str) -> Iterator[Analysis]:
        """The games that read this file, the nearest first. Rules that no game uses are a game by themselves."""
        start = str(Path(file).with_suffix(".rules").as_posix()) if file.endswith(".examples") else file
        found = False
        for main in self._leading_to(start):
            if self._is_a_game(main) and file in (analysis := self.analysis(main)).files:
                found = True
                yield analysis
        if not found:  # perhaps its `game` line is still to be written
            for main in reversed(list(self._leading_to(start))):
                if main.lower().endswith(".rules") and file in (analysis := self.analysis(main)).files:
                    yield analysis
                    return

    def _is_a_game(self, file: str) -> bool:
        if not file.lower().endswith(".rules"):
            return False
        return bool(_TITLE.search("\n".join(self.rows(file)))) or self._contents(examples_file(file)) is not None

    def _leading_to(self, file: str) -> Iterator[str]:
        """The file, and the rules that seem to name it, or to name those in turn. It spares checking every game."""
        yield file
        texts = {other: "\n".join(self.rows(other)) for other in self._rules_near(file) if other != file}
        reached = [file]
        for named in reached:
            stem, name = re.escape(Path(named).stem), re.escape(Path(named).name)
            naming = re.compile(rf'\buse\s+{stem}\b|["/\\]{name}"', re.IGNORECASE)
            for other in [other for other, text in texts.items() if naming.search(text)]:
                del texts[other]
                reached.append(other)
                yield other

    def _rules_near(self, file: str) -> list[str]:
        """Those that are open, in the workspace, or in a folder above from which a game could reach the file."""
        above = [folder for parent in Path(file).parents[:4] for folder in (parent, parent / "rules")]
        found = [str(path) for folder in above if os.access(folder, os.R_OK) for path in folder.glob("*.rules")]
        for top in self.folders:
            for folder, inner, names in islice(os.walk(top), _MOST_FOLDERS):
                inner[:] = sorted(name for name in inner if not name.startswith(".") and name != "node_modules")
                found += (os.path.join(folder, name) for name in names if name.endswith(".rules"))
        return sorted({*map(real, found), *(name for name in self.buffers if name.endswith(".rules"))})

    def related(self, game: Analysis, mention: Mention) -> dict[Analysis, list[Mention]]:
        """In every game that shares them, the mentions that must be spelt like this one.

        One word may stand for two things, as in `reset used`, and then those go together. A record's entry does not
        go with the value that it is named after.
        """
        name, is_entry = mention.symbol.name, mention.symbol.sort == "entry"
        found = {game: [each for each in game.named[name] if each.symbol == mention.symbol]}
        searched = {file for file in game.files if is_shipped(file) and not is_shipped(mention.place.file)}
        while mention.symbol.home != BUILT_IN:
            before = sum(map(len, found.values()))
            places = {each.place for mentions in found.values() for each in mentions if not each.guessed}
            for file in sorted({place.file for place in places} - searched):
                searched.add(file)
                found |= {other: [] for other in self.games_of(file) if other not in found}
            for other in found:
                alike = [each for each in other.named[name] if (each.symbol.sort == "entry") == is_entry]
                symbols = {each.symbol for each in alike if each.place in places and not each.guessed}
                found[other] = [each for each in alike if each.symbol in symbols]
            if sum(map(len, found.values())) == before:
                break
        return found
