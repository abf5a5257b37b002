"""One bot with many values of its constants. If it plays compiled, it is compiled only once for all of them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from warnings import warn

from foray.errors import ForayError
from foray.files import blaming, writing
from foray.loading.bot_code import as_played
from foray.loading.bot_files import BotCode, main_path, read_files
from foray.loading.bot_spec import BotSpec
from foray.loading.compiling import compile_sources
from foray.loading.constants import Constant, set_constants, with_constants, with_expression
from foray.loading.ranges import Range, present_value, read_range
from foray.sandbox.cpython.sources import encoding_of
from foray.sandbox.settings import MAX_SETTINGS, with_settings
from foray.sandbox.side import LoadError

IMPORT = "from foray.compiler.library.settings import setting as {function}; "


class Variants:
    """A *point* picks one of them. It holds an index into each of the `ranges`."""

    def __init__(self, spec: BotSpec, ranges: Sequence[str], compile: bool) -> None:
        self.spec = spec
        self.is_compiled = compile or isinstance(spec.place, str)
        with blaming(spec.place):
            code = read_files(spec)
            if isinstance(code, bytes):
                raise LoadError("a wasm module has no constants to tune; name its .py file")
            self.sources = code
            self.ranges: list[Range] = [read_range(written, code) for written in ranges]
        self._constants = [Constant.find(code, each.name) for each in self.ranges]
        if len(set(self._constants)) < len(ranges):
            raise ForayError("a constant is given more than one range")
        if len(ranges) > MAX_SETTINGS:
            raise ForayError(f"at most {MAX_SETTINGS} constants can be tuned at once")

    def present_point(self) -> list[int] | None:
        """The point that is nearest to the bot as it is, if all of its values lie in their ranges."""
        point = [each.index_of(present_value(self.sources, each.name)) for each in self.ranges]
        return None if None in point else [index or 0 for index in point]

    def values(self, point: Sequence[int]) -> dict[str, str]:
        return {each.name: repr(each.value(index)) for each, index in zip(self.ranges, point, strict=True)}

    def spec_at(self, point: Sequence[int]) -> BotSpec:
        """The name by which any command can play a variant."""
        kept = self.spec.constants.items()
        fixed = {name: text for name, text in kept if Constant.find(self.sources, name) not in self._constants}
        return BotSpec(self.spec.place, fixed | self.values(point))

    def code_at(self, point: Sequence[int]) -> BotCode:
        """A variant to try. It makes the same moves as that of `spec_at`, on a little more fuel if it is compiled."""
        if self._adjustable_module is not None:
            return with_settings(self._adjustable_module, point)
        sources = set_constants(self.sources, self.values(point))
        return compile_sources(sources) if self.is_compiled else sources

    def write(self, point: Sequence[int]) -> list[Path]:
        """Write a variant's values into the bot's files, and return the files. All else in them stays as it is."""
        main = main_path(self.spec)
        assert main is not None
        changed: dict[Path, bytes] = {}
        for name, text in self.spec_at(point).constants.items():
            constant = Constant.find(self.sources, name)
            path = main.parent / constant.file
            with blaming(path):
                old = changed.get(path) or path.read_bytes()
                encoding = encoding_of(old)
                new = with_constants(old.decode(encoding), {constant.name: text})
                changed[path] = new.encode(encoding, "backslashreplace")
        for path, data in changed.items():
            with writing(path) as file:
                file.write(data)
        return list(changed)

    @cached_property
    def _adjustable_module(self) -> bytes | None:
        """A module that takes the point from the host as it starts."""
        if not self.is_compiled:
            return None
        files = self.sources.files.copy()
        for place, (constant, each) in enumerate(zip(self._constants, self.ranges, strict=True)):
            function = f"_setting_{place}"
            expression, before = each.expression(f"{function}({place})"), IMPORT.format(function=function)
            files[constant.file] = with_expression(files[constant.file], constant.name, expression, before)
        with suppress(LoadError):
            return compile_sources(replace(self.sources, files=files))
        with blaming(self.spec.place):
            as_played(self.spec, self.sources, compile=True)
        warn("the compiler needs to know one of these constants, so each trial is compiled anew", stacklevel=1)
        return None
