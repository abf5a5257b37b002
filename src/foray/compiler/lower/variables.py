"""Reads and writes locals, variables in frames, and globals."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from foray.compiler import ir
from foray.compiler.errors import Refusal
from foray.compiler.front.class_checks import use_refusals
from foray.compiler.front.classes import Class
from foray.compiler.front.constants import UNKNOWN, constant_of
from foray.compiler.front.entities import Absent, Global, Special
from foray.compiler.front.modules import Module, built_in, library
from foray.compiler.lower import unions
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import fit
from foray.compiler.lower.merging import Merge
from foray.compiler.lower.scope import UNBOUND, Binding, Local, Scope
from foray.compiler.lower.slots import Slot
from foray.compiler.lower.values import Value, Widen, constant, known, negation, nothing, static, widener
from foray.compiler.types import BOOL, NEVER, NONE, OMITTED, Frame, Type, is_union
from foray.compiler.types.annotations import NUMBER_TYPES, alias_of, class_type

UNBOUND_LOCAL = "cannot access local variable '{}' where it is not associated with a value"


@dataclass
class Storage:
    """A field, a variable in a frame, or with no `holder` a global."""

    slot: Slot
    name: str
    holder: tuple[ir.Expression, ...]
    has_flag: bool
    widen: Widen | None = None

    def is_set(self, body: Body) -> Value:
        return body.load(BOOL, ir.flag_of(self.name), *self.holder) if self.has_flag else known(True)

    def load(self, body: Body, exception: str | None = None, message: str = "") -> Value:
        kind = self.slot.read(body.draft)
        if self.has_flag and exception:
            body.fail(exception, message, when=negation(self.is_set(body)))
        if kind is NEVER:
            return nothing()
        return body.load(kind, self.name, *self.holder, widen=self.widen or widener(self.slot))

    def store(self, body: Body, value: Value) -> None:
        if value.type is not NEVER:
            body.emit(ir.Store(None, (*self.holder, fit(body, value, self.slot).code), self.name))
            self.mark(body, True)

    def mark(self, body: Body, is_set: bool) -> None:
        if self.has_flag:
            body.emit(ir.Store(None, (*self.holder, known(is_set).code), ir.flag_of(self.name)))


def local_of(body: Body, node: ast.expr) -> Local | None:
    """The local that an expression reads, if no other function can change it."""
    node = node.target if isinstance(node, ast.NamedExpr) else node
    if isinstance(node, ast.Name) and (scope := body.scope.owner_of(node.id)) and node.id not in scope.shared:
        return scope, node.id
    return None


def load(body: Body, name: str) -> Value:
    scope = body.scope.owner_of(name)
    if scope is None:
        return _load_outer(body, name)
    if (scope, name) in body.streams:
        return body.streams[scope, name]
    if name in scope.shared:
        if scope.function is body.scope.function:
            return _in_frame(body, scope, name).load(body, "UnboundLocalError", UNBOUND_LOCAL.format(name))
        return _in_frame(body, scope, name).load(body, "NameError", f"~`{name}` has no value yet")
    reaching = body.flow.reaching.get((scope, name), (UNBOUND,))
    if UNBOUND in reaching:
        _check_bound(body, scope, name)
    slot = _unite(reaching)
    kind = slot.read(body.draft) if slot else NEVER
    if slot is None or kind is NEVER:
        return nothing()
    value = Value(kind, body.variable(scope, name, kind), None if kind is NONE else UNKNOWN, widener(slot))
    if scope.function and name in scope.function.walrus_targets:
        value = body.copy(value)
    if (families := body.flow.narrowed.get((scope, name))) is not None:
        return unions.narrowed(body, value, [option for option in body.options(kind) if option.family in families])
    return value


def _load_outer(body: Body, name: str) -> Value:
    entity = body.scope.lookup(name)
    if entity is None:
        if name in ("__name__", "complex"):
            return constant(body.module.name) if name == "__name__" else static(Special(name))
        if hasattr(builtins, name):
            raise Refusal(f"the built-in `{name}` does not compile; do without it")
        raise Refusal(f"`{name}` is not defined; check its spelling, or import it")
    module = body.module
    if name not in module.used_early or entity is not module.member(name):
        return entity_value(body, entity)
    result, early = Merge(body), body.label()
    body.jump(early, negation(body.load(BOOL, definition_flag(module, name))))
    result.add(entity_value(body, entity))
    body.place(early)
    if original := built_in(name):
        result.add(entity_value(body, original))
    (body.halt if hasattr(builtins, name) else body.fail)("NameError", f"name '{name}' is not defined")
    return result.finish()


def definition_flag(module: Module, name: str) -> str:
    return ir.flag_of(f"{module.name}.{name}")


def _unite(bindings: Sequence[Binding]) -> Slot | None:
    """Give one slot to all the bindings that a read can see."""
    if len(bindings) == 1 and not bindings[0].loops_back:
        bindings[0].is_read = True
        return bindings[0].slot
    united: Slot | None = None
    pending, seen = list(bindings), set[Binding]()
    while pending:
        binding = pending.pop(0)
        if binding.slot is None or binding in seen:
            continue
        seen.add(binding)
        binding.is_read = True
        pending += binding.loops_back
        united = united or binding.slot
        united.merge(binding.slot)
    return united


def _check_bound(body: Body, scope: Scope, name: str) -> None:
    if name not in scope.checked:
        scope.checked.add(name)
        body.draft.invalidate()
    is_bound = Value(BOOL, _bound_flag(body, scope, name))
    body.fail("UnboundLocalError", UNBOUND_LOCAL.format(name), when=negation(is_bound))


def _bound_flag(body: Body, scope: Scope, name: str) -> ir.Register:
    return body.variable(scope, ir.flag_of(name), BOOL)


def store(body: Body, name: str, value: Value, site: ast.AST) -> None:
    scope = body.scope.owner_of(name)
    if scope is None:
        store_global(body, body.scope.lookup(name), value)
    elif name in scope.shared:
        _in_frame(body, scope, name).store(body, value)
    else:
        slot = scope.declared.get(name) or scope.slot((site, name))
        try:
            fitted = fit(body, value, slot)
        finally:
            _rebind(body, (scope, name), Binding(slot))
        body.set(body.variable(scope, name, fitted.type), fitted)
        if name in scope.checked:
            body.set(_bound_flag(body, scope, name), known(True))
        if is_union(fitted.type) and value.type is not fitted.type:
            families = frozenset(option.family for option in body.options(value.type))
            if families <= {option.family for option in body.options(fitted.type)}:
                body.flow = body.flow.knowing((scope, name), families)


def _rebind(body: Body, local: Local, binding: Binding) -> None:
    body.flow = body.flow.bound(local, (binding,))
    for guard in body.guards:
        guard.handler.flow = body.flow.merge(guard.handler.flow)


def declare(body: Body, name: str, kind: Type) -> None:
    """Fix the type of a local of Foray's own by its annotation."""
    scope = body.scope
    slots = scope.shared if name in scope.shared else scope.declared
    if name not in slots or not slots[name].root.fixed:
        if name in slots:
            slots[name].changed()
        slots[name] = Slot.declared(kind)
    elif slots[name].type is not kind:
        raise Refusal(f"`{name}` is already declared as {slots[name].type}; use another name")


def share(body: Body, name: str) -> None:
    """Move a local to its scope's frame, for a generator expression that has to be kept."""
    scope = body.scope.owner_of(name)
    if scope and name not in scope.shared:
        scope.shared[name] = scope.declared.get(name) or Slot()
        if (held := body.streams.get((scope, name))) and held.stream and held.stream.keep:
            held.stream.keep()


def unbind(body: Body, name: str) -> None:
    scope = body.scope.owner_of(name)
    if scope is None:
        global_storage(body, _variable(body.scope.lookup(name))).mark(body, False)
    elif name in scope.shared:
        _in_frame(body, scope, name).mark(body, False)
    else:
        body.set(_bound_flag(body, scope, name), known(False))
        _rebind(body, (scope, name), UNBOUND)


def open_scope(body: Body) -> None:
    """Start a run of the current scope, with all its variables unbound."""
    scope = body.scope
    for name in sorted(scope.checked):
        body.set(_bound_flag(body, scope, name), known(False))
    if scope.shared:
        frame = body.frames[scope] = body.register(Frame(scope.number), "frame")
        body.emit(ir.New(frame, (body.site,), not (scope.escapes.read(body.draft) or body.draft.routine.is_generator)))


def _in_frame(body: Body, scope: Scope, name: str) -> Storage:
    # The frame is missing only in the pass that found a need for it.
    return Storage(scope.shared[name], name, (body.frames.get(scope, ir.NO_VALUE),), has_flag=True)


def enter_loop(body: Body, names: Iterable[str], deleted: set[str]) -> dict[str, Binding]:
    """At the top of a loop that binds `names`. Give the result to `loop_back` at its foot."""
    tops = {}
    for name in names:
        scope = body.scope.owner_of(name)
        if scope is not None and name not in scope.shared:
            tops[name] = Binding(scope.declared.get(name) or body.slot("loop", name))
            before = body.flow.reaching.get((scope, name), (UNBOUND,)) + ((UNBOUND,) if name in deleted else ())
            body.flow = body.flow.bound((scope, name), (*before, tops[name]))
    return tops


def loop_back(body: Body, tops: dict[str, Binding]) -> None:
    for name, top in tops.items():
        top.loops_back = list(body.flow.reaching.get((body.scope, name), ()))
    for top in tops.values():
        if top.is_read:
            _unite([top])


def entity_value(body: Body, entity: object) -> Value:
    """The value of something that a module or a class defines."""
    if (found := constant_of(entity)) is not UNKNOWN:
        return constant(found)
    if isinstance(entity, Class) and use_refusals(entity):
        body.draft.refusals += use_refusals(entity)
        return nothing()
    if isinstance(entity, Class) and not entity.variables and entity.special_base not in ("Protocol", "TypedDict"):
        return static(entity if entity.is_named_tuple and not entity.module.is_own else class_type(entity, []))
    if isinstance(entity, Absent):
        raise Refusal(f"`{entity.name}` does not compile; do without it, or play this file as a .py")
    if not isinstance(entity, Global):
        return static(NUMBER_TYPES.get(entity.name, entity) if isinstance(entity, Special) else entity)
    if is_omitted(entity):
        return Value(OMITTED)
    if alias := alias_of(entity):
        if isinstance(entity.value, ast.BinOp) and not entity.module.is_own and "[" not in ast.unparse(entity.value):
            with body.inside(body.scope.of_initial_value(entity)):
                return body.evaluate(entity.value)
        alias = alias.substitute(body.scope.bindings)
        return static(alias if alias.is_concrete else Special(entity.name))
    if entity.module.is_library and entity.value and not entity.rebound:
        # The library's top levels never run, so such a name stands for its expression.
        outer, body.inlined_at = body.inlined_at, body.location
        try:
            with body.inside(body.scope.of_initial_value(entity)):
                return body.evaluate(entity.value)
        finally:
            body.inlined_at = outer
    return global_storage(body, entity).load(body, "NameError", f"name '{entity.name}' is not defined")


def is_omitted(variable: Global) -> bool:
    """Whether this is the library's marker for an argument that was left out, or a default that names it."""
    marker = library("intrinsics.OMITTED")
    return variable is marker or (isinstance(variable.value, ast.Name) and variable.lookup(variable.value.id) is marker)


def _variable(entity: object) -> Global:
    is_fixed = isinstance(entity, Global) and entity.module.is_library and not entity.rebound
    if not isinstance(entity, Global) or is_fixed or constant_of(entity) is not UNKNOWN:
        raise Refusal("this is fixed when the program is built; assign it in a function of its own module")
    return entity


def global_storage(body: Body, variable: Global) -> Storage:
    name = body.program.variable(variable)
    is_always_set = variable.unconditional and variable.module.is_own
    return Storage(body.program.globals[name], name, (), has_flag=not is_always_set)


def store_global(body: Body, entity: object, value: Value) -> None:
    global_storage(body, _variable(entity)).store(body, value)
