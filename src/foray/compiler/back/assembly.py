"""Puts the runtime, the types, the routines and the exports into one C file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from foray.compiler.back.exports import Export, native_wrapper, wasm_wrapper
from foray.compiler.back.statics import c_string
from foray.compiler.lower.program import LINE_BITS, Program, Routine, reachable

RUNTIME = Path(__file__).parents[1] / "runtime"
HEADERS = ("platform.h", "errors.h", "blocks.h", "heap.h", "numbers.h", "entry.h")
MAX_ALWAYS_INLINED_LINES = 90
HINTS = {"seldom_called": "NO_INLINE ", "compact": "COMPACT "}
CALL = re.compile(r"CALL\(\w+, (\w+)")


@dataclass(frozen=True)
class Options:
    is_wasm: bool
    has_log: bool = True
    """Whether a wasm module exports `foray_log`."""
    profile: bool = False


def assemble(program: Program, main: Routine, exports: list[Export], options: Options) -> str:
    routines = reachable([main, *(export.routine for export in exports)])
    recursive = _recursive(routines)
    named = [routine for routine in routines if routine.function and not routine.scope.module.is_library]
    profiled = {routine: index for index, routine in enumerate(named)} if options.profile else {}
    layout = program.layout

    prototypes = [f"{_heading(routine, hint)};" for routine, hint in _inlining_hints(routines, recursive).items()]
    functions = [
        line for routine in routines for line in _function(routine, routine in recursive, profiled.get(routine))
    ]
    wrappers = [line for export in exports for line in (wasm_wrapper if options.is_wasm else native_wrapper)(export)]
    variables = [(name, slot.type) for slot, name in program.globals.values()]
    members = [f"{layout.name(kind)} {name}; bool {name}_set;" for name, kind in variables]
    roots = [line for name, kind in variables for line in layout.marks(kind, f"GLOBALS.{name}")]
    tracer_prototypes, tracers = layout.tracers()
    settings = {
        "LINE_BITS": LINE_BITS,
        "HAS_LOG": int(options.has_log),
        "SOURCE_FILES": ", ".join(map(c_string, program.files)) or "0",
    }
    if options.profile:
        settings["PROFILE_NAMES"] = c_string("\n".join(_profile_name(routine) for routine in named))
    return "\n".join(
        [
            *(f"#define {name} {value}" for name, value in settings.items()),
            *((RUNTIME / header).read_text("utf-8") for header in HEADERS),
            *layout.definitions(),
            *program.statics.definitions,
            f"typedef struct {{ Runtime state; {' '.join(members)} }} Globals;",
            "DEFINE_GLOBALS",
            *tracer_prototypes,
            *prototypes,
            *tracers,
            *functions,
            "static void mark_globals(Runtime *runtime) {",
            *roots,
            "}",
            f"static FUNCTION(char, initialise) {{ char result; CALL(result, {main.name}); RETURN(result); }}",
            *wrappers,
            "",
        ]
    )


def _profile_name(routine: Routine) -> str:
    assert routine.function
    location = routine.function.location
    return f"{routine.function.qualified_name} ({location.source.name}:{location.line_number})"


def _recursive(routines: list[Routine]) -> set[Routine]:
    """The routines that may call themselves, found by peeling off those at either end of the call graph."""
    left = set(routines)
    while True:
        called = {callee for routine in left for callee in routine.callees}
        inner = {routine for routine in left if routine in called and not left.isdisjoint(routine.callees)}
        if inner == left:
            return left | {routine for routine in routines if routine.is_called_indirectly}
        left = inner


def _inlining_hints(routines: list[Routine], recursive: set[Routine]) -> dict[Routine, str]:
    """The library's small routines are the steps of loops and lookups, which must not cost a call."""
    by_name = {routine.name: routine for routine in routines}
    hints = dict.fromkeys(routines, "")

    @cache
    def inlined_size(routine: Routine) -> int:
        """What a call of it adds to its caller, in lines."""
        if routine.function is None or not routine.scope.module.is_library or routine in recursive:
            return 1
        if marks := routine.function.decorators.keys() & HINTS:
            hints[routine] = HINTS[marks.pop()]
            return 1
        calls = (CALL.match(line) for line in routine.lines)
        size = sum(inlined_size(by_name[call[1]]) if call else 1 for call in calls)
        if size > MAX_ALWAYS_INLINED_LINES:
            return 1
        hints[routine] = "ALWAYS_INLINE "
        return size

    for routine in routines:
        inlined_size(routine)
    return hints


def _heading(routine: Routine, hint: str) -> str:
    name = routine.program.layout.name
    parameters = [f"{name(routine.closure)} closure"] if routine.closure else []
    parameters += [f"{name(kind)} argument_{index}" for index, kind in enumerate(routine.parameters)]
    parameters += ["int32_t site"] * routine.takes_site
    return f"static {hint}FUNCTION({', '.join([name(routine.result.type), routine.name, *parameters])})"


def _function(routine: Routine, is_recursive: bool, profile_index: int | None) -> Iterator[str]:
    yield f"{_heading(routine, '')} {{"
    yield f"{routine.program.layout.name(routine.result.type)} result;"
    yield from routine.declarations
    counts_depth = is_recursive and routine.function is not None
    if counts_depth and routine.function:
        yield f"DESCEND({'site' if routine.takes_site else routine.program.site(routine.function.location)});"
    if profile_index is not None:
        yield f"profile_enter({profile_index});"
    is_compact = routine.function is not None and "compact" in routine.function.decorators
    yield from (f"OUT_OF_LINE {line}" if is_compact and line.startswith("CALL(") else line for line in routine.lines)
    if profile_index is not None:
        yield f"profile_leave({profile_index});"
    yield f"{'ASCEND(); ' * counts_depth}RETURN(result);"
    yield "}"
