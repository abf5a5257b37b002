"""`yield` and `yield from`."""

from foray.compiler.lower import generators, iteration, raising, unions
from foray.compiler.lower.body import Body
from foray.compiler.lower.merging import split
from foray.compiler.lower.tuples import tuple_items
from foray.compiler.lower.values import Value, none
from foray.compiler.types import NEVER, NONE, Generator
from foray.compiler.types.methods import find_method


def _inbox(body: Body, name: str) -> Value:
    return generators.field(body, generators.own(body), name).load(body)


def lower_yield(body: Body, item: Value) -> Value:
    thrown, onward = generators.give(body, item), body.label()
    body.jump(onward, unions.holds(body, thrown, [NONE]))
    if not body.is_dead:
        raising.throw(body, generators.some(body, thrown))
    body.place(onward)
    return _inbox(body, "sent")


def lower_yield_from(body: Body, source: Value) -> Value:
    return split(body, source, lambda case: _from_one_type(body, case, False))


def _from_one_type(body: Body, source: Value, is_iterator: bool) -> Value:
    if isinstance(source.type, Generator):
        return _from_generator(body, body.copy(source))
    if find_method(source.type, "__iter__") and not is_iterator:
        return split(body, body.method(source, "__iter__"), lambda case: _from_one_type(body, case, True))
    if find_method(source.type, "__next__"):
        return _from_generator(body, body.library("generators.drained", source))
    stream, done = iteration.iterate(body, source, is_iterator), body.label("done")
    again = body.loop_top()
    item = iteration.pull(body, stream, done)
    if item.type is not NEVER and (sent := body.attempt(lower_yield, body, item)).type not in (NEVER, NONE):
        body.jump(again, unions.holds(body, sent, [NONE]))
        body.fail("AttributeError", "~the iterator has no attribute 'send'")
    body.jump(again)
    body.place(done)
    return none()


def _toggle_lent(body: Body, source: Value) -> None:
    """CPython closes the source if the waiting generator is dropped, and a collector cannot tell whether it was."""
    assert isinstance(source.type, Generator)
    # The library's generators stand for CPython's own iterators, which neither close nor are closed.
    if not (body.module.is_library or body.program.generators[source.type].scope.module.is_library):
        body.program.facts[generators.IS_LENT, source.type].establish()
        body.library("generators.toggle_lent", source)


def _from_generator(body: Body, source: Value) -> Value:
    """What is sent or thrown to this generator goes on to that one."""
    step, done = body.copy(generators.resume(body, source, none())), body.label("done")
    again = body.loop_top()
    body.jump(done, unions.holds(body, step, [NONE]))
    if not body.is_dead:
        _toggle_lent(body, source)
        thrown, sending = generators.give(body, tuple_items(body, generators.some(body, step))[0]), body.label()
        _toggle_lent(body, source)
        body.jump(sending, unions.holds(body, thrown, [NONE]))
        if not body.is_dead:
            body.set(step, body.library("generators.passed_on", source, generators.some(body, thrown)))
            body.jump(again)
        body.place(sending)
        body.set(step, generators.resume(body, source, _inbox(body, "sent")))
        body.jump(again)
    body.place(done)
    return generators.take_result(body, source)
