"""Compiling a bot's gathered sources, once for each content.

It has a process of its own, so that a bot that stalls or crashes the compiler fails alone.
"""

import hashlib
import pickle
import sys
from io import BytesIO
from pathlib import Path

from foray.artifacts.cache import PACKAGE, Artifact, cached
from foray.errors import ForayError
from foray.sandbox.cpython.sources import Sources
from foray.sandbox.side import LoadError

MAX_BUILD_SECONDS = 300


def compile_sources(sources: Sources) -> bytes:
    """The module that `foray build` makes of these files. If they do not compile, that is a LoadError."""
    digest = hashlib.sha256(ascii(sources).encode())
    return cached(f"bot-{digest.hexdigest()[:24]}.wasm", lambda: _build(sources)).read_bytes()


def _build(sources: Sources) -> Artifact:
    import subprocess
    from tempfile import TemporaryDirectory
    from tokenize import detect_encoding

    # A copy, so that the compiler sees these files and no others.
    with TemporaryDirectory() as folder:
        for name, text in sources.files.items():
            file = Path(folder, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            encoding, _ = detect_encoding(BytesIO(text.encode(errors="replace")).readline)
            file.write_text(text, encoding, "backslashreplace")
        command = [sys.executable, "-P", "-m", __name__, str(Path(folder, sources.main))]
        try:
            done = subprocess.run(command, capture_output=True, timeout=MAX_BUILD_SECONDS)
        except subprocess.TimeoutExpired:
            raise LoadError(f"{sources.main}: compiling takes more than {MAX_BUILD_SECONDS} seconds") from None
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise LoadError(f"{sources.main}: it stops the compiler: {last_words}")
    built: Artifact | LoadError | OSError = pickle.loads(done.stdout)
    if isinstance(built, Exception):
        raise built
    return built


def _main(path: Path) -> None:
    """Write the artifact, or why there is none, to standard output."""
    from foray.artifacts.bot_build import build_artifact

    built: Artifact | LoadError | OSError
    try:
        module, sources = build_artifact(path, profile=False)
        built = Artifact(module, [source for source in sources if source.is_relative_to(PACKAGE)])
    except ForayError as error:
        built = LoadError(str(error))
    except OSError as error:
        built = error  # The machine's fault, for which no bot must forfeit.
    pickle.dump(built, sys.stdout.buffer)


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
