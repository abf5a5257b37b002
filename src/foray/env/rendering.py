"""An episode as text or as a picture."""

import numpy as np

from foray.env.arrays import Array
from foray.env.episode import Episode
from foray.errors import ForayError
from foray.game.packed_moves import LETTERS_PER_TICK
from foray.game.picture import draw_picture
from foray.game.playback import Playback
from foray.viewer.compiled.frames import frame_of, scenery_of
from foray.viewer.painter import Painter

RENDER_MODES = ["ansi", "rgb_array"]
RENDER_FPS = 30


def check_render_mode(mode: object) -> None:
    if mode is not None and not (isinstance(mode, str) and mode in RENDER_MODES):
        raise ForayError(f"render_mode must be 'ansi', 'rgb_array' or None, not {mode!r}")


class Renderer:
    """Follows one match on CPython, only when asked, so that stepping pays nothing for it. It sees through fog."""

    def __init__(self, mode: str) -> None:
        self._mode = mode
        self._rng_seed: int | None = None
        self._moves = b""
        self._painter: Painter | None = None

    def render(self, episode: Episode) -> str | Array:
        self._catch_up(episode)
        state = self._playback.state
        if self._mode == "ansi":
            return f"tick {state.tick}, red {state.red.score}, blue {state.blue.score}\n{draw_picture(state)}\n"
        self._painter = self._painter or Painter(scenery_of(state))
        return np.array(self._painter.picture(frame_of(state)))

    def _catch_up(self, episode: Episode) -> None:
        setup, moves = episode.setup, episode.moves()
        if setup.rng_seed != self._rng_seed or not moves.startswith(self._moves):
            self._playback = Playback(setup.layout, setup.rules, setup.simulation)
            self._painter = None
        self._playback.play(memoryview(moves)[self._playback.state.tick * LETTERS_PER_TICK :])
        self._rng_seed, self._moves = setup.rng_seed, moves
