//! What contact is told of each thing in a world.

use super::ContactMaterial;
use crate::{ClothId, Particles};
use glam::Vec3;

/// As shares of a cloth's typical edge: its default thickness, and the least that that is.
const THICKNESS_IN_EDGES: [f32; 2] = [0.25, 0.02];
/// In m. Coarse cloth would otherwise be seen to float.
const THICKEST_DEFAULT: f32 = 0.005;
/// Twice this and the thickness stay under the distance to a vertex's neighbours, which then need
/// no pairs.
pub const SKIN_IN_EDGES: f32 = 0.15;
/// A vertex with a shorter edge than is typical has less, down to this share. With the typical skin, a
/// skirt's fine waist would list three times the pairs.
pub const LEAST_SKIN: f32 = 1.0 / 3.0;

/// As a share of its reach.
const RIGID_SKIN: f32 = 0.02;

/// In the order of their faces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Cloth,
    WithoutSelfCollision,
    Collider,
    Balls,
    /// It has none.
    Rigid,
}

/// A body, whose collision mesh is made only if nothing was prepared from it yet.
pub(crate) struct MeshSource<'a> {
    /// It changes if the mesh does.
    pub id: u64,
    pub make: Box<dyn Fn() -> CollisionMesh + Sync + 'a>,
}

impl<'a> MeshSource<'a> {
    pub fn new(id: u64, make: impl Fn() -> CollisionMesh + Sync + 'a) -> Self {
        Self { id, make: Box::new(make) }
    }
}

/// The points and triangles of one body.
pub(crate) struct CollisionMesh {
    pub role: Role,
    pub cloth: Option<ClothId>,
    pub points: usize,
    /// Empty for particles.
    pub rest: Vec<Vec3>,
    /// A rope's segment has its first corner again as its last.
    pub triangles: Vec<[u32; 3]>,
    pub radius: f32,
    pub skin: f32,
    pub friction: f32,
    pub restitution: f32,
    pub is_pinned: bool,
}

impl CollisionMesh {
    pub fn cloth(
        cloth: ClothId,
        rest: Vec<Vec3>,
        triangles: Vec<[u32; 3]>,
        material: ContactMaterial,
    ) -> Self {
        let edge = typical_edge(&rest, &triangles);
        Self {
            role: if material.self_collision { Role::Cloth } else { Role::WithoutSelfCollision },
            cloth: Some(cloth),
            points: rest.len(),
            rest,
            triangles,
            radius: material.thickness.unwrap_or(default_thickness(edge)) / 2.0,
            skin: SKIN_IN_EDGES * edge,
            friction: material.friction,
            restitution: 0.0,
            is_pinned: material.is_pinned,
        }
    }

    /// Of a cloth that may have been given one, in m.
    pub fn thickness(positions: &[Vec3], triangles: &[[u32; 3]], given: Option<f32>) -> f32 {
        given.unwrap_or_else(|| default_thickness(typical_edge(positions, triangles)))
    }

    pub fn balls(particles: &Particles) -> Self {
        Self {
            role: Role::Balls,
            cloth: None,
            points: particles.count(),
            rest: Vec::new(),
            triangles: Vec::new(),
            radius: particles.radius(),
            skin: particles.radius() / 2.0,
            friction: particles.friction,
            restitution: particles.restitution,
            is_pinned: false,
        }
    }

    /// For a body that reaches this far from its middle, in m.
    pub fn rigid(reach: f32) -> Self {
        Self {
            role: Role::Rigid,
            points: 2,
            radius: reach,
            skin: RIGID_SKIN * reach,
            ..Self::collider((&[], &[]), 0.0)
        }
    }

    /// Its skin follows from what it meets.
    pub fn collider((nodes, triangles): (&[Vec3], &[[u32; 3]]), friction: f32) -> Self {
        Self {
            role: Role::Collider,
            cloth: None,
            points: nodes.len(),
            rest: nodes.into(),
            triangles: triangles.into(),
            radius: 0.0,
            skin: 0.0,
            friction,
            restitution: 0.0,
            is_pinned: false,
        }
    }
}

fn default_thickness(edge: f32) -> f32 {
    let [usual, least] = THICKNESS_IN_EDGES.map(|share| share * edge);
    usual.min(THICKEST_DEFAULT).max(least)
}

/// The side of a square of two median triangles, or the length of the median segment.
fn typical_edge(positions: &[Vec3], triangles: &[[u32; 3]]) -> f32 {
    let side = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| positions[corner as usize].as_dvec3());
        (if corners[0] == corners[2] {
            a.distance(b)
        } else {
            (b - a).cross(c - a).length().sqrt()
        }) as f32
    };
    let mut sides: Vec<f32> = triangles.iter().map(side).collect();
    let middle = sides.len() / 2;
    sides.select_nth_unstable_by(middle, f32::total_cmp).1.max(1e-6)
}
