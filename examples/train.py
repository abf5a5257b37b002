"""Trains a network to play Foray, and enters it in a tournament. It needs the extra `train`.

    python examples/train.py --out training

The network first imitates queen, and then improves by PPO. docs/training.md explains each stage.
"""

import argparse
import copy
import subprocess
import sys
import time
from pathlib import Path

# These come first, since they say what to install if the extra is missing.
from foray.env import TeamVectorEnv
from foray.env.sb3 import SB3VecEnv

# isort: split
import numpy as np
import torch
from matplotlib.figure import Figure
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import nn

TEACHER = "queen"
OPPONENTS = ["border-soldier", "fuel-probe", "queen"]
YARDSTICKS = ["border-soldier", "queen"]
ANTS, MOVES, INPUTS, HIDDEN = 3, 5, 209, 128
SLOTS, EPISODE_TICKS, BATCH = 128, 500, 512
ROUND_TICKS, LESSONS_PER_ROUND, ROUNDS_REMEMBERED = 32, 32, 64
CHECKS_PER_STAGE, TOURNAMENT_TICKS = 5, 2000
# Slot i first plays the maze of `seed + i`, so these keep the sets of mazes apart.
IMITATION_SEED, PPO_SEED, CHECKING_SEED = 0, 1_000_000, 2_000_000
TOURNAMENT_SEED = 3_000_000


def dense(inputs, outputs):
    return nn.Sequential(
        nn.Linear(inputs, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, outputs)
    )


def drawn_moves(network, centred, masks, random):
    """The network scores five moves for each ant, from that ant's row alone. So all three share what one learns.

    Each move is drawn by its chance. An ant that always took its best could be caught in a dance that never ends.
    """
    with torch.no_grad():
        scores = network(torch.from_numpy(centred)).numpy()
    return np.where(masks.reshape(scores.shape), scores + random.gumbel(size=scores.shape), -np.inf).argmax(-1)


class Progress:
    """Checks the network on mazes that it never trains on, prints and draws the results, and keeps the best."""

    def __init__(self, network, mazes, picture):
        self.network, self.picture = network, picture
        self.envs = {
            name: TeamVectorEnv(mazes, name, observe="centred", max_ticks=EPISODE_TICKS) for name in YARDSTICKS
        }
        self.began, self.points = time.monotonic(), []
        self.best_merit, self.best_weights = -np.inf, None

    def check(self, stage, steps):
        wins, leads = np.transpose([self.play(env) for env in self.envs.values()])
        self.points.append((stage, steps, wins, leads))
        results = zip(YARDSTICKS, wins, leads, strict=True)
        text = ", ".join(f"{won:4.0%} won against {name} ({lead:+5.1f})" for name, won, lead in results)
        print(f"{time.monotonic() - self.began:4.0f} s  {stage:9} {steps:9,} steps: {text}", flush=True)
        if (merit := wins.sum() + leads.sum() / 100) > self.best_merit:
            self.best_merit, self.best_weights = merit, copy.deepcopy(self.network.state_dict())
        self.draw()

    def play(self, env):
        """The share of one episode in each slot that the network wins, and its mean lead."""
        centred, _ = env.reset(seed=CHECKING_SEED)
        random = np.random.default_rng(0)
        leads, is_playing = np.zeros(env.num_envs), np.ones(env.num_envs, bool)
        while is_playing.any():
            moves = drawn_moves(self.network, centred, env.action_masks(), random)
            centred, rewards, terminated, truncated, _ = env.step(moves)
            leads += rewards * is_playing
            is_playing &= ~(terminated | truncated)
        return (leads > 0).mean(), leads.mean()

    def draw(self):
        stages, steps, wins, leads = map(np.array, zip(*self.points, strict=True))
        figure = Figure((10, 4), layout="constrained")
        for axes, values, title in zip(
            figure.subplots(1, 2), (100 * wins, leads), ("Won, %", "Mean lead"), strict=True
        ):
            axes.plot(steps / 1000, values, marker="o", label=[f"against {name}" for name in YARDSTICKS])
            if "PPO" in stages:
                axes.axvspan(steps[stages != "PPO"][-1] / 1000, steps[-1] / 1000, color="0.92", label="PPO")
            axes.set(title=title, xlabel="thousands of steps")
            axes.grid(alpha=0.4)
        axes.legend()
        figure.savefig(self.picture)


def imitate(network, steps, progress):
    """The network plays, and learns what the teacher would have done. So it also learns to mend its own mistakes."""
    options = {"observe": "centred", "max_ticks": EPISODE_TICKS, "autoreset_mode": "same_step"}
    env = TeamVectorEnv(SLOTS, OPPONENTS, seed=IMITATION_SEED, **options)
    random, rounds = np.random.default_rng(0), max(CHECKS_PER_STAGE, steps // (SLOTS * ROUND_TICKS))
    optimiser = torch.optim.Adam(network.parameters(), 2e-3)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, rounds)
    room, taken = min(rounds, ROUNDS_REMEMBERED) * ROUND_TICKS * SLOTS, 0
    # Half precision holds the centred observation exactly.
    seen, allowed = torch.zeros(room, ANTS, INPUTS, dtype=torch.half), torch.zeros(room, ANTS, MOVES, dtype=torch.bool)
    advised = torch.zeros(room, ANTS, dtype=torch.long)
    centred, _ = env.reset()
    for done in range(1, rounds + 1):
        for _ in range(ROUND_TICKS):
            masks, advice, rows = env.action_masks(), env.ask(TEACHER), slice(taken % room, taken % room + SLOTS)
            seen[rows], advised[rows] = torch.from_numpy(centred), torch.from_numpy(advice)
            allowed[rows] = torch.from_numpy(masks).view(SLOTS, ANTS, MOVES)
            taken += SLOTS
            # The teacher leads at first, and has let go a third of the way through.
            is_led = random.random((SLOTS, 1)) > 3 * done / rounds
            centred, *_ = env.step(np.where(is_led, advice, drawn_moves(network, centred, masks, random)))
        for rows in torch.randint(min(taken, room), (LESSONS_PER_ROUND, BATCH)):
            scores = network(seen[rows].float()).masked_fill(~allowed[rows], -torch.inf)
            optimiser.zero_grad()
            nn.functional.cross_entropy(scores.flatten(0, 1), advised[rows].flatten()).backward()
            optimiser.step()
        schedule.step()
        if done * CHECKS_PER_STAGE % rounds < CHECKS_PER_STAGE:
            progress.check("imitation", taken)
    return taken


class ActorAndCritic(nn.Module):
    """The part of a Stable-Baselines3 policy that lies between the observation and its two heads."""

    latent_dim_pi, latent_dim_vf = ANTS * MOVES, ANTS

    def __init__(self):
        super().__init__()
        self.actor, self.critic = dense(INPUTS, MOVES), dense(INPUTS, 1)

    def forward(self, centred):
        return self.forward_actor(centred), self.forward_critic(centred)

    def forward_actor(self, centred):
        return self.actor(centred.view(-1, ANTS, INPUTS)).flatten(1)

    def forward_critic(self, centred):
        return self.critic(centred.view(-1, ANTS, INPUTS)).flatten(1)


class AntPolicy(MaskableActorCriticPolicy):
    def _build_mlp_extractor(self):
        self.mlp_extractor = ActorAndCritic()

    def _build(self, lr_schedule):
        super()._build(lr_schedule)
        self.action_net = nn.Identity()  # The actor gives the scores itself.


def improve(network, steps, progress, steps_before):
    """PPO starts from the imitation. A new critic's advice would undo that, so the critic first learns alone."""
    env = SB3VecEnv(SLOTS, OPPONENTS, observe="centred", max_ticks=EPISODE_TICKS)
    settings = {"n_steps": 64, "batch_size": 2 * BATCH, "n_epochs": 2, "learning_rate": 3e-4, "gamma": 0.985}
    model = MaskablePPO(AntPolicy, env, seed=PPO_SEED, gae_lambda=0.9, max_grad_norm=2, device="cpu", **settings)
    actor = model.policy.mlp_extractor.actor
    actor.load_state_dict(network.state_dict())
    actor.requires_grad_(False)
    model.learn(steps // 10)
    actor.requires_grad_(True)
    for done in range(1, CHECKS_PER_STAGE + 1):
        model.learn(max(1, steps * done // CHECKS_PER_STAGE - model.num_timesteps), reset_num_timesteps=False)
        network.load_state_dict(actor.state_dict())
        progress.check("PPO", steps_before + model.num_timesteps)


def foray(*arguments):
    print("\n$ foray", *arguments, flush=True)
    subprocess.run([sys.executable, "-m", "foray", *map(str, arguments)], check=True)


def enter(network, folder, mazes):
    """The input's name tells `foray build` which observation the network takes."""
    graph, entry = folder / "policy.onnx", folder / "policy.wasm"
    example = (torch.zeros(1, ANTS, INPUTS),)
    torch.onnx.export(network.eval(), example, graph, input_names=["centred"], external_data=False, verbose=False)
    foray("build", graph, "-o", entry, "--sample")
    options = "--gauntlet", "policy", "--mazes", mazes, "--max-ticks", TOURNAMENT_TICKS, "--out", folder / "league"
    foray("tournament", entry, *YARDSTICKS, *options, "--seed", TOURNAMENT_SEED)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, default=Path("training"), help="the folder for all that it writes")
    parser.add_argument("--imitation-steps", type=int, default=200_000)
    parser.add_argument("--ppo-steps", type=int, default=500_000)
    parser.add_argument("--mazes", type=int, default=32, help="the mazes of each check, and of the tournament")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    # A network this small gains little from more threads, and loses much if they have to share a core.
    torch.set_num_threads(1)
    torch.manual_seed(0)

    network = dense(INPUTS, MOVES)
    progress = Progress(network, options.mazes, options.out / "curve.png")
    progress.check("untrained", 0)
    steps = imitate(network, options.imitation_steps, progress)
    improve(network, options.ppo_steps, progress, steps)
    network.load_state_dict(progress.best_weights)
    torch.save(network.state_dict(), options.out / "policy.pt")
    enter(network, options.out, options.mazes)


if __name__ == "__main__":
    main()
