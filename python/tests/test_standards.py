"""PettingZoo's and Gymnasium's own checks."""

import bitstep
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from pettingzoo.test import parallel_api_test, parallel_seed_test

pytestmark = pytest.mark.filterwarnings("error")


def test_pettingzoo_accepts_the_default_and_a_short_match(game, config):
    parallel_api_test(bitstep.parallel_env(game), num_cycles=200)
    parallel_api_test(bitstep.parallel_env(game, config), num_cycles=1000)
    parallel_seed_test(lambda: bitstep.parallel_env(game), num_cycles=200)


@pytest.mark.parametrize("seat", [0, 1])
def test_gymnasium_accepts_either_seat(game, seat):
    check_env(gymnasium.make(f"bitstep/{game.capitalize()}-v1", seat=seat).unwrapped)


@pytest.mark.parametrize("opponent", ["ai", None])
def test_a_vector_env_keeps_to_its_spaces(game, config, opponent):
    env = bitstep.vector_env(game, 3, opponent, config)
    observations, _ = env.reset(seed=1)
    for _ in range(30):
        assert observations in env.observation_space
        observations, rewards, *_ = env.step(env.action_space.sample())
    assert rewards.shape == observations.shape[:-1] == env.action_space.shape[:-1]


def test_gymnasiums_wrappers_count_episodes_rightly():
    env = RecordEpisodeStatistics(bitstep.vector_env("hockey", 2, config={"max_frames": 5}))
    env.reset(seed=1)
    infos = [env.step(env.action_space.sample())[4] for _ in range(17)]
    ends = {step: info["episode"]["l"].tolist() for step, info in enumerate(infos) if info}
    assert ends == {4: [5, 5], 10: [5, 5], 16: [5, 5]}


def test_gymnasium_stacks_the_infos_of_a_win_and_a_draw_and_of_any_seed():
    def make(opponent):
        return lambda: bitstep.gym_env("hockey", opponent, {"max_frames": 600}, frames_per_step=600)

    env = SyncVectorEnv([make("ai"), make("idle")])
    env.reset(seed=[1, 2**64 - 1])
    infos = env.step(np.array([[1, -1], [1, -1]]))[4]
    assert infos["seed"].tolist() == [1, 2**64 - 1]
    assert infos["winner"].tolist() == [1, -1]
