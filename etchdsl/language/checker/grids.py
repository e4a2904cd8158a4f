"""Declare grids, and check what is said of their squares.

Nearly all of it is a look-up in a chart: a column of figures by square, which is read as a card's figures are.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeAlias

from etchdsl import limits
from etchdsl.language import checked, syntax, types
from etchdsl.language.checker.scope import World
from etchdsl.language.formulas import acting_player
from etchdsl.language.grids import DIRECTION, DIRECTIONS, Grid
from etchdsl.language.schema import Field
from etchdsl.language.types import NUMBER, Base, Presence, Type

FUNCTIONS = {  # how each is written, and how many things it may take
    "beside": ("beside(square) or beside(square, north)", (1, 2)),
    "around": ("around(square)", (1,)),
    "beyond": ("beyond(square, north)", (2,)),
    "row_of": ("row_of(square)", (1,)),
    "column_of": ("column_of(square)", (1,)),
    "distance": ("distance(square, other)", (2,)),
}
_Figures: TypeAlias = Callable[[], Iterable[checked.Charted]]  # worked out only when a chart is first used
_DIRECTION = Type(Base.KIND, DIRECTION)


def declare(world: World, source: syntax.Kind, shape: syntax.Grid) -> None:
    kind, rules = source.name.text, world.rules
    if kind not in world.schema.kinds:  # its name is taken
        return
    grid = Grid(shape.rows, shape.columns, rules.seats[-1] if shape.personal else 0)
    if not 1 <= grid.size * max(grid.seats, 1) <= limits.SQUARES or max(grid.rows, grid.columns) > limits.GRID_SIDE:
        message = f"a grid has 1 to {limits.GRID_SIDE} rows and columns, and up to {limits.SQUARES:,} squares"
        world.error(source, message, "Change its size. With a grid for each player, all their squares count.")
        grid = grid._replace(rows=1, columns=1)
    if not rules.grids:
        _declare_directions(world, source)
    rules.grids[kind] = grid
    _name(world, kind, map(grid.member, grid.squares))
    for square in range(grid.size):  # in a player's own grid, the short name means the acting player's
        world.members.setdefault(grid.label(square), {})[kind] = square
    for owner, members in ((kind, map(grid.label, range(grid.size))), (DIRECTION, DIRECTIONS)):
        for name in members:
            world.report.mention(source.name.place, name, f"member of {owner}")


def _declare_directions(world: World, source: syntax.Kind) -> None:
    if DIRECTION in world.types:
        message = f"a grid brings the kind {DIRECTION}, and these rules have a {DIRECTION} of their own"
        world.error(source, message, f"Rename yours, or take it out and use {', '.join(DIRECTIONS)}.")
        return
    world.types[DIRECTION] = _DIRECTION
    world.report.mention(source.name.place, DIRECTION, "type")
    world.rules.rings.append(DIRECTION)
    _name(world, DIRECTION, DIRECTIONS)


def _name(world: World, kind: str, members: Iterable[str]) -> None:
    world.schema.kinds[kind] = list(members)
    for index, member in enumerate(world.schema.kinds[kind]):
        world.members.setdefault(member, {})[kind] = index


def is_personal(world: World, type: Type) -> bool:
    return type.name in world.rules.grids and bool(world.rules.grids[type.name].seats)


def member(world: World, at: syntax.Node, name: str, kind: Type) -> checked.Expr:
    """A member of any kind, by a name that it has."""
    index = world.members[name][kind.name]
    if world.schema.kinds[kind.name][index] == name:
        return checked.Const(at.place, kind.item, index)
    return _square_of(world, at, acting_player(at.place), name, kind)


def _square_of(world: World, at: syntax.Node, player: checked.Expr, name: str, kind: Type) -> checked.Expr:
    grid, square = world.rules.grids[kind.name], world.members[name][kind.name]
    return _look_up(world, at, player, f"{kind.name} {name}", kind.item, lambda: grid.squares[square :: grid.size])


def _look_up(
    world: World, at: syntax.Node, base: checked.Expr, name: str, type: Type, figures: _Figures
) -> checked.Expr:
    charts, key = world.rules.charts, (base.type.name, name)
    if key not in charts:
        charts[key] = Field(name, type, at.place), list(figures())
    return checked.Figure(at.place, type.being(max(type.presence, base.type.presence)), base, charts[key][0], True)


def parts_of(world: World, type: Type) -> list[str]:
    """What may follow a square's dot."""
    if type.name not in world.rules.grids:
        return []
    return ["row", "column", "owner"] if is_personal(world, type) else ["row", "column"]


def dot(world: World, source: syntax.Dot, base: checked.Expr) -> checked.Expr | None:
    """`square.row`, `square.column`, `square.owner` or `other.b2`; None for anything else."""
    name, grid = source.name.text, world.rules.grids.get(base.type.name)
    look_up = partial(_look_up, world, source, base, name)
    if grid and name in ("row", "column"):
        count = grid.row if name == "row" else grid.column
        return look_up(NUMBER, lambda: (count(square) + 1 for square in grid.squares))
    if grid and grid.seats and name == "owner":
        return look_up(types.PLAYER, lambda: map(grid.seat, grid.squares))
    kinds = [kind for kind in world.members.get(name, {}) if is_personal(world, world.types[kind])]
    if base.type.base is not Base.PLAYER or not kinds or name in world.schema.kinds[kinds[0]]:
        return None
    if kinds[1:]:
        hint = f"Write first(every {kinds[0]} where it.owner is ... and it.row is ... and it.column is ...)."
        return world.error(source, f"`{name}` is in both {kinds[0]} and {kinds[1]}", hint)
    return _square_of(world, source, base, name, world.types[kinds[0]])


def second_type(world: World, name: str, square: checked.Expr) -> Type:
    """Of what one of the FUNCTIONS takes after its square. It may be missing."""
    if square.type.name not in world.rules.grids:
        return types.UNKNOWN
    return (square.type.item if name == "distance" else _DIRECTION).being(Presence.OPTIONAL)


def _no_square(world: World, name: str, square: checked.Expr) -> checked.Expr:
    if square.type.base is Base.UNKNOWN:
        return square
    hint = "Declare one at the margin: kind Square in a grid: 3 rows, 3 columns"
    if kinds := list(world.rules.grids):
        word = world.types[kinds[0]].lower_name
        hint = f"Give it a {kinds[0]}. For the one on which a card lies, write `card.{word}`."
    return world.error(square, f"`{name}` takes a square of a grid, and `{world.quote(square)}` is {square.type}", hint)


def call(world: World, source: syntax.Call, square: checked.Expr, second: checked.Expr | None = None) -> checked.Expr:
    name, kind = source.name.text, square.type.item
    if not (grid := world.rules.grids.get(kind.name)):
        return _no_square(world, name, square)
    if second is None:
        return _look_up(world, source, square, name, kind.listed, lambda: map(getattr(grid, name), grid.squares))
    presence = max(square.type.presence, second.type.presence)
    if name == "distance":
        return checked.Apply(source.place, NUMBER.being(presence), name, [square, second])
    heading = checked.Apply(source.place, NUMBER.being(presence), "heading", [square, second])
    find, type = (grid.beyond, kind.listed) if name == "beyond" else (grid.step, kind.being(Presence.USUAL))
    figures = (find(each, direction) for each in grid.squares for direction in DIRECTIONS)
    return _look_up(world, source, heading, f"{kind.name} {name}", type, lambda: figures)
