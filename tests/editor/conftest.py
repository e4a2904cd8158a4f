import gc
import shutil
from pathlib import Path

import pytest


@pytest.fixture
def den(tmp_path):
    """A copy of a small game with an expansion."""
    shutil.copytree(Path(__file__).with_name("game"), tmp_path / "den")
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)  # as the command does, since these tests check a game some hundreds of times
    yield (tmp_path / "den").resolve()
    gc.set_threshold(*thresholds)
