"""Every mistake is a Python error that names it."""

import bitstep
import numpy as np
import pytest
from gymnasium.error import ResetNeeded


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"game": "chess"}, ValueError, "'chess'; there are: hockey, doubles"),
        ({"game": 3}, TypeError, "game must be"),
        ({"num_envs": 0}, ValueError, "num_envs is 0"),
        ({"num_envs": 10**12}, ValueError, "num_envs is 1000000000000"),
        ({"num_envs": 10**30}, ValueError, "num_envs is"),
        ({"num_envs": 2.5}, TypeError, "num_envs must be a whole number"),
        ({"threads": -1}, ValueError, "threads is -1"),
        ({"seat": 2}, ValueError, "seat is 2; it must be 0 to 1"),
        ({"frames_per_step": 0}, ValueError, "frames_per_step is 0"),
        ({"game": "pursuit", "frames_per_step": 2}, ValueError, "game of turns"),
        ({"opponent": "ai:genius"}, ValueError, "`genius`; it has: easy"),
        ({"opponent": "human"}, ValueError, 'opponent is "human"'),
        ({"opponent": 1}, TypeError, "opponent must be"),
        ({"config": "short.toml"}, TypeError, "config must be a dict"),
        ({"config": {"goals": 3}}, ValueError, "unknown field `goals`"),
        ({"config": {"goals_to_win": 0}}, ValueError, "`goals_to_win`: 0 is out of range"),
        ({"config": {"goals_to_win": 1.5}}, ValueError, "goals_to_win"),
        ({"config": {"puck": {"position": [0, np.nan]}}}, ValueError, r"position\[1\] is nan"),
        ({"config": {"table_width": 1j}}, TypeError, "config.table_width cannot be a complex"),
    ],
)
def test_a_bad_argument(changes, error, words):
    with pytest.raises(error, match=words):
        bitstep.vector_env(**{"game": "hockey", "num_envs": 2} | changes)


def test_arguments_as_people_write_them():
    config = {"max_frames": 2.0, "table_width": 1, "puck": {"position": np.zeros(2, np.float32)}}
    env = bitstep.vector_env(" Hockey", np.int64(1), "AI: Easy ", config)
    env.reset(seed=np.uint64(2**64 - 1))
    actions = [[[9, -9]], np.ones((4, 4))[:1, ::2]]
    assert [env.step(action)[2][0] for action in actions] == [False, True]


@pytest.mark.parametrize(
    ("game", "actions", "error", "words"),
    [
        ("hockey", np.zeros(4), ValueError, r"shape \(4,\); it must have \(2, 2\)"),
        ("hockey", [[0, 0], [0]], ValueError, r"must have the shape \(2, 2\)"),
        ("hockey", np.zeros((2, 2), complex), TypeError, "dtype complex128"),
        ("hockey", None, TypeError, "dtype object"),
        ("hockey", [[0, 0], [np.nan, 0]], ValueError, "number 0 of action 1 is NaN"),
        ("hockey", [[0, np.inf], [0, 0]], ValueError, "number 1 of action 0 is inf"),
        ("pursuit", np.zeros((2, 3)), TypeError, "float64; it must hold integers"),
        ("pursuit", [[0, 0, 3], [0, 2, 0]], ValueError, "action 1 is 2; it must be 0 to 1"),
        ("pursuit", [[0, 0, -1], [0, 0, 0]], ValueError, "is -1; it must be 0 to 3"),
    ],
)
def test_a_bad_action_changes_nothing(game, actions, error, words):
    env = bitstep.vector_env(game, 2)
    env.reset(seed=1)
    with pytest.raises(error, match=words):
        env.step(actions)
    assert env.result(0)["frames"] == 0


def test_calls_out_of_order(tmp_path):
    env = bitstep.gym_env("hockey", config={"max_frames": 1})
    for call in [lambda: env.step([0, 0]), env.snapshot, lambda: env.save_replay(tmp_path / "x")]:
        with pytest.raises(ResetNeeded):
            call()
    env.reset()
    env.step([0, 0])
    with pytest.raises(ResetNeeded, match="has ended"):
        env.step([0, 0])


def test_what_does_not_fit_an_env(tmp_path):
    env = bitstep.vector_env("hockey", 3)
    env.reset()
    for game, config in [("tanks", None), ("hockey", {"goals_to_win": 1})]:
        other = bitstep.gym_env(game, config=config)
        other.reset()
        with pytest.raises(ValueError, match="another game, config, seat or opponent"):
            env.restore(other.snapshot())
    with pytest.raises(ValueError, match="3 envs cannot fill 1"):
        env.restore(env.snapshot(), 0)
    with pytest.raises(ValueError, match="index is 3"):
        env.result(3)
    with pytest.raises(ValueError, match="seed is -1"):
        env.reset(seed=-1)
    with pytest.raises(ValueError, match="no option 'mask'"):
        env.reset(options={"mask": [True] * 3})
    with pytest.raises(RuntimeError, match="record=True"):
        env.save_replay(tmp_path / "match.bsr", 0)


def test_a_missing_agent():
    env = bitstep.parallel_env("hockey")
    env.reset()
    with pytest.raises(ValueError, match=r"given for \['seat_0'\]"):
        env.step({"seat_0": [0, 0]})
