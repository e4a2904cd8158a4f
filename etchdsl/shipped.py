"""Find the grammar and the games that ship with Etch, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
INSTALLED = (_PACKAGE / "data").is_dir()
ROOT = _PACKAGE / "data" if INSTALLED else _PACKAGE.parent
GRAMMAR = ROOT / "grammar" / "etch.lark"
RULES = ROOT / "rules"
STARTER = RULES / "starter" / "starter.rules"


def games() -> dict[str, Path]:
    """The shipped games by name."""
    return {path.stem: path for path in sorted(RULES.glob("*.rules"))}
