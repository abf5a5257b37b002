"""Runs a class of typed Python as native code."""

import builtins
import ctypes
import inspect
import platform
import sys
import threading
import weakref
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast, get_type_hints

import msgspec

from foray.artifacts.bridge import DIRECT_RESULTS, bridge_source, exported_methods
from foray.artifacts.cache import Artifact, cached, is_cached

T = TypeVar("T")

ERROR_MARK = "\x1f"
SYSTEMS = {"darwin": ("macos", "dylib"), "win32": ("windows", "dll")}
PROCESSORS = {"amd64": "x86_64", "arm64": "aarch64"}
IS_LINUX = sys.platform == "linux"

_loaded: set[type] = set()


def this_machine() -> tuple[str, str]:
    """The zig target that this process runs on, and the suffix of its libraries."""
    system, suffix = SYSTEMS.get(sys.platform, ("linux", "so"))
    processor = platform.machine().lower()
    return f"{PROCESSORS.get(processor, processor)}-{system}", suffix


def build_library(cls: type, target: str) -> Artifact:
    """The class as a shared library for a zig target, such as `aarch64-macos`."""
    from foray.artifacts.module_build import build_module

    return build_module(cls.__module__, target, bridge_source(cls))


class _Buffer(ctypes.Structure):
    """CPython's `Py_buffer`: ctypes itself cannot take the address of a read-only buffer."""

    _fields_ = (
        ("address", ctypes.c_int64),
        ("owner", ctypes.c_void_p),
        ("size", ctypes.c_ssize_t),
        ("rest", ctypes.c_byte * 64),
    )


class Instance:
    """A run of a native library, with a heap and globals of its own."""

    def __init__(self, library: ctypes.CDLL) -> None:
        api = ctypes.pythonapi
        functions = (api.PyMem_RawMalloc, api.PyMem_RawFree, ctypes.memmove, api.madvise if IS_LINUX else 0)
        host = (ctypes.c_void_p * len(functions))(*(ctypes.cast(function, ctypes.c_void_p) for function in functions))
        self._library = library
        self._runtime = ctypes.c_void_p(library.foray_open(host))
        if not self._runtime:
            raise MemoryError
        weakref.finalize(self, library.foray_close, self._runtime).atexit = False
        self._answer = (ctypes.c_int64 * 2)()
        self._lock = threading.Lock()

    def call(self, export: str, words: list[Any], gives_bytes: bool) -> int | bytes:
        """Call an export with ctypes values. An error in it is raised as the same built-in exception."""
        with self._lock:
            if getattr(self._library, export)(self._runtime, self._answer, *words) & 0xFF:
                return ctypes.string_at(*self._answer) if gives_bytes else int(self._answer[0])
            error = self.take_log().rpartition(ERROR_MARK)[2]
        name = error.replace(":", " ").partition(" ")[0]
        # UnicodeError's subclasses cannot be made from a message alone.
        kind = UnicodeError if name.startswith("Unicode") else getattr(builtins, name)
        raise kind(error[len(name) :].lstrip(": "))

    def take_log(self) -> str:
        """What it has printed since this was last asked."""
        self._library.foray_log(self._runtime, self._answer)
        return ctypes.string_at(*self._answer).decode(errors="replace")


def load_library(path: Path) -> ctypes.CDLL:
    library = ctypes.CDLL(str(path))
    library.foray_open.restype = ctypes.c_void_p
    return library


def build_c_library(source: Path, target: str) -> Artifact:
    from foray.compiler.back import toolchain

    return Artifact(toolchain.compile_c(source.read_text("utf-8"), target), [source, Path(toolchain.__file__)])


@cache
def c_library(source: Path) -> ctypes.CDLL:
    """One of the package's C files as a library."""
    target, suffix = this_machine()
    name = f"{source.stem}-{target}.{suffix}"
    return ctypes.CDLL(str(cached(name, lambda: build_c_library(source, target), f"the {source.stem}")))


def _word(value: int) -> ctypes.c_int64:
    word = ctypes.c_int64(value)
    if word.value != value:
        raise OverflowError(f"{value} does not fit in 64 bits")
    return word


def _words(kind: object, value: Any, borrowed: list[_Buffer]) -> tuple[Any, ...]:
    if kind in (int, bool):
        return (_word(value),)
    if kind is not memoryview:
        value = msgspec.json.encode([value])
    if isinstance(value, bytes):
        return value, ctypes.c_int64(len(value))
    buffer = _Buffer()
    ctypes.pythonapi.PyObject_GetBuffer(ctypes.py_object(value), ctypes.byref(buffer), 0)
    borrowed.append(buffer)
    return ctypes.c_int64(buffer.address), ctypes.c_int64(buffer.size)


@cache
def _caller(method: Callable[..., Any]) -> Callable[..., Any]:
    kinds = get_type_hints(method)
    result = kinds.pop("return")
    export, signature = f"export_call_{method.__name__}", inspect.signature(method)
    gives_bytes = result not in (int, bool, type(None))
    finish: Callable[[Any], Any] = msgspec.json.Decoder(result).decode if result not in DIRECT_RESULTS else result
    is_all_words = all(kind in (int, bool) for kind in kinds.values())

    def call(instance: Instance, *values: Any, **named: Any) -> Any:
        if named or len(values) != len(kinds):
            bound = signature.bind(instance, *values, **named)
            bound.apply_defaults()
            values = tuple(bound.arguments.values())[1:]
        if is_all_words:
            answer = instance.call(export, list(map(_word, values)), gives_bytes)
        else:
            answer = call_borrowing(instance, values)
        return None if result is type(None) else finish(answer)

    def call_borrowing(instance: Instance, values: tuple[Any, ...]) -> int | bytes:
        borrowed: list[_Buffer] = []
        try:
            words = [
                word
                for kind, value in zip(kinds.values(), values, strict=True)
                for word in _words(kind, value, borrowed)
            ]
            return instance.call(export, words, gives_bytes)
        finally:
            for buffer in borrowed:
                ctypes.pythonapi.PyBuffer_Release(ctypes.byref(buffer))

    return call


def _library_name(cls: type) -> str:
    target, suffix = this_machine()
    return f"{cls.__name__.lower()}-{target}.{suffix}"


def library_title(cls: type) -> str:
    """What the user is told is being compiled, such as "the match loop"."""
    return "the" + "".join(f" {letter.lower()}" if letter.isupper() else letter for letter in cls.__name__)


def is_built(cls: type) -> bool:
    """Whether `compiled` has nothing to build for this class."""
    return cls in _loaded or is_cached(_library_name(cls))


@cache
def _proxy(cls: type) -> type:
    path = cached(_library_name(cls), lambda: build_library(cls, this_machine()[0]), library_title(cls))
    library = load_library(path)
    _loaded.add(cls)

    def forwarding(method: Callable[..., Any]) -> Callable[..., Any]:
        def forward(self: Any, *values: Any, **named: Any) -> Any:
            if method.__name__ == "__init__":
                self._instance = Instance(library)
            return _caller(method)(self._instance, *values, **named)

        return forward

    return type(cls.__name__, (), {name: forwarding(method) for name, method in exported_methods(cls).items()})


def compiled(cls: type[T]) -> type[T]:
    """A class with the same constructor and public methods that runs natively, with the GIL released.

    `int` and `bool` cross as they are, a `memoryview` parameter borrows any contiguous buffer for the call,
    a `bytes` result is copied out, and everything else crosses as JSON. Instances share nothing.
    """
    return cast("type[T]", _proxy(cast("type", cls)))


def instance_address(twin: Any) -> int:
    """The first argument with which native code calls a method of this instance of a `compiled` class."""
    return int(twin._instance._runtime.value)


def method_address(twin: Any, name: str) -> int:
    """Where a method of a `compiled` class lies. `native_wrapper` in the compiler says how it is called."""
    return ctypes.c_void_p.from_buffer(getattr(twin._instance._library, f"export_call_{name}")).value or 0
