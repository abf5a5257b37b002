"""Which of the files in a bot's folder are the bot's own, and not litter, other bots or what Foray wrote there."""

import re
from collections.abc import Collection, Iterator

from foray.outputs import START_BYTES, unpacked_start
from foray.sandbox.folders import Folder

LITTER = re.compile(r"\..*|.*~|#.*#|__pycache__|__MACOSX|node_modules|site-packages|Thumbs\.db|desktop\.ini", re.DOTALL)
VIRTUAL_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
# A bot has no use for these. They are other bots, notebooks, and the pages and pictures that Foray exports.
OTHER_SUFFIXES = (*ARCHIVE_SUFFIXES, ".wasm", ".pyc", ".ipynb", ".html", ".js", ".gif", ".png")
STORE = "results.sqlite"
TOURNAMENT_PARTS = re.compile(rf"{STORE}.*|site|private|(standings|games|copies)\.csv")
REPORT_START = rb'\s*\{\s*"version":\s*1,\s*"name":.*"matches":\s*\['


def visible_files(folder: Folder) -> Iterator[str]:
    """Every file in a folder and below it, apart from litter, virtual environments and what a tournament wrote."""
    waiting = [""]
    while waiting:
        prefix = waiting.pop()
        items = folder.list(prefix.removesuffix("/"))
        if prefix and _is_virtual_environment(items):
            continue
        for name, is_folder in items.items():
            if LITTER.fullmatch(name) or (STORE in items and TOURNAMENT_PARTS.fullmatch(name)):
                continue
            if is_folder:
                waiting.append(f"{prefix}{name}/")
            # A name that is not valid Unicode is spelt differently on each system.
            elif name.encode(errors="ignore").decode() == name and folder.has_file(prefix + name):
                yield prefix + name


def own_files(folder: Folder) -> Iterator[str]:
    # Most bots read no files, and a child that compiles one starts sooner without the formats.
    from foray.formats.record import RECORD_START
    from foray.formats.replay import REPLAY_START

    output_starts = re.compile(b"|".join([REPLAY_START, RECORD_START, REPORT_START, rb'\{\s*"\$schema":']), re.DOTALL)
    for name in visible_files(folder):
        if name.lower().endswith(OTHER_SUFFIXES):
            continue
        if not output_starts.match(unpacked_start(folder.read(name, START_BYTES))):
            yield name


def _is_virtual_environment(names: Collection[str]) -> bool:
    return any(mark in names for mark in VIRTUAL_ENVIRONMENT_MARKS)
