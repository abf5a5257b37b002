"""Works out, for one call of Foray's own code, what the callee's type variables stand for."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from foray.compiler import types
from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.entities import Function
from foray.compiler.lower import iteration
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import convert, for_library
from foray.compiler.lower.slots import Slot
from foray.compiler.lower.tuples import kept
from foray.compiler.lower.values import Arguments, Value, Widen, demand, placeholder
from foray.compiler.types import NEVER, NONE, OMITTED, Either, Instance, IterableOf, Static, Type, Variable, options_of
from foray.compiler.types.annotations import class_type
from foray.compiler.types.joins import join, relative, settle, unify


@lru_cache(maxsize=4096)
def _variables_in(pattern: Type) -> list[str]:
    return [part.name for part in pattern.walk() if isinstance(part, Variable)]


@lru_cache(maxsize=4096)
def takes_one_type(pattern: Type) -> bool:
    """Whether a parameter of the library gets each option of a union in a call of its own."""
    options = options_of(pattern)
    if isinstance(pattern, Either) and all(option.is_concrete for option in options):
        return True
    return not pattern.is_concrete and not any(isinstance(option, Variable) for option in options)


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
            found[name] = slot.read(self.body.draft)
        self.bindings = {name: NEVER for pattern in self.patterns for name in _variables_in(pattern)} | found | fixed
        if self._widen_receiver(found) and self._receiver and self.body.draft.is_stale:
            self.bindings |= found
            self.values[0] = placeholder(self._with(found))
        self._share_result_type()

    def _learn(self, pattern: Type, value: Value, found: dict[str, Type]) -> None:
        body, wanted, kind = self.body, types.required(pattern), value.type
        if kind is OMITTED or not _variables_in(pattern) or (kind is NONE and wanted is not pattern):
            return
        if isinstance(wanted, IterableOf):
            unify(wanted.item, iteration.peek(body, value).type, found)
        elif isinstance(wanted, types.Signature):
            parameters = [settle(parameter.substitute(found)) for parameter in wanted.parameters]
            if all(parameter.is_concrete for parameter in parameters):
                with body.aside([]):
                    answer = body.attempt(body.call, value, Arguments([*map(placeholder, parameters)]))
                unify(wanted.result, answer.type, found)
        elif isinstance(wanted, Static) and isinstance(kind, Static) and isinstance(kind.entity, Class):
            unify(wanted, Static(class_type(kind.entity, [])), found)
        else:
            unify(pattern, kept(value).type, found)

    def _with(self, bindings: dict[str, Type]) -> Type:
        """The receiver's type under other bindings."""
        assert self._receiver and isinstance(self._receiver.type, Instance)
        kind = self._receiver.type
        return kind.with_parts(tuple(join(part, bindings.get(name, part)) for name, part in kind.bindings.items()))

    def _widen_receiver(self, bindings: dict[str, Type]) -> bool:
        """Ask for a receiver that can hold what it is given, as when a float is appended to a list of ints."""
        receiver = self._receiver
        if receiver is None or receiver.widen is None or self._with(bindings) is receiver.type:
            return False
        demand(receiver, self._with(bindings))
        return True

    def _share_result_type(self) -> None:
        """For a result such as `V | D`, let D be the whole of it, so that a default of `[]` takes V's type."""
        pattern = types.required(self.result_pattern)
        if isinstance(pattern, Either) and isinstance(last := pattern.options[-1], Variable):
            whole = settle(pattern.substitute(self.bindings))
            self.bindings[last.name] = join(self.bindings[last.name], whole)

    @property
    def result(self) -> Type:
        """The result's type, or a pattern if it is to be inferred."""
        return settle(self.result_pattern.substitute(self.bindings))

    def converted(self) -> list[tuple[Value, bool]]:
        """Each value as the callee takes it, and whether the callee's annotation fixes its type."""
        return [self._convert(pattern, value) for pattern, value in zip(self.patterns, self.values, strict=True)]

    def _convert(self, pattern: Type, value: Value) -> tuple[Value, bool]:
        body, in_library = self.body, self._callee.module.is_library
        wanted = settle(pattern.substitute(self.bindings))
        if value.type is OMITTED or (
            isinstance(pattern, Either) and takes_one_type(pattern) and NONE not in pattern.options
        ):
            return value, False
        if isinstance(wanted, Static) or (not in_library and _is_followed(value.type, wanted)):
            return value, False
        if wanted.is_concrete:
            return (for_library if in_library and pattern.is_concrete else convert)(body, value, wanted), True
        if isinstance(wanted, IterableOf) and wanted.item.is_concrete and in_library:
            # The callee converts each item, but only here can the containers among them be asked to widen.
            item = replace(iteration.peek(body, value), origin=value.origin)
            with body.aside([]), suppress(Refusal):
                body.attempt(convert, body, item, wanted.item)
        return value, False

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
                    slot.accept(found[name])
            # In `list[T | U]` the call's own variable can take it all, and the receiver stays as it is.
            if not (self._demanded and any(isinstance(part, Either) for part in self.result_pattern.parts())):
                self._widen_receiver(found)

        return widen


def _choose(pattern: Type, kind: Type) -> Type:
    """For `Dict[K, V] | Iterable[tuple[K, V]]`, the option that an argument falls under."""
    if not isinstance(pattern, Either) or not isinstance(pattern.options[-1], IterableOf):
        return pattern
    first = pattern.options[0]
    if types.is_library(first, "Dict") and types.is_library(kind, "Dict"):
        return Either((kind.with_parts(first.parts()), types.ANY))
    return pattern.options[-1]


def _is_followed(kind: Type, wanted: Type) -> bool:
    """Whether the callee is compiled for an argument as it is, although the annotation says otherwise."""
    if kind is wanted:
        return False
    if types.is_union(kind):
        return any(_is_followed(option, wanted) for option in options_of(kind))
    if not isinstance(kind, Instance) or not kind.cls.on_heap:
        return isinstance(kind, types.Closure) and isinstance(wanted, types.Signature)
    if kind.cls.module.is_library:
        declared = relative(kind, wanted)
        return declared is not None and join(kind, declared) is not declared
    classes = [option.cls for option in options_of(wanted) if isinstance(option, Instance)]
    return kind.cls not in classes and any(cls.on_heap and not cls.module.is_library for cls in classes)
