"""Many matches at once, as a Gymnasium vector env."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

import gymnasium.vector
import numpy as np
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._arguments import Config, action_array, request, whole
from ._episodes import LARGEST_SEED, Episodes, Result, Snapshot
from ._native import Flags, Floats, Game


def vector_env(
    game: str | Game,
    num_envs: int,
    opponent: str | None = "ai",
    config: Config | None = None,
    threads: int = 1,
    *,
    seat: int = 0,
    frames_per_step: int = 1,
    record: bool = False,
    copy: bool = True,
) -> "VectorEnv":
    """Many matches that step together in Rust, with the GIL released.

    `opponent` fills the seats other than `seat`: "ai", "ai:NAME" or "idle". With None you play
    every seat, and observations, actions and rewards have an axis of seats after that of envs.
    `record` keeps each episode's inputs, for `save_replay`. With `copy=False`, each call overwrites
    the arrays that the last one returned.
    """
    asked = request(config, opponent, seat, frames_per_step, record)
    episodes = Episodes(game, asked, num_envs, threads)
    return VectorEnv(episodes, has_seat_axis=opponent is None, copy=copy)


class VectorEnv(gymnasium.vector.VectorEnv[Floats, NDArray[Any], NDArray[Any]]):
    """The env that `vector_env` returns."""

    def __init__(self, episodes: Episodes, has_seat_axis: bool, copy: bool = True) -> None:
        self._episodes = episodes
        self.copy = copy
        self.metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}
        self.num_envs = episodes.count
        self.single_observation_space = episodes.observation_space()
        self.single_action_space = episodes.action_space()
        self._agent_action_space = episodes.action_space()

        leading: tuple[int, ...] = (self.num_envs,)
        if has_seat_axis:
            seats = len(episodes.seats)
            leading = (self.num_envs, seats)
            self.single_observation_space = batch_space(self.single_observation_space, seats)
            self.single_action_space = batch_space(self.single_action_space, seats)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

        self._action_shape = (*leading, episodes.action_size)
        self._observations = episodes.observations.reshape(*leading, -1)
        self._rewards = episodes.rewards.reshape(leading)
        self._truncated = np.zeros(self.num_envs, np.bool_)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Floats, dict[str, Any]]:
        """Env i plays the match of `seed + i`. `options={"reset_mask": flags}` resets only some."""
        seeds = self._seed_for_each(seed)
        if unknown := set(options or {}) - {"reset_mask"}:
            raise ValueError(f"reset has no option {unknown.pop()!r}; it has only 'reset_mask'")
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise ValueError(f"reset_mask must be {self.num_envs} bools")
        self._episodes.reset((int(index), seeds[index]) for index in np.flatnonzero(mask))
        super().reset(seed=None if seeds[0] is None else int(seeds[0]))
        return self._given(self._observations), {}

    def _seed_for_each(self, seed: int | Sequence[int | None] | None) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if not isinstance(seed, Sequence):
            first = whole("seed", seed, 0, LARGEST_SEED)
            return [(first + index) & LARGEST_SEED for index in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise ValueError(f"seed has {len(seed)} entries for {self.num_envs} envs")
        return list(seed)

    def step(self, actions: NDArray[Any]) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        """An env that ended in the last step ignores its action, and starts its next match."""
        space = self._agent_action_space
        self._episodes.step(action_array("actions", actions, self._action_shape, space))
        # With `copy=False`, the caller may have written to it.
        self._truncated.fill(False)
        return (
            self._given(self._observations),
            self._given(self._rewards),
            self._given(self._episodes.terminated),
            self._given(self._truncated),
            {},
        )

    def _given(self, array: NDArray[Any]) -> NDArray[Any]:
        return array.copy() if self.copy else array

    def snapshot(self, index: int | None = None) -> Snapshot:
        """Saves the current state of one env, or of all."""
        return self._episodes.snapshot(self._indices(index))

    def restore(self, snapshot: Snapshot, index: int | None = None) -> Floats:
        """Restores one env or all, and returns the observations. One env's snapshot fits all."""
        self._episodes.restore(snapshot, self._indices(index))
        return self._given(self._observations)

    def _indices(self, index: int | None) -> list[int]:
        return list(range(self.num_envs)) if index is None else [index]

    def result(self, index: int) -> Result:
        """The current result of one env's match."""
        return self._episodes.result(index)

    def save_replay(self, path: str | PathLike[str], index: int) -> None:
        """Writes one env's match so far. For a whole match, call it right after it terminates."""
        self._episodes.save_replay(path, index)
