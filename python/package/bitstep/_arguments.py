"""Validates arguments, and converts them into the form that Rust takes."""

import json
import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import MultiDiscrete, Space

from ._native import Floats

Config = Mapping[str, Any]


def whole(name: str, value: object, least: int = -(2**63), most: int = 2**63 - 1) -> int:
    """Validates an integer. The default limits are `i64`'s, for values whose range Rust checks."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not least <= int(value) <= most:
        raise ValueError(f"{name} is {value}; it must be {least} to {most}")
    return int(value)


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "rgb_array"):
        raise ValueError(f'render_mode is {mode!r}; it must be "rgb_array" or None')
    return mode


def request(
    config: Config | None, opponent: str | None, seat: int, frames_per_step: int, record: bool
) -> str:
    """The JSON of Rust's `Request`."""
    if config is not None and not isinstance(config, Mapping):
        raise TypeError(f"config must be a dict or None, not {config!r}")
    if opponent is not None and not isinstance(opponent, str):
        raise TypeError(f"opponent must be a text or None, not {opponent!r}")
    return json.dumps(
        {
            "config": _plain("config", config or {}),
            "opponent": opponent,
            "seat": whole("seat", seat),
            "frames_per_step": whole("frames_per_step", frames_per_step),
            "record": bool(record),
        }
    )


def _plain(path: str, value: object) -> object:
    """Converts a config value to JSON types. 7.0 becomes 7, which any numeric field accepts."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(f"{path}.{key}", item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(f"{path}[{index}]", item) for index, item in enumerate(value)]
    if isinstance(value, float):
        if not np.isfinite(value):
            raise ValueError(f"{path} is {value}; it must be finite")
        return int(value) if value.is_integer() else value
    if value is None or isinstance(value, int | str):
        return value
    raise TypeError(f"{path} cannot be a {type(value).__name__}")


def action_array(name: str, given: object, shape: tuple[int, ...], space: Space[Any]) -> Floats:
    """Validates actions and returns a float32 copy, as they may be a view of the outputs."""
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise ValueError(f"{name} must have the shape {shape}: {error}") from None
    kinds, wanted = ("biu", "integers") if isinstance(space, MultiDiscrete) else ("biuf", "numbers")
    if array.dtype.kind not in kinds:
        raise TypeError(f"{name} has the dtype {array.dtype}; it must hold {wanted}")
    if array.shape != shape:
        raise ValueError(f"{name} has the shape {array.shape}; it must have {shape}")
    return np.array(array, dtype=np.float32, order="C")
