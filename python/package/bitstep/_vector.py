"""Many matches at once, as a Gymnasium vector env."""

from collections.abc import Sequence
from enum import Enum, auto
from os import PathLike
from typing import Any

import gymnasium.vector
import numpy as np
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._arguments import Config, action_array, checked_render_mode, request, whole
from ._episodes import LARGEST_SEED, Episodes, Result, Snapshot
from ._native import Flags, Floats, Game
from ._viewer import Viewer

MOST_ENVS = 2**18


class Seats(Enum):
    """Where the seats that you play are in the arrays."""

    ONE = auto()
    ON_AN_AXIS = auto()
    AS_ENVS = auto()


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
    render_mode: str | None = None,
) -> "VectorEnv":
    """Many matches that step together in Rust, with the GIL released.

    `opponent` fills the seats other than `seat`: "ai", "ai:NAME" or "idle". With "self" you play
    every seat, and each is an env of its own. With None you play every seat too, and observations,
    actions and rewards have an axis of seats after that of envs.
    `record` keeps each episode's inputs, for `save_replay`. With `copy=False`, each call overwrites
    the arrays that the last one returned.
    """
    seats = Seats.ON_AN_AXIS if opponent is None else Seats.ONE
    if opponent == "self":
        opponent, seats = None, Seats.AS_ENVS
    asked = request(config, opponent, seat, frames_per_step, record)
    matches = num_envs
    if seats == Seats.AS_ENVS:
        each = len(Episodes(game, asked).seats)
        matches, rest = divmod(whole("num_envs", num_envs, each, MOST_ENVS), each)
        if rest:
            raise ValueError(
                f"num_envs is {num_envs}; in self-play it must be a multiple of the {each} seats"
            )
    return VectorEnv(Episodes(game, asked, matches, threads), seats, copy, render_mode)


class VectorEnv(gymnasium.vector.VectorEnv[Floats, NDArray[Any], NDArray[Any]]):
    """The env that `vector_env` returns."""

    def __init__(
        self, episodes: Episodes, seats: Seats, copy: bool, render_mode: str | None
    ) -> None:
        self._episodes = episodes
        self.copy = copy
        self.render_mode = checked_render_mode(render_mode)
        autoreset = gymnasium.vector.AutoresetMode.NEXT_STEP
        self.metadata = {"autoreset_mode": autoreset, **episodes.metadata()}
        self._envs_per_match = len(episodes.seats) if seats == Seats.AS_ENVS else 1
        self.num_envs = episodes.count * self._envs_per_match
        self.single_observation_space = episodes.observation_space()
        self.single_action_space = episodes.action_space()
        self._agent_action_space = episodes.action_space()

        self._leading: tuple[int, ...] = (self.num_envs,)
        if seats == Seats.ON_AN_AXIS:
            count = len(episodes.seats)
            self._leading = (self.num_envs, count)
            self.single_observation_space = batch_space(self.single_observation_space, count)
            self.single_action_space = batch_space(self.single_action_space, count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._action_shape = (*self._leading, episodes.action_size)
        self._truncated = np.zeros(self.num_envs, np.bool_)
        self._view_arrays()

    def _view_arrays(self) -> None:
        self._observations = self._episodes.observations.reshape(*self._leading, -1)
        self._rewards = self._episodes.rewards.reshape(self._leading)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy of a view no longer shows the array that Rust writes."""
        self.__dict__.update(state)
        self._view_arrays()

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Floats, dict[str, Any]]:
        """Match i is that of `seed + i`. `options={"reset_mask": flags}` resets only some."""
        seeds = self._seed_for_each(seed)
        if unknown := set(options or {}) - {"reset_mask"}:
            raise ValueError(f"reset has no option {unknown.pop()!r}; it has only 'reset_mask'")
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise ValueError(f"reset_mask must be {self.num_envs} bools")
        matches = np.flatnonzero(mask.reshape(-1, self._envs_per_match).any(axis=1))
        self._episodes.reset((int(index), seeds[index]) for index in matches)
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
        return list(seed[:: self._envs_per_match])

    def step(self, actions: NDArray[Any]) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        """An env that ended in the last step ignores its action, and starts its next match."""
        space = self._agent_action_space
        self._episodes.step(action_array("actions", actions, self._action_shape, space))
        # With `copy=False`, the caller may have written to it.
        self._truncated.fill(False)
        terminated = self._episodes.terminated
        if self._envs_per_match > 1:
            terminated = terminated.repeat(self._envs_per_match)
        return (
            self._given(self._observations),
            self._given(self._rewards),
            self._given(terminated),
            self._given(self._truncated),
            {},
        )

    def render(self) -> Any:
        """A simple picture of each env as rows of RGB pixels, or None with no `render_mode`."""
        if not self.render_mode:
            return None
        return tuple(self._episodes.render(self._match(index)) for index in range(self.num_envs))

    def show(self, index: int, program: str | PathLike[str] = "bitstep") -> Viewer:
        """One env's match so far in the program's viewer, for a notebook. It needs `record`."""
        return self._episodes.viewer(self._match(index), program)

    def _replay(self, index: int) -> bytes:
        return self._episodes.replay(self._match(index))

    def _match(self, index: int) -> int:
        return whole("index", index, 0, self.num_envs - 1) // self._envs_per_match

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
        return list(range(self._episodes.count)) if index is None else [self._match(index)]

    def result(self, index: int) -> Result:
        """The current result of one env's match."""
        return self._episodes.result(self._match(index))

    def save_replay(self, path: str | PathLike[str], index: int) -> None:
        """Writes one env's match so far. For a whole match, call it right after it terminates."""
        self._episodes.save_replay(path, self._match(index))
