"""Train players for Bitstep's games, and send them online. The manual is docs/python.md."""

from ._bot import run_bot
from ._episodes import Result, Snapshot
from ._gym import GymEnv, gym_env
from ._native import BUILT_IN as _BUILT_IN
from ._native import Game
from ._parallel import ParallelEnv, parallel_env
from ._registry import register
from ._replay import read_replay
from ._vector import VectorEnv, vector_env
from ._viewer import show_replay

__all__ = [
    "Game",
    "GymEnv",
    "ParallelEnv",
    "Result",
    "Snapshot",
    "VectorEnv",
    "gym_env",
    "parallel_env",
    "read_replay",
    "register",
    "run_bot",
    "show_replay",
    "vector_env",
]

for _game in _BUILT_IN.values():
    register(_game)
