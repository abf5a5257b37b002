"""Compiling a user's Python. That happens in a limited child, so that a file that stalls the compiler fails alone."""

import errno
import gc
import hashlib
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from threading import Event

from foray.artifacts.cache import PACKAGE, Artifact, announce, built_once
from foray.children.messages import Allowance, CrashError
from foray.children.parent import CallFailedError, call_in_child
from foray.errors import ForayError, MachineError
from foray.files import MIB
from foray.sandbox.cpython.inside.barring import REFUSAL
from foray.sandbox.cpython.sources import Sources, encoding_of
from foray.sandbox.side import LoadError

MAX_BUILD_SECONDS = 120
MAX_BUILD_BYTES = 2048 * MIB
# A line of the program that the C compiler quotes can hold any words that the bot's author likes.
QUOTED_LINE = re.compile(r"^ *\d* \| .*", re.MULTILINE)


def compile_sources(sources: Sources, stop: Event | None = None) -> bytes:
    """As `build_module`, but each version of a bot is compiled only once, even if it does not compile."""
    # Which files parse depends on the version of Python.
    digest = hashlib.sha256(
        ascii((sources.digest(), sys.version_info[:2], MAX_BUILD_SECONDS, MAX_BUILD_BYTES)).encode()
    )
    name = f"bot-{digest.hexdigest()[:32]}.wasm"

    def build() -> Artifact:
        announce(f"{sources.main!r:.100}")
        return build_in_child(partial(_build_bot, profile=False, data=sources.data), sources, stop)

    return built_once(name, build, LoadError)


def build_module(sources: Sources, *, profile: bool = False) -> bytes:
    """Compile a bot to a wasm module. If it does not compile, that is a LoadError."""
    return build_in_child(partial(_build_bot, profile=profile, data=sources.data), sources).data


def build_in_child(build: Callable[[Path], Artifact], sources: Sources, stop: Event | None = None) -> Artifact:
    """Call `build` with the main file of a copy of the sources, so that it sees these files and no others."""
    allowance = Allowance("compiling it", MAX_BUILD_SECONDS, MAX_BUILD_BYTES)
    try:
        return call_in_child(_build_copy, build, sources, allowance=allowance, stop=stop, scratch=True)
    except CallFailedError as error:
        raise LoadError(f"{sources.main}: {error}") from None


def _build_bot(path: Path, profile: bool, data: dict[str, bytes]) -> Artifact:
    from foray.artifacts.bot_build import build_artifact

    return build_artifact(path, profile, data)


def _build_copy(build: Callable[[Path], Artifact], sources: Sources) -> Artifact:
    from foray.compiler import BuildError

    # This child ends with the build, so looking for garbage would only take time.
    gc.disable()
    # The parent removes all of this child's temporary files.
    folder = Path(mkdtemp())
    for name, text in sources.files.items():
        if name == sources.main or all(part.isidentifier() for part in name.removesuffix(".py").split("/")):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding_of(text.encode()), "backslashreplace")
    try:
        module, files = build(folder / sources.main)
    except BuildError as error:
        raise LoadError(str(error)) from None
    except MachineError:
        raise
    except OSError as error:
        # The bot chooses the names of the files that are looked for.
        if error.errno == errno.ENAMETOOLONG:
            raise LoadError(f"{sources.main}: it imports a name that is too long to be a file's") from None
        raise
    except ForayError as error:
        # The C compiler says why it fails, unless it was killed.
        said = str(error).partition("\n")[2].strip()
        if not said:
            raise MachineError("the C compiler was killed") from None
        raise CrashError(QUOTED_LINE.sub("", said)) from None
    if sources.is_barred_from_shipped_bots and any(file.is_relative_to(PACKAGE / "bots") for file in files):
        raise LoadError(REFUSAL)
    return Artifact(module, [file for file in files if file.is_relative_to(PACKAGE)])
