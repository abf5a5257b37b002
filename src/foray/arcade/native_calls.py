"""The way from Python into a native BlobCaller."""

import ctypes
from collections.abc import Callable
from functools import partial

from foray.arcade.compiled.blob_caller import BlobCaller
from foray.artifacts.native import instance_address, method_address

_INT = (ctypes.c_int64,)
_BUFFER = (ctypes.c_char_p, ctypes.c_int64)


class NativeCalls:
    """The methods of a `compiled` BlobCaller, without its conversions, which take longer than most calls of a blob.

    Each takes the address of two words for its result, and then its arguments, with a length after each buffer. It
    says whether it had the memory to finish. It keeps the GIL, so threads can share a blob.
    """

    def __init__(self, caller: BlobCaller) -> None:
        self._caller = caller
        self.start = self._method("start", _INT * 3)
        self.lend = self._method("lend", _INT * 2 + _BUFFER)
        self.give_back = self._method("give_back", _INT * 3)
        self.parse = self._method("parse", _INT * 2 + _BUFFER)
        self.query = self._method("query", _INT * 2 + _BUFFER)
        self.output = self._method("output", _INT * 4 + _BUFFER * 2)
        self.region = self._method("region", _INT * 2)
        self.memory = self._method("memory", _INT)

    def _method(self, name: str, kinds: tuple[type, ...]) -> Callable[..., bool]:
        prototype = ctypes.PYFUNCTYPE(ctypes.c_bool, *_INT * 2, *kinds)
        return partial(prototype(method_address(self._caller, name)), instance_address(self._caller))
