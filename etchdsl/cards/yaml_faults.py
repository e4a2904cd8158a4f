"""Say in plain words why YAML could not be parsed."""

import re

from ruamel.yaml.error import MarkedYAMLError

from etchdsl.cards.nodes import Record, Text
from etchdsl.diagnostics import Place

_KEY = re.compile(r"[ -]*(\w[\w ]{0,60}):(?: +|$)")
_OPEN_QUOTE = "this quote is never closed", "Add the closing quote."
_TIGHT_DASH = "this dash needs a space after it", "Write `- id: my_card`."
_NAMING = re.compile(r"""(?:^[\s-]*|[{,]\s*)(id|name)\s*[:= ]\s*["']?([^,}"'#]+)""", re.IGNORECASE)

Explanation = tuple[Place, str, str]  # with a message and a hint


def explain(fault: MarkedYAMLError, file: str, lines: list[str], start: int, end: int) -> Explanation:
    """For a fault in lines[start:end]."""
    problem, context = fault.problem or "", fault.context or ""
    row, column = min(start + fault.problem_mark.line, end - 1), fault.problem_mark.column
    opened = fault.context_mark or fault.problem_mark
    opened_row = min(start + opened.line, end - 1)
    opening = Place(file, opened_row + 1, opened.column + 1)
    line, here = lines[row], Place(file, row + 1, column + 1)

    if "\t" in line[: column + 1] and not line[:column].strip("- \t"):
        tab = Place(file, row + 1, line.index("\t") + 1)
        return tab, "YAML does not allow a tab here", "Indent with spaces."
    if "escape" in problem or "hex" in problem:
        if "unknown escape" in problem:  # the mark is on the letter after the backslash
            here = here._replace(column=column)
        return here, "a backslash is special between double quotes", "Use single quotes around this text."
    if "quoted scalar" in context:
        return opening, *_OPEN_QUOTE
    if "flow" in context:
        if "node" in context:
            hint = "Look for a stray comma or an open bracket, or put text in quotes."
            return here, "a value should be here", hint
        closing = "]" if "sequence" in context else "}"
        hint = f"Close it with `{closing}`, put commas between its items, and put any text with punctuation in quotes."
        return opening, "this bracket is not closed where it should be", hint
    if "simple key" in context:
        return _no_colon(file, lines, opened_row)

    if odd := _open_quote(file, lines, start, row):
        return odd, *_OPEN_QUOTE

    key = _KEY.match(line)
    if key and column >= key.end():
        value = line[key.end() :].strip()
        example = "'" + value.replace("'", "''") + "'" if len(value) < 60 else "'...'"
        hint = f"Put the whole text in quotes: {key[1]}: {example}"
        if "mapping values" in problem:
            return here, "YAML takes this colon for the end of a key", hint
        message = f"text that starts with `{value[:1]}` needs quotes around it"
        return Place(file, row + 1, key.end() + 1), message, hint

    filled = (at for at in range(row - 1, start - 1, -1) if lines[at].strip()[:1] not in ("", "#"))
    above = next(filled, None)
    if above is not None and "mapping values" in problem and not _KEY.match(lines[above]):
        return _no_colon(file, lines, above)
    if re.match(r" *-\w", line):
        return here._replace(column=line.index("-") + 1), *_TIGHT_DASH
    if key or line.lstrip().startswith("-"):
        hint = "Start each card with `- `, and indent keys that belong together by the same number of spaces."
        indent = len(line) - len(line.lstrip())
        return Place(file, row + 1, indent + 1), "this line does not line up with the lines above it", hint
    return here, "this cannot be read as YAML", "Write each line as `key: value`, with quotes around unusual text."


def _no_colon(file: str, lines: list[str], row: int) -> Explanation:
    line = lines[row]
    if "\xa0" in line:
        place = Place(file, row + 1, line.index("\xa0") + 1)
        return place, "this is a no-break space", "Type a plain space instead."
    if tight := re.match(r"[ -]*(\w+):(?=\S)", line):
        place = Place(file, row + 1, tight.end())
        return place, "this colon needs a space after it", f"Write `{tight[1]}: ...`."
    if re.match(r" *-\w", line):
        return Place(file, row + 1, line.index("-") + 1), *_TIGHT_DASH
    place = Place(file, row + 1, len(line) - len(line.lstrip(" -")) + 1, len(line.strip(" -")))
    return place, "this line has no colon after its key", "Write it as `key: value`."


def _open_quote(file: str, lines: list[str], start: int, end: int) -> Place | None:
    """A quote that swallowed the lines below it, up to a quote in line `end`."""
    for row in range(end - 1, start - 1, -1):
        value = lines[row][key.end() :] if (key := _KEY.match(lines[row])) else ""
        if value.startswith(("'", '"')) and value[0] not in value[1:] and value[0] in lines[end]:
            return Place(file, row + 1, len(lines[row]) - len(value) + 1)
        if any(mark in lines[row] and mark in lines[end] for mark in "'\""):
            break
    return None


def salvage(file: str, lines: list[str], start: int, end: int) -> list[Record]:
    """The ids of the cards in lines that do not parse, so that mentions of those cards are no further faults."""
    found: dict[str, list[Record]] = {"id": [], "name": []}
    for row in range(start, end):
        for match in _NAMING.finditer(lines[row][:200]):
            key, text = match[1].lower(), Text(Place(file, row + 1, match.start(2) + 1), match[2].strip())
            found[key].append(Record.broken_card(key, text))
    return found["id"] or found["name"]
