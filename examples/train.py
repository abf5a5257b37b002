"""Learns to beat `random` with NumPy alone: actor-critic, with one small network shared by the three ants.

    python examples/train.py [--updates N] [--out FOLDER]

It writes curve.svg and policy.npz, then plays full matches against the real `random` on mazes that it has not seen.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from foray.env import Feature, Plane, PolicyController, VectorEnv, compare

GAMES, EPISODE_TICKS, ROLLOUT = 128, 500, 16
RADIUS, SCENT_STEPS, HIDDEN = 2, 48, 64
SIDE = 2 * RADIUS + 1
CENTRE = SIDE**2 // 2
BESIDE = [CENTRE - SIDE, CENTRE + SIDE, CENTRE + 1, CENTRE - 1]
DISCOUNT, TRACE, ENTROPY_BONUS, LEARNING_RATE = 0.98, 0.9, 0.01, 0.003

random = np.random.default_rng(0)


def scent(sources, floor):
    """Strongest on the sources, and one weaker for each step of the walk from them. The floor needs a rim of wall."""
    width, reached, strength = floor.shape[-1], sources.flatten(), np.zeros(floor.size, np.int8)
    inner, is_open = reached[width:-width], floor.ravel()[width:-width]
    for _ in range(SCENT_STEPS):
        strength += reached.view(np.int8)
        beside = reached[width - 1 : -width - 1] | reached[width + 1 : 1 - width]
        inner |= (beside | reached[: -2 * width] | reached[2 * width :]) & is_open
    return strength.reshape(floor.shape)


def inputs_of(planes, features):
    """A row for each ant: its load, and nearby floor, enemies, and the scents of home and of the seeds to take."""
    x, y, load = (features[..., feature] for feature in (Feature.X, Feature.Y, Feature.LOAD))
    layers = [planes[:, Plane.WALLS] == 0, planes[:, Plane.HOME], planes[:, Plane.ENEMIES]]
    layers.append(planes[:, Plane.SEEDS] | planes[:, Plane.LARGE_SEEDS])
    floor, home, enemies, seeds = np.pad(np.array(layers, bool), ((0, 0), (0, 0), (RADIUS, RADIUS), (RADIUS, RADIUS)))

    def around(layer):
        windows = sliding_window_view(layer, (SIDE, SIDE), axis=(1, 2))
        return windows[np.arange(len(planes))[:, None], y, x].reshape(load.size, -1)

    columns = [around(floor), around(enemies), load.reshape(-1, 1) > np.arange(6)]
    for sources in (seeds & ~home, home & floor):
        nearby = around(scent(sources, floor))
        here = nearby[:, [CENTRE]]
        columns += [nearby[:, BESIDE] > here, here > SCENT_STEPS - np.array([3, 8, SCENT_STEPS])]
    return np.hstack(columns, dtype=np.float32)


def pick(weights):
    """A move for each row, with chances in proportion to its weights."""
    totals = weights.cumsum(-1)
    return (totals <= totals[..., -1:] * random.random((*weights.shape[:-1], 1))).sum(-1)


class Network:
    """One hidden layer. The outputs are the five moves' logits, and then the value."""

    def __init__(self, inputs):
        first, second = random.normal(0, inputs**-0.5, (inputs, HIDDEN)), random.normal(0, 0.01, (HIDDEN, 6))
        self.weights = [np.float32(array) for array in (first, np.zeros(HIDDEN), second, np.zeros(6))]
        self.moments = [(np.zeros_like(array), np.zeros_like(array)) for array in self.weights]

    def __call__(self, inputs, masks):
        first, first_bias, second, second_bias = self.weights
        hidden = np.maximum(inputs @ first + first_bias, 0)
        outputs = hidden @ second + second_bias
        logits = np.where(masks, outputs[:, :5], -1e9)
        odds = np.exp(logits - logits.max(-1, keepdims=True))
        return odds / odds.sum(-1, keepdims=True), outputs[:, 5], hidden

    def learn(self, inputs, hidden, chances, moves, advantages, rate):
        """One step of Adam up the gradient of the policy's return and entropy, less the value's squared error."""
        surprise = -np.log(chances + 1e-9)
        entropy = chances * (surprise - (chances * surprise).sum(-1, keepdims=True))
        policy = (np.eye(5, dtype=np.float32)[moves] - chances) * (advantages / (advantages.std() + 0.05))[:, None]
        at_outputs = np.column_stack([policy + ENTROPY_BONUS * entropy, advantages]) / len(moves)
        at_hidden = at_outputs @ self.weights[2].T * (hidden > 0)
        gradients = inputs.T @ at_hidden, at_hidden.sum(0), hidden.T @ at_outputs, at_outputs.sum(0)
        for weights, (mean, square), gradient in zip(self.weights, self.moments, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weights += rate * mean / (np.sqrt(square) + 1e-6)

    def play(self, seen):
        """As a policy: from a team's observation to its three moves."""
        return pick(self(inputs_of(seen["observation"][None], seen["features"][None]), seen["action_mask"])[0])


def own_rewards(before, after):
    """The team's reward cannot say which ant earned it, so each is paid for its own: a fifth on picking up."""
    change = np.float32(after[..., Feature.LOAD] - before[..., Feature.LOAD])
    walked = abs(after[..., Feature.X] - before[..., Feature.X]) <= 1
    return np.where(walked & (change < 0), -0.8 * change, 0.2 * change).ravel()


def train(updates):
    """Red learns while Blue moves at random. Every episode has a new maze, so the curve is one of unseen mazes."""
    env = VectorEnv(GAMES, seed=1, max_ticks=EPISODE_TICKS)
    seen, _ = env.reset()
    inputs = inputs_of(seen["observation"][:, 0], seen["features"][:, :3])
    network, began = Network(inputs.shape[1]), time.perf_counter()
    curve, wins, over = [], [], np.zeros(GAMES, bool)
    for update in range(1, updates + 1):
        steps = []
        for _ in range(ROLLOUT):
            chances, values, hidden = network(inputs, seen["action_mask"][:, :3].reshape(-1, 5))
            moves = pick(chances)
            # The environment reuses its arrays, so what is needed after the step is copied.
            before, goes_on = seen["features"][:, :3].copy(), np.repeat(~over, 3)
            actions = np.hstack([moves.reshape(GAMES, 3), pick(seen["action_mask"][:, 3:])])
            seen, _, terminated, truncated, _ = env.step(actions)
            rewards = own_rewards(before, seen["features"][:, :3])
            steps.append((inputs, hidden, chances, moves, values, rewards, goes_on))
            inputs, over = inputs_of(seen["observation"][:, 0], seen["features"][:, :3]), terminated | truncated
            wins += [env.result(game).winner == "red" for game in np.flatnonzero(over)]

        later, advantage, advantages = network(inputs, True)[1], np.float32(0), []
        for *_, values, rewards, goes_on in reversed(steps):
            # A step that only restarts a game teaches nothing.
            advantage = (rewards + DISCOUNT * (later + TRACE * advantage) - values) * goes_on
            advantages.insert(0, advantage)
            later = values
        batch = [np.concatenate(column) for column in list(zip(*steps, strict=True))[:4]]
        network.learn(*batch, np.concatenate(advantages), LEARNING_RATE * (1.05 - update / updates))

        if len(wins) >= GAMES:
            curve.append((time.perf_counter() - began, np.mean(wins)))
            print(f"{curve[-1][0]:4.0f} s: won {curve[-1][1]:.0%} of {len(wins)} games", flush=True)
            wins = []
    return network, curve


def plot(curve):
    """The share of games won against the time taken, as SVG."""
    end = max((seconds for seconds, _ in curve), default=1)
    points = " ".join(f"{60 + 520 * seconds / end:.1f},{260 - 220 * won:.1f}" for seconds, won in curve)
    marks = [
        f'<path d="M60 {260 - 44 * fifth}h520" stroke="#ddd"/>'
        f'<text x="52" y="{264 - 44 * fifth}" text-anchor="end">{20 * fifth}%</text>'
        f'<text x="{60 + 104 * fifth}" y="282" text-anchor="middle">{end * fifth / 5:.0f} s</text>'
        for fifth in range(6)
    ]
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 620 300" font-family="sans-serif" font-size="13">'
        f'<rect width="620" height="300" fill="white"/>{"".join(marks)}'
        f'<text x="60" y="22">Games of {EPISODE_TICKS} ticks won against random moves, by training time</text>'
        f'<polyline points="{points}" fill="none" stroke="#c0392b" stroke-width="2"/></svg>\n'
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--updates", type=int, default=1500)
    parser.add_argument("--games", type=int, default=200, help="matches against random at the end")
    parser.add_argument("--out", type=Path, default=Path("training"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    network, curve = train(options.updates)
    (options.out / "curve.svg").write_text(plot(curve), encoding="utf-8")
    np.savez(options.out / "policy.npz", *network.weights)
    comparison = compare(PolicyController(network.play), "random", games=options.games, seed=2**40)
    print(f"Against random, in full matches on new mazes: {comparison.new.total}")


if __name__ == "__main__":
    main()
