"""What bots have learnt of a game, and its file. The weights go by name, so they outlive edits to the game."""

import json
import re
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from etchdsl.diagnostics import Diagnostic, Faults, Place, printable

if TYPE_CHECKING:  # `etch check` reads these files, and runs no game
    from etchdsl.game.compiled import CompiledGame

UNITS = 16  # the first is taken as it is, and each of the others only where it is above 0
ONE_BITS = 16
ONE = 1 << ONE_BITS  # in a weight
HEAVIEST = 256 * ONE

Weight = Annotated[int, Field(ge=-HEAVIEST, le=HEAVIEST)]
Weights = Annotated[tuple[Weight, ...], Field(min_length=UNITS, max_length=UNITS)]


class Lore(BaseModel):
    """Without weights, it says that random playouts serve this game as well as learning does."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid")

    format: Literal[1] = 1
    version: str = ""  # a checksum of the game from which it was learnt
    mixed: tuple[str, ...] = ()  # the options under all of whose values it was learnt
    games: int = Field(default=0, ge=0, le=2**40)
    improving: bool = False  # fast, when the learning stopped
    win: int = Field(default=ONE, ge=0, le=ONE)  # the outcome's share of a result. The rest is for the standing
    span: int = Field(default=1, ge=1, le=2**40)  # the standing that gets all of that rest
    biases: Weights = (0,) * UNITS
    outputs: Weights = (0,) * UNITS
    prices: dict[str, Weight] = {}  # of the cards, as the bots first knew them
    weights: dict[str, Weights] = {}  # by feature

    def __hash__(self) -> int:
        return hash((self.version, self.biases, self.outputs))

    def written(self) -> bytes:
        """As JSON, with a line for each feature."""
        text = json.dumps(self.model_dump(), separators=(",", ":"))
        return re.sub(r'\],"(?!:)', '],\n"', text).encode() + b"\n"  # a name may end in `],` too


@lru_cache(maxsize=4)
def read(content: bytes, file: str) -> Lore:
    try:
        return Lore.model_validate_json(content.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        first = error.errors()[0]
        cause = "it is from another version of Etch" if first["loc"] == ("format",) else "it is damaged"
        detail = ": ".join([*map(str, first["loc"][:2]), first["msg"]])
        message = printable(f"the bots cannot read what they have learnt, as {cause} ({detail:.200})")
        raise Faults([Diagnostic(Place(file, 1), message, "Delete this file, and run `etch train` again.")]) from None


def lore_of(game: "CompiledGame") -> Lore | None:
    """From the file that goes with the game."""
    return read(game.sources.files[game.learnt], game.learnt) if game.learnt else None
