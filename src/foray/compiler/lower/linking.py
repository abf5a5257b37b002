"""Makes one routine call another."""

from foray.compiler import ir
from foray.compiler.errors import Refusal
from foray.compiler.front.constants import UNKNOWN
from foray.compiler.lower.body import Body
from foray.compiler.lower.program import Draft
from foray.compiler.lower.values import Value
from foray.compiler.types import NEVER, NONE, Closure, Type


def depend_on(body: Body, draft: Draft, is_generic: bool = False) -> None:
    """Make a routine part of the program. What the library refuses is blamed on its caller."""
    is_blamed_on_caller = draft.takes_site and (is_generic or draft.scope.module.is_library)
    if is_blamed_on_caller or not draft.result.fixed:
        body.program.refresh(draft)
    if is_blamed_on_caller:
        draft.verdict.watch(body.draft)
        if draft.refusals and not draft.is_active:
            raise Refusal(draft.refusals[0].message) from draft.refusals[0]
    body.draft.callees[draft] = None


def invoke(body: Body, draft: Draft | None, values: list[Value], kind: Type) -> Value:
    """With no draft, the first value is a Callable."""
    result = body.register(kind)
    operands = [value.code for value in values] + ([body.site] if draft is None or draft.takes_site else [])
    body.emit(ir.Call(result, tuple(operands), draft.routine if draft else None, body.handler))
    if kind is NEVER:
        body.stop()
    return Value(kind, result, None if kind is NONE else UNKNOWN)


def let_escape(body: Body, *values: Value) -> None:
    """These values may be kept, so the variables that their functions use must outlive the call."""
    for value in values:
        for part in value.type.walk():
            if isinstance(part, Closure):
                body.program.scopes[part.scope].let_escape()
