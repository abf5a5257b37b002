"""Compiling a bot's gathered sources, once for each content."""

import hashlib
from pathlib import Path

from foray.artifacts.cache import PACKAGE, Artifact, cached
from foray.sandbox.cpython.sources import Sources
from foray.sandbox.guest import LoadError


def compile_sources(sources: Sources) -> bytes:
    """The module that `foray build` makes of these files. If they do not compile, that is a LoadError."""
    digest = hashlib.sha256(ascii(sources).encode())
    return cached(f"bot-{digest.hexdigest()[:24]}.wasm", lambda: _build(sources)).read_bytes()


def _build(sources: Sources) -> Artifact:
    from tempfile import TemporaryDirectory

    from foray.artifacts.controller_build import build_artifact
    from foray.compiler import BuildError

    # A copy, so that the compiler sees these files and no others.
    with TemporaryDirectory() as folder:
        for name, text in sources.files.items():
            file = Path(folder, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, "utf-8")
        try:
            artifact = build_artifact(Path(folder, sources.main), profile=False)
        except BuildError as error:
            raise LoadError(str(error)) from None
        except (RecursionError, MemoryError):
            raise LoadError(f"{sources.main}: it is too large, or nests too deeply, to compile") from None
    return Artifact(artifact.data, [source for source in artifact.sources if source.is_relative_to(PACKAGE)])
