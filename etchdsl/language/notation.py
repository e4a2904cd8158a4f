"""Read the marks in card text: **bold**, *italic*, an [icon], and \\n for a new line."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_BREAK = re.compile(r"(\\\\)|\\n")
_TIMES = re.compile(r"(?<=[A-Za-z0-9])\*(?=[A-Za-z0-9])")  # to Markdown, 2*X*3 has an italic X
_ICON = re.compile(r"(\[\w+\])")


class Run(NamedTuple):
    """A stretch of text in one style, or an icon."""

    text: str
    bold: bool = False
    italic: bool = False
    picture: str = ""  # the file to print in place of the text


Icons: TypeAlias = Mapping[str, Run] | None  # by name; None in a game whose texts have no marks


def runs(text: str, icons: Icons) -> list[Run]:
    return [Run(text)] if icons is None else [run for run in _marked(text, icons) if run.text]


def unmarked(stretches: Sequence[Run], icons: Icons) -> str:
    """As it reads where there is only plain type. A slash parts lines that would otherwise run together."""
    text = "".join(run.text for run in stretches)
    if icons is None:
        return text
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return " ".join([*(line if line[-1] in ".!?:;," else f"{line} /" for line in lines[:-1]), *lines[-1:]])


def plain(text: str, icons: Icons) -> str:
    return unmarked(runs(text, icons), icons)


def _marked(text: str, icons: Mapping[str, Run]) -> Iterator[Run]:
    source = _TIMES.sub(r"\\*", _BREAK.sub(lambda match: match[1] or "\n", text))
    (inline,) = _markdown().parseInline(source)
    depths = {"strong": 0, "em": 0}
    for token in inline.children or []:
        if token.tag in depths:
            depths[token.tag] += token.nesting
            continue
        for part in _ICON.split("\n" if token.tag == "br" else token.content):
            name = part[1:-1] if _ICON.fullmatch(part) else ""
            run = icons.get(name) or icons.get(name.lower(), Run(part))
            yield run._replace(bold=depths["strong"] > 0, italic=depths["em"] > 0)


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Without `text_join`, an escaped bracket stays a token of its own, and so starts no icon.
    return MarkdownIt("zero").enable(["emphasis", "escape", "newline"]).disable("text_join")
