"""The manual states every limit."""

import re
from collections import Counter
from pathlib import Path

from etchdsl import limits


def test_each_limit_has_a_row_of_its_own_in_the_manual():
    page = (Path(__file__).parents[1] / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = Counter(re.findall(r"^\| ([\d,]+) \|", page, re.MULTILINE))
    assert not Counter(f"{figure:,}" for name, figure in vars(limits).items() if name.isupper()) - rows
