"""Lower texts, and the entries of records."""

from etchdsl.compiler import sites
from etchdsl.compiler.expressions import Expressions
from etchdsl.compiler.secrets import diary, masks
from etchdsl.compiler.tables import name_key
from etchdsl.language.checked import Expr, Local, Text
from etchdsl.language.checker.copies import names_cards
from etchdsl.machine.instructions import Operand
from etchdsl.machine.program import DARK, SEAT, UNFORESEEN, Channel


def channels_for_telling(code: Expressions) -> Channel:
    """Those for which a text must be worked out, if some seats are to hear it."""
    return Channel.TEXT | Channel.DIARY if code.secrecy.needs_replay else Channel.TEXT


def tell(code: Expressions, text: Text, hearers: Operand | None = None) -> None:
    """Note a text with its holes filled. The caller asks first whether anyone listens."""
    if hearers is not None:
        hear(code, hearers, name_key(text.raw))
    for part in text.parts:
        if isinstance(part, Expr):
            fill(code, part, Channel.TEXT, hearers)
    parts = tuple(part if isinstance(part, str) else part.place for part in text.parts)
    code.note(Channel.TEXT, sites.Text(text.place, parts))


def hear(code: Expressions, hearers: Operand, what: Operand) -> None:
    if code.secrecy.needs_replay:
        code.b.aside(Channel.DIARY.value, diary.hear(code.plan), hearers, diary.tag(diary.Kind.WORDS), what)


def fill(code: Expressions, expr: Expr, channel: Channel, hearers: Operand | None = None) -> None:
    """Note a value or a list, item by item.

    A fault only leaves it blank, or a game would end otherwise when somebody listens.
    """
    b, stock = code.b, code.hideable(expr.type)
    acting, whole, heard = b.load(SEAT), b.variable(1), b.variable(0)
    dark, unforeseen = b.load(DARK), b.load(UNFORESEEN)

    def item(cell: Operand, hidden: Operand = 0) -> None:
        level = code.level(cell, expr.type) if expr.type.name in code.layout.faces else 0
        code.note(channel, sites.Item(), cell, level, hidden)
        if hearers is not None and code.secrecy.needs_replay:
            design = b.load(code.tables.originals(stock.name), cell) if stock else cell
            heard.set(heard + b.select(hidden, 0, b.hash(design, 0)))

    counted_openly = isinstance(expr, Local) and expr.variable in code.counted_openly
    code.note(channel, sites.Opened(expr.type, channel == Channel.TEXT, counted_openly))
    b.store(DARK, 0, 0)
    with b.block() as end:
        with b.block() as code.escape:
            if expr.type.many:
                with code.as_a_whole(expr), code.each(expr) as (cell, _):
                    if stock and not names_cards(expr):
                        item(cell, b.call(masks.unseen(code.plan, stock), cell))
                    else:
                        item(cell)
            else:
                item(cell := code.get(expr, end))
                if stock:
                    code.peek(cell, expr)
            b.jump(end)
        code.escape = None
        b.store(SEAT, 0, acting)
        whole.set(0)
    hidden = b.load(DARK) & masks.HIDDEN
    code.note(channel, sites.Filled(), whole, hidden)
    if hearers is not None:
        hear(code, hearers & ~hidden, heard)
    news = masks.unknown(b.load(DARK)) & ~hidden  # for the seats that learn it from this very text
    b.store(DARK, 0, dark)
    b.store(UNFORESEEN, 0, unforeseen | news)
