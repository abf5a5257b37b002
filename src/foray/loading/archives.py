"""Reading a bot that came as a zip or a tar file. Nothing is unpacked to the disk, so no name in it can do harm."""

import lzma
import stat
import struct
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BytesIO
from itertools import islice
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from foray.files import MIB
from foray.sandbox.folders import MAX_NAMES, ListedFolder
from foray.sandbox.side import LoadError

MAX_ARCHIVE_BYTES = 256 * MIB
UTF8_FLAG = 0x800
DAMAGE = (
    *(BadZipFile, tarfile.TarError, lzma.LZMAError, zlib.error, struct.error),
    *(EOFError, LookupError, OSError, OverflowError, RuntimeError, ValueError),
)


def zip_folder(data: bytes) -> ListedFolder:
    with _unpacking():
        archive = ZipFile(BytesIO(data))
    _check_count(len(archive.infolist()))
    files = (each for each in archive.infolist() if not stat.S_ISLNK(each.external_attr >> 16))
    return ListedFolder({name: partial(_unzip, archive, each) for each in files if (name := _name(_spelt(each)))})


def tar_folder(data: bytes) -> ListedFolder:
    with _unpacking():
        # A compressed tar file can only be read from its start, so it is unpacked once, into memory.
        with tarfile.open(fileobj=BytesIO(data)) as packed:
            assert packed.fileobj is not None
            packed.fileobj.seek(0)
            data = packed.fileobj.read(MAX_ARCHIVE_BYTES + 1)
        if len(data) > MAX_ARCHIVE_BYTES:
            raise LoadError(f"it unpacks to more than {MAX_ARCHIVE_BYTES // MIB} MiB")
        archive = tarfile.TarFile(fileobj=BytesIO(data), encoding="utf-8")
        members = list(islice(archive, MAX_NAMES + 1))
    _check_count(len(members))
    # tar keeps the second name of a file as a hard link to the first.
    files = (each for each in members if each.isfile() or each.islnk())
    return ListedFolder({name: partial(_untar, archive, each) for each in files if (name := _name(each.name))})


def _unzip(archive: ZipFile, member: ZipInfo, size: int) -> bytes:
    # With the other methods, zipfile unpacks all that there is, however little is asked for.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise LoadError("it is not compressed in the usual way, with deflate")
    if member.flag_bits & 1:
        raise LoadError("it needs a password")
    with _unpacking(), archive.open(member) as file:
        return file.read(size)


def _untar(archive: tarfile.TarFile, member: tarfile.TarInfo, size: int) -> bytes:
    with _unpacking():
        file = archive.extractfile(member)
        return b"" if file is None else file.read(size)


def _spelt(member: ZipInfo) -> str:
    """Many zip programs write a name in UTF-8 without marking it so, and zipfile then reads it as cp437."""
    if not member.flag_bits & UTF8_FLAG:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _name(written: str) -> str:
    """A member's path in its plainest form. It is empty for a folder, and for a path that climbs."""
    written = written.replace("\\", "/")
    parts = [part for part in written.split("/") if part not in ("", ".")]
    return "" if written.endswith("/") or ".." in parts else "/".join(parts)


def _check_count(count: int) -> None:
    if count > MAX_NAMES:
        raise LoadError(f"it holds more than {MAX_NAMES:,} files")


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise LoadError(f"cannot be unpacked: {str(error).partition(chr(10))[0].rstrip(':'):.200}") from None
