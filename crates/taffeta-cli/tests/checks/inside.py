"""How much of a baked cloth is inside its character's body, frame by frame, as JSON.

    python3 inside.py bake.npz Knight.glb --clip Running_A --joint chest --without Knight_Cape

The body is posed from its own file, unplaced, with its clip starting at time 0. A vertex is inside
where the body's winding number is over 0.5. It is pinned if it keeps its place on the joint.
"""

import argparse
import json
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import numpy as np

from posing import Floats, Glb, Indices

PAIRS_AT_ONCE = 50_000
PINNED_WITHIN_M = 1e-4


def solid_angles(points: Floats, corners: Floats) -> Floats:
    """Of the triangles around each point, in whole spheres (Van Oosterom and Strackee, 1983)."""
    numbers = np.zeros(len(points))
    by_axis = np.ascontiguousarray(corners.transpose(1, 2, 0))[:, :, None]
    step = 1 + PAIRS_AT_ONCE // (1 + len(corners))
    for start in range(0, len(points), step):
        a, b, c = by_axis - points[start : start + step].T[:, :, None]
        ab, bc, ca = (a * b).sum(0), (b * c).sum(0), (c * a).sum(0)
        la, lb, lc = (np.sqrt((it * it).sum(0)) for it in (a, b, c))
        volume = sum(a[i] * (b[i - 2] * c[i - 1] - b[i - 1] * c[i - 2]) for i in range(3))
        angles = np.arctan2(volume, la * lb * lc + ab * lc + bc * la + ca * lb)
        numbers[start : start + step] = angles.sum(1) / (2 * np.pi)
    return numbers


def shells(positions: Floats, triangles: Indices) -> Iterator[tuple[Indices, Indices]]:
    """The triangles of each connected piece, and a fan of triangles with the same border."""
    _, first, place = np.unique(positions.round(6), axis=0, return_index=True, return_inverse=True)
    triangles = first[place.ravel()][triangles]
    labels = np.arange(len(positions))
    while np.ptp(labels[triangles], axis=1).any():
        np.minimum.at(labels, triangles, labels[triangles].min(axis=1, keepdims=True))
    for label in np.unique(labels[triangles]):
        own = triangles[labels[triangles[:, 0]] == label]
        edges = own[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
        pairs, pair = np.unique(np.sort(edges), axis=0, return_inverse=True)
        uses = np.bincount(pair.ravel(), np.sign(edges[:, 1] - edges[:, 0]))
        directed = np.where(uses[:, None] > 0, pairs, pairs[:, ::-1])
        border = directed.repeat(np.abs(uses).astype(np.int64), axis=0)
        yield own, np.column_stack([border, np.full(len(border), label)])


def winding_numbers(points: Floats, body: Floats, pieces: list[tuple[Indices, Indices]]) -> Floats:
    numbers = np.zeros(len(points))
    for triangles, fan in pieces:
        # From outside a piece's box, any surface in that box with its border looks as large.
        corners = body[triangles]
        near = ((corners.min((0, 1)) <= points) & (points <= corners.max((0, 1)))).all(axis=1)
        numbers[near] += solid_angles(points[near], corners)
        numbers[~near] += solid_angles(points[~near], body[fan])
    return numbers


def body_at(model: Glb, clip: str, time: float, without: list[str]) -> tuple[Floats, Indices]:
    positions: Floats = np.zeros((0, 3))
    triangles: Indices = np.zeros((0, 3), np.int64)
    for name, vertices, own in model.surfaces(clip, time):
        if not any(fnmatch(name, pattern) for pattern in without):
            triangles = np.vstack([triangles, own + len(positions)])
            positions = np.vstack([positions, vertices])
    return positions, triangles


def measure(
    bake: Path, model: Glb, clip: str, loops: bool, joint: str, without: list[str]
) -> dict[str, Any]:
    arrays = np.load(bake)
    frames, times = arrays["positions"].astype(float), arrays["times"]
    if loops:
        times = times % model.duration(clip)
    node = [it.get("name") for it in model.nodes].index(joint)
    to_joint = np.linalg.inv([model.node_matrices(clip, time)[node] for time in times])
    on_joint = frames @ to_joint[:, :3, :3].transpose(0, 2, 1) + to_joint[:, None, :3, 3]
    strays = np.linalg.norm(on_joint - on_joint[0], axis=2).max(axis=0)
    free = strays > PINNED_WITHIN_M

    pieces = list(shells(*body_at(model, clip, 0, without)))
    shares, stays, longest = [], np.zeros(free.sum(), int), 0
    for points, time in zip(frames[:, free], times, strict=True):
        inside = winding_numbers(points, body_at(model, clip, time, without)[0], pieces) > 0.5
        stays = (stays + 1) * inside
        longest = max(longest, int(stays.max()))
        shares.append(round(float(inside.mean()), 5))
    return {
        "pinned": int((~free).sum()),
        "free": int(free.sum()),
        "farthest_stray": float(strays.max()),
        "worst_share": max(shares),
        "longest_stay_in_frames": longest,
        "shares": shares,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bake", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--clip", required=True)
    parser.add_argument("--hold", action="store_true", help="the clip does not loop")
    parser.add_argument("--joint", required=True, help="the joint that the pins follow")
    parser.add_argument("--without", nargs="*", default=[], help="nodes that are not body")
    given = parser.parse_args()
    model, loops = Glb(given.model), not given.hold
    print(json.dumps(measure(given.bake, model, given.clip, loops, given.joint, given.without)))


if __name__ == "__main__":
    main()
