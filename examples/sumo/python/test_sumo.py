"""Sumo's module works with all of the package `bitstep`."""

import pickle

import bitstep
import gymnasium
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test
from sumo_rules import sumo


def test_the_standard_checks_pass():
    parallel_api_test(bitstep.parallel_env(sumo))
    check_env(gymnasium.make(bitstep.register(sumo)).unwrapped)


def test_a_match_in_progress_is_pickled():
    env = bitstep.gym_env(sumo, frames_per_step=20)
    env.reset(seed=1)
    env.step([0, 1])
    other = pickle.loads(pickle.dumps(env))
    assert (other.step([1, 0])[0] == env.step([1, 0])[0]).all()


def test_running_backwards_loses_in_either_seat(tmp_path):
    for seat in range(2):
        env = bitstep.gym_env(sumo, "idle", {"bouts_to_win": 1}, seat=seat)
        observation, info = env.reset(seed=1)
        assert observation[0] == -0.5
        while not info:
            _, reward, _, _, info = env.step([-1, 0])
        assert (reward, info["winner"]) == (-1, 1 - seat)

        env.save_replay(tmp_path / "bout.bsr")
        assert bitstep.read_replay(tmp_path / "bout.bsr", sumo)["checksum"][-1] == info["checksum"]
