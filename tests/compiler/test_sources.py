"""Files and modules: imports, encodings, large programs, and the same bytes from any folder."""

import os
import subprocess
import sys

import pytest

from foray.artifacts.bots import build_bot
from foray.compiler import BuildError
from tests.compiler.harness import Outcome, as_wasm, on_cpython, to_c

NEIGHBOURS = {
    "pkg/__init__.py": "print('pkg')\nNAME = 'package'\n",
    "pkg/mod.py": "from . import NAME\nfrom .deep.leaf import Leaf\nprint('mod')\ndef name() -> str: return NAME\n",
    "pkg/deep/leaf.py": "class Leaf:\n    size = 3\n",
    "ping.py": "import pong\nprint('ping')\ndef hit(n: int) -> int: return pong.hit(n - 1) + 1 if n else 0\n",
    "pong.py": "import ping\nprint('pong')\ndef hit(n: int) -> int: return 10 * ping.hit(n)\n",
    "state.py": "count = 0\nseen = []\ndef bump() -> None:\n    global count\n    count += 1\n",
    "settings.py": "LIMIT = 5\nDEPTH = 2\ndef limit() -> int: return LIMIT\n",
}
IMPORTER = """
from __future__ import annotations
import pkg.mod
import pkg.deep.leaf as leaf
import ping, state
from math import sqrt as root
from settings import *
from state import seen

def main() -> None:
    state.bump()
    state.count += 10
    seen.append("x")
    print(pkg.mod.name(), pkg.NAME, leaf.Leaf.size, ping.hit(3), state.count, state.seen, root(DEPTH), limit())
"""
BOT = """\
from foray.sdk import Action, Dir, World
from helper import turns

def tick(world: World) -> Action:
\tdéjà = {"é": 1, "b": 2}
\tprint(sorted(set(déjà)), turns(world.tick), '''a
b''')
\treturn Action(Dir.N, Dir.STOP, Dir.E)
"""
HELPER = "def turns(n: int) -> float:\n    a, b, c = n, 2, 3\n    return (lambda: a / b + c)()\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def test_neighbours_packages_and_circular_imports(tmp_path):
    write(tmp_path, NEIGHBOURS | {"program.py": IMPORTER})
    command = [sys.executable, "-c", "import program; program.main()"]
    expected = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert as_wasm(IMPORTER, folder=tmp_path).run() == Outcome(expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from state import count", r"program.py:1:.* write `import state` and `state.count`"),
        ("import broken", r"broken.py:2:.* not Python"),
        ("from loop_a import missing", r"program.py:1:.* has no `missing`"),
        ("import latin", "latin.py: this is not UTF-8"),
        ("import deep", "nests too deeply"),
        ("import huge", "huge.py: .* at most 4,194,304 bytes"),
    ],
)
def test_a_bad_import_is_refused(tmp_path, text, message):
    loops = {"loop_a.py": "from loop_b import missing", "loop_b.py": "from loop_a import missing"}
    write(tmp_path, NEIGHBOURS | loops | {"broken.py": "\nx = (", "huge.py": "#" * 2**22 + "\n"})
    (tmp_path / "latin.py").write_bytes("name = 'é'".encode("latin-1"))
    (tmp_path / "deep.py").write_text("x = " + "-" * 100_000 + "1")
    with pytest.raises(BuildError, match=message):
        to_c(f"{text}\ndef main() -> None: pass", folder=tmp_path)


def test_an_error_in_a_neighbour_names_its_file(tmp_path):
    write(tmp_path, {"pkg/mod.py": "\ndef first(xs: list[int]) -> int:\n    return xs[0]\n"})
    text = "from pkg.mod import first\ndef main() -> None: first([])"
    assert as_wasm(text, folder=tmp_path).run().error == "IndexError at pkg/mod.py:3"


def test_the_same_bytes_from_any_folder_process_and_editor(tmp_path):
    clean = write(tmp_path / "clean", {"bot.py": BOT, "helper.py": HELPER})
    saved = {"bot.py": "\ufeff" + BOT.replace("\n", "\r\n"), "helper.py": HELPER.replace("\n", "\r\n").rstrip()}
    other = write(tmp_path / "my bots" / "é", saved)
    code = (
        "from pathlib import Path; from foray.artifacts.bots import build_bot;"
        "Path('bot.wasm').write_bytes(build_bot(Path('bot.py')))"
    )
    subprocess.run([sys.executable, "-c", code], cwd=other, env=os.environ | {"PYTHONHASHSEED": "7"}, check=True)
    assert (other / "bot.wasm").read_bytes() == build_bot(clean / "bot.py")


def test_long_literals_become_tables_and_not_code():
    numbers = [n * 7919 % 1000 for n in range(10_000)]
    text = f"""
NUMBERS = {[*numbers, None]}
NAMES = { {(n, -n): str(n) for n in range(3000)} }
def main() -> None:
    print(NUMBERS[::97], NUMBERS[-2:], len(NAMES), NAMES[2999, -2999], len({set(numbers)}))
"""
    assert to_c(text).count("CALL(") < 500
    assert as_wasm(text).run() == on_cpython(text)


def test_a_program_holds_only_the_library_that_it_uses():
    text = "def main(case: int) -> None: print(f'{case}')"
    assert "decimal" not in to_c(text).lower()
    assert "decimal" in to_c(text.replace("{case}", "{case / 2}")).lower()
