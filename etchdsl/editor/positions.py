"""Between Etch's places and an editor's positions."""

from functools import cache

from lsprotocol import types
from pygls.workspace import PositionCodec

from etchdsl.diagnostics import Place
from etchdsl.editor.project import Project, counted, stretch


class Positions:
    """For one request, during which no file changes. Editors count in UTF-16 unless they say otherwise."""

    def __init__(self, project: Project, codec: PositionCodec) -> None:
        self._rows, self._codec = cache(project.saved_rows), codec

    def place(self, file: str, position: types.Position) -> Place:
        rows = self._rows(file)
        line = min(position.line, len(rows) - 1)
        units = min(position.character, self._codec.client_num_units(rows[line]))
        index = self._codec.position_from_client_units(rows, types.Position(line, units)).character
        return Place(file, line + 1, len(counted(file, rows[line][:index])) + 1, 0)

    def range(self, place: Place) -> types.Range:
        rows = self._rows(place.file)
        line = min(place.line, len(rows)) - 1
        span = stretch(rows[line], place)
        start, end = (self._codec.client_num_units(rows[line][:index]) for index in (span.start, span.stop))
        return types.Range(types.Position(line, start), types.Position(line, end))

    def lines(self, file: str, first: int, last: int) -> types.Range:
        end = self._codec.client_num_units(self._rows(file)[last - 1])
        return types.Range(types.Position(first - 1, 0), types.Position(last - 1, end))
