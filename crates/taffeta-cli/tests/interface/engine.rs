//! The crate `taffeta`.

use std::error::Error as StdError;
use std::fmt::{Debug, Display};
use std::hash::Hash;

use taffeta::interop::{self, ClothBuffers, ParticleBuffers, wgpu};
use taffeta::*;

const _: fn(&mut World, ColliderId) -> Result<ClothBuffers> = interop::character_buffers;
const _: fn(&wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> = interop::device_descriptor;
const _: fn(wgpu::Device, wgpu::Queue) -> Gpu = interop::gpu_from_device;
const _: fn(&Gpu, &str) = interop::report_device_lost;
const _: fn(&Gpu) -> &wgpu::Device = interop::device;
const _: fn(&Gpu) -> &wgpu::Queue = interop::queue;
const _: fn(&mut World, &mut wgpu::CommandEncoder) -> Result<u32> =
    |world, encoder| interop::record(world, encoder, |world: &mut World| world.advance(0.0));

record! { ClothBuffers: Clone + Debug + PartialEq + Send + Sync;
    field positions: wgpu::Buffer;
    field normals: wgpu::Buffer;
    field first_vertex: u32;
    field vertex_count: u32;
    field indices: wgpu::Buffer;
    field first_index: u32;
    field index_count: u32;
}

const _: fn(&mut World, ClothId) -> Result<ClothBuffers> = interop::cloth_buffers;

record! { ParticleBuffers: Clone + Debug + PartialEq + Send + Sync;
    field current: wgpu::Buffer;
    field previous: wgpu::Buffer;
    field blend: f32;
    field components: u32;
    field count: u32;
}

const _: fn(&World, ParticlesId) -> Result<ParticleBuffers> = interop::particle_buffers;

record! { Bind: Copy + Debug + PartialEq + Send + Sync;
    field joint: u32;
    field inverse: [[f32; 4]; 4];
    fn new(joint: u32, inverse: [[f32; 4]; 4]) -> Bind;
    fn rigid(joint: u32) -> Bind;
}

record! { Channel: Clone + Debug + PartialEq + Send + Sync;
    field joint: u32;
    field times: Vec<f32>;
    field values: Values;
    field interpolation: Interpolation;
    fn new(joint: u32, times: Vec<f32>, values: Values, interpolation: Interpolation) -> Channel;
}

record! { Character: Clone + Debug + PartialEq + Send + Sync;
    field joints: Vec<Joint>;
    field mesh: Mesh;
    field skin: Skin;
    field clips: Vec<Clip>;
    field clip: Option<usize>;
    field looping: bool;
    field speed: f32;
    field scale: f32;
    fn new(joints: Vec<Joint>, mesh: Mesh, skin: Skin) -> Character;
    fn clip_named(it: &Character, name: &str) -> Option<usize>;
    fn joint_named(it: &Character, name: &str) -> Option<u32>;
    fn bind_at_rest(it: &Character, joint: u32) -> Result<Bind>;
    fn joint_matrices(it: &Character, clip: Option<usize>, seconds: f32) -> Result<Vec<[[f32; 4]; 4]>>;
    fn positions(it: &Character, clip: Option<usize>, seconds: f32) -> Result<Vec<[f32; 3]>>;
}

record! { Clip: Clone + Debug + PartialEq + Send + Sync;
    field name: String;
    field channels: Vec<Channel>;
    fn new(name: impl Into<String>, channels: Vec<Channel>) -> Clip;
    fn duration(it: &Clip) -> f32;
}

record! { Fit: Copy + Debug + Default + Eq + Send + Sync;
    variant Rest;
    variant Start;
}

record! { Interpolation: Copy + Debug + Default + Eq + Send + Sync;
    variant Step;
    variant Linear;
    variant CubicSpline;
}

record! { Joint: Clone + Debug + PartialEq + Send + Sync;
    field name: String;
    field parent: Option<u32>;
    field rest: Transform;
    field max_pressure: Option<f32>;
    fn new(name: impl Into<String>, parent: Option<u32>, rest: Transform) -> Joint;
}

record! { MaxDistance: Clone + Debug + Default + PartialEq + Send + Sync;
    variant Unlimited;
    variant Painted(Vec<f32>);
    variant Graded(f32);
}

record! { Skin: Clone + Debug + Default + PartialEq + Send + Sync;
    field binds: Vec<Bind>;
    field weights: Vec<Weights>;
    fn new(binds: Vec<Bind>, weights: Vec<Weights>) -> Skin;
}

record! { Transform: Copy + Debug + Default + PartialEq + Send + Sync;
    field translation: [f32; 3];
    field rotation: [f32; 4];
    field scale: [f32; 3];
    fn new(translation: [f32; 3], rotation: [f32; 4], scale: [f32; 3]) -> Transform;
    fn at(translation: [f32; 3]) -> Transform;
    fn from_matrix(columns: [[f32; 4]; 4]) -> Transform;
    fn matrix(it: &Transform) -> [[f32; 4]; 4];
}

record! { Values: Clone + Debug + PartialEq + Send + Sync;
    variant Translation(Vec<[f32; 3]>);
    variant Rotation(Vec<[f32; 4]>);
    variant Scale(Vec<[f32; 3]>);
}

record! { VertexCache: Clone + Debug + PartialEq + Send + Sync;
    field positions: std::sync::Arc<[[f32; 3]]>;
    field fps: f32;
    field looping: bool;
    fn new(positions: impl Into<std::sync::Arc<[[f32; 3]]>>, fps: f32) -> VertexCache;
}

record! { Wear: Clone + Debug + Default + PartialEq + Send + Sync;
    field fit: Fit;
    field skin: Option<Skin>;
    field max_distance: MaxDistance;
    field backstop: Option<f32>;
    field layer: u32;
    fn at_joint(it: &Wear, mesh: &mut Mesh, wearer: &Collider, joint: u32) -> Result<()>;
    fn clearance(it: &Wear, mesh: &mut Mesh, wearer: &Collider, clearance: f32) -> Result<()>;
}

record! { Weights: Copy + Debug + PartialEq + Send + Sync;
    field binds: [u32; 4];
    field shares: [f32; 4];
    fn new(binds: [u32; 4], shares: [f32; 4]) -> Weights;
    fn whole(bind: u32) -> Weights;
    fn strongest(shares: impl IntoIterator<Item = (u32, f32)>) -> Weights;
}

record! { Collider: Clone + Debug + PartialEq + Send + Sync;
    field shape: Shape;
    field pose: Pose;
    field friction: f32;
    field cache: Option<VertexCache>;
    field max_pressure: Option<f32>;
    field motion: Option<Motion>;
    fn new(shape: Shape, pose: Pose) -> Collider;
    fn plane(point: [f32; 3], normal: [f32; 3]) -> Collider;
    fn sphere(center: [f32; 3], radius: f32) -> Collider;
    fn capsule(from: [f32; 3], to: [f32; 3], radius: f32) -> Collider;
    fn cylinder(from: [f32; 3], to: [f32; 3], radius: f32) -> Collider;
    fn aligned_box(min: [f32; 3], max: [f32; 3]) -> Collider;
    fn mesh(mesh: Mesh) -> Collider;
    fn character(character: Character) -> Collider;
}

record! { Pose: Copy + Debug + Default + PartialEq + Send + Sync;
    field position: [f32; 3];
    field rotation: [f32; 4];
    fn new(position: [f32; 3], rotation: [f32; 4]) -> Pose;
    fn at(position: [f32; 3]) -> Pose;
}

record! { Shape: Clone + Debug + PartialEq + Send + Sync;
    variant Plane;
    variant Sphere { radius: f32 };
    variant Capsule { radius: f32, length: f32 };
    variant Cylinder { radius: f32, length: f32 };
    variant Box { size: [f32; 3] };
    variant Mesh(Mesh);
    variant Character(Box<Character>);
    fn mesh(it: &Shape) -> Option<&Mesh>;
}

record! { Error: Clone + Debug + Display + PartialEq + Send + Sync + StdError;
    open NoAdapter { detail: String };
    open DeviceLost { reason: String };
    open Gpu { message: String };
    open InvalidValue { name: String, value: String, expected: String };
    open IndexOutOfRange { name: String, index: u32, count: usize };
    open EmptyPin { pin: usize, reason: String };
    variant EmptyMesh;
    open TooLarge { what: String, needed: u64, limit: u64 };
    open Snapshot { reason: String };
    variant Removed;
}

record! { Cloth: Clone + Debug + PartialEq + Send + Sync;
    field mesh: Mesh;
    field fabric: Fabric;
    field pins: Vec<Pin>;
    field damping: f32;
    field quality: f32;
    field stiffness: Stiffness;
    field warp: [f32; 3];
    field rest_shape: RestShape;
    field rest_mesh: Option<Vec<[f32; 3]>>;
    field rest_uvs: Option<f32>;
    field rest_scale: f32;
    field regions: Vec<taffeta::Region>;
    field thickness: Option<f32>;
    field friction: f32;
    field self_collision: bool;
    field edge_length: Option<f32>;
    fn new(mesh: Mesh) -> Cloth;
}

record! { Fabric: Copy + Debug + Default + PartialEq + Send + Sync;
    field density: f32;
    field stretch: [f32; 2];
    field shear: f32;
    field bend: f32;
    field internal_damping: f32;
    field drag: f32;
    field lift: f32;
    const SILK: Fabric;
    const COTTON: Fabric;
    const WOOL: Fabric;
    const DENIM: Fabric;
    const LEATHER: Fabric;
    const PRESETS: &[(&str, Fabric)];
    fn preset(name: &str) -> Option<Fabric>;
}

record! { Stiffness: Copy + Debug + Default + Eq + Send + Sync;
    variant Auto;
    variant Real;
}

record! { RestShape: Copy + Debug + Default + Eq + Send + Sync;
    variant Mesh;
    variant Flat;
}

record! { Frame: Clone + Debug + Default + PartialEq + Send + Sync;
    fn time(it: &Frame) -> f64;
    fn positions(it: &Frame, cloth: ClothId) -> Result<&[[f32; 3]]>;
    fn normals(it: &Frame, cloth: ClothId) -> Result<&[[f32; 3]]>;
    fn particles(it: &Frame, particles: ParticlesId) -> Result<&[[f32; 3]]>;
}

record! { Gpu: Clone + Debug + Send + Sync;
    fn new() -> Result<Gpu>;
    fn with_default_limits() -> Result<Gpu>;
    async fn request() -> Result<Gpu>;
    fn name(it: &Gpu) -> &str;
    fn has_timestamps(it: &Gpu) -> bool;
}

record! { Mesh: Clone + Debug + Default + PartialEq + Send + Sync;
    field positions: Vec<[f32; 3]>;
    field triangles: Vec<[u32; 3]>;
    field uvs: Option<Vec<[[f32; 2]; 3]>>;
    fn refined(it: &Mesh, edge_length: f32) -> Result<Refined>;
    const MAX_VERTICES: usize;
    fn new(positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Mesh;
    fn grid(size: [f32; 2], vertices: [u32; 2]) -> Result<Mesh>;
    fn report(it: &Mesh) -> Result<MeshReport>;
}

record! { MeshReport: Clone + Debug + PartialEq + Send + Sync;
    field vertices: usize;
    field triangles: usize;
    field area: f64;
    field min: [f32; 3];
    field max: [f32; 3];
    field edge_lengths: [f32; 3];
    field parts: usize;
    field boundary_edges: usize;
    field welded_vertices: usize;
    field unused_vertices: usize;
    field degenerate_triangles: usize;
    field repeated_triangles: usize;
    field non_manifold_edges: usize;
}

record! { Refined: Clone + Debug + PartialEq + Send + Sync;
    field mesh: Mesh;
    field triangle_origins: Vec<u32>;
    field vertex_origins: Vec<VertexOrigin>;
}

record! { VertexOrigin: Copy + Debug + PartialEq + Send + Sync;
    field vertices: [u32; 3];
    field weights: [f32; 3];
}

record! { Ending: Copy + Debug + Default + Eq + Send + Sync;
    variant Hold;
    variant Repeat;
    variant Continue;
}

record! { Keyframe: Copy + Debug + Default + PartialEq + Send + Sync;
    field time: f32;
    field translation: [f32; 3];
    field rotation: [f32; 3];
    fn new(time: f32, translation: [f32; 3], rotation: [f32; 3]) -> Keyframe;
}

record! { Motion: Clone + Debug + PartialEq + Send + Sync;
    field keyframes: Vec<Keyframe>;
    field ending: Ending;
    fn new(keyframes: Vec<Keyframe>, ending: Ending) -> Motion;
}

record! { Dimensions: Copy + Debug + Eq + Send + Sync;
    variant Two;
    variant Three;
}

record! { ParticleStart: Clone + Debug + PartialEq + Send + Sync;
    variant Scattered { count: u32, speed: [f32; 2], seed: u64 };
    variant Given { positions: Vec<[f32; 3]>, velocities: Vec<[f32; 3]> };
}

record! { Particles: Clone + Debug + PartialEq + Send + Sync;
    field dimensions: Dimensions;
    field start: ParticleStart;
    field walls: [[f32; 3]; 2];
    field start_box: Option<[[f32; 3]; 2]>;
    field half_size: [f32; 3];
    field restitution: f32;
    field collide: bool;
    field mass: f32;
    field friction: f32;
    field simulated: bool;
    fn new(dimensions: Dimensions, start: ParticleStart) -> Particles;
    fn count(it: &Particles) -> usize;
}

record! { Pin: Clone + Debug + PartialEq + Send + Sync;
    fn vertices(vertices: impl IntoIterator<Item = u32>) -> Pin;
    fn in_box(min: [f32; 3], max: [f32; 3]) -> Pin;
    fn top(depth: f32) -> Pin;
    fn near_body(distance: f32) -> Pin;
    fn with_joint(it: Pin, joint: u32) -> Pin;
    fn with_sway(it: Pin, sway: Sway) -> Pin;
    fn with_motion(it: Pin, motion: Motion) -> Pin;
}

record! { Sway: Copy + Debug + Default + PartialEq + Send + Sync;
    field amplitude: [f32; 3];
    field angular_frequency: f32;
    field phase_step: f32;
    fn new(amplitude: [f32; 3], angular_frequency: f32, phase_step: f32) -> Sway;
}

record! { Readback: Debug + Send + Sync + Future;
    fn try_take(it: &mut Readback) -> Result<Option<Frame>>;
    fn wait(it: Readback) -> Result<Frame>;
}

record! { Readback<Snapshot>: Debug + Send + Sync + Future;
    fn try_take(it: &mut Readback<Snapshot>) -> Result<Option<Snapshot>>;
    fn wait(it: Readback<Snapshot>) -> Result<Snapshot>;
}

async fn awaited(
    frame: Readback,
    snapshot: Readback<Snapshot>,
) -> Result<(Frame, Snapshot), Error> {
    Ok((frame.await?, snapshot.await?))
}

record! { Settings: Clone + Debug + Default + PartialEq + Send + Sync;
    field gravity: [f32; 3];
    field air_density: f32;
    field wind: Wind;
    field tick_rate: u32;
    field settle: f32;
}

record! { Wind: Copy + Debug + Default + PartialEq + Send + Sync;
    field velocity: [f32; 3];
    field gust: f32;
    field breeze: f32;
    fn steady(velocity: [f32; 3]) -> Wind;
}

record! { Snapshot: Clone + Debug + PartialEq + Send + Sync;
    fn to_bytes(it: &Snapshot) -> Result<Vec<u8>>;
    fn from_bytes(bytes: &[u8]) -> Result<Snapshot>;
}

record! { SpringCloth: Clone + Debug + PartialEq + Send + Sync;
    field grid: [u32; 2];
    field spacing: [f32; 2];
    field positions: Vec<[f32; 3]>;
    field masses: Vec<f32>;
    field springs: Springs;
    field pins: Vec<Pin>;
    field damping: f32;
    field thickness: Option<f32>;
    field friction: f32;
    field self_collision: bool;
    fn new(size: [f32; 2], vertices: [u32; 2]) -> Result<SpringCloth>;
}

record! { Springs: Copy + Debug + Default + PartialEq + Send + Sync;
    field structural: f32;
    field shear: f32;
    field bend: f32;
    field drag: f32;
    field velocity_kept: f32;
    field strain_limit: f32;
    field substeps: u32;
    field floor: Option<f32>;
    field floor_velocity_kept: f32;
}

record! { Warning: Clone + Debug + Display + PartialEq + Send + Sync;
    open RolledBack { cloth: ClothId, ticks: u32 };
    open MeshDefects { cloth: ClothId, report: MeshReport };
    open UnlikelySize { cloth: Option<ClothId>, size: f32 };
    open Softened { cloth: ClothId, asked: Fabric, delivered: Fabric };
    open AddedInertia { cloth: ClothId, below: f32 };
    open Slow { cloth: ClothId, dispatches: u32 };
    open StartsCrossed { cloth: ClothId, crossings: u32 };
    open ContactOverflow { steps: u32 };
    open ContactOverload { steps: u32 };
    open InexactResume {};
    open OutOfRoomToTear { cloth: ClothId };
    fn cloth(it: &Warning) -> Option<ClothId>;
}

record! { ClothId: Copy + Debug + Ord + Hash + Send + Sync; }

record! { ClothInfo<'static>: Copy + Debug + Send + Sync;
    field start: &'static [[f32; 3]];
    field triangles: &'static [[u32; 3]];
    field rest_lengths: Option<&'static [[f32; 3]]>;
    field pinned: &'static [u32];
    field spring_grid: Option<[u32; 2]>;
    field fabric: Option<Fabric>;
    field delivered: Option<Fabric>;
    field added_inertia_below: Option<f32>;
    field quality: f32;
    field substeps: u32;
    field simulated_vertices: u32;
}

record! { ColliderId: Copy + Debug + Ord + Hash + Send + Sync; }

record! { ColliderInfo<'static>: Copy + Debug + Send + Sync;
    field collider: &'static Collider;
    field pose: Pose;
    field revision: u64;
}

record! { ParticlesId: Copy + Debug + Ord + Hash + Send + Sync; }

record! { Stats: Copy + Debug + Eq + Send + Sync;
    field vertices: u64;
    field simulated_vertices: u64;
    field particles: u64;
    field dispatches: u32;
    field gpu_bytes: u64;
}

record! { World: Debug + Send + Sync;
    fn add_cloths(it: &mut World, cloths: &[Cloth]) -> Result<Vec<ClothId>>;
    fn add_worn_cloth(it: &mut World, cloth: &Cloth, wearer: ColliderId, wear: &Wear) -> Result<ClothId>;
    fn play(it: &mut World, character: ColliderId, clip: Option<usize>, looping: bool, fade: f32) -> Result<()>;
    fn pose_character(it: &mut World, character: ColliderId, joints: &[[[f32; 4]; 4]]) -> Result<()>;
    fn teleport(it: &mut World, collider: ColliderId, pose: Pose) -> Result<()>;
    fn joint_matrices(it: &World, character: ColliderId) -> Result<Vec<[[f32; 4]; 4]>>;
    fn ignore(it: &mut World, cloth: ClothId, collider: ColliderId, what: &taffeta::Ignore) -> Result<()>;
    fn covered(it: &World, cloth: ClothId) -> Result<Vec<bool>>;
    fn set_wind(it: &mut World, wind: Wind) -> Result<()>;
    fn set_gravity(it: &mut World, gravity: [f32; 3]) -> Result<()>;
    fn set_fabric(it: &mut World, cloth: ClothId, fabric: Fabric) -> Result<()>;
    fn set_quality(it: &mut World, cloth: ClothId, quality: f32) -> Result<()>;
    fn move_pins(it: &mut World, cloth: ClothId, targets: &[[f32; 3]]) -> Result<()>;
    fn move_collider(it: &mut World, collider: ColliderId, pose: Pose) -> Result<()>;
    fn deform_collider(it: &mut World, collider: ColliderId, positions: &[[f32; 3]]) -> Result<()>;
    fn grab(it: &mut World, cloth: ClothId, vertex: u32, target: [f32; 3]) -> Result<()>;
    fn release(it: &mut World);
    fn write_particles(it: &mut World, particles: ParticlesId, positions: &[[f32; 3]]) -> Result<()>;
    fn gpu(it: &World) -> &Gpu;
    fn settings(it: &World) -> &Settings;
    fn time(it: &World) -> f64;
    fn ticks(it: &World) -> u64;
    fn cloths(it: &World) -> impl Iterator<Item = ClothId>;
    fn particle_sets(it: &World) -> impl Iterator<Item = ParticlesId>;
    fn colliders(it: &World) -> impl Iterator<Item = ColliderId>;
    fn collider_info(it: &World, collider: ColliderId) -> Result<ColliderInfo<'_>>;
    fn collider_positions(it: &World, collider: ColliderId) -> Result<&[[f32; 3]]>;
    fn cloth_info(it: &World, cloth: ClothId) -> Result<ClothInfo<'_>>;
    fn particles_info(it: &World, particles: ParticlesId) -> Result<&Particles>;
    fn stats(it: &World) -> Stats;
    fn read(it: &mut World) -> Result<Readback>;
    fn read_cloths(it: &mut World) -> Result<Readback>;
    fn read_velocities(it: &mut World) -> Result<Readback<taffeta::Velocities>>;
    fn edges(it: &World, cloth: ClothId) -> Result<taffeta::Edges>;
    fn wait(it: &mut World) -> Result<()>;
    fn take_gpu_times(it: &mut World) -> Vec<f32>;
    fn take_warnings(it: &mut World) -> Vec<Warning>;
    fn snapshot(it: &mut World) -> Result<Readback<Snapshot>>;
    fn resume(it: &mut World, snapshot: &Snapshot) -> Result<()>;
    fn advance(it: &mut World, elapsed: f64) -> Result<u32>;
    fn advance_with(it: &mut World, elapsed: f64, before_tick: impl FnMut(&mut World, f64) -> Result<()>) -> Result<u32>;
    fn advance_to(it: &mut World, time: f64) -> Result<u32>;
    fn step(it: &mut World, ticks: u32) -> Result<()>;
    fn reset(it: &mut World) -> Result<()>;
    fn reset_cloth(it: &mut World, cloth: ClothId) -> Result<()>;
    fn new(gpu: &Gpu, settings: Settings) -> Result<World>;
    fn add_cloth(it: &mut World, cloth: &Cloth) -> Result<ClothId>;
    fn add_spring_cloth(it: &mut World, cloth: &SpringCloth) -> Result<ClothId>;
    fn add_particles(it: &mut World, particles: &Particles) -> Result<ParticlesId>;
    fn add_collider(it: &mut World, collider: &Collider) -> Result<ColliderId>;
    fn remove_cloth(it: &mut World, cloth: ClothId) -> Result<()>;
    fn remove_particles(it: &mut World, particles: ParticlesId) -> Result<()>;
    fn remove_collider(it: &mut World, collider: ColliderId) -> Result<()>;
}

record! { taffeta::Region: Clone + Debug + PartialEq + Send + Sync;
    field vertices: Vec<u32>;
    field rest_scale: Option<f32>;
    field density: Option<f32>;
    field bend: Option<f32>;
    fn vertices(vertices: Vec<u32>) -> taffeta::Region;
}

record! { taffeta::Velocities: Clone + Debug + Default + PartialEq + Send + Sync;
    fn of(it: &taffeta::Velocities, cloth: ClothId) -> Result<&[[f32; 3]]>;
}

record! { taffeta::Edges: Clone + Debug + PartialEq + Send + Sync;
    fn ends(it: &taffeta::Edges) -> &[[u32; 2]];
    fn strain(it: &taffeta::Edges, positions: &[[f32; 3]]) -> Result<Vec<f32>>;
}

record! { taffeta::Ignore: Clone + Debug + PartialEq + Eq + Send + Sync;
    variant Whole;
    variant Joints(Vec<u32>);
    variant Vertices(Vec<u32>);
}

record! { taffeta::Stitch: Clone + Debug + PartialEq + Send + Sync;
    field a: taffeta::StitchSide;
    field b: taffeta::StitchSide;
    field length: f32;
    fn new(a: taffeta::StitchSide, b: taffeta::StitchSide) -> taffeta::Stitch;
}

record! { taffeta::StitchSide: Clone + Debug + PartialEq + Send + Sync;
    field cloth: ClothId;
    field vertices: Vec<u32>;
    field is_ordered: bool;
    fn ordered(cloth: ClothId, vertices: Vec<u32>) -> taffeta::StitchSide;
    fn unordered(cloth: ClothId, vertices: Vec<u32>) -> taffeta::StitchSide;
}

record! { taffeta::StitchId: Copy + Debug + Eq + Ord + Send + Sync; }

record! { World: Send;
    fn add_stitch(it: &mut World, stitch: &taffeta::Stitch) -> Result<taffeta::StitchId>;
    fn remove_stitch(it: &mut World, stitch: taffeta::StitchId) -> Result<()>;
    fn stitches(it: &World) -> impl Iterator<Item = taffeta::StitchId>;
    fn take_hold(it: &mut World, cloth: ClothId, pin: &Pin) -> Result<()>;
    fn let_go(it: &mut World, cloth: ClothId, vertices: Option<&[u32]>) -> Result<()>;
}

record! { Pin: Clone;
    fn with_from(it: Pin, seconds: f32) -> Pin;
    fn with_until(it: Pin, seconds: f32) -> Pin;
    fn with_collider(it: Pin, collider: ColliderId) -> Pin;
}

record! { Cloth: Clone;
    field pressure: f32;
    field trapped_gas: bool;
    field weightless_until: f32;
}

record! { taffeta::Region: Clone;
    field stretch: Option<f32>;
    field pressure: Option<f32>;
}

record! { taffeta::Character: Clone;
    field delay: f32;
}

record! { taffeta::Inertia: Copy + Debug + Default + PartialEq + Send + Sync;
    field linear: f32;
    field angular: f32;
    field max_speed: Option<f32>;
    field max_angular_speed: Option<f32>;
    field local_space: f32;
}

record! { taffeta::Wear: Clone;
    field inertia: taffeta::Inertia;
    field blend: f32;
}

record! { taffeta::MorphTarget: Clone + Debug + PartialEq + Send + Sync;
    field name: String;
    field offsets: Vec<(u32, [f32; 3])>;
    fn new(name: &str, offsets: Vec<[f32; 3]>) -> taffeta::MorphTarget;
}

record! { taffeta::MorphChannel: Clone + Debug + PartialEq + Send + Sync;
    field target: u32;
    field times: Vec<f32>;
    field weights: Vec<f32>;
    field interpolation: taffeta::Interpolation;
    fn new(target: u32, times: Vec<f32>, weights: Vec<f32>, interpolation: taffeta::Interpolation) -> taffeta::MorphChannel;
}

record! { taffeta::Clip: Clone;
    field morph_channels: Vec<taffeta::MorphChannel>;
}

record! { taffeta::Character: Clone;
    field morph_targets: Vec<taffeta::MorphTarget>;
    fn morph_weights(it: &taffeta::Character, clip: Option<usize>, seconds: f32) -> Result<Vec<f32>>;
}

record! { taffeta::Weights: Copy;
    field more_binds: [u32; 4];
    field more_shares: [f32; 4];
}

record! { taffeta::ClothInfo<'static>: Clone;
    field is_asleep: bool;
}

record! { taffeta::Settings: Clone;
    field measure_forces: bool;
}

record! { taffeta::Forces: Clone + Debug + Default + PartialEq + Send + Sync;
    fn pin_forces(it: &taffeta::Forces, cloth: ClothId) -> Result<&[[f32; 3]]>;
    fn held_forces(it: &taffeta::Forces, cloth: ClothId) -> Result<(&[u32], &[[f32; 3]])>;
    fn force(it: &taffeta::Forces, collider: ColliderId) -> Result<[f32; 3]>;
    fn torque(it: &taffeta::Forces, collider: ColliderId) -> Result<[f32; 3]>;
}

record! { taffeta::EnvironmentId: Copy + Debug + Eq + Ord + Send + Sync; }

record! { World: Send;
    fn sleep(it: &mut World, cloth: ClothId) -> Result<()>;
    fn wake(it: &mut World, cloth: ClothId) -> Result<()>;
    fn set_blend(it: &mut World, cloth: ClothId, blend: f32) -> Result<()>;
    fn set_inertia(it: &mut World, cloth: ClothId, inertia: taffeta::Inertia) -> Result<()>;
    fn morph_character(it: &mut World, character: ColliderId, weights: &[f32]) -> Result<()>;
    fn reset_cloth_to(it: &mut World, cloth: ClothId, positions: &[[f32; 3]]) -> Result<()>;
    fn read_forces(it: &mut World) -> Result<Readback<taffeta::Forces>>;
    fn add_environment(it: &mut World) -> taffeta::EnvironmentId;
    fn environments(it: &World) -> impl Iterator<Item = taffeta::EnvironmentId>;
    fn reset_environment(it: &mut World, environment: taffeta::EnvironmentId) -> Result<()>;
}

record! { taffeta::Rope: Clone + Debug + PartialEq + Send + Sync;
    field points: Vec<[f32; 3]>;
    field lines: Vec<Vec<u32>>;
    field radius: f32;
    field density: Option<f32>;
    field stretch: Option<f32>;
    field bend: Option<f32>;
    field pins: Vec<taffeta::Pin>;
    field damping: f32;
    field quality: f32;
    field stiffness: taffeta::Stiffness;
    field rest_shape: taffeta::RestShape;
    field friction: f32;
    field self_collision: bool;
    fn new(points: Vec<[f32; 3]>) -> taffeta::Rope;
    fn with_lines(points: Vec<[f32; 3]>, lines: Vec<Vec<u32>>) -> taffeta::Rope;
    fn strands(it: &taffeta::Rope) -> Result<Vec<Vec<u32>>>;
    fn roots(it: &taffeta::Rope, vertices: u32) -> Result<Vec<u32>>;
    fn resample(it: &mut taffeta::Rope, segments: u32) -> Result<()>;
    fn bundle(it: &mut taffeta::Rope, strands: u32, radius: [f32; 2]) -> Result<()>;
}

record! { taffeta::SolidState: Copy + Debug + Default + PartialEq + Send + Sync;
    field pose: taffeta::Pose;
    field velocity: [f32; 3];
    field angular_velocity: [f32; 3];
    fn new(pose: taffeta::Pose, velocity: [f32; 3], angular_velocity: [f32; 3]) -> taffeta::SolidState;
}

record! { taffeta::Solids: Clone + Debug + Default + PartialEq + Send + Sync;
    fn state(it: &taffeta::Solids, solid: ColliderId) -> Result<taffeta::SolidState>;
    fn impulse(it: &taffeta::Solids, solid: ColliderId) -> Result<[f32; 3]>;
    fn angular_impulse(it: &taffeta::Solids, solid: ColliderId) -> Result<[f32; 3]>;
}

record! { taffeta::Torn: Clone + Debug + Default + PartialEq + Send + Sync;
    field triangles: Vec<[u32; 3]>;
    field parents: Vec<u32>;
    fn extend(it: &taffeta::Torn, values: &mut Vec<[f32; 3]>, mesh_vertices: usize) -> ();
}

record! { taffeta::Collider: Clone;
    field mass: Option<f32>;
    field velocity: [f32; 3];
    field angular_velocity: [f32; 3];
}

record! { taffeta::Cloth: Clone;
    field tear_strain: Option<f32>;
}

record! { taffeta::Region: Clone;
    field tear_strain: Option<f32>;
}

record! { taffeta::Stitch: Clone;
    field break_force: Option<f32>;
}

record! { taffeta::ClothInfo<'static>: Clone;
    field rope: Option<&'static taffeta::Rope>;
    field delivered_stretch: Option<f32>;
    field room_to_tear: u32;
}

record! { taffeta::Frame: Clone;
    fn torn(it: &taffeta::Frame, cloth: ClothId) -> Result<Option<&taffeta::Torn>>;
    fn pose(it: &taffeta::Frame, collider: ColliderId) -> Result<taffeta::Pose>;
}

record! { World: Send;
    fn add_rope(it: &mut World, rope: &taffeta::Rope) -> Result<ClothId>;
    fn add_worn_rope(it: &mut World, rope: &taffeta::Rope, wearer: ColliderId, wear: &taffeta::Wear) -> Result<ClothId>;
    fn set_solid_state(it: &mut World, solid: ColliderId, state: taffeta::SolidState) -> Result<()>;
    fn read_solids(it: &mut World) -> Result<Readback<taffeta::Solids>>;
    fn torn_edges(it: &World, cloth: ClothId, torn: Option<&taffeta::Torn>) -> Result<taffeta::Edges>;
}
