"""How much of a baked cloth is inside its character's body, frame by frame.

    python3 inside.py bake.npz Knight.glb --clip Running_A --without Knight_Cape '*Shield' --pins pins.txt

The body is posed from its file, unplaced, with the clip looping from time 0. A vertex is inside
where the body's winding number is over 0.5.
"""

import argparse
import json
from fnmatch import fnmatch
from pathlib import Path

import numpy as np

from posing import Floats, Glb

POINTS_AT_ONCE = 16


def winding_numbers(points: Floats, corners: Floats) -> Floats:
    """The solid angle of the triangles around each point, in spheres (Van Oosterom and Strackee)."""
    numbers = np.zeros(len(points))
    # Outside a surface's box, it fills less than half of the view.
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    near = np.flatnonzero(((low <= points) & (points <= high)).all(axis=1))
    by_axis = np.ascontiguousarray(corners.transpose(1, 2, 0))[:, :, None]
    for start in range(0, len(near), POINTS_AT_ONCE):
        chosen = near[start : start + POINTS_AT_ONCE]
        a, b, c = by_axis - points[chosen].T[:, :, None]
        ab, bc, ca = (a * b).sum(0), (b * c).sum(0), (c * a).sum(0)
        la, lb, lc = (np.sqrt((it * it).sum(0)) for it in (a, b, c))
        volume = sum(a[i] * (b[i - 2] * c[i - 1] - b[i - 1] * c[i - 2]) for i in range(3))
        angles = 2 * np.arctan2(volume, la * lb * lc + ab * lc + bc * la + ca * lb)
        numbers[chosen] = angles.sum(1) / (4 * np.pi)
    return numbers
