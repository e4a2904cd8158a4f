"""Write cards out as YAML, CSV or a workbook, in forms that read back as the same cards."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from etchdsl import limits
from etchdsl.cards.columns import Columns
from etchdsl.cards.conversion import tidy
from etchdsl.cards.csv_reader import defuse
from etchdsl.cards.grids import letters
from etchdsl.cards.model import Card, Figure, TraitUse
from etchdsl.cards.nodes import Path
from etchdsl.language.schema import CardType, Field, Schema
from etchdsl.language.types import Base, Type

Cell: TypeAlias = int | str
# A hidden tab, since a list that is given in place may have only 255 characters. No card type has such a name.
_LISTS = "Drop-down lists"
NO_VALUE = "n/a"  # unlike `none`, it cannot be the name of anything


def _is_word(type: Type) -> bool:
    return not type.many and type.base in (Base.NUMBER, Base.FLAG, Base.KIND, Base.CARD)


def _has_short_form(schema: Schema, type: Type) -> bool:
    if type.base is Base.GROUP:
        return all(_is_word(field.type) for field in schema.groups[type.name].values())
    return type.base is not Base.TEXT


def _short(schema: Schema, figure: Figure, type: Type) -> str:
    if isinstance(figure, TraitUse):
        return " ".join([figure.name, *(_short(schema, argument, type) for argument in figure.arguments)])
    if isinstance(figure, dict):
        fields = list(schema.groups[type.name].values())
        while len(fields) > 1 and _is_default(figure[fields[-1].name], fields[-1]):
            fields.pop()
        return " ".join(_short(schema, figure[field.name], field.type) for field in fields)
    if isinstance(figure, bool):
        return "yes" if figure else "no"
    return NO_VALUE if figure is None else str(figure)


def _is_default(figure: Figure, field: Field) -> bool:
    """Whether leaving it out says the same. A declared default is written out, since the rules may change it."""
    if field.default is not None:  # unless it is text whose spaces a card file would not keep
        return figure == field.default and isinstance(figure, str) and tidy(figure) != figure
    return figure is None or figure == [] or (figure is False and not field.type.optional)


def _count_parts(schema: Schema, type: Type, *bases: Base) -> int:
    parts = schema.groups[type.name] if type.base is Base.GROUP else {}
    return sum(part.type.base in bases for part in parts.values())


def _own_keys(type: CardType, card: Card) -> dict[str, Any]:
    keys: dict[str, Any] = {"id": card.id, "name": card.name}
    if type.copies_column:
        keys[type.copies_column] = card.copies // max(1, type.copies_each)
    return keys


def as_yaml(schema: Schema, type: CardType, cards: list[Card]) -> bytes:
    from ruamel.yaml import YAML

    def value(figure: Figure, of: Type) -> Any:
        if isinstance(figure, list):
            return [value(item, of.item) for item in figure]
        if isinstance(figure, dict) and not reads_well(of):
            return keys(figure, schema.groups[of.name])
        if figure is None and of.base is Base.TEXT:  # there, any word would be text
            return None
        return figure if isinstance(figure, int) else _short(schema, figure, of)

    def reads_well(group: Type) -> bool:
        """`22 27` would not say which number is which."""
        numbers = _count_parts(schema, group, Base.NUMBER, Base.FLAG)
        return _has_short_form(schema, group) and numbers < 2 and len(schema.groups[group.name]) > 1

    def keys(face: Mapping[str, Figure], fields: Mapping[str, Field]) -> dict[str, Any]:
        given = (field for name, field in fields.items() if not _is_default(face[name], field))
        return {field.name: value(face[field.name], field.type) for field in given}

    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style = False
    yaml.width = 1 << 30  # so that no text is folded
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.indent(mapping=2, sequence=2, offset=0)
    fixed = {name: field for name, field in type.fields.items() if not field.levelled}
    levelled = {name: field for name, field in type.fields.items() if field.levelled}
    out = io.StringIO()
    for card in cards:
        written = _own_keys(type, card) | keys(next(iter(card.faces.values())), fixed)
        if type.levels:
            written["levels"] = {level: keys(face, levelled) for level, face in card.faces.items()}
        if out.tell():
            out.write("\n")
        yaml.dump([written], out)
    return out.getvalue().encode()


def as_rows(schema: Schema, type: CardType, cards: list[Card]) -> list[list[Cell]]:
    """A header, then a row for each card or each of its levels."""
    faces = [(card, level, face) for card in cards for level, face in card.faces.items()]
    table: dict[Path, list[Cell]] = {("id",): [], ("name",): []}
    if type.copies_column:
        table[type.copies_column,] = []
    for card, _, _ in faces:
        for key, cell in _own_keys(type, card).items():
            table[key,].append(cell)
    if type.levels:
        table["level",] = [level or 0 for _, level, _ in faces]
    for name, field in type.fields.items():
        by_row = {at: face[name] for at, (_, _, face) in enumerate(faces)}
        for path, cells in _columns(schema, (name,), field, field.type, by_row):
            table[path] = [cells.get(at, "") for at in range(len(faces))]
    columns = Columns(schema, type)
    return [[columns.heading(path) for path in table], *map(list, zip(*table.values(), strict=True))]


def _columns(
    schema: Schema, path: Path, field: Field, type: Type, figures: Mapping[int, Figure]
) -> Iterator[tuple[Path, dict[int, Cell]]]:
    """The columns for one figure. `figures` holds it by row, for the rows that reach this far along the path."""
    cells: dict[int, Cell] = {}
    if type.many:
        lists = {at: figure for at, figure in figures.items() if isinstance(figure, list) and figure}
        items = (item for figure in lists.values() for item in figure)
        if type.base is Base.TEXT:
            one_cell = not any(re.search(r"[,;\n]", str(item)) for item in items)
        else:
            one_cell = _has_short_form(schema, type) and _count_parts(schema, type, Base.NUMBER) < 2
        if lists and not one_cell:
            for nth in range(max(map(len, lists.values()))):
                nths = {at: figure[nth] for at, figure in lists.items() if nth < len(figure)}
                yield from _columns(schema, (*path, nth + 1), field, type.item, nths)
            return
        for at, listed in lists.items():
            cells[at] = "; ".join(_short(schema, item, type) for item in listed)
    elif groups := {at: figure for at, figure in figures.items() if isinstance(figure, dict)}:
        for name, part in schema.groups[type.name].items():
            parts = {at: group[name] for at, group in groups.items()}
            yield from _columns(schema, (*path, name), part, part.type, parts)
        return
    else:
        for at, figure in figures.items():
            if isinstance(figure, int) and not isinstance(figure, bool):
                cells[at] = figure
            elif not _is_default(figure, field) or figure is False:
                cells[at] = _short(schema, figure, type)
    yield path, cells


def as_csv(rows: Sequence[Sequence[Cell | float]]) -> bytes:
    out = io.StringIO()
    # Quotes keep a spreadsheet that also splits at `;` from finding a formula in the middle of some text.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC if _risky(rows) else csv.QUOTE_MINIMAL)
    writer.writerows([defuse(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return out.getvalue().encode("utf-8-sig")  # without the mark, Excel does not take it for UTF-8


def _risky(rows: Sequence[Sequence[Cell | float]]) -> bool:
    texts = (cell for row in rows for cell in row if isinstance(cell, str))
    return any(re.search(r"[;\t]\s*[=+\-@]", text) for text in texts)


class Menu(NamedTuple):
    """A column's drop-down list."""

    words: tuple[str, ...]
    is_strict: bool  # no other value is right, as one with several traits or with their figures would be


def menus(schema: Schema, type: CardType, header: Sequence[Cell]) -> dict[int, Menu]:
    """By column."""
    columns, found = Columns(schema, type), {}
    for at, heading in enumerate(header):
        if not (held := columns.held(columns.path(str(heading)) or ())):
            continue
        field, of = held
        words = ["yes", "no"] if of.base is Base.FLAG else [*schema.kinds.get(of.name, ())]
        words += [trait.name for trait in schema.traits.values() if of.base is Base.TRAIT and trait.family == of.name]
        if words:
            nothing = [NO_VALUE] if of.optional and field.default is not None else []
            found[at] = Menu((*words, *nothing), not of.many and of.base is not Base.TRAIT)
    return found


def as_workbook(tabs: Mapping[str, list[list[Cell]]], menus: Mapping[str, Mapping[int, Menu]]) -> bytes:
    import xlsxwriter

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as workbook:
        bold = workbook.add_format({"bold": True, "bottom": 1})
        text = workbook.add_format({"num_format": "@"})  # so that an edit does not turn `3:2` into a time
        lists = list(dict.fromkeys(menu.words for of_tab in menus.values() for menu in of_tab.values()))
        for name, rows in tabs.items():
            sheet = workbook.add_worksheet(name)
            for at, row in enumerate(rows):
                for column, cell in enumerate(row):
                    if isinstance(cell, int):
                        sheet.write_number(at, column, cell)
                    elif cell:
                        sheet.write_string(at, column, cell, text if at else bold)
            for column, cells in enumerate(zip(*rows, strict=True)):
                sheet.set_column(column, column, min(60, 2 + max(len(str(cell)) for cell in cells)))
            sheet.freeze_panes(1, 1)
            for column, (words, is_strict) in menus[name].items():
                letter = letters(lists.index(words))
                source = f"='{_LISTS}'!${letter}$1:${letter}${len(words)}"
                rule = {"validate": "list", "source": source, "show_error": is_strict}
                sheet.data_validation(1, column, len(rows) + limits.CARDS, column, rule)
        if lists:
            sheet = workbook.add_worksheet(_LISTS)
            sheet.hide()
            for column, words in enumerate(lists):
                sheet.write_column(0, column, words)
    return out.getvalue()
