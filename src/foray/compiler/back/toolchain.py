"""Runs the C compiler and the linker that the ziglang package brings."""

import errno
import os
import re
import subprocess
import tempfile
from importlib.resources import files
from pathlib import Path

from foray.errors import ForayError

WASM = "wasm32-freestanding"
WASM_STACK_BYTES = 512 * 1024
# As clang says it, and as zig does.
DISK_FULL = re.compile(rb"No space left on device|NoSpaceLeft")

IDLE_PASSES = (
    "adce,aggressive-instcombine,bdce,called-value-propagation,constraint-elimination,correlated-propagation,"
    "div-rem-pairs,drop-unnecessary-assumes,float2int,globalopt,infer-alignment,libcalls-shrinkwrap,loop-deletion,"
    "loop-distribute,loop-idiom,loop-load-elim,loop-sink,loop-vectorize,mldst-motion,sccp,speculative-execution,"
    "vector-combine"
)
FLAGS = [
    *("-std=gnu23", "-O2", "-g0", "-nostdlib", "-ffreestanding", "-w"),
    # Overflow is checked where it matters, and a fused multiply-add would round unlike CPython.
    *("-fwrapv", "-ffp-contract=off", "-fno-math-errno", "-fno-stack-protector", "-fno-sanitize=all"),
    # These passes take a fifth of a build, and save neither fuel nor time.
    *("-mllvm", f"-opt-disable={IDLE_PASSES}", "-mllvm", "-disable-lsr", "-mllvm", "-disable-licm-promotion"),
    *("-mllvm", "-enable-gvn-memdep=false", "-mllvm", "-instcombine-negator-enabled=false"),
    # The optimiser stops where it would hand over to a linker's, since its second round finds next to nothing.
    *("-Xclang", "-flto=thin"),
]
WASM_FLAGS = [
    "-c",
    # The default processor emits encodings that the Arcade refuses.
    "-mcpu=mvp+bulk_memory+sign_ext+mutable_globals",
    *("-Xclang", "-disable-lifetime-markers", "-fno-vectorize", "-fno-slp-vectorize"),
    # The second round would have found a loop that differs in its first turn, as that of `sum` does.
    *("-mllvm", "-unroll-allow-loop-nests-peeling"),
    # A smaller module, for next to no fuel.
    *("-Xclang", "-fmerge-functions", "-mllvm", "-unroll-runtime=false"),
    *("-mllvm", "-pragma-unroll-threshold=400", "-mllvm", "-unroll-max-count=1"),
]
# With the stack first in memory, overflowing it traps instead of overwriting data.
WASM_LINK_FLAGS = ["--no-entry", "-s", "--compress-relocations", "--stack-first"]
NATIVE_FLAGS = [
    *("-s", "-shared", "-fPIC", "-fvisibility=hidden", "-fomit-frame-pointer"),
    # A cache may be shared between machines.
    "-mcpu=baseline",
    # The checks on every operation make small functions look large.
    *("-mllvm", "-inline-threshold=2500"),
]


def compile_c(text: str, target: str, stack_bytes: int = WASM_STACK_BYTES, heap_bytes: int = 0) -> bytes:
    """A wasm module, or a shared library for a zig target such as `x86_64-linux`.

    A module starts with `heap_bytes` for its heap, and grows its memory when it needs more.
    """
    if target == WASM:
        sizes = f"-zstack-size={stack_bytes}", f"--initial-heap={heap_bytes}"
        return _zig("program.o", compile_object(text, stack_bytes), "program.wasm", "wasm-ld", *WASM_LINK_FLAGS, *sizes)
    output = "program.dll" if "windows" in target else "program.so"
    without_libc = f"{target}-none" if target.endswith("linux") else target
    return _zig("program.c", text.encode(), output, "cc", "-target", without_libc, *FLAGS, *NATIVE_FLAGS)


def compile_object(text: str, stack_bytes: int = 0) -> bytes:
    """A wasm object file. Another toolchain that links it chooses the stack's size itself."""
    flags = *FLAGS, *WASM_FLAGS, f"-DSTACK_BYTES={stack_bytes}"
    return _zig("program.c", text.encode(), "program.o", "cc", "-target", WASM, *flags)


def _zig(name: str, data: bytes, output: str, *arguments: str) -> bytes:
    """What zig makes of a file. Fixed names in a folder of their own keep that the same wherever it is built."""
    with tempfile.TemporaryDirectory(prefix="foray-") as folder:
        Path(folder, name).write_bytes(data)
        environment = os.environ | {"ZIG_GLOBAL_CACHE_DIR": folder, "ZIG_LOCAL_CACHE_DIR": folder}
        command = [str(files("ziglang") / "zig"), *arguments, name, "-o", output]
        run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
        if run.returncode and DISK_FULL.search(run.stderr):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), tempfile.gettempdir())
        if run.returncode:
            raise ForayError(f"the C compiler failed:\n{run.stderr.decode(errors='replace')[:4000]}")
        return Path(folder, output).read_bytes()
