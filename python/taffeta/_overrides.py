"""Writes overrides as the command's `--set` takes them."""

import json
import os
from collections.abc import Mapping

import numpy as np


def assignments(overrides: Mapping[str, object]) -> list[str]:
    if not isinstance(overrides, Mapping):
        raise TypeError(f"overrides is a dict, such as {{'wind': [3, 0, 0]}}; found {overrides!r}")
    return [f"{key}={_toml(value, key)}" for key, value in overrides.items()]


def _toml(value: object, key: str) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, bool | str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, list | tuple | range):
        return "[" + ", ".join(_toml(item, key) for item in value) + "]"
    if isinstance(value, Mapping):
        pairs = (f"{_toml(name, key)} = {_toml(item, key)}" for name, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    raise TypeError(f"{key}: a scene file cannot hold {value!r}")
