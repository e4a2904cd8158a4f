"""Draw table.svg from a real game. Run it from the top of a checkout: python docs/images/table.py"""

import io
import os
import re
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from etchdsl import load
from etchdsl.session.history import HUMAN, History, Setup
from etchdsl.session.saves import SaveFile
from etchdsl.session.session import Session
from etchdsl.terminal.screen import Screen
from etchdsl.terminal.table import Table

SEED, ANSWERS = 21, ("Face it", "Do not fuse", "yellow_rain_of_blood")
COLORS = [
    (30, 32, 38),
    (244, 112, 103),
    (126, 211, 132),
    (240, 205, 90),
    (110, 168, 255),
    (214, 150, 240),
    (110, 205, 215),
    (225, 228, 232),
]
THEME = TerminalTheme(COLORS[0], COLORS[-1], COLORS)


class Camera(Screen):
    def write(self, lines: Sequence[Text], paged: bool = False) -> None:
        self.picture = list(lines)


os.environ.update(COLUMNS="80", LINES="24")
history, camera = History(load("etchinstone"), Setup(SEED, 0, None, {}, (HUMAN,))), Camera()
for answer in ANSWERS:
    history.play(history.state.find(answer), HUMAN, asked=True)
Table(Session(history, SaveFile(Path(), "")), camera).draw()
console = Console(file=io.StringIO(), record=True, width=80, force_terminal=True)
console.print(Text("\n").join([*camera.picture, Text(">")]))
svg = console.export_svg(title="etch play etchinstone", theme=THEME, unique_id="table")
Path(__file__).with_suffix(".svg").write_text(re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL), encoding="utf-8")
