"""Registration: the gate, and the `{"sha256", "z"}` document that carries a blob onto the chain."""

import base64
import zlib
from dataclasses import dataclass

from foray.arcade.blob import ArcadeLimits, Blob, sha256_of
from foray.arcade.judge import Judge
from foray.arcade.text import decoded
from foray.errors import ForayError

RAW_DEFLATE = -zlib.MAX_WBITS


@dataclass(frozen=True, slots=True)
class Packed:
    sha256: str
    z: str
    """Padded standard base64 of a raw deflate stream."""


def gate(blob: Blob) -> list[str]:
    """List the reasons for which registration would refuse a blob. It passes if there are none."""
    if blob.problems:
        return blob.problems
    failure = Judge(blob).lending_failure((0, b""))
    return [] if failure is None else [str(failure)]


def pack(blob: Blob) -> Packed:
    """The registration of a blob that passes the gate."""
    require_gate(blob)
    stream = zlib.compress(blob.wasm, zlib.Z_BEST_COMPRESSION, RAW_DEFLATE)
    return Packed(blob.sha256, base64.b64encode(stream).decode())


def read_packed(text: str) -> Packed:
    return decoded(text, Packed, 'JSON with "sha256" and "z"')


def unpack(packed: Packed, limits: ArcadeLimits | None = None) -> Blob:
    """The blob, if it passes the four checks of registration. The error names the first that it fails."""
    limits = limits or ArcadeLimits()
    try:
        stream = base64.b64decode(packed.z, validate=True)
    except ValueError as error:
        raise ForayError(f"z is not padded standard base64: {error}") from None
    wasm = _inflate(stream, limits.blob_bytes)
    if (digest := sha256_of(wasm)) != packed.sha256.lower():
        raise ForayError(f"the blob's sha256 is {digest}, and not the declared {packed.sha256:.80}")
    blob = Blob(wasm, limits)
    require_gate(blob)
    return blob


def _inflate(stream: bytes, limit: int) -> bytes:
    inflater = zlib.decompressobj(RAW_DEFLATE)
    try:
        wasm = inflater.decompress(stream, limit + 1)
    except zlib.error as error:
        raise ForayError(f"z is not a raw deflate stream: {error}") from None
    if len(wasm) > limit:
        raise ForayError(f"z decompresses to more than the limit of {limit:,} bytes")
    if not inflater.eof:
        raise ForayError("z is cut short: its deflate stream does not end")
    if inflater.unused_data:
        raise ForayError("z has trailing bytes after its deflate stream")
    return wasm


def require_gate(blob: Blob) -> None:
    if reasons := gate(blob):
        raise ForayError(f"the gate refuses the blob: {'; '.join(reasons)}")
