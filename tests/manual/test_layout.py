"""The tree is as the architecture page describes it."""

import re
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[2]
MUST_COMPILE = re.compile(r"foray\.(game|sdk|bots|typed|arcade\.kit|[\w.]+\.compiled)(\.|$)")


def test_code_that_must_compile_imports_only_its_like():
    graph = grimp.build_graph("foray", cache_dir=None)
    strays = {
        (module, imported)
        for module in filter(MUST_COMPILE.match, graph.modules)
        for imported in graph.find_modules_directly_imported_by(module)
        if not MUST_COMPILE.match(imported)
    }
    assert strays == {("foray.game.picture", "foray.errors")}


def test_every_file_that_the_page_names_exists():
    named = re.findall(r"`((?:\w+/)+[\w.]*)`", (ROOT / "docs" / "architecture.md").read_text("utf-8"))
    places = [ROOT, ROOT / "src" / "foray", ROOT / "src" / "foray" / "compiler", ROOT / "src" / "foray" / "match"]
    assert [name for name in named if not any((place / name).exists() for place in places)] == []
