"""A slot of a batch, in which one episode follows another. Each is rewarded."""

from dataclasses import dataclass

from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.copying import copied
from foray.game.fairness import out_of_reach
from foray.game.generator import MazeParameters, generate
from foray.game.layout import Layout
from foray.game.observation.floats import float32_bits
from foray.game.observation.moves import action_of, code_of
from foray.game.observation.planes import WORD
from foray.game.outcome import Ending
from foray.game.rules import Rules, Simulation
from foray.game.splitmix import SplitMix64, nth_word
from foray.game.state import State, start
from foray.game.tick import play_tick
from foray.typed import by_value, unsigned_shift_right, wrapping_shift_left
from foray.typed.foreign import store_word, view_at

ANTS = 2 * ANTS_PER_TEAM
REWARD_BYTES = 4 * ANTS


@dataclass(frozen=True, slots=True)
class EpisodeSettings:
    """What every episode is played on. With a `recipe` each has a new maze, and otherwise all have `layout`."""

    layout: Layout
    recipe: MazeParameters | None
    fixed_rng_seed: int | None
    rules: Rules
    simulation: Simulation
    result_only: bool


@by_value
@dataclass(frozen=True, slots=True)
class StepAddresses:
    """The addresses of one slot's actions, rewards and flags, and of the `episode` and `draw` that it reports."""

    actions: int
    rewards: int
    terminated: int
    truncated: int
    episode: int
    draw: int

    def later(self, slots: int) -> "StepAddresses":
        """The addresses of the slot that is so many further on in the arrays."""
        actions, rewards = self.actions + slots * ANTS, self.rewards + slots * REWARD_BYTES
        episode, draw = self.episode + slots * WORD, self.draw + slots * WORD
        return StepAddresses(actions, rewards, self.terminated + slots, self.truncated + slots, episode, draw)


class Slot:
    """Plays one match after another. `opening` is the state in which `settings.layout` starts. Call `restart` first."""

    def __init__(self, settings: EpisodeSettings, opening: State, step_at: StepAddresses) -> None:
        self.state = opening
        self.episode = 0
        """How many episodes it has begun."""
        self.step_at = step_at
        self.move_codes = bytearray()
        """Red's and Blue's code for each tick."""
        self.is_due = True
        """Whether the next step is to be a restart."""
        self.lead = self.reward = 0
        self.rng_seed = self.next_rng_seed = 0
        self.rng_seeds = SplitMix64(0)
        self.origin = (0, 0)
        """The two words from which this episode and all later ones follow."""
        self.draw = 0
        """A random number for the episode, which picks its opponent."""
        self.settings = settings
        self.opening = opening

    def reseed(self, rng_seed: int) -> None:
        self.next_rng_seed, self.rng_seeds = rng_seed, SplitMix64(rng_seed)

    def restart_from(self, origin: tuple[int, int]) -> None:
        self.next_rng_seed, self.rng_seeds.state = origin
        self.restart()

    def restart(self) -> None:
        self.origin = self.next_rng_seed, self.rng_seeds.state
        self.state = self._next_state()
        self.move_codes.clear()
        self.is_due, self.lead = False, 0
        # A maze takes the words of its seed's stream from the first on, so this one says nothing of any maze.
        self.episode, self.draw = self.episode + 1, unsigned_shift_right(nth_word(self.next_rng_seed, 0), 1)
        store_word(self.step_at.episode, self.episode)
        store_word(self.step_at.draw, self.draw)
        self._pay(0)
        self._flag(terminated=False, truncated=False)

    def step(self) -> None:
        # A forfeit ends a match before its tick.
        if self.state.result is None:
            moves = view_at(self.step_at.actions, ANTS)
            self.play(code_of(moves[0], moves[1], moves[2]), code_of(moves[3], moves[4], moves[5]))
        self.settle()

    def play(self, red: int, blue: int) -> None:
        self.move_codes.append(red)
        self.move_codes.append(blue)
        play_tick(self.state, action_of(red, Team.RED), action_of(blue, Team.BLUE))

    def settle(self) -> None:
        """Give the rewards and the flags for what has been played."""
        state = self.state
        lead, result = state.red.score - state.blue.score, state.result
        reward = 0 if self.settings.result_only else lead - self.lead
        self.lead = lead
        if result is not None:
            self.is_due = True
            self._flag(terminated=result.ended is not Ending.TIME_LIMIT, truncated=result.ended is Ending.TIME_LIMIT)
            if self.settings.result_only:
                reward = (result.winner is Team.RED) - (result.winner is Team.BLUE)
        if reward != self.reward:
            self._pay(reward)

    def _next_state(self) -> State:
        """A maze that a match would refuse is passed over."""
        settings = self.settings
        recipe, fixed_rng_seed = settings.recipe, settings.fixed_rng_seed
        while True:
            self.rng_seed = self.next_rng_seed if fixed_rng_seed is None else fixed_rng_seed
            self.next_rng_seed = self.rng_seeds.next_word()
            if recipe is None:
                return copied(self.opening)
            layout = generate(recipe, self.rng_seed)
            state = start(layout, settings.rules, settings.simulation)
            # A generated maze is mirrored and its fixtures are in place, so this is the only fault that it can have.
            if out_of_reach(layout, state.grid, Team.RED, layout.red_nest) is None:
                return state

    def _pay(self, reward: int) -> None:
        """Red's ants get the reward, and Blue's its negative."""
        self.reward = reward
        red, blue, rewards = float32_bits(reward), float32_bits(-reward), self.step_at.rewards
        store_word(rewards, red | wrapping_shift_left(red, 32))
        store_word(rewards + WORD, red | wrapping_shift_left(blue, 32))
        store_word(rewards + 2 * WORD, blue | wrapping_shift_left(blue, 32))

    def _flag(self, terminated: bool, truncated: bool) -> None:
        view_at(self.step_at.terminated, 1)[0] = int(terminated)
        view_at(self.step_at.truncated, 1)[0] = int(truncated)
