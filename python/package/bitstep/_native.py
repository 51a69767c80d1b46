"""The types of the Rust classes. Each module of games has its own copy of those classes."""

from typing import Any, Protocol, SupportsBytes, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from . import _games

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Pixels = NDArray[np.uint8]


class Batch(Protocol):
    def layout(self) -> str: ...
    def reset(self, seeds: list[tuple[int, int | None]]) -> None: ...
    def observe(self, observations: Floats) -> None: ...
    def step(
        self, actions: Floats, observations: Floats, rewards: Floats, terminated: Flags
    ) -> None: ...
    def has_ended(self, index: int) -> bool: ...
    def snapshot(self, index: int) -> SupportsBytes: ...
    def read_snapshot(self, stored: bytes) -> SupportsBytes: ...
    def restore(self, index: int, saved: SupportsBytes) -> None: ...
    def render(self, index: int) -> Pixels: ...
    def result(self, index: int) -> str: ...
    def replay(self, index: int, date: str) -> bytes: ...


class Bot(Protocol):
    def see(self, state: str) -> None: ...
    def observation(self) -> Floats: ...
    def input(self, action: Floats) -> str: ...


@runtime_checkable
class Game(Protocol):
    """A game from another module, made by `bitstep_python::add_game`."""

    @property
    def name(self) -> str: ...
    @property
    def rules(self) -> int: ...
    def _batch(self, request: str, count: int, threads: int) -> Batch: ...
    def _bot(self, request: str) -> Bot: ...
    def _columns(self, replay: bytes) -> dict[str, Any]: ...


BUILT_IN = {
    game.name: game
    for game in (_games.hockey, _games.doubles, _games.saucers, _games.tanks, _games.pursuit)
}


def find_game(game: str | Game) -> Game:
    if isinstance(game, str):
        name, _, rules = game.strip().lower().partition("@")
        found = BUILT_IN.get(name)
        if found is not None and rules not in ("", str(found.rules)):
            raise ValueError(f"there is no {game!r}; this package has {name}@{found.rules}")
        if found is None:
            raise ValueError(f"there is no game called {game!r}; there are: {', '.join(BUILT_IN)}")
        return found
    if not isinstance(game, Game):
        raise TypeError(f"game must be a name or a game from a module, not {game!r}")
    return game
