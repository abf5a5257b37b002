"""Writes the viewer's types.d.ts from the Python types whose JSON the page reads: `python -m tools.viewer_types`."""

import ast
import inspect
import json
from pathlib import Path

import msgspec.inspect as kinds

from foray.formats.record import MatchRecord
from foray.game.basics import Tile
from foray.live.messages import Command, Update
from foray.viewer.bundle import PAGE_FOLDER, Assets
from foray.viewer.compiled import playback_exports
from foray.viewer.compiled.frames import Scenery
from foray.viewer.compiled.loaded_replay import Summary
from foray.viewer.compiled.scene import Stamp

PATH: Path = PAGE_FOLDER / "types.d.ts"
ROOTS = (Assets, Scenery, Summary, playback_exports.Scene, MatchRecord, Update)
ALIASES = {"Point": Tile, "Stamp": Stamp, "Command": Command}
RENAMED = {"Event": "MatchEvent"}
"""The browser has types of these names already."""
PLAIN = {
    kinds.IntType: "number",
    kinds.StrType: "string",
    kinds.BoolType: "boolean",
    kinds.NoneType: "null",
    kinds.RawType: "unknown",
}
WASM_RESULTS = {"None": "void", "bool": "number", "I32": "number", "int": "bigint", "bytes": "bigint"}


def declarations() -> str:
    named: dict[str, str] = {}
    for root in ROOTS:
        _spell(kinds.type_info(root), named)
    return "\n\n".join(
        [
            "// Generated from the Python types of the same names, by `python -m tools.viewer_types`. Do not edit.",
            *(f"type {name} = {_spell(kinds.type_info(alias), named)};" for name, alias in ALIASES.items()),
            *(named[name] for name in sorted(named)),
            _interface("PlaybackExports", ["memory: WebAssembly.Memory", *_exports()]),
            "/** A packed match, once its script in games/ has run. */\ndeclare var forayGame: string | undefined;\n",
        ]
    )


def _spell(kind: kinds.Type, named: dict[str, str]) -> str:
    """A type in TypeScript. The declaration of each class that it needs is added to `named`."""
    match kind:
        case kinds.DataclassType(cls=cls, fields=fields):
            name = RENAMED.get(cls.__name__, cls.__name__)
            named[name] = _interface(name, [f"{field.name}: {_spell(field.type, named)}" for field in fields])
            return name
        case kinds.StructType(cls=cls, fields=fields, tag_field=tag_field, tag=tag):
            members = [f"{field.name}: {_spell(field.type, named)}" for field in fields]
            named[cls.__name__] = _interface(cls.__name__, [f"{tag_field}: {json.dumps(tag)}", *members])
            return cls.__name__
        case kinds.EnumType(cls=cls):
            named[cls.__name__] = f"type {cls.__name__} = {' | '.join(json.dumps(member.value) for member in cls)};"
            return cls.__name__
        case kinds.LiteralType(values=values):
            return " | ".join(map(json.dumps, values))
        case kinds.UnionType(types=types):
            return " | ".join(_spell(member, named) for member in types)
        case kinds.ListType(item_type=item):
            return f"Array<{_spell(item, named)}>"
        case kinds.TupleType(item_types=items):
            return f"[{', '.join(_spell(item, named) for item in items)}]"
        case kinds.DictType(value_type=value):
            return f"Record<string, {_spell(value, named)}>"
    return PLAIN[type(kind)]


def _exports() -> list[str]:
    lines = []
    for function in ast.parse(inspect.getsource(playback_exports)).body:
        if isinstance(function, ast.FunctionDef) and "export" in map(ast.unparse, function.decorator_list):
            parameters = ", ".join(map(_parameter, function.args.args))
            lines.append(f"{function.name}({parameters}): {WASM_RESULTS[ast.unparse(function.returns)]}")
    return lines


def _parameter(parameter: ast.arg) -> str:
    annotation = ast.unparse(parameter.annotation)
    if annotation == "memoryview":
        return "address: number, size: number"
    return f"{parameter.arg}: {WASM_RESULTS[annotation]}"


def _interface(name: str, members: list[str]) -> str:
    return "\n".join([f"interface {name} {{", *(f"  {member};" for member in members), "}"])


if __name__ == "__main__":
    PATH.write_text(declarations(), "utf-8", newline="\n")
