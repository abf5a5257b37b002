"""`%` and `format` on a str."""

from typing import Any

from foray.compiler.library.floats import to_float
from foray.compiler.library.intrinsics import as_int, halt, has_method, is_empty_tuple, is_short_tuple, type_name
from foray.compiler.library.printing import to_ascii, to_repr, to_str

USES_NONE = 0
USES_NUMBERS = 1
USES_ORDER = 2


def _with_item(values: Any, index: int, act: Any) -> Any:
    """`act(values[index])`, where each item of a fixed tuple keeps its own type."""
    if not is_short_tuple(values):
        return act(values[index])
    if is_empty_tuple(values):
        raise TypeError("not enough arguments for format string")
    return act(values[0]) if index == 0 else _with_item(values[1:], index - 1, act)


class Conversion:
    """What follows a `%`: `[(key)][flags][width][.precision]kind`."""

    def __init__(self, template: str, at: int) -> None:
        self.template, self.at = template, at
        self.key: str | None = None
        if self.take("("):
            self.at = template.find(")", at) + 1
            if self.at == 0:
                raise ValueError("incomplete format key")
            self.key = template[at + 1 : self.at - 1]
        self.flags = self.take("-+ #0", len(template))
        self.width, self.precision, self.kind = 0, -1, ""

    def take(self, options: str, most: int = 1) -> str:
        start = self.at
        while self.at < min(start + most, len(self.template)) and self.template[self.at] in options:
            self.at += 1
        return self.template[start : self.at]

    def number(self) -> int:
        return int(self.take("0123456789", 18) or "0")

    def finish(self) -> None:
        self.take("hlL")
        self.kind, self.at = self.template[self.at : self.at + 1], self.at + 1
        if not self.kind:
            raise ValueError("incomplete format")

    def padded(self, text: str) -> str:
        return text.ljust(abs(self.width)) if "-" in self.flags or self.width < 0 else text.rjust(self.width)

    def signed(self, text: str, prefix: str = "") -> str:
        sign = "-" if text[0] == "-" else "+" if "+" in self.flags else " " if " " in self.flags else ""
        least = self.width - len(sign + prefix) if "0" in self.flags and "-" not in self.flags else 0
        return self.padded(sign + prefix + text.lstrip("-").rjust(least, "0"))

    def shown(self, value: Any) -> str:
        kind, mark = self.kind, "#" if "#" in self.flags else ""
        if kind in "sra":
            text = to_str(value) if kind == "s" else to_repr(value) if kind == "r" else to_ascii(value)
            return self.padded(text if self.precision < 0 else text[: self.precision])
        if kind in "eEfFgG":
            return self.signed(format(to_float(value), f"{mark}.{6 if self.precision < 0 else self.precision}{kind}"))
        if kind == "c":
            if isinstance(value, int) or (isinstance(value, str) and len(value) == 1):
                return self.padded(format(value, "c") if isinstance(value, int) else value)
            raise TypeError("~%c needs an int or one character")
        if kind not in "diuoxX":
            raise ValueError(f"unsupported format character '{kind}' ({ord(kind):#x}) at index {self.at - 1}")
        if isinstance(value, int) or (isinstance(value, float) and kind in "diu"):
            digits = format(int(value), "d" if kind in "diu" else kind)
            digits = digits.zfill(self.precision + digits.startswith("-"))
            return self.signed(digits, f"0{kind}" if mark and kind in "oxX" else "")
        if has_method(value, "__int__") or has_method(value, "__index__"):
            halt(NotImplementedError, "`%d` does not compile for this object; write int(...) around it")
        needed = "a real number" if kind in "diu" else "an integer"
        raise TypeError(f"%{kind} format: {needed} is required, not {type_name(value)}")


def _starred(value: Any) -> int:
    if not isinstance(value, int):
        raise TypeError("* wants int")
    return as_int(value)


def interpolated(template: str, operands: Any) -> str:
    values = operands if isinstance(operands, tuple) else (operands,)
    pieces, at, count = [], 0, 0

    def with_next(act: Any) -> Any:
        nonlocal count
        count += 1
        if count > len(values):
            raise TypeError("not enough arguments for format string")
        return _with_item(values, count - 1, act)

    while (mark := template.find("%", at)) >= 0:
        pieces.append(template[at:mark])
        field = Conversion(template, mark + 1)
        if template[mark + 1 : mark + 2] == "%":
            field.at += 1
            pieces.append("%")
        else:
            field.width = with_next(_starred) if field.take("*") else field.number()
            if field.take("."):
                field.precision = max(with_next(_starred), 0) if field.take("*") else field.number()
            field.finish()
            if field.key is None:
                pieces.append(with_next(field.shown))
            elif isinstance(operands, dict):
                pieces.append(field.shown(_looked_up(operands, field.key)))
            else:
                halt(TypeError, "`%(name)s` needs a dict")
        at = field.at
    is_mapping = has_method(operands, "__getitem__") and not isinstance(operands, tuple | str)
    if count < len(values) and not is_mapping:
        raise TypeError("not all arguments converted during string formatting")
    return "".join(pieces) + template[at:]


def _looked_up(mapping: Any, key: str) -> Any:
    if key not in mapping and not has_method(mapping, "__missing__"):
        raise KeyError(key)
    return mapping.get(key) if key in mapping else halt(NotImplementedError, "give the dict every name in the template")


def _with_named(named: Any, name: str, act: Any) -> str:
    if isinstance(named, dict):
        return act(_looked_up(named, name))
    for index in range(len(named)):
        if _with_item(named, index, lambda pair: pair[0] == name):
            return _with_item(named, index, lambda pair: act(pair[1]))
    raise KeyError(name)


def filled(template: str, values: Any, named: Any) -> str:
    """`named` is a dict, or pairs."""
    count, numbering = 0, USES_NONE

    def expanded(text: str) -> str:
        pieces, at = [], 0
        while at < len(text):
            letter, end, depth = text[at], at + 1, 1
            if letter not in "{}" or text[end : end + 1] == letter:
                pieces.append(letter)
                at = end + (letter in "{}")
                continue
            while letter == "{" and depth and end < len(text):
                depth, end = depth + (text[end] == "{") - (text[end] == "}"), end + 1
            if depth:
                raise ValueError("~a brace in the template has no partner")
            pieces.append(field(text[at + 1 : end - 1]))
            at = end
        return "".join(pieces)

    def field(text: str) -> str:
        nonlocal count, numbering
        head, _, spec = text.partition(":")
        name, mark, conversion = head.partition("!")
        if "." in name or "[" in name or (mark and conversion not in ("s", "r", "a")):
            halt(NotImplementedError, "this field compiles only where `.format` follows the template's own quotes")

        def shown(value: Any) -> str:
            if not mark:
                return format(value, expanded(spec))
            text = to_str(value) if conversion == "s" else to_repr(value) if conversion == "r" else to_ascii(value)
            return format(text, expanded(spec))

        if name and not name.isdigit():
            return _with_named(named, name, shown)
        if numbering == (USES_ORDER if name else USES_NUMBERS):
            raise ValueError("~a template numbers all of its fields, or none")
        index, count, numbering = int(name) if name else count, count + 1, USES_NUMBERS if name else USES_ORDER
        if index >= len(values):
            raise IndexError(f"Replacement index {index} out of range for positional args tuple")
        return _with_item(values, index, shown)

    return expanded(template)
