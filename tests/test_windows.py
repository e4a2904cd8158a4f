"""What Etch does differently on Windows, with stand-ins for Windows itself, so that it is tested everywhere."""

import ctypes
import io
import os
import sys
from types import SimpleNamespace

from etchdsl import shell
from etchdsl.commands import streams
from etchdsl.sources import Sources
from etchdsl.terminal.screen import Screen


def test_the_classic_console_is_asked_for_escape_codes_and_a_pipe_gets_utf8(monkeypatch):
    modes = {-11: 3}  # the console's default mode; standard error is a pipe, and has none

    def number(handle):
        return ctypes.c_ssize_t(handle.value).value

    def get_mode(handle, mode):
        mode._obj.value = modes.get(number(handle), 0)
        return number(handle) in modes

    def set_mode(handle, mode):
        modes[number(handle)] = mode

    kernel32 = SimpleNamespace(GetStdHandle=int, GetConsoleMode=get_mode, SetConsoleMode=set_mode)
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
    monkeypatch.setattr(streams, "sys", SimpleNamespace(platform="win32", stdin=None, stdout=None, stderr=pipe))
    streams.prepare()
    pipe.write("竜")
    assert modes == {-11: 7} and pipe.buffer.getvalue() == "竜".encode()


def test_a_console_without_escape_codes_is_wiped_without_them(monkeypatch):
    run = []
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: True)
    monkeypatch.setattr(os, "system", run.append)
    monkeypatch.setattr(sys, "stdout", io.StringIO())
    Screen().wipe()
    assert run == ["cls"] and sys.stdout.getvalue() == ""


def test_a_command_is_quoted_for_windows_shells(monkeypatch):
    monkeypatch.setattr(shell, "sys", SimpleNamespace(platform="win32"))
    words = ["etch", r"C:\Games\duel.rules", r"C:\My Games\s", "Ann's turn", "quick,random", "a&b", "ox.text=Ann's $5"]
    quoted = r"""etch C:\Games\duel.rules "C:\My Games\s" "Ann's turn" "quick,random" "a&b" """
    assert shell.command(words) == quoted + "'ox.text=Ann''s $5'"


def test_a_path_with_a_drive_is_whole():
    assert Sources.beside("D:/game/duel.rules", r"C:\new\cards.csv") == "C:/new/cards.csv"
    assert Sources.beside("D:/game/rules/duel.rules", r"..\cards.csv") == "D:/game/cards.csv"


def test_another_computers_share_is_outside_without_being_touched(tmp_path, monkeypatch):
    touched = []
    monkeypatch.setattr(os.path, "realpath", lambda path: touched.append(str(path)) or path)
    sources = Sources((tmp_path / "duel.rules").as_posix())
    assert sources.is_outside(sources.beside(sources.main, r"\\elsewhere\share\cards.csv"))
    assert not any("elsewhere" in path for path in touched)
