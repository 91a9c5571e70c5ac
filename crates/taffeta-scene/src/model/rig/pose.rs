//! Takes vertices from the frames of their parts into the model's.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, Mat4, Vec3};
use taffeta::{Bind, Weights};

use crate::error::{Error, Result};
use crate::model::nodes::affine;

/// How far rounding can part the two sides of a seam, over the size of the coordinates.
const ROUNDING: f32 = 4.0 * f32::EPSILON;
/// The side of a cell, in such gaps. Few vertices then lie near a cell's wall.
const CELL: f32 = 16.0;
/// Of a vertex's weight. Losing more is worth a warning.
const NOTABLE_SHARE: f32 = 0.01;

/// Each bind's matrix, given those of the nodes.
pub(in crate::model) fn palette(binds: &[Bind], globals: &[DAffine3]) -> Vec<DAffine3> {
    binds.iter().map(|bind| globals[bind.joint as usize] * inverse_of(bind)).collect()
}

pub(in crate::model) fn inverse_of(bind: &Bind) -> DAffine3 {
    affine(Mat4::from_cols_array_2d(&bind.inverse))
}

/// Gathers each vertex's strongest joints, and notices if that loses much.
#[derive(Default)]
pub(in crate::model) struct WeightLimiter {
    most_lost: f32,
}

impl WeightLimiter {
    /// With shares that sum to 1. `None` if no bind has one.
    pub fn strongest(
        &mut self,
        pairs: impl Iterator<Item = (u32, f32)> + Clone,
    ) -> Option<Weights> {
        let pairs = pairs.filter(|pair| pair.1 > 0.0);
        let total: f32 = pairs.clone().map(|pair| pair.1).sum();
        let mut kept = Weights::strongest(pairs);
        let sum = Some(kept.shares.iter().chain(&kept.more_shares).sum::<f32>());
        let sum = sum.filter(|sum| sum.is_normal())?;
        self.most_lost = self.most_lost.max(1.0 - sum / total);
        kept.shares.iter_mut().chain(&mut kept.more_shares).for_each(|share| *share /= sum);
        Some(kept)
    }

    pub fn warning(&self) -> Option<&'static str> {
        (self.most_lost > NOTABLE_SHARE).then_some(
            "some vertices follow more than eight joints, and keep their strongest eight",
        )
    }
}

/// `palette` has the matrix of each bind.
pub(super) fn posed(
    unposed: &[[f32; 3]],
    weights: &[Weights],
    palette: &[DAffine3],
) -> Result<Vec<[f32; 3]>> {
    let carry = |(&position, weights): (&[f32; 3], &Weights)| {
        let position = Vec3::from(position).as_dvec3();
        let binds = weights.binds.into_iter().chain(weights.more_binds);
        let shares = weights.shares.into_iter().chain(weights.more_shares).map(f64::from);
        let pairs = binds.zip(shares).filter(|pair| pair.1 > 0.0);
        let pulls = pairs
            .clone()
            .map(|(bind, share)| palette[bind as usize].transform_point3(position) * share);
        (pulls.sum::<DVec3>() / pairs.map(|pair| pair.1).sum::<f64>()).as_vec3()
    };
    let mut positions: Vec<Vec3> = unposed.iter().zip(weights).map(carry).collect();
    if let Some(vertex) = positions.iter().position(|position| !position.is_finite()) {
        return Err(Error::invalid(format!(
            "the transforms of vertex {vertex} leave it no finite position"
        )));
    }
    if palette.len() > 1 {
        close_seams(&mut positions, weights);
    }
    Ok(positions.into_iter().map(Into::into).collect())
}

/// Only vertices at the very same position weld. Those that reach it through different matrices,
/// as the halves of a mirrored garment do, differ in their last bits.
fn close_seams(positions: &mut [Vec3], weights: &[Weights]) {
    let size = positions.iter().fold(0.0, |most, position| position.abs().max_element().max(most));
    let gap = (ROUNDING * size).max(f32::MIN_POSITIVE);
    let cell = |position: Vec3| (position / (CELL * gap)).round().to_array().map(|at| at as i32);
    let mut first_in: HashMap<[i32; 3], usize> = HashMap::new();
    for vertex in 0..positions.len() {
        let position = positions[vertex];
        let (low, high) = (cell(position - gap), cell(position + gap));
        let ends = |axis: usize| {
            [low[axis], high[axis]].into_iter().take(1 + usize::from(low[axis] != high[axis]))
        };
        let cells =
            ends(0).flat_map(|x| ends(1).flat_map(move |y| ends(2).map(move |z| [x, y, z])));
        let twin = cells.filter_map(|cell| first_in.get(&cell).copied()).find(|&other| {
            weights[other] != weights[vertex] && positions[other].abs_diff_eq(position, gap)
        });
        match twin {
            Some(other) => positions[vertex] = positions[other],
            None => _ = first_in.entry(cell(position)).or_insert(vertex),
        }
    }
}
