"""What is refused in a function's declaration."""

import ast

from foray.compiler.errors import Refusal
from foray.compiler.front.entities import Function
from foray.compiler.front.names import own_nodes

DECORATORS = ("property", "staticmethod", "classmethod", "export", "final", "override")
# The first annotations that a controller's author meets. For other names, `int` serves as the example.
USUAL_PARAMETERS = {"world": "World", "maze": "Maze", "ant": "Agent"}
USUAL_RESULTS = {"tick": "Action"}


def function_refusals(function: Function) -> list[Refusal]:
    node, module = function.node, function.module
    if module.is_library:
        return []
    found = [
        Refusal(f"`{stars}{argument.arg}` does not compile; take a list, or name each parameter", module.at(argument))
        for stars, argument in (("*", node.args.vararg), ("**", node.args.kwarg))
        if argument
    ]
    if isinstance(node, ast.Lambda):
        return found
    found += [
        Refusal(
            "this decorator does not compile; remove it (for a cache, keep results in a dict)", module.at(decorator)
        )
        for name, decorator in function.decorators.items()
        if name not in DECORATORS
    ]
    has_receiver = function.owner is not None and "staticmethod" not in function.decorators
    for parameter in function.parameters[has_receiver:]:
        if parameter.annotation is None and not parameter.variadic:
            example = f"{parameter.name}: {USUAL_PARAMETERS.get(parameter.name, 'int')}"
            found.append(
                Refusal(f"`{parameter.name}` needs an annotation, as in `{example}`", module.at(parameter.node))
            )
    returned = (inner.value for inner in own_nodes(node.body) if isinstance(inner, ast.Return))
    if node.returns is None and any(value is not None for value in returned):
        example = f"-> {USUAL_RESULTS.get(node.name, 'int')}"
        found.append(Refusal(f"`{node.name}` needs its result annotated, as in `{example}`", function.location))
    return found
