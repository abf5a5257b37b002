"""Truth, and how a special method is asked for an operator's answer."""

from collections.abc import Callable

from foray.compiler.front.constants import UNKNOWN
from foray.compiler.front.entities import Special
from foray.compiler.lower import unions
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import integer, plain
from foray.compiler.lower.merging import Merge, split
from foray.compiler.lower.values import Value, computed, constant, known, negation, placeholder
from foray.compiler.types import BOOL, INT, NEVER, NONE, NUMBERS, Static, Tuple, Type, class_of, underlying
from foray.compiler.types.methods import find_method

NOT_IMPLEMENTED = Static(Special("NotImplemented"))


def fixed_truth(kind: Type) -> bool | None:
    """What every value of the type counts as, if they all count alike."""
    if kind is NONE or isinstance(kind, Tuple):
        return bool(kind.parts())
    varies = underlying(kind) in NUMBERS or any(find_method(underlying(kind), name) for name in ("__bool__", "__len__"))
    return None if varies else True


def truth(body: Body, value: Value) -> Value:
    if value.type is BOOL:
        return value
    options = body.options(value.type)
    if options and all(fixed_truth(option) is not None for option in options):
        return unions.holds(body, value, filter(fixed_truth, options))
    answer = split(body, value, lambda case: _truth(body, case))
    return placeholder(BOOL) if answer.type is NEVER else answer


def _truth(body: Body, value: Value) -> Value:
    kind = value.type
    if (answer := fixed_truth(kind)) is not None:
        return known(answer)
    if kind in NUMBERS:
        is_known = value.constant is not UNKNOWN
        return known(bool(value.constant)) if is_known else computed(BOOL, "!=", value, placeholder(kind))
    if find_method(kind, "__bool__"):
        given = body.method(value, "__bool__")
        body.fail("TypeError", "~__bool__ should return bool", when=negation(unions.holds(body, given, [BOOL])))
        return truth(body, given)
    return truth(body, length(body, value) if find_method(kind, "__len__") else plain(body, value))


def length(body: Body, value: Value) -> Value:
    size, cls = body.method(value, "__len__"), class_of(value.type)
    if cls and not cls.module.is_own and size.type is not NEVER:
        size = integer(body, size)
        body.fail("ValueError", "__len__() should return >= 0", when=computed(BOOL, "<", size, constant(0)))
    return size if size.type is not NEVER else placeholder(INT)


def ask_in_turn(body: Body, methods: list[tuple[Value, str, Value]], otherwise: Callable[[], Value]) -> Value:
    """The first answer that is not NotImplemented, of the methods that exist."""
    result = Merge(body)
    for receiver, name, argument in methods:
        if body.is_dead or not find_method(receiver.type, name):
            continue
        answer, declined = body.attempt(body.method, receiver, name, argument), body.label()
        body.jump(declined, unions.holds(body, answer, [NOT_IMPLEMENTED]))
        options = [option for option in body.options(answer.type) if option is not NOT_IMPLEMENTED]
        result.add(unions.narrowed(body, answer, options) if len(options) < len(body.options(answer.type)) else answer)
        body.place(declined)
    if not body.is_dead:
        result.add(body.attempt(otherwise))
    return result.finish()


def is_false(body: Body, value: Value) -> Value:
    return negation(truth(body, value))


def comes_first(right: Type, left: Type) -> bool:
    """Whether the right operand is asked before the left, because its class is built on the left one's."""
    cls = class_of(right)
    return cls is not None and not cls.module.is_library and class_of(left) in cls.lineage[1:]
