"""Bots in C and C++, which zig compiles."""

from pathlib import Path

from foray.languages.language import Language
from foray.languages.library import LIBRARY, SDK_FOLDER, write_sdk, write_sdk_sources
from foray.languages.zig_tool import STACK_BYTES, TARGET, run_zig
from foray.sandbox.folders import DiskFolder
from foray.sandbox.own_files import visible_files

C_SUFFIXES = (".c",)
CPP_SUFFIXES = (".cpp", ".cc", ".cxx")
COMPILE_FLAGS = ["-target", TARGET, "-O2", "-g0", "-Wall", "-UNDEBUG", f"-I{SDK_FOLDER}/include"]
# wasm's C++ library has no exceptions.
C_FLAGS, CPP_FLAGS = ["-std=gnu23"], ["-std=gnu++23", "-fno-exceptions"]
LINK_FLAGS = ["-target", TARGET, "-O2", "-mexec-model=reactor", f"-Wl,-z,stack-size={STACK_BYTES}"]


def build(source: Path, scratch: Path) -> bytes:
    """A file is compiled alone, and a folder with every source file in it."""
    folder, names = (
        (source, sorted(visible_files(DiskFolder(source)))) if source.is_dir() else (source.parent, [source.name])
    )
    sdk = write_sdk(folder, "include")
    objects: list[Path] = []
    has_cpp = False
    for name in names:
        if name.lower().endswith(C_SUFFIXES + CPP_SUFFIXES):
            is_cpp = name.lower().endswith(CPP_SUFFIXES)
            has_cpp |= is_cpp
            objects.append(scratch / f"{len(objects)}.o")
            driver = ["c++", *CPP_FLAGS] if is_cpp else ["cc", *C_FLAGS]
            # A name that starts with - or @ must not pass for an option.
            path = name if name[0].isalnum() else f"./{name}"
            run_zig([*driver, *COMPILE_FLAGS, "-c", path, "-o", objects[-1]], folder, scratch)
    module = scratch / "bot.wasm"
    link = ["c++" if has_cpp else "cc", *LINK_FLAGS, *objects, sdk / LIBRARY, "-o", module]
    run_zig(link, folder, scratch, f"the {'C++' if has_cpp else 'C'} library for wasm")
    return module.read_bytes()


def _write_headers(project: Path) -> None:
    write_sdk_sources(project, "include")


C = Language("c", "C", C_SUFFIXES, build, write_sdk=_write_headers)
CPP = Language("cpp", "C++", CPP_SUFFIXES, build, write_sdk=_write_headers)
