"""Gymnasium's ids for the games."""

import gymnasium

from ._native import BUILT_IN, Game, find_game


def register(game: Game, namespace: str = "bitstep") -> str:
    """Gives a game a Gymnasium id, such as "bitstep/Hockey-v1" for its rules 1, and returns it."""
    game = find_game(game)
    name = "".join(word.capitalize() for word in game.name.replace("_", "-").split("-"))
    env_id = f"{namespace}/{name}-v{game.rules}"
    # A spec must be plain data for Gymnasium to write it as JSON.
    kwargs = {"game": game.name if BUILT_IN.get(game.name) is game else game}
    gymnasium.register(
        env_id, "bitstep:gym_env", vector_entry_point="bitstep:vector_env", kwargs=kwargs
    )
    return env_id
