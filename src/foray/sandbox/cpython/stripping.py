"""Strips Foray's own source of comments, docstrings, layout and messages before it goes into the interpreter.

Every byte that the interpreter reads while it is built moves the objects made after it. Python hashes some objects by
their addresses, so even a comment would change a bot's fuel.
"""

import ast
import re
from collections.abc import Iterator
from itertools import groupby

from foray.sandbox.cpython.inside.messages import FUNCTION

# `tokenize` and `ast.unparse` would make the result depend on the version of the host's Python.
STRING = r'''[rbf]{0,2}(?:"""(?:\\.|[^\\])*?"""|"(?:\\.|[^\\"])*"|'(?:\\.|[^\\'])*')'''
TOKEN = re.compile(rf"{STRING}|#[^\n]*|\\\n|\n *|\w+|\S", re.DOTALL)
FIELD = re.compile(r"\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*\}")
TWO_WORDS = re.compile(r"[A-Za-z][,:]? [A-Za-z]")


def strip(source: str, messages: list[str]) -> str:
    """Return the bare code. Each message in a function is added to `messages`, and replaced by a call for it."""
    lines: list[str] = []
    function_depth: int | None = None
    empty_block: int | None = None
    for depth, tokens in _statements(source):
        if empty_block is not None and depth < empty_block:
            lines.append(" " * empty_block + "pass")
        if all(map(_is_string, tokens)):
            empty_block = depth if lines and lines[-1].endswith(":") else None
            continue
        empty_block = None
        if function_depth is not None and depth > function_depth:
            tokens = list(_without_messages(tokens, messages))
        else:
            function_depth = depth if tokens[0] == "def" else None
        lines.append(" " * depth + _joined(tokens))
    if empty_block is not None:
        lines.append(" " * empty_block + "pass")
    return "".join(f"{line}\n" for line in lines)


def _statements(source: str) -> Iterator[tuple[int, list[str]]]:
    """The indentation and the tokens of each logical line."""
    depth = open_brackets = 0
    tokens: list[str] = []
    for token in TOKEN.findall(source + "\n"):
        if token[0] not in "\n#\\":
            open_brackets += (token in "([{") - (token in ")]}")
            tokens.append(token)
        elif token[0] == "\n" and not open_brackets:
            if tokens:
                yield depth, tokens
            depth, tokens = len(token) - 1, []


def _is_string(token: str) -> bool:
    return token[-1] in "\"'"


def _joined(tokens: list[str]) -> str:
    text = tokens[0]
    for token in tokens[1:]:
        text += f" {token}" if re.fullmatch(r"""[\w"']{2}""", text[-1] + token[0]) else token
    return text


def _without_messages(tokens: list[str], messages: list[str]) -> Iterator[str]:
    for are_strings, group in groupby(tokens, _is_string):
        run = list(group)
        if are_strings and tokens[0] != "case" and all(re.match("f?[\"']", literal) for literal in run):
            values: list[str] = []
            template = "".join(_template(literal, values) for literal in run)
            if TWO_WORDS.search(template):
                run = [f"{FUNCTION}({','.join([str(len(messages)), *values])})"]
                messages.append(template)
        yield from run


def _template(literal: str, values: list[str]) -> str:
    """A string literal as a template for `str.format`. The fields of an f-string are added to `values`."""

    def take_field(field: re.Match[str]) -> str:
        if field[0] in ("{{", "}}"):
            return field[0]
        quote = "'" if '"' in field[0] else '"'
        values.append(f"f{quote}{field[0]}{quote}")
        return "{}"

    if literal[0] == "f":
        return str(ast.literal_eval(FIELD.sub(take_field, literal[1:])))
    return str(ast.literal_eval(literal)).replace("{", "{{").replace("}", "}}")
