"""The kinds of system call."""

from enum import IntEnum


class Call(IntEnum):
    """What the host does for an import. Imports that are answered alike share a kind."""

    # WASI
    NOTHING = 0
    EMPTY_LIST = 1
    UNSUPPORTED = 2
    NO_FOLDER = 3
    STREAM_NOTHING = 4
    STREAM_UNSUPPORTED = 5
    STREAM_STATUS = 6
    FILE_STATUS = 7
    READ = 8
    WRITE = 9
    RESOLUTION = 10
    TIME = 11
    POLL = 12
    RANDOM = 13
    EXIT = 14
    # AssemblyScript
    ABORT = 15
    TRACE = 16
    PRINT = 17
    ASSERT = 18
    SEED = 19
    WHOLE_MILLISECONDS = 20
    MILLISECONDS = 21
