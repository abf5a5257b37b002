"""A contest's folder: its settings, its secrets, its uploads, and its database unless that is PostgreSQL."""

import hashlib
import logging
import os
import secrets
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import Lock

import tomlkit

from foray.errors import ForayError
from foray.files import blaming, draft_beside, unwritable
from foray.formats.toml import convert, read_text, read_toml
from foray.server.settings import Settings, parse_settings

FIRST_SETTINGS = Path(__file__).with_name("contest.toml")
FIRST_ADDRESS = "http://127.0.0.1:8000"
PRIVATE_FOLDER = 0o700
PRIVATE_FILE = 0o600

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class Secrets:
    signing_key: str
    """It signs sessions and cookies."""


class ContestFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.settings_file = self.path / "contest.toml"
        self.secrets_file = self.path / "secrets.toml"
        self.database_file = self.path / "contest.sqlite"
        self.uploads = self.path / "uploads"
        self._address_file = self.path / "address.txt"
        self._read: tuple[object, Settings] | None = None
        self._changing = Lock()
        self.settings_problem = ""
        """Why the settings in force are not those of the file, as it was last read."""

    def make(self) -> None:
        """Add whatever the folder lacks. A folder that holds something else than a contest is refused."""
        with unwritable(self.path):
            self.path.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
            if not self.settings_file.exists():
                # One look, since another command may be making the same folder.
                names = [name for name in os.listdir(self.path) if not name.startswith(".")]  # noqa: PTH208
                if names and self.settings_file.name not in names:
                    raise ForayError(f"{self.path} holds other files and no contest.toml; name a new or empty folder")
                write_durably(self.settings_file, FIRST_SETTINGS.read_bytes(), replace=False)
            if not self.secrets_file.exists():
                text = f'signing_key = "{secrets.token_urlsafe(48)}"\n'
                write_durably(self.secrets_file, text.encode(), replace=False)
                with suppress(OSError):  # The folder may be a mount that belongs to somebody else.
                    self.path.chmod(PRIVATE_FOLDER)
            self.uploads.mkdir(PRIVATE_FOLDER, exist_ok=True)
            # SQLite gives its other files the mode of this one.
            if not self.settings.server.database and not self.database_file.exists():
                self.database_file.touch(PRIVATE_FILE)

    @cached_property
    def secrets(self) -> Secrets:
        with blaming(self.secrets_file):
            return convert(read_toml(self.secrets_file), Secrets)

    @property
    def settings(self) -> Settings:
        """The settings as the file has them now. If an edit spoils the file, the last good ones stay in force."""
        stamp: object = None
        with suppress(OSError):
            status = self.settings_file.stat()
            stamp = status.st_ino, status.st_mtime_ns, status.st_size
        if self._read is None or self._read[0] != stamp:
            try:
                with blaming(self.settings_file):
                    text = read_text(self.settings_file)
                    # An editor empties a file before it writes it, and on a full disk it gets no further.
                    if not text and self._read is not None:
                        raise ForayError("it is empty")
                    self._read, self.settings_problem = (stamp, parse_settings(text)), ""
            except ForayError as error:
                if self._read is None:
                    raise
                self.settings_problem = f"{error}. The settings stay as they were."
                log.warning("%s", self.settings_problem)
                self._read = stamp, self._read[1]
        return self._read[1]

    @property
    def address(self) -> str:
        """Where people reach the contest: its `url`, or else the address at which it was last served."""
        with suppress(OSError):
            return self.settings.server.url.rstrip("/") or self._address_file.read_text("utf-8").strip()
        return FIRST_ADDRESS

    def note_address(self, address: str) -> None:
        with suppress(OSError):  # A full disk must not keep the server from starting.
            write_durably(self._address_file, address.encode())

    def change_settings(self, **values: object) -> None:
        """Set some keys in the file, and keep its comments. None removes a key, and a dict sets keys of a table."""
        with self._changing, blaming(self.settings_file.name):
            text = read_text(self.settings_file)
            parse_settings(text)
            document = tomlkit.parse(text)
            for key, value in values.items():
                if value is None:
                    document.pop(key, None)
                elif isinstance(value, dict):
                    document.setdefault(key, {}).update(value)
                else:
                    document[key] = value
            changed = parse_settings(text := document.as_string())
            write_durably(self.settings_file, text.encode())
            self._read = None, changed  # Two quick changes can leave a file with one size and time.

    @staticmethod
    def name_for(data: bytes, suffix: str) -> str:
        return f"{hashlib.sha256(suffix.encode() + b':' + data).hexdigest()}/bot{suffix}"

    def is_whole(self, name: str) -> bool:
        """Whether a stored file still has the bytes that it is named after."""
        path = self.uploads / name
        return path.is_file() and self.name_for(path.read_bytes(), path.name.removeprefix("bot")) == name

    def keep(self, data: bytes, suffix: str) -> str:
        """Store a bot's file for good, and give its path under `uploads`. A stored file never changes.

        It is named `bot` and lies in a folder of its own, so it can be read as an entry from where it is.
        """
        name = self.name_for(data, suffix)
        path = self.uploads / name
        if not path.exists():
            path.parent.mkdir(PRIVATE_FOLDER, exist_ok=True)
            write_durably(path, data)
            _sync_folder(self.uploads)
        return name


def write_durably(path: Path, data: bytes, *, replace: bool = True) -> None:
    """Write a private file, whole or not at all, so that it outlasts a power cut. Without `replace`, the first wins."""
    draft = draft_beside(path)
    try:
        draft.touch(PRIVATE_FILE, exist_ok=False)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if replace:
            draft.replace(path)
        else:
            with suppress(FileExistsError):
                path.hardlink_to(draft)
        _sync_folder(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def _sync_folder(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
