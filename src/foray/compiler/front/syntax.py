"""Parses the syntax of the sandbox's Python on any host, by rewriting what is newer than 3.11 in older words.

The rewritten text keeps every line, and nearly every column, so that messages point at the user's own code.
"""

import ast
import re
import warnings
from collections.abc import Iterator

from foray.compiler.errors import Location, Refusal, Source

OLDEST = (3, 11)
TOKEN = re.compile(r"""#[^\n]*|\\\n|(?P<prefix>(?i:[rbuft]{0,2}))(?P<quote>'''|\"\"\"|'|")|\w+|[=!<>:]=|\S|\n""")
BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
TYPING_IMPORT = "from typing import TypeAlias as _TA, TypeVar as _TypeVar"
# Letters that are names to Python, and stand for the expressions of f-strings until the text has been parsed.
FIRST_STAND_IN = 0x20000


def parse(source: Source) -> ast.Module:
    """Raises SyntaxError."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source.text, feature_version=OLDEST)
        except SyntaxError:
            rewriter = _Rewriter(source.text, source)
            tree = rewriter.parse()
    bound = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)}
    bound |= {getattr(node, "asname", None) or getattr(node, "name", "") for node in ast.walk(tree)}
    lines = (f"{name} = _TypeVar('{name}')" for name in sorted(rewriter.type_variables - bound))
    start = max((at + 1 for at, node in enumerate(tree.body) if getattr(node, "module", "") == "__future__"), default=0)
    tree.body[start:start] = ast.parse("; ".join([TYPING_IMPORT, *lines])).body
    return tree


def _blanked(text: str) -> str:
    return "\n".join(" " * len(line.encode()) for line in text.split("\n"))


class _Rewriter(ast.NodeTransformer):
    def __init__(self, text: str, source: Source) -> None:
        self._source = source
        self.type_variables: set[str] = set()
        self._text = text
        self._edits: list[tuple[int, int, str]] = []
        self._fields: dict[str, tuple[int, int]] = {}
        """Where the expression lies that each stand-in replaces."""

    def parse(self) -> ast.Module:
        tokens = [token for token in self._tokens(0) if token[0][0] not in "#\\"]
        words = [token[0] for token in tokens] + ["\n"] * 3
        for at, word in enumerate(words[:-3]):
            is_first = at == 0 or words[at - 1] in ("\n", ";", ":")
            if word in ("def", "class") and words[at + 2] == "[":
                self._drop_parameters(tokens[at + 2 :])
            elif word == "type" and is_first and words[at + 1].isidentifier() and words[at + 2] in ("=", "["):
                self._rewrite_alias(tokens[at:])
            elif word == "except":
                self._bracket_exceptions(tokens[at + (words[at + 1] == "*") :])
        pieces, done = [], 0
        for start, end, replacement in sorted(self._edits):
            if start >= done:
                pieces += [self._text[done:start], replacement]
                done = end
        tree: ast.Module = self.visit(ast.parse("".join(pieces) + self._text[done:]))
        return tree

    def _tokens(self, at: int) -> Iterator[re.Match[str]]:
        """A string is given as its opening quote alone."""
        while token := TOKEN.search(self._text, at):
            yield token
            at = self._string(token) if token["quote"] else token.end()

    @staticmethod
    def _outermost(tokens: list[re.Match[str]]) -> Iterator[tuple[int, str]]:
        """The tokens after which no bracket is open."""
        depth = 0
        for at, token in enumerate(tokens):
            depth += BRACKETS.get(token[0], 0)
            if depth == 0:
                yield at, token[0]

    def _parameters(self, tokens: list[re.Match[str]]) -> int:
        """Note the names of `[T, U: int]`, and count its tokens."""
        count = next(self._outermost(tokens), (0, ""))[0] + 1
        inside = [word for _, word in self._outermost(tokens[1 : count - 1]) if word not in ("*", "\n")]
        self.type_variables |= {word for before, word in zip([",", *inside], inside, strict=False) if before == ","}
        return count

    def _drop_parameters(self, tokens: list[re.Match[str]]) -> None:
        count = self._parameters(tokens)
        has_brackets = count < len(tokens) and tokens[count][0] == "("
        start, end = tokens[0].start(), tokens[count - 1 + has_brackets].end()
        self._edits.append((start, end, f"({_blanked(self._text[start + 1 : end - 1])}{' ' if has_brackets else ')'}"))

    def _rewrite_alias(self, tokens: list[re.Match[str]]) -> None:
        count = 2 + (self._parameters(tokens[2:]) if tokens[2][0] == "[" else 0)
        start, end, name = tokens[0].start(), tokens[count - 1].end(), f"{tokens[1][0]}:_TA"
        self._edits.append((start, end, name + _blanked(self._text[start:end])[len(name) :].replace("\n", "\\\n")))

    def _bracket_exceptions(self, tokens: list[re.Match[str]]) -> None:
        """`except A, B:` means `except (A, B):`."""
        has_comma = False
        for at, word in self._outermost(tokens):
            has_comma |= word == ","
            if word in (":", "as", "\n"):
                if has_comma and word == ":":
                    start, end = tokens[0].end(), tokens[at].start()
                    self._edits += [(start, tokens[1].start(), "("), (end, end, ")")]
                return

    def _string(self, opening: re.Match[str]) -> int:
        """Where a string ends."""
        quote, prefix, first = opening["quote"], opening["prefix"].lower(), len(self._edits)
        if "t" in prefix:
            lines = self._text[: opening.start()].split("\n")
            place = Location(self._source, ast.Pass(lineno=len(lines), col_offset=len(lines[-1].encode())))
            raise Refusal("a template string does not compile; write an f-string", place)
        escape = r"\\[^{}]" if "r" in prefix else r"\\N\{[^}]*\}|\\[^{}]"
        marks = re.compile(f"{escape}|{quote}" + (r"|\{\{|\{" if "f" in prefix else ""), re.DOTALL)
        at = opening.end()
        while (mark := marks.search(self._text, at)) and mark[0] != quote:
            at = self._field(mark.end()) if mark[0] == "{" else mark.end()
        end = mark.end() if mark else len(self._text)
        if lost := sum(self._text.count("\n", start, stop) for start, stop, _ in self._outer_edits(first)):
            self._edits.append((end, end, "\\\n" * lost + _blanked(self._text[:end].rpartition("\n")[2])[2:] + "''"))
        return end

    def _outer_edits(self, first: int) -> list[tuple[int, int, str]]:
        """Drop the edits since `first` that lie inside others, whose text is parsed on its own."""
        edits = self._edits[first:]
        self._edits[first:] = [edit for edit in edits if not any(a < edit[0] <= b for a, b, _ in edits)]
        return self._edits[first:]

    def _field(self, start: int) -> int:
        """Where the `{...}` of an f-string ends."""
        depth, end = 0, len(self._text)
        for token in self._tokens(start):
            if depth == 0 and token[0] in ("}", "!", ":", ":=", "="):
                end = token.start()
                break
            depth += BRACKETS.get(token[0], 0)
        if re.search(r"""['"\\#\n]""", self._text[start:end]):
            name = chr(FIRST_STAND_IN + len(self._fields))
            self._fields[name] = start, end
            self._edits.append((start, end, name + " " * (len(self._text[start:end].encode()) - len(name.encode()))))
        while (mark := re.compile("[{}]").search(self._text, end)) and mark[0] == "{":
            end = self._field(mark.end())
        return mark.end() if mark else len(self._text)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id not in self._fields:
            return node
        start, end = self._fields[node.id]
        margin = _blanked(self._text[:start].rpartition("\n")[2])[1:]
        text = "\n" * self._text.count("\n", 0, start) + f"({margin}{self._text[start:end]}\n)"
        statement = _Rewriter(text, self._source).parse().body[0]
        assert isinstance(statement, ast.Expr)
        return statement.value

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        """`{x=}` shows the text of its expression."""
        if isinstance(node.value, str):
            for name, (start, end) in self._fields.items():
                if name in node.value and name not in self._text:
                    before, _, after = node.value.partition(name)
                    node.value = before + self._text[start:end] + after.lstrip(" ")
        return node
