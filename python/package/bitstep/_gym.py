"""One seat of one match, as a Gymnasium env."""

from os import PathLike
from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from ._arguments import Config, action_array, checked_render_mode, request
from ._episodes import Episodes, Result, Snapshot
from ._native import Floats, Game
from ._viewer import Viewer


def gym_env(
    game: str | Game,
    opponent: str = "ai",
    config: Config | None = None,
    *,
    seat: int = 0,
    frames_per_step: int = 1,
    render_mode: str | None = None,
) -> "GymEnv":
    """A match in which you play `seat`, and `opponent` the others: "ai", "ai:NAME" or "idle"."""
    if opponent is None:
        raise ValueError("opponent is None; to play every seat, use parallel_env or vector_env")
    asked = request(config, opponent, seat, frames_per_step, record=True)
    return GymEnv(Episodes(game, asked), render_mode)


# `gymnasium.make` looks here for the modes from which it can derive "human" and "rgb_array_list".
vars(gym_env)["metadata"] = {"render_modes": ["rgb_array"]}


class GymEnv(gymnasium.Env[Floats, NDArray[Any]]):
    """The env that `gym_env` returns."""

    def __init__(self, episodes: Episodes, render_mode: str | None = None) -> None:
        self.metadata = episodes.metadata()
        self.render_mode = checked_render_mode(render_mode)
        self._episodes = episodes
        self.observation_space = episodes.observation_space()
        self.action_space = episodes.action_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        """Starts a match. A seed starts the same match as it does with `--seed`."""
        self._episodes.reset([(0, seed)])
        super().reset(seed=None if seed is None else int(seed))
        return self._observation(), {}

    def step(self, action: NDArray[Any]) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        """The info is empty until the end, and then it is the `result`, with a draw's winner -1."""
        episodes = self._episodes
        if episodes.has_ended(0):
            raise ResetNeeded("the match has ended; call reset()")
        episodes.step(action_array("action", action, (episodes.action_size,), self.action_space))
        terminated = bool(episodes.terminated[0])
        info = episodes.final_info(0) if terminated else {}
        return self._observation(), float(episodes.rewards[0, 0]), terminated, False, info

    def render(self) -> Any:
        """A simple picture as rows of RGB pixels, or None with no `render_mode`."""
        return self._episodes.render(0) if self.render_mode else None

    def show(self, program: str | PathLike[str] = "bitstep") -> Viewer:
        """The match so far in the program's viewer, for a notebook."""
        return self._episodes.viewer(0, program)

    def snapshot(self) -> Snapshot:
        """Saves the match's current state."""
        return self._episodes.snapshot([0])

    def restore(self, snapshot: Snapshot) -> Floats:
        """Restores a snapshot, and returns the observation."""
        self._episodes.restore(snapshot, [0])
        return self._observation()

    def result(self) -> Result:
        """The match's current result."""
        return self._episodes.result(0)

    def save_replay(self, path: str | PathLike[str]) -> None:
        """Writes the match so far."""
        self._episodes.save_replay(path, 0)

    def _observation(self) -> Floats:
        observation: Floats = self._episodes.observations[0, 0].copy()
        return observation
