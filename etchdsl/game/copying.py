"""Gather a game's files under new names, so that a folder of them stands by itself."""

import posixpath

from etchdsl.diagnostics import Report
from etchdsl.game.game import Game
from etchdsl.game.loading import learnt_file
from etchdsl.language import syntax
from etchdsl.language.layers import examples_file, used_file
from etchdsl.language.parser import parse
from etchdsl.sources import Sources


def flat_names(game: Game, stem: str) -> dict[str, str]:
    """What each file is called in the folder."""
    sources = game.sources
    names = {sources.main: f"{stem}.rules", examples_file(sources.main): f"{stem}.examples"}
    if game.learnt:
        names[game.learnt] = learnt_file(names[sources.main])
    for file in sources.files:
        if file not in names:
            name = posixpath.basename(file)
            while name.lower() in map(str.lower, names.values()):  # as on Windows and macOS
                name = f"base_{name}"
            names[file] = name
    return names


def copied_files(game: Game, stem: str) -> dict[str, bytes]:
    """The files by their paths in the folder. The rules' own paths are changed to fit."""
    names = flat_names(game, stem)
    return {
        names[file]: _repointed(game, file, names) if names[file].lower().endswith(".rules") else data
        for file, data in game.sources.files.items()
    }


def _repointed(game: Game, file: str, names: dict[str, str]) -> bytes:
    lines, report = list(game.report.lines[file]), Report()
    for declaration in parse(file, "\n".join(lines), report):
        if isinstance(declaration, syntax.Use):
            place = declaration.target.place
            target = used_file(declaration.target, game.sources, report)
        elif isinstance(declaration, syntax.Card) and declaration.path:
            place = declaration.path.place
            target = Sources.beside(file, declaration.path.raw)
        else:
            continue
        line, start = lines[place.line - 1], place.column - 1
        before, after = line[:start], line[start + place.length :]
        lines[place.line - 1] = f'{before}"{names[target or ""]}"{after}'
    return "\n".join(lines).encode("utf-8")
