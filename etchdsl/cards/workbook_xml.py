"""Learn from a workbook's XML what python-calamine does not tell.

Calamine reads a broken formula as an empty cell, and drops number formats. It also allocates the whole rectangle that
a tab's cells span, so one stray cell in the far corner would end the process rather than raise an exception.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable
from itertools import product
from xml.parsers import expat

from etchdsl import limits
from etchdsl.cards import number_formats

_CELLS = ("table-cell", "covered-table-cell")
_REFERENCE = re.compile(r"\$?([A-Za-z]{1,3})\$?(\d{1,9})")

Position = tuple[int, int]  # a row and a column


class TooLarge(Exception):
    pass


class Survey:
    """Of one tab. Rows and columns count from 0."""

    def __init__(self) -> None:
        self.height = self.width = 0
        self.is_hidden = False
        self.errors: set[Position] = set()  # formulas that failed or were never worked out
        self.formats: dict[Position, str] = {}  # an xlsx file says how to show a value
        self.shown: dict[Position, str] = {}  # an ods file holds the text itself
        self.merges: list[tuple[int, int, int, int]] = []  # top, left, bottom, right

    @property
    def span(self) -> int:
        return self.height * self.width

    def reach(self, row: int, column: int) -> None:
        self.height, self.width = max(self.height, row + 1), max(self.width, column + 1)


def survey(data: bytes) -> dict[str, Survey]:
    """Every tab by name. A damaged file raises whatever zipfile or expat make of it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [one for one in archive.infolist() if one.filename.lower().endswith((".xml", ".rels"))]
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
        merged = sum(max(0, min(bottom, tab.height) - top) for top, _, bottom, _ in tab.merges)
        if merged > limits.FIGURES:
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


def _elements(xml: bytes, wanted: str, within: str = "") -> list[dict[str, str]]:
    """The attributes of each element of this name."""
    found: list[dict[str, str]] = []
    parents = [""]

    def start(name: str, attributes: dict[str, str]) -> None:
        if name == wanted and within in ("", parents[-1]):
            found.append({key.rpartition(":")[2]: value for key, value in attributes.items()})
        parents.append(name)

    def end(name: str) -> None:
        parents.pop()

    _walk(xml, start, end)
    return found


def _position(reference: str) -> Position:
    if not (match := _REFERENCE.fullmatch(reference)) or not int(match[2]):
        raise ValueError(reference)
    column = 0
    for letter in match[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, column - 1


def _area(reference: str) -> tuple[int, int, int, int]:
    first, _, last = reference.partition(":")
    return *_position(first), *_position(last or first)


def _format_codes(styles: bytes) -> list[str]:
    """The number format of each style."""
    codes = dict(number_formats.BUILT_IN)
    for declared in _elements(styles, "numFmt", within="numFmts"):
        codes[int(declared["numFmtId"])] = declared.get("formatCode", "")
    numbers = (int(style.get("numFmtId", 0)) for style in _elements(styles, "xf", within="cellXfs"))
    return [codes.get(number, number_formats.UNKNOWN) for number in numbers]


def _awaits_calculation(workbook: bytes) -> bool:
    """Programs that write formulas without working them out leave 0 for each result, and ask for a calculation."""
    settings = next(iter(_elements(workbook, "calcPr")), {})
    unfinished = {settings.get("calcOnSave"), settings.get("calcCompleted")} & {"0", "false"}
    return settings.get("fullCalcOnLoad") in ("1", "true") or bool(unfinished)


class _Excel:
    def __init__(self, parts: dict[str, bytes]) -> None:
        self.lengths = [0]  # of the shared strings, which calamine copies into each cell that uses one
        self.size = 0
        if strings := parts.get("xl/sharedstrings.xml"):
            _walk(strings, self._start_string, self._end_string, self._string_text)
        self.codes = _format_codes(parts.get("xl/styles.xml", b"<styleSheet/>"))
        self.uncalculated = _awaits_calculation(parts["xl/workbook.xml"])
        links = _elements(parts["xl/_rels/workbook.xml.rels"], "Relationship")
        targets = {link["Id"]: link["Target"] for link in links}
        self.tabs: dict[str, Survey] = {}
        for sheet in _elements(parts["xl/workbook.xml"], "sheet"):
            self.tab = self.tabs[sheet["name"]] = Survey()
            self.tab.is_hidden = sheet.get("state", "visible") != "visible"
            self.row = self.column = -1
            self.inside = ""
            self.arrays: dict[int, int] = {}  # by column, the last row that an array formula fills
            self._start_cell({})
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
            self._start_cell(attributes)
        elif name == "row":
            self.row, self.column = int(attributes.get("r", self.row + 2)) - 1, -1
        elif name in ("v", "is", "f"):
            self.tab.reach(self.row, self.column)
            self.has_value |= name != "f"
            self.has_formula |= name == "f"
            if attributes.get("t") == "array" and "ref" in attributes:
                _, left, bottom, right = _area(attributes["ref"])
                self._count(abs(right - left) * limits.WORKBOOK_BYTES // limits.FIGURES)
                self.arrays |= dict.fromkeys(range(left, right + 1), bottom)
        elif name == "mergeCell":
            self.tab.merges.append(_area(attributes["ref"]))

    def _start_cell(self, attributes: dict[str, str]) -> None:
        self.kind, self.style = attributes.get("t", "n"), int(attributes.get("s", 0))
        self.value = ""
        self.has_value = self.has_formula = False

    def _count(self, characters: int) -> None:
        self.size += characters
        _check_size(self.size)

    def _text(self, text: str) -> None:
        if self.inside == "v":
            self.value += text

    def _end(self, name: str) -> None:
        self.inside = ""
        if name != "c":
            return
        if self.kind == "e" or self._lacks_result():
            self.tab.reach(self.row, self.column)
            self.tab.errors.add((self.row, self.column))
        elif self.kind == "s" and self.value:
            self._count(self.lengths[int(self.value)])
        if self.has_value and 0 <= self.style < len(self.codes) and self.codes[self.style] != "General":
            self.tab.formats[self.row, self.column] = self.codes[self.style]

    def _lacks_result(self) -> bool:
        in_array = self.has_value and self.row <= self.arrays.get(self.column, -1)
        if not (self.has_formula or in_array):
            return False
        if self.kind == "inlineStr":
            return not self.has_value
        if self.kind == "str":  # empty text is a result
            return not self.has_value or (self.uncalculated and self.value in ("", "0"))
        return not self.value or (self.uncalculated and self.kind == "n" and self.value == "0")


class _OpenDocument:
    """Calamine loads all the tabs of an ods file at once, so the limit on cells holds for their sum."""

    def __init__(self, xml: bytes) -> None:
        self.tabs: dict[str, Survey] = {}
        self.tab = Survey()
        self.row = self.column = self.size = self.earlier = 0
        self.rows = self.columns = 1  # how often the row and the cell in hand repeat
        self.cell: dict[str, str] = {}  # its attributes
        self.paragraphs: list[list[str]] = []  # the text that it shows, in pieces
        self.inside: list[str] = []  # the open elements, from the cell inwards
        self.style = ""  # the one that is being declared
        self.hiding: set[str] = set()  # the styles of hidden tabs
        _walk(xml, self._start, self._end, self._text)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        def times(key: str) -> int:
            return max(1, int(attributes.get(key, 1)))

        if self.inside:
            self.inside.append(name)
            if name == "p" and len(self.inside) == 2:
                self.paragraphs.append([])
            elif name == "s":
                _check_size(times("text:c"))
                self._text(" " * times("text:c"))
            elif name in ("tab", "line-break"):
                self._text("\t" if name == "tab" else "\n")
        if name == "table":
            self.earlier += self.tab.span
            self.tab = self.tabs[attributes["table:name"]] = Survey()
            self.tab.is_hidden = attributes.get("table:style-name") in self.hiding
            self.row = 0
        elif name == "style":
            self.style = attributes.get("style:name", "")
        elif name == "table-properties" and attributes.get("table:display") == "false":
            self.hiding.add(self.style)
        elif name == "table-row":
            self.rows, self.column = times("table:number-rows-repeated"), 0
        elif name in _CELLS:
            self.cell, self.paragraphs, self.inside = attributes, [], [name]
            self.columns = times("table:number-columns-repeated")
            if "table:number-rows-spanned" in attributes:
                bottom = self.row + times("table:number-rows-spanned") - 1
                right = self.column + times("table:number-columns-spanned") - 1
                self.tab.merges.append((self.row, self.column, bottom, right))

    def _text(self, text: str) -> None:
        self._count(_weight(text))
        if self.inside[1:2] == ["p"]:  # a comment on the cell has paragraphs too, further in
            self.paragraphs[-1].append(text)

    def _end_cell(self) -> None:
        cell = self.cell
        shown = "\n".join(map("".join, self.paragraphs)).strip()
        if not shown and not any(key.endswith(("value", "value-type", "formula")) for key in cell):
            return
        self.tab.reach(self.row + self.rows - 1, self.column + self.columns - 1)
        if self.earlier + self.tab.span > limits.FIGURES:
            raise TooLarge(f"the tabs of an ods workbook may span at most {limits.FIGURES:,} cells")
        self._count(len(cell.get("office:string-value", "")) + len(cell.get("table:formula", "")))
        rows = range(self.row, self.row + self.rows)
        positions = list(product(rows, range(self.column, self.column + self.columns)))
        if self._lacks_result() or cell.get("calcext:value-type") == "error":
            self.tab.errors.update(positions)
        if self.paragraphs:
            self.tab.shown |= dict.fromkeys(positions, shown)
        if cell.get("office:value-type") == "percentage":
            self.tab.formats |= dict.fromkeys(positions, f"{number_formats.UNKNOWN}%")

    def _lacks_result(self) -> bool:
        if "table:formula" not in self.cell:
            return False
        stored = [value for key, value in self.cell.items() if key.endswith("value")]
        if self.paragraphs:  # a spreadsheet program writes one for every result, even an empty one
            return not stored and self.cell.get("office:value-type", "string") != "string"
        return all(value in ("", "0") for value in stored)

    def _count(self, characters: int) -> None:
        self.size += characters * self.rows * self.columns
        _check_size(self.size)

    def _end(self, name: str) -> None:
        del self.inside[-1:]
        if name == "table-row":
            self.row, self.rows = self.row + self.rows, 1
        elif name in _CELLS:
            self._end_cell()
            self.column, self.columns = self.column + self.columns, 1
