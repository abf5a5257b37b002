"""Works out, for one call, what the callee's type variables stand for."""

from __future__ import annotations

from dataclasses import replace

from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.entities import Function
from foray.compiler.joins import is_function, join, settle, unify
from foray.compiler.lower import closures, conversions, iteration
from foray.compiler.lower.body import Body, Value, Widen
from foray.compiler.lower.slots import Slot
from foray.compiler.types import (
    ANY,
    NEVER,
    NONE,
    OMITTED,
    Either,
    Instance,
    IterableOf,
    Signature,
    Type,
    Variable,
    is_library,
    required,
)


def _variables_in(pattern: Type) -> list[str]:
    return list(dict.fromkeys(part.name for part in pattern.walk() if isinstance(part, Variable)))


class Specialisation:
    def __init__(
        self, body: Body, callee: Function | Class, patterns: list[Type], result: Type, values: list[Value]
    ) -> None:
        self.body = body
        self.patterns = [_choose(pattern, value.type) for pattern, value in zip(patterns, values, strict=True)]
        self.result_pattern = result
        self.values = values
        self.is_generic = not all(pattern.is_concrete for pattern in (*patterns, result))
        self.bindings: dict[str, Type] = {}
        self._receiver: Value | None = None
        self._callee = callee
        self._demanded: dict[str, Slot] = {}
        """The call's own variables that appear in the result, which later use of the result may widen."""

    def use_receiver(self) -> None:
        """The first value is an object, which binds its class's variables."""
        self._receiver = self.values[0]
        assert isinstance(self._receiver.type, Instance)
        self.bindings |= self._receiver.type.bindings

    def infer(self) -> None:
        if not self.is_generic:
            return
        fixed = dict(self.bindings)
        found = dict(fixed)
        for pattern, value in zip(self.patterns, self.values, strict=True):
            self._learn(pattern, value, found)
        self._demanded = {
            name: self.body.slot(self._callee, name) for name in _variables_in(self.result_pattern) if name not in fixed
        }
        for name, slot in self._demanded.items():
            slot.accept(found.get(name, NEVER))
            found[name] = slot.read(self.body.routine)
        self.bindings = {name: NEVER for pattern in self.patterns for name in _variables_in(pattern)} | found | fixed
        if self._widen_receiver(found) and self._receiver and self.body.routine.is_stale:
            self.bindings |= found
            self.values[0] = self.body.placeholder(self._with(found))
        self._share_result_type()

    def _learn(self, pattern: Type, value: Value, found: dict[str, Type]) -> None:
        if value.type is OMITTED or not _variables_in(pattern) or (value.type is NONE and required(pattern) != pattern):
            return
        wanted = required(pattern)
        if isinstance(wanted, IterableOf):
            unify(wanted.item, iteration.peek(self.body, value).item.type, found)
        elif isinstance(wanted, Signature) and is_function(value.type):
            parameters = [parameter.substitute(found) for parameter in wanted.parameters]
            if all(parameter.is_concrete for parameter in parameters):
                unify(wanted.result, closures.result_of(self.body, value, parameters), found)
        else:
            unify(pattern, value.type, found)

    def _with(self, bindings: dict[str, Type]) -> Type:
        """The receiver's type under other bindings."""
        assert self._receiver and isinstance(self._receiver.type, Instance)
        kind = self._receiver.type
        return kind.with_parts(tuple(bindings.get(name, part) for name, part in kind.bindings.items()))

    def _widen_receiver(self, bindings: dict[str, Type]) -> bool:
        """Ask for a receiver that can hold what it is given, as when a float is appended to a list of ints."""
        receiver = self._receiver
        if receiver is None or receiver.widen is None or self._with(bindings) == receiver.type:
            return False
        receiver.widen(self._with(bindings))
        return True

    def _share_result_type(self) -> None:
        """For a result such as `V | D`, let D be the whole of it, so that a default of `[]` takes V's type."""
        pattern = required(self.result_pattern)
        if isinstance(pattern, Either) and isinstance(last := pattern.options[-1], Variable):
            known = self.bindings[last.name]
            self.bindings[last.name] = join(known, settle(pattern.substitute(self.bindings))) or known

    @property
    def result(self) -> Type:
        """The result's type, or a pattern if it is to be inferred."""
        result = settle(self.result_pattern.substitute(self.bindings))
        for part in result.walk():
            if isinstance(part, Either):
                raise Refusal(f"this gives {part}, which is no one type; make the default match the items")
        return result

    def converted(self) -> list[Value]:
        pairs = zip(self.patterns, self.values, strict=True)
        return [self._convert(pattern, value) for pattern, value in pairs]

    def _convert(self, pattern: Type, value: Value) -> Value:
        wanted = pattern.substitute(self.bindings) if self.is_generic else pattern
        if value.type is OMITTED or _inherits(value.type, wanted):
            return value
        if not isinstance(pattern, Either) and (exact := settle(wanted)).is_concrete:
            return conversions.convert(self.body, value, exact)
        if isinstance(wanted, IterableOf):
            value = conversions.unwrap(self.body, value)
            if wanted.item.is_concrete and self._callee.module.is_library:
                with self.body.aside([]):
                    item = replace(iteration.iterate(self.body, value).item, origin=value.origin)
                    conversions.convert(self.body, item, wanted.item)
        return value

    def widener(self) -> Widen | None:
        """How to get another type for the result: by changing what the variables in it stand for."""
        if not self.is_generic or not _variables_in(self.result_pattern):
            return None
        if not self._demanded and not (self._receiver and self._receiver.widen):
            return None

        def widen(wanted: Type) -> None:
            found: dict[str, Type] = {}
            unify(self.result_pattern, wanted, found)
            for name, slot in self._demanded.items():
                if name in found:
                    slot.demand(found[name])
            # In `list[T | U]` the call's own variable can take it all, and the receiver stays as it is.
            if not (self._demanded and any(isinstance(part, Either) for part in self.result_pattern.parts())):
                self._widen_receiver(found)

        return widen


def _choose(pattern: Type, kind: Type) -> Type:
    """For `Dict[K, V] | Iterable[tuple[K, V]]`, the option that an argument falls under."""
    if not isinstance(pattern, Either) or not isinstance(pattern.options[-1], IterableOf):
        return pattern
    first = pattern.options[0]
    if is_library(first, "Dict") and is_library(required(kind), "Dict"):
        return Either((first, ANY))
    return pattern.options[-1]


def _inherits(kind: Type, wanted: Type) -> bool:
    """Whether a value is of a class built on the wanted one. The callee is then specialised for it."""
    wanted, kind = required(wanted), required(kind)
    return (
        isinstance(kind, Instance)
        and isinstance(wanted, Instance)
        and not kind.arguments
        and wanted.cls in kind.cls.lineage[1:]
    )
