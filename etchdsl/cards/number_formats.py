"""Show a cell's value in its xlsx number format, such as `0%` or `"$"#,##0.00`.

Python's libraries for this are abandoned or partial. Formats that are not handled here give None, never a guess.
"""

import math
import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import lru_cache

# The formats that a workbook names only by number (ECMA-376, part 1, 18.8.30). Those left out are not handled.
BUILT_IN = {
    0: "General",
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    37: "#,##0;(#,##0)",
    38: "#,##0;(#,##0)",
    39: "#,##0.00;(#,##0.00)",
    40: "#,##0.00;(#,##0.00)",
    49: "@",
}
UNKNOWN = "[unknown]"
_LONGEST = 255  # Excel's own limit
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|e[-+]|.', re.IGNORECASE | re.DOTALL)
_COLOR = re.compile(r"\[(black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]", re.IGNORECASE)
_CURRENCY = re.compile(r"\[\$([^-\]]*).*\]")
_DIGITS = ("0", "#", "?")


def general(number: float) -> str:
    """The digits that a spreadsheet keeps, so that 0.1 * 30 is 3."""
    return f"{number:.15g}"


def is_percentage(code: str) -> bool:
    return any("%" in section for section in _sections(code))


def show_text(text: str, code: str) -> str | None:
    sections = _sections(code)
    if len(sections) < 4 and "@" not in sections[-1]:
        return text
    if sections[-1].count("@") > 1:
        return None
    return "".join(text if token == "@" else _literal(token) for token in sections[-1]).strip()


def show_number(number: float, code: str) -> str | None:
    sections = [section for section in _sections(code)[:3] if "@" not in section]
    if not sections or not code or not math.isfinite(number):
        return general(number)
    if not all(map(_is_handled, sections)):
        return None
    # The sections are for numbers above zero, below it, and zero. A section of its own supplies the sign.
    at = 0 if number > 0 else 1 if number < 0 else 2
    shown = _fill(sections[at] if at < len(sections) else sections[0], abs(number))
    needs_sign = number < 0 and len(sections) == 1 and shown != _fill(sections[0], 0)
    return f"-{shown}" if needs_sign else shown


@lru_cache(maxsize=256)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code if len(code) <= _LONGEST else UNKNOWN):
        if token == ";":
            sections.append([])
        elif not _COLOR.fullmatch(token):
            sections[-1].append(token)
    return sections


def _is_handled(section: list[str]) -> bool:
    """Conditions, other scripts' digits, exponents and fractions are not."""
    brackets = [token for token in section if token.startswith("[")]
    marked = any(token.lower() in ("e+", "e-", "/") for token in section)
    return not marked and all(map(_CURRENCY.fullmatch, brackets))


def _literal(token: str) -> str:
    if currency := _CURRENCY.fullmatch(token):
        return currency[1]
    if token.startswith(("_", "*")):  # padding
        return ""
    return token[1:] if token.startswith("\\") else token.strip('"')


def _fill(section: list[str], number: float) -> str:
    shown = [general(number) if token.lower() == "general" else _literal(token) for token in section]
    slots = [at for at, token in enumerate(section) if token in _DIGITS]
    if not slots:
        return "".join(shown).strip()
    point = section.index(".") if "." in section else len(section)
    before, after = [at for at in slots if at < point], [at for at in slots if at > point]

    # A comma between digits groups the thousands. One after the digits divides by a thousand.
    grouped, scale = False, 2 * section.count("%")
    for at, token in enumerate(section):
        if token == "," and at > slots[0] and section[at - 1] in (*_DIGITS, ",", "."):
            shown[at] = ""
            if before and at < before[-1]:
                grouped = True
            else:
                scale -= 3
    with localcontext(rounding=ROUND_HALF_UP):
        whole, _, fraction = f"{Decimal(general(number)).scaleb(scale):.{len(after)}f}".partition(".")

    # A `0` always shows a digit; `#` and `?` drop a zero at either end.
    least_before = len("".join(section[at] for at in before).lstrip("#?"))
    least_after = len("".join(section[at] for at in after).rstrip("#?"))
    whole = whole.lstrip("0").zfill(least_before)
    fraction = fraction.rstrip("0").ljust(least_after, "0")
    if grouped:
        whole = re.sub(r"\B(?=(\d{3})+$)", ",", whole)
    for nth, at in enumerate(after):
        shown[at] = fraction[nth : nth + 1]
    for at in reversed(before[1:]):
        whole, shown[at] = whole[:-1], whole[-1:]
    if before:
        shown[before[0]] = whole
    else:
        shown[point] = f"{whole}."
    return "".join(shown).strip()
