"""Write to the terminal, and read what is typed or piped."""

import locale
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from etchdsl.diagnostics import Diagnostic
from etchdsl.terminal.lettering import ALARM, MARK, QUIET, STRONG, Lines, text, wrap

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

_DRAWING = str.maketrans("╭╮╰╯┬┴├┤┼─│·›‹×░↑→↓←♣♦♥♠…–", "+++++++++-||><x#^>v<CDHS~-")
_NARROWEST, _WIDEST = 40, 120
_LONGEST_ANSWER = 10_000


def _ascii_only() -> bool:
    """Python writes UTF-8 even in the C locale, so the stream's encoding alone does not tell."""
    named = os.environ.get("LC_ALL") or os.environ.get("LANG")
    encodings = [sys.stdout.encoding or "utf-8"]
    if os.name != "nt":
        encodings.append(locale.getencoding())
    return named in ("C", "POSIX") or not all("utf" in encoding.lower() for encoding in encodings)


class Screen:
    def __init__(self) -> None:
        self.interactive = sys.stdin.isatty() and sys.stdout.isatty()
        self.private = False  # on the terminal's second screen, which has no scrollback
        self.remarks: Lines = []
        self._has_page = False
        self._ascii = _ascii_only()
        self._console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
        self._keyboards: dict[int, PromptSession[str]] = {}

    @property
    def width(self) -> int:
        return max(_NARROWEST, min(_WIDEST, shutil.get_terminal_size().columns))

    @property
    def height(self) -> int:
        return shutil.get_terminal_size((80, 60)).lines  # a pipe has room for everything

    def write(self, lines: Sequence[Text]) -> None:
        page = max(4, self.height - 1) if self.private else len(lines) or 1
        for start in range(0, len(lines), page):
            if start:
                self.wait("Enter shows more.")
            self._console.print(Text("\n").join(map(self._fitted, lines[start : start + page])))

    def say(self, words: str, style: str = "") -> None:
        self.write(self.wrapped(words.split("\n"), style))

    def wrapped(self, paragraphs: Iterable[str], style: str = "") -> Lines:
        return [line for words in paragraphs for line in wrap(text(words, style), self.width)]

    def say_command(self, lead: str, command: str) -> None:
        """The command is never broken, so that it can be copied."""
        self.write([text(f"{lead} ") + text(command, STRONG)])

    def remark(self, lead: str, command: str) -> None:
        """The same, for a table that is about to be drawn."""
        self.remarks.append(text(f"{lead} ") + text(command, STRONG))

    def faults(self, diagnostics: Iterable[Diagnostic]) -> None:
        lines: Lines = []
        for diagnostic in diagnostics:
            heading, *rest = diagnostic.render().split("\n")
            lines += [Text(), text(heading, STRONG)]
            lines += [text(line, ALARM if set(line.strip()) == {"^"} else "") for line in rest]
        for line in lines:
            line.highlight_words(["error:"], ALARM)
            line.highlight_words(["  hint:"], MARK)
        self.write(lines)

    def _fitted(self, line: Text) -> Text:
        line = line.copy()
        line.rstrip()
        if self._ascii and not line.plain.isascii():
            plain = line.plain.translate(_DRAWING)
            line.plain = "".join(c if c.isascii() else "?" * cell_len(c) for c in plain)
        return line

    @contextmanager
    def secrecy(self, wanted: bool) -> Iterator[None]:
        """Play on the second screen, so that nothing which is wiped can be scrolled back to."""
        self.private = wanted and self.interactive
        if self.private:
            self._console.set_alt_screen(True)
        try:
            yield
        finally:
            if self.private:
                self.wipe()
                self._console.set_alt_screen(False)
                self.private = False

    def new_page(self) -> None:
        """In a terminal, what is written next takes the place of what stands there."""
        console = self._console
        if self.interactive and console.is_terminal and not console.is_dumb_terminal:
            if not self._has_page and not self.private:  # what stood there before the game can be scrolled back to
                console.line(self.height)
            self._has_page = True
            self.wipe()

    def wipe(self) -> None:
        if self._console.legacy_windows:  # it takes no escape codes, and `cls` empties its scrollback too
            os.system("cls")
            return
        if self._console.is_dumb_terminal:
            self._console.line(200)
            return
        # Line by line, since some terminals answer "clear the screen" by moving it into the scrollback.
        rows = "".join(f"\x1b[{row};1H\x1b[2K" for row in range(self.height, 0, -1))
        self._console.file.write(rows)
        self._console.file.flush()

    def ask(self, seat: int, completions: Sequence[str] = (), tip: str = "") -> str:
        """A line, with a history for each seat. Raises EOFError and KeyboardInterrupt."""
        if not self.interactive:
            line = sys.stdin.readline(_LONGEST_ANSWER)
            if not line:
                raise EOFError
            line = line.removeprefix("\ufeff").strip()
            self.write([text(f"> {line}")])
            return line
        from prompt_toolkit.completion import WordCompleter

        completer = WordCompleter(list(completions), ignore_case=True, sentence=True)
        keyboard = self._keyboard(seat)
        style = "" if self._console.no_color else "fg:ansibrightblack"

        def placeholder() -> Any:
            return [(style, f"({tip})")] if tip and not keyboard.app.is_done else []

        return keyboard.prompt("> ", completer=completer, placeholder=placeholder).strip()

    def wait(self, words: str) -> str:
        """What is typed here enters no history."""
        self._console.print(self._fitted(text(words, QUIET) + " "), end=" ")
        return input().strip()

    def _keyboard(self, seat: int) -> "PromptSession[str]":
        from prompt_toolkit import PromptSession
        from prompt_toolkit.application import get_app
        from prompt_toolkit.filters import Condition
        from prompt_toolkit.key_binding import KeyBindings
        from prompt_toolkit.shortcuts import CompleteStyle

        if seat not in self._keyboards:
            keys, is_empty = KeyBindings(), Condition(lambda: not get_app().current_buffer.text)
            for key in ("left", "<"):
                keys.add(key, filter=is_empty)(lambda event: event.app.exit("<"))
            self._keyboards[seat] = PromptSession(
                complete_style=CompleteStyle.READLINE_LIKE,
                complete_while_typing=False,
                reserve_space_for_menu=0,
                key_bindings=keys,
                erase_when_done=True,  # or the last line of the screen would scroll the first away
            )
        return self._keyboards[seat]
