"""Recovers a fabric's bending stiffness from the shape in which a strip of it droops.

The "measured" shape is simulated too, with a millimetre of noise, as a scanner would give it.
"""

import argparse
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import taffeta

COLUMNS, ROWS = 17, 3
NOISE = 1e-3


def drape(bend: float) -> NDArray[np.float32]:
    """Where a strip of cotton comes to rest, with one end clamped level."""
    world = taffeta.World(air_density=0)
    clamp = [row * COLUMNS + column for row in range(ROWS) for column in (0, 1)]
    strip = world.add_cloth(
        grid={"size": [0.16, 0.02], "vertices": [COLUMNS, ROWS]},
        fabric={"preset": "cotton", "bend": bend},
        pins=[{"vertices": clamp}],
        damping=15,
        self_collision=False,
    )
    for _ in range(40):
        world.step(15)
        if np.abs(strip.velocities).max() < 1e-3:
            return strip.positions
    raise RuntimeError(f"the strip has not come to rest in {world.time} s")


def bisect(is_too_high: Callable[[float], bool], low: float, high: float) -> float:
    """To 1%, in steps of equal ratio."""
    while high > 1.01 * low:
        middle = math.sqrt(low * high)
        low, high = (low, middle) if is_too_high(middle) else (middle, high)
    return math.sqrt(low * high)


def find_bend(measured: NDArray[np.float64]) -> float:
    """In N·m. A strip that is too stiff stands out further and higher than the measured one."""

    def is_too_stiff(bend: float) -> bool:
        x, y, _ = (drape(bend) - measured).mean(axis=0)
        return bool(x + y > 0)

    return bisect(is_too_stiff, 2e-5, 5e-3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hidden", type=float, nargs="?", default=4e-4, help="2e-5 to 5e-3 N·m")
    hidden = parser.parse_args().hidden
    shape = drape(hidden)
    found = find_bend(shape + np.random.default_rng(0).normal(0, NOISE, shape.shape))
    print(f"found {found:.3e} N·m; it was {hidden:.3e}, so the error is {found / hidden - 1:+.1%}")


if __name__ == "__main__":
    main()
