"""What goes into the interpreter is Foray's code, without its wording."""

import ast

import pytest

from foray.artifacts.cache import PACKAGE
from foray.sandbox.cpython.contents import contents
from foray.sandbox.cpython.stripping import strip

PLAIN = """
class Full(Exception):
    pass
def load(seeds):
    if seeds > 3:
        raise Full(f"an ant cannot carry {seeds}")
    return seeds
"""
REWORDED = '''
"""A docstring for the module."""

class Full(Exception):
    """It has a docstring # and no comment."""


# A comment with "a quote and a (bracket.
def load(seeds):  # Another one.
    """Weigh the seeds.

    There is more to say.
    """
    if seeds > 3:
        raise Full(
            f"{seeds} seeds are far too many for one ant, "
            "which can carry three"
        )

    return seeds
'''


def test_comments_docstrings_layout_and_messages_leave_no_trace():
    assert strip(PLAIN, []) == strip(REWORDED, [])
    assert strip(PLAIN, []) != strip(PLAIN.replace("3", "4"), [])


@pytest.mark.parametrize(
    "message",
    [
        '"a plain {message}\\n, é"',
        """f"it is {x!r:>{width}} and {{not}} {', '.join(x)}" ' or "that"'""",
        """f'the key "{x[1:]}" is not {dict(a=1)["a"] != 2}'""",
    ],
)
def test_a_message_that_was_taken_out_reads_as_it_did(message):
    source, messages = f"def say(x, width):\n    return {message}\n", []
    original, stripped = {}, {"__message__": lambda number, *values: messages[number].format(*values)}
    exec(source, original)
    exec(strip(source, messages), stripped)
    assert len(messages) == 1
    assert stripped["say"]("ab", 7) == original["say"]("ab", 7)


class WithoutWording(ast.NodeTransformer):
    def visit_Expr(self, node):
        return None if isinstance(getattr(node.value, "value", None), str) else self.generic_visit(node)

    def visit_Pass(self, node):
        return None

    def visit_JoinedStr(self, node):
        return ast.Constant("text")

    def visit_Constant(self, node):
        return ast.Constant("text") if isinstance(node.value, str) else node

    def visit_Call(self, node):
        return ast.Constant("text") if getattr(node.func, "id", "") == "__message__" else self.generic_visit(node)


def test_every_module_of_the_interpreter_keeps_its_meaning():
    def shape(text):
        return ast.dump(WithoutWording().visit(ast.parse(text)))

    ours = contents()
    assert PACKAGE / "sdk/maze.py" in ours.sources and PACKAGE / "game/replay.py" not in ours.sources
    for file in ours.sources:
        assert shape(ours.code[file.relative_to(PACKAGE.parent).as_posix()]) == shape(file.read_text("utf-8")), file
