"""Depth and mask pictures."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Segmentation:
    """What lies at the middle of each pixel. Pictures have the shape (height, width)."""

    depth: NDArray[np.float32]
    """How far in front of the camera, along its axis, in m; infinite where there is nothing."""
    mask: NDArray[np.uint32]
    """The `label` of a cloth, a collider or a set of particles; 0 for nothing or the ground."""
    intrinsics: NDArray[np.float64]
    """The camera's 3 by 3 matrix, as OpenCV has it: pixel (0, 0) is the middle of the first."""
    extrinsics: NDArray[np.float64]
    """The 4 by 4 matrix from the world to the camera, whose x is right, y down and z forward."""

    def points(self) -> NDArray[np.float64]:
        """Where in the world each pixel is, in m, of shape (height, width, 3). NaN for nothing."""
        rows, columns = np.indices(self.depth.shape)
        rays = np.stack([columns, rows, np.ones_like(rows)], -1) @ np.linalg.inv(self.intrinsics).T
        seen = rays * np.where(np.isinf(self.depth), np.nan, self.depth)[..., None]
        points: NDArray[np.float64] = (seen - self.extrinsics[:3, 3]) @ self.extrinsics[:3, :3]
        return points
