from pathlib import Path
from textwrap import dedent

import pytest
from click.testing import CliRunner

from foray.cli import main


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Saves a file in the working folder, which is the test's own."""
    monkeypatch.chdir(tmp_path)

    def write(text, name="bot.py"):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def run(write):
    """Runs a `foray` command line, and gives its output."""

    def run(line, status=0):
        result = CliRunner().invoke(main, line, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run
