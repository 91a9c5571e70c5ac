"""Poses the meshes of a plain GLB file, by the glTF specification and without Taffeta."""

import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def matrix(translation: Floats, rotation: Floats, scale: Floats) -> Floats:
    x, y, z, w = rotation / np.linalg.norm(rotation)
    turn = np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
        ]
    )
    result = np.eye(4)
    result[:3, :3], result[:3, 3] = turn * scale, translation
    return result


def slerp(a: Floats, b: Floats, share: float) -> Floats:
    b = -b if a @ b < 0 else b
    angle = np.arccos(min(1.0, float(a @ b)))
    if angle < 1e-4:
        return a + share * (b - a)
    mixed: Floats = np.sin((1 - share) * angle) * a + np.sin(share * angle) * b
    return mixed / float(np.sin(angle))


class Glb:
    """A GLB of indexed triangles, without compression, sparse accessors or cubic splines."""

    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json: dict[str, Any] = json.loads(data[20 : 20 + length])
        self.binary = data[28 + length :]
        self.nodes: list[dict[str, Any]] = self.json["nodes"]

    def accessor(self, index: int) -> Floats:
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        kind, width = np.dtype(COMPONENTS[accessor["componentType"]]), WIDTHS[accessor["type"]]
        offset = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = (view.get("byteStride", kind.itemsize * width), kind.itemsize)
        stored: NDArray[Any] = np.ndarray(
            (accessor["count"], width), kind, self.binary, offset, strides
        )
        values: Floats = stored.astype(np.float64)
        return values / np.iinfo(kind).max if accessor.get("normalized") else values

    def clip(self, name: str) -> dict[str, Any]:
        clips: list[dict[str, Any]] = self.json["animations"]
        return next(clip for clip in clips if clip["name"].lower() == name.lower())

    def duration(self, clip: str) -> float:
        return max(float(self.accessor(it["input"])[-1, 0]) for it in self.clip(clip)["samplers"])

    def node_matrices(self, clip: str | None, time: float) -> list[Floats]:
        """Each node's matrix in the scene, at `time` into the clip, or as stored without one."""
        rest = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
        poses = [
            {key: np.array(node.get(key, rest[key]), float) for key in rest} for node in self.nodes
        ]
        for node, path, value in self.samples(clip, time) if clip else []:
            poses[node][path] = value
        placed = [np.eye(4)] * len(self.nodes)
        waiting = [
            (root, np.eye(4)) for root in self.json["scenes"][self.json.get("scene", 0)]["nodes"]
        ]
        while waiting:
            index, parent = waiting.pop()
            node = self.nodes[index]
            local = (
                np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else matrix(**poses[index])
            )
            placed[index] = parent @ local
            waiting += [(child, placed[index]) for child in node.get("children", [])]
        return placed

    def samples(self, clip: str, time: float) -> Iterator[tuple[int, str, Floats]]:
        animation = self.clip(clip)
        for channel in animation["channels"]:
            sampler, target = animation["samplers"][channel["sampler"]], channel["target"]
            interpolation = sampler.get("interpolation", "LINEAR")
            if interpolation == "CUBICSPLINE" or target["path"] == "weights":
                raise ValueError(f"{clip} has a cubic spline or a morph target")
            times, values = self.accessor(sampler["input"])[:, 0], self.accessor(sampler["output"])
            place = float(np.interp(time, times, np.arange(len(times))))
            before, after = values[int(place)], values[min(int(place) + 1, len(times) - 1)]
            share = 0.0 if interpolation == "STEP" else place % 1
            is_turn = target["path"] == "rotation"
            value = slerp(before, after, share) if is_turn else before + share * (after - before)
            yield target["node"], target["path"], value

    def surfaces(self, clip: str | None, time: float) -> Iterator[tuple[str, Floats, Indices]]:
        """The node's name, the posed vertices and the triangles of each primitive."""
        placed = self.node_matrices(clip, time)
        for index, node in enumerate(self.nodes):
            for primitive in (
                self.json["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []
            ):
                attributes = primitive["attributes"]
                points = np.pad(
                    self.accessor(attributes["POSITION"]), ((0, 0), (0, 1)), constant_values=1
                )
                if "skin" in node:
                    skin = self.json["skins"][node["skin"]]
                    unbind = (
                        self.accessor(skin["inverseBindMatrices"])
                        .reshape(-1, 4, 4)
                        .transpose(0, 2, 1)
                    )
                    joints = np.array([placed[joint] for joint in skin["joints"]]) @ unbind
                    chosen = joints[self.accessor(attributes["JOINTS_0"]).astype(int)]
                    posed = np.einsum(
                        "vk,vkij,vj->vi", self.accessor(attributes["WEIGHTS_0"]), chosen, points
                    )
                else:
                    posed = points @ placed[index].T
                triangles = self.accessor(primitive["indices"]).astype(np.int64).reshape(-1, 3)
                yield node.get("name", ""), posed[:, :3], triangles
