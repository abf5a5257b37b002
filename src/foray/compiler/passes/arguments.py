"""Passes a small tuple as its parts, where wasm's calling convention would copy it through memory."""

from collections.abc import Hashable, Iterator

from foray.compiler import ir
from foray.compiler.ir import Call, Expression, Operation, Register, Routine, Unit
from foray.compiler.types import Instance, Tuple, Type, is_enum, is_reference

MAX_PARTS = 6


def spread_tuples(unit: Unit) -> None:
    def parts_of(kind: Type) -> dict[Hashable, Type]:
        parts: dict[Hashable, Type] = {}
        if isinstance(kind, Tuple) and kind.size <= MAX_PARTS:
            parts |= enumerate(kind.items)
        elif isinstance(kind, Instance) and not is_reference(kind) and not is_enum(kind):
            parts |= unit.fields_of(kind).items()
        return parts if len(parts) <= MAX_PARTS else {}

    def leaves(value: Expression, declared: Type) -> Iterator[Expression]:
        """The parameter's type decides, since a closure may be given as the tuple that it is stored in."""
        parts = parts_of(declared)
        for key, kind in parts.items():
            yield from leaves(Operation(kind, "item", (value,), key), kind)
        if not parts:
            yield value

    def gathered(kind: Type, parameters: list[Register]) -> Expression:
        if parts := parts_of(kind):
            return Operation(kind, "pack", tuple(gathered(part, parameters) for part in parts.values()))
        parameters.append(Register(kind, f"part_{len(parameters)}"))
        return parameters[-1]

    fixed = {export.routine for export in unit.exports}
    changed: dict[Routine, list[Register]] = {}
    for routine in unit.routines:
        given = routine.parameters
        is_free = routine not in fixed and not routine.marks & {"inline", "indirect"}
        if is_free and any(parts_of(whole.type) for whole in given):
            changed[routine] = given
            routine.parameters = []
            for whole in given:
                if parts_of(whole.type):
                    routine.code.insert(0, ir.Assign(whole, (gathered(whole.type, routine.parameters),)))
                else:
                    routine.parameters.append(whole)
    for routine in unit.routines:
        for step in routine.code:
            if type(step) is Call and step.routine and (given := changed.get(step.routine, [])):
                pairs = zip(step.operands, given, strict=False)
                spread = [leaf for operand, whole in pairs for leaf in leaves(operand, whole.type)]
                step.operands = (*spread, *step.operands[len(given) :])
