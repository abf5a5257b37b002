"""Compiles typed Python to wasm object files, which another language's toolchain links into its own module."""

from collections.abc import Mapping

from foray.artifacts.cache import Artifact
from foray.artifacts.module_build import compiler_sources
from foray.compiler import Loader, Module, Options, Source, compile_object, files_source, translate


def build_object(program: str, appended_c: str, stress: bool = False) -> Artifact:
    """An object whose C functions are the program's exports, and those of some C that may use the runtime."""
    loader = Loader()
    main = Module("foray.entry", Source("foray/entry.py", program), loader)
    text = translate(main, Options(is_wasm=True, is_linked=True, stress=stress), hide_own_modules=True)
    return Artifact(compile_object(text + appended_c), [*loader.files_read, *compiler_sources()])


def files_object(files: Mapping[str, bytes]) -> bytes:
    """An object that holds what `foray.typed.host.data` reads in a linked program."""
    return compile_object(files_source(files))
