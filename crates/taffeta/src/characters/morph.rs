//! Morph targets: shapes that are added to a body before it is skinned.

use crate::error::{self, Result};
use glam::{DVec3, Vec3};

/// A change of a [`Character`](crate::Character)'s shape, also called a blend shape or a shape key. The mesh
/// gets its offsets times its weight, which is 0 at rest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MorphTarget {
    /// For people.
    pub name: String,
    /// The vertices that it moves, each with how far, in the mesh's frame and unit.
    pub offsets: Vec<(u32, [f32; 3])>,
}

impl MorphTarget {
    /// The most of one character.
    #[doc(hidden)]
    pub const MAX_TARGETS: u64 = 1 << 12;
    /// Of all of those together.
    #[doc(hidden)]
    pub const MAX_OFFSETS: u64 = 1 << 22;

    /// From an offset for each vertex. Those that are zero are left out.
    pub fn new(name: impl Into<String>, offsets: impl IntoIterator<Item = [f32; 3]>) -> Self {
        let offsets = (0..).zip(offsets).filter(|it| it.1 != [0.0; 3]).collect();
        Self { name: name.into(), offsets }
    }

    /// Those of a mesh with this many vertices.
    pub(super) fn validate_all(targets: &[Self], vertices: usize) -> Result<()> {
        error::at_most(
            "the morph targets of a character",
            targets.len() as u64,
            Self::MAX_TARGETS,
        )?;
        let offsets = targets.iter().map(|it| it.offsets.len() as u64).sum();
        error::at_most("the offsets of a character's morph targets", offsets, Self::MAX_OFFSETS)?;
        for Self { name, offsets } in targets {
            let vertex = offsets.iter().map(|it| it.0 as usize).max();
            let what = format!("a vertex of the morph target {name:?}");
            vertex.map_or(Ok(()), |vertex| error::index(&what, vertex, vertices, "vertices"))?;
            if let Some((vertex, offset)) =
                offsets.iter().find(|it| !it.1.iter().all(|part| part.abs() <= 1e9))
            {
                let what = format!("the offset of vertex {vertex} in the morph target {name:?}");
                return Err(error::invalid(&what, offset, "finite and within ±1e9"));
            }
        }
        Ok(())
    }
}

/// The same by vertex: the place of each target that moves it, and how far.
#[derive(Default)]
pub(crate) struct MorphOffsets {
    pub targets: usize,
    /// Empty without any.
    pub vertices: Vec<Vec<(u32, Vec3)>>,
}

impl MorphOffsets {
    pub fn new(targets: &[MorphTarget], vertices: usize) -> Self {
        let mut vertices = vec![Vec::new(); if targets.is_empty() { 0 } else { vertices }];
        for (place, target) in (0..).zip(targets) {
            target.offsets.iter().for_each(|it| vertices[it.0 as usize].push((place, it.1.into())));
        }
        Self { targets: targets.len(), vertices }
    }

    pub fn of(&self, vertex: u32) -> &[(u32, Vec3)] {
        self.vertices.get(vertex as usize).map_or(&[], Vec::as_slice)
    }

    /// How far these weights move a vertex.
    pub fn sum(&self, vertex: u32, weights: &[f32]) -> DVec3 {
        self.of(vertex)
            .iter()
            .map(|&(target, offset)| (offset * weights[target as usize]).as_dvec3())
            .sum()
    }

    pub fn count(&self) -> usize {
        self.vertices.iter().map(Vec::len).sum()
    }
}

pub(super) fn check_weights(name: &str, weights: &[f32]) -> Result<()> {
    let wrong = weights.iter().find(|weight| !(-1e3..=1e3).contains(*weight));
    wrong.map_or(Ok(()), |weight| Err(error::invalid(name, weight, "finite and within ±1,000")))
}

/// This share of the way from some weights to others.
pub(super) fn between(from: &[f32], to: &[f32], share: f32) -> Vec<f32> {
    from.iter().zip(to).map(|(from, to)| to + (from - to) * (1.0 - share)).collect()
}
