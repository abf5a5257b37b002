"""Brings the values of several branches together."""

from foray.compiler.lower import variables
from foray.compiler.lower.body import Body, Value, nothing
from foray.compiler.lower.slots import Slot
from foray.compiler.types import NEVER


class Merge:
    """The result of a conditional expression or of a function. Each branch ends with `add`."""

    def __init__(self, body: Body, slot: Slot) -> None:
        self.body = body
        self.slot = slot
        self.end = body.label("end")

    def add(self, value: Value) -> None:
        if not self.body.is_dead:
            value = variables.fit_or_report(self.body, value, self.slot)
            self.body.emit(f"{self.body.variable(self, 'result', value.type)} = {value.code};")
            self.body.jump(self.end)

    def finish(self) -> Value:
        self.body.place(self.end)
        self.body.is_dead = False
        kind = self.slot.read(self.body.routine)
        if kind is NEVER:
            return nothing()
        return Value(kind, self.body.variable(self, "result", kind), widen=variables.widener(self.slot))
