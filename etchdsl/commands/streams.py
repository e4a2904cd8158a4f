"""Make the standard streams behave alike on every system."""

import io
import sys

_STDOUT, _STDERR, _ESCAPE_CODES = -11, -12, 4  # STD_*_HANDLE and ENABLE_VIRTUAL_TERMINAL_PROCESSING in Windows


def prepare() -> None:
    """Call it before Rich makes a console, as Rich asks only once what Windows allows."""
    # Windows gives pipes and files a code page that lacks most of the world's letters.
    encoding = "utf-8" if sys.platform == "win32" else None
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")  # a card's name must not stop a game
    if sys.platform == "win32":
        from ctypes import byref, windll, wintypes

        # The classic console has colours and a second screen, but only for a program that asks.
        for number in (_STDOUT, _STDERR):
            handle, mode = wintypes.HANDLE(windll.kernel32.GetStdHandle(number)), wintypes.DWORD()
            if windll.kernel32.GetConsoleMode(handle, byref(mode)):
                windll.kernel32.SetConsoleMode(handle, mode.value | _ESCAPE_CODES)
