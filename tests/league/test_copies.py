import ast
import builtins
from pathlib import Path

import pytest

from foray.artifacts.bots import SHIPPED_BOTS, reference_path, reference_source
from foray.artifacts.cache import PACKAGE
from foray.league import copies
from foray.league.copies import find_copies
from foray.loading.bot_files import read_files
from foray.loading.bot_spec import BotSpec
from foray.sandbox.cpython.sources import Sources

ROOT = Path(__file__).parents[2]
STARTER = next(PACKAGE.glob("manual/**/bot.py")).read_text()
TACTICS = (ROOT / "benchmarks/sparring/tactics.py").read_text().replace("foray.bots.", "")
DEEPENING = (ROOT / "examples/deepening.py").read_text()


def bot(text):
    return Sources("bot.py", {"bot.py": text})


def found(given=(), **texts):
    copies = find_copies({name: bot(text) for name, text in texts.items()}, given)
    return [(copy.name, copy.other, copy.kind) for copy in copies]


def disguised(text):
    """The same program with other names, numbers and layout, and with no comments, docstrings or annotations."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        for field in ("id", "arg", "attr", "name"):
            if isinstance(name := getattr(node, field, None), str) and not hasattr(builtins, name):
                setattr(node, field, f"my_{name[::-1]}")
        if isinstance(node, ast.arg):
            node.annotation = None
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        if isinstance(node, ast.Constant) and type(node.value) in (int, str):
            node.value *= 2
    return "# All my own work.\n" + ast.unparse(tree).replace("\n", "  # Mine.\n\n").replace("    ", "\t")


def test_names_comments_and_layout_hide_nothing():
    assert found(ann=TACTICS, bob=disguised(TACTICS), cat=DEEPENING) == [("bob", "ann", "identical")]


def test_a_copy_is_found_inside_other_code_and_in_another_file():
    padded = Sources("bot.py", {"bot.py": DEEPENING, "mine.py": "\n" * 100 + disguised(TACTICS)})
    (copy,) = find_copies({"ann": bot(TACTICS), "bob": padded})
    assert (copy.name, copy.kind, copy.other_share) == ("bob", "copied", 1) and 0.3 < copy.share < 0.7
    assert "mine.py:1" in copy.places and copy.other_places.startswith("bot.py:")


def test_a_copy_is_found_with_its_functions_in_another_order_and_lines_added():
    tree = ast.parse(DEEPENING)
    tree.body.reverse()
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        function.body.insert(len(function.body) // 2, ast.parse("unused = len(str(1)) + 2").body[0])
    assert found(ann=DEEPENING, bob=disguised(ast.unparse(tree))) == [("bob", "ann", "copied")]


def test_bots_that_were_written_apart_are_not_flagged():
    paths = [*ROOT.glob("benchmarks/sparring/*.py"), *ROOT.glob("examples/*.py"), *ROOT.glob("benchmarks/kernels/*.py")]
    assert len(paths) > 15
    assert found(**{str(path): STARTER + path.read_text().replace("foray.bots.", "") for path in paths}) == []


def test_the_starter_and_what_was_handed_out_do_not_count():
    tuned = STARTER.replace("FULL_LOAD = 3", "FULL_LOAD = 5").replace("< FULL_LOAD", "<= FULL_LOAD")
    assert found(ann=STARTER, bob=STARTER, cat=disguised(STARTER), dan=tuned, eve=tuned) == []
    assert found([bot(TACTICS)], ann=TACTICS, bob=TACTICS + DEEPENING) == []


def test_long_tables_of_numbers_are_not_alike():
    table = "TABLE = [" + "[1, -2.5], " * 500 + "]\n"
    assert found(ann=table + TACTICS, bob=table + DEEPENING) == []


@pytest.mark.parametrize("name", SHIPPED_BOTS)
def test_a_copy_of_a_shipped_bot_is_found(name):
    files = {file: disguised(text) for file, text in read_files(BotSpec(name)).files.items()}
    (copy,) = find_copies({"ann": Sources(reference_source(name).name, files)})
    assert str(copy) == f"ann has the same code as the shipped bot {name}"


def test_an_import_of_a_shipped_bot_is_found_but_not_a_mention():
    texts = {"ann": "from foray.bots.queen import tick", "bob": "# from foray.bots.queen import tick"}
    assert found(**texts) == [("ann", "queen", "imported")]


def test_modules_are_compared_byte_for_byte():
    codes = {"ann": b"\0asm1", "bob": b"\0asm1", "cat": b"\0asm2", "random": reference_path("random").read_bytes()}
    assert list(map(str, find_copies(codes))) == [
        "bob has the same code as ann",
        "random has the same code as the shipped bot random",
    ]


def test_everybody_in_a_large_ring_is_listed_after_few_comparisons(monkeypatch):
    compared, compare = [], copies._compared
    monkeypatch.setattr(copies, "_compared", lambda *bots, **how: compared.append(1) or compare(*bots, **how))
    endings = [" ".join("+-"[int(bit)] + " 1" for bit in f"{number:08b}") for number in range(100)]
    texts = {f"bot{number}": f"{TACTICS}\nx = 0 {ending} {ending}" for number, ending in enumerate(endings)}
    assert {name for copy in found(**texts) for name in copy[:2]} == set(texts)
    assert len(compared) <= 100 * (copies.CANDIDATES + len(SHIPPED_BOTS))


@pytest.mark.parametrize(
    "text", ["", '"""' + "x" * 10**5, "(" * 10**5, "'\\" * 10**5, "def", "\0\ud800 ) : ->"], ids=len
)
def test_text_that_is_not_python_does_no_harm(text):
    assert found(ann=text, bob=TACTICS) == []
