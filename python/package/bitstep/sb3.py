"""A vector env for Stable-Baselines3, whose interface differs from Gymnasium's."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv as Base

from ._arguments import Config
from ._native import Flags, Floats, Game
from ._vector import vector_env


class VecEnv(Base):
    """Takes the arguments of `bitstep.vector_env`. For self-play, give `opponent="self"`.

    A match that ends starts its next at once. Its info then has the keys of `result()` and the
    `terminal_observation`; with `record=True`, also the bytes of its `replay`.
    """

    def __init__(
        self,
        game: str | Game,
        num_envs: int,
        opponent: str = "ai",
        config: Config | None = None,
        threads: int = 1,
        **options: Any,
    ) -> None:
        if opponent is None:
            raise ValueError('opponent is None; for self-play, give "self"')
        # Stable-Baselines3 keeps a step's arrays until after the next.
        options["copy"] = True
        self.env = vector_env(game, num_envs, opponent, config, threads, **options)
        self._records = options.get("record", False)
        super().__init__(num_envs, self.env.single_observation_space, self.env.single_action_space)
        self.metadata = self.env.metadata

    def reset(self) -> Floats:
        observations, _ = self.env.reset(seed=self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Floats, Floats, Flags, list[dict[str, Any]]]:
        observations, rewards, terminated, _, _ = self.env.step(self._actions)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for index in np.flatnonzero(terminated).tolist():
            last = {"terminal_observation": observations[index], "TimeLimit.truncated": False}
            infos[index] = {**self.env.result(index), **last}
            if self._records:
                infos[index]["replay"] = self.env._replay(index)
        if terminated.any():
            observations, _ = self.env.reset(options={"reset_mask": terminated})
        return observations, rewards, terminated, infos

    def get_images(self) -> Any:
        return self.env.render()

    def close(self) -> None:
        self.env.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        if indices is not None:
            raise NotImplementedError("the matches share their attributes")
        setattr(self.env, attr_name, value)

    def env_method(self, method_name: str, *args: Any, **kwargs: Any) -> list[Any]:
        raise NotImplementedError("the matches are not objects of their own; use the attribute env")

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
