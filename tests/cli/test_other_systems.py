"""Output on a system whose streams are not UTF-8, or whose shell is not sh."""

import os
import shlex
import subprocess
import sys

import pytest

from foray import shell
from tests.wat import save


@pytest.mark.parametrize(
    ("variables", "name"),
    [
        ({"PYTHONIOENCODING": "cp1252"}, b"\\u0141ukasz"),
        ({"PYTHONIOENCODING": "cp1250"}, "Łukasz".encode("cp1250")),
        ({"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}, "Łukasz".encode()),
    ],
)
def test_a_name_that_the_encoding_may_lack_is_printed(variables, name, tmp_path):
    def foray(line, **more):
        command = [sys.executable, "-m", "foray", *line.split()]
        return subprocess.run(command, cwd=tmp_path, env=os.environ | more, capture_output=True, check=True).stdout

    save(tmp_path, "stop")
    foray("simulate --red stop.wasm --blue stop.wasm --red-id Łukasz --max-ticks 1 --out r.json")
    assert name in foray("inspect r.json", **variables)


def test_sh_reads_back_every_word():
    words = ["foray", "my bot.py", "it's", "$(id)", "", "a;b"]
    assert shlex.split(shell.command_line(words)) == words


@pytest.mark.parametrize(
    ("word", "for_cmd", "for_powershell"),
    [
        (r"C:\bots\Łukasz.py", r"C:\bots\Łukasz.py", r"C:\bots\Łukasz.py"),
        ("--red-id", "--red-id", "--red-id"),
        (r"C:\my bots\it's.py", r'''"C:\my bots\it's.py"''', r'''"C:\my bots\it's.py"'''),
        ("bot.py:A=1,B=2", '"bot.py:A=1,B=2"', '"bot.py:A=1,B=2"'),
        ("a&b", '"a&b"', '"a&b"'),
        ("my bots\\", '"my bots\\\\"', '"my bots\\\\"'),
        ("", '""', '""'),
        ("%PATH%", '^"^%PATH^%^"', "'%PATH%'"),
        ("it's $(x)", '^"it\'s $^(x^)^"', "'it''s $(x)'"),
        ('"&x', '^"\\^"^&x^"', "'\"&x'"),
    ],
)
def test_a_word_is_quoted_for_the_windows_shell_in_use(word, for_cmd, for_powershell, monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(os, "environ", {"PROMPT": "$P$G"})
        in_cmd = shell.command_line([word])
        os.environ.clear()
        in_powershell = shell.command_line([word])
        os.environ["MSYSTEM"] = "MINGW64"
        in_git_bash = shell.command_line([word])
    assert (in_cmd, in_powershell, in_git_bash) == (for_cmd, for_powershell, shlex.quote(word))
