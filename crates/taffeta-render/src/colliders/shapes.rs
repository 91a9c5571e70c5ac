//! The triangles that a collider is drawn with.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3};
use taffeta::{ColliderInfo, Shape};

use crate::framing::corners;

const SEGMENTS: u32 = 96;
const ARC_STEPS: u32 = 24;
/// The cosine of the angle from a vertex's normal at which a triangle keeps its own.
const CREASE: f32 = 0.85;

/// A position and a normal, in the collider's frame.
pub(super) type Corner = [Vec3; 2];

/// Three corners a triangle. A plane has none here, as it follows the camera.
pub(super) fn corners_of(info: &ColliderInfo<'_>) -> Vec<Corner> {
    match info.collider.shape {
        Shape::Sphere { radius } => capsule(radius, 0.0),
        Shape::Capsule { radius, length } => capsule(radius, length),
        Shape::Cylinder { radius, length } => {
            // A doubled point makes a crease.
            let outline =
                [(0.0, -1.0), (1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (1.0, 1.0), (0.0, 1.0)];
            lathe(&outline.map(|(x, y)| Vec2::new(x * radius, y * length / 2.0)))
        }
        Shape::Box { size } => {
            let half = Vec3::from(size) / 2.0;
            let sides = [
                [0, 1, 3, 2],
                [4, 6, 7, 5],
                [0, 4, 5, 1],
                [2, 3, 7, 6],
                [0, 2, 6, 4],
                [1, 5, 7, 3],
            ];
            let side = |[a, b, c, d]: [usize; 4]| {
                shaded(&[a, b, c, d].map(|at| corners(-half, half)[at]), &[[0, 1, 2], [0, 2, 3]])
            };
            sides.into_iter().flat_map(side).collect()
        }
        Shape::Mesh(ref mesh) => shaded(bytemuck::cast_slice(info.positions), &mesh.triangles),
        _ => Vec::new(),
    }
}

fn capsule(radius: f32, length: f32) -> Vec<Corner> {
    let cap = |side: f32, first: f32| {
        (0..=ARC_STEPS).map(move |step| {
            let angle = first + FRAC_PI_2 * step as f32 / ARC_STEPS as f32;
            radius * Vec2::from_angle(angle) + Vec2::Y * side * length / 2.0
        })
    };
    lathe(&cap(-1.0, -FRAC_PI_2).chain(cap(1.0, 0.0)).collect::<Vec<_>>())
}

/// Turns an outline, of radii and heights, about y.
fn lathe(outline: &[Vec2]) -> Vec<Corner> {
    let ring = |point: Vec2| {
        let spokes = (0..SEGMENTS).map(|at| Vec2::from_angle(TAU * at as f32 / SEGMENTS as f32));
        spokes.map(move |spoke| Vec3::new(point.x * spoke.x, point.y, point.x * spoke.y))
    };
    let positions: Vec<Vec3> = outline.iter().copied().flat_map(ring).collect();
    let cell = |a: u32| {
        let b = a - a % SEGMENTS + (a + 1) % SEGMENTS;
        [[a, a + SEGMENTS, b], [b, a + SEGMENTS, b + SEGMENTS]]
    };
    shaded(&positions, &(0..positions.len() as u32 - SEGMENTS).flat_map(cell).collect::<Vec<_>>())
}

fn shaded(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Corner> {
    let normal_of = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| positions[corner as usize]);
        (b - a).cross(c - a).normalize_or_zero()
    };
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for corners in triangles {
        corners.iter().for_each(|&corner| sums[corner as usize] += normal_of(corners));
    }
    let triangle = |corners: &[u32; 3]| {
        let own = normal_of(corners);
        corners.map(|corner| {
            let blended = sums[corner as usize].normalize_or_zero();
            [positions[corner as usize], if blended.dot(own) > CREASE { blended } else { own }]
        })
    };
    triangles.iter().flat_map(triangle).collect()
}
