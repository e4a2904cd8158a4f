"""From the text of a rules file to syntax nodes.

`lexer` cuts tokens and `lines` joins them into logical lines. `parser` follows the indentation and
feeds each line to Lark through a `cursor`. `builder` turns Lark's tree into nodes, as `nodes` says
for each rule. `errors` explains a line that does not fit, with `phrases` and `habits`, which take
their advice from the tables in `grammar/`.
"""

import re
import unicodedata
from contextlib import suppress

from etchdsl import limits
from etchdsl.diagnostics import Place, Report
from etchdsl.language import syntax
from etchdsl.language.parser.parser import Enough, Parser
from etchdsl.language.parser.phrases import SPLIT_THE_FILE


def parse(file: str, text: str, report: Report) -> list[syntax.Node]:
    """The file's declarations in order.

    One with a syntax error is reported, and may be left out.
    """
    if len(text) > limits.RULES_CHARACTERS:
        message = f"this file is over the limit of {limits.RULES_CHARACTERS:,} characters"
        report.error(Place(file), message, SPLIT_THE_FILE)
        return []
    rows = report.lines[file] = _composed(text).split("\n")
    reader = Parser(file)
    with suppress(Enough):
        reader.rules(rows)
    # A reserved word is reported where it is declared, and not again wherever it is used.
    declared = {mistake.declares for mistake in reader.mistakes}
    for mistake in reader.mistakes:
        if not mistake.uses & declared:
            report.error(mistake.place, mistake.message, mistake.hint)
    return reader.declarations


def _composed(text: str) -> str:
    """A letter and its accent become one character.

    A path stays as it is, since a disk may tell the two apart.
    """
    if text.isascii():
        return text
    pieces = re.split(r'(\b(?:from|use) "[^"\n]*")', text)
    pieces[::2] = [unicodedata.normalize("NFC", piece) for piece in pieces[::2]]
    return "".join(pieces)
