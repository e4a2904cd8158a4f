"""Load the files in `grammar/`: the grammar into Lark, and the advice for syntax errors."""

import hashlib
import io
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import lark
import platformdirs

from etchdsl import files, shipped
from etchdsl.sources import read_disk


class Inlined(lark.Tree[lark.Token]):
    """A rule whose parts take its place in the parent: a repetition, or one named with a `_`.

    Lark would add to its list of children in place, and so spoil it for every other copy of the
    parser. Instead it stays whole in the parent, for the builder to unpack.
    """

    @property
    def children(self) -> list[Any]:
        return [self]

    @children.setter
    def children(self, parts: list[Any]) -> None:
        self.parts = parts


def _tree(rule: str, parts: list[Any]) -> lark.Tree[lark.Token]:
    return Inlined(rule, parts) if rule.startswith("_") else lark.Tree(rule, parts)


@cache
def grammar() -> lark.Lark:
    """Analysing the grammar takes longer than a whole check, so the result is kept on disk.

    It is a pickle. Lark's `cache` option would write it in place and load it unchecked, so a
    damaged file could pass for another grammar. Here it is saved whole, behind a checksum.
    """
    text = shipped.GRAMMAR.read_text(encoding="utf-8")
    origin = (lark.__version__ + text).encode() + Path(__file__).read_bytes()
    # There are only 256 names, so old versions never fill the folder.
    path = platformdirs.user_cache_path("etch") / f"grammar-{_checksum(origin)[:2].decode()}.pickle"
    if not path.is_absolute():  # there is no home, and a pickle in a stranger's game could run code
        return _analysed(text)
    with suppress(OSError):
        checksum, _, saved = read_disk(str(path)).partition(b"\n")
        if checksum == _checksum(origin + saved):
            return lark.Lark.load(io.BytesIO(saved))
    parser, buffer = _analysed(text), io.BytesIO()
    parser.save(buffer)
    saved = buffer.getvalue()
    with suppress(OSError):
        files.write_cache(path, _checksum(origin + saved) + b"\n" + saved)
    return parser


def _analysed(text: str) -> lark.Lark:
    return lark.Lark(
        text,
        parser="lalr",
        lexer="basic",
        start=["start", "hole"],
        propagate_positions=True,
        tree_class=_tree,
    )


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


@cache
def advice(name: str) -> dict[str, Any]:
    """The tables of `forms`, `habits` or `strays`. A file without mistakes needs none of them."""
    import tomllib

    return tomllib.loads(shipped.GRAMMAR.with_name(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def spellings() -> dict[str, str]:
    """Each keyword and sign, with the name of its terminal."""
    terminals = grammar().terminals
    return {each.pattern.value: each.name for each in terminals if each.pattern.type == "str"}
