"""The typed Python that exports a class's methods. `native` is the other end."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from typing import Any, get_type_hints

DIRECT_PARAMETERS = (int, bool, memoryview)
DIRECT_RESULTS = (int, bool, bytes, bytearray, memoryview, type(None))


def exported_methods(cls: type) -> dict[str, Callable[..., Any]]:
    members = vars(cls).items()
    return {
        name: value for name, value in members if inspect.isfunction(value) and (name[0] != "_" or name == "__init__")
    }


def bridge_source(cls: type) -> str:
    """It goes at the end of the class's own module, where the annotations mean what they should."""
    lines = ["", "import foray.typed as _typed", "import foray.typed.json as _json", f"_instance: {cls.__name__}"]
    for name, method in exported_methods(cls).items():
        definition = ast.parse(textwrap.dedent(inspect.getsource(method))).body[0]
        assert isinstance(definition, ast.FunctionDef) and definition.returns
        hints = get_type_hints(method)
        parameters, arguments = [], []
        for parameter in (definition.args.args + definition.args.kwonlyargs)[1:]:
            assert parameter.annotation
            key, annotation = parameter.arg, ast.unparse(parameter.annotation)
            is_direct = hints[key] in DIRECT_PARAMETERS
            parameters.append(f"{key}: {annotation if is_direct else 'memoryview'}")
            # In a tuple, so that a None is told from JSON of the wrong type.
            arguments.append(f"{key}={key}" if is_direct else f"{key}=_json.decode({key}, tuple[{annotation}])[0]")
        call = f"{cls.__name__ if name == '__init__' else f'_instance.{name}'}({', '.join(arguments)})"
        is_direct = hints["return"] in DIRECT_RESULTS
        result = ast.unparse(definition.returns) if is_direct else "bytes"
        statement = (
            f"_instance = {call}" if name == "__init__" else f"return {call if is_direct else f'_json.encode({call})'}"
        )
        # A call that sets up an instance, or crosses as JSON, is too slow for its own few steps to matter.
        is_seldom = name == "__init__" or "_json." in statement
        lines += ["@_typed.export", *["@_typed.seldom_called"] * is_seldom]
        lines += [f"def call_{name}({', '.join(parameters)}) -> {result}:"]
        lines += ["    global _instance", f"    {statement}"]
    return "\n".join(lines)
