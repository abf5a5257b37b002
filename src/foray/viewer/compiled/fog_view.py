"""A frame as one team knows it under fog."""

from dataclasses import dataclass

from foray.game.basics import Team, Tile, steps_apart
from foray.game.fog import SIGHT, Readings, readings
from foray.game.state import State
from foray.viewer.compiled.frames import Frame


@dataclass(frozen=True, slots=True)
class Sight:
    tiles: list[Tile]
    """The tiles on which the team would see an enemy."""
    readings: list[Readings | None]
    """For each of a frame's ants, the team's readings of it if it is hidden."""


def sight_of(state: State, team: Team, rng_seed: int) -> Sight:
    offsets = range(-SIGHT, SIGHT + 1)
    near = [(dx, dy) for dx in offsets for dy in offsets if steps_apart((dx, dy), (0, 0)) <= SIGHT]
    eyes = [state.grid.tile(ant.cell) for ant in state.colony(team).ants]
    tiles = sorted({(x + dx, y + dy) for x, y in eyes for dx, dy in near if state.grid.contains((x + dx, y + dy))})
    return Sight(tiles, [None if ant.team is team else readings(state, ant, rng_seed) for ant in state.ants])


def as_seen(frame: Frame, team: Team, sight: Sight) -> Frame:
    """The frame without the hidden enemies, and without what happened to them out of sight."""
    agents = [ant for ant, hidden in zip(frame.agents, sight.readings, strict=True) if hidden is None]
    events = [event for event in frame.events if event.team is team or event.tile in sight.tiles]
    return Frame(
        frame.tick,
        agents,
        frame.seeds,
        frame.large_seeds,
        frame.drifting,
        frame.jelly,
        frame.score,
        frame.kills,
        frame.result,
        events,
    )
