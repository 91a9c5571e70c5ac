//! Splitting the triangles of a drawn mesh, so that it can show finer folds.
//!
//! A triangle is halved across its longest edge until none is too long. Whether an edge is halved
//! depends only on its ends, so neighbours agree, even across a split seam.

use super::geometry::{self, blend};
use super::rounding::Rounding;
use super::{Mesh, VertexOrigin, check_edge_length};
use crate::error::{self, Result};
use glam::{DVec3, Vec2, Vec3};
use std::collections::HashMap;

/// Edges end up from half of this to all of it, in units of the length that was asked for.
const LONGEST: f64 = 1.5;

/// A mesh with its triangles split, from [`Mesh::refined`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refined {
    /// The old vertices come first, in their order. Texture coordinates are carried over, and a
    /// seam that was split stays split.
    pub mesh: Mesh,
    /// For each triangle, the old one that it is a part of. These never fall.
    pub triangle_origins: Vec<u32>,
    /// For each vertex, old or new, where it lies in the old mesh.
    pub vertex_origins: Vec<VertexOrigin>,
}

impl Mesh {
    /// The mesh with long edges split to about `edge_length`, in m. None stays much longer than 1.5
    /// times that, and short ones are left alone. More than 2²⁴ triangles are refused.
    ///
    /// The new vertices lie on a smooth surface through the old ones, so that a coarse mesh shows no
    /// facets. Creases of more than 45° stay sharp.
    pub fn refined(&self, edge_length: f32) -> Result<Refined> {
        self.validate()?;
        let used = self.triangles.as_flattened().iter();
        check_edge_length(edge_length, used.map(|&at| self.positions[at as usize].into()))?;
        let longest = LONGEST * f64::from(edge_length);
        self.require_capacity_to_split(longest)?;

        let rounding = Rounding::new(self);
        let mut positions = self.positions.clone();
        let mut vertex_origins: Vec<_> =
            (0..positions.len() as u32).map(VertexOrigin::at).collect();
        let (mut triangles, mut triangle_origins, mut uvs) = (Vec::new(), Vec::new(), Vec::new());
        let mut middles = HashMap::new();
        for (number, &vertices) in self.triangles.iter().enumerate() {
            let mut middle = |ends: [u32; 2], at: DVec3, weights: DVec3| {
                *middles.entry([ends[0].min(ends[1]), ends[0].max(ends[1])]).or_insert_with(|| {
                    positions.push((at + rounding.lift(number, weights)).as_vec3().into());
                    vertex_origins.push(VertexOrigin::new(vertices, weights));
                    positions.len() as u32 - 1
                })
            };
            split(self.whole(number), longest, &mut middle, &mut |part| {
                triangles.push(part.map(|corner| corner.vertex));
                triangle_origins.push(number as u32);
                if let Some(old) = &self.uvs {
                    let old = old[number].map(|uv| Vec2::from(uv).as_dvec2().extend(0.0));
                    uvs.push(part.map(|at| blend(old, at.weights).truncate().as_vec2().to_array()));
                }
                Ok(())
            })?;
        }
        let mesh = Mesh { positions, triangles, uvs: self.uvs.is_some().then_some(uvs) };
        mesh.validate()?;
        Ok(Refined { mesh, triangle_origins, vertex_origins })
    }

    /// Goes by the area first, which is quick, and then counts without keeping anything.
    fn require_capacity_to_split(&self, longest: f64) -> Result<()> {
        let what = "the triangles of the refined mesh (choose a longer edge length)";
        let room = |count: u64| error::at_most(what, count, Self::MAX_VERTICES as u64);
        let wholes = || (0..self.triangles.len()).map(|number| self.whole(number));
        let area = |whole: [Corner; 3]| geometry::facing(whole.map(|at| at.at)).length() / 2.0;
        room((wholes().map(area).sum::<f64>() / (0.433 * longest * longest)) as u64)?;
        let mut count = 0;
        wholes().try_for_each(|whole| {
            split(whole, longest, &mut |_, _, _| 0, &mut |_| {
                count += 1;
                room(count)
            })
        })
    }

    fn whole(&self, triangle: usize) -> [Corner; 3] {
        [0, 1, 2].map(|corner| {
            let vertex = self.triangles[triangle][corner];
            let at = Vec3::from(self.positions[vertex as usize]).as_dvec3();
            Corner { vertex, at, weights: DVec3::AXES[corner] }
        })
    }
}

#[derive(Clone, Copy)]
struct Corner {
    vertex: u32,
    /// On the old triangle, and by the weights of its corners.
    at: DVec3,
    weights: DVec3,
}

/// `middle` names the vertex between two others, and `keep` takes each triangle that is left.
fn split(
    corners: [Corner; 3],
    longest: f64,
    middle: &mut impl FnMut([u32; 2], DVec3, DVec3) -> u32,
    keep: &mut impl FnMut([Corner; 3]) -> Result<()>,
) -> Result<()> {
    let lengths = [0, 1, 2].map(|at| corners[at].at.distance_squared(corners[(at + 1) % 3].at));
    let first = DVec3::from(lengths).max_position();
    if lengths[first] <= longest * longest {
        return keep(corners);
    }
    let [a, b, c] = [0, 1, 2].map(|step| corners[(first + step) % 3]);
    let (at, weights) = (a.at.midpoint(b.at), a.weights.midpoint(b.weights));
    let between = Corner { vertex: middle([a.vertex, b.vertex], at, weights), at, weights };
    split([a, between, c], longest, middle, keep)?;
    split([between, b, c], longest, middle, keep)
}
