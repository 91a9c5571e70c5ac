"""The things in a world. Their arrays are read-only copies, which later steps leave alone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from taffeta import _native

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

    from taffeta._options import (
        FabricOptions,
        IgnoreOptions,
        InertiaOptions,
        PinOptions,
        PoseOptions,
        PresetName,
        SolidStateOptions,
    )


@dataclass(frozen=True)
class _Thing:
    _world: _native.World = field(repr=False)
    _place: int

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._place}>"


def _points(data: bytes) -> NDArray[np.float32]:
    return np.frombuffer(data, np.float32).reshape(-1, 3)


def place_of(thing: object, kind: type[_Thing], world: _native.World, key: str) -> int:
    """The number that a world knows one of its things by."""
    if not (isinstance(thing, kind) and thing._world is world):
        raise ValueError(f"{key}: {thing!r} is not a {kind.__name__.lower()} of this world")
    return thing._place


def with_place(
    options: object, key: str, kind: type[_Thing], world: _native.World, name: str
) -> object:
    """Options that have a thing under a key, with its number there. The engine judges all else."""
    if not isinstance(options, Mapping) or options.get(key) is None:
        return options
    return {**options, key: place_of(options[key], kind, world, f"{name}.{key}")}


class Cloth(_Thing):
    """One of `World.cloths`. A rope is one without triangles.

    Its vertices keep the order of its mesh. Any that tears add come after those.
    """

    @property
    def label(self) -> int:
        """Its number in a `Segmentation.mask`, until anything is added to the world."""
        return 1 + self._place

    @property
    def positions(self) -> NDArray[np.float32]:
        """Of shape (V, 3), in m."""
        return _points(self._array("positions"))

    @property
    def velocities(self) -> NDArray[np.float32]:
        """Of shape (V, 3), in m/s: the mean over the newest tick."""
        return _points(self._array("velocities"))

    @property
    def normals(self) -> NDArray[np.float32]:
        """Unit vectors, of shape (V, 3)."""
        return _points(self._array("normals"))

    @property
    def strain(self) -> NDArray[np.float32]:
        """For each of `edges`, its length over its length at rest, less 1."""
        return np.frombuffer(self._array("strain"), np.float32)

    @property
    def triangles(self) -> NDArray[np.uint32]:
        """Indices of vertices, of shape (T, 3). A tear changes them, and keeps their order."""
        return np.frombuffer(self._array("triangles"), np.uint32).reshape(-1, 3)

    @property
    def parents(self) -> NDArray[np.uint32]:
        """For each vertex that tears have added, the earlier one that it parted from."""
        return np.frombuffer(self._array("parents"), np.uint32)

    @property
    def edges(self) -> NDArray[np.uint32]:
        """Indices of vertices, of shape (E, 2): each segment or side of a triangle, once."""
        return np.frombuffer(self._array("edges"), np.uint32).reshape(-1, 2)

    @property
    def pinned(self) -> NDArray[np.uint32]:
        """The P pinned vertices, each once, in the order that its pins select them."""
        return np.frombuffer(self._array("pinned"), np.uint32)

    @property
    def pin_forces(self) -> NDArray[np.float32]:
        """What it exerts on each of `pinned`, in N: the mean over the newest tick."""
        return _points(self._array("pin_forces"))

    @property
    def held(self) -> NDArray[np.uint32]:
        """The H vertices that `take_hold`, or a pin with a time or a collider, holds."""
        return np.frombuffer(self._array("held"), np.uint32)

    @property
    def held_forces(self) -> NDArray[np.float32]:
        """What it exerts on each of `held`, of shape (H, 3), in N."""
        return _points(self._array("held_forces"))

    @property
    def is_asleep(self) -> bool:
        """Whether it is left out of the steps, since `sleep`."""
        return any(self._array("is_asleep"))

    def move_pins(self, targets: ArrayLike) -> None:
        """Sets a point for each of `pinned`, in m. The next step carries them there evenly."""
        self._world.move_pins(self._place, targets)

    def grab(self, vertex: int, target: ArrayLike) -> None:
        """Pulls the cloth around a vertex toward a point, in m, until `World.release`.

        Call it again to move the point. A world has one grab at a time.
        """
        self._world.grab(self._place, vertex, target)

    def take_hold(self, **pin: Unpack[PinOptions]) -> None:
        """Pins vertices where they are in the next tick: in the world, or on a `collider`.

        They are selected among the positions that the cloth started at.
        """
        self._world.take_hold(
            self._place, with_place(pin, "collider", Collider, self._world, "pin")
        )

    def let_go(self, vertices: ArrayLike | None = None) -> None:
        """Frees some or all vertices of `take_hold`, and of pins with a time or a collider."""
        self._world.let_go(self._place, vertices)

    def set_fabric(self, fabric: PresetName | FabricOptions) -> None:
        """Changes its fabric, and keeps its motion."""
        self._world.set_fabric(self._place, fabric)

    def ignore(self, collider: Collider, **parts: Unpack[IgnoreOptions]) -> None:
        """Lets it pass through a collider, or through some `joints` or `vertices` of one."""
        self._world.ignore(
            self._place, place_of(collider, Collider, self._world, "collider"), parts
        )

    def reset(self) -> None:
        """Starts it again where its pins are now, and leaves time and all else as they are."""
        self._world.reset_cloth(self._place, None)

    def reset_to(self, positions: ArrayLike) -> None:
        """Like `reset`, but starts it at rest with its vertices, and its pins, at these points."""
        self._world.reset_cloth(self._place, positions)

    def sleep(self) -> None:
        """Stops simulating it, and all that is sewn to it. It keeps its shape and meets nothing."""
        self._world.set_asleep(self._place, True)

    def wake(self) -> None:
        """Simulates them again, from where they are and with the speed that they have."""
        self._world.set_asleep(self._place, False)

    def set_blend(self, blend: float) -> None:
        """Shows worn cloth from 0, where the skin would take it, to 1, as it is simulated."""
        self._world.set_blend(self._place, blend)

    def set_inertia(self, **inertia: Unpack[InertiaOptions]) -> None:
        """Changes how much of its wearer's motion it feels. What is left out is felt in full."""
        self._world.set_inertia(self._place, inertia)

    def _array(self, name: str) -> bytes:
        return self._world.cloth_array(self._place, self._place + 1, name)


class Collider(_Thing):
    """One of `World.colliders`: an obstacle, or a scene's character."""

    @property
    def label(self) -> int:
        """Its number in a `Segmentation.mask`, until anything is added to the world."""
        return 1 + self._world.counts()[0] + self._place

    @property
    def force(self) -> NDArray[np.float32]:
        """What cloth and particles exert on it, in N: the mean over the newest tick."""
        return self._vector("force")

    @property
    def torque(self) -> NDArray[np.float32]:
        """The torque of that about its position, in N·m."""
        return self._vector("torque")

    @property
    def pose(self) -> NDArray[np.float32]:
        """A position, then a quaternion: where it is if it has a `mass`, else as last given."""
        return self._vector("pose")

    @property
    def velocity(self) -> NDArray[np.float32]:
        """Of one with a `mass`, in m/s."""
        return self._vector("velocity")

    @property
    def angular_velocity(self) -> NDArray[np.float32]:
        """Of one with a `mass`, in rad/s about the world's axes."""
        return self._vector("angular_velocity")

    def set_state(self, **state: Unpack[SolidStateOptions]) -> None:
        """Puts one with a `mass` in a state at once, from which it goes on by itself."""
        self._world.set_solid_state(self._place, state)

    def take_impulse(self) -> NDArray[np.float32]:
        """What cloth, ropes and particles have given one with a `mass` since this was last called.

        Of shape (2, 3): the impulse in N·s, and its moment about the solid's middle in N·m·s.
        """
        return self._vector("impulse").reshape(2, 3)

    def move(self, **pose: Unpack[PoseOptions]) -> None:
        """Sets a pose. The next step carries it there evenly, with whatever is in its way."""
        self._world.move_collider(self._place, pose)

    def teleport(self, **pose: Unpack[PoseOptions]) -> None:
        """Puts it at a pose at once, through whatever is in the way. What it wears goes along."""
        self._world.teleport(self._place, pose)

    def _vector(self, name: str) -> NDArray[np.float32]:
        return np.frombuffer(
            self._world.collider_array(self._place, self._place + 1, name), np.float32
        )


class Environment(_Thing):
    """One of `World.environments`: cloths and colliders that meet only each other."""

    @property
    def cloths(self) -> tuple[Cloth, ...]:
        """In the order that they were added."""
        places = range(*self._world.things_of(self._place)[0])
        return tuple(Cloth(self._world, place) for place in places)

    @property
    def colliders(self) -> tuple[Collider, ...]:
        """In the order that they were added."""
        places = range(*self._world.things_of(self._place)[1])
        return tuple(Collider(self._world, place) for place in places)

    def reset(self) -> None:
        """Puts its cloths, pins and colliders back at their start, and leaves all else as it is."""
        self._world.reset_environments([self._place], b"")


class Stitch(_Thing):
    """A seam, a button or some ties, from `World.add_stitch`."""

    def remove(self) -> None:
        """Undoes it."""
        self._world.remove_stitch(self._place)


class Particles(_Thing):
    """One of `World.particles`: a set of particles."""

    @property
    def label(self) -> int:
        """Its number in a `Segmentation.mask`, until anything is added to the world."""
        return 1 + sum(self._world.counts()[:2]) + self._place

    @property
    def positions(self) -> NDArray[np.float32]:
        """Of shape (N, 3), in m. In two dimensions z is 0."""
        return _points(self._world.particle_positions(self._place))
