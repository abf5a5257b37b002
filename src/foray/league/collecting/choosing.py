"""Making one bot of the files that somebody handed in: the latest of each, under the names that they meant."""

import re
from pathlib import PurePosixPath

from foray.files import MIB
from foray.league.collecting.exports import BOT_SUFFIXES, Upload
from foray.league.file_names import DEVICE_ON_WINDOWS
from foray.loading.main_file import MAIN_FILES
from foray.sandbox.cpython.sources import MAX_FILES
from foray.sandbox.folders import MAX_PATH_BYTES
from foray.sandbox.own_files import ARCHIVE_SUFFIXES
from foray.sandbox.side import LoadError

MAX_BYTES = 64 * MIB
"""What is kept of one author's files. The largest bot that can load is smaller."""
# Canvas adds -1 or a UUID to a name that it has had before, and a browser adds (1).
REPEAT = re.compile(
    r"(?<=.)(?:-\d{1,3}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[ +_]?\(\d{1,3}\)){1,4}(?=\.[^/]*$)"
)
NOT_ON_EVERY_DISK = re.compile(r'[\x00-\x1f<>:"|?*\\\ud800-\udfff]|[. ](/|$)')
ENTRY_POINT = re.compile(
    rb"^(?:\xef\xbb\xbf)?(?:def[ \t]+tick\b|tick[ \t]*=|from\b.{,200}\bimport\b.{,200}\btick\b)", re.M
)


def chosen_files(uploads: list[Upload], notes: list[str]) -> tuple[dict[str, bytes], str]:
    """The files to keep, and the path of the bot among them, which is empty for their whole folder.

    Each choice that the organiser may want to check is added to `notes`.
    """
    read = _read(uploads, notes)
    source = b"\n".join(data for upload, data in read if upload.path.endswith(".py"))
    files: dict[str, bytes] = {}
    numbers: dict[str, int] = {}
    meant = [(_meant(upload.path, source), upload, data) for upload, data in read]
    for path, upload, data in sorted(meant, key=lambda each: (each[1].number, *_repeats(each[1].path))):
        if path in files:
            notes.append(f"{upload.path} replaces an earlier {path}")
        files[path], numbers[path] = data, upload.number
    return files, _main(files, numbers, notes)


def _read(uploads: list[Upload], notes: list[str]) -> list[tuple[Upload, bytes]]:
    """Code is read first, so that it is something else that is left out if there is too much."""

    def urgency(upload: Upload) -> tuple[bool, bool, int, int]:
        name = upload.path.lower()
        return not name.endswith(BOT_SUFFIXES), not name.endswith(".py"), name.count("/"), -upload.number

    read: list[tuple[Upload, bytes]] = []
    room = MAX_BYTES
    for index, upload in enumerate(sorted(uploads, key=urgency)):
        try:
            _check_name(upload.path)
            data = upload.read(room)
        except LoadError as error:
            notes.append(f"{upload.path:.100} is left out: {error}")
            data = None
        if index == MAX_FILES or (data is not None and len(data) > room):
            limits = f"{MAX_FILES:,} files and {MAX_BYTES // MIB} MiB"
            notes.append(
                f"only {limits} are kept, which leaves out {len(uploads) - index:,}, from {upload.path:.100} on"
            )
            break
        if data is not None:
            read.append((upload, data))
            room -= len(data)
    return read


def _check_name(path: str) -> None:
    is_device = any(DEVICE_ON_WINDOWS.fullmatch(part.partition(".")[0]) for part in path.split("/"))
    if is_device or NOT_ON_EVERY_DISK.search(path) or len(path.encode()) > MAX_PATH_BYTES:
        raise LoadError("not every system can have a file of that name")


def _meant(path: str, source: bytes) -> str:
    """Only a file that was uploaded by itself gets another name, and not if it is data that the code asks for."""
    meant = path if "/" in path else REPEAT.sub("", path, count=1)
    return meant if meant == path or path.lower().endswith(BOT_SUFFIXES) or path.encode() not in source else path


def _repeats(path: str) -> list[int]:
    added = REPEAT.search(path)
    return list(map(int, re.findall(r"\d+", added[0]))) if added else []


def _main(files: dict[str, bytes], numbers: dict[str, int], notes: list[str]) -> str:
    """The latest file that can be a bot is chosen. If none is the latest, the usual rules for a folder decide."""
    tops = [path for path in files if "/" not in path]
    candidates = [path for path in tops if path.lower().endswith((".wasm", *ARCHIVE_SUFFIXES))]
    if MAIN_FILES[0] in files:
        candidates.append(MAIN_FILES[0])
    elif any(PurePosixPath(path).name in MAIN_FILES for path in files if "/" in path):
        return ""
    else:
        python = [path for path in tops if path.lower().endswith((".py", ".py.txt"))]
        playing = [path for path in python if ENTRY_POINT.search(files[path]) and not path.startswith("test_")]
        candidates += playing or (python if len(python) == 1 and not candidates else [])
    if MAIN_FILES[0] in files:
        # A bot.wasm beside it was built from it, and an archive that is no later is its data or a copy.
        candidates = [path for path in candidates if not path.lower().endswith(".wasm")]
    last = max((numbers[path] for path in candidates), default=0)
    latest = [path for path in candidates if numbers[path] == last]
    if len(latest) != 1:
        return ""
    (main,) = latest
    if len(candidates) > 1:
        notes.append(f"{main} plays, as the latest of {', '.join(sorted(candidates))}")
    if main.lower().endswith((".wasm", *ARCHIVE_SUFFIXES)):
        return main
    if main != MAIN_FILES[0]:
        files[MAIN_FILES[0]] = files.pop(main)
        notes.append(f"{main} is now {MAIN_FILES[0]}")
    return ""
