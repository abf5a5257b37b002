"""JaxMARL's speed on the work that `learning` measures. Run it as a script, from an environment that has jaxmarl."""

import time

import jax
import jaxmarl

GAMES, STEPS, ROUNDS = 1024, 200, 5


def steps_a_second(name: str) -> float:
    """The whole rollout is one compiled scan, and its actions are drawn beforehand."""
    env, key = jaxmarl.make(name), jax.random.PRNGKey(0)
    moves = env.action_space(env.agents[0]).n
    actions = {
        agent: jax.random.randint(jax.random.fold_in(key, index), (STEPS, GAMES), 0, moves)
        for index, agent in enumerate(env.agents)
    }
    keys = jax.random.split(key, (STEPS, GAMES))

    def step(carried, given):
        # The observation is carried so that it is not optimised away.
        observation, state, *_ = jax.vmap(env.step)(given[0], carried[1], given[1])
        return (observation, state), None

    rollout = jax.jit(lambda start, given: jax.lax.scan(step, start, given)[0])
    start, times = jax.vmap(env.reset)(keys[0]), []
    for _ in range(1 + ROUNDS):
        began = time.perf_counter()
        jax.block_until_ready(rollout(start, (keys, actions)))
        times.append(time.perf_counter() - began)
    return GAMES * STEPS / min(times[1:])


if __name__ == "__main__":
    for game in ("coin_game", "overcooked"):
        print(f"{game}: {steps_a_second(game):,.0f} steps a second")
