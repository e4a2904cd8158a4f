"""The `etch` blocks of a page add up to one game, and a `yaml` block that opens with a file name is its card file."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def write_game(page_blocks, folder):
    for language, text in page_blocks:
        if language == "yaml" and (name := re.match(r"# (\S+\.yaml)", text)):
            (folder / name[1]).write_text(text, encoding="utf-8")
    rules = folder / "sample.rules"
    rules.write_text("\n".join(text for language, text in page_blocks if language == "etch"), encoding="utf-8")
    return rules
