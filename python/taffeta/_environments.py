"""Many copies of a scene in one world, with one array for each kind of action and observation."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from taffeta import _native
from taffeta._overrides import assignments
from taffeta._world import World

if TYPE_CHECKING:
    from os import PathLike

    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

    from taffeta._things import Environment

_MOST = 16384
# Further than this, in m, is no position.
_FURTHEST = 1e9


def _numbers(name: str, given: ArrayLike, *shapes: tuple[int, ...]) -> NDArray[np.float32]:
    """Checked as a whole, so that a call changes all environments or none."""
    try:
        array = np.asarray(given, np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name}: expected numbers of shape {shapes[0]}; {error}") from None
    if array.shape not in shapes:
        expected = " or ".join(map(str, shapes))
        raise ValueError(f"{name}: expected the shape {expected}, found {array.shape}")
    if not (is_sound := np.abs(array) <= _FURTHEST).all():
        place = np.argwhere(~is_sound)[0].tolist()
        raise ValueError(
            f"{name}{place} is {array[tuple(place)]}, but must be finite and within ±1e9"
        )
    return array.astype(np.float32)


def _places(name: str, given: ArrayLike | None, count: int) -> NDArray[np.intp]:
    """From some indices, or a flag for each."""
    if given is None:
        return np.arange(count)
    array = np.atleast_1d(given)
    if array.dtype == bool and array.shape == (count,):
        return np.flatnonzero(array)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise ValueError(f"{name}: expected some indices, or {count} flags")
    if (wrong := array[(array < 0) | (array >= count)]).size:
        raise IndexError(f"{name}: {wrong[0]} is out of range, as there are {count}")
    if len(np.unique(array)) < len(array):
        raise ValueError(f"{name}: an index is there twice")
    return array.astype(np.intp)


class Environments:
    """The N environments of a world, each with V vertices of cloth, P pins and C colliders.

    An environment gives the same bits alone as among others, and resetting it changes no other.
    """

    def __init__(self, world: World) -> None:
        """Of a world that has nothing outside its environments. Add nothing to it afterwards."""
        self._world, self._native = world, world._native
        self._all = world.environments
        if not self._all:
            raise ValueError("the world has no environment; call add_environment before each")
        runs = [self._native.things_of(place) for place in range(len(self._all))]
        if runs[0][0][0] or runs[0][1][0]:
            raise ValueError("the world has a cloth or a collider before its first environment")
        if any(self._native.cloth_array(0, self._native.counts()[0], "can_tear")):
            raise ValueError("a cloth has a tear_strain, so its vertices would not fit one array")
        sizes = [self._sizes(*own) for own in runs]
        for place, own in enumerate(sizes):
            if own != sizes[0]:
                raise ValueError(
                    f"environment {place} has {own} vertices, pins and colliders, "
                    f"but the first has {sizes[0]}"
                )
        self._vertices, self._pins, self._colliders = sizes[0]
        self._settled: NDArray[np.float32] | None = None
        # Cloth that has settled or was put on starts again from there.
        if not np.array_equal(self.positions, self._of_cloths("start", self._vertices)):
            self._settled = self.positions
            self.reset()

    @classmethod
    def load(
        cls,
        scene: str | PathLike[str],
        count: int,
        overrides: Mapping[str, object] | Sequence[Mapping[str, object]] | None = None,
        *,
        measure_forces: bool = False,
    ) -> Self:
        """Builds `count` copies of a scene. Overrides are as in `World.load`, for all or each."""
        if not 1 <= operator.index(count) <= _MOST:
            raise ValueError(f"count is {count}, but must be from 1 to {_MOST}")
        if isinstance(overrides, Sequence):
            if len(overrides) != count:
                raise ValueError(
                    f"overrides: expected one for each of {count}, found {len(overrides)}"
                )
            each = [assignments(own) for own in overrides]
        else:
            each = [assignments(overrides or {})] * count
        return cls(World._around(_native.World.load_environments(scene, each, measure_forces)))

    def __len__(self) -> int:
        return len(self._all)

    def __getitem__(self, place: int) -> Environment:
        """One of them, for all that a single cloth or collider can do."""
        return self._all[place]

    @property
    def world(self) -> World:
        """The world that they are in."""
        return self._world

    @property
    def positions(self) -> NDArray[np.float32]:
        """Of shape (N, V, 3), in m. The cloths of an environment follow each other."""
        return self._of_cloths("positions", self._vertices)

    @property
    def velocities(self) -> NDArray[np.float32]:
        """Of shape (N, V, 3), in m/s: the mean over the newest tick."""
        return self._of_cloths("velocities", self._vertices)

    @property
    def normals(self) -> NDArray[np.float32]:
        """Unit vectors, of shape (N, V, 3)."""
        return self._of_cloths("normals", self._vertices)

    @property
    def pin_forces(self) -> NDArray[np.float32]:
        """Of shape (N, P, 3), in N. This and the next two need `measure_forces`."""
        return self._of_cloths("pin_forces", self._pins)

    @property
    def forces(self) -> NDArray[np.float32]:
        """On each collider, of shape (N, C, 3), in N."""
        return self._of_colliders("force", 3)

    @property
    def torques(self) -> NDArray[np.float32]:
        """About each collider's position, of shape (N, C, 3), in N·m."""
        return self._of_colliders("torque", 3)

    @property
    def poses(self) -> NDArray[np.float32]:
        """Each `Collider.pose`, of shape (N, C, 7): a position, then a quaternion."""
        return self._of_colliders("pose", 7)

    def move(self, poses: ArrayLike, colliders: ArrayLike | None = None) -> None:
        """Sets where the next step carries all of an environment's colliders, or K of them.

        The shape is (N, K, 3) for positions, or (N, K, 7) with rotations.
        """
        own = _places("colliders", colliders, self._colliders)
        array = _numbers("poses", poses, (len(self), len(own), 3), (len(self), len(own), 7))
        if array.shape[2] == 7 and not (np.linalg.norm(array[..., 3:], axis=2) > 1e-9).all():
            raise ValueError("poses: a rotation is zero; unturned is 0, 0, 0, 1")
        places = np.arange(len(self))[:, None] * self._colliders + own
        self._native.move_colliders(places.astype(np.uint32).tobytes(), array.tobytes())

    def move_pins(self, targets: ArrayLike) -> None:
        """Sets where the next step carries the pins, of shape (N, P, 3), in m."""
        self._native.move_all_pins(
            _numbers("targets", targets, (len(self), self._pins, 3)).tobytes()
        )

    def step(self, ticks: int = 1) -> NDArray[np.float32]:
        """Runs them all, as `World.step` does, and returns `positions`."""
        self._world.step(ticks)
        return self.positions

    def reset(self, which: ArrayLike | None = None, positions: ArrayLike | None = None) -> None:
        """Starts all again, or the K that indices or flags name.

        Cloth goes back to its start, or comes to rest at `positions`, of shape (K, V, 3).
        """
        places = _places("which", which, len(self))
        if positions is None and self._settled is not None:
            positions = self._settled[places]
        points = b""
        if positions is not None:
            points = _numbers("positions", positions, (len(places), self._vertices, 3)).tobytes()
        self._native.reset_environments(places.tolist(), points)

    def _sizes(self, cloths: list[int], colliders: list[int]) -> tuple[int, int, int]:
        first, end = cloths
        vertices, pins = (
            len(self._native.cloth_array(first, end, it)) for it in ("start", "pinned")
        )
        return vertices // 12, pins // 4, colliders[1] - colliders[0]

    def _of_cloths(self, name: str, rows: int) -> NDArray[np.float32]:
        data = self._native.cloth_array(0, self._native.counts()[0], name)
        return np.frombuffer(data, np.float32).reshape(len(self), rows, 3)

    def _of_colliders(self, name: str, width: int) -> NDArray[np.float32]:
        data = self._native.collider_array(0, len(self) * self._colliders, name)
        return np.frombuffer(data, np.float32).reshape(len(self), self._colliders, width)
