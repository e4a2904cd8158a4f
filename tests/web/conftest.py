import shutil
from pathlib import Path

import pytest
from PIL import Image


@pytest.fixture(scope="session")
def bazaar(tmp_path_factory):
    """A game that does not ship, with combinations, secret bids, pictures, and much that a page must not hold."""
    folder = tmp_path_factory.mktemp("private_folder") / "bazaar"
    shutil.copytree(Path(__file__).with_name("bazaar"), folder)
    (folder / "private_art").mkdir()
    Image.new("RGB", (60, 40), "gold").save(folder / "private_art" / "coin.png")
    return folder / "bazaar.rules"


@pytest.fixture(scope="module", autouse=True)
def data_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("platformdirs.user_data_path", lambda *args, **kwargs: folder)
        yield folder
