"""Asks a union which of its options it holds, and lowers some code once for each."""

from collections.abc import Callable, Iterable

from foray.compiler import ir
from foray.compiler.errors import Refusal
from foray.compiler.front.constants import UNKNOWN
from foray.compiler.lower.body import Body
from foray.compiler.lower.values import Value, computed, known, negation
from foray.compiler.types import BOOL, NEVER, NONE, Type, is_union, union_of
from foray.compiler.types.joins import stored_in


def _whole(value: Value) -> ir.Expression:
    code = value.code
    return code.operands[0] if isinstance(code, ir.Operation) and code.operator == "retag" else code


def holds(body: Body, value: Value, wanted: Iterable[Type]) -> Value:
    """Whether a value is of one of these types."""
    options, wanted = body.options(value.type), list(wanted)
    inside = [option for option in options if option in wanted]
    if len(inside) in (0, len(options)):
        return known(bool(inside))
    if 2 * len(inside) > len(options):
        return negation(holds(body, value, [option for option in options if option not in inside]))
    tests = [
        Value(BOOL, ir.Operation(BOOL, "holds", (_whole(value),), stored_in(value.type, option))) for option in inside
    ]
    return computed(BOOL, "or", *tests) if tests[1:] else tests[0]


def narrowed(body: Body, value: Value, options: Iterable[Type]) -> Value:
    """A value that is known to be of one of these types."""
    options = list(options)
    if not is_union(value.type) or len(options) == len(body.options(value.type)) > 1:
        return value
    kind = union_of(options)
    if has_boxes(value.type, options):
        box = ir.Operation(stored_in(value.type, kind), "unwrap", (value.code,), stored_in(value.type, kind))
        return value if options[1:] else body.load(kind, "target", box)
    code = ir.Operation(kind, "retag" if options[1:] else "unwrap", (_whole(value),), None if options[1:] else kind)
    return Value(kind, code, None if kind is NONE else UNKNOWN, value.widen, origin=value.origin)


def has_boxes(union: Type, options: Iterable[Type]) -> bool:
    return any(stored_in(union, option) is not option for option in options)


def retagged(value: Value, kind: Type) -> ir.Expression:
    whole = _whole(value)
    return whole if whole.type is kind else ir.Operation(kind, "retag", (whole,))


def dispatch(
    body: Body,
    value: Value,
    act: Callable[[Value], Value],
    finish: Callable[[Value], None],
    error: str = "NotImplementedError",
) -> None:
    """For each option: `act` on the value as that, and give its answer to `finish`, which must jump away.

    A union may have options that never come this way. So an option that is refused only stops the program if it
    does come, unless no option would work.
    """
    options = body.options(value.type)
    refusals, has_worked = [], False
    for option in options:
        following = body.label()
        if option is not options[-1]:
            body.jump(following, negation(holds(body, value, [option])))
        start, flow, was_dead = len(body.lines), body.flow, body.is_dead
        try:
            answer = body.attempt(act, narrowed(body, value, [option]))
            has_worked |= answer.type is not NEVER
            finish(answer)
        except Refusal as refusal:
            refusals.append(refusal)
            del body.lines[start:]
            body.flow, body.is_dead = flow, was_dead
            body.halt(*(("TypeError", "the value is None") if option is NONE else (error, refusal.message)))
        body.emit(ir.Unreachable(None, ()))
        body.place(following)
    body.emit(ir.Unreachable(None, ()))
    if refusals and not has_worked:
        body.is_dead = False
        raise refusals[-1]
