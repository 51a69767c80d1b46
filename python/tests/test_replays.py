"""Episodes as replays, and replays as columns."""

import bitstep
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose


def test_the_program_verifies_a_match_that_was_rewound(game, config, program, tmp_path):
    env = bitstep.gym_env(game, config=config, seat=1)
    env.reset(seed=5)
    env.step(env.action_space.sample())
    snapshot = env.snapshot()
    for _ in range(2):
        env.restore(snapshot)
        while not env.step(env.action_space.sample())[2]:
            pass
    env.save_replay(tmp_path / "match.bsr")
    assert env.result().items() <= program("replay", "verify", tmp_path / "match.bsr").items()
    assert env.result()["finished"]


def test_a_vector_env_saves_an_unfinished_later_episode(program, tmp_path):
    env = bitstep.vector_env("hockey", 2, None, {"max_frames": 50}, record=True)
    env.reset(seed=1)
    for _ in range(71):
        env.step(env.action_space.sample())
    env.save_replay(tmp_path / "match.bsr", 1)
    verified = program("replay", "verify", tmp_path / "match.bsr")
    assert env.result(1).items() <= verified.items()
    assert (verified["frames"], verified["finished"]) == (20, False)


def test_columns_hold_what_was_observed(tmp_path):
    env = bitstep.gym_env("hockey")
    seen = [env.reset(seed=2)[0]]
    seen += [env.step(env.action_space.sample())[0] for _ in range(300)]
    env.save_replay(tmp_path / "match.bsr")

    table = pd.DataFrame(bitstep.read_replay(tmp_path / "match.bsr"))
    assert table["frame"].tolist() == list(range(301))
    assert_allclose(table["state.puck.position[1]"], np.array(seen)[:, 1], atol=1e-6)
    assert table["checksum"].iloc[-1] == env.result()["checksum"]
    assert table["state.call"][0] == "start"
    assert (table["state.score[0]"].dtype, table["state.gone[0]"].dtype) == (np.int64, bool)
    assert table["inputs[0].target[0]"].isna().tolist() == [True] + [False] * 300


def test_a_released_replay_of_each_game_is_read_to_its_end(game, program, root):
    if game == "doubles":
        path = root / "tests/released/0.1.0-fourth/replays/doubles.bsr"
    else:
        path = min((root / "tests/released/0.1.0/replays" / game).glob("*.bsr"))
    columns = bitstep.read_replay(str(path))
    info = program("replay", "verify", path)
    assert {len(column) for column in columns.values()} == {info["frames"] + 1}
    assert columns["checksum"][-1] == info["checksum"]


def test_a_bad_file_is_named(root, tmp_path):
    good = min((root / "tests/released/0.1.0/replays/hockey").glob("*.bsr")).read_bytes()
    middle = len(good) // 2
    path = tmp_path / "bad.bsr"
    for content in [b"", b"hello", good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1 :]]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match="bad.bsr: "):
            bitstep.read_replay(path)
    with pytest.raises(FileNotFoundError, match="none.bsr"):
        bitstep.read_replay(tmp_path / "none.bsr")
