"""Building a bot in AssemblyScript, with the user's own compiler."""

from pathlib import Path

from foray.languages.language import Language
from foray.languages.tools import find_tool, run_tool

COMPILER = Path("node_modules", "assemblyscript", "bin", "asc.js")
MAIN_FILE = "assembly/index.ts"


def build(project: Path, scratch: Path) -> bytes:
    module = scratch / "bot.wasm"
    # A project that `asinit` made names its main file only in a script.
    entries = [MAIN_FILE] if (project / MAIN_FILE).is_file() else []
    run_tool([*_compiler(project), *entries, "--outFile", module, "--noColors"], project)
    return module.read_bytes()


def _compiler(project: Path) -> list[str | Path]:
    """The compiler that npm installed for the project, or else the one on the PATH."""
    node = find_tool("node", "Install Node 20 or later, from https://nodejs.org, and then run `npm install`.")
    for folder in (project, *project.parents):
        if (folder / COMPILER).is_file():
            return [node, folder / COMPILER]
    return [find_tool("asc", "Run `npm install` in the bot's folder, which fetches AssemblyScript's compiler.")]


LANGUAGE = Language(
    "assemblyscript", "AssemblyScript", (".ts",), build, "asconfig.json", install=("npm", "install", "--prefix")
)
