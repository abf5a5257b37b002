"""The SDK as a static wasm library, and the files that let other languages call it."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from foray.artifacts.cache import Artifact, cached
from foray.errors import ForayError
from foray.files import MIB, blaming, write_changed
from foray.languages.zig_tool import run_zig
from foray.sandbox.folders import DiskFolder
from foray.sandbox.own_files import visible_files

HERE = Path(__file__).parent
KIT = HERE / "kit"
LIBRARY = "lib/libforay.a"
FILES_MEMBER = "files.o"
SDK_FOLDER = ".foray"
"""Where a project has its copy of the SDK. Each build writes it afresh, so a project names nothing outside itself."""
DATA_FOLDER = "data"


def sdk_sources() -> dict[str, bytes]:
    """The headers, the crate and the Zig module, by their paths."""
    from foray.languages.bindings import c_header, rust_raw, zig_module

    paths = sorted(path for path in KIT.glob("*/**/*") if path.is_file())
    sources = {path.relative_to(KIT).as_posix(): path.read_bytes() for path in paths}
    for name, generator in (("include/foray.h", c_header), ("zig/foray.zig", zig_module)):
        sources[name] = sources[name].replace(b"$declarations", generator.declarations().encode())
    return sources | {"rust/src/raw.rs": rust_raw.raw_module().encode()}


def library(data: Mapping[str, bytes] = {}) -> bytes:
    """The archive that a bot links with. `data` is what `foray_data` can read."""
    plain = cached("libforay.a", build_library, "the SDK's library").read_bytes()
    if not data:
        return plain
    from foray.artifacts.linked import files_object

    return _archive({FILES_MEMBER: files_object(data)}, plain)


def build_library(stress: bool = False) -> Artifact:
    """With `stress`, for tests, the library collects garbage as often as it can and spoils what it frees."""
    from foray.artifacts.linked import build_object, files_object
    from foray.languages.bindings.glue import library_source

    entry = KIT / "entry.c"
    code, sources = build_object(library_source(), entry.read_text("utf-8"), stress)
    archive = _archive({"foray.o": code, FILES_MEMBER: files_object({})})
    return Artifact(archive, [*sources, entry, Path(__file__), *HERE.glob("bindings/*.py")])


def write_sdk_sources(project: Path, *parts: str) -> Path:
    """Put these folders of the SDK's sources into a project, and return the path of its copy of the SDK."""
    sources = {name: text for name, text in sdk_sources().items() if name.partition("/")[0] in parts}
    write_changed(project / SDK_FOLDER, sources | {".gitignore": b"*\n"})
    return project / SDK_FOLDER


def write_sdk(project: Path, *parts: str) -> Path:
    """As `write_sdk_sources`, with a library that holds the project's data."""
    write_changed(project / SDK_FOLDER, {LIBRARY: library(_data_of(project))})
    return write_sdk_sources(project, *parts)


def _data_of(project: Path) -> dict[str, bytes]:
    from foray.sandbox.cpython.sources import MAX_DATA_BYTES

    if not (project / DATA_FOLDER).is_dir():
        return {}
    folder, room, data = DiskFolder(project / DATA_FOLDER), MAX_DATA_BYTES, {}
    for name in sorted(visible_files(folder)):
        with blaming(f"{DATA_FOLDER}/{name}"):
            data[name] = folder.read(name, room)
            room -= len(data[name])
            if room < 0:
                raise ForayError(f"with this file, the bot's data comes to more than {MAX_DATA_BYTES // MIB} MiB")
    return data


def _archive(members: dict[str, bytes], start: bytes = b"!<arch>\n") -> bytes:
    """An archive with these objects added, each in the place of any of its name."""
    with TemporaryDirectory(prefix="foray-") as name:
        folder = Path(name)
        for member, content in (members | {"all.a": start}).items():
            (folder / member).write_bytes(content)
        run_zig(["ar", "--format=gnu", "rcsD", "all.a", *members], folder, folder)
        return (folder / "all.a").read_bytes()
