"""Replays as columns."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import BUILT_IN, Game, find_game


def read_replay(path: str | PathLike[str], game: Game | None = None) -> dict[str, NDArray[Any]]:
    """Plays and checks a replay, and returns a column for each field, with a row for each frame.

    The names are those of `replay export --csv`, such as "state.puck.position[0]". Where a frame
    lacks a field, a number is NaN and a string is None. `game` is needed only for your own game.
    """
    # Any game of a module can read the replays of all its games.
    reader = BUILT_IN["hockey"] if game is None else find_game(game)
    replay = Path(path).read_bytes()
    try:
        columns = reader._columns(replay)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return {
        name: np.array(column, dtype=object) if isinstance(column, list) else column
        for name, column in columns.items()
    }
