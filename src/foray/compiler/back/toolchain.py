"""Runs the C compiler that the ziglang package brings."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from foray.errors import ForayError

WASM = "wasm32-freestanding"
WASM_STACK_BYTES = 512 * 1024

FLAGS = [
    *("-std=gnu23", "-O2", "-g0", "-s", "-nostdlib", "-ffreestanding", "-w"),
    # Overflow is checked where it matters, and a fused multiply-add would round unlike CPython.
    *("-fwrapv", "-ffp-contract=off", "-fno-math-errno", "-fno-stack-protector", "-fno-sanitize=all"),
]
WASM_FLAGS = [
    # The default processor emits encodings that the Arcade refuses.
    "-mcpu=mvp+bulk_memory+sign_ext+mutable_globals",
    f"-DSTACK_BYTES={WASM_STACK_BYTES}",
    *("-Wl,--no-entry", f"-Wl,-z,stack-size={WASM_STACK_BYTES}"),
]
# The baseline processor, since a cache may be shared between machines.
NATIVE_FLAGS = ["-mcpu=baseline", "-shared", "-fPIC", "-fvisibility=hidden", "-fno-stack-check", "-fomit-frame-pointer"]


def compile_c(text: str, target: str) -> bytes:
    """A wasm module, or a shared library for a zig target such as `x86_64-linux`."""
    flags = WASM_FLAGS if target == WASM else NATIVE_FLAGS
    suffix = ".wasm" if target == WASM else ".dll" if "windows" in target else ".dylib" if "macos" in target else ".so"
    triple = f"{target}-none" if target.endswith("linux") else target
    with tempfile.TemporaryDirectory(prefix="foray-") as folder:
        # Fixed names in a folder of their own keep the output the same wherever it is built.
        Path(folder, "program.c").write_text(text, "utf-8")
        command = ["-m", "ziglang", "cc", "-target", triple, *FLAGS, *flags, "program.c", "-o", f"program{suffix}"]
        environment = os.environ | {"ZIG_GLOBAL_CACHE_DIR": folder, "ZIG_LOCAL_CACHE_DIR": folder}
        run = subprocess.run([sys.executable, *command], cwd=folder, env=environment, capture_output=True, check=False)
        if run.returncode:
            raise ForayError(f"the C compiler failed:\n{run.stderr.decode(errors='replace')[:4000]}")
        return Path(folder, f"program{suffix}").read_bytes()
