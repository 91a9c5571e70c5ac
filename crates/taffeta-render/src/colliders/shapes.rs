//! The triangles that a collider is drawn with.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3};
use taffeta::{Mesh, Shape};

use crate::framing::corners;
use crate::normals::corner_normals;

const SEGMENTS: u32 = 96;
const ARC_STEPS: u32 = 24;

/// A position and a normal, in the collider's frame.
pub(super) type Corner = [[f32; 3]; 2];

/// Three corners a triangle. A plane has none here, as it follows the camera.
pub(super) fn corners_of(shape: &Shape, shown: &[[f32; 3]]) -> Vec<Corner> {
    let solid = solid_mesh(shape);
    let (positions, triangles) = match shape.mesh() {
        Some(mesh) => (shown, &mesh.triangles),
        None => (&solid.positions[..], &solid.triangles),
    };
    let normals = corner_normals(positions, triangles).into_flattened();
    let corners = triangles.as_flattened().iter().zip(normals);
    corners.map(|(&vertex, normal)| [positions[vertex as usize], normal]).collect()
}

/// The outside of a sphere, a capsule, a cylinder or a box. It is empty for any other shape.
pub fn solid_mesh(shape: &Shape) -> Mesh {
    match *shape {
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
            let side = |[a, b, c, d]: [u32; 4]| [[a, c, b], [a, d, c]];
            let triangles = sides.into_iter().flat_map(side).collect();
            Mesh::new(corners(-half, half).map(Into::into).into(), triangles)
        }
        _ => Mesh::default(),
    }
}

fn capsule(radius: f32, length: f32) -> Mesh {
    let cap = |side: f32, first: f32| {
        (0..=ARC_STEPS).map(move |step| {
            let angle = first + FRAC_PI_2 * step as f32 / ARC_STEPS as f32;
            radius * Vec2::from_angle(angle) + Vec2::Y * side * length / 2.0
        })
    };
    lathe(&cap(-1.0, -FRAC_PI_2).chain(cap(1.0, 0.0)).collect::<Vec<_>>())
}

/// Turns an outline, of radii and heights, about y.
fn lathe(outline: &[Vec2]) -> Mesh {
    let ring = |point: Vec2| {
        let spokes = (0..SEGMENTS).map(|at| Vec2::from_angle(TAU * at as f32 / SEGMENTS as f32));
        spokes.map(move |spoke| [point.x * spoke.x, point.y, point.x * spoke.y])
    };
    let positions: Vec<_> = outline.iter().copied().flat_map(ring).collect();
    let cell = |a: u32| {
        let b = a - a % SEGMENTS + (a + 1) % SEGMENTS;
        [[a, a + SEGMENTS, b], [b, a + SEGMENTS, b + SEGMENTS]]
    };
    let triangles = (0..positions.len() as u32 - SEGMENTS).flat_map(cell).collect();
    Mesh::new(positions, triangles)
}
