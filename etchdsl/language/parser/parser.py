"""Read a file declaration by declaration, and carry on after a mistake."""

from collections.abc import Iterator
from itertools import islice, takewhile

from etchdsl import limits
from etchdsl.diagnostics import Fix, Place
from etchdsl.language import syntax
from etchdsl.language.parser import phrases
from etchdsl.language.parser.builder import Builder
from etchdsl.language.parser.cursor import RESERVED, Cursor
from etchdsl.language.parser.errors import Effort, Explainer, Mistake, reserved_word
from etchdsl.language.parser.lexer import DEDENT, END, INDENT, Token, ending, scan
from etchdsl.language.parser.lines import Line, logical_lines, odd_spaces, physical_lines, tabs
from etchdsl.language.parser.settings import cursor_in, may_be_a_clause, setting_for, setting_of, settings_within

# A procedure with one of these names could not be told from the step that starts with it.
_STEP_WORDS = {"stop", "finish", "shuffle", "reveal"}
_BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}


class Enough(Exception):
    """More messages would not help."""


class Parser:
    def __init__(self, file: str) -> None:
        self.file = file
        self.mistakes: list[Mistake] = []
        self.declarations: list[syntax.Node] = []
        self._effort = Effort()
        self._builder = Builder(file, self._error, self.formula)
        self._trust_indents = True

    def rules(self, rows: list[str]) -> None:
        physical, words = [], 0
        for line in physical_lines(rows):
            physical.append(line)
            words += len(line.tokens) + 1 + 3 * rows[line.tokens[0].line - 1].count("{")
            if words > limits.RULES_WORDS:
                message = f"here the file passes the limit of {limits.RULES_WORDS:,} words and signs"
                self._error(line.tokens[0].place(self.file), message, phrases.SPLIT_THE_FILE)
                return
        lines = logical_lines(physical)
        message, hint = "this line is indented with a tab", "Indent with spaces, four for each level."
        self._once(tabs(rows, lines), message, hint)
        message, hint = "this is a non-breaking or invisible space", "Type an ordinary space instead."
        self._once(odd_spaces(rows, lines), message, hint)
        at = 0
        while at < len(lines):
            end = at + 1
            while end < len(lines) and lines[end].indent:
                end += 1
            broken = self._declaration(lines[at:end], lines[end] if end < len(lines) else None)
            at = end if broken is None else self._recover(lines, at, at + broken)

    def formula(self, text: str, line: int = 1, column: int = 1) -> syntax.Expr | None:
        tokens = [*scan(text, line, column), Token(END, "", line, column + len(text))]
        if not self._within_limits(tokens):
            return None
        start = Cursor.before("hole")
        result = start.read(tokens)
        if not isinstance(result, Cursor):
            self._explain(tokens, {"formula": start})
            return None
        formula: syntax.Expr | None = self._builder.build(result.tree, tokens)
        return formula

    def _declaration(self, lines: list[Line], following: Line | None) -> int | None:
        """Reads the lines from one at the margin up to the next.

        After a mistake, gives the index of its line.
        """
        cursor, indents = Cursor.before("start"), [0]
        for index, line in enumerate(lines):
            tokens = line.ended()
            if not self._within_limits(tokens):
                return index
            if not (placed := self._indent(cursor, indents, lines, index)):
                return index
            result = placed.read(tokens)
            if not isinstance(result, Cursor):
                self._misfit(tokens, placed)
                return index
            if self._holds_steps(lines, index):
                return index
            cursor = result
        closing = [ending(tokens, DEDENT)] * (len(indents) - 1) + [ending(tokens, END)]
        result = cursor.read(closing)
        if not isinstance(result, Cursor):
            self._unfinished(cursor, lines, following)
            return len(lines) - 1
        tokens = [token for line in lines for token in line.tokens]
        for declaration in self._builder.build(result.tree, tokens) or []:
            self.declarations.append(declaration)
            for name in _clashes(declaration):
                self._add(reserved_word(name.place, name.text))
        return None

    def _indent(self, cursor: Cursor, indents: list[int], lines: list[Line], at: int) -> Cursor | None:
        """Opens or closes blocks to reach the line's depth.

        Gives None after reporting why it cannot.
        """
        indent, (first, *_) = lines[at]
        if indent > indents[-1]:
            if len(indents) > limits.NESTING:
                message = f"blocks are nested deeper than the limit of {limits.NESTING}"
                hint = "Move the inner steps to a procedure: `to NAME:`."
                self._error(first.place(self.file), message, hint)
                return None
            marks = [INDENT]
            indents.append(indent)
        elif indent in indents:
            marks = [DEDENT] * (len(indents) - 1 - indents.index(indent))
            del indents[indents.index(indent) + 1 :]
        else:
            less = max(level for level in indents if level < indent)
            more = min(level for level in indents if level > indent)
            hint = f"It is indented by {indent}, and the lines above it by {less} or {more} spaces. Match one."
            self._layout(first, "this line does not line up with any line above it", hint)
            return None
        if not marks and not cursor.accepts(INDENT):
            return cursor
        result = cursor.read([first._replace(kind=mark, text="") for mark in marks])
        if marks and isinstance(result, Cursor):
            return result
        if marks == [INDENT]:
            self._too_deep(lines[at - 1] if at else None, lines[at])
        else:
            self._unfinished(cursor, lines[:at], lines[at])
        return None

    def _too_deep(self, above: Line | None, line: Line) -> None:
        first = line.tokens[0]
        if above is None:
            message = "this line is indented, but no block is open"
            self._layout(first, message, phrases.about("file")["home"])
            return
        last = ending(above.tokens)
        with_colon = [*above.tokens, *scan(":", 1), last, ending(above.tokens, INDENT)]
        if setting_for(with_colon + line.ended()) or setting_for(with_colon) == "file":
            message = f"a colon is missing after {phrases.quoted(above.tokens[-1])}"
            fix = Fix("Add `:` there, since the next line is indented under it.", ":{}")
            self._error(last.place(self.file), message, fix)
        else:
            hint = f"Line it up with line {above.tokens[0].line}. Only a colon opens a block."
            self._layout(first, "this line is indented too far", hint)

    def _unfinished(self, cursor: Cursor, lines: list[Line], following: Line | None) -> None:
        """Reports a block that has no lines, or a value that lacks its last case."""
        home = setting_for(following.ended()) if following else "file"
        if cursor.accepts(INDENT):
            hint = "Indent the lines that belong to it by four more spaces."
            if home == "file":
                hint = "Write what belongs to it on the next lines, indented by four more spaces."
            self._layout(lines[-1].tokens[0], "nothing is indented under this line", hint)
        elif following and home == "value":
            message = "this case is not indented"
            self._layout(following.tokens[0], message, "Line it up with the cases above it.")
        else:
            message = "this value has no `otherwise` line"
            hint = "End it with `otherwise FORMULA`, for when none of its cases holds."
            self._error(lines[0].tokens[0].place(self.file), message, hint)

    def _misfit(self, tokens: list[Token], cursor: Cursor) -> None:
        """Reports a line that cannot be read where it stands."""
        first, here = tokens[0], setting_of(cursor)
        home = setting_for(tokens)
        if home and first.text == "else":
            hint = "Line it up with its `if`, and indent every line between the two."
            self._layout(first, "this `else` has no `if` just before it", hint)
        elif cursor.expected() == {DEDENT}:
            message = "this line comes after the value's `otherwise`"
            self._layout(first, message, "Make `otherwise` the last case.")
        elif home == "value" == here:
            message = "no case comes before this one"
            self._error(first.place(self.file), message, "Write `value NAME = FORMULA`.")
        elif home and not Explainer(self.file, tokens, {here: cursor}, self._effort).is_a_slip():
            strict = here in ("card", "value", "menu", "requirements", "example") and home != "file"
            hint = phrases.about(here)["form"] if strict else phrases.about(home)["home"]
            self._layout(first, f"{phrases.about(home)['line']} cannot stand here", hint)
        else:
            self._explain(tokens, {here: cursor})

    def _recover(self, lines: list[Line], first: int, broken: int) -> int:
        """Judges lines one by one, whatever their indentation, up to the next declaration. Gives its index.

        The blocks of a broken declaration cannot be trusted, and complaints about them would repeat its mistake.
        """
        heading = [token.text for token in lines[first].tokens if token.text != "replace"]
        within = {setting: cursor_in(setting) for setting in settings_within(heading[0] if heading else "")}
        for at in range(broken + 1, len(lines)):
            tokens = lines[at].ended()
            if not self._within_limits(tokens) or _ends_a_text(lines[at - 1], lines[at]):
                continue
            home = setting_for(tokens)
            if not lines[at].indent and home in ("file", None):
                return at
            if home is None:
                self._explain(tokens, within)
            else:
                self._holds_steps(lines, at)
        return len(lines)

    def _holds_steps(self, lines: list[Line], at: int) -> bool:
        """Reports a `while` or `until` that is written as a loop, with steps in place of effects."""
        indent, heading = lines[at]
        word = heading[0].text
        if word not in ("while", "until") or heading[-1].text != ":":
            return False
        block = list(takewhile(lambda line: line.indent > indent, islice(lines, at + 1, None)))
        if all(may_be_a_clause(line.ended()) for line in block if line.indent == block[0].indent):
            return False
        self._error(heading[0].place(self.file), *phrases.not_a_loop(word))
        return True

    def _within_limits(self, tokens: list[Token]) -> bool:
        if len(tokens) > limits.LINE_WORDS + 1:
            message = f"this line is over the limit of {limits.LINE_WORDS:,} words and signs"
            hint = "Split it into several values or steps."
            self._error(tokens[0].place(self.file), message, hint)
            return False
        depth = 0
        for token in tokens if len(tokens) > limits.NESTING else ():
            depth += _BRACKETS.get(token.text, 0)
            if depth > limits.NESTING:
                message = f"brackets are nested deeper than the limit of {limits.NESTING}"
                hint = "Give the inner part a name with `value` or `let`."
                self._error(token.place(self.file), message, hint)
                return False
        return True

    def _once(self, columns: dict[int, int], message: str, hint: str) -> None:
        """Reports only the first of these lines, since tabs and odd spaces come from an editor's habit."""
        if len(columns) > 1:
            hint += f" The same goes for {len(columns) - 1} more of the file's lines."
        if columns:
            self._error(Place(self.file, *min(columns.items())), message, hint)
            self._trust_indents = False

    def _explain(self, tokens: list[Token], cursors: dict[str, Cursor]) -> None:
        self._add(Explainer(self.file, tokens, cursors, self._effort).mistake())

    def _layout(self, token: Token, message: str, hint: str) -> None:
        if self._trust_indents:
            self._error(token.place(self.file), message, hint)

    def _error(self, place: Place, message: str, hint: str) -> None:
        self._add(Mistake(place, message, hint))

    def _add(self, mistake: Mistake) -> None:
        if len(self.mistakes) == limits.SYNTAX_ERRORS:
            message = f"Etch stopped reading here, after {limits.SYNTAX_ERRORS} syntax errors"
            self.mistakes.append(Mistake(mistake.place, message, "Mend those above, and check again."))
            raise Enough
        self.mistakes.append(mistake)


def _ends_a_text(above: Line, line: Line) -> bool:
    """Whether this line holds the rest of a text that was opened on the line above."""
    opened, closed = above.tokens[-1], line.tokens[-1]
    return opened.kind != "STRING" and opened.text.startswith('"') and closed.text in ('"', '":')


def _clashes(declaration: syntax.Node) -> Iterator[syntax.Name]:
    """Reserved words that passed as names before a colon, but could never be used: no dot will come before them."""
    fields: list[object] = [*getattr(declaration, "parameters", ())]
    match declaration:
        case syntax.Replace():
            yield from _clashes(declaration.declaration)
        case syntax.Holdings(owner=None):
            fields += declaration.fields
        case syntax.Trait():
            fields += declaration.clauses
        case syntax.Routine(word="to") if declaration.name.text in _STEP_WORDS:
            yield declaration.name
    for field in fields:
        if isinstance(field, syntax.Field) and field.name.text in RESERVED:
            yield field.name
