"""Copies of envs and snapshots go on exactly as their originals do."""

import copy
import pickle

import bitstep
import numpy as np
import pytest

AIS = {
    "hockey": ["easy", "classic", "hard", "expert"],
    "doubles": ["easy", "medium"],
    "saucers": ["cruise", "formation", "expert"],
    "tanks": ["easy", "basic", "expert"],
    "pursuit": ["zones", "exact"],
}


def pickled(value):
    return pickle.loads(pickle.dumps(value))


def play(env, steps, seed):
    """Everything that the env returns, across the ends of matches."""
    env.action_space.seed(seed)
    return [env.step(env.action_space.sample())[:3] for _ in range(steps)]


@pytest.mark.parametrize("clone", [pickled, copy.deepcopy])
def test_a_vector_env_is_cloned_at_any_moment_with_any_opponent(game, config, clone):
    for opponent in [*(f"ai:{name}" for name in AIS[game]), "idle", "self", None]:
        envs = 12 if opponent == "self" else 2
        frames = 1 if game == "pursuit" else 9
        env = bitstep.vector_env(game, envs, opponent, config, 2, frames_per_step=frames)
        env.reset(seed=1)
        for steps in [0, 1, 13, 30]:
            play(env, steps, seed=1)
            other = clone(env)
            np.testing.assert_equal(play(other, 12, seed=2), play(env, 12, seed=2))
            assert other.result(1) == env.result(1)


def test_a_pickled_env_keeps_its_replay_and_its_end(tmp_path, program):
    env = bitstep.gym_env("hockey", "ai:easy", {"max_frames": 200}, seat=1)
    env.reset(seed=3)
    play(env, 150, seed=1)
    other = pickled(env)
    assert play(other, 50, seed=1)[-1][2] and env.result()["frames"] == 150
    other = pickled(other)
    other.save_replay(tmp_path / "match.bsr")
    assert (
        program("replay", "verify", tmp_path / "match.bsr")["checksum"]
        == other.result()["checksum"]
    )
    with pytest.raises(Exception, match="call reset"):
        play(other, 1, seed=1)


def test_copies_that_were_never_reset_get_seeds_of_their_own():
    env = bitstep.parallel_env("hockey")
    copies = [pickled(env), copy.deepcopy(env), env]
    for each in copies:
        each.reset()
    assert len({each.result()["seed"] for each in copies}) == 3


def test_a_pickled_snapshot_fits_only_its_own_match():
    env = bitstep.gym_env("hockey", "ai:hard")
    env.reset(seed=1)
    play(env, 90, seed=1)
    snapshot = pickled(pickled(env.snapshot()))
    other = bitstep.gym_env("hockey", "ai:hard")
    other.restore(snapshot)
    np.testing.assert_equal(play(other, 90, seed=2), play(env, 90, seed=2))
    for misfit in [bitstep.gym_env("hockey"), bitstep.gym_env("tanks")]:
        with pytest.raises(ValueError, match="another game, config, seat or opponent"):
            misfit.restore(snapshot)
