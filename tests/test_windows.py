"""What Etch does differently on Windows, with stand-ins for Windows itself, so that it is tested everywhere."""

import ctypes
import io
import os
import sys
from types import SimpleNamespace

from etchdsl.commands import streams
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
