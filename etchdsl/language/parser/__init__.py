"""From the text of a rules file to syntax nodes."""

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
    rows = report.lines[file] = text.split("\n")
    reader = Reader(file)
    with suppress(Enough):
        reader.rules(rows)
    _tell(reader, report)
    return reader.declarations


def parse_expression(file: str, text: str, report: Report) -> syntax.Expr | None:
    """The formula that is the whole of this one-line text, or None after reporting why it is not one."""
    report.lines.setdefault(file, [text])
    reader, formula = Reader(file), None
    with suppress(Enough):
        formula = reader.formula(text)
    _tell(reader, report)
    return None if reader.mistakes else formula


def _tell(reader: Reader, report: Report) -> None:
    # A reserved word is reported where it is declared, and not again wherever it is used.
    declared = {mistake.declares for mistake in reader.mistakes}
    for mistake in reader.mistakes:
        if not mistake.uses & declared:
            report.error(mistake.place, mistake.message, mistake.hint)
