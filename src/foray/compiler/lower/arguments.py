"""Lines a call's arguments up with the parameters."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from foray.compiler.errors import Refusal
from foray.compiler.front.entities import Parameter, Special
from foray.compiler.front.modules import built_in_class
from foray.compiler.lower import closures, displays, iteration, variables
from foray.compiler.lower.body import Body
from foray.compiler.lower.merging import Merge
from foray.compiler.lower.tuples import make_tuple
from foray.compiler.lower.values import Arguments, Value, computed, constant, negation, none, nothing, static
from foray.compiler.types import BOOL, NEVER, OMITTED


@lru_cache(maxsize=4096)
def _layout(*parameters: Parameter) -> tuple[list[Parameter], str | None, str | None]:
    """The positional parameters, and the names after `*` and `**`."""
    variadic = {found.named: found.name for found in parameters if found.variadic}
    return [found for found in parameters if found.positional], variadic.get(False), variadic.get(True)


class Matching:
    """One call of one function or class."""

    def __init__(
        self, body: Body, name: str, parameters: Sequence[Parameter], is_library: bool, closure: Value | None = None
    ) -> None:
        self._body = body
        self._name = name
        self._parameters = parameters
        self._is_library = is_library
        self._closure = closure
        self._places, self._star, self._stars = _layout(*parameters)

    def run(self, given: Arguments, act: Callable[[list[Value]], Value]) -> Value:
        """Give `act` a value for each parameter, once for each number of arguments that there may be."""
        body, spread = self._body, given.spread

        def with_values(arguments: Arguments) -> Value:
            values = self._values(arguments)
            has_values = body.program.is_listing_refusals or all(value.type is not NEVER for value in values)
            return act(values) if has_values else nothing()

        if spread is None:
            return with_values(given)
        left = list(takewhile(lambda place: place.name not in given.keywords, self._places[len(given.positional) :]))
        size, result = body.method(spread, "__len__"), Merge(body)
        least = 0 if given.mapping else sum(place.default is None for place in left)
        for count in range(least, len(left) + 1):
            has_rest, other = self._star is not None and count == len(left), body.label()
            if count or not has_rest:
                body.jump(other, computed(BOOL, "<" if has_rest else "!=", size, constant(count)))
            items = [body.method(spread, "__getitem__", constant(index)) for index in range(count)]
            rest = body.method(spread, "_get_slice", constant(count), none(), none()) if has_rest and count else spread
            arguments = replace(given, positional=given.positional + items, spread=rest if has_rest else None)
            result.add(body.attempt(with_values, arguments))
            body.place(other)
        body.fail("TypeError", f"~{self._name}() was given the wrong number of arguments")
        return result.finish()

    def _values(self, given: Arguments) -> list[Value]:
        if len(given.positional) == len(self._places) == len(self._parameters) and not given.has_names:
            return given.positional
        body, extra = self._body, given.positional[len(self._places) :]
        values = {place.name: value for place, value in zip(self._places, given.positional, strict=False)}
        if self._star:
            rest = [iteration.iterate(body, given.spread)] if given.spread else []
            values[self._star] = displays.tuple_of(body, [*extra, *rest])
        elif extra:
            most, least = len(self._places), sum(not place.default for place in self._places)
            counts = f"from {least} to {most}" if least < most else str(most)
            exact = f"takes {counts} positional argument{'s' * (counts != '1')} but {len(given.positional)} "
            exact += "was given" if len(given.positional) == 1 else "were given"
            raise self._wrong(f"too many arguments for {self._heading}; remove the last", None, exact)
        keywords = [found for found in self._parameters if found.named and not found.variadic]
        others = []
        for keyword, value in given.keywords.items():
            is_known = any(found.name == keyword for found in keywords)
            if is_known and keyword in values:
                raise self._wrong(
                    f"`{keyword}` is given twice; remove one", value, f"got multiple values for argument '{keyword}'"
                )
            if is_known:
                values[keyword] = value
            elif self._stars:
                is_forwarded = self._is_library and self._parameters[-1].is_marked("Forwarded") and not given.mapping
                others.append(
                    make_tuple(body, [static(Special(keyword)) if is_forwarded else constant(keyword), value])
                )
            else:
                problem = f"{self._heading} takes no `{keyword}=`; correct the name, or pass it by position"
                raise self._wrong(problem, value)
        mapping = given.mapping and body.library("builtins.dict", given.mapping)
        if mapping:
            values |= {found.name: self._taken(mapping, found) for found in keywords if found.name not in values}
            if not self._stars:
                is_left = computed(BOOL, "!=", body.method(mapping, "__len__"), constant(0))
                body.fail("TypeError", f"~{self._name}() got an unexpected keyword argument", when=is_left)
        if self._stars:
            values[self._stars] = self._keywords(others, mapping)
        if missing := [
            f"'{found.name}'" for found in self._parameters if found.name not in values and not found.default
        ]:
            listed = " and ".join(missing) if len(missing) < 3 else f"{', '.join(missing[:-1])}, and {missing[-1]}"
            exact = f"missing {len(missing)} required positional argument{'s' * (len(missing) > 1)}: {listed}"
            raise self._wrong(f"{self._heading} needs an argument for {listed}", None, exact)
        return [values.get(found.name) or default(body, found, self._closure) for found in self._parameters]

    def _keywords(self, pairs: list[Value], mapping: Value | None) -> Value:
        """`**keywords`, which a function of the library gets as pairs."""
        body = self._body
        if self._is_library and not mapping:
            return make_tuple(body, pairs) if pairs else Value(OMITTED)
        rest = [iteration.iterate(body, body.method(mapping, "items"))] if mapping else []
        return displays.fill(body, "list" if self._is_library else "dict", [*pairs, *rest])

    def _taken(self, mapping: Value, parameter: Parameter) -> Value:
        body, key = self._body, constant(parameter.name)
        if parameter.default and variables.is_omitted(parameter.default):
            raise Refusal(f"`**` does not compile for {self._name}(); name each argument")
        result, absent = Merge(body), body.label()
        body.jump(absent, negation(body.method(mapping, "__contains__", key)))
        result.add(body.method(mapping, "pop", key))
        body.place(absent)
        if parameter.default:
            result.add(default(body, parameter, self._closure))
        body.fail("TypeError", f"~{self._name}() needs an argument for '{parameter.name}'")
        return result.finish()

    @property
    def _heading(self) -> str:
        return f"{self._name}({', '.join(parameter.name for parameter in self._parameters)})"

    def _wrong(self, problem: str, culprit: Value | None = None, exact: str | None = None) -> Exception:
        """Such a call is a slip that is best told now, unless the program is ready for the TypeError."""
        body = self._body
        if self._is_library or not body.program.may_catch(built_in_class("TypeError"), body.draft):
            return Refusal(problem, culprit.origin if culprit else None)
        is_exact = exact and not self._closure and all(found.positional for found in self._parameters)
        return body.mistake("TypeError", f"{self._name}() {exact}" if is_exact else f"~{problem}")


def default(body: Body, parameter: Parameter, closure: Value | None = None) -> Value:
    if closure:
        return closures.default(body, closure, parameter)
    value = variables.entity_value(body, parameter.default)
    if not parameter.default_is_factory:
        return value
    outer, body.node = body.node, parameter.node
    place, body.inlined_at = body.inlined_at, body.inlined_at or body.scope.module.at(outer)
    try:
        return body.call(value, Arguments([]))
    finally:
        body.node, body.inlined_at = outer, place
