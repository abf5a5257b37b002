"""Compiles a rules class, with the kit's exports around it, to a blob."""

from pathlib import Path

from foray.artifacts.bot_build import add_user_file
from foray.artifacts.cache import PACKAGE, Artifact, cached
from foray.artifacts.module_build import compiler_sources
from foray.children.parent import call_in_child
from foray.compiler import WASM, BuildError, Loader, Module, Options, Refusal, Source, compile_c, translate
from foray.compiler.front.classes import Class
from foray.loading.compiling import build_in_child
from foray.sandbox.cpython.sources import gather

CHANNEL_RULES = "foray.arcade.compiled.channel_rules"
CHOSEN = "foray.arcade.kit.chosen"
EXPORTS = "foray.arcade.kit.exports"
METHODS = (
    *("start", "read", "write", "is_valid", "whose_turn", "turn_count", "is_finished"),
    *("winner", "weights", "ejected_mask", "play", "time_out"),
)


def foray_blob() -> bytes:
    """Foray's own blob, built on first use."""
    return cached("rules.wasm", lambda: _build(None)).read_bytes()


def build_blob(path: Path | None = None) -> bytes:
    """Compile the class `Game` of a file, or else Foray's own. None of it is run.

    Each build has a new process and uses no cache, so it shares nothing with an earlier one.
    """
    return (
        call_in_child(_build, None, scratch=True)
        if path is None
        else build_in_child(_build, gather(path, imports_only=True))
    ).data


def _build(path: Path | None) -> Artifact:
    sources: dict[str, Source] = {}
    loader = Loader(path and path.parent, sources)
    try:
        name = CHANNEL_RULES if path is None else add_user_file(path, sources)
        game = _rules_class(loader.require(name), "ChannelRules" if path is None else "Game")
        sources[CHOSEN] = Source("foray/arcade/kit/chosen.py", f"from {name} import {game.node.name} as Game")
        text = translate(loader.require(EXPORTS), Options(is_wasm=True, has_log=False))
    except Refusal as refusal:
        raise BuildError([refusal]) from None
    except BuildError as error:
        raise BuildError([_blamed(refusal, game) for refusal in error.refusals]) from None
    return Artifact(compile_c(text, WASM), [PACKAGE / "arcade" / "build.py", *loader.files_read, *compiler_sources()])


def _rules_class(module: Module, name: str) -> Class:
    game = module.member(name)
    if not isinstance(game, Class):
        raise Refusal(f"{module.source.name}: a rules file needs `class Game`; `foray arcade new` writes one")
    if missing := [name for name in METHODS if name not in game.own.methods]:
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
