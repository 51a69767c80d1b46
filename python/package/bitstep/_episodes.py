"""What the three kinds of environment share: a batch of episodes in Rust, and its arrays."""

import json
import secrets
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timezone
from os import PathLike
from pathlib import Path
from typing import Any, SupportsBytes, TypedDict

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, MultiDiscrete, Space

from ._arguments import whole
from ._native import Floats, Game, Pixels, find_game
from ._viewer import Viewer

# The range of a fixed-point number.
LARGEST_NUMBER = 2.0**31
LARGEST_SEED = 2**64 - 1
# Any JSON parser keeps this many bits of a number.
RANDOM_SEED_BITS = 53
# An info's `winner` after a draw. Gymnasium cannot stack None with ints.
NO_WINNER = -1
# The pace of a video of a game of turns.
MOVES_A_SECOND = 2


class Result(TypedDict):
    """A match's current result, with the keys of `replay info --json`."""

    game: str
    seed: int
    frames: int
    checksum: str
    scores: list[float]
    winner: int | None
    winners: list[int]
    finished: bool


class Seed(int):
    """An int that Gymnasium stacks as an object. As `int64`, half of all seeds would overflow."""


@dataclass(frozen=True)
class Snapshot:
    """Episodes at one moment, their opponents included. It can be restored any number of times."""

    # After a pickle, these are bytes.
    _saved: tuple[SupportsBytes | bytes, ...]

    def __deepcopy__(self, memo: object) -> "Snapshot":
        return self

    def __reduce__(self) -> tuple[type["Snapshot"], tuple[tuple[bytes, ...]]]:
        return Snapshot, (tuple(map(bytes, self._saved)),)


class Episodes:
    def __init__(self, game: str | Game, request: str, count: int = 1, threads: int = 1) -> None:
        self.game = find_game(game)
        self.count = whole("num_envs", count)
        self._arguments = (self.game, request, count, threads)
        self._batch = self.game._batch(request, self.count, whole("threads", threads))
        self._layout = json.loads(self._batch.layout())
        self._has_started = False
        # Rust writes the arrays with the GIL released, so other threads must wait their turn.
        self._arrays_lock = threading.Lock()
        self.seats: list[int] = self._layout["agents"]

        each_agent = (self.count, len(self.seats))
        self.observations = np.zeros((*each_agent, self._layout["observation_size"]), np.float32)
        self.rewards = np.zeros(each_agent, np.float32)
        self.terminated = np.zeros(self.count, np.bool_)
        self.action_size: int = self._layout["action_size"]

    def __reduce__(self) -> tuple[object, ...]:
        snapshot = self.snapshot(range(self.count)) if self._has_started else None
        return Episodes, self._arguments, snapshot

    def __setstate__(self, snapshot: Snapshot) -> None:
        self.restore(snapshot, list(range(self.count)))

    def metadata(self) -> dict[str, Any]:
        """What Gymnasium and PettingZoo ask about rendering."""
        rate = self._layout["steps_a_second"] or MOVES_A_SECOND
        return {"render_modes": ["rgb_array"], "render_fps": max(round(rate), 1)}

    def observation_space(self) -> Space[Any]:
        """A new space for one agent."""
        return Box(-LARGEST_NUMBER, LARGEST_NUMBER, self.observations.shape[2:], np.float32)

    def action_space(self) -> Space[Any]:
        """A new space for one agent."""
        if self._layout["choices"] is None:
            return Box(-1, 1, (self.action_size,), np.float32)
        return MultiDiscrete(self._layout["choices"])

    def reset(self, seeds: Iterable[tuple[int, int | None]]) -> None:
        """Restarts these episodes. A seed of None is derived from the episode's last seed."""
        checked: list[tuple[int, int | None]] = []
        if not self._has_started:
            checked = [(index, secrets.randbits(RANDOM_SEED_BITS)) for index in range(self.count)]
        for index, seed in seeds:
            checked.append((index, None if seed is None else whole("seed", seed, 0, LARGEST_SEED)))
        self._batch.reset(checked)
        self._has_started = True
        with self._arrays_lock:
            self._batch.observe(self.observations)

    def step(self, actions: Floats) -> None:
        self._check_started()
        with self._arrays_lock:
            self._batch.step(actions, self.observations, self.rewards, self.terminated)

    def has_ended(self, index: int) -> bool:
        return self._batch.has_ended(self._index(index))

    def snapshot(self, indices: Iterable[int]) -> Snapshot:
        return Snapshot(tuple(self._batch.snapshot(self._index(index)) for index in indices))

    def restore(self, snapshot: Snapshot, indices: list[int]) -> None:
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"restore takes what snapshot() gave, not {snapshot!r}")
        read = self._batch.read_snapshot
        saved = [read(it) if isinstance(it, bytes) else it for it in snapshot._saved]
        if len(saved) == 1:
            saved *= len(indices)
        if len(saved) != len(indices):
            raise ValueError(f"a snapshot of {len(saved)} envs cannot fill {len(indices)}")
        if len(indices) < self.count:
            self._check_started()
        for index, episode in zip(indices, saved, strict=True):
            self._batch.restore(whole("index", index, 0, self.count - 1), episode)
        self._has_started = True
        with self._arrays_lock:
            self._batch.observe(self.observations)

    def result(self, index: int) -> Result:
        result: Result = json.loads(self._batch.result(self._index(index)))
        return result

    def final_info(self, index: int) -> dict[str, Any]:
        """The result, in values that a Gymnasium vector env can stack."""
        result = self.result(index)
        winner = NO_WINNER if result["winner"] is None else result["winner"]
        return {**result, "seed": Seed(result["seed"]), "winner": winner}

    def render(self, index: int) -> Pixels:
        return self._batch.render(self._index(index))

    def save_replay(self, path: str | PathLike[str], index: int) -> None:
        Path(path).write_bytes(self.replay(index))

    def viewer(self, index: int, program: str | PathLike[str]) -> Viewer:
        return Viewer(self.replay(index), program)

    def replay(self, index: int) -> bytes:
        date = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
        return self._batch.replay(self._index(index), date)

    def _index(self, index: int) -> int:
        self._check_started()
        return whole("index", index, 0, self.count - 1)

    def _check_started(self) -> None:
        if not self._has_started:
            raise ResetNeeded("call reset() first")
