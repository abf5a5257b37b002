"""A typed-Python blob's twin: a second build of its source, with the exports that the blob itself must not have.

The twin names exceptions, offers legal moves, decodes states and records the lines that ran. It only advises: every
finding rests on what the blob itself answers.
"""

import hashlib
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from foray.arcade.blob import Blob
from foray.arcade.compiled.config import COMMITMENT_TAG
from foray.arcade.instance import CallFailed
from foray.arcade.judge import Judge, Mode
from foray.arcade.marking import Line, marked
from foray.arcade.text import decoded, read_text
from foray.artifacts.cache import Artifact, announce, built_once
from foray.errors import ForayError
from foray.files import MIB, blaming
from foray.sandbox.cpython.sources import Sources, gather
from foray.sandbox.side import LoadError
from foray.sandbox.traps import ERROR_MARK

MAX_SOURCE_FILE_BYTES = 64 * MIB
TEXT_BYTES = MIB // 4
FUEL_FACTOR = 8
"""Marks cost fuel, and the twin must get as far as the blob did."""
PLACE = re.compile(r"^(\w+ at )(.+?):(\d+)")


@dataclass(frozen=True, slots=True)
class SourceFile:
    """What `foray arcade build` keeps beside a blob: the source that gave the blob with this hash."""

    sha256: str
    sources: Sources


def source_path(blob_path: Path) -> Path:
    return blob_path.with_name(f"{blob_path.name}.source")


class Twin:
    """With no `sources`, it is the twin of Foray's own blob. It is compiled when it is first needed."""

    def __init__(self, original: Blob, sources: Sources | None) -> None:
        self.sources = sources
        self._marked = None if sources is None else marked(sources)
        self._limits = replace(original.limits, fuel=FUEL_FACTOR * original.limits.fuel, blob_bytes=sys.maxsize)

    @cached_property
    def blob(self) -> Blob:
        digest = hashlib.sha256(ascii((self._marked, sys.version_info[:2])).encode()).hexdigest()
        name = f"twin-{digest[:32]}.wasm"

        def build() -> Artifact:
            from foray.arcade.build import build_twin

            announce("a copy of the blob that can describe its states")
            sources, marks = (self._marked.sources, len(self._marked.lines)) if self._marked else (None, 0)
            try:
                module, files = build_twin(sources, marks, describes=True)
            except LoadError:
                # Some values have no `repr` when compiled.
                module, files = build_twin(sources, marks, describes=False)
            return Artifact(module, [*files, Path(__file__)])

        try:
            return Blob(built_once(name, build, LoadError), self._limits)
        except LoadError:
            raise self._refusal() from None

    @cached_property
    def judge(self) -> Judge:
        """Its one instance remembers the lines that have run."""
        return Judge(self.blob, Mode.BROWSER, self.explain)

    def explain(self, again: Callable[[Judge], object]) -> str | None:
        """The exception that some calls raise, as `IndexError at game.py:31: message`."""
        judge = Judge(self.blob, Mode.BROWSER)
        judge.meter.log = b""
        again(judge)
        log = judge.meter.log
        if ERROR_MARK not in log:
            return None
        return PLACE.sub(self._original_place, log.rpartition(ERROR_MARK)[2].decode(errors="replace"))

    def describe(self, seats: int, state: bytes) -> str | None:
        """The game's `repr`, if the state is a valid one."""
        with self.judge.parse(seats, state) as parsed:
            text = parsed.ask_helper("foray_describe", TEXT_BYTES).value
        return None if text is None else text.decode(errors="replace")

    def unreached(self) -> list[Line] | None:
        """The lines that `judge` has not run. It is None if they are not known."""
        if self._marked is None:
            return None
        lines = self._marked.lines
        instance = self.judge.instance()
        reached = instance if isinstance(instance, CallFailed) else instance.output("foray_reached", len(lines) + 1)
        if isinstance(reached, CallFailed):
            return None
        return sorted({line for line, has_run in zip(lines, reached[1], strict=False) if not has_run})

    def _original_place(self, place: re.Match[str]) -> str:
        number = int(place[3])
        return f"{place[1]}{place[2]}:{self._marked.original_line(place[2], number) if self._marked else number}"

    def _refusal(self) -> ForayError:
        """What the compiler says of the source as its author wrote it, with no marks in the lines that it quotes."""
        from foray.arcade.build import build_twin

        build_twin(self.sources, 0, describes=False)
        return ForayError("the game does not compile once its lines are marked; remove the blob's .source file")


def find_twin(blob: Blob, path: Path | None = None, source: Path | None = None) -> Twin | None:
    """The twin from a `source` that is named, or from the one beside the blob's `path`, or that of Foray's own blob."""
    if source is not None:
        from foray.arcade.build import build_sources

        if build_sources(sources := gather(source, imports_only=True)) != blob.wasm:
            raise ForayError(f"{source} does not compile to this blob; run `foray arcade build` again")
        return Twin(blob, sources)
    if path is not None and (beside := source_path(path)).is_file():
        with blaming(beside):
            kept = _read_source_file(beside)
        if kept.sha256 == blob.sha256:
            return Twin(blob, kept.sources)
    if COMMITMENT_TAG in blob.wasm:
        from foray.arcade.build import foray_blob

        return Twin(blob, None) if blob.wasm == foray_blob() else None
    return None


def _read_source_file(path: Path) -> SourceFile:
    kept = decoded(read_text(path, MAX_SOURCE_FILE_BYTES), SourceFile, "the source that `foray arcade build` keeps")
    main = kept.sources.main
    # The files are written to a temporary folder under these names.
    if main not in kept.sources.files or re.search(r"[/\\:\0]", main) or not main.lower().endswith(".py"):
        raise ForayError(f"its main file, {main!r:.60}, is not one of its Python files")
    return kept
