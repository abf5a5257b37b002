"""Starting and resuming a generator, and `yield` inside one.

A generator is an object that holds its function's arguments. The function's routine takes the generator, and gives a
tuple of the next item, or None at the end. passes/generators.py makes it go on from where it stopped.
"""

from foray.compiler import ir
from foray.compiler.lower import linking, unions
from foray.compiler.lower.body import Body
from foray.compiler.lower.conversions import convert, fit
from foray.compiler.lower.program import Draft
from foray.compiler.lower.tuples import make_tuple
from foray.compiler.lower.values import Value, constant, none, placeholder
from foray.compiler.lower.variables import Storage
from foray.compiler.types import NEVER, NONE, Generator, Tuple, Type
from foray.compiler.types.joins import join

CLEANS_UP = "a generator may stop inside a `try` or a `with`"
IS_LENT = "another generator may stop while it yields from one of this type"


def step_type(item: Type) -> Type:
    return NONE if item is NEVER else join(NONE, Tuple((item,)))


def field(body: Body, generator: Value, name: str) -> Storage:
    """One of `sent`, `thrown` and `returned`."""
    assert isinstance(generator.type, Generator)
    slot = body.program.field(generator.type, name)
    slot.accept(NONE)
    return Storage(slot, name, (generator.code,), has_flag=False)


def take_result(body: Body, generator: Value) -> Value:
    """What a generator that has just ended returned. After that, it ends with None."""
    place = field(body, generator, "returned")
    result = place.load(body)
    if result.type is not NONE:
        place.store(body, none())
    return result


def start(body: Body, draft: Draft, values: list[Value], closure: Value | None) -> Value:
    generator = body.register(Generator(draft.scope.number))
    body.emit(ir.New(generator, (body.site,)))
    stored = {f"argument_{index}": value for index, value in enumerate(values)} | (
        {"closure": closure} if closure else {}
    )
    for name, value in stored.items():
        linking.let_escape(body, value)
        body.emit(ir.Store(None, (generator, value.code), name))
    return Value(generator.type, generator)


def resume(body: Body, generator: Value, sent: Value) -> Value:
    assert isinstance(generator.type, Generator)
    draft, inbox = body.program.generators[generator.type], field(body, generator, "sent")
    if body.program.facts[IS_LENT, generator.type].read(body.draft):
        body.library("generators.expect_not_lent", generator)
    if sent.type is not NONE or inbox.slot.read(body.draft) is not NONE:
        inbox.store(body, sent)
    linking.depend_on(body, draft)
    step = linking.invoke(body, draft, [generator], step_type(draft.result.read(body.draft)))
    step.widen = lambda wanted: draft.result.accept(wanted.parts()[0])
    return step


def own(body: Body) -> Value:
    """The generator that the routine being lowered resumes."""
    register = body.draft.routine.parameters[0]
    return Value(register.type, register)


def give(body: Body, item: Value) -> Value:
    """`yield`. It gives what is thrown into the generator there, or None."""
    item = fit(body, item, body.draft.result)
    step = convert(body, make_tuple(body, [item]), step_type(item.type))
    # CPython cleans up after a generator as soon as it is dropped, which a collector cannot.
    cleans_up = any(guard.sees_every_exit for guard in body.guards) and not body.module.is_library
    if cleans_up:
        body.program.facts[CLEANS_UP].establish()
        body.library("generators.count_unfinished", constant(1))
    body.emit(ir.Yield(None, (step.code,)))
    if cleans_up:
        body.library("generators.count_unfinished", constant(-1))
    thrown = field(body, own(body), "thrown")
    if thrown.slot.read(body.draft) is NONE:
        return none()
    error = thrown.load(body)
    thrown.store(body, none())
    return error


def finish(body: Body, answer: Value) -> None:
    """`return`."""
    linking.let_escape(body, answer)
    field(body, own(body), "returned").store(body, answer)
    body.emit(ir.Return(None, (placeholder(step_type(body.draft.result.read(body.draft))).code,)))


def some(body: Body, step: Value) -> Value:
    """A step that is known not to be None."""
    return unions.narrowed(body, step, [option for option in body.options(step.type) if option is not NONE])
