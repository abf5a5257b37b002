"""Building a bot in Go, with the user's own toolchain."""

from pathlib import Path

from foray.languages.language import Language
from foray.languages.tools import find_tool, run_tool

# A reactor that holds no path of this machine and nothing from version control, so that it builds alike anywhere.
FLAGS = ("-buildmode=c-shared", "-trimpath", "-buildvcs=false")
TARGET = {"GOOS": "wasip1", "GOARCH": "wasm", "CGO_ENABLED": "0"}


def build(project: Path, scratch: Path) -> bytes:
    go = find_tool("go", "Install Go 1.24 or later, from https://go.dev/dl/.")
    module = scratch / "bot.wasm"
    run_tool([go, "build", *FLAGS, "-o", module, "."], project, TARGET)
    return module.read_bytes()


LANGUAGE = Language("go", "Go", (".go",), build, "go.mod")
