"""Which names a piece of code binds, and which it shares with the functions inside it."""

import ast
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

# Several questions are asked of each statement, one after another.
REMEMBERED_STATEMENTS = 1024
RANKINGS = ("sorted", "sort", "min", "max", "nsmallest", "nlargest")

LEAVES = {ast.Name, ast.Constant, ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef}
PLAIN = {ast.Constant, ast.Attribute, ast.Call, ast.Subscript, ast.BinOp, ast.Compare, ast.Tuple, ast.Assign, ast.If}
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
InnerFunction = ast.FunctionDef | ast.Lambda


def own_nodes(roots: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes of one scope that bear on its names, in source order. Nothing inside an inner function or class is."""
    return chain.from_iterable(map(_own_nodes_of, roots))


@lru_cache(maxsize=REMEMBERED_STATEMENTS)
def _own_nodes_of(root: ast.AST) -> list[ast.AST]:
    found, pending = [], [root]
    while pending:
        node = pending.pop()
        if type(node) not in PLAIN and not (type(node) is ast.Name and type(node.ctx) is ast.Load):
            found.append(node)
        if type(node) is ast.comprehension:
            pending.extend([*node.ifs[::-1], node.iter])
        elif type(node) not in LEAVES:
            pending += children(node)[::-1]
    return found


def children(node: ast.AST) -> list[ast.AST]:
    """As `ast.iter_child_nodes`, but several times as fast, and without operators or contexts."""
    found = []
    for name in node._fields:
        value = getattr(node, name, None)
        if type(value) is list:
            found += [item for item in value if isinstance(item, ast.AST) and item._fields]
        elif isinstance(value, ast.AST) and value._fields:
            found.append(value)
    return found


@lru_cache(maxsize=REMEMBERED_STATEMENTS)
def walk(root: ast.AST) -> list[ast.AST]:
    """As `ast.walk`, for a tree that will not change."""
    found = [root]
    for node in found:
        found += () if type(node) is ast.Name or type(node) is ast.Constant else children(node)
    return found


def bindings(roots: Iterable[ast.AST]) -> Iterator[tuple[str, ast.AST]]:
    """Each place where the code binds a name, other than by an import or a class."""
    for node in own_nodes(roots):
        if isinstance(node, ast.Name):
            yield node.id, node
        elif isinstance(node, (ast.FunctionDef, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)) and node.name:
            yield node.name, node
        elif isinstance(node, ast.MatchMapping) and node.rest:
            yield node.rest, node


def bound_names(roots: Iterable[ast.AST]) -> dict[str, ast.AST]:
    """Each name that the code binds, with the first node to do so."""
    found: dict[str, ast.AST] = {}
    for name, node in bindings(roots):
        found.setdefault(name, node)
    return found


def local_names(node: InnerFunction | Comprehension) -> set[str]:
    if isinstance(node, Comprehension):
        return set(bound_names(generator.target for generator in node.generators))
    body = _body(node)
    parameters = {child.arg for child in children(node.args) if isinstance(child, ast.arg)}
    outer = {name for child in own_nodes(body) if isinstance(child, (ast.Global, ast.Nonlocal)) for name in child.names}
    return (parameters | set(bound_names(body))) - outer


def shared_names(node: InnerFunction | Comprehension) -> set[str]:
    """The locals that need a fixed home: inner functions use them, or a comprehension binds them with `:=`."""
    roots = children(node) if isinstance(node, Comprehension) else _body(node)
    scopes = [child for child in own_nodes(roots) if isinstance(child, (Comprehension, InnerFunction, ast.ClassDef))]
    if not scopes:
        return set()
    walrus = {inner.target.id for inner in own_nodes(scopes) if isinstance(inner, ast.NamedExpr)}
    return (free_names(roots, inside_function=False) | walrus) & local_names(node)


def free_names(roots: Iterable[ast.AST], inside_function: bool = True) -> set[str]:
    """The names that the code takes from around it; or only those that the functions within it do."""
    found: set[str] = set()
    pending = list(roots)
    while pending:
        node = pending.pop()
        if isinstance(node, InnerFunction):
            found |= free_names(_body(node)) - local_names(node)
            pending += [node.args, *getattr(node, "decorator_list", ())]
        elif isinstance(node, Comprehension):
            found |= free_names(children(node), inside_function) - local_names(node)
            pending.append(node.generators[0].iter)
        elif isinstance(node, ast.Name):
            found.update([node.id] * inside_function)
        else:
            pending.extend(children(node))
    return found


def read_before_bound(statements: list[ast.stmt]) -> dict[str, ast.stmt]:
    """The names that a module's top level may read, itself or through its functions, before the statement given."""
    definitions: dict[str, list[ast.stmt]] = {}
    reached: set[str] = set()
    early: dict[str, ast.stmt] = {}
    for statement in statements:
        is_definition = isinstance(statement, (ast.FunctionDef, ast.ClassDef))
        is_quiet = is_definition and all(ast.unparse(mark).startswith("dataclass") for mark in statement.decorator_list)  # type: ignore[attr-defined]
        pending = list(_run_by_definition(statement)) if is_quiet else [statement]
        while pending:
            for name in _read_by(pending.pop()) - reached:
                reached.add(name)
                pending += definitions.get(name, [])
        for name in _bound_by(statement):
            if name in reached and name not in definitions and (is_definition or not hasattr(statement, "body")):
                early[name] = statement
            definitions.setdefault(name, []).extend([statement] * is_definition)
    return early


def _bound_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return [(alias.asname or alias.name).partition(".")[0] for alias in statement.names]
    return [statement.name] if isinstance(statement, ast.ClassDef) else list(bound_names([statement]))


def _run_by_definition(statement: ast.AST) -> Iterator[ast.AST]:
    if isinstance(statement, ast.FunctionDef):
        yield from filter(None, [*statement.args.defaults, *statement.args.kw_defaults])
    elif isinstance(statement, ast.ClassDef):
        yield from statement.bases
        yield from (part for inner in statement.body for part in _run_by_definition(inner))
    elif value := getattr(statement, "value", None):
        yield value


def _read_by(root: ast.AST) -> set[str]:
    """The names that code reads when it runs, which leaves out its annotations."""
    found, pending = set(), [root]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            found.add(node.id)
        skipped = (getattr(node, "annotation", None), getattr(node, "returns", None))
        pending += [child for child in children(node) if child not in skipped]
    return found


def contained_functions(node: InnerFunction) -> set[ast.AST]:
    """The inner functions that cannot outlive a call of this one: they are only called, or are a `key=`."""
    everything = walk(node)
    contained: set[ast.AST] = {child.func for child in everything if isinstance(child, ast.Call)}
    calls = (child for child in everything if isinstance(child, ast.Call))
    rankings = (call for call in calls if getattr(call.func, "id", getattr(call.func, "attr", "")) in RANKINGS)
    contained |= {word.value for call in rankings for word in call.keywords if word.arg == "key"}
    loose = {child.id for child in everything if isinstance(child, ast.Name) and child not in contained}
    private = local_names(node) - loose
    named = (child for child in everything if isinstance(child, ast.FunctionDef) and not child.decorator_list)
    return contained | {child for child in named if child.name in private}


def _body(node: InnerFunction) -> list[ast.AST]:
    return [*node.body] if isinstance(node, ast.FunctionDef) else [node.body]
