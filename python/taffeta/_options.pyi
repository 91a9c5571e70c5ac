# Written by tools/write_options.py. Change the keys, not this file.

from collections.abc import Sequence
from typing import Literal, TypeAlias

from numpy.typing import ArrayLike
from typing_extensions import Required, TypedDict

from taffeta._things import Cloth, Collider

class SettingsOptions(TypedDict, total=False):
    air_density: float
    """In kg/m³; 1.2 by default. 0 turns lift and drag off."""
    gravity: ArrayLike
    """In m/s²; [0, -9.81, 0] by default."""
    gust: float
    """How much the wind varies in time and space, as a share of its speed; 0 by default."""
    measure_forces: bool
    """Whether ticks sum the forces on pins and colliders, for a program to read. It takes some time, and changes no result. False by default, but true for a `World` in Python."""
    settle: float
    """How long cloth settles before the first frame, in s; 0 by default."""
    tick_rate: int
    """Ticks in a simulated second, from 10 to 1,000; 60 by default."""
    wind: ArrayLike
    """The air's mean velocity, in m/s; calm by default."""

PresetName: TypeAlias = Literal["silk", "cotton", "wool", "denim", "leather"]

class FabricOptions(TypedDict, total=False):
    bend: float
    """The stiffness in bending, in N·m."""
    density: float
    """In kg/m²."""
    drag: float
    """The drag coefficient, without a unit."""
    internal_damping: float
    """In s. It damps deformation, and does not slow a fall."""
    lift: float
    """The lift coefficient, without a unit."""
    preset: PresetName
    """Where the other values come from; "cotton" by default."""
    shear: float
    """The stiffness in shear, in N/m."""
    stretch: float | ArrayLike
    """The stiffness along [warp, weft], or one number for both, in N/m."""

FitName: TypeAlias = Literal["rest", "start"]

class GridOptions(TypedDict, total=False):
    size: ArrayLike
    """Along x and z, in m."""
    vertices: ArrayLike
    """Along x and z."""

class InertiaOptions(TypedDict, total=False):
    angular: float
    """The share of its turning; 1 by default."""
    linear: float
    """The share of the trunk's speed; 1 by default."""
    local_space: float
    """The share of the felt motion that calm air and `damping` go along with; 0 by default. At 1, steady running blows nothing back."""
    max_angular_speed: float
    """The most turning that is felt, in rad/s; any by default."""
    max_speed: float
    """The most speed that is felt, in m/s; any by default."""

ChannelName: TypeAlias = Literal["red", "green", "blue", "alpha"]

class MaxDistanceOptions(TypedDict, total=False):
    channel: ChannelName
    """The channel that is painted; "red" by default, which serves for shades of grey too."""
    graded: float
    """From 0 at the pins to this at the vertex farthest from them, in m."""
    painted: float
    """From 0 where the vertex colour's channel is 0 to this where it is 1, in m."""

Distances: TypeAlias = float | ArrayLike | MaxDistanceOptions

class MeshOptions(TypedDict, total=False):
    colors: ArrayLike
    """Red, green, blue and perhaps alpha of each vertex, from 0 to 1, as displayed. A pin's `color` and a `painted` distance read them."""
    materials: ArrayLike
    """A number for each triangle, which a pin's `material` names."""
    positions: Required[ArrayLike]
    """x, y and z of each vertex, in m."""
    triangles: Required[ArrayLike]
    """Three indices of vertices for each triangle."""
    uvs: ArrayLike
    """u and v of each vertex. A cloth's warp runs along u."""

class BoxOptions(TypedDict, total=False):
    max: Required[ArrayLike]
    """Its highest corner, in m."""
    min: Required[ArrayLike]
    """Its lowest corner, in m."""

Color: TypeAlias = str | ArrayLike

PinOptions = TypedDict("PinOptions", {
    "box": BoxOptions,
    "collider": Collider,
    "color": Color,
    "from": float,
    "joint": int,
    "material": int,
    "near_body": float,
    "roots": int,
    "top": float,
    "until": float,
    "vertices": ArrayLike,
}, total=False)

class RegionFabricOptions(TypedDict, total=False):
    bend: float
    """The stiffness in bending, in N·m, as for a collar: up to 1,000 times the cloth's."""
    density: float
    """In kg/m², as for a weighted hem: from 0.1 to 100 times the cloth's."""
    stretch: float
    """The stiffness along its stiffer way, in N/m, as for a knitted cuff: from a thousandth of the cloth's up to all of it. The other way and shear are softened in proportion."""

class RegionOptions(TypedDict, total=False):
    box: BoxOptions
    """The vertices that start in this box or on it."""
    color: Color
    """The vertices that are painted this colour, as displayed, to within 0.25 in each channel."""
    fabric: RegionFabricOptions
    """In place of these values of the cloth's fabric."""
    material: int
    """The vertices of the faces that have this material."""
    near_body: float
    """The vertices that start inside the wearer's body, or no further than this from it, in m."""
    pressure: float
    """In place of the cloth's `pressure`, in Pa."""
    rest_scale: float
    """In place of the cloth's `rest_scale`. Under 1 it makes elastic."""
    roots: int
    """This many vertices from the root of each strand of a rope, which is its end with the lower number. A pin on two clamps it, as a scalp does a hair."""
    tear_strain: float
    """In place of the cloth's `tear_strain`, which it need not have."""
    top: float
    """The vertices that start no further than this below the cloth's highest, in m."""
    vertices: ArrayLike
    """These vertices, counted from 0 in the order of the mesh or of the grid."""

RestShapeName: TypeAlias = Literal["mesh", "flat"]

class BindOptions(TypedDict, total=False):
    inverse: Required[ArrayLike]
    """The inverse bind matrix, from the mesh's frame to the joint's: 16 numbers, column by column."""
    joint: Required[int]
    """Its place among the character's joints."""

class WeightOptions(TypedDict, total=False):
    binds: Required[ArrayLike]
    """Four places among `binds` for each vertex."""
    more_binds: ArrayLike
    """Four more places for each vertex, where some follow up to eight binds."""
    more_shares: ArrayLike
    """Their shares."""
    shares: Required[ArrayLike]
    """Four shares for each vertex, zero or more. They count relative to their sum."""

class SkinOptions(TypedDict, total=False):
    binds: Required[Sequence[BindOptions]]
    """A joint may have several, for parts that were modelled in different frames."""
    weights: Required[WeightOptions]
    """What each vertex follows."""

StiffnessName: TypeAlias = Literal["auto", "real"]

class ClothOptions(TypedDict, total=False):
    asleep: bool
    """Whether it starts asleep, with all that is sewn to it; false by default. It then keeps its shape, meets nothing and takes almost no time, until a program wakes it."""
    at_joint: int
    """The wearer's joint to put the middle of the cloth's top opening at, such as the hips for the waist of a skirt. `translate` then counts from there."""
    backstop: float
    """How far worn cloth may sink toward the body from where the skin would take it, in m. Any distance by default."""
    blend: float
    """Where worn cloth is drawn: from 0, where the skin would take it, to 1, as it is simulated. 1 by default."""
    clearance: float
    """Scales the cloth about the middle of its top opening, until all of that opening is this far outside the wearer's body, in m."""
    damping: float
    """The rate at which all velocity decays, in 1/s; 0 by default. It slows a fall too."""
    edge_length: float
    """Simulates a finer or coarser mesh with edges about this long, in m, which moves the given one. A `pattern` is meshed at this length; 0.01 by default."""
    fabric: PresetName | FabricOptions
    """A preset's name, or a table; "cotton" by default."""
    fit: FitName
    """The wearer's pose that the mesh was made for: "rest" (the default), or "start". That is the first pose of its clip or, where a program poses it, the pose that it has been given."""
    friction: float
    """Coulomb's coefficient; 0.4 by default. Two surfaces meet with their geometric mean."""
    grid: GridOptions
    """A level rectangle around the origin. Its vertices count row by row, and rows follow one another along +z."""
    inertia: InertiaOptions
    """How much of its wearer's motion worn cloth feels; all of it by default."""
    layer: int
    """Worn cloth starts outside its wearer's garments of lower layers, wherever its mesh is; 0 by default. Garments of one layer keep the order of their meshes."""
    max_distance: Distances
    """How far worn cloth may stray from where the skin would take it, in m: one distance, or one that varies over the cloth. Any distance by default."""
    mesh: MeshOptions
    """Where it starts, and by default its shape at rest."""
    pattern: str
    """The text of a sewing pattern in GarmentCode's JSON. It is sewn around its wearer, or else around the world's colliders."""
    pins: Sequence[PinOptions]
    """What holds it; nothing by default."""
    pressure: float
    """In Pa over the air outside, toward the triangles' front; 0 by default."""
    quality: float
    """From 0.1 to 16. Substeps grow in proportion, so more takes longer and stretches less; 1 by default."""
    regions: Sequence[RegionOptions]
    """Parts of it that differ from the rest. Where they overlap, the last one counts."""
    rest_mesh: ArrayLike
    """Its shape at rest: x, y and z for each of its vertices, in m."""
    rest_scale: float
    """What its lengths at rest are multiplied by, from 0.25 to 4; 1 by default."""
    rest_shape: RestShapeName
    """What bending returns to: "mesh" (the default), the curvature of its mesh or its `rest_mesh`, or "flat"."""
    rest_uvs: float
    """Makes the mesh's UVs its shape at rest, with this many metres in a unit of them."""
    rotate: ArrayLike
    """In degrees about x, then y, then z. `[90, 0, 0]` stands a grid up, its first row on top."""
    scale: float
    """Applied first, about the origin; 1 by default."""
    self_collision: bool
    """Whether it meets itself; true by default. Two cloths meet unless both have this off."""
    sewn: bool
    """Whether a `pattern` starts sewn; true by default. With false its panels start where it puts them, and stitches draw them shut during the run."""
    skin: SkinOptions
    """Worn cloth's own weights. By default a vertex takes those of the nearest point of the body."""
    skin_joint: int
    """The wearer's joint that the whole cloth takes its weights from, such as the hips for a wide skirt. By default it has its own weights, or those of the nearest point of the body."""
    stiffness: StiffnessName
    """How much of its fabric's stiffness it gets: "auto" (the default), enough for its loads, or "real", all of it at whatever cost."""
    tear_strain: float
    """The strain along its threads past which it tears, such as 0.3 for 30%. By default it never does."""
    thickness: float
    """How far apart contact keeps two layers, in m; by default fitted to the mesh's edges."""
    translate: ArrayLike
    """In m, applied last."""
    trapped_gas: bool
    """Whether its mesh, which must then be closed, holds the air that it starts with, and so resists being squashed; false by default. `pressure` is then that of the start."""
    warp: ArrayLike
    """The warp's direction, for a mesh without UVs; [0, 1, 0] by default."""
    weightless_until: float
    """The time before which gravity does not pull on it, in s, so that it stays at its height while stitches draw it shut. By default 0, but a pattern that is not `sewn` gets a second."""
    worn_by: Collider
    """The character that wears it. The mesh is then in the world, around the character where its `pose` option puts it. Pins follow the character."""

class BundleOptions(TypedDict, total=False):
    radius: Required[float | ArrayLike]
    """Of the disc that they fill, in m: one number, or one for the root and one for the tip."""
    strands: Required[int]
    """How many for each."""

class RopeOptions(TypedDict, total=False):
    at_joint: int
    """The wearer's joint to put the middle of the cloth's top opening at, such as the hips for the waist of a skirt. `translate` then counts from there."""
    backstop: float
    """How far worn cloth may sink toward the body from where the skin would take it, in m. Any distance by default."""
    bend: float
    """The stiffness in bending and twisting, in N·m². By default 1e-4 at the default radius, and in proportion to its fourth power."""
    blend: float
    """Where worn cloth is drawn: from 0, where the skin would take it, to 1, as it is simulated. 1 by default."""
    bundle: BundleOptions
    """Puts many strands in place of each, as for a lock of hair. They count one after another."""
    clearance: float
    """Scales the cloth about the middle of its top opening, until all of that opening is this far outside the wearer's body, in m."""
    damping: float
    """The rate at which all velocity decays, in 1/s; 0 by default. It slows a fall too."""
    density: float
    """In kg/m. By default 0.05 at the default radius, and in proportion to its square."""
    fit: FitName
    """The wearer's pose that the mesh was made for: "rest" (the default), or "start". That is the first pose of its clip or, where a program poses it, the pose that it has been given."""
    friction: float
    """Coulomb's coefficient; 0.4 by default. Two surfaces meet with their geometric mean."""
    inertia: InertiaOptions
    """How much of its wearer's motion worn cloth feels; all of it by default."""
    layer: int
    """Worn cloth starts outside its wearer's garments of lower layers, wherever its mesh is; 0 by default. Garments of one layer keep the order of their meshes."""
    lines: ArrayLike
    """The `points` that each strand runs through, counted from 0. By default one runs through all."""
    max_distance: Distances
    """How far worn cloth may stray from where the skin would take it, in m: one distance, or one that varies over the cloth. Any distance by default."""
    pins: Sequence[PinOptions]
    """What holds it; nothing by default. Two neighbours that stay pinned clamp a strand."""
    points: Required[ArrayLike]
    """Where it starts, in m, and by default its curve at rest."""
    quality: float
    """From 0.1 to 16. Substeps grow in proportion, so more takes longer and stretches less; 1 by default."""
    radius: float
    """In m; 0.005 by default."""
    rest_shape: RestShapeName
    """What bending returns to: "mesh" (the default), the curve that it starts in, or "flat", a straight line."""
    rotate: ArrayLike
    """In degrees about x, then y, then z. `[90, 0, 0]` stands a grid up, its first row on top."""
    scale: float
    """Applied first, about the origin; 1 by default."""
    segments: int
    """Cuts each strand into this many equal segments. The vertices are then those of one strand after another, each from its root. By default they are its points."""
    self_collision: bool
    """Whether its strands meet themselves and other ropes; false by default. They meet any cloth that has self-collision."""
    skin_joint: int
    """The wearer's joint that the whole cloth takes its weights from, such as the hips for a wide skirt. By default it has its own weights, or those of the nearest point of the body."""
    stiffness: StiffnessName
    """How much of its `stretch` it gets: "auto" (the default), enough for its loads, or "real", all of it at whatever cost."""
    stretch: float
    """Tension over strain, in N. By default 5,000 at the default radius, and in proportion to its square."""
    translate: ArrayLike
    """In m, applied last."""
    worn_by: Collider
    """The character that wears it. The points are then in the world, around the character where its `pose` option puts it. Pins follow the character."""

class CacheOptions(TypedDict, total=False):
    fps: Required[float]
    """Its frames in a second. The first is at time 0."""
    looping: bool
    """Whether the first frame follows the last. By default the last holds."""
    positions: Required[ArrayLike]
    """x, y and z of each vertex of the mesh in the first frame, then in the second, and so on, in m."""

RodOptions = TypedDict("RodOptions", {
    "from": Required[ArrayLike],
    "radius": Required[float],
    "to": Required[ArrayLike],
}, total=False)

class PlaneOptions(TypedDict, total=False):
    normal: ArrayLike
    """The way that it faces."""
    point: ArrayLike
    """Any point on it, in m."""

class PoseOptions(TypedDict, total=False):
    position: ArrayLike
    """Of a solid's middle, a plane's point, or a mesh's or a character's origin, in m."""
    rotation: ArrayLike
    """A quaternion: x, y, z, w. Unturned, a plane faces +y, and capsules and cylinders lie along y."""

class SphereOptions(TypedDict, total=False):
    center: ArrayLike
    """In m."""
    radius: Required[float]
    """In m."""

class ColliderOptions(TypedDict, total=False):
    angular_velocity: ArrayLike
    """That one with a `mass` starts with, in rad/s about the world's axes."""
    box: BoxOptions
    """A solid box, with its sides along the axes until it is turned."""
    cache: CacheOptions
    """Plays a recorded deformation on its `mesh`."""
    capsule: RodOptions
    """A rod with round ends."""
    cylinder: RodOptions
    """A rod with flat ends."""
    friction: float
    """Coulomb's coefficient; 0.4 by default. Two surfaces meet with their geometric mean."""
    mass: float
    """In kg, for a sphere, a capsule, a cylinder or a box. It then falls and spins, rests on solids without mass, and is pushed by cloth, ropes and particles. By default nothing pushes it."""
    max_pressure: float
    """The most that it presses on fabric, in Pa. Past that it passes through. No limit by default."""
    mesh: MeshOptions
    """Triangles, open or closed. In a scene file, the path of a model."""
    plane: PlaneOptions
    """All that is behind a plane. With no keys, it is the floor."""
    pose: PoseOptions
    """Where it starts, in place of where its shape's points put it."""
    sphere: SphereOptions
    """A ball."""
    velocity: ArrayLike
    """That one with a `mass` starts with, in m/s."""

class SolidStateOptions(TypedDict, total=False):
    angular_velocity: ArrayLike
    """In rad/s, about the world's axes; 0 by default."""
    position: Required[ArrayLike]
    """Of its middle, in m."""
    rotation: ArrayLike
    """A quaternion: x, y, z, w. It is unturned by default."""
    velocity: ArrayLike
    """In m/s; 0 by default."""

class ParticlesOptions(TypedDict, total=False):
    collide: bool
    """True by default. With false they meet only their walls, and cost far less."""
    count: int
    """Scatters this many evenly. Give this or `positions`."""
    dimensions: int
    """3 by default. With 2 they stay in the xy plane, and the z of every vector is ignored."""
    friction: float
    """Coulomb's coefficient against cloth and colliders; 0 by default."""
    half_size: float | ArrayLike
    """In place of `radius`: half a particle's extent along x, y and z, in m."""
    mass: float
    """Of each, in kg; 0.001 by default."""
    positions: ArrayLike
    """Where each starts: x, y and z, in m."""
    radius: float
    """In m; 0.01 by default."""
    restitution: float
    """The share of its speed toward what it hits that a particle keeps; 1 by default."""
    seed: int
    """With `count`: the same seed gives the same particles; 0 by default."""
    simulated: bool
    """True by default. With false they meet nothing, and move only when their positions are written."""
    speed: float | ArrayLike
    """With `count`: [lowest, highest] or one number, in m/s, in random directions; 0 by default."""
    start_box: BoxOptions
    """With `count`: the part of the room that they start in; all of it by default."""
    velocities: ArrayLike
    """With `positions`: x, y and z for each, in m/s; at rest by default."""
    walls: BoxOptions
    """The room that they bounce in; by default from -1 to 1 m each way."""

class IgnoreOptions(TypedDict, total=False):
    joints: ArrayLike
    """The skin of these joints of a character, by their places, and of all joints under them."""
    vertices: ArrayLike
    """The triangles that have all their corners among these vertices of its mesh. It must be a character, or have a `max_pressure`."""

class StitchSideOptions(TypedDict, total=False):
    box: BoxOptions
    """The vertices that start in this box or on it."""
    cloth: Required[Cloth]
    """The cloth or the rope whose they are."""
    color: Color
    """The vertices that are painted this colour, as displayed, to within 0.25 in each channel."""
    material: int
    """The vertices of the faces that have this material."""
    near_body: float
    """The vertices that start inside the wearer's body, or no further than this from it, in m."""
    ordered: bool
    """Whether `vertices` are listed in the order that they are sewn in; true by default. Otherwise, as with any other selector, they are sewn along their edges, the nearer way round."""
    roots: int
    """This many vertices from the root of each strand of a rope, which is its end with the lower number. A pin on two clamps it, as a scalp does a hair."""
    top: float
    """The vertices that start no further than this below the cloth's highest, in m."""
    vertices: ArrayLike
    """These vertices, counted from 0 in the order of the mesh or of the grid."""

class StitchOptions(TypedDict, total=False):
    a: Required[StitchSideOptions]
    """One side."""
    b: Required[StitchSideOptions]
    """The other."""
    break_force: float
    """The pull past which each pair of vertices comes apart, in N. By default they never do."""
    length: float
    """How far apart they may be, in m; 0 by default. Any more makes ties, which can go slack."""
