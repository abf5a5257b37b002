"""Makes objects, and reads and writes their fields."""

from foray.compiler import ir
from foray.compiler.lower import linking
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import fit
from foray.compiler.lower.tuples import tuple_items
from foray.compiler.lower.values import Value, Widen, demand, placeholder, widener
from foray.compiler.lower.variables import Storage
from foray.compiler.types import Instance, Tuple, Type, class_of
from foray.compiler.types.annotations import field_pattern
from foray.compiler.types.joins import unify


def make(body: Body, kind: Type, values: dict[str, Value]) -> Value:
    """A new object with these fields set, and the others zero."""
    assert isinstance(kind, Instance)
    if not kind.cls.on_heap:
        slots = {name: body.program.field(kind, name) for name in kind.cls.fields}
        parts = [
            fit(body, values.get(name) or placeholder(slot.read(body.draft)), slot) for name, slot in slots.items()
        ]
        return body.copy(Value(kind, ir.Operation(kind, "pack", tuple(part.code for part in parts))))
    register = body.register(kind)
    body.emit(ir.New(register, (body.site,)))
    for name, value in values.items():
        store(body, Value(kind, register), name, value)
    return Value(kind, register)


def storage(body: Body, owner: Value, name: str) -> Storage:
    kind = owner.type
    assert isinstance(kind, Instance)
    slot = body.program.field(kind, name)
    widen = _through_owner(owner, kind, name) if slot.fixed and owner.widen and slot.type.has_contents else None
    return Storage(slot, name, (owner.code,), name not in kind.cls.always_set, widen)


def _through_owner(owner: Value, kind: Instance, name: str) -> Widen:
    """A field of a generic class changes its type only with the object."""

    def widen(wanted: Type) -> None:
        bindings = kind.bindings
        unify(field_pattern(kind.cls, kind.cls.fields[name]), wanted, bindings)
        demand(owner, kind.with_parts(tuple(bindings[variable] for variable in kind.cls.variables)))

    return widen


def load(body: Body, owner: Value, name: str) -> Value:
    cls = class_of(owner.type)
    assert cls
    if isinstance(owner.type, Tuple):
        return tuple_items(body, owner)[list(cls.fields).index(name)]
    field = storage(body, owner, name)
    if cls.on_heap:
        return field.load(body, "AttributeError", f"'{cls.python_name}' object has no attribute '{name}'")
    kind = field.slot.read(body.draft)
    item = ir.Operation(kind, "item", (owner.code,), name)
    return body.copy(Value(kind, item, widen=field.widen or widener(field.slot)))


def store(body: Body, owner: Value, name: str, value: Value) -> None:
    linking.let_escape(body, value)
    storage(body, owner, name).store(body, value)
