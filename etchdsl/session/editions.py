"""Keep each version of a game that was published.

A page holds no rules files, so a save from it names its version, and finds the files here.
"""

import hashlib
from pathlib import Path

import platformdirs
from pydantic import BaseModel, ConfigDict

from etchdsl import files
from etchdsl.game import Game
from etchdsl.session.packing import packed

VERSION = r"^[0-9a-f]{12}$"


class Edition(BaseModel, defer_build=True):
    """The entries of a save that a page leaves out."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    origin: str
    changes: list[str]
    main: str
    cards: dict[str, str] | None
    files: dict[str, bytes]

    @property
    def version(self) -> str:
        """It follows from the rules and the cards alone."""
        return hashlib.sha256(self.model_dump_json(exclude={"origin"}).encode()).hexdigest()[:12]


def _path(version: str) -> Path:
    return platformdirs.user_data_path("etch", appauthor=False) / "published" / f"{version}.json"


def _edition(game: Game, origin: str) -> Edition:
    bundle = packed(game)
    return Edition(origin=origin, changes=list(game.changes), main=bundle.main, cards=bundle.cards, files=bundle.files)


def keep(game: Game, origin: str) -> str:
    """Gives its version."""
    edition = _edition(game, origin)
    files.write_cache(_path(edition.version), edition.model_dump_json().encode())
    return edition.version


def find(version: str, at_hand: Game | None = None) -> Edition | None:
    """A game that was published on another computer is found only if it is the one at hand."""
    try:
        return Edition.model_validate_json(_path(version).read_bytes())
    except (OSError, ValueError):
        edition = at_hand and _edition(at_hand, at_hand.sources.main)
        return edition if edition and edition.version == version else None
