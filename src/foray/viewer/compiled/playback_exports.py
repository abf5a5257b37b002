"""The main module of playback.wasm. JSON that an export returns is good until the next call."""

from dataclasses import dataclass

from foray.formats.compiled.record_facts import RecordFacts
from foray.formats.compiled.replay_file import REPLAY_VERSION, ReplayFile, unknown_version
from foray.game.basics import Team
from foray.game.packed_moves import LETTERS_PER_TICK, pack_ticks
from foray.typed import I32, export
from foray.typed.foreign import address_of
from foray.typed.json import Raw, decode, encode
from foray.viewer.compiled.fog_view import Sight, as_seen
from foray.viewer.compiled.frames import Frame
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
    """Where each of the frame's ants is drawn, if it is."""
    sight: Sight | None


_inbox = bytearray()
_outbox = bytearray()
_loaded: LoadedReplay | None = None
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
    frame, following = _loaded.frame, _loaded.following
    drawn: list[tuple[int, int] | None] = [*places(frame, following, step)]
    return _answer(encode(Scene(frame, scene(_loaded.scenery, frame, following, step), drawn, None)))


@export
def replay_team_scene(tick: I32, step: I32, is_blue: bool) -> int:
    """As `replay_scene`, drawing only the ants that one team would see under fog."""
    if _loaded is None:
        return 0
    _loaded.seek(tick)
    replay, team = _loaded.replay, Team.BLUE if is_blue else Team.RED
    sight = replay.sight(_loaded.frame.tick, team, _loaded.rng_seed)
    frame = as_seen(_loaded.frame, team, sight)
    following = as_seen(_loaded.following, team, replay.sight(_loaded.following.tick, team, _loaded.rng_seed))
    pixels = places(frame, following, step)
    drawn = [pixels.pop(0) if hidden is None else None for hidden in sight.readings]
    return _answer(encode(Scene(_loaded.frame, scene(_loaded.scenery, frame, following, step), drawn, sight)))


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
