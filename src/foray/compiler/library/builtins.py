"""Every built-in that compiles, under its Python name."""

# ruff: noqa: F401

from foray.compiler.library.buffers import ByteArray as bytearray
from foray.compiler.library.buffers import Bytes as bytes
from foray.compiler.library.buffers import MemoryView as memoryview
from foray.compiler.library.callables import id
from foray.compiler.library.dicts import Dict as dict
from foray.compiler.library.formatting import bin, format, hex, oct
from foray.compiler.library.generators import next
from foray.compiler.library.intrinsics import (
    callable,
    enumerate,
    getattr,
    hasattr,
    hash,
    isinstance,
    issubclass,
    iter,
    len,
    max,
    min,
    setattr,
    zip,
)
from foray.compiler.library.iterators import Range as range
from foray.compiler.library.iterators import filter, map, reversed
from foray.compiler.library.lists import List as list
from foray.compiler.library.numbers import abs_of as abs
from foray.compiler.library.numbers import divmod, pow, round
from foray.compiler.library.printing import input, print
from foray.compiler.library.printing import to_ascii as ascii
from foray.compiler.library.printing import to_repr as repr
from foray.compiler.library.reducing import all, any, sum
from foray.compiler.library.sequences import VarTuple as tuple
from foray.compiler.library.sets import FrozenSet as frozenset
from foray.compiler.library.sets import Set as set
from foray.compiler.library.slices import Slice as slice
from foray.compiler.library.sorting import sorted
from foray.compiler.library.strings import Str as str
from foray.compiler.library.strings import chr, ord
from foray.compiler.library.sys import exit
from foray.compiler.library.sys import exit as quit
