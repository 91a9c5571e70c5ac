"""A world: building it, stepping it, and getting it out as pictures and files."""

from __future__ import annotations

import operator
import time
from typing import TYPE_CHECKING

import numpy as np

from taffeta import _native
from taffeta._overrides import assignments
from taffeta._segmentation import Segmentation
from taffeta._things import Cloth, Collider, Environment, Particles, Stitch, with_place
from taffeta._warnings import report

if TYPE_CHECKING:
    from collections.abc import Mapping
    from os import PathLike

    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self, Unpack

    from taffeta._options import (
        ClothOptions,
        ColliderOptions,
        ParticlesOptions,
        RopeOptions,
        SettingsOptions,
        StitchOptions,
    )

_MOST_TICKS = 2**32 - 1
# A step runs in pieces of about this many seconds, between which Python handles Ctrl-C.
_PIECE_SECONDS = 0.05


def _view(*values: object) -> dict[str, object]:
    keys = ("size", "target", "distance", "yaw", "pitch", "field_of_view")
    return dict(zip(keys, values, strict=True))


class World:
    """Cloths, colliders and particles on the GPU. Options are the keys of a scene file."""

    def __init__(self, **settings: Unpack[SettingsOptions]) -> None:
        """An empty world."""
        self._native = _native.World(settings)

    @classmethod
    def load(
        cls, scene: str | PathLike[str], overrides: Mapping[str, object] | None = None
    ) -> Self:
        """Builds a built-in scene by its name, a scene file, a model or a pattern.

        An override sets a key as if the file did: `{"cloth.0.fabric": "silk"}`.
        """
        return cls._around(_native.World.load(scene, assignments(overrides or {})))

    @classmethod
    def _around(cls, native: _native.World) -> Self:
        world = cls.__new__(cls)
        world._native = native
        report(native.take_lines())
        return world

    @property
    def cloths(self) -> tuple[Cloth, ...]:
        """In the order that they were added, with each copy as one. A scene's ropes come last."""
        return tuple(Cloth(self._native, place) for place in range(self._native.counts()[0]))

    @property
    def colliders(self) -> tuple[Collider, ...]:
        """In the order that they were added. A scene's characters follow its colliders."""
        return tuple(Collider(self._native, place) for place in range(self._native.counts()[1]))

    @property
    def particles(self) -> tuple[Particles, ...]:
        """Its sets of particles, in the order that they were added."""
        return tuple(Particles(self._native, place) for place in range(self._native.counts()[2]))

    @property
    def environments(self) -> tuple[Environment, ...]:
        """In the order that they were added."""
        return tuple(Environment(self._native, place) for place in range(self._native.counts()[3]))

    @property
    def ticks(self) -> int:
        """The ticks run since the start or the last reset."""
        return self._native.clock()[0]

    @property
    def time(self) -> float:
        """The simulated time of the newest tick, in s."""
        return self._native.clock()[1]

    def add_environment(self) -> Environment:
        """Begins one, which has every cloth and collider that is added until the next begins."""
        self._native.add_environment()
        return Environment(self._native, self._native.counts()[3] - 1)

    def add_cloth(self, **options: Unpack[ClothOptions]) -> Cloth:
        """Adds a piece of fabric, at rest. Give `mesh`, `grid` or `pattern`."""
        self._native.add_cloth(self._with_places(options, "cloth"))
        return Cloth(self._native, self._native.counts()[0] - 1)

    def add_rope(self, **options: Unpack[RopeOptions]) -> Cloth:
        """Adds a rope, or many strands such as hair, as a cloth without triangles."""
        self._native.add_rope(self._with_places(options, "rope"))
        return Cloth(self._native, self._native.counts()[0] - 1)

    def add_stitch(self, **options: Unpack[StitchOptions]) -> Stitch:
        """Sews the vertices of side `a` to those of side `b`, from the next tick on."""
        given = {
            key: with_place(value, "cloth", Cloth, self._native, f"stitch.{key}")
            for key, value in options.items()
        }
        return Stitch(self._native, self._native.add_stitch(given))

    def add_collider(self, **options: Unpack[ColliderOptions]) -> Collider:
        """Adds an obstacle. Give one shape."""
        self._native.add_collider(options)
        return Collider(self._native, self._native.counts()[1] - 1)

    def add_particles(self, **options: Unpack[ParticlesOptions]) -> Particles:
        """Adds a set of particles. Give `count` or `positions`."""
        self._native.add_particles(options)
        return Particles(self._native, self._native.counts()[2] - 1)

    def step(self, ticks: int = 1) -> None:
        """Runs whole ticks, and waits for them without the GIL.

        Ctrl-C stops it between two ticks, unless it carries pins or colliders that were just moved.
        """
        left, piece = operator.index(ticks), 1
        if not 0 <= left <= _MOST_TICKS:
            raise ValueError(f"ticks is {left}, but must be from 0 to {_MOST_TICKS}")
        while left:
            began = time.monotonic()
            left -= self._native.step(left, min(piece, left))
            is_quick = time.monotonic() - began < _PIECE_SECONDS
            piece = 2 * piece if is_quick else max(piece // 2, 1)
        report(self._native.take_lines())

    def reset(self) -> None:
        """Puts time and all its things back to their start. The wind stays as it is."""
        self._native.reset()

    def set_wind(self, velocity: ArrayLike, gust: float | None = None) -> None:
        """Changes the air's mean velocity, in m/s, and perhaps how much it varies."""
        self._native.set_wind(velocity, gust)

    def release(self) -> None:
        """Lets go of what `Cloth.grab` holds."""
        self._native.release()

    def snapshot(self) -> bytes:
        """All that has changed since it was built, as the bytes of a snapshot file."""
        return self._native.snapshot()

    def resume(self, snapshot: bytes) -> None:
        """Goes on from a snapshot of a world that had the same things, added in the same order."""
        self._native.resume(snapshot)
        report(self._native.take_lines())

    def bake(
        self,
        output: str | PathLike[str],
        *,
        seconds: float = 5.0,
        fps: float = 60.0,
        size: tuple[int, int] | None = None,
        colliders: bool | None = None,
    ) -> None:
        """Runs on from now, and writes a file as `taffeta bake` does: whole, or not at all."""
        self._native.bake(output, (seconds, fps), size, colliders)
        report(self._native.take_lines())

    def picture(
        self,
        size: tuple[int, int] = (640, 480),
        *,
        target: ArrayLike | None = None,
        distance: float | None = None,
        yaw: float | None = None,
        pitch: float | None = None,
        field_of_view: float | None = None,
    ) -> NDArray[np.uint8]:
        """Draws it at a width and a height, as sRGB of shape (height, width, 3), top row first.

        The other arguments change the scene's camera, or else one that frames the world.
        """
        view = _view(size, target, distance, yaw, pitch, field_of_view)
        (width, height), pixels = self._native.picture(view, False)
        return np.frombuffer(pixels, np.uint8).reshape(height, width, 4)[..., :3].copy()

    def segmentation(
        self,
        size: tuple[int, int] = (640, 480),
        *,
        target: ArrayLike | None = None,
        distance: float | None = None,
        yaw: float | None = None,
        pitch: float | None = None,
        field_of_view: float | None = None,
    ) -> Segmentation:
        """The depth and the mask of the `picture` that these arguments give, and its camera."""
        view = _view(size, target, distance, yaw, pitch, field_of_view)
        (width, height), (depth, mask), (eye, axes, focal) = self._native.segmentation(view)
        turn = np.array(axes) * [[1], [-1], [-1]]
        return Segmentation(
            np.frombuffer(depth, np.float32).reshape(height, width),
            np.frombuffer(mask, np.uint32).reshape(height, width),
            np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]]),
            np.vstack([np.column_stack([turn, -turn @ eye]), [0, 0, 0, 1]]),
        )

    def _with_places(self, options: Mapping[str, object], name: str) -> object:
        given = dict(options)
        if isinstance(pins := given.get("pins"), list | tuple):
            given["pins"] = [
                with_place(pin, "collider", Collider, self._native, f"{name}.pins[{place}]")
                for place, pin in enumerate(pins)
            ]
        return with_place(given, "worn_by", Collider, self._native, name)

    def _repr_png_(self) -> bytes:
        """How a notebook shows it."""
        return self._native.picture({"size": (640, 480)}, True)[1]
