"""The SDK's declarations in each language, cut down from its own files for `foray docs`."""

import re

from foray.languages.bindings import c_header, rust_raw, zig_module
from foray.languages.library import KIT

RUST_MODULES = ("basics", "world", "maze", "model", "random", "draw")
RUST_DECLARATION = re.compile(r"\s*(///|pub (const |struct |fn ))|impl \w+ \{|\}$")


def interfaces() -> dict[str, str]:
    """The text for each of the pages' placeholders."""
    return {
        "c_interface": c_header.declarations(),
        "cpp_interface": (KIT / "include" / "foray.hpp").read_text("utf-8").partition('#include "foray.h"')[2].strip(),
        "rust_interface": _rust(),
        "zig_interface": re.sub(r" \{ return .*|\n*extern fn .*", "", zig_module.declarations()),
    }


def _rust() -> str:
    types = re.sub(r"#\[.*\n| +_handle.*\n", "", rust_raw.data_types())
    # The crate hides the structs that only carry values across.
    types = re.sub(r"///.*\npub struct (\w+Trio|Arrival) \{[^}]*\}\n+", "", types)
    text = "".join((KIT / "rust" / "src" / f"{name}.rs").read_text("utf-8") for name in RUST_MODULES)
    text = re.sub(r"(?ms)^(impl[^\n]* for |fn ).*?^\}\n", "", text)
    text = re.sub(r"(?ms)^( *)(pub (?:const )?fn .*?) \{\n.*?^\1\}$", r"\1\2;", text)
    text = re.sub(r"(pub struct \w+)\(.*", r"\1;", text)
    lines = [line for line in text.splitlines() if RUST_DECLARATION.match(line)]
    fields_on_one_line = re.sub(r"\n +pub ", " ", types).replace(",\n}", " }").replace("\n\n", "\n")
    return fields_on_one_line + "\n".join(lines)
