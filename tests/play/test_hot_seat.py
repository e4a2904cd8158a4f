"""People at a real terminal."""

import os
import re
import select
import sys

import pytest

pty = pytest.importorskip("pty")

SECOND_SCREEN, FIRST_SCREEN, WIPED = "\x1b[?1049h", "\x1b[?1049l", "\x1b[1;1H\x1b[2K"


class Terminal:
    def __init__(self, *words):
        self.pid, self.fd = pty.fork()
        if self.pid == 0:
            os.environ.update(TERM="xterm", PROMPT_TOOLKIT_NO_CPR="1", NO_COLOR="1")
            os.execv(sys.executable, [sys.executable, "-c", "from etchdsl.commands import main; main()", *words])
        self.seen = ""

    def type(self, keys, until):
        """What the program writes, up to a pattern."""
        start = len(self.seen)
        os.write(self.fd, keys.encode())
        while not re.search(until, self.seen[start:], re.DOTALL):
            assert select.select([self.fd], [], [], 60)[0], self.seen[start:]
            self.seen += os.read(self.fd, 65536).decode(errors="replace")
        return self.seen[start:]


def test_the_table_is_drawn_in_place_and_the_left_arrow_steps_back(duel, edit):
    edit(duel, "phase turn:\n", 'phase turn:\n    choose scout from hand "Which scout?"\n')()
    terminal, prompt = Terminal("play", "duel.rules", "--bot", "random", "--save", "s"), r"\x1b\[\?2004h.*>"
    terminal.type("", prompt)
    assert "Send which unit?" in terminal.type("ant\r", "unit.*" + prompt).partition(WIPED)[2]
    assert "Which scout?" in terminal.type("\x1b[D", "scout.*" + prompt).partition(WIPED)[2]
    terminal.type("\x03", "To go on")
    os.waitpid(terminal.pid, 0)
    os.close(terminal.fd)


def test_nothing_of_one_turn_reaches_the_next_player(duel, edit):
    edit(duel, "phase game:\n", "phase game:\n    put every Unit in deck\n    shuffle deck\n")()
    edit(duel, "put every Unit where", "put deck where")()
    terminal, prompt = Terminal("play", "duel.rules", "--bot", "human", "--save", "s"), r"\x1b\[\?2004h.*>"
    opening = terminal.type("", "no one else is looking")
    assert SECOND_SCREEN in opening and "Gnu" not in opening
    assert "Gnu" in terminal.type("\r", prompt)
    terminal.type("look gnu\r", "power.*" + prompt)
    handing_over = terminal.type("ant\r", "no one else is looking").partition(WIPED)[2]
    assert "Pass the keyboard to Player 2" in handing_over
    second = (
        handing_over + terminal.type("\r", prompt) + terminal.type("\x1b[A\x1b[Ahelp\r", "Tab completes.*" + prompt)
    )
    assert "Fox" in second and "gnu" not in second.lower()
    assert FIRST_SCREEN in terminal.type("\x03", "To go on").partition(WIPED)[2]
    assert os.waitstatus_to_exitcode(os.waitpid(terminal.pid, 0)[1]) == 130
    os.close(terminal.fd)
