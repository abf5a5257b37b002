"""Compiles typed Python to C, and that to a wasm module or a native library. It knows nothing of the game."""

from foray.compiler.back.assembly import Options
from foray.compiler.back.embedding import files_source
from foray.compiler.back.toolchain import WASM, compile_c, compile_object
from foray.compiler.errors import BuildError, Refusal, Source
from foray.compiler.front.modules import Loader, Module, read_source
from foray.compiler.translate import translate

__all__ = [
    "WASM",
    "BuildError",
    "Loader",
    "Module",
    "Options",
    "Refusal",
    "Source",
    "compile_c",
    "compile_object",
    "files_source",
    "read_source",
    "translate",
]
