"""The C functions through which a host calls the functions marked `@export`."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from foray.compiler.errors import Refusal
from foray.compiler.front.annotations import declared_patterns
from foray.compiler.front.entities import Function, static_entity
from foray.compiler.front.modules import built_in_type, library
from foray.compiler.lower.program import Program, Routine
from foray.compiler.types import BOOL, INT, NONE, Type, is_library, is_reference


@dataclass(frozen=True)
class Export:
    function: Function
    routine: Routine

    def wasm_type(self, kind: Type, annotation: ast.expr | None) -> str:
        is_narrow = annotation is not None and static_entity(annotation, self.function.module) is library("typed.I32")
        return "void" if kind is NONE else "int32_t" if is_narrow or kind is BOOL else "int64_t"

    @property
    def region(self) -> tuple[str, str] | None:
        """The C for the address and size of a result that is bytes."""
        kind = self.routine.result.type
        access = "result->" if is_reference(kind) else "result."
        return (f"(uintptr_t){access}items_", f"{access}used_") if _is_buffer(kind) else None

    def call(self, parameter_types: list[str], size_type: str) -> tuple[list[str], str]:
        """The wrapper's parameters, and the statements that leave the function's answer in `result`."""
        layout = self.routine.program.layout
        parameters, arguments = [], []
        for index, (kind, c_type) in enumerate(zip(self.routine.parameters, parameter_types, strict=True)):
            if _is_buffer(kind):
                parameters += [f"void *address_{index}", f"{size_type} size_{index}"]
                arguments.append(f"(({layout.name(kind)}){{address_{index}, size_{index}}})")
            else:
                parameters.append(f"{c_type} argument_{index}")
                arguments.append(f"argument_{index}")
        called = ", ".join(["result", self.routine.name, *arguments, *["0"] * self.routine.takes_site])
        return parameters, f"ENTER(); {layout.name(self.routine.result.type)} result; CALL({called});"


def _is_buffer(kind: Type) -> bool:
    return is_library(kind, "Bytes") or is_library(kind, "MemoryView")


def export_of(program: Program, function: Function) -> Export:
    parameters, result = declared_patterns(function, None)
    if any(kind not in (INT, BOOL, built_in_type("memoryview")) for kind in parameters):
        raise Refusal("an export takes only int, bool and memoryview", function.location)
    if result not in (INT, BOOL, NONE) and not _is_buffer(result):
        raise Refusal("an export returns None, int, bool, bytes, bytearray or memoryview", function.location)
    return Export(function, program.routine(function, {}, parameters, result, None))


def wasm_wrapper(export: Export) -> Iterator[str]:
    """A memoryview is a pointer and a length. Bytes come back as `pointer << 32 | length`, good until the next call."""
    function, routine = export.function, export.routine
    assert isinstance(function.node, ast.FunctionDef)
    pairs = zip(routine.parameters, function.parameters, strict=True)
    parameters, call = export.call(
        [export.wasm_type(kind, declared.annotation) for kind, declared in pairs], "uint32_t"
    )
    result = export.wasm_type(routine.result.type, function.node.returns)
    answer = "pack({}, {})".format(*export.region) if export.region else "" if result == "void" else "result"
    names = ", ".join(parameter.split()[-1].lstrip("*") for parameter in parameters)
    yield f"static NO_INLINE {result} run_{routine.name}({', '.join(parameters)}) {{ {call} return {answer}; }}"
    yield f'EXPORT("{function.name}") {result} export_{routine.name}({", ".join(parameters)}) {{'
    yield f"RESET_STACK(); return run_{routine.name}({names});"
    yield "}"


def native_wrapper(export: Export) -> Iterator[str]:
    """`bool export_NAME(runtime, answer[2], ...)` is false after an error, whose text `foray_log` then gives."""
    parameters, call = export.call(["int64_t"] * len(export.routine.parameters), "int64_t")
    heading = ", ".join(["Runtime *runtime", "int64_t *answer", *parameters])
    first, second = export.region or ("result", "0")
    yield f"EXPORT bool export_{export.function.name}({heading}) {{"
    yield f"{call} answer[0] = {first}; answer[1] = {second}; return true;"
    yield "}"
