"""The envs in the hands of Gymnasium's registry and wrappers, SuperSuit and notebooks."""

import html
import os

import bitstep
import gymnasium
import numpy as np
import pytest
import supersuit
from gymnasium.wrappers import vector as wrappers

SHORT = {"max_frames": 600}


def test_each_game_has_an_id_for_one_env_and_for_many(game):
    env_id = f"bitstep/{game.capitalize()}-v1"
    one, many = (
        gymnasium.make(env_id, opponent="idle"),
        gymnasium.make_vec(env_id, 3, opponent="idle"),
    )
    assert isinstance(many, bitstep.VectorEnv)
    np.testing.assert_equal(one.reset(seed=7)[0], many.reset(seed=5)[0][2])
    assert env_id in one.spec.to_json()


def test_gymnasium_runs_the_envs_in_other_processes():
    modes = [gymnasium.make_vec("bitstep/Hockey-v1", 2, mode) for mode in ["async", None]]
    np.testing.assert_equal(*(env.reset(seed=1)[0] for env in modes))
    modes[0].close()


def test_self_play_is_the_seat_axis_laid_flat_and_takes_the_reward_wrappers():
    make = {"config": SHORT, "frames_per_step": 20}
    flat = wrappers.RecordEpisodeStatistics(bitstep.vector_env("hockey", 8, "self", **make))
    flat = wrappers.ClipReward(
        wrappers.NormalizeReward(wrappers.TransformReward(flat, lambda it: 2 * it)), -1, 1
    )
    stacked = bitstep.vector_env("hockey", 4, None, **make)
    np.testing.assert_equal(flat.reset(seed=1)[0], stacked.reset(seed=1)[0].reshape(8, -1))
    flat.action_space.seed(1)
    returns = np.zeros(8)
    for _ in range(30):
        actions = flat.action_space.sample()
        observations, rewards, ends, _, info = flat.step(actions)
        expected = stacked.step(actions.reshape(4, 2, 2))
        np.testing.assert_equal(observations, expected[0].reshape(8, -1))
        np.testing.assert_equal(np.sign(rewards), np.sign(expected[1].ravel()))
        returns += expected[1].ravel()
    assert ends.all() and returns.any()
    np.testing.assert_equal(info["episode"]["r"], returns)
    assert flat.unwrapped.result(7) == stacked.result(3)
    with pytest.raises(ValueError, match="multiple of the 2 seats"):
        bitstep.vector_env("hockey", 3, "self")


@pytest.mark.parametrize("processes", [0, 2])
def test_supersuit_makes_a_vector_env_of_the_parallel_one(processes):
    env = bitstep.parallel_env("hockey", SHORT, frames_per_step=100)
    env = supersuit.pettingzoo_env_to_vec_env_v1(env)
    env = supersuit.concat_vec_envs_v1(env, 4, num_cpus=processes, base_class="gymnasium")
    assert env.reset(seed=1)[0].shape == (8, 15)
    ends = [env.step(np.zeros((8, 2), np.float32))[2].sum() for _ in range(12)]
    env.close()
    assert ends == [0, 0, 0, 0, 0, 8] * 2


def test_every_kind_of_env_renders_the_same_changing_picture(game, config):
    mode = {"config": config, "render_mode": "rgb_array"}
    one, many = bitstep.gym_env(game, "idle", **mode), bitstep.vector_env(game, 2, "idle", **mode)
    every_seat = bitstep.parallel_env(game, **mode)
    for env in [one, many, every_seat]:
        env.reset(seed=1)
    first = one.render()
    assert first.dtype == np.uint8 and max(first.shape) == 480 and first.shape[2] == 3
    assert (first == [0x38, 0xA8, 0xFF]).all(axis=2).any(), "side 0 should be in the picture"
    assert (first == many.render()[0]).all() and (first == every_seat.render()).all()
    for _ in range(2 if game == "pursuit" else 20):
        one.step(np.ones_like(one.action_space.sample()))
    assert (one.render() != first).any()
    with pytest.raises(ValueError, match="rgb_array"):
        bitstep.gym_env(game, render_mode="human")


def test_gymnasium_records_a_video(tmp_path):
    env = gymnasium.make(
        "bitstep/Hockey-v1", config=SHORT, frames_per_step=30, render_mode="rgb_array"
    )
    env = gymnasium.wrappers.RecordVideo(env, tmp_path / "videos")
    env.reset(seed=1)
    while not env.step(env.action_space.sample())[2]:
        pass
    env.close()
    assert b"ftyp" in (tmp_path / "videos/rl-video-episode-0.mp4").read_bytes()[:12]


def test_a_notebook_gets_the_viewer_or_is_told_what_is_missing(root):
    env = bitstep.gym_env("hockey", frames_per_step=60)
    env.reset(seed=1)
    env.step([0, 0])
    frame = env.show(os.environ.get("BITSTEP_PROGRAM", root / "target/debug/bitstep"))._repr_html_()
    page = frame.split('srcdoc="')[1].removesuffix('"></iframe>')
    assert '"' not in page and "episode.bsr" in html.unescape(page)
    with pytest.raises(FileNotFoundError, match="no program missing"):
        env.show("missing")


def test_a_game_can_be_named_with_its_rules_and_rendered_as_a_list():
    assert bitstep.gym_env("hockey@1").observation_space.shape == (15,)
    with pytest.raises(ValueError, match="has hockey@1"):
        bitstep.gym_env("hockey@2")
    env = gymnasium.make("bitstep/Hockey-v1", render_mode="rgb_array_list")
    env.reset(seed=1)
    env.step(np.zeros(2, np.float32))
    assert len(env.render()) == 2


def test_stable_baselines_gets_each_ended_match_and_the_next(tmp_path):
    pytest.importorskip("stable_baselines3", reason="`cargo xtask long training` has PyTorch")
    from bitstep.sb3 import VecEnv

    env = VecEnv("hockey", 4, "self", SHORT, frames_per_step=600, record=True)
    env.seed(10)
    env.reset()
    observations, _, dones, infos = env.step(np.ones((4, 2), np.float32))
    assert dones.all() and [info["seed"] for info in infos] == [10, 10, 11, 11]
    assert (observations[0] != infos[0]["terminal_observation"]).any()
    (tmp_path / "match.bsr").write_bytes(infos[3]["replay"])
    assert bitstep.read_replay(tmp_path / "match.bsr")["checksum"][-1] == infos[3]["checksum"]
