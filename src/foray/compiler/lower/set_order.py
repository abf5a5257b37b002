"""What the types of items say about the order that a set or a sort gives them."""

from collections.abc import Iterator

from foray.compiler import types
from foray.compiler.lower.body import Body
from foray.compiler.types import BOOL, FLOAT, INT, NEVER, NONE, Instance, Tuple, Type, is_library, is_union, underlying
from foray.compiler.types.methods import find_method, has_users_method


def _parts(body: Body, kind: Type, seen: set[Type]) -> Iterator[Type]:
    """A type, and those of the values that go into its hash and its comparisons."""
    if kind in seen:
        return
    seen.add(kind)
    yield kind
    inner = body.options(kind) if is_union(kind) else kind.parts()
    if isinstance(kind, Instance) and kind.cls.record and not has_users_method(kind, "__hash__"):
        names = (name for name, field in kind.cls.fields.items() if field.options["compare"])
        inner = tuple(body.program.field(kind, name).read(body.draft) for name in names)
    for part in inner:
        yield from _parts(body, part, seen)


def hashes_by_address(body: Body, kind: Type) -> bool:
    def has_no_value(part: Type) -> bool:
        is_plain = part in (NONE, NEVER, BOOL, INT, FLOAT) or is_union(part) or isinstance(part, Tuple)
        has_methods = find_method(part, "__hash__") or find_method(part, "__eq__")
        return not (is_plain or has_methods or types.is_enum(part)) or is_library(part, "Identity")

    return any(map(has_no_value, _parts(body, kind, set())))


def has_loose_order(body: Body, kind: Type) -> bool:
    """Whether `<` between such values may be no strict order."""
    return any(
        has_users_method(part, "__lt__")
        or has_users_method(part, "__gt__")
        or any(is_library(part, name) for name in ("SetTable", "_Compared"))
        for part in _parts(body, kind, set())
    )


def can_tie(body: Body, kind: Type) -> bool:
    """Whether two values may differ although neither is less."""

    def ties(part: Type) -> bool:
        numbers = {underlying(option) for option in body.options(part)} & {BOOL, INT, FLOAT}
        fields = part.cls.fields.values() if isinstance(part, Instance) and part.cls.options["order"] else ()
        skips_field = not all(field.options["compare"] for field in fields)
        return len(numbers) > 1 or skips_field

    return has_loose_order(body, kind) or any(map(ties, _parts(body, kind, set())))


def order_shows(body: Body, consumer: str | None, item: Type) -> bool:
    """Whether the built-in that takes such items may give another answer for another order."""
    if consumer == "sum":
        return not all(underlying(option) in (INT, BOOL) for option in body.options(item))
    return consumer in ("min", "max", "sorted") and can_tie(body, item)
