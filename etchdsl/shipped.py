"""Find the grammar and the games that ship with Etch, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
INSTALLED = (_PACKAGE / "data").is_dir()
ROOT = _PACKAGE / "data" if INSTALLED else _PACKAGE.parent
GRAMMAR = ROOT / "grammar" / "etch.lark"
RULES = ROOT / "rules"
CATALOG = RULES / "catalog.toml"
STARTER = RULES / "starter" / "starter.rules"


def is_installed(file: str | Path) -> bool:
    """Such a file is not the designer's to edit: the next install would replace it."""
    return INSTALLED and Path(file).resolve().is_relative_to(ROOT.resolve())


def games() -> dict[str, Path]:
    """The shipped games by name."""
    return {path.stem: path for path in sorted(RULES.glob("*.rules"))}
