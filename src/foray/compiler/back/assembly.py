"""Puts the runtime, the types, the routines and the exports into one C file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from foray.compiler.back.embedding import embedded
from foray.compiler.back.exports import native_wrapper, wasm_wrapper
from foray.compiler.back.layout import member_name
from foray.compiler.back.primitives import NEED_VECTORS
from foray.compiler.back.routines import Writer
from foray.compiler.back.statics import c_string
from foray.compiler.ir import LINE_BITS, Primitive, Unit

RUNTIME = Path(__file__).parents[1] / "runtime"
HEADERS = ("platform.h", "errors.h", "blocks.h", "heap.h", "collector.h", "numbers.h", "entry.h")


@dataclass(frozen=True)
class Options:
    is_wasm: bool
    has_log: bool = True
    """Whether a wasm module exports `foray_log`."""
    is_linked: bool = False
    """Whether it is wasm that will be linked into another language's module, and share its stack and memory.

    Its exports are then C functions, and its files are those of `files_source`.
    """
    profile: bool = False
    stress: bool = False
    """Whether to collect garbage at every chance, and spoil it. It is for tests of the compiler."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """What `foray.typed.host.data` can read. They go only into a program that calls it."""


def assemble(unit: Unit, options: Options) -> str:
    writer = Writer(unit)
    layout = writer.layout
    titles = {routine: routine.title for routine in unit.routines if routine.title and options.profile}
    profiled = {routine: index for index, routine in enumerate(titles)}

    prototypes = [f"{writer.heading(routine, with_hint=True)};" for routine in unit.routines]
    functions = [line for routine in unit.routines for line in writer.function(routine, profiled.get(routine))]
    wrapper = partial(wasm_wrapper, is_linked=options.is_linked) if options.is_wasm else native_wrapper
    wrappers = [line for export in unit.exports for line in wrapper(export, layout)]
    variables = {member_name(name): kind for name, kind in unit.globals.items()}
    members = [f"{layout.name(kind)} {name};" for name, kind in variables.items()]
    roots = [line for name, kind in variables.items() for line in writer.tracers.marks(kind, f"GLOBALS.{name}")]
    tracer_prototypes, tracers = writer.tracers.definitions()
    primitives = {step.name for routine in unit.routines for step in routine.code if type(step) is Primitive}
    settings = {
        "LINE_BITS": LINE_BITS,
        "STRESS": int(options.stress),
        "HAS_LOG": int(options.has_log),
        "LINKED": int(options.is_linked),
        "TAKES_SEED": int("side_seed" in primitives),
        "SOURCE_FILES": ", ".join(map(c_string, unit.files)) or "0",
    }
    has_vectors = not primitives.isdisjoint(NEED_VECTORS)
    headers = ("vectors.h",) * has_vectors + HEADERS + ("stress.h",) * options.stress
    files = []
    if "embedded_files" in primitives and not options.is_linked:
        files.append(f"static const char EMBEDDED_FILES[] = {embedded(options.files)};")
    if options.profile:
        settings["PROFILE_NAMES"] = c_string("\n".join(titles.values()))
    return "\n".join(
        [
            *(f"#define {name} {value}" for name, value in settings.items()),
            *((RUNTIME / header).read_text("utf-8") for header in headers),
            *files,
            *layout.definitions(),
            *writer.statics.definitions,
            f"typedef struct {{ Runtime state; {' '.join(members)} }} Globals;",
            "DEFINE_GLOBALS",
            *writer.helpers,
            *tracer_prototypes,
            *prototypes,
            *tracers,
            *functions,
            "static void mark_globals(Runtime *runtime) {",
            *roots,
            "}",
            f"static FUNCTION(char, initialise) {{ char result; CALL(result, {unit.main.name}); RETURN(result); }}",
            *wrappers,
            *["#pragma clang attribute pop"] * (has_vectors and options.is_wasm),
            "",
        ]
    )
