"""Write a game as one HTML file, which asks for nothing from anywhere else."""

import base64
import gzip
import hashlib
import json
import posixpath
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2
from markdown_it import MarkdownIt

from etchdsl.diagnostics import Report
from etchdsl.game import Game
from etchdsl.game.options import Options
from etchdsl.session.save_format import FORMAT
from etchdsl.web.faces import Json
from etchdsl.web.pack import pack

_HERE = Path(__file__).parent
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|class|(?:async )?function\*?) (\w+))", re.MULTILINE)


class Settings(NamedTuple):
    """What the designer decides about the table."""

    options: Options
    introduction: str = ""  # in Markdown
    undo: bool = False
    hints: bool = False
    seats: Sequence[str] = ()  # who the start screen offers first
    seed: int | None = None
    served: bool = False  # the page follows the edits that its server tells of
    edits: Sequence[str] = ()  # the latest of those


def contents(game: Game, version: str, settings: Settings, report: Report) -> Json:
    """All that a page's script needs to know of its game."""
    table = {name: value for name, value in settings._asdict().items() if name not in ("options", "introduction")}
    return pack(game, settings.options, report) | {"settings": table | {"version": version, "format": FORMAT}}


def page(game: Game, version: str, settings: Settings, report: Report) -> bytes:
    """The report gets any warnings."""
    script, whole = _joined("page/main.js"), contents(game, version, settings, report)
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(_HERE), autoescape=True)
    text = templates.get_template("page.html").render(
        pack=whole,
        seats=game.rules.seats[-1],
        introduction=MarkdownIt("commonmark", {"html": False}).disable("image").render(settings.introduction),
        contents=_base64(gzip.compress(json.dumps(whole, separators=(",", ":")).encode(), mtime=0)),
        script=script,
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
        worker=_joined("play/worker.js"),
    )
    return text.encode()


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _joined(main: str) -> str:
    """A module and those that it imports, as one script. A page that is opened from disk may load no modules."""
    done: dict[str, str] = {}

    def add(name: str) -> str:
        def imported(match: re.Match[str]) -> str:
            other = posixpath.normpath(posixpath.join(posixpath.dirname(name), match[2]))
            return f"const {match[1]} = {add(other)};"

        module = f'modules["{name}"]'
        if name not in done:
            source = (_HERE / "script" / name).read_text(encoding="utf-8")
            body, exports = _EXPORT.sub("", _IMPORT.sub(imported, source)), ", ".join(_EXPORT.findall(source))
            done[name] = f"{module} = (() => {{\n{body}\nreturn {{ {exports} }};\n}})();\n"
        return module

    add(main)
    return '"use strict";\nconst modules = {};\n' + "".join(done.values())
