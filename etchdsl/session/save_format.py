"""A save's bytes: write them, read them, and refuse a save that is damaged or too new.

docs/playing.md describes the format.
"""

import base64
import codecs
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from etchdsl import limits
from etchdsl.diagnostics import Diagnostic, Faults, Place, UsageFault
from etchdsl.game import Game
from etchdsl.session import editions
from etchdsl.session.history import Comment, History, Peek, Setup, Step, Undo
from etchdsl.session.packing import packed
from etchdsl.session.rota import Mark
from etchdsl.sources import Bundle

FORMAT = 2  # format 1 has `library` and no `cards`, `undos` or `comments`, and is read as it is
_HEAD = 4_000  # bytes at the top of a save, which say what it is
_HEAD_ENTRY = re.compile(r'"(etch_save|title|over)":\s*("(?:[^"\\]|\\.)*"|\w+)')
_NO_GAME: dict[str, object] = {"origin": "", "changes": [], "main": "", "library": "", "files": {}, "cards": None}
_UNTOUCHED = "The file was left as it is."

_Player = Annotated[str, Field(min_length=1)]  # History knows the names, as a game adds its strategies
_Count = Annotated[int, Field(ge=0, lt=2**63)]


class Save(BaseModel, defer_build=True):
    title: str
    origin: str
    seed: _Count
    number: _Count
    example: str | None
    options: dict[str, bool | int | str]
    seats: Annotated[list[_Player], Field(min_length=1, max_length=limits.SEATS)]
    helper: _Player
    changes: list[str]
    main: str
    library: str = ""
    halted_at: _Count | None
    choices: Annotated[list[Step], Field(max_length=limits.CHOICES + 1)]
    undone: Annotated[list[Step], Field(max_length=limits.CHOICES + 1)]
    undos_past_a_reveal: list[Peek]
    undos: list[Undo] | None = None
    comments: list[Comment] = []
    halts_passed_by_auto: list[Mark]
    files: dict[str, list[str] | str]
    cards: dict[str, str] | None = None
    published: Annotated[str, Field(pattern=editions.VERSION)] | None = None  # the version, in a save from a page

    @property
    def setup(self) -> Setup:
        seats = tuple(self.seats)
        return Setup(self.seed, self.number, self.example, self.options, seats, self.helper)

    @property
    def holds_cards(self) -> bool:
        return self.cards is not None or bool(self.library)

    @property
    def lack(self) -> str:
        """Why it does not hold its cards."""
        if self.published:
            return f"it is of version {self.published}, which was not published on this computer"
        return "its cards did not fit in it, so its version is unknown"

    @property
    def every_undo(self) -> list[Undo]:
        """A save without `undos` knows only of those past a reveal."""
        return [Undo(*peek) for peek in self.undos_past_a_reveal] if self.undos is None else self.undos

    def bundle(self) -> Bundle:
        files = {}
        for name, kept in self.files.items():
            if isinstance(kept, str):
                files[name] = base64.b64decode(kept, validate=True)
            else:
                files[name] = "\n".join(kept).encode()
        return Bundle(self.main, self.library, files, self.cards, is_saved=True)


def encode(history: History, origin: str, with_fault: bool = False) -> bytes:
    """The entries that `heading` reads come first."""
    game, bundle = history.game, packed(history.game)
    pending = 1 if with_fault else 0
    entries = {
        "etch_save": FORMAT,
        "title": game.title,
        "over": history.state.question is None and not history.halted,
        "origin": origin,
        **history.setup._asdict(),
        "changes": game.changes,
        "main": bundle.main,
        "cards": bundle.cards,
        "halted_at": history.mark.choice if history.halted else None,
        "choices": [_entry(step) for step in history.steps + history.ahead[:pending]],
        "undone": [_entry(step) for step in history.ahead[pending:]],
        "undos_past_a_reveal": [peek._asdict() for peek in history.peeks],
        "undos": [undo._asdict() for undo in history.undos],
        "comments": [comment._asdict() for comment in history.comments],
        "halts_passed_by_auto": [{"steps": mark.steps, "choice": mark.choice} for mark in sorted(history.hurried)],
        "files": {name: _kept(data) for name, data in bundle.files.items()},
    }
    text = json.dumps(entries, ensure_ascii=False, indent=2) + "\n"
    return text.encode("utf-8", "backslashreplace")


def _entry(step: Step) -> dict[str, object]:
    return {key: value for key, value in step._asdict().items() if key != "refused" or value}


def _kept(data: bytes) -> list[str] | str:
    try:
        return data.decode().split("\n")
    except UnicodeDecodeError:
        return base64.b64encode(data).decode()


def heading(path: Path) -> dict[str, object]:
    """The first few entries of a save, even of one that is cut short. Nothing for another file."""
    try:
        with path.open("rb") as file:
            top = file.read(_HEAD).decode("utf-8-sig", "replace")
        found = {key: json.loads(value) for key, value in reversed(_HEAD_ENTRY.findall(top))}
    except (OSError, ValueError):
        return {}
    return found if "etch_save" in found and top.lstrip().startswith("{") else {}


def damaged(path: Path, what: str, line: int = 1, column: int = 1) -> Faults:
    place = Place(str(path), line, column)
    return Faults([Diagnostic(place, f"this save is damaged: {what}", _UNTOUCHED)])


def _refused(path: Path, message: str, hint: str) -> Faults:
    return Faults([Diagnostic(Place(str(path)), message, f"{hint} {_UNTOUCHED}")])


def read(path: Path, at_hand: Game | None = None) -> tuple[Save, bytes]:
    """A save from a page gets the files of its version, if they can be found."""
    if not path.is_file():
        raise UsageFault(f"there is no save called {path}")
    with path.open("rb") as file:
        data = file.read(limits.SAVE_BYTES + 1)
    if len(data) > limits.SAVE_BYTES:
        message = f"this file is over the limit of {limits.SAVE_BYTES:,} bytes"
        raise _refused(path, message, "Name a file that Etch saved.")
    try:
        entries = _entries(path, data)
        save = Save.model_validate(entries | _NO_GAME if entries.get("published") else entries)
        save.bundle()
    except ValidationError as faults:
        first = faults.errors()[0]
        where = " ".join(str(at + 1 if isinstance(at, int) else at) for at in first["loc"][:2])
        what = "missing" if first["type"] == "missing" else "wrong"
        raise damaged(path, f"`{where}` is {what}") from None
    except ValueError:
        raise damaged(path, "one of the game's files in it is garbled") from None
    if edition := save.published and editions.find(save.published, at_hand):
        files = {name: _kept(content) for name, content in edition.files.items()}
        save = save.model_copy(update=edition.model_dump() | {"files": files})
    return save, data


def _entries(path: Path, data: bytes) -> dict[str, Any]:
    try:  # unlike the json module, pydantic bounds the nesting
        found: object = TypeAdapter(Any).validate_json(data.removeprefix(codecs.BOM_UTF8))
    except ValidationError:
        if b"etch_save" in data[:200]:
            raise damaged(path, "it is cut short or garbled here", *_where_garbled(data)) from None
        found = None
    if not isinstance(found, dict) or "etch_save" not in found:
        raise _refused(path, "this is not a saved game", "Name a file that `etch play` saved.")
    version = found["etch_save"]
    if isinstance(version, int) and version > FORMAT:
        message = f"this save has format {version}, and this version of Etch reads formats up to {FORMAT}"
        raise _refused(path, message, "Update Etch to open it.")
    if version not in range(1, FORMAT + 1):
        raise damaged(path, "`etch_save` is not a format's number")
    return found


def _where_garbled(data: bytes) -> tuple[int, int]:
    """pydantic gives the line and the column only in a sentence."""
    with suppress(RecursionError, ValueError):
        try:
            json.loads(data)
        except json.JSONDecodeError as fault:
            return fault.lineno, fault.colno
    return 1, 1
