"""The `foray.typed.host` module."""

from foray.compiler.library import buffers
from foray.compiler.library.intrinsics import embedded_files, fuel_left, load_word

__all__ = ["data", "fuel_left"]


def data(name: str) -> bytes:
    """back/embedding.py describes how the files lie in memory."""
    wanted = "/".join([part for part in name.split("/") if part not in ("", ".")]).encode()
    at = embedded_files()
    while load_word(at) > 0 and not name.startswith("/"):
        name_size, size = load_word(at), load_word(at + 8)
        if name_size == len(wanted) and bytes(buffers.view_at(at + 16, name_size)) == wanted:
            return bytes(buffers.view_at(at + 16 + name_size, size))
        at += 16 + name_size + size
    raise FileNotFoundError(f"the bot has no file {name!r}")
