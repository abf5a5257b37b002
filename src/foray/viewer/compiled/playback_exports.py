"""The main module of playback.wasm. JSON that an export returns is good until the next call."""

from dataclasses import dataclass

from foray.formats.compiled.record_facts import RecordFacts
from foray.formats.compiled.replay_file import REPLAY_VERSION, ReplayFile, unknown_version
from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.packed_moves import LETTERS_PER_TICK, pack_ticks
from foray.game.world import World
from foray.typed import I32, export
from foray.typed.foreign import address_of
from foray.typed.json import Raw, decode, encode
from foray.viewer.compiled.fog_view import Sight, View
from foray.viewer.compiled.frames import Frame, Scenery, ant_index
from foray.viewer.compiled.live_board import LiveBoard
from foray.viewer.compiled.loaded_replay import LoadedReplay
from foray.viewer.compiled.scene import Stamp, backdrop, places, scene

PACKED_VERSION = 1
BOM = b"\xef\xbb\xbf"


@dataclass(frozen=True, slots=True)
class PackedMatch:
    """A replay whose `ticks` are left empty, with its moves as letters. The page reads the match record beside them."""

    version: int
    replay: ReplayFile[Raw]
    moves: str


@dataclass(frozen=True, slots=True)
class Outline:
    """The keys that a replay must have, whatever they hold."""

    version: int | None = None
    map: Raw | None = None
    seed: Raw | None = None
    timestep_ms: Raw | None = None
    participants: Raw | None = None
    ticks: Raw | None = None
    result: Raw | None = None


@dataclass(frozen=True, slots=True)
class Scene:
    frame: Frame
    stamps: list[Stamp]
    places: list[tuple[int, int] | None]
    """Where each of Red's three ants and then Blue's is drawn, if it is."""
    sight: Sight | None


_inbox = bytearray()
_outbox = bytearray()
_loaded: LoadedReplay | None = None
_live: LiveBoard | None = None
_error = "no replay is loaded"


@export
def alloc(size: I32) -> I32:
    """The address of that many bytes, which are the host's until it asks again."""
    global _inbox
    _inbox = bytearray(max(size, 1))
    return address_of(_inbox)


@export
def replay_load(text: memoryview) -> bool:
    """Whether the replay loads and verifies. One that loads and does not verify can still be shown."""
    text = _without_bom(text)
    file = decode(text, ReplayFile[Raw])
    if file is None:
        return _refuse(_why_unreadable(text))
    moves = bytearray()
    if file.problem() is None and not pack_ticks(file.ticks, moves):
        index = len(moves) // LETTERS_PER_TICK
        return _refuse(f"not a replay: ticks[{index}] does not hold a valid action for both red and blue")
    return _show(file, bytes(moves))


@export
def replay_load_packed(text: memoryview) -> bool:
    """As `replay_load`, for a PackedMatch."""
    packed = decode(text, PackedMatch)
    if packed is None or packed.version != PACKED_VERSION:
        return _refuse(f"not a packed match of version {PACKED_VERSION}")
    return _show(packed.replay, packed.moves.encode())


@export
def replay_load_record(text: memoryview) -> bool:
    """Whether this is the match record of the replay that is loaded. The replay stays loaded either way."""
    global _error
    if _loaded is None:
        return False
    record = decode(_without_bom(text), RecordFacts)
    problem = "not a whole match record" if record is None else _loaded.add_record(record)
    _error = problem or ""
    return problem is None


@export
def replay_error() -> bytes:
    """The reason that the last load gave 0, as a JSON string."""
    return encode(_error)


@export
def replay_board() -> int:
    return 0 if _loaded is None else _answer(encode(_loaded.scenery))


@export
def replay_summary() -> int:
    return 0 if _loaded is None else _answer(encode(_loaded.summary()))


@export
def replay_backdrop() -> int:
    return 0 if _loaded is None else _answer(encode(backdrop(_loaded.scenery)))


@export
def replay_step() -> int:
    """The frame after one more tick, or 0 after the last."""
    if _loaded is None or _loaded.frame.tick == _loaded.replay.last_tick:
        return 0
    return replay_seek(_loaded.frame.tick + 1)


@export
def replay_reset() -> None:
    if _loaded is not None:
        _loaded.seek(0)


@export
def replay_seek(tick: I32) -> int:
    """Go to a tick and give its frame. A tick outside the match gives the first or the last frame."""
    if _loaded is None:
        return 0
    _loaded.seek(tick)
    return _answer(encode(_loaded.frame))


@export
def replay_scene(tick: I32, step: I32) -> int:
    """As `replay_seek`, with what to draw `step` sixteenths of the way to the next tick."""
    if _loaded is None:
        return 0
    _loaded.seek(tick)
    return _scene(_loaded.scenery, View(_loaded.frame, None), _loaded.following, step)


@export
def replay_team_scene(tick: I32, step: I32, is_blue: bool) -> int:
    """As `replay_scene`, with only what one team's worlds hold."""
    if _loaded is None:
        return 0
    _loaded.seek(tick)
    replay, team = _loaded.replay, Team.BLUE if is_blue else Team.RED
    view = replay.team_view(_loaded.frame.tick, team, _loaded.rng_seed)
    following = replay.team_view(_loaded.following.tick, team, _loaded.rng_seed) if step else view
    return _scene(_loaded.team_scenery[team], view, following.frame, step)


@export
def replay_team_events(is_blue: bool) -> int:
    """The events that one team saw under fog."""
    return 0 if _loaded is None else _answer(encode(_loaded.replay.team_events(Team.BLUE if is_blue else Team.RED)))


@export
def live_add(text: memoryview) -> bool:
    """Take a world of a match that is being played, and say whether it is one. Tick 0's must come first."""
    global _live
    world = decode(text, World)
    if world is None:
        return False
    if _live is None:
        _live = LiveBoard(world)
    _live.add(world)
    return True


@export
def live_board() -> int:
    return 0 if _live is None else _answer(encode(_live.scenery))


@export
def live_backdrop() -> int:
    return 0 if _live is None else _answer(encode(backdrop(_live.scenery)))


@export
def live_scene(tick: I32, step: I32) -> int:
    """As `replay_scene`, for the latest world or the one before it."""
    if _live is None:
        return 0
    view = _live.previous if tick < _live.latest.frame.tick else _live.latest
    return _scene(_live.scenery, view, _live.latest.frame, step)


def _scene(scenery: Scenery, view: View, following: Frame, step: int) -> int:
    frame = view.frame
    drawn: list[tuple[int, int] | None] = [None for _ in range(2 * ANTS_PER_TEAM)]
    for ant, place in zip(frame.agents, places(frame, following, step), strict=True):
        drawn[ant_index(ant)] = place
    return _answer(encode(Scene(frame, scene(scenery, frame, following, step), drawn, view.sight)))


def _without_bom(text: memoryview) -> memoryview:
    return text[len(BOM) :] if bytes(text[: len(BOM)]) == BOM else text


def _answer(text: bytes) -> int:
    """The region that holds this text. It is made here because an export that returns bytes cannot return 0."""
    _outbox.clear()
    _outbox.extend(text)
    return address_of(_outbox) << 32 | len(_outbox)


def _show(file: ReplayFile[Raw], moves: bytes) -> bool:
    global _loaded, _error
    problem = file.problem()
    if problem is not None:
        return _refuse(problem)
    loaded = LoadedReplay(file, moves)
    verification = loaded.verification()
    _loaded, _error = loaded, "; ".join(verification.differences)
    return verification.ok


def _refuse(reason: str) -> bool:
    global _loaded, _error
    _loaded, _error = None, reason
    return False


def _why_unreadable(text: memoryview) -> str:
    if decode(text, Raw) is None:
        return "not a replay: it is not JSON, or it is cut short"
    outline = decode(text, Outline)
    if outline is None or outline.version is None:
        return "not a replay: it has no `version` number"
    if outline.version != REPLAY_VERSION:
        return unknown_version(outline.version)
    keys = [
        ("map", outline.map),
        ("seed", outline.seed),
        ("timestep_ms", outline.timestep_ms),
        ("participants", outline.participants),
        ("ticks", outline.ticks),
        ("result", outline.result),
    ]
    for key, value in keys:
        if value is None:
            return f"not a replay: it has no `{key}`"
    return "not a replay: a value is missing or of the wrong type, and `foray verify` will say which"
