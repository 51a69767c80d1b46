"""What the numbers mean, as docs/python.md says it."""

import math

import bitstep
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal


def test_a_hockey_seat_sees_from_its_own_goal_and_a_goal_is_one_point():
    shot = {"position": [0.09, 0.5], "velocity": [0, 2]}
    env = bitstep.parallel_env("hockey", {"puck": shot, "goals_to_win": 1})
    seen, _ = env.reset(seed=1)
    mallets = [0, -0.81816, 0, 0, 0, 0.81816, 0, 0]
    assert_allclose(seen["seat_0"], [0.09, 0.5, 0, 0.5, *mallets, 0, 0, 0], atol=1e-6)
    assert_allclose(seen["seat_1"], [-0.09, -0.5, 0, -0.5, *mallets, 1, 0, 0], atol=1e-6)

    while env.agents:
        seen, rewards, _, _, infos = env.step(dict.fromkeys(env.agents, (-0.5, 0)))
    assert rewards == {"seat_0": 1, "seat_1": -1}
    assert infos["seat_1"]["winner"] == 0
    for own in seen.values():
        assert_allclose(own[4:6], [-1.038 / 4, -1.948 / 4], atol=5e-4)


def test_partners_in_doubles_share_a_reward_and_each_sees_its_own_mallet_first():
    shot = {"position": [0.18, 0.5], "velocity": [0, 2]}
    env = bitstep.parallel_env("doubles", {"puck": shot, "goals_to_win": 1})
    seen, _ = env.reset(seed=1)
    assert_array_equal(seen["seat_2"][4:8], seen["seat_0"][12:16])
    assert_array_equal(seen["seat_3"][4:20], seen["seat_2"][4:20])

    while env.agents:
        _, rewards, _, _, infos = env.step(dict.fromkeys(env.agents, (0.9, 0)))
    assert rewards == {"seat_0": 1, "seat_1": -1, "seat_2": 1, "seat_3": -1}
    assert (infos["seat_1"]["winners"], infos["seat_1"]["winner"]) == ([0, 2], -1)


def test_a_crew_shares_its_reward_and_each_pilot_flies_its_own_saucers():
    env = bitstep.parallel_env("saucers", {"pilots": 2, "team_size": 2, "fuel": 0.5})
    env.reset(seed=1)
    totals = dict.fromkeys(env.agents, 0.0)
    while env.agents:
        actions = {agent: (1 if agent == "seat_2" else -1, 0) for agent in env.agents}
        _, rewards, _, _, infos = env.step(actions)
        totals = {agent: totals[agent] + rewards[agent] for agent in totals}
    assert totals["seat_0"] == totals["seat_2"] == -totals["seat_1"] > 0
    assert infos["seat_0"]["winners"] == [0, 2]


def test_saucer_teams_that_act_alike_see_alike():
    env = bitstep.parallel_env("saucers", {"team_size": 1})
    start, _ = env.reset(seed=1)
    seen, *_ = env.step(dict.fromkeys(env.agents, (0, 0.4)))
    assert_array_equal(seen["seat_0"], seen["seat_1"])
    _, ahead, y, forward, sideways, fuel, flying, landed = seen["seat_0"][:8]
    assert (ahead, flying, landed) == (0, 1, 0)
    assert y > start["seat_0"][2] > 0
    assert math.degrees(math.atan2(sideways, forward)) == pytest.approx(10, abs=0.01)
    # Half the flow of 1 cm³ a second, for 50 ms.
    assert fuel * 10 == pytest.approx(10 - 0.025)


def test_every_tank_sees_the_same_start_from_its_own_hull_and_its_own_shell_ahead():
    env = bitstep.parallel_env("tanks")
    seen, _ = env.reset(seed=1)
    for own in seen.values():
        assert own[0] > 0 and own[1] == pytest.approx(0, abs=1e-5)
        assert_allclose(own[4:18], [0, 0, 0, 0, 1, 0, 1, 0, 1, 1, 0, 0, 1, 1], atol=1e-5)
        assert_allclose(own[4:], seen["seat_0"][4:], atol=1e-5)

    seen, *_ = env.step({it: [1, 1, 0, 1 if it == "seat_2" else -1] for it in env.agents})
    ahead, aside, speed, _, is_regular, _ = seen["seat_2"][88:94]
    assert ahead > 0 and aside == pytest.approx(0, abs=1e-4) and speed > 0.9 and is_regular
    assert not seen["seat_2"][94:112].any()
    assert seen["seat_2"][6] > 0


def test_the_police_see_as_drivers_and_the_evader_sees_the_map():
    env = bitstep.parallel_env("pursuit", {"cars": [{"heading": "east"}], "evader": [8, -4]})
    seen, _ = env.reset()
    assert seen["seat_0"].tolist() == [0.5, 1, 1, 0, 1, 1, 0]
    assert seen["seat_1"].tolist() == [-1, 0.5, 1, 0, 0, 0, 0]
    right_and_west = dict.fromkeys(env.agents, (1, 3))
    assert env.step(right_and_west)[0]["seat_1"][:4].tolist() == [-1, 0.25, 0, -1]
    assert env.step(right_and_west)[0]["seat_1"][:4].tolist() == [-0.875, 0.25, 0, -1]


def test_an_evader_caught_before_its_first_move_still_learns_of_it():
    env = bitstep.gym_env("pursuit", config={"cars": [{}], "evader": [0, 2]}, seat=1)
    env.reset()
    assert env.step(np.array([0, 0]))[1:3] == (-1, True)


def test_rewards_add_up_to_the_lead(game, config):
    env = bitstep.gym_env(game, config=config, seat=1)
    env.reset(seed=3)
    env.action_space.seed(3)
    total, info = 0, {}
    while not info:
        _, reward, _, _, info = env.step(env.action_space.sample())
        total += reward
    own_side = [1, 3] if game == "doubles" else [1]
    lead = info["scores"][1] - np.mean(np.delete(info["scores"], own_side))
    assert lead != 0
    assert total == pytest.approx(lead / (100 if game in ("saucers", "tanks") else 1), abs=1e-4)
