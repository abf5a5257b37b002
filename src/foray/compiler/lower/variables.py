"""Reads and writes locals, variables in frames, and globals."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from dataclasses import dataclass, replace

from foray.compiler.back.layout import member_name
from foray.compiler.errors import Refusal
from foray.compiler.front.annotations import alias_of, class_type
from foray.compiler.front.classes import Class
from foray.compiler.front.constants import UNKNOWN, constant_of
from foray.compiler.front.entities import Function, Global
from foray.compiler.front.modules import library
from foray.compiler.joins import has_contents
from foray.compiler.lower import conversions
from foray.compiler.lower.body import Body, Value, Widen, nothing, static
from foray.compiler.lower.scope import UNBOUND, Binding, Flow, Path, Scope
from foray.compiler.lower.slots import Slot
from foray.compiler.types import BOOL, NEVER, NONE, OMITTED, Frame, Lazy, Maybe, Type


@dataclass
class Storage:
    """A field, a global or a variable in a frame."""

    slot: Slot
    code: str
    has_flag: bool
    """Whether `code`_set says if it has a value."""

    def load(self, body: Body, exception: str | None, message: str) -> Value:
        kind = self.slot.read(body.routine)
        if self.has_flag and exception:
            body.fail(exception, message, when=f"!{self.code}_set")
        return nothing() if kind is NEVER else body.temporary(kind, self.code, widener(self.slot))

    def store(self, body: Body, value: Value) -> None:
        value = fit(body, value, self.slot)
        if value.type is not NEVER:
            body.emit(f"{self.code} = {value.code};")
        if self.has_flag:
            body.emit(f"{self.code}_set = 1;")


def fit(body: Body, value: Value, slot: Slot) -> Value:
    """Widen the slot to hold the value, and convert the value to the slot's type."""
    if isinstance(value.type, Lazy):
        raise Refusal("an iterator cannot be kept; use it here, or wrap it in list(...)", value.origin)
    slot.accept(value.type)
    if value.widen is None and has_contents(value.type):
        slot.root.rigid = True
    return conversions.convert(body, value, slot.read(body.routine))


def fit_or_report(body: Body, value: Value, slot: Slot) -> Value:
    """For one of several values. Lowering goes on, since a later use may give them all a type, such as a Callable."""
    try:
        return fit(body, value, slot)
    except Refusal as refusal:
        body.report(refusal)
        return body.placeholder(slot.read(body.routine))


def widener(slot: Slot) -> Widen | None:
    return None if slot.root.fixed or slot.root.rigid else slot.demand


def path_of(body: Body, node: ast.expr) -> Path | None:
    """The variable, or chain of attributes, that an expression reads."""
    if isinstance(node, ast.NamedExpr):
        return path_of(body, node.target)
    if isinstance(node, ast.Name):
        return body.scope.owner_of(node.id), (node.id,)
    if isinstance(node, ast.Attribute) and (start := path_of(body, node.value)):
        return start[0], (*start[1], node.attr)
    return None


def narrowed(body: Body, value: Value, node: ast.expr) -> Value:
    """The value less None, if the code has ruled that out."""
    if isinstance(value.type, Maybe) and path_of(body, node) in body.flow.not_none:
        return conversions.unwrap(body, value)
    return value


def load(body: Body, name: str) -> Value:
    scope = body.scope.owner_of(name)
    if scope is None:
        entity = body.scope.lookup(name)
        if entity is None:
            raise Refusal(f"`{name}` is not defined, or is a built-in that does not compile")
        if _is_defined_later(body, entity):
            raise Refusal(f"`{name}` is used before it is defined; move this line below it")
        return entity_value(body, entity)
    if (scope, name) in body.streams:
        return body.streams[scope, name]
    message = f"`{name}` has no value yet"
    if name in scope.shared:
        return _in_frame(body, scope, name).load(body, "UnboundLocalError", message)
    reaching = body.flow.reaching.get((scope, name), (UNBOUND,))
    if UNBOUND in reaching:
        _needs_check(body, scope, name)
        body.fail("UnboundLocalError", message, when=f"!{_bound_flag(body, scope, name)}")
    slot = _unite(name, reaching)
    kind = slot.read(body.routine) if slot else NEVER
    if slot is None or kind is NEVER:
        return nothing()
    code = body.variable(scope, name, kind)
    if scope.function and name in scope.function.walrus_targets:
        code = body.temporary(kind, code).code
    return Value(kind, code, None if kind is NONE else UNKNOWN, widener(slot))


def _is_defined_later(body: Body, entity: object) -> bool:
    if body.routine.function or not isinstance(entity, Function | Class) or entity.module is not body.scope.module:
        return False
    return entity.node.lineno > body.location.line_number


def _unite(name: str, bindings: Iterable[Binding]) -> Slot | None:
    """Give one slot to all the bindings that a read can see."""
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
        if not united.merge(binding.slot):
            raise Refusal(f"`{name}` may be {united.type} or {binding.slot.type} here; give each a variable of its own")
    return united


def _needs_check(body: Body, scope: Scope, name: str) -> None:
    if name not in scope.checked:
        scope.checked.add(name)
        body.routine.invalidate()


def _bound_flag(body: Body, scope: Scope, name: str) -> str:
    return body.variable(scope, f"{name} is bound", BOOL)


def store(body: Body, name: str, value: Value, site: ast.AST) -> None:
    scope = body.scope.owner_of(name)
    body.flow = body.flow.forgetting(scope, name)
    if scope is None:
        store_global(body, body.scope.lookup(name), value)
    elif name in scope.shared:
        _in_frame(body, scope, name).store(body, value)
    else:
        slot = scope.declared.get(name) or scope.slot((site, name))
        body.flow = replace(body.flow, reaching=body.flow.reaching | {(scope, name): (Binding(slot),)})
        fitted = fit(body, value, slot)
        body.emit(f"{body.variable(scope, name, fitted.type)} = {fitted.code};")
        if name in scope.checked:
            body.emit(f"{_bound_flag(body, scope, name)} = 1;")
    if is_present(value.type):
        body.flow = body.flow.knowing((scope, (name,)))


def is_present(kind: Type) -> bool:
    return kind is not NONE and not isinstance(kind, Maybe)


def declare(body: Body, name: str, kind: Type) -> None:
    """Fix a local's type by its annotation."""
    scope = body.scope
    slots = scope.shared if name in scope.shared else scope.declared
    if name not in slots or not slots[name].root.fixed:
        if name in slots:
            slots[name].changed()
        slots[name] = Slot(kind)
    elif slots[name].type != kind:
        raise Refusal(f"`{name}` is already declared as {slots[name].type}; use another name")


def delete(body: Body, name: str) -> None:
    scope = body.scope.owner_of(name)
    if scope is None or name in scope.shared:
        raise Refusal(f"`del` does not compile for a variable that other functions can see; set `{name}` to None")
    _needs_check(body, scope, name)
    body.fail("UnboundLocalError", f"`{name}` has no value yet", when=f"!{_bound_flag(body, scope, name)}")
    body.emit(f"{_bound_flag(body, scope, name)} = 0;")
    body.flow = replace(body.flow, reaching=body.flow.reaching | {(scope, name): (UNBOUND,)})


def open_scope(body: Body) -> None:
    """Start a run of the current scope, with all its variables unbound."""
    scope = body.scope
    for name in sorted(scope.checked):
        body.emit(f"{_bound_flag(body, scope, name)} = 0;")
    if scope.shared:
        scope.layout.watch(body.routine)
        struct = body.layout.struct_name(Frame(scope))
        frame = body.frames[scope] = body.declare(f"{struct} *", "frame")
        body.emit(f"NEW({frame}, {body.site});" if scope.escapes else f"{frame} = &{body.declare(struct, 'frame')};")
        body.emit(f"*{frame} = ({struct}){{}};")


def _in_frame(body: Body, scope: Scope, name: str) -> Storage:
    return Storage(scope.shared[name], f"{body.frames[scope]}->{member_name(name)}", has_flag=True)


def enter_loop(body: Body, names: dict[str, ast.AST], deleted: set[str]) -> dict[str, Binding]:
    """At the top of a loop that binds `names`. Give the result to `loop_back` at its foot."""
    flow, tops = body.flow.forgetting_shared(), {}
    for name in names:
        scope = body.scope.owner_of(name)
        flow = flow.forgetting(scope, name)
        if scope is not None and name not in scope.shared:
            tops[name] = Binding(scope.declared.get(name) or body.slot("loop", name))
            before = flow.reaching.get((scope, name), (UNBOUND,)) + ((UNBOUND,) if name in deleted else ())
            flow = Flow(flow.reaching | {(scope, name): (*before, tops[name])}, flow.not_none)
    body.flow = flow
    return tops


def loop_back(body: Body, tops: dict[str, Binding]) -> None:
    for name, top in tops.items():
        top.loops_back = list(body.flow.reaching.get((body.scope, name), ()))
    for name, top in tops.items():
        if top.is_read:
            _unite(name, [top])


def entity_value(body: Body, entity: object) -> Value:
    """The value of something that a module or a class defines."""
    if (known := constant_of(entity)) is not UNKNOWN:
        return conversions.constant(body, known)
    if isinstance(entity, Class) and not entity.variables:
        return static(class_type(entity, []))
    if not isinstance(entity, Global):
        return static(entity)
    if is_omitted(entity):
        return Value(OMITTED)
    if alias := alias_of(entity):
        return static(alias.substitute(body.scope.bindings))
    is_sure = entity.unconditional and entity.module.is_own
    return global_storage(body, entity).load(
        body, None if is_sure else "NameError", f"`{entity.name}` has no value yet"
    )


def is_omitted(variable: Global) -> bool:
    """Whether this is the library's marker for an argument that was left out, or a default that names it."""
    marker = library("intrinsics.OMITTED")
    return variable is marker or (isinstance(variable.value, ast.Name) and variable.lookup(variable.value.id) is marker)


def global_storage(body: Body, variable: Global) -> Storage:
    slot, name = body.program.variable(variable)
    return Storage(slot, f"GLOBALS.{name}", has_flag=True)


def store_global(body: Body, entity: object, value: Value) -> None:
    if not isinstance(entity, Global) or constant_of(entity) is not UNKNOWN:
        raise Refusal("this is fixed when the program is built; assign it in a function of its own module")
    global_storage(body, entity).store(body, value)
