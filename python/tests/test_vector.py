"""Vector envs: threads, seeds, resets and snapshots."""

import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import bitstep
import numpy as np
import pytest
from numpy.testing import assert_array_equal


def play(env, steps, seed=1):
    """Plays random actions, and returns each step's outputs as bytes."""
    env.action_space.seed(seed)
    outputs = (env.step(env.action_space.sample())[:3] for _ in range(steps))
    return [np.concatenate([np.ravel(part) for part in output]).tobytes() for output in outputs]


@pytest.mark.parametrize("opponent", ["ai", None])
def test_results_are_the_same_on_any_number_of_threads(game, config, opponent):
    runs = []
    for threads in [1, 2, 5]:
        stride = 1 if game == "pursuit" else 10
        env = bitstep.vector_env(game, 70, opponent, config, threads, frames_per_step=stride)
        env.reset(seed=9)
        runs.append(play(env, 80))
        assert env.result(69)["seed"] != 9 + 69, "the first match should have ended"
    assert runs[0] == runs[1] == runs[2]


def test_each_env_plays_the_match_of_its_own_seed(game, config):
    many, one = bitstep.vector_env(game, 3, config=config), bitstep.gym_env(game, config=config)
    many.reset(seed=40)
    one.reset(seed=42)
    terminated = False
    while not terminated:
        actions = many.action_space.sample()
        observations, rewards, ends, _, _ = many.step(actions)
        observation, reward, terminated, _, _ = one.step(actions[2])
        assert_array_equal(observations[2], observation)
        assert (rewards[2], ends[2]) == (reward, terminated)
    assert many.result(2) == one.result()

    observations, rewards, ends, _, _ = many.step(actions)
    assert_array_equal(observations[2], one.reset()[0])
    assert (rewards[2], ends[2], many.result(2)) == (0, False, one.result())


@pytest.mark.parametrize("opponent", ["idle", None])
def test_no_call_changes_what_an_earlier_one_returned(opponent):
    env = bitstep.vector_env("hockey", 2, opponent)
    actions = np.ones(env.action_space.shape)
    arrays = [env.reset(seed=1)[0], *env.step(actions)[:4], *env.step(actions)[:4]]
    arrays += [env.restore(env.snapshot()), env.reset()[0]]
    assert not any(np.shares_memory(a, b) for a, b in combinations(arrays, 2))


def test_without_copies_the_arrays_are_reused_and_all_written_again():
    env = bitstep.vector_env("hockey", 2, copy=False)
    first, _ = env.reset(seed=1)
    observations, _, _, truncated, _ = env.step(np.ones((2, 2)))
    assert observations is first
    truncated[:] = True
    assert not env.step(np.ones((2, 2)))[3].any()


def test_a_mask_resets_only_its_envs():
    env = bitstep.vector_env("hockey", 2, frames_per_step=3)
    env.reset(seed=[5, 6])
    env.step(np.ones((2, 2)))
    env.reset(options={"reset_mask": np.array([False, True])})
    assert [env.result(index)["frames"] for index in range(2)] == [3, 0]


def test_unseeded_envs_differ():
    envs = [bitstep.vector_env("hockey", 2) for _ in range(2)]
    for env in envs:
        env.reset()
    assert len({env.result(index)["seed"] for env in envs for index in range(2)}) == 4


OPPONENTS = {
    "hockey": ["easy", "classic", "hard", "expert"],
    "doubles": ["easy", "medium", "hard", "expert"],
    "saucers": ["cruise", "formation", "expert"],
    "tanks": ["easy", "basic", "expert"],
    "pursuit": ["zones", "exact"],
}


def test_a_snapshot_brings_back_every_ai_too(game, config):
    for name in OPPONENTS[game]:
        env = bitstep.vector_env(game, 2, f"ai:{name}", config)
        env.reset(seed=1)
        play(env, 25)
        snapshot = env.snapshot()
        first = play(env, 150)
        for _ in range(2):
            env.restore(snapshot)
            assert play(env, 150) == first, name


def test_one_match_can_be_searched_in_many_envs():
    match = bitstep.gym_env("hockey")
    match.reset(seed=1)
    for _ in range(100):
        seen, *_ = match.step(match.action_space.sample())
    search = bitstep.vector_env("hockey", 8)
    assert_array_equal(search.restore(match.snapshot()), [seen] * 8)
    actions = search.action_space.sample()
    assert_array_equal(search.step(actions)[0][5], match.step(actions[5])[0])
    search.reset()
    assert len({search.result(index)["seed"] for index in range(8)}) == 8


def test_restoring_brings_a_parallel_envs_agents_back():
    env = bitstep.parallel_env("hockey", {"max_frames": 1})
    env.reset()
    start = env.snapshot()
    env.step(dict.fromkeys(env.agents, (0, 0)))
    end = env.snapshot()
    env.restore(start)
    assert env.agents == ["seat_0", "seat_1"]
    env.restore(end)
    assert env.agents == []


def test_other_threads_run_during_a_step():
    env = bitstep.vector_env("hockey", 64, "ai:easy", frames_per_step=200)
    env.reset(seed=1)
    actions = env.action_space.sample()
    order = []
    stepping = threading.Thread(target=lambda: (env.step(actions), order.append("stepped")))
    interval = sys.getswitchinterval()
    # Python then never preempts a thread, so this one runs only if the step releases the GIL.
    sys.setswitchinterval(1000)
    try:
        stepping.start()
        order.append("ran")
        stepping.join()
    finally:
        sys.setswitchinterval(interval)
    assert order == ["ran", "stepped"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the system cannot fork")
def test_a_forked_process_steps_without_the_threads():
    env = bitstep.vector_env("hockey", 100, threads=2)
    env.reset(seed=1)
    play(env, 1)
    child = os.fork()
    if child == 0:
        signal.alarm(20)
        play(env, 5)
        os._exit(env.result(99)["frames"])
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 6


def test_a_view_of_the_observations_can_be_the_actions():
    env = bitstep.vector_env("hockey", 1)
    observations, _ = env.reset(seed=1)
    env.step(observations[:, :2])
    assert env.result(0)["frames"] == 1


def test_threads_that_share_an_env_take_turns():
    env = bitstep.vector_env("hockey", 256)
    env.reset(seed=1)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(env.step, [env.action_space.sample()] * 200))
    assert env.result(0)["frames"] == 200
