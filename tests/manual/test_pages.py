"""The manual is true: its samples run, and its links lead somewhere.

A page's blocks run in order, in a folder of their own.

- `sh` is run by the shell, and a `text` block straight after it is part of what it prints.
- `python` is run, with the names of the page's earlier blocks. One that starts `# NAME.py` is saved there instead.
- `sh not-run` is left alone. It is for what waits, installs or needs other machines.
- `python needs-train` is run by `make test-learning`, since it needs PyTorch.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from foray.cli import COMMANDS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def links(page):
    inline = [child for token in tokens(page) for child in token.children or []]
    return [child.attrs.get("href") or child.attrs["src"] for child in inline if child.type in ("link_open", "image")]


def anchors(page):
    parsed = tokens(page)
    titles = [parsed[index + 1].content for index, token in enumerate(parsed) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_the_samples_run_and_print_what_is_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names, printed = {"__name__": "__main__"}, None
    for token in tokens(page):
        block, just_printed, printed = token.content, printed, None
        if token.info == "sh":
            shell = subprocess.run(["sh", "-ec", block], stdin=subprocess.DEVNULL, capture_output=True, text=True)
            assert shell.returncode == 0, block + shell.stdout + shell.stderr
            printed = shell.stdout
        elif token.info == "text" and just_printed is not None:
            assert block in just_printed
        elif token.info == "python" and (file := re.match(r"# (\S+\.py)\n", block)):
            Path(file[1]).write_text(block, "utf-8")
        elif token.info == "python":
            exec(compile("\n" * (token.map[0] + 1) + block, page, "exec"), names)


@each_page
def test_no_link_is_dead(page):
    for link in links(page):
        if not link.startswith("https://"):
            file, _, anchor = link.partition("#")
            target = page.parent / (file or page.name)
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_every_page_and_every_command_is_listed():
    assert {ROOT / link for link in links(PAGES[0])} >= set(PAGES[1:])
    commands = (ROOT / "docs" / "cli.md").read_text("utf-8")
    assert [name for name in COMMANDS if f"foray {name}" not in commands] == []
