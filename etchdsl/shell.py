"""Write a command so that it can be pasted into the user's shell."""

import re
import shlex
import sys
from collections.abc import Iterable


def command(words: Iterable[str]) -> str:
    return " ".join(map(_for_windows if sys.platform == "win32" else shlex.quote, words))


def _for_windows(word: str) -> str:
    """Double quotes serve both PowerShell and the Command Prompt. Where no form serves both, PowerShell's is used."""
    if re.fullmatch(r"[\w./\\:=+-]+", word):
        return word
    if re.search(r'[$`"“”]', word):
        return "'" + re.sub("['‘’]", r"\g<0>\g<0>", word) + "'"
    return f'"{word}"'
