"""Compiles one of Foray's own modules."""

from pathlib import Path

from foray.artifacts.cache import PACKAGE, Artifact
from foray.compiler import WASM, Loader, Options, Source, compile_c, translate


def compiler_sources() -> list[Path]:
    """The compiler, and the code here that drives it."""
    files = (path for folder in ("compiler", "artifacts") for path in (PACKAGE / folder).rglob("*"))
    return [path for path in files if path.suffix in (".py", ".pyi", ".h")]


def build_module(name: str, target: str = WASM, appendix: str = "", has_log: bool = True) -> Artifact:
    """A library or wasm module with the exports of a module of the package, and those of code appended to it."""
    finder = Loader()
    source = finder.require(name).source
    loader = Loader(sources={name: Source(source.name, source.text + appendix)})
    text = translate(loader.require(name), Options(is_wasm=target == WASM, has_log=has_log))
    return Artifact(compile_c(text, target), finder.files_read + loader.files_read + compiler_sources())
