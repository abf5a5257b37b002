"""Making one file of a bot, which reads as the same bot on another machine."""

from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from foray.errors import ForayError
from foray.files import blaming, read_file
from foray.loading.archives import MAX_ARCHIVE_BYTES
from foray.loading.bot_spec import BotSpec, is_folder
from foray.loading.main_file import MAIN_FILES
from foray.loading.reading import read_apart
from foray.sandbox.cpython.sources import Sources, encoding_of
from foray.sandbox.own_files import ARCHIVE_SUFFIXES


def pack(spec: BotSpec) -> tuple[str, bytes]:
    """The file's name and bytes. It holds only what the bot would get as an entry, and is the same every time."""
    place = spec.place
    with blaming(place):
        if not isinstance(place, Path):
            raise ForayError("a shipped bot cannot be handed in; name a file or a folder")
        if place.name.lower().endswith(ARCHIVE_SUFFIXES) and not spec.constants and not is_folder(place):
            return place.name, read_file(place, MAX_ARCHIVE_BYTES)
        (code,) = read_apart([spec], (), compile=False, jobs=1)
        if isinstance(code, ForayError):
            raise code
        if isinstance(code, bytes):
            return MAIN_FILES[1] if is_folder(place) else place.name, code
        if len(code.files) == 1 and not code.data:
            return code.main, _encoded(code.files[code.main])
        return f"{BotSpec(place).name}.zip", _zipped(code)


def _zipped(sources: Sources) -> bytes:
    files = {name: _encoded(text) for name, text in sources.files.items()} | sources.data
    if sources.main != MAIN_FILES[0]:
        if MAIN_FILES[0] in files:
            raise ForayError(
                f"a bot of several files starts at {MAIN_FILES[0]}, and this one uses that name for another"
            )
        # The file keeps its own name too, by which the others may import it.
        files[MAIN_FILES[0]] = files[sources.main]
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    return packed.getvalue()


def _encoded(text: str) -> bytes:
    return text.encode(encoding_of(text.encode("ascii", "replace")))
