"""Going over a replay on the compiled engine: its result, its events, its worlds and its positions."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import msgspec

from foray.artifacts.native import compiled
from foray.errors import ForayError
from foray.formats.compiled.verification import Verification, check_claims
from foray.formats.replay import Replay
from foray.game.action import Action
from foray.game.basics import Team
from foray.game.layout import Layout
from foray.game.outcome import Ending, Event
from foray.game.playback import Playback
from foray.typed.json import encode

if TYPE_CHECKING:
    from foray.game.world import World

# Garbage is collected, and Ctrl-C is seen, between calls.
TICKS_PER_CALL = 4096
TILES_SHOWN_PER_CALL = 1 << 16


def verify(replay: Replay) -> Verification:
    """Play a replay's moves again, and compare all that it claims with what they give.

    Moves cannot show a forfeit or fuel. `unproved` lists the claims that were taken on trust for that reason.

    >>> verification = foray.verify(foray.play("greedy-raider", "random").replay)
    >>> verification.ok, [claim.value for claim in verification.unproved]
    (True, ['fuel'])
    """
    played = _played(replay, replay.ticks).finish(replay.result.ended, replay.result.winner)
    return check_claims(played, replay.result, replay.judgement)


def events(replay: Replay) -> Iterator[Event]:
    """Every bank, tag, jelly and recall in a replay, in order.

    >>> replay = foray.play("greedy-raider", "random").replay
    >>> sum(event.amount for event in foray.events(replay) if event.kind == "bank" and event.team == "red")
    20
    """
    playback = _playback(replay)
    for moves in replay.stretches(TICKS_PER_CALL):
        yield from playback.play_for_events(moves)


def world_lines(replay: Replay) -> Iterator[bytes]:
    """The exact bytes that Red and then Blue were shown before each tick, a line each, some ticks at a time."""
    playback, plan = _playback(replay), replay.setup.map.plan
    for moves in replay.stretches(TILES_SHOWN_PER_CALL // (plan.width * plan.height)):
        yield playback.play_for_worlds(moves)


def world_at(replay: Replay, tick: int, team: Team) -> "World":
    """A team's view once `tick` ticks have been played."""
    from foray.game.world import World

    if not 0 <= tick <= replay.ticks:
        raise ForayError(f"there is no tick {tick}: the replay runs from 0 to {replay.ticks}")
    world = msgspec.json.decode(_played(replay, tick).world(team), type=World)
    if world.tick != tick:
        raise ForayError(f"there is no tick {tick}: the match is over at tick {world.tick}")
    return world


def _playback(replay: Replay) -> Playback:
    setup, plan = replay.setup, replay.setup.map.plan
    layout, recipe = (plan, None) if isinstance(plan, Layout) else (None, plan)
    return compiled(Playback)(layout, setup.rules, setup.simulation, setup.signed_rng_seed, recipe)


def _played(replay: Replay, ticks: int) -> Playback:
    playback = _playback(replay)
    for moves in replay.stretches(TICKS_PER_CALL, ticks):
        playback.play(moves)
    return playback


def turns(replay: Replay, team: Team) -> Iterator[tuple[bytes, Action | None]]:
    """Each world that a team's bot was sent, with its answer. The answer is None for a tick that ended in a forfeit."""
    place = list(Team).index(team)
    worlds = (world for lines in world_lines(replay) for world in lines.splitlines()[place :: len(Team)])
    for world, actions in zip(worlds, replay.actions(), strict=False):
        yield world, actions[place]
    if replay.result.ended is Ending.FORFEIT:
        yield encode(world_at(replay, replay.ticks, team)), None
