"""A policy as a bot."""

import io
import json
import shlex
import subprocess
import sys

import bitstep
import hashing_bot
import pytest
import tomli_w


def test_a_bot_plays_the_very_match_that_the_env_does(game, config, program, tmp_path):
    stride = 1 if game == "pursuit" else 3
    env = bitstep.gym_env(game, config=config, seat=1, frames_per_step=stride)
    policy = hashing_bot.policy_for(env.action_space)
    observation, info = env.reset(seed=11)
    while not info:
        observation, _, _, _, info = env.step(policy(observation))

    (tmp_path / "config.toml").write_text(tomli_w.dumps(config))
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    bot = join([sys.executable, hashing_bot.__file__, game, str(stride), json.dumps(config)])
    seats = ["--seat", "ai", "--seat", f"cmd:{bot}"]
    match = ["--seed", 11, "--config", tmp_path / "config.toml"]
    played = program("play", game, "--headless", *seats, *match)
    assert played["faults"] == []
    # The env gives -1 where no one seat has won.
    if played["winner"] is None:
        played["winner"] = -1
    assert info.items() <= played.items()


def test_a_bot_says_why_it_cannot_play(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO('{"game": "tanks", "rules": 1}\n'))
    with pytest.raises(ValueError, match="plays hockey rules 1, and the match is tanks rules 1"):
        bitstep.run_bot(lambda observation: [0, 0], "hockey")
    with pytest.raises(EOFError, match="cmd:"):
        bitstep.run_bot(lambda observation: [0, 0], "hockey")
