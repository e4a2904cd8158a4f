import pytest
from doc_samples import ROOT, blocks, write_game
from PIL import Image
from printing.printed import ART


@pytest.fixture
def wood(tmp_path):
    """The game of docs/printing.md, with a picture of one colour for each file that it names."""
    (tmp_path / "art").mkdir()
    for name, color in ART.items():
        Image.new("RGB", (40, 20), color).save(tmp_path / "art" / name)
    return write_game(blocks(ROOT / "docs" / "printing.md"), tmp_path)
