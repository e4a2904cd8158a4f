import shutil
from pathlib import Path

import pytest


@pytest.fixture
def den(tmp_path):
    """A copy of a small game with an expansion."""
    shutil.copytree(Path(__file__).with_name("game"), tmp_path / "den")
    return (tmp_path / "den").resolve()
