"""The built-in exceptions."""

from typing import Any, NoReturn

from foray.compiler.library.intrinsics import halt, is_empty_tuple, seldom_called, type_name
from foray.compiler.library.printing import to_repr, to_str


class BaseException:
    _given: Any
    """The compiler sets it to the arguments of the class's call, whatever `__init__` does."""
    _is_rough: bool
    """Whether the message has other words than CPython's."""

    def __init__(self, *given: Any) -> None:
        self._given = given

    @property
    def args(self) -> Any:
        if self._is_rough:
            halt(NotImplementedError, "the message of this exception would not be CPython's, so it cannot be read")
        return self._given

    def __str__(self) -> str:
        given = self.args
        return "" if is_empty_tuple(given) else to_str(given[0]) if len(given) == 1 else to_repr(given)

    def __repr__(self) -> str:
        given = self.args
        return type_name(self) + (f"({given[0]!r})" if len(given) == 1 else to_repr(given))


class GeneratorExit(BaseException): ...


class KeyboardInterrupt(BaseException): ...


class SystemExit(BaseException): ...


class Exception(BaseException): ...


class ArithmeticError(Exception): ...


class FloatingPointError(ArithmeticError): ...


class OverflowError(ArithmeticError): ...


class ZeroDivisionError(ArithmeticError): ...


class AssertionError(Exception): ...


class AttributeError(Exception): ...


class FrozenInstanceError(AttributeError): ...


class BufferError(Exception): ...


class EOFError(Exception): ...


class ImportError(Exception): ...


class ModuleNotFoundError(ImportError): ...


class LookupError(Exception): ...


class IndexError(LookupError): ...


class MemoryError(Exception): ...


class NameError(Exception): ...


class UnboundLocalError(NameError): ...


class OSError(Exception):
    def __init__(self, *given: Any) -> None:
        if len(given) > 1:
            halt(NotImplementedError, "an OSError with a number does not compile; give it one message")
        self._given = given


class FileNotFoundError(OSError): ...


class PermissionError(OSError): ...


class TimeoutError(OSError): ...


class RuntimeError(Exception): ...


class NotImplementedError(RuntimeError): ...


class RecursionError(RuntimeError): ...


class SyntaxError(Exception): ...


class SystemError(Exception): ...


class TypeError(Exception): ...


class ValueError(Exception): ...


class UnicodeError(ValueError): ...


class UnicodeDecodeError(UnicodeError): ...


class UnicodeEncodeError(UnicodeError): ...


class Warning(Exception): ...


class DeprecationWarning(Warning): ...


class RuntimeWarning(Warning): ...


class UserWarning(Warning): ...


class KeyError(LookupError):
    def __str__(self) -> str:
        given = self.args
        return "" if is_empty_tuple(given) else to_repr(given[0]) if len(given) == 1 else to_repr(given)


class StopIteration(Exception):
    @property
    def value(self) -> Any:
        return None if is_empty_tuple(self._given) else self._given[0]


@seldom_called
def throw(kind: Any, message: Any = None, is_rough: bool = False) -> NoReturn:
    error = kind() if message is None else kind(message)
    error._is_rough = is_rough
    raise error


@seldom_called
def describe(error: Any) -> str:
    """The text that goes with an exception which nothing caught."""
    error._is_rough = False
    return to_str(error)
