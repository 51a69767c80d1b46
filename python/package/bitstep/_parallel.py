"""Every seat of one match, as a PettingZoo parallel env."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

import numpy as np
import pettingzoo
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Space
from numpy.typing import NDArray

from ._arguments import Config, action_array, checked_render_mode, request
from ._episodes import Episodes, Result, Snapshot
from ._native import Floats, Game
from ._viewer import Viewer

Infos = dict[str, dict[str, Any]]


def parallel_env(
    game: str | Game,
    config: Config | None = None,
    *,
    frames_per_step: int = 1,
    render_mode: str | None = None,
) -> "ParallelEnv":
    """A match in which you play every seat. The agents are "seat_0", "seat_1" and so on."""
    asked = request(config, None, 0, frames_per_step, record=True)
    return ParallelEnv(Episodes(game, asked), render_mode)


class ParallelEnv(pettingzoo.ParallelEnv[str, Floats, NDArray[Any]]):
    """The env that `parallel_env` returns. Every agent stays until the match ends."""

    def __init__(self, episodes: Episodes, render_mode: str | None = None) -> None:
        self._episodes = episodes
        self.metadata = {
            "name": f"{episodes.game.name}_v{episodes.game.rules}",
            **episodes.metadata(),
        }
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents = [f"seat_{seat}" for seat in episodes.seats]
        self.agents: list[str] = []
        self.observation_spaces = {it: episodes.observation_space() for it in self.possible_agents}
        self.action_spaces = {it: episodes.action_space() for it in self.possible_agents}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Floats], Infos]:
        """Starts a match. A seed starts the same match as it does with `--seed`."""
        self._episodes.reset([(0, seed)])
        self.agents = list(self.possible_agents)
        return self._observations(), {agent: {} for agent in self.agents}

    def step(
        self, actions: dict[str, NDArray[Any]]
    ) -> tuple[dict[str, Floats], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """The infos are empty until the end, and then each is the `result`, with a draw's winner -1."""
        agents = self.agents
        if not agents:
            raise ResetNeeded("no match is going on; call reset()")
        self._episodes.step(self._stacked(actions))
        has_ended = bool(self._episodes.terminated[0])
        if has_ended:
            self.agents = []
        return (
            self._observations(),
            dict(zip(agents, self._episodes.rewards[0].tolist(), strict=True)),
            dict.fromkeys(agents, has_ended),
            dict.fromkeys(agents, False),
            {agent: self._episodes.final_info(0) if has_ended else {} for agent in agents},
        )

    def _stacked(self, actions: dict[str, NDArray[Any]]) -> Floats:
        if not isinstance(actions, Mapping):
            raise TypeError(f"actions must be a dict by agent, not a {type(actions).__name__}")
        if set(actions) != set(self.agents):
            raise ValueError(f"actions are given for {list(actions)}, and needed for {self.agents}")
        shape = (self._episodes.action_size,)
        rows = [
            action_array(f"the action of {agent}", actions[agent], shape, self.action_spaces[agent])
            for agent in self.agents
        ]
        return np.stack(rows)

    def render(self) -> Any:
        """A simple picture as rows of RGB pixels, or None with no `render_mode`."""
        return self._episodes.render(0) if self.render_mode else None

    def show(self, program: str | PathLike[str] = "bitstep") -> Viewer:
        """The match so far in the program's viewer, for a notebook."""
        return self._episodes.viewer(0, program)

    def snapshot(self) -> Snapshot:
        """Saves the match's current state."""
        return self._episodes.snapshot([0])

    def restore(self, snapshot: Snapshot) -> dict[str, Floats]:
        """Restores a snapshot, and returns the observations."""
        self._episodes.restore(snapshot, [0])
        self.agents = [] if self._episodes.has_ended(0) else list(self.possible_agents)
        return self._observations()

    def result(self) -> Result:
        """The match's current result."""
        return self._episodes.result(0)

    def save_replay(self, path: str | PathLike[str]) -> None:
        """Writes the match so far."""
        self._episodes.save_replay(path, 0)

    def _observations(self) -> dict[str, Floats]:
        return dict(zip(self.possible_agents, self._episodes.observations[0].copy(), strict=True))
