"""Reading many bots that may be hostile, in a limited child, so that none of them can stop the others."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from threading import Event
from typing import TypeAlias, TypeVar

from foray.children.messages import Allowance
from foray.children.parent import CallFailedError, LimitedChild
from foray.children.waiting import result_of
from foray.errors import ForayError, MachineError
from foray.files import MIB
from foray.loading.bot_code import as_played, shipped_module
from foray.loading.bot_files import BotCode, read_files
from foray.loading.bot_spec import BotSpec
from foray.loading.boundaries import Holding, claims_of, holdings_of
from foray.sandbox.side import LoadError

MAX_READ_SECONDS = 10
MAX_READ_BYTES = 1024 * MIB
MAX_DEPTH = 100

T = TypeVar("T")

CodeOrError: TypeAlias = "BotCode | LoadError | MachineError"
"""A bot's code, or else the reason why it does not load, or why this machine could not read or build it."""

_claims: set[Path] = set()
"""In the child, the files and folders that belong to the bots that it reads."""


def read_own(specs: Sequence[BotSpec], compile: bool) -> list[CodeOrError]:
    """Read the user's own bots, which may import one another."""
    return _read_all(specs, {}, (), compile, jobs=1)


def read_apart(
    specs: Sequence[BotSpec],
    strict: Collection[int],
    compile: bool,
    jobs: int,
    others: Sequence[BotSpec] = (),
    roster: Path | None = None,
) -> list[CodeOrError]:
    """Read bots so that none gets another's files, the roster, or the files of the `others`, which are not read.

    The bots at the `strict` indexes share no loose file either.
    """
    places = [spec.place for spec in (*specs, *others) if isinstance(spec.place, Path)]
    holdings = holdings_of([place for place in places if len(place.parts) <= MAX_DEPTH], roster)
    return _read_all(specs, holdings, strict, compile, jobs)


def compile_each(codes: Sequence[CodeOrError], jobs: int) -> list[CodeOrError]:
    """Compile those of the bots that are Python."""
    from foray.loading.compiling import compile_sources

    def compiled(code: CodeOrError) -> CodeOrError:
        return code if isinstance(code, bytes | Exception) else _caught(partial(compile_sources, code, stop))

    stop = Event()
    with ThreadPoolExecutor(jobs) as threads:
        try:
            return list(map(result_of, [threads.submit(compiled, code) for code in codes]))
        finally:
            stop.set()
            threads.shutdown(cancel_futures=True)


def _read_all(
    specs: Sequence[BotSpec], holdings: dict[Path, Holding], strict: Collection[int], compile: bool, jobs: int
) -> list[CodeOrError]:
    allowance = Allowance("reading it", MAX_READ_SECONDS, MAX_READ_BYTES)
    prepare = partial(_keep_claims, claims_of(list(holdings.values())))
    stop = Event()
    with closing(LimitedChild(allowance, prepare=prepare)) as child, ThreadPoolExecutor(jobs) as threads:

        def read(index: int, spec: BotSpec) -> "BotCode | Future[BotCode]":
            holding = holdings.get(spec.place) if isinstance(spec.place, Path) else None
            code = _shipped(spec) or child.call(_read_one, spec, holding, index not in strict)
            # Each build has a child of its own, so builds gain from threads.
            return code if isinstance(code, bytes) else threads.submit(as_played, spec, code, compile, stop)

        try:
            begun = [_caught(partial(read, index, spec)) for index, spec in enumerate(specs)]
            return [_caught(partial(result_of, each)) if isinstance(each, Future) else each for each in begun]
        finally:
            stop.set()
            threads.shutdown(cancel_futures=True)


def _caught(step: Callable[[], T]) -> T | LoadError | MachineError:
    try:
        return step()
    except (LoadError, MachineError) as error:
        return type(error)(*error.args)  # A copy has no traceback, which would keep the bot's files in memory.
    except CallFailedError as error:
        return LoadError(str(error))


def _shipped(spec: BotSpec) -> bytes | None:
    try:
        return shipped_module(spec)
    except (ForayError, OSError) as error:
        raise MachineError(f"{spec.name} could not be built: {error}") from None


def _keep_claims(claims: frozenset[Path]) -> None:
    _claims.update(claims)


def _read_one(spec: BotSpec, holding: Holding | None, shares: bool) -> BotCode:
    if isinstance(spec.place, Path) and len(spec.place.parts) > MAX_DEPTH:
        raise LoadError("its path is too long")
    if holding is None:
        return read_files(spec)
    if holding.strays:
        raise LoadError("a link on its path leads out of its folder")
    return read_files(spec, lambda path: not holding.may_read(path, _claims, shares=shares), holding.owns_folder)
