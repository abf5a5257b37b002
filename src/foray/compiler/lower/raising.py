"""`raise`, `assert`, `try` and `with`.

The exception under way is in a global, whose type is the union of all the classes that the program raises and could
catch. An exception of any other class ends the host's call where it is raised.
"""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from foray.compiler import ir
from foray.compiler.errors import Refusal
from foray.compiler.front.classes import Class
from foray.compiler.front.entities import Special, static_entity
from foray.compiler.front.modules import built_in_class
from foray.compiler.lower import classification, conditions, unions, variables
from foray.compiler.lower.body import ROUGH, Body, Guard
from foray.compiler.lower.class_attributes import class_value, subject_of
from foray.compiler.lower.merging import split
from foray.compiler.lower.operators import truth
from foray.compiler.lower.program import RAISED
from foray.compiler.lower.scope import Label
from foray.compiler.lower.tuples import kept
from foray.compiler.lower.values import Arguments, Value, negation, none, nothing, static
from foray.compiler.lower.variables import Storage
from foray.compiler.types import NEVER, SITE, Instance, Static, class_of, python_name
from foray.compiler.types.methods import find_method

# When the library raises these, CPython would have gone on.
HALTS = ("NotImplementedError", "MemoryError")
IS_READ = "some code looks at an exception"

Caught = tuple[Value, Value]
"""An exception, and the site that raised it."""


def lower_raise(body: Body, node: ast.Raise) -> None:
    if node.exc is None:
        if not body.handling:
            raise Refusal("a bare `raise` compiles only inside `except`; pass the exception here, and raise that")
        rethrow(body, body.handling[-1])
        return
    call = node.exc if isinstance(node.exc, ast.Call) else ast.Call(node.exc, [], [])
    cls = static_entity(call.func, body.scope)
    is_plain = len(call.args) < 2 and not call.keywords and not any(isinstance(part, ast.Starred) for part in call.args)
    is_built_in = isinstance(cls, Class) and cls.is_exception and cls.module.name.endswith("library.exceptions")
    if isinstance(cls, Class) and is_built_in and is_plain and _raised_as_text(body, cls, call.args):
        return
    error = body.operand(node.exc)
    if node.cause:
        body.operand(node.cause)
    throw(body, error)


def lower_assert(body: Body, node: ast.Assert) -> None:
    holds, fails = body.label(), body.label()
    conditions.branch(body, node.test, holds, fails)
    body.place(fails)
    cls, message = built_in_class("AssertionError"), [node.msg] if node.msg else []
    with body.reporting(node), on_the_way_to_raising(body):
        if not body.is_dead and not _raised_as_text(body, cls, message):
            throw(body, body.call(variables.entity_value(body, cls), Arguments(body.operands(*message))))
    body.emit(ir.Unreachable(None, ()))
    body.place(holds)


@contextmanager
def on_the_way_to_raising(body: Body) -> Iterator[None]:
    """For code that ends in an exception, such as a message being put together. If it is refused, it halts instead."""
    start, count, was_dead = len(body.lines), len(body.draft.refusals), body.is_dead
    with body.reporting(body.node):
        yield
    if len(body.draft.refusals) > count and not body.module.is_own:
        message = body.draft.refusals[count].message
        del body.lines[start:], body.draft.refusals[count:]
        body.is_dead = was_dead
        body.halt("NotImplementedError", message)


def _raised_as_text(body: Body, cls: Class, message: list[ast.expr]) -> bool:
    """Raise a built-in exception without making an object, if nothing needs one."""
    program = body.program
    is_caught = program.may_catch(cls, body.draft)
    if not body.module.is_library:
        if not is_caught:
            _end_with(body, cls.name, body.operand(message[0]) if message else None)
        return not is_caught
    outline = "".join(map(_outline, message))
    if cls.name in HALTS:
        body.halt(cls.name, outline)
    elif not message or isinstance(message[0], ast.Constant) or outline.startswith(ROUGH):
        body.fail(cls.name, outline)
    elif is_caught and program.facts[IS_READ].read(body.draft):
        return False
    else:
        body.fail(cls.name, outline if isinstance(message[0], ast.JoinedStr) else "")
    return True


def _outline(message: ast.expr) -> str:
    """A message of the library's without the values in it, which cost code to show."""
    if isinstance(message, ast.JoinedStr):
        return "".join(map(_outline, message.values))
    return str(message.value) if isinstance(message, ast.Constant) else "..."


def _end_with(body: Body, name: str, subject: Value | None = None, shower: str = "printing.to_str") -> Value:
    """End the host's call. A message that cannot be shown is left out."""
    if subject and not isinstance(subject.constant, str):
        start = len(body.lines)
        try:
            body.halt(name, body.library(shower, subject))
        except Refusal:
            del body.lines[start:]
    body.halt(name, subject.constant if subject and isinstance(subject.constant, str) else "")
    return nothing()


def _storage(body: Body) -> Storage:
    return Storage(body.program.globals[RAISED], RAISED, (), has_flag=False)


def throw(body: Body, raised: Value) -> None:
    def throw_one(error: Value) -> Value:
        cls = class_of(subject_of(error.type))
        if cls is None or not cls.is_exception:
            raise body.mistake("TypeError", "exceptions must derive from BaseException")
        if isinstance(error.type, Static):
            error = body.call(error, Arguments([]))
        if not body.program.may_catch(cls, body.draft):
            return _end_with(body, cls.python_name, error, "exceptions.describe")
        _storage(body).store(body, error)
        body.emit(ir.Throw(None, (body.site,), body.handler))
        return nothing()

    split(body, raised, throw_one)


def rethrow(body: Body, caught: Caught) -> None:
    if not body.is_dead:
        _storage(body).store(body, caught[0])
        body.emit(ir.Throw(None, (caught[1].code,), body.handler))


@contextmanager
def guarded(body: Body, clean_up: Callable[[], None] | None = None, sees_every_exit: bool = False) -> Iterator[Label]:
    """An exception in the block leads to the label. `return`, `break` and `continue` run `clean_up` on their way."""
    handler = body.label("handler")
    handler.flow = None if body.is_dead else body.flow
    # Foray's own code shows nothing as it cleans up, so an error that will end the program may pass that by.
    if clean_up and (body.module.is_library or not body.module.is_own):
        body.program.facts["caught", built_in_class("BaseException")].establish()
    body.guards.append(Guard(handler, clean_up, len(body.loops), sees_every_exit or clean_up is not None))
    try:
        yield handler
    finally:
        body.guards.pop()


def catch(body: Body, handler: Label) -> Caught:
    """Start a handler, which stays dead if the program raises nothing. No code may run on into it."""
    if _storage(body).slot.read(body.draft) is not NEVER:
        body.place(handler)
    site = body.register(SITE)
    body.emit(ir.Primitive(site, (ir.NO_VALUE,), "stop_raising"))
    return _storage(body).load(body), Value(SITE, site)


def unwind(body: Body, guard_count: int) -> None:
    """Run the clean-ups on the way out to where there are only that many guards."""
    guards, loops = body.guards, body.loops
    try:
        for index in range(len(guards) - 1, guard_count - 1, -1):
            body.guards, body.loops = guards[:index], loops[: guards[index].loop_count]
            if (clean_up := guards[index].clean_up) and not body.is_dead:
                clean_up()
    finally:
        body.guards, body.loops = guards, loops


def lower_try(body: Body, node: ast.Try) -> None:
    if not node.finalbody:
        _try_except(body, node)
        return
    end = body.label()
    with guarded(body, lambda: body.block(node.finalbody)) as handler:
        _try_except(body, node) if node.handlers else body.block(node.body)
    body.block(node.finalbody)
    body.jump(end)
    caught = catch(body, handler)
    body.handling.append(caught)
    body.block(node.finalbody)
    body.handling.pop()
    rethrow(body, caught)
    body.place(end)


def _classes(body: Body, clause: ast.ExceptHandler) -> Value:
    """What a clause catches, which the program must know before it lowers what raises."""
    classes = variables.entity_value(body, built_in_class("BaseException"))
    if clause.type:
        with body.aside([]):
            classes = body.evaluate(clause.type)
    with body.reporting(clause):
        for entity in classification.entities(classes.type) if classes.type is not NEVER else ():
            if not (cls := class_of(entity)) or not cls.is_exception:
                raise Refusal("`except` needs a class of exception, or a tuple of them")
            body.program.facts["caught", cls].establish()
        if clause.name:
            body.program.facts[IS_READ].establish()
        return classes
    return nothing()


def _try_except(body: Body, node: ast.Try) -> None:
    clauses = [(clause, _classes(body, clause)) for clause in node.handlers]
    clauses = [(clause, classes) for clause, classes in clauses if classes.type is not NEVER]
    dropped = Instance(built_in_class("GeneratorExit"))
    end = body.label()
    with guarded(body, None, any(classification.matching(body, dropped, classes) for _, classes in clauses)) as handler:
        body.block(node.body)
    body.block(node.orelse)
    body.jump(end)
    error, site = catch(body, handler)
    for clause, classes in clauses:
        matches, other = classification.matching(body, error.type, classes), body.label()
        body.jump(other, negation(unions.holds(body, error, matches)))
        if not body.is_dead:
            _handle(body, clause, (unions.narrowed(body, error, matches), site))
        body.jump(end)
        body.place(other)
    rethrow(body, (error, site))
    body.place(end)


def _handle(body: Body, clause: ast.ExceptHandler, caught: Caught) -> None:
    if clause.name:
        variables.store(body, clause.name, caught[0], clause)
    body.handling.append(caught)
    body.block(clause.body)
    body.handling.pop()
    if clause.name and not body.is_dead:
        variables.unbind(body, clause.name)


def lower_with(body: Body, node: ast.With, index: int = 0) -> None:
    if index == len(node.items):
        body.block(node.body)
        return
    item, end = node.items[index], body.label()
    manager = body.copy(kept(body.operand(item.context_expr)))
    body.program.facts[IS_READ].establish()
    entered = split(body, manager, lambda case: _enter(body, case))

    def leave() -> None:
        with body.reporting(item.context_expr):
            body.method(manager, "__exit__", none(), none(), none())

    with guarded(body, leave) as handler, body.reporting(node):
        if item.optional_vars:
            body.assign(item.optional_vars, entered)
        lower_with(body, node, index + 1)
    leave()
    body.jump(end)
    error, site = catch(body, handler)
    with body.reporting(item.context_expr):
        cls = split(body, error, lambda case: class_value(body, case))
        body.jump(end, truth(body, body.method(manager, "__exit__", cls, error, static(Special("traceback")))))
    rethrow(body, (error, site))
    body.place(end)


def _enter(body: Body, manager: Value) -> Value:
    if not (find_method(manager.type, "__enter__") and find_method(manager.type, "__exit__")):
        raise body.mistake("TypeError", f"~'{python_name(manager.type)}' object is not a context manager")
    return body.method(manager, "__enter__")


def report_uncaught(body: Body, handler: Label) -> None:
    """The handler around all that the host calls."""
    error, site = catch(body, handler)
    body.given_site = site.code
    with guarded(body) as again:
        split(body, error, lambda case: _end_with(body, python_name(case.type), case, "exceptions.describe"))
    catch(body, again)
    body.halt("RuntimeError", "an exception's __str__ raised another")


def stop_iteration_leaks(body: Body, handler: Label) -> None:
    """The handler around a generator's code: a StopIteration that gets out is an error."""
    stopping = variables.entity_value(body, built_in_class("StopIteration"))
    error, site = catch(body, handler)
    leaks = unions.holds(body, error, classification.matching(body, error.type, stopping))
    body.fail("RuntimeError", "generator raised StopIteration", when=leaks)
    rethrow(body, (error, site))
