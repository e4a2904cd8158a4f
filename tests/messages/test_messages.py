"""Each rules file here holds mistakes, and the .txt file beside it what Etch says about them.

After changing a message, run with UPDATE_SNAPSHOTS=1 and read the difference.
"""

import os
import re
from pathlib import Path

import pytest

from etchdsl.diagnostics import Faults, Report
from etchdsl.language.parser import parse

HERE = Path(__file__).parent


def compare(source, diagnostics):
    assert diagnostics
    for diagnostic in diagnostics:
        assert diagnostic.hint
        assert not re.search(r"_NL|_INDENT|_DEDENT|\$END|__ANON|STRING|LPAR|RPAR", diagnostic.message)
    rendered, snapshot = f"{Faults(diagnostics)}\n", source.with_suffix(".txt")
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(rendered, encoding="utf-8")
    assert rendered == snapshot.read_text(encoding="utf-8")


@pytest.mark.parametrize("source", sorted(HERE.glob("syntax/*.rules")), ids=lambda path: path.stem)
def test_syntax_errors(source):
    report = Report()
    parse(source.name, source.read_text(encoding="utf-8"), report)
    compare(source, report.in_order())
