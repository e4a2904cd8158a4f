"""From the text of a rules file to syntax nodes."""

from etchdsl.diagnostics import Place, Report
from etchdsl.language import syntax
from etchdsl.language.parser.automaton import Step, Stuck, read, start
from etchdsl.language.parser.lines import logical_lines
from etchdsl.language.parser.tokens import DEDENT, END, INDENT, NEWLINE, Token, scan
from etchdsl.language.parser.tree import Builder


def parse(file: str, text: str, report: Report) -> list[syntax.Node]:
    """The file's declarations in order. Syntax errors go to the report."""
    rows = text.split("\n")
    report.lines.setdefault(file, rows)
    lines = logical_lines(rows)
    stack, indents = start("start"), [0]
    steps: list[Step] = []
    for indent, tokens in [*lines, (0, [Token(END, "", len(rows), 1)])]:
        before = []
        if indent > indents[-1]:
            indents.append(indent)
            before.append(tokens[0]._replace(kind=INDENT, text=""))
        while indent < indents[-1]:
            indents.pop()
            before.append(tokens[0]._replace(kind=DEDENT, text=""))
        after = [Token(NEWLINE, "", tokens[-1].line, tokens[-1].end)] if tokens[0].text else []
        whole = before + tokens + after
        result = read(stack, whole)
        if isinstance(result, Stuck):
            _stuck(file, whole[result.at], report)
            return []
        stack = result.stack
        steps += result.steps
    ends = {token.line: token.end for line in lines for token in line.tokens}
    nodes: list[syntax.Node] = _builder(file, report).build(steps, ends)
    return nodes


def parse_expression(file: str, text: str, report: Report, line: int = 1, column: int = 1) -> syntax.Expr | None:
    tokens = [*scan(text, line, column), Token(END, "", line, column + len(text))]
    result = read(start("hole"), tokens)
    if isinstance(result, Stuck):
        _stuck(file, tokens[result.at], report)
        return None
    formula: syntax.Expr = _builder(file, report).build(result.steps, {})
    return formula


def _builder(file: str, report: Report) -> Builder:
    return Builder(file, report, lambda text, line, column: parse_expression(file, text, report, line, column))


def _stuck(file: str, token: Token, report: Report) -> None:
    report.error(Place(file, token.line, token.column), f"`{token.text or token.kind}` does not fit here", "")
