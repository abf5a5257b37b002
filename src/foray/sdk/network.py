"""A trained network, for a compiled bot to call on a world or on a position of its search."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from foray.game.action import Action
from foray.game.basics import Dir, Team
from foray.game.observation.moves import MOVE_COUNT
from foray.game.rules import Rules
from foray.sdk.inference.functions import exp
from foray.sdk.inference.loaded_plan import LoadedPlan
from foray.sdk.inference.plan import Plan
from foray.sdk.model import DEFAULT_MAX_TICKS, DEFAULT_RULES
from foray.sdk.observation import Observation, Position, moves_of
from foray.typed.vectors import spread

ROUNDING = 1e-5


@dataclass(frozen=True, slots=True)
class Answer:
    """What a network made of one position. Its moves are those of the real board, for Blue too."""

    _plan: Plan
    _outputs: list[list[float]]
    _mask: bytes
    _team: Team

    def output(self, name: str) -> list[float]:
        """The numbers of one of the graph's outputs, row by row, just as the network gave them."""
        for port, numbers in zip(self._plan.outputs, self._outputs, strict=True):
            if port.name == name:
                return numbers
        raise ValueError(f"the network's outputs are {', '.join([port.name for port in self._plan.outputs])}")

    def best(self) -> Action:
        """For each ant, the move with the highest score of those that it can make. Of equals, the first."""
        moves = moves_of(self._team)
        return Action(moves[self._best(0)], moves[self._best(1)], moves[self._best(2)])

    def chances(self, ant: int) -> dict[Dir, float]:
        """The chance of each move that an ant can make."""
        moves, weights = moves_of(self._team), self._weights(ant)
        total = sum(weights)
        return {moves[move]: weights[move] / total for move in range(MOVE_COUNT) if self._allows(ant, move)}

    def sample(self, random: Callable[[], float]) -> Action:
        """Draw each ant's move by its chance. `random` gives numbers from 0 up to 1, as `random.random` does."""
        moves = moves_of(self._team)
        return Action(moves[self._drawn(0, random())], moves[self._drawn(1, random())], moves[self._drawn(2, random())])

    def _scores(self, ant: int) -> list[float]:
        if self._plan.scores < 0:
            raise ValueError("no output of the network has five scores for each of three ants")
        if not 0 <= ant < 3:
            raise IndexError("the ants are 0, 1 and 2")
        return self._outputs[self._plan.scores][ant * MOVE_COUNT : (ant + 1) * MOVE_COUNT]

    def _allows(self, ant: int, move: int) -> bool:
        return self._mask[ant * MOVE_COUNT + move] != 0

    def _best(self, ant: int) -> int:
        """If no score is a number above minus infinity, the ant stops."""
        best, highest = MOVE_COUNT - 1, -inf
        for move, score in enumerate(self._scores(ant)):
            if score > highest and self._allows(ant, move):
                best, highest = move, score
        return best

    def _weights(self, ant: int) -> list[float]:
        """Numbers in proportion to the chances. The scores are taken as logits, unless they are chances already."""
        scores, best = self._scores(ant), self._best(ant)
        are_chances = min(scores) >= 0 and abs(sum(scores) - 1) < ROUNDING and scores[best] > 0
        weights = [0.0] * MOVE_COUNT
        for move, score in enumerate(scores):
            if move == best or (score == scores[best] > -inf and self._allows(ant, move)):
                weights[move] = 1.0
            elif score > -inf and self._allows(ant, move):
                below = spread(score - scores[best])
                weights[move] = score / scores[best] if are_chances else exp(below, below).first_lane()
        return weights

    def _drawn(self, ant: int, chance: float) -> int:
        weights = self._weights(ant)
        left = chance * sum(weights)
        for move, weight in enumerate(weights):
            left -= weight
            if left < 0:
                return move
        return self._best(ant)


class Network:
    """A network, from the bytes of the file that `foray build policy.onnx -o policy.net` writes. Make it only once.

    A world does not show the rules or the time limit, so pass those if the match changes them.
    """

    def __init__(self, file: bytes, rules: Rules = DEFAULT_RULES, max_ticks: int = DEFAULT_MAX_TICKS) -> None:
        self._loaded = LoadedPlan(file)
        self._observation = Observation(rules, max_ticks)

    def run(self, position: Position, team: Team | None = None) -> Answer:
        """Show the network a world or a model. `team` may name the other team of a model."""
        loaded, observation, board = self._loaded, self._observation, position.board
        plan = loaded.plan
        if plan.width and (plan.width, plan.height) != (board.width, board.height):
            raise ValueError(
                f"the network is for mazes of {plan.width} by {plan.height} tiles, "
                f"and this one is {board.width} by {board.height}"
            )
        observation.update(position, team)
        for port in plan.inputs:
            loaded.give(port, observation.array(port.name))
        loaded.run()
        outputs = [loaded.take(port) for port in plan.outputs]
        return Answer(plan, outputs, bytes(observation.array("action_mask")), observation.team)
