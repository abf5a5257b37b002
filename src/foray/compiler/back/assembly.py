"""Puts the runtime, the types, the routines and the exports into one C file."""

from dataclasses import dataclass
from pathlib import Path

from foray.compiler.back.exports import native_wrapper, wasm_wrapper
from foray.compiler.back.layout import member_name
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
    profile: bool = False
    stress: bool = False
    """Whether to collect garbage at every chance, and spoil it. It is for tests of the compiler."""


def assemble(unit: Unit, options: Options) -> str:
    writer = Writer(unit)
    layout = writer.layout
    titles = {routine: routine.title for routine in unit.routines if routine.title and options.profile}
    profiled = {routine: index for index, routine in enumerate(titles)}

    prototypes = [f"{writer.heading(routine, with_hint=True)};" for routine in unit.routines]
    functions = [line for routine in unit.routines for line in writer.function(routine, profiled.get(routine))]
    wrapper = wasm_wrapper if options.is_wasm else native_wrapper
    wrappers = [line for export in unit.exports for line in wrapper(export, layout)]
    variables = {member_name(name): kind for name, kind in unit.globals.items()}
    members = [f"{layout.name(kind)} {name};" for name, kind in variables.items()]
    roots = [line for name, kind in variables.items() for line in writer.tracers.marks(kind, f"GLOBALS.{name}")]
    tracer_prototypes, tracers = writer.tracers.definitions()
    steps = (step for routine in unit.routines for step in routine.code)
    settings = {
        "LINE_BITS": LINE_BITS,
        "STRESS": int(options.stress),
        "HAS_LOG": int(options.has_log),
        "TAKES_SEED": int(any(isinstance(step, Primitive) and step.name == "side_seed" for step in steps)),
        "SOURCE_FILES": ", ".join(map(c_string, unit.files)) or "0",
    }
    if options.profile:
        settings["PROFILE_NAMES"] = c_string("\n".join(titles.values()))
    return "\n".join(
        [
            *(f"#define {name} {value}" for name, value in settings.items()),
            *((RUNTIME / header).read_text("utf-8") for header in HEADERS + ("stress.h",) * options.stress),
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
            "",
        ]
    )
