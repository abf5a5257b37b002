"""Other machines to play the golden matches on: this one with a fresh cache, and emulated ones."""

import os
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

from foray.compiler import compile_c

ROOT = Path(__file__).parents[2]
DOWNLOADS = ROOT / "build" / "platforms"
PIP = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
WINDOWS_PYTHON = "3.12"
# Rust programs seed their hash tables from a library that Debian's Wine does not have yet. This stands in for it.
BCRYPT_PRIMITIVES = """
int DllMainCRTStartup(void) { return 1; }
__declspec(dllexport) int ProcessPrng(unsigned char *bytes, unsigned long long size) {
    while (size--) *bytes++ = __builtin_readcyclecounter() * 2654435761u >> 24;
    return 1;
}
"""


@dataclass(frozen=True)
class Machine:
    """A command that starts Python, and the environment to add for it."""

    python: list
    environment: dict

    def start(self, *arguments, cwd=ROOT):
        environment = os.environ | {name: str(value) for name, value in self.environment.items()}
        # Under Wine, Python starts only if its streams are all pipes.
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen([*self.python, *arguments], cwd=cwd, env=environment, **pipes)

    def run(self, *arguments, cwd=ROOT):
        """Return what the command prints."""
        with self.start(*arguments, cwd=cwd) as process:
            output, errors = process.communicate()
        assert process.returncode == 0, (output + errors).decode(errors="replace")
        return output.decode()

    def golden_files(self, modules, out):
        """Play the golden matches, and return the bytes of each record and replay."""
        self.run("-m", "tests.golden.matches", modules, out)
        return {file.name: file.read_bytes() for file in out.iterdir()}


def arm_linux(folder):
    """Debian's Python for arm64, under qemu."""
    system = DOWNLOADS / "arm64"
    if not system.exists():
        _unpack_debian("arm64", ["python3", "libstdc++6"], system)
    (python,) = system.glob("usr/bin/python3.[0-9][0-9]")
    # Python starts its children by its own name, so that name must be one that this machine can run.
    script = system / "usr/bin/emulated-python"
    script.write_text(f'#!/bin/sh\nexec qemu-aarch64-static -L "{system}" -0 "$0" "{python}" "$@"\n')
    script.chmod(0o755)
    platforms = [f"manylinux_2_{minor}_aarch64" for minor in range(17, 37)] + ["manylinux2014_aarch64"]
    packages = _install_foray(folder / "packages", platforms, python.name.removeprefix("python"))
    return Machine([script], {"PYTHONPATH": packages, "FORAY_CACHE": folder / "cache"})


def windows(folder):
    """conda-forge's Python for Windows, under Wine."""
    python = DOWNLOADS / "windows" / "python.exe"
    if not python.exists():
        create = ["micromamba", "create", "--yes", "--quiet", "--platform", "win-64", "--channel", "conda-forge"]
        subprocess.run([*create, "--prefix", python.parent, f"python={WINDOWS_PYTHON}"], check=True)
    packages = _install_foray(folder / "packages", ["win_amd64"], WINDOWS_PYTHON, "colorama")
    cache = {"FORAY_CACHE": folder / "cache"}
    Machine([sys.executable], cache).run("-m", "tests.golden.machines")
    # Wine 8's wbemprox crashes, and Python does without it. NumPy needs the real ucrtbase, which comes with Python.
    libraries = "mscoree,mshtml,wbemprox=;ucrtbase=n,b"
    wine = {"WINEPREFIX": DOWNLOADS / "wine", "WINEDEBUG": "-all", "WINEDLLOVERRIDES": libraries}
    Machine(["wine"], wine).run("winecfg", "-v", "win10")
    library = DOWNLOADS / "wine/drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        library.write_bytes(compile_c(BCRYPT_PRIMITIVES, "x86_64-windows"))
    return Machine(["wine", python], wine | cache | {"PYTHONPATH": packages})


def _unpack_debian(architecture, packages, system):
    """Download with a private state for apt, so that this machine's own packages are left alone."""
    work = system.with_suffix(".apt")
    for name in ("lists/partial", "archives/partial"):
        (work / name).mkdir(parents=True, exist_ok=True)
    (work / "status").touch()
    settings = dict.fromkeys(("APT::Architecture", "APT::Architectures"), architecture)
    settings |= {"Dir::State": work, "Dir::State::status": work / "status", "Dir::Cache": work}
    apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "--download-only", "--no-install-recommends", *packages], check=True)
    for package in work.glob("archives/*.deb"):
        subprocess.run(["dpkg", "-x", package, work / "root"], check=True)
    (work / "root").rename(system)
    shutil.rmtree(work)


def _install_foray(target, platforms, python_version, *others):
    """Install that platform's wheels. Only zig is this machine's, since it does not start under Wine."""
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    wheels = [need for need in needs if not need.startswith("ziglang")]
    options = ["--only-binary=:all:", f"--python-version={python_version}", *(f"--platform={tag}" for tag in platforms)]
    into = [*PIP, "--no-compile", "--target", target]
    subprocess.run([*into, *options, "--constraint", ROOT / "constraints.txt", *wheels, "pytest", *others], check=True)
    subprocess.run([*into, "--no-deps", "--no-build-isolation", ROOT], check=True)
    zig = distribution("ziglang")
    for name in {file.parts[0] for file in zig.files if file.parts[0].startswith("ziglang")}:
        (target / name).symlink_to(zig.locate_file(name))
    return target


def _cross_build_for_windows():
    """Put in the cache all that zig would have built on Windows."""
    from foray.artifacts import native
    from foray.artifacts.bots import reference_path
    from foray.artifacts.cache import cached
    from foray.formats.replay_reader import MovesReader
    from foray.game.playback import Playback
    from foray.match.compiled.loop import MatchLoop
    from foray.sandbox import gauge
    from foray.sandbox.system.compiled.system import System
    from foray.viewer.bundle import playback_path

    for cls in (MatchLoop, MovesReader, Playback, System):
        name = f"{cls.__name__.lower()}-x86_64-windows.dll"
        cached(name, lambda cls=cls: native.build_library(cls, "x86_64-windows"), name)
    cached("gauge-x86_64-windows.dll", lambda: native.build_c_library(gauge.SOURCE, "x86_64-windows"), "the gauge")
    for name in ("queen", "greedy-raider"):
        reference_path(name)
    playback_path()


if __name__ == "__main__":
    _cross_build_for_windows()
