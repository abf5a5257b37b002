"""WASI preview 1, for a process that has no files, arguments or environment, and whose streams are a terminal."""

from foray.sandbox.system.compiled.kinds import Call
from foray.sandbox.system.compiled.process import LONGEST_SLEEP, LOW_HALF, Process, TrapError, store_bytes
from foray.typed import unsigned_shift_right
from foray.typed.foreign import load_word, store_word

# The fuel for a call's work, beside that for the call itself.
BUFFER_FUEL = 100
PRINTED_BYTE_FUEL = 1
RANDOM_BYTE_FUEL = 1
SUBSCRIPTION_FUEL = 200

MAX_ITEMS = 1_024
"""For the buffers of one read or write, as on POSIX, and for the subscriptions of one poll."""

# The numbers and layouts from here on are WASI's.
SUCCESS = 0
BAD_DESCRIPTOR = 8
INVALID = 28
NOT_SUPPORTED = 58

STDIN = 0
STREAMS = 3
CLOCKS = 4
CHARACTER_DEVICE = 2
RIGHT_TO_READ = 1 << 1
RIGHT_TO_WRITE = 1 << 6
CLOCK_EVENT = 0
LAST_EVENT = 2
SUBSCRIPTION_BYTES = 48
EVENT_BYTES = 32


def answer(process: Process, call: int) -> int:
    """Do what a call asks, and return its error number."""
    if call == Call.NOTHING:
        return SUCCESS
    if call == Call.UNSUPPORTED:
        return NOT_SUPPORTED
    if call == Call.NO_FOLDER:
        return BAD_DESCRIPTOR
    if call == Call.EMPTY_LIST:
        process.store_32(process.argument(0), 0)
        process.store_32(process.argument(1), 0)
        return SUCCESS
    if call == Call.EXIT:
        raise TrapError(f"it exited with status {process.argument(0)}")
    if call == Call.RANDOM:
        return _fill_at_random(process, process.argument(0), process.argument(1))
    if call == Call.POLL:
        return _poll(process, process.argument(2))
    if call == Call.TIME:
        return _tell_of_clock(process, process.argument(2), process.nanoseconds())
    if call == Call.RESOLUTION:
        return _tell_of_clock(process, process.argument(1), 1)
    stream = process.argument(0)
    return _answer_for_stream(process, call, stream) if stream < STREAMS else BAD_DESCRIPTOR


def _answer_for_stream(process: Process, call: int, stream: int) -> int:
    if call == Call.WRITE:
        return BAD_DESCRIPTOR if stream == STDIN else _transfer(process, True)
    if call == Call.READ:
        return _transfer(process, False) if stream == STDIN else BAD_DESCRIPTOR
    if call == Call.STREAM_STATUS:
        # A C library takes a character device that cannot seek for a terminal, and so flushes it at each line.
        status = _zeroed(process, process.argument(1), 24)
        store_word(status, CHARACTER_DEVICE)
        store_word(status + 8, RIGHT_TO_READ if stream == STDIN else RIGHT_TO_WRITE)
    elif call == Call.FILE_STATUS:
        store_word(_zeroed(process, process.argument(1), 64) + 16, CHARACTER_DEVICE)
    return NOT_SUPPORTED if call == Call.STREAM_UNSUPPORTED else SUCCESS


def _transfer(process: Process, is_write: bool) -> int:
    """Print a list of buffers, or read into them from an input that is always at its end."""
    count = process.argument(2)
    buffers = process.region(process.argument(1), 8 * count)
    if count > MAX_ITEMS:
        return INVALID
    process.charge(count * BUFFER_FUEL)
    total = 0
    for index in range(count):
        buffer = load_word(buffers + 8 * index)
        size = unsigned_shift_right(buffer, 32)
        process.region(buffer & LOW_HALF, size)
        total += size
    if total > LOW_HALF:
        return INVALID
    if is_write:
        process.charge(total * PRINTED_BYTE_FUEL)
        for index in range(count):
            buffer = load_word(buffers + 8 * index)
            size = unsigned_shift_right(buffer, 32)
            process.printed.add(process.region(buffer & LOW_HALF, size), size)
    process.store_32(process.argument(3), total if is_write else 0)
    return SUCCESS


def _fill_at_random(process: Process, start: int, size: int) -> int:
    address = process.region(start, size)
    process.charge(size * RANDOM_BYTE_FUEL)
    rest = size % 8
    for offset in range(0, size - rest, 8):
        store_word(address + offset, process.random.next_word())
    if rest > 0:
        store_bytes(address + size - rest, process.random.next_word(), rest)
    return SUCCESS


def _tell_of_clock(process: Process, result: int, nanoseconds: int) -> int:
    if process.argument(0) >= CLOCKS:
        return INVALID
    process.store_64(result, nanoseconds)
    return SUCCESS


def _poll(process: Process, count: int) -> int:
    """Sleep until the first of some events. A stream is always ready."""
    subscriptions = process.region(process.argument(0), count * SUBSCRIPTION_BYTES)
    process.region(process.argument(1), count * EVENT_BYTES)
    if not 0 < count <= MAX_ITEMS:
        return INVALID
    process.charge(count * SUBSCRIPTION_FUEL)
    # All are read before any event is written, since the two lists may overlap.
    now = process.nanoseconds()
    events = [_event(subscriptions + index * SUBSCRIPTION_BYTES, now) for index in range(count)]
    shortest = min(wait for wait, _, _ in events)
    process.sleep(shortest)
    ready = 0
    for wait, label, outcome in events:
        if wait == shortest:
            event = _zeroed(process, process.argument(1) + ready * EVENT_BYTES, EVENT_BYTES)
            store_word(event, label)
            store_word(event + 8, outcome)
            ready += 1
    process.store_32(process.argument(3), ready)
    return SUCCESS


def _event(subscription: int, now: int) -> tuple[int, int, int]:
    """How long a subscription waits, and then the two first words of its event."""
    label, kind = load_word(subscription), load_word(subscription + 8) & 0xFF
    source = load_word(subscription + 16) & LOW_HALF
    if kind > LAST_EVENT or (kind == CLOCK_EVENT and source >= CLOCKS):
        return 0, label, INVALID
    if kind != CLOCK_EVENT:
        return 0, label, kind << 16 | (SUCCESS if source < STREAMS else BAD_DESCRIPTOR)
    timeout, is_absolute = load_word(subscription + 24), load_word(subscription + 40) & 1
    if timeout < 0:  # It is unsigned, and so this is the far future.
        return LONGEST_SLEEP, label, SUCCESS
    return max(0, timeout - now) if is_absolute else timeout, label, SUCCESS


def _zeroed(process: Process, start: int, size: int) -> int:
    address = process.region(start, size)
    for offset in range(0, size, 8):
        store_word(address + offset, 0)
    return address
