"""A routine as a C function."""

from collections.abc import Iterator

from foray.compiler import ir
from foray.compiler.back.layout import Layout, member_name
from foray.compiler.back.primitives import PRIMITIVES
from foray.compiler.back.statics import Statics, c_string
from foray.compiler.back.tracers import Tracers
from foray.compiler.passes.inlining import loops_to_unroll
from foray.compiler.types import Tuple, Type, is_reference, stored_as

HINTS = {"cold": "COLD "} | dict.fromkeys(("seldom_called", "only_grows", "apart"), "NO_INLINE ")
HINTS |= {"compact": "COMPACT ", "inline": "ALWAYS_INLINE "}
OVERFLOW_TESTS = {"+": "__builtin_add_overflow", "-": "__builtin_sub_overflow", "*": "multiply_overflows"}
OVERFLOW = c_string(": ".join(ir.OVERFLOW))
SYMBOLS = {"not": "!", "or": "||", "and": "&&", "neg": "-"}


class Writer:
    def __init__(self, unit: ir.Unit) -> None:
        self.layout = Layout(unit)
        self.statics = Statics(self.layout)
        self.tracers = Tracers(self.layout)
        self.helpers: list[str] = []
        self._retaggers: dict[tuple[Type, Type], str] = {}

    def heading(self, routine: ir.Routine, with_hint: bool = False) -> str:
        hint = next((text for mark, text in HINTS.items() if mark in routine.marks and with_hint), "")
        parameters = [f"{self.layout.name(parameter.type)} {parameter}" for parameter in routine.parameters]
        parameters += ["int32_t depth"] * _is_given_depth(routine)
        return f"static {hint}FUNCTION({', '.join([self.layout.name(routine.result), routine.name, *parameters])})"

    def function(self, routine: ir.Routine, profile_index: int | None) -> Iterator[str]:
        yield f"{self.heading(routine)} {{"
        yield f"{self.layout.name(routine.result)} result;"
        read = ir.registers_in([operand for step in routine.code for operand in step.operands])
        for register in dict.fromkeys([*(step.target for step in routine.code), *read]):
            if register and register not in routine.parameters:
                yield f"{self.layout.name(register.type)} {register};"
        for step in routine.code:
            if type(step) is ir.New and step.on_stack and step.target:
                struct = self.layout.struct_name(step.target.type)
                yield f"{'MARKABLE_' * ('collects' in routine.marks)}ROOM({struct}, {step.target});"
        if lists := {self._kept(step): step.operands[1].type for step in routine.code if type(step) is ir.Keep}:
            members = (f"KEPT({self.layout.name(kind)}) {name};" for name, kind in lists.items())
            yield f"union {{ {' '.join(members)} }} kept;"
        is_indirect = "indirect" in routine.marks
        if not _is_given_depth(routine):
            yield f"int32_t depth = {'++runtime->depth' if is_indirect else 0};"
        if routine.site and "counted" in routine.marks:
            yield f"CHECK_DEPTH({self.expression(routine.site)});"
        if profile_index is not None:
            yield f"profile_enter({profile_index});"
        yield from self._statements(routine)
        yield "leave:;"
        if profile_index is not None:
            yield f"profile_leave({profile_index});"
        yield f"{'runtime->depth--; ' * is_indirect}RETURN(result);"
        yield "}"

    def _statements(self, routine: ir.Routine) -> Iterator[str]:
        """A loop that is worth unrolling is written as a loop, which lets it ask for that."""
        ends = loops_to_unroll(routine)
        top, end = None, None
        for index, step in enumerate(routine.code):
            line = "OUT_OF_LINE " * ("compact" in routine.marks and isinstance(step, ir.Call)) + self._statement(step)
            if index in ends and isinstance(step, ir.Label):
                top, end = step, ends[index]
                line += " UNROLLED for (;;) {"
            elif type(step) is ir.Jump and step.label is top and end and index <= end:
                line = line.replace(f"goto {top.name};", "continue;") + " break; }" * (index == end)
            yield line

    def _kept(self, step: ir.Keep) -> str:
        return self.tracers.name(step.operands[1].type)

    def _statement(self, step: ir.Instruction) -> str:
        target, operands = step.target, [self.expression(operand) for operand in step.operands]
        match step:
            case ir.Assign():
                return f"{target} = {operands[0]};"
            case ir.Label():
                return f"{step.name}:;"
            case ir.Jump():
                return f"{''.join(f'if ({test}) ' for test in operands)}goto {step.label.name};"
            case ir.Load():
                return f"{target} = {_place(step.name, operands)};"
            case ir.Store():
                return f"{_place(step.name, operands[:-1])} = {operands[-1]};"
            case ir.Call(routine=ir.Routine() as callee):
                operands += ["depth + 1" if "counted" in callee.marks else "depth"] * _is_given_depth(callee)
                return f"CALL({', '.join([str(target), callee.name, *operands])});"
            case ir.Call() if target:
                types = [self.layout.name(kind) for kind in (target.type, *(part.type for part in step.operands))]
                function = f"((POINTER({', '.join(types)}))(intptr_t){operands[0]}->code)"
                return f"CALL({target}, {function}, {', '.join(operands)});"
            case ir.MakeCallable():
                addresses = f"(intptr_t){step.routine.name}, (intptr_t){self.tracers.name(step.operands[0].type)}"
                return f"{target} = (Callee *){operands[0]}; *{target} = (Callee){{{addresses}}};"
            case ir.Checked():
                overflows = f"{OVERFLOW_TESTS[step.operator]}({operands[0]}, {operands[1]}, &{target})"
                return f"if (UNLIKELY({overflows})) FAIL({OVERFLOW}, {operands[2]});"
            case ir.New() if target:
                made = f"{target} = &{target}_room.object;" if step.on_stack else f"NEW({target}, {operands[0]});"
                return f"{made} {self.layout.zeroing(target.type, target.name)}"
            case ir.Keep():
                return f"KEEP({target}, {self._kept(step)}, {operands[0]}, {operands[1]});"
            case ir.Primitive():
                return _primitive(step, operands)
            case ir.Fail():
                return _failure(step, operands)
            case ir.Return():
                return f"result = {operands[0]}; goto leave;"
        assert isinstance(step, ir.Unreachable), step
        return "UNREACHABLE();"

    def expression(self, expression: ir.Expression) -> str:
        if isinstance(expression, ir.Register):
            return expression.name
        if isinstance(expression, ir.Constant):
            return self.statics.constant(expression.type, expression.value)
        layout, kind, detail = self.layout, expression.type, expression.detail
        operands = [self.expression(operand) for operand in expression.operands]
        first = expression.operands[0].type if operands else kind
        match expression.operator:
            case "item":
                return operands[0] + layout.item(first, detail)
            case "pick":
                return f"{operands[0]}.at[{operands[1]}]"
            case "holds":
                return layout.holds(first, operands[0], detail)
            case "unwrap":
                return layout.unwrap(first, operands[0], detail)
            case "wrap":
                return f"({layout.wrap(kind, operands[0], detail)})"
            case "retag":
                return f"{self._retagger(first, kind)}({operands[0]})"
            case "pack" | "zero":
                items = ", ".join(operands)
                items = f"{{{items}}}" if items and isinstance(kind, Tuple) and kind.is_uniform else items
                return f"(({layout.name(kind)}){{{items}}})"
            case "cast":
                return f"(({layout.name(kind)}){operands[0]})"
            case "order":
                return f"compare_int_to_float({operands[0]}, {operands[1]})"
            case "==" if is_reference(stored_as(first)):
                return f"((void *){operands[0]} == (void *){operands[1]})"
        symbol = SYMBOLS.get(expression.operator, expression.operator)
        return f"({symbol}{operands[0]})" if len(operands) == 1 else f"({f' {symbol} '.join(operands)})"

    def _retagger(self, source: Type, target: Type) -> str:
        if (source, target) not in self._retaggers:
            layout, name = self.layout, self._retaggers.setdefault((source, target), f"retag_{len(self._retaggers)}")
            shared = [option for option in layout.options(source) if option in layout.options(target)]
            self.helpers.append(f"static ALWAYS_INLINE {layout.name(target)} {name}({layout.name(source)} value) {{")
            for option in shared:
                test = "" if option is shared[-1] else f"if ({layout.holds(source, 'value', option)}) "
                held = layout.unwrap(source, "value", option)
                self.helpers.append(f"{test}return {layout.wrap(target, held, option)};")
            self.helpers.append("}")
        return self._retaggers[source, target]


def _is_given_depth(routine: ir.Routine) -> bool:
    """An argument is cheaper than a count in memory, which a routine behind a pointer has to make do with."""
    return "recursive" in routine.marks and "indirect" not in routine.marks


def _place(name: str | None, operands: list[str]) -> str:
    if name is None:
        return f"{operands[0]}[{operands[1]}].item"
    return f"{operands[0]}->{member_name(name)}" if operands else f"GLOBALS.{member_name(name)}"


def _primitive(step: ir.Primitive, operands: list[str]) -> str:
    template, words = PRIMITIVES[step.name], operands[1:-1]
    code = template.format(
        *operands,
        result=step.target,
        site=operands[-1],
        words=", ".join(words),
        word_types=", ".join(["int64_t"] * len(words)),
    )
    return f"{code};" if step.target is None or "{result}" in template else f"{step.target} = {code};"


def _failure(step: ir.Fail, operands: list[str]) -> str:
    condition, site, *message = operands
    text = f"{step.exception}: {step.text}" if step.text or message else step.exception
    failure = f"FAIL({c_string(text)}, {site});"
    if message:
        failure = f"{{ runtime->message = (Text *){message[0]}; {failure} }}"
    return f"if (UNLIKELY({condition})) {failure}" if step.falls_through else failure
