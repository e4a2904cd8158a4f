"""Read a save, and refuse one that is damaged or too new."""

import base64
import codecs
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError
from pydantic_core import from_json

from etchdsl import limits
from etchdsl.diagnostics import Diagnostic, Faults, Place, UsageFault
from etchdsl.session.saves import FORMAT
from etchdsl.session.sitting import Mark, Peek, Setup, Step
from etchdsl.sources import Bundle

_Bot = Literal["random", "quick", "strong"]
_Count = Annotated[int, Field(ge=0, lt=2**63)]
_UNTOUCHED = "The file was left as it is."


class Save(BaseModel):
    title: str
    origin: str
    seed: _Count
    number: _Count
    example: str | None
    options: dict[str, bool | int | str]
    seats: Annotated[list[Literal["human"] | _Bot], Field(min_length=1, max_length=limits.SEATS)]
    helper: _Bot
    changes: list[str]
    main: str
    library: str
    halted_at: _Count | None
    choices: Annotated[list[Step], Field(max_length=limits.CHOICES + 1)]
    undone: Annotated[list[Step], Field(max_length=limits.CHOICES + 1)]
    undos_past_a_reveal: list[Peek]
    halts_passed_by_auto: list[Mark]
    files: dict[str, list[str] | str]

    @property
    def setup(self) -> Setup:
        return Setup(self.seed, self.number, self.example, self.options, tuple(self.seats), self.helper)

    def bundle(self) -> Bundle:
        files = {
            name: base64.b64decode(kept, validate=True) if isinstance(kept, str) else "\n".join(kept).encode()
            for name, kept in self.files.items()
        }
        return Bundle(self.main, self.library, files)


def damaged(path: Path, what: str, line: int = 1, column: int = 1) -> Faults:
    return Faults([Diagnostic(Place(str(path), line, column), f"this save is damaged: {what}", _UNTOUCHED)])


def read(path: Path) -> tuple[Save, bytes]:
    if not path.is_file():
        raise UsageFault(f"there is no save called {path}")
    with path.open("rb") as file:
        data = file.read(limits.SAVE_BYTES + 1)

    def refusal(message: str, hint: str) -> Faults:
        return Faults([Diagnostic(Place(str(path)), message, f"{hint} {_UNTOUCHED}")])

    if len(data) > limits.SAVE_BYTES:
        raise refusal(f"this file is over the limit of {limits.SAVE_BYTES:,} bytes", "Name a file that Etch saved.")
    not_a_save = refusal("this is not a saved game", "Name a file that `etch play` saved.")
    try:
        found = from_json(data.removeprefix(codecs.BOM_UTF8))  # unlike the json module, it bounds the nesting
    except ValueError as fault:
        if b"etch_save" not in data[:200]:
            raise not_a_save from None
        at = re.search(r"line (\d+) column (\d+)", str(fault))
        raise damaged(path, "it is cut short or garbled here", *map(int, at.groups() if at else ())) from None
    if not isinstance(found, dict) or "etch_save" not in found:
        raise not_a_save
    if isinstance(version := found["etch_save"], int) and version > FORMAT:
        message = f"this save has format {version}, and this version of Etch reads format {FORMAT}"
        raise refusal(message, "Update Etch to open it.")
    if version != FORMAT:
        raise damaged(path, "`etch_save` is not a format's number")
    try:
        save = Save.model_validate(found)
        save.bundle()
    except ValidationError as faults:
        first = faults.errors()[0]
        where = " ".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"][:2])
        raise damaged(path, f"`{where}` is {'missing' if first['type'] == 'missing' else 'wrong'}") from None
    except ValueError:
        raise damaged(path, "one of the game's files in it is garbled") from None
    return save, data
