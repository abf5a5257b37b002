"""Calling a blob through wasmtime's C API. It runs natively, because a check makes millions of short calls."""

from dataclasses import dataclass

from foray.sandbox.compiled.calls import LOW_HALF, RAW_VALUE_BYTES
from foray.typed.foreign import address_of, call_foreign, copy_to, load_i32, load_word, store_word, view_at

MOST_PARAMETERS = 5
MOST_QUERIES = 6

# The numbers of the exports that are called by name here. The others follow them.
MEMORY = 0
INITIALIZE = 1
ALLOC = 2
FREE = 3
PARSE_STATE = 4

# All that is known of an instance lies in a record of words, so that Python can read it and drop it without a call.
ANSWER = 0
"""Two words for the result of a method."""
STORE = 2
CONTEXT = 3
INSTANCE = 4
"""A wasmtime_instance_t, which takes two words."""
METER = 6
"""The address of the words that count the instance's calls."""
FREES = 7
"""It is 1 if each buffer is to be freed after its call."""
HIGHEST_ADDRESS = 8
FAULT = 9
"""The kind of the first thing that went wrong, and then two words that say more. Whoever reads it sets it to 0."""
RESULTS = 12
FOUND = RESULTS + MOST_QUERIES
"""A bit for each export that has been looked up."""
EXTERNS = FOUND + 1
EXTERN_WORDS = 4
"""The size of a wasmtime_extern_t, which has its kind in the first word and its handle in the others."""

# The kinds of fault. The first three come with an export's number, and the last with a size and an address.
UNCALLABLE = 1
TRAPPED = 2
"""It also comes with a wasm_trap_t, which whoever reads the fault must delete."""
ERRED = 3
"""It also comes with a wasmtime_error_t, likewise."""
BAD_BUFFER = 4

# The words of a meter.
CALLS = 0
FUEL = 1
PEAKS = 2
"""For each export, one more than the most fuel that one call of it burned."""


@dataclass(frozen=True, slots=True)
class BlobApi:
    """The addresses of the C functions of these names."""

    wasmtime_store_new: int
    wasmtime_store_limiter: int
    wasmtime_store_context: int
    wasmtime_instance_new: int
    wasmtime_instance_export_get: int
    wasmtime_func_call_unchecked: int
    wasmtime_context_set_fuel: int
    wasmtime_context_get_fuel: int
    wasmtime_memory_data: int
    wasmtime_memory_data_size: int
    wasmtime_error_delete: int
    wasm_trap_delete: int


class BlobCaller:
    """Calls the instances of one blob, which exports a memory. A `record` is the address of an instance's words."""

    def __init__(
        self, api: BlobApi, names: list[str], parameters: list[int], fuel: int, memory_bytes: int, table_elements: int
    ) -> None:
        """Each export has a name and a count of `parameters`, which is -1 unless its type has been checked."""
        self.api = api
        self.names = [bytearray(name.encode()) for name in names]
        self.parameters = parameters
        self.fuel = fuel
        self.memory_bytes = memory_bytes
        self.table_elements = table_elements
        # Room for the raw values of a call, and a word that the C API answers in.
        self.scratch = bytearray((MOST_PARAMETERS + 2) * RAW_VALUE_BYTES)
        self.values = (address_of(self.scratch) + RAW_VALUE_BYTES - 1) // RAW_VALUE_BYTES * RAW_VALUE_BYTES
        self.answer = self.values + MOST_PARAMETERS * RAW_VALUE_BYTES

    def start(self, record: int, engine: int, module: int) -> bool:
        """Make the instance and say whether there is one. If there is, call `_initialize`."""
        api, store = self.api, call_foreign(self.api.wasmtime_store_new, engine, 0, 0)
        context = call_foreign(api.wasmtime_store_context, store)
        _put(record, STORE, store)
        _put(record, CONTEXT, context)
        call_foreign(api.wasmtime_store_limiter, store, self.memory_bytes, self.table_elements, 1, 1, 1)
        call_foreign(api.wasmtime_context_set_fuel, context, self.fuel)
        store_word(self.answer, 0)
        error = call_foreign(api.wasmtime_instance_new, context, module, 0, 0, record + 8 * INSTANCE, self.answer)
        if not self._has_returned(record, MEMORY, error):
            return False
        self._call(record, INITIALIZE, [])
        return True

    def lend(self, record: int, size: int, content: memoryview) -> int:
        """The address of a buffer that lies wholly in the blob's memory and starts with `content`, or else 0."""
        if not self._call(record, ALLOC, [size]):
            return 0
        address = load_word(self.values) & LOW_HALF
        if address == 0 or (size > 0 and address + size > self._memory_size(record)):
            _note_fault(record, BAD_BUFFER, size, address)
            return 0
        if size > 0 and len(content) > 0:
            copy_to(self._memory_start(record) + address, content[:size])
        _put(record, HIGHEST_ADDRESS, max(address, _get(record, HIGHEST_ADDRESS)))
        return address

    def give_back(self, record: int, address: int, size: int) -> None:
        if _get(record, FREES):
            self._call(record, FREE, [address, size])

    def parse(self, record: int, seats: int, state: memoryview) -> int:
        if (address := self.lend(record, len(state), state)) == 0:
            return 0
        self._call(record, PARSE_STATE, [seats, address, len(state)])
        handle = load_i32(self.values, 0)
        self.give_back(record, address, len(state))
        return handle

    def query(self, record: int, handle: int, exports: memoryview) -> int:
        """Call each export on a handle until one fails, and say how many have left their answers in RESULTS."""
        for index, export in enumerate(exports):
            if not self._call(record, export, [handle]):
                return index
            _put(record, RESULTS + index, load_i32(self.values, 0))
        return len(exports)

    def output(self, record: int, export: int, subject: int, seat: int, given: memoryview, out: memoryview) -> int:
        """The length that an export returns, which is lent a buffer as large as `out`. What it writes is copied there.

        Before the buffer it takes nothing, or `subject`, or that and `seat`, or `subject` and `given`.
        """
        count, length, room = self.parameters[export], 0, len(out)
        if count < 0:
            _note_fault(record, UNCALLABLE, export, 0)
            return 0
        is_given = count == MOST_PARAMETERS
        second = self.lend(record, len(given), given) if is_given else seat
        if is_given and second == 0:
            return 0
        if (buffer := self.lend(record, room, given[:0])) != 0:
            arguments = [subject, second, len(given)][: count - 2]
            arguments += [buffer, room]
            if self._call(record, export, arguments):
                length = load_i32(self.values, 0)
            if 0 < length <= room:
                out[:length] = view_at(self._memory_start(record) + buffer, length)
            self.give_back(record, buffer, room)
        if is_given:
            self.give_back(record, second, len(given))
        return length

    def region(self, record: int, export: int) -> int:
        """The i64 that an export with no parameters returns, or 0 if it fails."""
        return load_word(self.values) if self._call(record, export, []) else 0

    def memory(self, record: int) -> memoryview:
        return view_at(self._memory_start(record), self._memory_size(record))

    def _call(self, record: int, export: int, arguments: list[int]) -> bool:
        """Call an export on a full budget of fuel, and say whether it returned. Its result is then in `values`."""
        if self.parameters[export] != len(arguments):
            _note_fault(record, UNCALLABLE, export, 0)
            return False
        for index, argument in enumerate(arguments):
            store_word(self.values + index * RAW_VALUE_BYTES, argument)
        api, context, meter = self.api, _get(record, CONTEXT), _get(record, METER)
        function, count = self._handle(record, export), max(len(arguments), 1)
        call_foreign(api.wasmtime_context_set_fuel, context, self.fuel)
        store_word(self.answer, 0)
        error = call_foreign(api.wasmtime_func_call_unchecked, context, function, self.values, count, self.answer)
        has_returned = self._has_returned(record, export, error)
        call_foreign(api.wasmtime_context_get_fuel, context, self.answer)
        burned = self.fuel - load_word(self.answer)
        _put(meter, CALLS, _get(meter, CALLS) + 1)
        _put(meter, FUEL, _get(meter, FUEL) + burned)
        _put(meter, PEAKS + export, max(burned + 1, _get(meter, PEAKS + export)))
        return has_returned

    def _has_returned(self, record: int, export: int, error: int) -> bool:
        trap = load_word(self.answer)
        if error != 0 and not _note_fault(record, ERRED, export, error):
            call_foreign(self.api.wasmtime_error_delete, error)
        if trap != 0 and not _note_fault(record, TRAPPED, export, trap):
            call_foreign(self.api.wasm_trap_delete, trap)
        return error == 0 and trap == 0

    def _handle(self, record: int, export: int) -> int:
        """Most instances are asked for few of their exports, so each is looked up when it is first needed."""
        extern, found = record + 8 * (EXTERNS + EXTERN_WORDS * export), _get(record, FOUND)
        if not found >> export & 1:
            name, context, instance = self.names[export], _get(record, CONTEXT), record + 8 * INSTANCE
            call_foreign(self.api.wasmtime_instance_export_get, context, instance, address_of(name), len(name), extern)
            _put(record, FOUND, found | 1 << export)
        return extern + 8

    def _memory_start(self, record: int) -> int:
        return call_foreign(self.api.wasmtime_memory_data, _get(record, CONTEXT), self._handle(record, MEMORY))

    def _memory_size(self, record: int) -> int:
        return call_foreign(self.api.wasmtime_memory_data_size, _get(record, CONTEXT), self._handle(record, MEMORY))


def _note_fault(record: int, kind: int, first: int, second: int) -> bool:
    """Keep a fault unless there is an earlier one, and say whether it was kept."""
    if _get(record, FAULT) != 0:
        return False
    _put(record, FAULT, kind)
    _put(record, FAULT + 1, first)
    _put(record, FAULT + 2, second)
    return True


def _get(words: int, index: int) -> int:
    return load_word(words + 8 * index)


def _put(words: int, index: int, word: int) -> None:
    store_word(words + 8 * index, word)
