"""Compiles a rules class, with the kit's exports around it, to a blob or to its twin."""

from functools import partial
from pathlib import Path

from foray.artifacts.bot_build import add_user_file
from foray.artifacts.cache import PACKAGE, Artifact, cached
from foray.artifacts.module_build import compiler_sources
from foray.children.parent import call_in_child
from foray.compiler import WASM, BuildError, Loader, Module, Options, Refusal, Source, compile_c, translate
from foray.compiler.front.classes import Class
from foray.loading.compiling import build_in_child
from foray.sandbox.cpython.sources import Sources, gather

CHANNEL_RULES = "foray.arcade.compiled.channel_rules"
CHOSEN = "foray.arcade.kit.chosen"
EXPORTS = "foray.arcade.kit.exports"
METHODS = (
    *("start", "read", "write", "is_valid", "whose_turn", "turn_count", "is_finished"),
    *("winner", "weights", "ejected_mask", "play", "time_out"),
)

# The chain makes an instance for each state, and wipes or grows its memory each time. Foray's own game never recurses,
# and parses a state within this much heap.
OWN_STACK_BYTES = 64 * 1024
OWN_HEAP_BYTES = 448 * 1024

# A twin has these besides the kit's exports.
MARKS = """
reached = bytearray({marks} + 1)

def foray_reach(mark: int) -> None:
    reached[mark] = 1
"""
REACHED = """
@export
def foray_reached(out: memoryview) -> I32:
    return _put(bytes(foray_marks.reached), out)
"""
LEGAL_MOVES = """
@export
def arcade_legal_moves(handle: I32, out: memoryview) -> I32:
    game = _copy_in_play(handle)
    if game is None:
        return REJECTED
    data = bytearray()
    for move in game.legal_moves():
        if len(data) + 2 + len(move) <= len(out):
            data += len(move).to_bytes(2, "little")
            data += move
    return _put(bytes(data), out)
"""
DESCRIBE = """
@export
def foray_describe(handle: I32, out: memoryview) -> I32:
    game = _game(handle)
    return REJECTED if game is None else _put(repr(game).encode(), out)
"""


def foray_blob() -> bytes:
    """Foray's own blob, built on first use."""
    return cached("rules.wasm", lambda: _build(None), "Foray's rules blob").read_bytes()


def build_blob(path: Path | None = None) -> bytes:
    """Compile the class `Game` of a file, or else Foray's own. None of it is run.

    Each build has a new process and uses no cache, so it shares nothing with an earlier one.
    """
    return (
        call_in_child(_build, None, scratch=True).data
        if path is None
        else build_sources(gather(path, imports_only=True))
    )


def build_sources(sources: Sources) -> bytes:
    return build_in_child(_build, sources).data


def build_twin(sources: Sources | None, marks: int, describes: bool) -> Artifact:
    """Compile sources, or else Foray's own, with a twin's exports. They call `foray_reach` with less than `marks`."""
    build = partial(_build, twin=(marks, describes))
    return build(None) if sources is None else build_in_child(build, sources)


def _build(path: Path | None, twin: tuple[int, bool] | None = None) -> Artifact:
    sources: dict[str, Source] = {}
    loader = Loader(path and path.parent, sources)
    try:
        name = CHANNEL_RULES if path is None else add_user_file(path, sources)
        game = _rules_class(loader.require(name), "ChannelRules" if path is None else "Game")
        sources[CHOSEN] = Source("foray/arcade/kit/chosen.py", f"from {name} import {game.node.name} as Game")
        main = loader.require(EXPORTS)
        if twin is not None:
            marks, describes = twin
            sources["foray_marks"] = Source("foray/arcade/kit/marks.py", MARKS.format(marks=marks))
            parts = ["import foray_marks", main.source.text, REACHED, DESCRIBE * describes]
            parts.append(LEGAL_MOVES * ("legal_moves" in game.methods))
            main = Module(f"{EXPORTS}_of_twin", Source(main.source.name, "\n".join(parts)), loader)
        is_twin = twin is not None
        text = translate(main, Options(is_wasm=True, has_log=is_twin), hide_own_modules=is_twin and path is not None)
    except Refusal as refusal:
        raise BuildError([refusal]) from None
    except BuildError as error:
        raise BuildError([_blamed(refusal, game) for refusal in error.refusals]) from None
    wasm = compile_c(text, WASM) if path else compile_c(text, WASM, OWN_STACK_BYTES, OWN_HEAP_BYTES)
    return Artifact(wasm, [PACKAGE / "arcade" / "build.py", *loader.files_read, *compiler_sources()])


def _rules_class(module: Module, name: str) -> Class:
    game = module.member(name)
    if not isinstance(game, Class):
        raise Refusal(f"{module.source.name}: a rules file needs `class Game`; `foray arcade new` writes one")
    if missing := [name for name in METHODS if name not in game.methods]:
        raise Refusal(
            f"`Game` lacks these methods of foray.arcade.kit.Rules: {', '.join(missing)}", game.module.at(game.node)
        )
    return game


def _blamed(refusal: Refusal, game: Class) -> Refusal:
    """A refusal within the kit means that the class is not as the protocol has it."""
    if refusal.location is None or not refusal.location.source.name.startswith("foray/arcade/kit/"):
        return refusal
    line = "".join(refusal.location.split_line()).strip()
    return Refusal(
        f"`Game` does not follow foray.arcade.kit.Rules. In `{line}`: {refusal.message}", game.module.at(game.node)
    )
