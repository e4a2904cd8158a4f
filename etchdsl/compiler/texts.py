"""Lower texts, and the entries of records."""

from etchdsl.compiler import masks, sites
from etchdsl.compiler.expressions import Expressions, is_named
from etchdsl.language.checked import Expr, Text
from etchdsl.machine.instructions import Operand
from etchdsl.machine.program import DARK, SEAT, UNFORESEEN, Channel


def tell(code: Expressions, text: Text) -> None:
    """Note a text with its holes filled. The caller asks first whether anyone listens."""
    for part in text.parts:
        if isinstance(part, Expr):
            fill(code, part, Channel.TEXT)
    parts = tuple(part if isinstance(part, str) else part.place for part in text.parts)
    code.note(Channel.TEXT, sites.Text(text.place, parts))


def fill(code: Expressions, expr: Expr, channel: Channel) -> None:
    """Note a value or a list, item by item.

    A fault only leaves it blank, or a game would end otherwise when somebody listens.
    """
    b, stock = code.b, code.layout.stocks.get(expr.type.name)

    def item(cell: Operand) -> None:
        level = code.level(cell, expr.type) if expr.type.name in code.layout.faces else 0
        dark = b.call(masks.unseen(code.plan, stock), cell) if stock and not is_named(expr) else 0
        code.note(channel, sites.Item(), cell, level, dark)

    acting, whole = b.load(SEAT), b.variable(1)
    dark, unforeseen = b.load(DARK), b.load(UNFORESEEN)
    code.note(channel, sites.Opened(expr.type, channel == Channel.TEXT))
    b.store(DARK, 0, 0)
    with b.block() as end:
        with b.block() as code.escape:
            if expr.type.many:
                with code.each(expr) as (cell, _):
                    item(cell)
            else:
                item(code.get(expr, end))
            b.jump(end)
        code.escape = None
        b.store(SEAT, 0, acting)
        whole.set(0)
    code.note(channel, sites.Filled(), whole, b.load(DARK))
    b.store(DARK, 0, dark)
    b.store(UNFORESEEN, 0, unforeseen)
