"""The functions that a module may import, and what its author is told about any others."""

from dataclasses import dataclass

from foray.sandbox.system.compiled.kinds import Call

WASI = "wasi_snapshot_preview1"
FUEL_LEFT = ("foray", "fuel_left")
MAX_IMPORTS = 1_000
MAX_LISTED = 30
TYPE_NAMES = {"i": "i32", "I": "i64", "F": "f64"}


@dataclass(frozen=True, slots=True)
class Offer:
    """A function that the host offers. Each letter of its type is a key of `TYPE_NAMES`."""

    parameters: str
    results: str
    call: Call | None
    """It is None for `fuel_left`, which needs no system."""

    def type_text(self) -> str:
        sides = (", ".join(TYPE_NAMES[letter] for letter in letters) for letters in (self.parameters, self.results))
        return "({}) -> ({})".format(*sides)


# The parameters of each function. All of these return an error number.
_WASI_CALLS = {
    Call.NOTHING: {"args_get": "ii", "environ_get": "ii", "sched_yield": ""},
    Call.EMPTY_LIST: {"args_sizes_get": "ii", "environ_sizes_get": "ii"},
    Call.UNSUPPORTED: {"proc_raise": "i"},
    Call.NO_FOLDER: {
        "fd_prestat_get": "ii",
        "fd_prestat_dir_name": "iii",
        "fd_readdir": "iiiIi",
        "path_create_directory": "iii",
        "path_filestat_get": "iiiii",
        "path_filestat_set_times": "iiiiIIi",
        "path_link": "iiiiiii",
        "path_open": "iiiiiIIii",
        "path_readlink": "iiiiii",
        "path_remove_directory": "iii",
        "path_rename": "iiiiii",
        "path_symlink": "iiiii",
        "path_unlink_file": "iii",
    },
    Call.STREAM_NOTHING: {"fd_close": "i", "fd_datasync": "i", "fd_sync": "i"},
    Call.STREAM_UNSUPPORTED: {
        "fd_advise": "iIIi",
        "fd_allocate": "iII",
        "fd_fdstat_set_flags": "ii",
        "fd_fdstat_set_rights": "iII",
        "fd_filestat_set_size": "iI",
        "fd_filestat_set_times": "iIIi",
        "fd_pread": "iiiIi",
        "fd_pwrite": "iiiIi",
        "fd_renumber": "ii",
        "fd_seek": "iIii",
        "fd_tell": "ii",
        "sock_accept": "iii",
        "sock_recv": "iiiiii",
        "sock_send": "iiiii",
        "sock_shutdown": "ii",
    },
    Call.STREAM_STATUS: {"fd_fdstat_get": "ii"},
    Call.FILE_STATUS: {"fd_filestat_get": "ii"},
    Call.READ: {"fd_read": "iiii"},
    Call.WRITE: {"fd_write": "iiii"},
    Call.RESOLUTION: {"clock_res_get": "ii"},
    Call.TIME: {"clock_time_get": "iIi"},
    Call.POLL: {"poll_oneoff": "iiii"},
    Call.RANDOM: {"random_get": "ii"},
}

OFFERS = {
    FUEL_LEFT: Offer("", "I", None),
    **{(WASI, name): Offer(types, "i", call) for call, named in _WASI_CALLS.items() for name, types in named.items()},
    (WASI, "proc_exit"): Offer("i", "", Call.EXIT),
    ("env", "abort"): Offer("iiii", "", Call.ABORT),
    ("env", "trace"): Offer("iiFFFFF", "", Call.TRACE),
    ("env", "seed"): Offer("", "F", Call.SEED),
    **{("env", f"console.{name}"): Offer("i", "", Call.PRINT) for name in ("log", "debug", "info", "warn", "error")},
    ("env", "console.assert"): Offer("ii", "", Call.ASSERT),
    ("env", "Date.now"): Offer("", "F", Call.WHOLE_MILLISECONDS),
    ("env", "performance.now"): Offer("", "F", Call.MILLISECONDS),
}

# By how the import's full name starts. The first that fits is given.
_REMEDIES = {
    ("gojs.", "go."): "Build it for WASI and not for a browser: GOOS=wasip1 for Go, or -target=wasip1 for TinyGo.",
    ("__wbindgen", "wbg.", "./"): "Take out wasm-bindgen, and the `js` feature of any crate. They need JavaScript.",
    ("wasi_unstable.", "wasi:"): "Build it for WASI preview 1, which toolchains call wasip1 or wasm32-wasi.",
    ("wasi.thread",): "Build it without threads.",
    ("env.__cxa_", "env._Unwind_", "env.invoke_"): "Build it with -fno-exceptions.",
    ("env.emscripten_", "env._emscripten_", "env.__syscall_"): "Build it with `foray build`, and not with Emscripten.",
    ("env.memory", "env.__indirect_function_table", "env.table", "env.__memory_base", "env.__stack_pointer", "GOT."): (
        "Link it as a whole program with a memory and a table of its own, without -shared or --import-memory."
    ),
    ("",): "Define what is missing in the bot itself, link the library that has it, or take out the code that uses it.",
}


def refusal(refused: list[tuple[str, str]]) -> str:
    """The message for the imports that are not on offer, or that have the wrong type."""
    distinct = list(dict.fromkeys(refused))
    names = [f"{module:.60}.{name:.60}" for module, name in distinct]
    listed = ", ".join(names[:MAX_LISTED])
    if len(names) > MAX_LISTED:
        listed += f" and {len(names) - MAX_LISTED} more"
    remedies = dict.fromkeys(_remedy(name, OFFERS.get(key)) for name, key in zip(names, distinct, strict=True))
    allowed = "A bot may import only WASI preview 1, AssemblyScript's own functions and foray.fuel_left."
    return f"it imports {listed}, which Foray does not provide. {allowed} {' '.join(remedies)}"


def _remedy(name: str, offer: Offer | None) -> str:
    if offer is not None:
        return f"{name} must be a function of the type {offer.type_text()}."
    return next(remedy for starts, remedy in _REMEDIES.items() if name.startswith(starts))
