#!/usr/bin/env python3
"""Counts the edges that pierce triangles in each frame of a bake, and fails if there are any.

It shares nothing with the solver: it reads the `.npz`, and goes by signs of volumes in float64.
"""

import argparse
import itertools
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]


def filed(corners: Floats, side: float) -> tuple[Indices, Indices]:
    """Each cell of a grid that each item's box meets, and the item. No box is wider than a cell."""
    ends = np.floor(np.stack([corners.min(axis=1), corners.max(axis=1)]) / side).astype(np.int64)
    cells, items = [], []
    for choice in itertools.product((0, 1), repeat=3):
        is_new = ((ends[0] != ends[1]) | (np.array(choice) == 0)).all(axis=1)
        x, y, z = (ends[end, is_new, axis] for axis, end in enumerate(choice))
        cells.append((x << 42) + (y << 21) + z)
        items.append(np.flatnonzero(is_new))
    order = np.argsort(np.concatenate(cells))
    return np.concatenate(cells)[order], np.concatenate(items)[order]


def near_pairs(edges: Floats, triangles: Floats) -> tuple[Indices, Indices]:
    """The edges and triangles that share a cell, each pair once."""
    side = 1.001 * max(float(np.ptp(corners, axis=1).max()) for corners in (edges, triangles))
    (edge_cells, edge), (cells, triangle) = filed(edges, side), filed(triangles, side)
    first = np.searchsorted(cells, edge_cells)
    counts = np.searchsorted(cells, edge_cells, side="right") - first
    places = np.arange(counts.sum()) + np.repeat(first - counts.cumsum() + counts, counts)
    edge, triangle = np.repeat(edge, counts), triangle[places]
    for axis in range(3):
        own, other = edges[..., axis], triangles[..., axis]
        meet = own.min(axis=1)[edge] <= other.max(axis=1)[triangle]
        meet &= own.max(axis=1)[edge] >= other.min(axis=1)[triangle]
        edge, triangle = edge[meet], triangle[meet]
    pairs = np.unique(edge * len(triangles) + triangle)
    return pairs // len(triangles), pairs % len(triangles)


def volume(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """Six times that of each tetrahedron, with its sign."""
    volumes: Floats = np.einsum("ij,ij->i", np.cross(b - a, c - a), d - a)
    return volumes


def count(positions: Floats, triangles: Indices) -> int:
    """The crossings of one frame."""
    edges = np.unique(np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
    edge, triangle = near_pairs(positions[edges], positions[triangles])
    edges, triangles = edges[edge], triangles[triangle]
    are_apart = (edges[:, :, None] != triangles[:, None, :]).all(axis=(1, 2))
    (start, end), (a, b, c) = positions[edges[are_apart].T], positions[triangles[are_apart].T]
    spans = volume(a, b, c, start) * volume(a, b, c, end) < 0
    around = np.stack([volume(start, end, *side) for side in ((a, b), (b, c), (c, a))])
    return int((spans & ((around >= 0).all(axis=0) | (around <= 0).all(axis=0))).sum())


def main() -> int:
    """Returns the exit code."""
    parser = argparse.ArgumentParser(description="Counts edge-triangle crossings in a bake.")
    parser.add_argument("bake", type=Path, help="an .npz from `taffeta bake`")
    bake = np.load(parser.parse_args().bake)
    triangles = bake["triangles"].astype(np.int64)
    counts = [count(frame.astype(np.float64), triangles) for frame in bake["positions"]]
    crossed = np.count_nonzero(counts)
    print(f"{crossed} of {len(counts)} frames have crossings; the most is {max(counts)}")
    return int(any(counts))


if __name__ == "__main__":
    sys.exit(main())
