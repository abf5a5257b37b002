"""A bot's source files, as modules that can be imported."""

import linecache
import os
import sys
import traceback
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

MAIN = "__bot__"
"""The module name that a bot's main file gets if its own name is taken, or is not a Python name."""
PACKAGE = "__folder__"
"""The bot's folder as a package, for relative imports. `__folder__.paths` is another name for the module `paths`."""

MAX_FRAMES_SHOWN = 30
# In the sandbox all of Foray is under /0, and is stripped, so its line numbers would mislead.
HIDDEN_FOLDERS = str(Path(__file__).parent), "/0/", "<frozen importlib"


class _Spec(ModuleSpec):
    @property
    def parent(self) -> str:
        """Where relative imports start. Python itself allows none at the top of a folder."""
        return f"{PACKAGE}.{super().parent}".removesuffix(".") if self.name != PACKAGE else PACKAGE


class Importer:
    """An import finder and loader for one bot. `files` maps paths from the bot's folder to their text in UTF-8.

    `root` is the absolute path of the folder. `shown_root` starts each file's name in `__file__` and in tracebacks.
    """

    def __init__(self, main: str, files: Mapping[str, bytes], root: str, shown_root: str = "") -> None:
        self._files = files
        self._root = root.removesuffix(os.sep) + os.sep
        self._shown_root = shown_root
        self._folders = {""}
        for folder in files:
            while folder := folder.rpartition("/")[0]:
                self._folders.add(folder)
        stem = main.removesuffix(".py")
        is_taken = stem in sys.stdlib_module_names or stem == "foray" or f"{stem}/__init__.py" in files
        self._main, self._main_file = stem if stem.isidentifier() and not is_taken else MAIN, main
        tops = dict.fromkeys(file.partition("/")[0].removesuffix(".py") for file in files)
        self.module_names = {self._main, *(name for name in tops if self._locate(name, [root]))}
        """The modules that are the bot's own. More are added as it imports them."""
        self.compiling: str | None = None
        """The file that Python is compiling just now, if there is one."""

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        top, _, inner = name.partition(".")
        file: str | None
        if top == PACKAGE and inner:
            self.module_names.add(name)
            parent = inner.rpartition(".")[0]
            exists = inner == self._main or self._locate(inner, path if parent and path else [self._root])
            return ModuleSpec(name, loader) if exists else None
        if name == PACKAGE:
            file = "__init__.py" if "__init__.py" in self._files and self._main_file != "__init__.py" else "/"
        elif name == self._main:
            file = self._main_file
        elif (file := self._locate(name, path or [self._root, *sys.path])) is None:
            return None
        self.module_names.add(name)
        spec = _Spec(name, loader)
        if file.rpartition("/")[2] in ("", "__init__.py"):
            spec.submodule_search_locations = [self._root + file.rpartition("/")[0]]
        if file in self._files:
            spec.origin, spec.has_location = self._shown_root + file, True
        return spec

    def _locate(self, name: str, search: Sequence[str]) -> str | None:
        """A module's file, or a plain folder with `/` after it. Such a folder hides nothing of the standard library."""
        if name.partition(".")[0] == "foray":
            return None
        last = name.rpartition(".")[2]
        folders = (os.path.abspath(entry) + os.sep for entry in search if isinstance(entry, str))  # noqa: PTH100
        stems = [each[len(self._root) :].replace(os.sep, "/") + last for each in folders if each.startswith(self._root)]
        for stem in stems:
            for file in (f"{stem}/__init__.py", f"{stem}.py"):
                if file in self._files and file != self._main_file:
                    return file
        plain = (f"{stem}/" for stem in stems if stem in self._folders and name not in sys.stdlib_module_names)
        return next(plain, None)

    def create_module(self, spec: ModuleSpec) -> None:
        # Before the other name exists, so that files that import each other never find it standing empty.
        if spec.name.startswith(f"{PACKAGE}."):
            import_module(spec.name.partition(".")[2])

    def exec_module(self, module: ModuleType) -> None:
        spec = module.__spec__
        assert spec is not None
        if spec.name.startswith(f"{PACKAGE}."):
            sys.modules[spec.name] = sys.modules[spec.name.partition(".")[2]]
        elif spec.origin is not None:
            file = self.compiling = spec.origin.removeprefix(self._shown_root)
            try:
                text = self._files[file].decode()
                # With no modification time, tracebacks take the lines from here and never look for the file.
                linecache.cache[spec.origin] = len(text), None, [line + "\n" for line in text.split("\n")], spec.origin
                code = compile(text, spec.origin, "exec", dont_inherit=True)
            finally:
                self.compiling = None
            exec(code, vars(module))

    def run(self) -> ModuleType:
        """Run the main file. This finder must be on `sys.meta_path`."""
        spec = self.find_spec(self._main)
        assert spec is not None
        module = sys.modules[self._main] = module_from_spec(spec)
        self.exec_module(module)
        return module

    def headline(self, error: BaseException) -> str:
        """Describe an error in one line, such as `IndexError at bot.py:31: list index out of range`."""
        lines = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        places = [f"{file}:{line}" for file, line in lines if self._is_own(file)]
        message = "".join(traceback.format_exception_only(error)).partition(": ")[2].strip().partition("\n")[0]
        if isinstance(error, SyntaxError) and error.filename is not None:
            places, message = [f"{error.filename}:{error.lineno}"], error.msg
        where = f" at {places[-1].removeprefix(self._shown_root)}" if places else ""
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

    def whereabouts(self, frame: FrameType) -> str:
        """Say what the bot is doing, as words that can follow a clause, and then as the lines of a traceback."""
        if self.compiling is not None:
            return f" while Python read {self.compiling}; keep large tables in a data file"
        own = [(each, line) for each, line in traceback.walk_stack(frame) if self._is_own(each.f_code.co_filename)]
        stack = traceback.StackSummary.extract(own[:MAX_FRAMES_SHOWN][::-1])
        if not stack:
            return ""
        place = f" at {stack[-1].filename}:{stack[-1].lineno}"
        return f"{place}\nTraceback (most recent call last):\n{''.join(stack.format())}"

    def _is_own(self, filename: str) -> bool:
        return filename.removeprefix(self._shown_root) in self._files
