"""From the text of a rules file to syntax nodes."""

import re
import unicodedata
from contextlib import suppress

from etchdsl import limits
from etchdsl.diagnostics import Place, Report
from etchdsl.language import syntax
from etchdsl.language.parser.phrases import SPLIT_THE_FILE
from etchdsl.language.parser.reader import Enough, Reader


def parse(file: str, text: str, report: Report) -> list[syntax.Node]:
    """The file's declarations in order. One with a syntax error is reported, and may be left out."""
    if len(text) > limits.RULES_CHARACTERS:
        message = f"this file is over the limit of {limits.RULES_CHARACTERS:,} characters"
        report.error(Place(file), message, SPLIT_THE_FILE)
        return []
    rows = report.lines[file] = _composed(text).split("\n")
    reader = Reader(file)
    with suppress(Enough):
        reader.rules(rows)
    _tell(reader, report)
    return reader.declarations


def parse_expression(file: str, text: str, report: Report) -> syntax.Expr | None:
    """The formula that is the whole of this one-line text, or None after reporting why it is not one."""
    text = _composed(text)
    report.lines.setdefault(file, [text])
    reader, formula = Reader(file), None
    with suppress(Enough):
        formula = reader.formula(text)
    _tell(reader, report)
    return None if reader.mistakes else formula


def _composed(text: str) -> str:
    """A letter and its accent become one character. A path stays as it is, since a disk may tell the two apart."""
    if text.isascii():
        return text
    pieces = re.split(r'(\b(?:from|use) "[^"\n]*")', text)
    return "".join(piece if at % 2 else unicodedata.normalize("NFC", piece) for at, piece in enumerate(pieces))


def _tell(reader: Reader, report: Report) -> None:
    # A reserved word is reported where it is declared, and not again wherever it is used.
    declared = {mistake.declares for mistake in reader.mistakes}
    for mistake in reader.mistakes:
        if not mistake.uses & declared:
            report.error(mistake.place, mistake.message, mistake.hint)
