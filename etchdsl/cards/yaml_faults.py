"""Say in plain words why YAML could not be parsed."""

import re

from ruamel.yaml.error import MarkedYAMLError

from etchdsl.cards.written import Entry, Keys, Text
from etchdsl.diagnostics import Place

_KEY = re.compile(r"[ -]*(\w[\w ]{0,60}):(?: +|$)")
_NAMING = re.compile(r"""(?:^[\s-]*|[{,]\s*)(id|name)\s*[:= ]\s*["']?([^,}"'#]+)""", re.IGNORECASE)


def explain(fault: MarkedYAMLError, file: str, lines: list[str], start: int, end: int) -> tuple[Place, str, str]:
    """The place, the message and the hint for a fault in lines[start:end]."""
    problem, context = fault.problem or "", fault.context or ""
    row, column = min(start + fault.problem_mark.line, end - 1), fault.problem_mark.column
    opened = fault.context_mark or fault.problem_mark
    opened_row = min(start + opened.line, end - 1)
    opening = Place(file, opened_row + 1, opened.column + 1)
    line, here = lines[row], Place(file, row + 1, column + 1)

    if "\t" in line[: column + 1] and not line[:column].strip("- \t"):
        return Place(file, row + 1, line.index("\t") + 1), "YAML does not allow a tab here", "Indent with spaces."
    if "escape" in problem or "hex" in problem:
        return here, "a backslash is special between double quotes", "Use single quotes around this text."
    if "quoted scalar" in context:
        return opening, "this quote is never closed", "Add the closing quote."
    if "flow" in context:
        if "node" in context:
            return here, "a value should be here", "Look for a stray comma or an open bracket, or put text in quotes."
        closing = "]" if "sequence" in context else "}"
        hint = f"Close it with `{closing}`, put commas between its items, and put any text with punctuation in quotes."
        return opening, "this bracket is not closed where it should be", hint
    if "simple key" in context:
        return _no_colon(file, lines, opened_row)

    if odd := _open_quote(lines, start, row):
        return Place(file, odd[0] + 1, odd[1] + 1), "this quote is never closed", "Add the closing quote."

    key = _KEY.match(line)
    if key and column >= key.end():
        value = line[key.end() :].strip()
        example = "'" + value.replace("'", "''") + "'" if len(value) < 60 else "'...'"
        hint = f"Put the whole text in quotes: {key[1]}: {example}"
        if "mapping values" in problem:
            return here, "YAML takes this colon for the end of a key", hint
        return Place(file, row + 1, key.end() + 1), f"text that starts with `{value[:1]}` needs quotes around it", hint

    above = next((at for at in range(row - 1, start - 1, -1) if lines[at].strip()[:1] not in ("", "#")), None)
    if above is not None and "mapping values" in problem and not _KEY.match(lines[above]):
        return _no_colon(file, lines, above)
    if re.match(r" *-\w", line):
        return here._replace(column=line.index("-") + 1), "this dash needs a space after it", "Write `- id: my_card`."
    if key or line.lstrip().startswith("-"):
        hint = "Start each card with `- `, and indent keys that belong together by the same number of spaces."
        indent = len(line) - len(line.lstrip())
        return Place(file, row + 1, indent + 1), "this line does not line up with the lines above it", hint
    return here, "this cannot be read as YAML", "Write each line as `key: value`, with quotes around unusual text."


def _no_colon(file: str, lines: list[str], row: int) -> tuple[Place, str, str]:
    line = lines[row]
    if "\xa0" in line:
        return Place(file, row + 1, line.index("\xa0") + 1), "this is a no-break space", "Type a plain space instead."
    if tight := re.match(r"[ -]*(\w+):(?=\S)", line):
        return Place(file, row + 1, tight.end()), "this colon needs a space after it", f"Write `{tight[1]}: ...`."
    if re.match(r" *-\w", line):
        return Place(file, row + 1, line.index("-") + 1), "this dash needs a space after it", "Write `- id: my_card`."
    place = Place(file, row + 1, len(line) - len(line.lstrip(" -")) + 1, len(line.strip(" -")))
    return place, "this line has no colon after its key", "Write it as `key: value`."


def _open_quote(lines: list[str], start: int, end: int) -> tuple[int, int] | None:
    """A quote that swallowed the lines below it, up to a quote in line `end`."""
    for row in range(end - 1, start - 1, -1):
        value = lines[row][key.end() :] if (key := _KEY.match(lines[row])) else ""
        if value.startswith(("'", '"')) and value[0] not in value[1:] and value[0] in lines[end]:
            return row, len(lines[row]) - len(value)
        if "'" in lines[row] and "'" in lines[end] or '"' in lines[row] and '"' in lines[end]:
            break
    return None


def salvage(file: str, lines: list[str], start: int, end: int) -> list[Entry]:
    """The ids of the cards in lines that do not parse, so that mentions of those cards are no further faults."""
    found: dict[str, list[Entry]] = {"id": [], "name": []}
    for row in range(start, end):
        for match in _NAMING.finditer(lines[row][:200]):
            key, text = match[1].lower(), Text(Place(file, row + 1, match.start(2) + 1), match[2].strip())
            found[key].append(Entry(Keys(text.place, {key: (text, text)}), broken=True))
    return found["id"] or found["name"]
