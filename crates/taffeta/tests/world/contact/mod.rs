//! Contact, and what its tests share.

mod balls;
mod colliders;
pub mod crossings;
mod friction;
mod islands;
mod layers;
mod planes;
mod tangles;
mod trouble;

use glam::Vec3;
use taffeta::{Cloth, ClothId, Collider, Ending, Keyframe, Mesh, Motion, SpringCloth, World};

use crate::support::{Point, airless, moved_by, read};

/// The default thickness of these tests' coarse cloth, in m.
const THICKNESS: f32 = 0.005;

fn vacuum_with_gravity(gravity: Vec3) -> World {
    let mut world = airless();
    world.set_gravity(gravity.into()).unwrap();
    world
}

/// A level square around a point.
fn level(size: f32, side: u32, centre: Point) -> Mesh {
    let mut mesh = Mesh::grid([size; 2], [side; 2]).unwrap();
    mesh.positions = moved_by(&mesh.positions, centre.into());
    mesh
}

fn square(size: f32, side: u32, centre: Point) -> Cloth {
    Cloth::new(level(size, side, centre))
}

/// Adds a level square of 0.5 m and 6 × 6 vertices, around a point.
type AddSquare = fn(&mut World, Point) -> ClothId;

const MODELS: [(&str, AddSquare); 2] = [
    ("fabric", |world, centre| world.add_cloth(&square(0.5, 6, centre)).unwrap()),
    ("springs", |world, centre| {
        let mut cloth = SpringCloth::new([0.5; 2], [6; 2]).unwrap();
        cloth.positions = level(0.5, 6, centre).positions;
        world.add_spring_cloth(&cloth).unwrap()
    }),
];

fn floor() -> Collider {
    Collider::plane([0.0; 3], [0.0, 1.0, 0.0])
}

/// From the start, in m/s and rad/s.
fn steadily(velocity: Point, spin: Point) -> Motion {
    Motion::new(vec![Keyframe::default(), Keyframe::new(1.0, velocity, spin)], Ending::Continue)
}

fn lowest(points: &[Point]) -> f32 {
    points.iter().map(|at| at[1]).fold(f32::MAX, f32::min)
}

fn highest(points: &[Point]) -> f32 {
    points.iter().map(|at| at[1]).fold(f32::MIN, f32::max)
}

/// Among all of a world's cloths and these still meshes.
fn crossings_in(world: &mut World, still: &[&Mesh]) -> usize {
    let frame = read(world);
    let cloth = |id| (frame.positions(id).unwrap(), world.cloth_info(id).unwrap().triangles);
    let still = still.iter().map(|mesh| (&mesh.positions[..], &mesh.triangles[..]));
    crossings::count(&world.cloths().map(cloth).chain(still).collect::<Vec<_>>())
}

#[track_caller]
fn step_uncrossed(world: &mut World, ticks: u32, still: &[&Mesh], case: &str) {
    for _ in 0..ticks {
        world.step(1).unwrap();
        assert_eq!(crossings_in(world, still), 0, "{case}, after {} ticks", world.ticks());
    }
}

/// Points all over a cloth's triangles, its edges and vertices among them.
fn all_over(world: &mut World, cloth: ClothId) -> Vec<Vec3> {
    const PARTS: u8 = 24;
    let frame = read(world);
    let positions = frame.positions(cloth).unwrap();
    let shares = (0..=PARTS).flat_map(|s| (0..=PARTS - s).map(move |t| [s, t]));
    let shares: Vec<_> = shares.map(|both| both.map(|n| f32::from(n) / f32::from(PARTS))).collect();
    let over = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|at| Vec3::from(positions[at as usize]));
        shares.iter().map(move |[s, t]| a + s * (b - a) + t * (c - a))
    };
    world.cloth_info(cloth).unwrap().triangles.iter().flat_map(over).collect()
}
