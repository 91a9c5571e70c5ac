import os
import subprocess

import pytest

import taffeta


@pytest.fixture(scope="session")
def command():
    """Runs the `taffeta` command."""
    path = os.environ.get("TAFFETA_COMMAND")
    assert path, "set TAFFETA_COMMAND to the command's path, as `cargo xtask test python` does"
    return lambda *words: subprocess.run([path, *map(str, words)], check=True)


@pytest.fixture
def world():
    return taffeta.World(air_density=0)


@pytest.fixture
def sheet(world):
    """Level, and held by two corners."""
    grid = {"vertices": [6, 6]}
    return world.add_cloth(grid=grid, pins=[{"vertices": [0, 5]}], self_collision=False)
