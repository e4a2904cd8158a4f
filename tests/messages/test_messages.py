"""Each rules file here holds mistakes, and the .txt file beside it what Etch says about them.

After changing a message, run with UPDATE_SNAPSHOTS=1 and read the difference.
"""

import os
import re
from pathlib import Path

import pytest

from etchdsl import limits
from etchdsl.diagnostics import Faults, Report
from etchdsl.game.loading import check
from etchdsl.language.parser import parse
from etchdsl.sources import Sources

HERE = Path(__file__).parent
CHECKED = sorted(path for path in HERE.glob("checker/*.rules") if path.stem != "base")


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


@pytest.mark.parametrize("source", CHECKED, ids=lambda path: path.stem)
def test_faults_of_names_and_types(source, monkeypatch):
    monkeypatch.chdir(source.parent)
    compare(source, check(Sources(source.name)).report.in_order())


def test_a_flood_of_faults_is_cut_short():
    text = "".join(f"value v{n} = unknown{n}\n" for n in range(1000))
    report = check(Sources("game.rules", {"game.rules": text.encode()}.__getitem__), examples=False).report
    assert len(report.diagnostics) < 2 * limits.RULES_FAULTS
    assert "stopped checking" in report.diagnostics[-1].message
