"""The environments with the real Stable-Baselines3, sb3-contrib and SuperSuit."""

import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import supersuit
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor, VecNormalize

from foray import ForayError
from foray.env import TeamEnv, VectorEnv, parallel_env
from foray.env.sb3 import SB3VecEnv

ROOT = Path(__file__).parents[2]
BRIEF = {"n_steps": 16, "batch_size": 16, "n_epochs": 1}
USUAL = ("observation", "features", "action_mask")

torch.set_num_threads(1)


def test_the_manuals_samples_run():
    samples = re.findall(r"```python needs-train\n(.*?)```", (ROOT / "docs" / "training.md").read_text("utf-8"), re.S)
    assert 'PPO("MultiInputPolicy", gymnasium.make("Foray-v0"))' in samples[0]
    names = {}
    for sample in samples:
        exec(sample, names)


@pytest.mark.filterwarnings("ignore:.*unconventional shape", "ignore:.*image")
@pytest.mark.parametrize("observe", [USUAL, "flat", "centred"])
def test_their_checker(observe):
    check_env(TeamEnv(observe=observe, max_ticks=20))


@pytest.mark.parametrize("observe", [USUAL, "flat"])
def test_the_vector_environment_gives_what_their_own_does(observe):
    options = {"opponent": ["random", "greedy-raider"], "team": "blue", "observe": observe, "max_ticks": 120}
    ours, theirs = SB3VecEnv(3, **options), VecMonitor(DummyVecEnv([lambda: TeamEnv(**options)] * 3))
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    ours.seed(5)
    theirs.seed(5)
    np.testing.assert_equal(ours.reset(), dict(seen) if isinstance(seen := theirs.reset(), dict) else seen)
    ended = 0
    for _ in range(250):
        np.testing.assert_equal(ours.env_method("action_masks"), theirs.env_method("action_masks"))
        actions = np.array(ours.env_method("ask", "fuel-probe"))
        (*arrays, infos), (*expected, expected_infos) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(arrays, expected)
        for index in np.flatnonzero(arrays[2]):
            info, expected_info, ended = infos[index], expected_infos[index], ended + 1
            for key in ("terminal_observation", "TimeLimit.truncated", "result"):
                np.testing.assert_equal(info[key], expected_info[key])
            assert info["episode"] == {key: expected_info["episode"][key] for key in "rl"}
            assert info["is_success"] == (info["episode"]["r"] > 0)
            assert ours.env_method("result", indices=int(index)) == [info["result"]]
    assert ended >= 6
    with pytest.raises(ForayError, match="autoreset_mode"):
        SB3VecEnv(1, autoreset_mode="next_step")


@pytest.mark.filterwarnings("ignore:Evaluation environment is not wrapped")
@pytest.mark.parametrize(
    "make",
    [
        lambda: gymnasium.make("Foray-v0", max_ticks=10),
        lambda: make_vec_env("Foray-v0", 2, env_kwargs={"max_ticks": 10}),
        lambda: SB3VecEnv(2, max_ticks=10, threads=2),
        lambda: VecNormalize(SB3VecEnv(2, max_ticks=10), norm_obs_keys=["features"]),
    ],
)
def test_maskable_ppo_finds_the_masks(make, tmp_path):
    model = MaskablePPO("MultiInputPolicy", make(), seed=0, **BRIEF).learn(32)
    steps = model.rollout_buffer
    masks = steps.observations["action_mask"].reshape(-1, 5)
    assert not masks.all() and masks[np.arange(len(masks)), steps.actions.astype(int).ravel()].all()
    assert {episode["l"] for episode in model.ep_info_buffer} == {10}
    model.save(tmp_path / "model")
    assert evaluate_policy(MaskablePPO.load(tmp_path / "model"), make(), 2, return_episode_rewards=True)[1] == [10, 10]


@pytest.mark.parametrize(("observe", "policy"), [(USUAL, "MultiInputPolicy"), ("flat", "MlpPolicy")])
def test_supersuit(observe, policy):
    env = parallel_env(observe=observe, max_ticks=10, fog=True)
    env = supersuit.frame_stack_v2(env, 2) if observe == "flat" else env
    env = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 2, base_class="stable_baselines3")
    seen = env.reset()
    boards = seen if observe == "flat" else seen["observation"]
    assert len(boards) == 12 and not np.array_equal(boards[0], boards[6])
    model = PPO(policy, VecMonitor(env), **BRIEF).learn(12 * 16)
    assert [episode["l"] for episode in model.ep_info_buffer] == [10] * 12


@pytest.mark.filterwarnings("ignore:The given NumPy array is not writable")
def test_a_tensor_on_an_observation_keeps_it_from_changing():
    env = VectorEnv(2, seed=0)
    tensor = torch.from_numpy(env.reset()[0]["features"])[1]
    before = tensor.clone()
    for _ in range(5):
        env.step(np.full((2, 6), 2))
    assert torch.equal(tensor, before)
