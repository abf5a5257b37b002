"""Makes the interpreter ready for a bot. This happens once, while the interpreter is built.

The sandbox has no disk, network, clock or entropy. A call to the system traps, and leaves no traceback. So this module
loads all that a bot may import, and makes the usual ways to the system raise ordinary exceptions. That is a courtesy
to authors: the defence is the sandbox itself.
"""

import builtins
import gc
import importlib
import io
import linecache
import os
import sys
import time
from importlib.machinery import BuiltinImporter
from types import BuiltinFunctionType
from typing import Any, NoReturn

from foray.formats.compiled.limits import LOADING_FUEL
from foray.sandbox.cpython.inside.files import Files
from foray.sandbox.cpython.inside.surroundings import GameClock
from foray.typed.host import host

LIBRARY = """
    __future__ abc argparse array ast base64 binascii bisect cmath collections collections.abc contextlib copy csv
    dataclasses datetime decimal difflib enum fractions functools glob graphlib hashlib heapq importlib.util inspect io
    itertools json keyword logging math numbers operator os pathlib pickle pprint queue random re statistics string
    struct sys textwrap time timeit traceback types typing unicodedata warnings weakref zlib
"""
# The library imports these only when it first needs them.
LATE_IMPORTS = """
    _colorize _strptime _suggestions annotationlib copyreg encodings.ascii encodings.latin_1 encodings.unicode_escape
    encodings.raw_unicode_escape encodings.utf_16 encodings.utf_16_le encodings.utf_8_sig gettext locale shutil
    _pylong contextvars encodings.cp1252 string.templatelib threading tokenize
"""
HARMLESS = ("fspath", "getpid", "strerror", "_path_normpath", "_path_splitroot_ex")


class Unavailable:
    """The last import finder, which tells the author what can be imported."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> NoReturn:
        if name in ("foray.sdk.network", "foray.sdk.observation"):
            raise ImportError(f"{name} needs more fuel than a plain bot has; use `foray build` or --compile")
        raise ModuleNotFoundError(
            f"no module named {name!r} in the sandbox, which has foray.sdk, the pure standard library"
            " and the .py files in the bot's folder",
            name=name,
        )


def seal(files: Files) -> GameClock:
    # Some modules read the clock as they are imported, and the host cannot be asked anything yet.
    host.fuel_left = lambda: LOADING_FUEL
    clock = GameClock(time)
    modules: dict[str, Any] = sys.modules
    # The C datetime reads the system's clock. The Python one asks `time`.
    modules["_datetime"] = None
    # startup.wat has borrowed this name.
    modules["zipimport"] = None
    # unused_code.py takes SQLite out.
    modules["_sqlite3"] = None
    for name in (LIBRARY + LATE_IMPORTS).split():
        importlib.import_module(name)
    os.environ.clear()
    sys.argv[:], sys.path[:] = ["bot"], []
    finders: Any = sys.meta_path
    finders[:] = [BuiltinImporter, Unavailable()]
    linecache.clearcache()
    _close_the_system()
    _show(files)
    call_host = importlib.import_module("componentize_py_runtime").call_import
    host.fuel_left = lambda: call_host(0, [])
    # A collection that walked the library's objects would make a spike in a bot's fuel.
    gc.collect()
    gc.freeze()
    return clock


def _close_the_system() -> None:
    system = sys.modules[os.name]
    for name, value in list(vars(system).items()):
        if isinstance(value, BuiltinFunctionType) and name not in HARMLESS:
            for module in (system, os):
                setattr(module, name, _refuse)
    # A hook also stops C code, such as the parser when it looks for the line of a syntax error.
    sys.addaudithook(lambda event, arguments: _refuse() if event == "open" else None)
    vars(sys.modules["random"])["_urandom"] = _refuse
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    sys.stdin = io.StringIO()
    sys.breakpointhook = lambda *arguments, **options: None


def _show(files: Files) -> None:
    host.data = files.data
    for module in (sys.modules[os.name], os):
        vars(module).update(files.replacements())
    for module in (builtins, io, sys.modules["_io"]):
        vars(module)["open"] = files.open
    sys.dont_write_bytecode = True


def _refuse(*arguments: object, **options: object) -> NoReturn:
    raise PermissionError("a bot can read the files in its own folder, and has no other access to the system")
