//! Small scenes, and ways to measure them.

use std::sync::LazyLock;

use glam::Vec3;
use taffeta::{
    Cloth, ClothId, Dimensions, Frame, Gpu, Mesh, ParticleStart, Particles, ParticlesId, Pin,
    Settings, SpringCloth, Sway, Warning, Wind, World,
};

pub type Point = [f32; 3];

/// Shared, so that the shaders are compiled once. It has the least that a browser gives, and so the
/// small workgroups that a software GPU runs fastest.
pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::with_default_limits().unwrap());

pub fn calm() -> World {
    World::new(&GPU, Settings::default()).unwrap()
}

pub fn airless() -> World {
    let mut settings = Settings::default();
    settings.air_density = 0.0;
    World::new(&GPU, settings).unwrap()
}

pub fn gusty() -> World {
    gusty_on(&GPU)
}

pub fn gusty_on(gpu: &Gpu) -> World {
    let mut settings = Settings::default();
    settings.wind = Wind::steady([1.0, 0.0, 2.0]);
    (settings.wind.gust, settings.wind.breeze) = (0.7, 0.018);
    World::new(gpu, settings).unwrap()
}

/// A square in the xy plane, with its first row on top.
pub fn upright(size: f32, side: u32) -> Mesh {
    let mut mesh = Mesh::grid([size; 2], [side; 2]).unwrap();
    mesh.positions.iter_mut().for_each(|at| *at = [at[0], -at[2], 0.0]);
    mesh
}

/// A square metre of cotton that hangs from its top row. It has no contact, so several can share a
/// place.
pub fn banner(side: u32) -> Cloth {
    let mut cloth = Cloth::new(upright(1.0, side));
    cloth.self_collision = false;
    cloth.pins.push(Pin::vertices(0..side));
    cloth
}

/// The same of springs.
pub fn spring_banner(side: u32) -> SpringCloth {
    let mut cloth = SpringCloth::new([1.0; 2], [side; 2]).unwrap();
    (cloth.positions, cloth.self_collision) = (upright(1.0, side).positions, false);
    cloth.pins.push(Pin::vertices(0..side));
    cloth
}

/// Adds a hanging square metre of 6 × 6 vertices, pinned along its top row.
pub type AddBanner = fn(&mut World) -> ClothId;

pub const MODELS: [(&str, AddBanner); 2] = [
    ("fabric", |world| world.add_cloth(&banner(6)).unwrap()),
    ("springs", |world| world.add_spring_cloth(&spring_banner(6)).unwrap()),
];

/// They meet only their walls.
pub fn scattered(dimensions: Dimensions, count: u32) -> Particles {
    let start = ParticleStart::Scattered { count, speed: [1.0, 3.0], seed: 5 };
    let mut particles = Particles::new(dimensions, start);
    particles.collide = false;
    particles
}

/// One of each kind of thing, with swaying pins.
pub struct Trio {
    pub fabric: ClothId,
    pub springs: ClothId,
    pub particles: ParticlesId,
}

impl Trio {
    pub fn add_to(world: &mut World) -> Self {
        let pins = vec![Pin::vertices(0..6).with_sway(Sway::new([0.0, 0.0, 0.03], 7.0, 0.4))];
        let (mut fabric, mut springs) = (banner(6), spring_banner(6));
        (fabric.pins, springs.pins) = (pins.clone(), pins);
        Self {
            fabric: world.add_cloth(&fabric).unwrap(),
            springs: world.add_spring_cloth(&springs).unwrap(),
            particles: world.add_particles(&scattered(Dimensions::Three, 21)).unwrap(),
        }
    }

    pub fn points(&self, frame: &Frame) -> Vec<Point> {
        let cloths = [self.fabric, self.springs].map(|cloth| frame.positions(cloth).unwrap());
        [cloths[0], cloths[1], frame.particles(self.particles).unwrap()].concat()
    }

    pub fn shown(&self, world: &mut World) -> Vec<Point> {
        self.points(&read(world))
    }

    /// Where they are after this many ticks of gusts, with nothing else going on.
    pub fn undisturbed(ticks: u32) -> Vec<Point> {
        let mut world = gusty();
        let trio = Self::add_to(&mut world);
        world.step(ticks).unwrap();
        trio.shown(&mut world)
    }
}

pub fn read(world: &mut World) -> Frame {
    world.read().unwrap().wait().unwrap()
}

pub fn positions(world: &mut World, cloth: ClothId) -> Vec<Point> {
    read(world).positions(cloth).unwrap().to_vec()
}

pub fn places(world: &mut World, particles: ParticlesId) -> Vec<Point> {
    read(world).particles(particles).unwrap().to_vec()
}

/// Where a cloth's pins would be if they were moved by this much from their start.
pub fn pins_moved_by(world: &World, cloth: ClothId, offset: Vec3) -> Vec<Point> {
    let info = world.cloth_info(cloth).unwrap();
    info.pinned.iter().map(|&at| (Vec3::from(info.start[at as usize]) + offset).into()).collect()
}

pub fn moved_by(points: &[Point], offset: Vec3) -> Vec<Point> {
    points.iter().map(|&at| (Vec3::from(at) + offset).into()).collect()
}

/// All warnings so far, but for the usual note on stiffness.
pub fn troubles(world: &mut World) -> Vec<Warning> {
    world.wait().unwrap();
    let mut warnings = world.take_warnings();
    warnings.retain(|warning| !warning.is_usual());
    warnings
}

pub fn centre(points: &[Point]) -> Vec3 {
    points.iter().copied().map(Vec3::from).sum::<Vec3>() / points.len() as f32
}

/// Unlike `f32::max`, this does not lose a NaN.
fn largest(values: impl Iterator<Item = f32>) -> f32 {
    values.map(|value| if value.is_nan() { f32::INFINITY } else { value }).fold(0.0, f32::max)
}

/// The largest distance between points at the same place in the two lists.
pub fn gap(these: &[Point], those: &[Point]) -> f32 {
    assert_eq!(these.len(), those.len());
    largest(these.iter().zip(those).map(|(&a, &b)| Vec3::from(a).distance(b.into())))
}

/// The most that any edge of a cloth is longer than at its start, as a share.
pub fn worst_strain(world: &mut World, cloth: ClothId) -> f32 {
    let now = positions(world, cloth);
    let info = world.cloth_info(cloth).unwrap();
    let length =
        |of: &[Point], [a, b]: [u32; 2]| Vec3::from(of[a as usize]).distance(of[b as usize].into());
    let edges = info.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges = edges.filter(|&edge| length(info.start, edge) > 0.0);
    largest(edges.map(|edge| length(&now, edge) / length(info.start, edge) - 1.0))
}

#[track_caller]
pub fn assert_same_bits(these: &[Point], those: &[Point], case: &str) {
    let bits = |points: &[Point]| points.iter().map(|at| at.map(f32::to_bits)).collect::<Vec<_>>();
    let gap = gap(these, those);
    assert!(gap.is_finite() && bits(these) == bits(those), "{case}: they differ by {gap} m");
}

#[track_caller]
pub fn assert_within(these: &[Point], those: &[Point], metres: f32, case: &str) {
    let gap = gap(these, those);
    assert!(gap <= metres, "{case}: they differ by {gap} m, more than {metres} m");
}
