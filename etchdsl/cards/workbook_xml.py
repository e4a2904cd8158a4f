"""Learn from a workbook's XML what python-calamine does not tell.

Calamine reads a broken formula as an empty cell. It also allocates the whole rectangle that a tab's cells span, so
one stray cell in the far corner would end the process rather than raise an exception.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable
from xml.parsers import expat

from etchdsl import limits

_REFERENCE = re.compile(r"\$?([A-Za-z]{1,3})\$?(\d{1,9})")


class TooLarge(Exception):
    pass


class Survey:
    """Of one tab. Rows and columns count from 0."""

    def __init__(self) -> None:
        self.height = self.width = 0
        self.errors: list[tuple[int, int]] = []  # formulas that failed or were never worked out
        self.merges: list[tuple[int, int, int, int]] = []  # top, left, bottom, right

    @property
    def span(self) -> int:
        return self.height * self.width

    def reach(self, row: int, column: int) -> None:
        self.height, self.width = max(self.height, row + 1), max(self.width, column + 1)


def survey(data: bytes) -> dict[str, Survey]:
    """Every tab by name. A damaged file raises whatever zipfile or expat make of it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [member for member in archive.infolist() if member.filename.lower().endswith((".xml", ".rels"))]
        _check_size(sum(member.file_size for member in members))
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise ValueError("no spreadsheet program packs a file in this way")
        parts = {}
        for member in members:
            with archive.open(member) as part:
                parts[member.filename.lower().replace("\\", "/")] = part.read(member.file_size + 1)
    if sum(part.count(b"<") for part in parts.values()) > 4 * limits.FIGURES:
        raise TooLarge(f"a workbook may hold at most {limits.FIGURES:,} cells")
    tabs = _OpenDocument(parts["content.xml"]).tabs if "content.xml" in parts else _Excel(parts).tabs
    for tab in tabs.values():
        if sum(max(0, min(bottom, tab.height) - top) for top, _, bottom, _ in tab.merges) > limits.FIGURES:
            raise TooLarge(f"a tab may merge at most {limits.FIGURES:,} cells")
    return tabs


def _check_size(size: int) -> None:
    if size > limits.WORKBOOK_BYTES:
        raise TooLarge(f"unpacked, this workbook is over the limit of {limits.WORKBOOK_BYTES:,} bytes")


def _weight(text: str) -> int:
    """Towards the limit on size. Each item of a list weighs as much as a cell would."""
    return len(text) + limits.WORKBOOK_BYTES // limits.FIGURES * (text.count(";") + text.count(","))


def _walk(
    xml: bytes,
    start: Callable[[str, dict[str, str]], None],
    end: Callable[[str], None] | None = None,
    text: Callable[[str], None] | None = None,
) -> None:
    """Calls back with the names of elements, less their prefixes."""

    def refuse(*_: object) -> None:
        raise ValueError("a workbook declares no entities")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.EntityDeclHandler = refuse
    parser.StartElementHandler = lambda name, attributes: start(name.rpartition(":")[2], attributes)
    parser.EndElementHandler = (lambda name: end(name.rpartition(":")[2])) if end else None
    parser.CharacterDataHandler = text
    parser.Parse(xml, True)


def _elements(xml: bytes, wanted: str) -> list[dict[str, str]]:
    found: list[dict[str, str]] = []
    _walk(xml, lambda name, attributes: found.append(attributes) if name == wanted else None)
    return [{key.rpartition(":")[2]: value for key, value in attributes.items()} for attributes in found]


def _position(reference: str) -> tuple[int, int]:
    if not (match := _REFERENCE.fullmatch(reference)) or not int(match[2]):
        raise ValueError(reference)
    column = 0
    for letter in match[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, column - 1


class _Excel:
    def __init__(self, parts: dict[str, bytes]) -> None:
        self.lengths = [0]  # of the shared strings, which calamine copies into each cell that uses one
        self.size = 0
        if strings := parts.get("xl/sharedstrings.xml"):
            _walk(strings, self._start_string, self._end_string, self._string_text)
        targets = {
            link["Id"]: link["Target"] for link in _elements(parts["xl/_rels/workbook.xml.rels"], "Relationship")
        }
        self.tabs: dict[str, Survey] = {}
        for sheet in _elements(parts["xl/workbook.xml"], "sheet"):
            self.tab = self.tabs[sheet["name"]] = Survey()
            self.row = self.column = -1
            self.kind, self.value, self.inside, self.formula = "", "", "", False
            name = posixpath.normpath(posixpath.join("/xl", targets[sheet["id"]])).lstrip("/").lower()
            _walk(parts.pop(name), self._start, self._end, self._text)

    def _start_string(self, name: str, attributes: dict[str, str]) -> None:
        if name == "sst":
            _check_size(int(attributes.get("uniqueCount", 0)) * 24)  # calamine reserves room for them

    def _end_string(self, name: str) -> None:
        if name == "si":
            self.lengths.append(0)

    def _string_text(self, text: str) -> None:
        self.lengths[-1] += _weight(text)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self.inside = name
        if name == "c":
            self.row, self.column = _position(attributes["r"]) if "r" in attributes else (self.row, self.column + 1)
            self.kind, self.value, self.formula = attributes.get("t", ""), "", False
        elif name == "row":
            self.row, self.column = int(attributes.get("r", self.row + 2)) - 1, -1
        elif name in ("v", "is", "f"):
            self.tab.reach(self.row, self.column)
            self.formula |= name == "f"
        elif name == "mergeCell":
            first, _, last = attributes["ref"].partition(":")
            self.tab.merges.append((*_position(first), *_position(last or first)))

    def _text(self, text: str) -> None:
        if self.inside == "v":
            self.value += text

    def _end(self, name: str) -> None:
        self.inside = ""
        if name != "c":
            return
        if self.kind == "e" or (self.formula and not self.value and self.kind not in ("str", "inlineStr")):
            self.tab.reach(self.row, self.column)
            self.tab.errors.append((self.row, self.column))
        elif self.kind == "s" and self.value:
            self.size += self.lengths[int(self.value)]
            _check_size(self.size)


class _OpenDocument:
    """Calamine loads all the tabs of an ods file at once, so the limit on cells holds for their sum."""

    def __init__(self, xml: bytes) -> None:
        self.tabs: dict[str, Survey] = {}
        self.tab = Survey()
        self.row = self.column = self.size = self.earlier = 0
        self.rows = self.columns = 1  # how often the row and the cell in hand repeat
        _walk(xml, self._start, self._end, lambda text: self._count(_weight(text)))

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        def times(key: str) -> int:
            return max(1, int(attributes.get(key, 1)))

        if name == "table":
            self.earlier += self.tab.span
            self.tab = self.tabs[attributes["table:name"]] = Survey()
            self.row = 0
        elif name == "table-row":
            self.rows, self.column = times("table:number-rows-repeated"), 0
        elif name == "s":
            self._count(times("text:c"))
        elif name in ("table-cell", "covered-table-cell"):
            self.columns = times("table:number-columns-repeated")
            if "table:number-rows-spanned" in attributes:
                bottom = self.row + times("table:number-rows-spanned") - 1
                right = self.column + times("table:number-columns-spanned") - 1
                self.tab.merges.append((self.row, self.column, bottom, right))
            if any(key.endswith(("value", "value-type", "formula")) for key in attributes):
                self._filled(attributes)

    def _filled(self, attributes: dict[str, str]) -> None:
        self.tab.reach(self.row + self.rows - 1, self.column + self.columns - 1)
        if self.earlier + self.tab.span > limits.FIGURES:
            raise TooLarge(f"the tabs of an ods workbook may span at most {limits.FIGURES:,} cells")
        self._count(len(attributes.get("office:string-value", "")) + len(attributes.get("table:formula", "")))
        if attributes.get("calcext:value-type") == "error":
            self.tab.errors += [(self.row + r, self.column + c) for r in range(self.rows) for c in range(self.columns)]

    def _count(self, characters: int) -> None:
        self.size += characters * self.rows * self.columns
        _check_size(self.size)

    def _end(self, name: str) -> None:
        if name == "table-row":
            self.row, self.rows = self.row + self.rows, 1
        elif name in ("table-cell", "covered-table-cell"):
            self.column, self.columns = self.column + self.columns, 1
