"""Finds modules while the interpreter is built. startup.wat runs this file before Python imports anything from disk.

Python's own finder lists folders and asks for the dates of files. The answers differ between file systems, and they
change the addresses of all later objects, and so a bot's fuel. This finder only opens files by name.
"""

import _io
import sys
from _frozen_importlib import ModuleSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

# Where componentize-py shows the build our files and the standard library.
FOLDERS = ["/0", "/python"]


class Finder:
    """An import finder and loader for source files."""

    def find_spec(self, name: str, path: "Sequence[str] | None" = None, target: object = None) -> ModuleSpec:
        for folder in path or FOLDERS:
            stem = folder + "/" + name.rpartition(".")[2]
            for file, inner_folders in ((stem + "/__init__.py", [stem]), (stem + ".py", None)):
                try:
                    with _io.FileIO(file) as stream:
                        source = stream.readall()
                except OSError:
                    continue
                spec = ModuleSpec(name, self, origin=file, loader_state=source)  # type: ignore[arg-type]
                spec.submodule_search_locations, spec.has_location = inner_folders, True
                return spec
        raise ModuleNotFoundError(name, name=name)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        spec = module.__spec__
        assert spec is not None and spec.origin is not None
        code, spec.loader_state = compile(spec.loader_state, spec.origin, "exec", dont_inherit=True), None
        exec(code, vars(module))


# This takes the place of the last finder, which is the one that searches sys.path.
sys.meta_path[-1] = Finder()
