"""The C functions through which a host calls the functions marked `@export`."""

from collections.abc import Iterator

from foray.compiler.back.layout import Layout
from foray.compiler.ir import Export
from foray.compiler.types import BOOL, INT, NONE, Type, is_reference


def _is_buffer(kind: Type) -> bool:
    return kind not in (INT, BOOL, NONE)


def _region(kind: Type) -> tuple[str, str] | None:
    """The C for the address and size of a result that is bytes."""
    access = "result->" if is_reference(kind) else "result."
    return (f"(uintptr_t){access}items_", f"{access}used_") if _is_buffer(kind) else None


def _call(export: Export, layout: Layout, parameter_types: list[str], size_type: str) -> tuple[list[str], str]:
    """The wrapper's parameters, and the statements that leave the function's answer in `result`."""
    parameters, arguments = [], []
    for index, (parameter, c_type) in enumerate(zip(export.routine.parameters, parameter_types, strict=True)):
        if _is_buffer(parameter.type):
            parameters += [f"void *address_{index}", f"{size_type} size_{index}"]
            arguments.append(f"(({layout.name(parameter.type)}){{address_{index}, size_{index}}})")
        else:
            parameters.append(f"{c_type} argument_{index}")
            arguments.append(f"argument_{index}")
    called = ", ".join(["result", export.routine.name, *arguments])
    return parameters, f"ENTER(); {layout.name(export.routine.result)} result; CALL({called});"


def wasm_wrapper(export: Export, layout: Layout, is_linked: bool) -> Iterator[str]:
    """A memoryview is a pointer and a length. Bytes come back as `pointer << 32 | length`, good until the next call."""
    routine = export.routine
    kinds = zip([*(parameter.type for parameter in routine.parameters), routine.result], export.is_narrow, strict=True)
    *types, result = (
        "void" if kind is NONE else "int32_t" if narrow or kind is BOOL else "int64_t" for kind, narrow in kinds
    )
    parameters, call = _call(export, layout, types, "uint32_t")
    region = _region(routine.result)
    answer = "pack({}, {})".format(*region) if region else "" if result == "void" else "result"
    if is_linked:
        yield f"{result} {export.name}({', '.join(parameters)}) {{ {call} return {answer}; }}"
        return
    names = ", ".join(parameter.split()[-1].lstrip("*") for parameter in parameters)
    yield f"static NO_INLINE {result} run_{routine.name}({', '.join(parameters)}) {{ {call} return {answer}; }}"
    yield f'EXPORT("{export.name}") {result} export_{routine.name}({", ".join(parameters)}) {{'
    yield f"RESET_STACK(); return run_{routine.name}({names});"
    yield "}"


def native_wrapper(export: Export, layout: Layout) -> Iterator[str]:
    """`bool export_NAME(runtime, answer[2], ...)` is false after an error, whose text `foray_log` then gives."""
    parameters, call = _call(export, layout, ["int64_t"] * len(export.routine.parameters), "int64_t")
    heading = ", ".join(["Runtime *runtime", "int64_t *answer", *parameters])
    first, second = _region(export.routine.result) or ("result", "0")
    yield f"EXPORT bool export_{export.name}({heading}) {{"
    yield f"{call} answer[0] = {first}; answer[1] = {second}; return true;"
    yield "}"
