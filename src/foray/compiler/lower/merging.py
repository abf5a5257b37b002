"""Brings the values of several branches together."""

from collections.abc import Callable

from foray.compiler.front.constants import UNKNOWN
from foray.compiler.lower import unions
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import convert
from foray.compiler.lower.scope import Flow
from foray.compiler.lower.tuples import kept
from foray.compiler.lower.values import Lines, Value, demander, nothing
from foray.compiler.types import NEVER, is_union
from foray.compiler.types.joins import join_all


class Merge:
    """The result of a conditional expression, or of a function that is lowered inside its caller."""

    def __init__(self, body: Body) -> None:
        self._body = body
        self._end = body.label("end")
        self._branches: list[tuple[Value, Lines, Flow]] = []

    def add(self, value: Value) -> None:
        """End a branch."""
        body = self._body
        if value.type is NEVER:
            body.stop()
        elif not body.is_dead:
            self._branches.append((value, body.gap(), body.flow))
        body.jump(self._end)

    def finish(self) -> Value:
        body, values = self._body, [value for value, _, _ in self._branches]
        body.place(self._end)
        if len(values) < 2:
            return values[0] if values else nothing()
        kind = join_all(kept(value).type for value in values)
        result = body.register(kind)
        for value, gap, flow in self._branches:
            with body.aside(gap):
                body.flow = flow
                body.set(result, body.attempt(convert, body, value, kind))
        first = values[0].constant
        is_known = all(value.constant is first for value in values)
        return Value(kind, result, first if is_known else UNKNOWN, demander(*values))


def split(body: Body, value: Value, act: Callable[[Value], Value]) -> Value:
    """What `act` gives for a value, which it always gets as one type."""
    if not is_union(value.type):
        return nothing() if value.type is NEVER else act(value)
    result = Merge(body)
    unions.dispatch(body, value, act, result.add)
    return result.finish()


def split_all(body: Body, values: list[Value], act: Callable[..., Value], chosen: list[bool] | None = None) -> Value:
    """As `split`, for each of several values, or for the chosen ones."""
    for index, value in enumerate(values):
        if is_union(value.type) and (chosen is None or chosen[index]):
            before, after = values[:index], values[index + 1 :]
            return split(body, value, lambda case: split_all(body, [*before, case, *after], act, chosen))  # noqa: B023
    return nothing() if any(value.type is NEVER for value in values) else act(*values)
