"""A bot's source files, as modules that can be imported."""

import linecache
import sys
import traceback
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from foray.game.action import THREE_MOVES, Action, action_from

MAIN = "__bot__"
"""The module name that a bot's main file gets if its own name is taken, or is not a Python name."""

MAX_FRAMES_SHOWN = 30
# In the sandbox all of Foray is under /0, and is stripped, so its line numbers would mislead.
HIDDEN_FOLDERS = str(Path(__file__).parent), "/0/"


class NotAnAction(Exception):
    """A bot answered with something other than three moves."""


def module_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


class Importer:
    """An import finder and loader for one bot. `files` maps paths from the bot's folder to their text."""

    def __init__(self, main: str, files: dict[str, str], folder: str = "") -> None:
        self._files = files
        self._folder = folder
        stem = module_name(main)
        self._main = stem if stem.isidentifier() and stem not in {*sys.stdlib_module_names, "foray"} else MAIN
        self._modules: dict[str, str | None] = {module_name(file): file for file in files if file != main}
        for name in list(self._modules):
            while name := name.rpartition(".")[0]:
                self._modules.setdefault(name, None)
        if self._main in self._modules:
            self._main = MAIN
        self._modules[self._main] = main

    @property
    def module_names(self) -> list[str]:
        return list(self._modules)

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        if name not in self._modules:
            return None
        file = self._modules[name]
        loader: Any = self
        spec = ModuleSpec(name, loader, is_package=file is None or file.endswith("/__init__.py"))
        if file is not None:
            spec.origin, spec.has_location = self._folder + file, True
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        file = self._modules[module.__name__]
        if file is not None:
            text, shown = self._files[file], self._folder + file
            # With no modification time, tracebacks take the lines from here and never look for the file.
            linecache.cache[shown] = len(text), None, [line + "\n" for line in text.split("\n")], shown
            exec(compile(text, shown, "exec", dont_inherit=True), vars(module))

    def run(self, entry_point: str) -> tuple[Callable[..., object], Callable[..., object] | None]:
        """Run the main file, and return its entry point and `setup`. This finder must be on `sys.meta_path`."""
        spec = self.find_spec(self._main)
        assert spec is not None
        module = sys.modules[self._main] = module_from_spec(spec)
        self.exec_module(module)
        if not callable(tick := getattr(module, entry_point, None)):
            raise AttributeError(f"the file has no function {entry_point}(world)")
        setup = getattr(module, "setup", None)
        return tick, setup if callable(setup) else None

    def headline(self, error: BaseException) -> str:
        """Describe an error in one line, such as `IndexError at bot.py:31: list index out of range`."""
        lines = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        places = [f"{file}:{line}" for file, line in lines if self._is_own(file)]
        message = "".join(traceback.format_exception_only(error)).partition(": ")[2].strip().partition("\n")[0]
        if isinstance(error, SyntaxError) and error.filename is not None:
            places, message = [f"{error.filename}:{error.lineno}"], error.msg
        where = f" at {places[-1].removeprefix(self._folder)}" if places else ""
        return f"{type(error).__name__}{where}{': ' if message else ''}{message}"

    def stack_trace(self, error: BaseException) -> str:
        """Format the usual traceback, without the frames that run the bot."""
        report = traceback.TracebackException.from_exception(error, limit=-MAX_FRAMES_SHOWN)
        own = [index for index, frame in enumerate(report.stack) if self._is_own(frame.filename)]
        report.stack[:] = report.stack[own[0] :] if own else []
        link: traceback.TracebackException | None = report
        while link is not None:
            link.stack[:] = [frame for frame in link.stack if not frame.filename.startswith(HIDDEN_FOLDERS)]
            link = link.__cause__ or link.__context__
        return "".join(report.format())

    def _is_own(self, filename: str) -> bool:
        return filename.removeprefix(self._folder) in self._files


def checked_action(answer: object) -> Action:
    if (action := action_from(answer)) is None:
        raise NotAnAction(f"it returned {answer!r:.200}, which is not {THREE_MOVES}")
    return action
