//! Squeezes a cloth's model into the few bytes that the shaders read in every step.

use super::Cloth;
use super::coarse::LEAST_LAG;
use super::layout::{Folds, Piece, Weaves};
use super::model::{Model, STANDARD_GRAVITY};
use super::pairs::Pair;
use super::plan::damping_limit;
use super::sizing::{Loaded, Sizing};
use super::stability::Bound;
use super::variants::Variant;
use crate::matrix::cholesky;
use crate::mesh::NONE;
use glam::DVec3;
use half::f16;

pub(super) fn weaves(model: &Model, pair: &Pair) -> Weaves {
    let weave = |triangle: u32, side: u32| {
        // A missing triangle has no stiffness, so any weave with an area does.
        let Some(stencil) = model.membranes.get(triangle as usize) else {
            return [1.0, 0.0, 0.0, 1.0];
        };
        let [side, diagonal] = [side, pair.corners[2]].map(|node| {
            stencil.gradients[stencil.nodes.iter().position(|&own| own == node).unwrap_or(0)]
        });
        [side.x, diagonal.x, side.y, diagonal.y]
    };
    Weaves {
        first: weave(pair.triangles[0], pair.corners[1]),
        second: weave(pair.triangles[1], pair.corners[3]),
    }
}

/// `stiffest` is the fabric's, in N/m. Cutting a float short rounds it down, which is the stable way.
pub(super) fn membrane_caps(model: &Model, caps: &[f32], stiffest: f32, pair: &Pair) -> u32 {
    let high_half = |triangle: u32| {
        let Some(&cap) = caps.get(triangle as usize) else { return 0 };
        let share = model.stretch_shares.get(triangle as usize).copied().unwrap_or(1.0);
        // A sliver must be softer than the rest under any load.
        let cap = if cap == 1.0 && share < 0.999 { -share * stiffest } else { cap * share };
        cap.to_bits() >> 16
    };
    high_half(pair.triangles[0]) | high_half(pair.triangles[1]) << 16
}

/// As `pressure.wgsl` reads them, for the triangles in this order.
pub(super) fn pressures(model: &Model, triangles: &[u32]) -> Vec<Folds> {
    let own = &model.pressure.triangles;
    let each = triangles.iter().filter_map(|&triangle| own.get(triangle as usize).copied());
    let factor = own.first().map(|_| 1.0);
    bytemuck::pod_collect_to_vec(&Vec::from_iter(factor.into_iter().chain(each)))
}

/// The longest lag of a triangle's folds that is stable, in steps of the sizing's plan. `fine_share`
/// gives each node's.
pub(super) fn longest_lag(
    sizing: &Sizing,
    bound: &Bound,
    nodes: [u32; 6],
    fine_share: impl Fn(usize) -> f64,
) -> f64 {
    let rates = nodes.map(|node| bound.rates[node as usize] * fine_share(node as usize));
    // The coarse level may take half as much as the nodes.
    let coarse = sizing.spectrum.coarse.map(|rates| 2.0 * rates.bending);
    let rate = sizing.bend() * rates.into_iter().chain(coarse).fold(0.0, f64::max);
    let in_step = rate * sizing.plan.step.powi(2);
    (damping_limit(in_step) / in_step).min(f16::MAX.into())
}

pub(super) fn folds(model: &Model, triangle: usize, rigidity: f64, lag: f64) -> Folds {
    /// How much stiffer than at rest a squashed triangle's bending may get.
    const SQUASH: f64 = 1.5;
    let hinges = &model.hinges[triangle];
    let matrix = hinges.stiffness.as_dmat3() * rigidity;
    let diagonal = matrix.diagonal();
    let scale = diagonal.max_element().max(f64::MIN_POSITIVE);
    let [first, second, third] = cholesky(matrix / scale);
    let half = |value: f64| u32::from(f16::from_f64(value).to_bits());
    let root = [[first.x, first.y], [first.z, second.y], [second.z, third.z]];

    let fraction = |value: f64| u32::from((value * 32767.0).round() as i16 as u16);
    let [a, b, c] =
        model.rest_angles[triangle].map(|angle| f64::from(angle) / std::f64::consts::PI);
    let levers: DVec3 = hinges.gradients.iter().map(|gradient| gradient.as_dvec3().powf(2.0)).sum();
    Folds {
        root: root.map(|[low, high]| half(low) | half(high) << 16),
        scale: scale as f32,
        angles_and_lag: [fraction(a) | fraction(b) << 16, fraction(c) | half(lag) << 16],
        limit: (SQUASH * diagonal.dot(levers)) as f32,
        area: model.areas[triangle] as f32,
    }
}

/// What cloth and ropes have alike, for one that is this large, in m.
pub(super) fn bare_piece(cloth: &Cloth, size: f64) -> Piece {
    // Two nodes must never be half a lap apart, even with the pins pulled as far as they may be.
    let half_lap = (8.0 * size).max(16.0).log2().ceil().exp2();
    let fabric = &cloth.fabric;
    Piece {
        creep_share: (1.0 - fabric.creep().stiffening.recip()) as f32,
        drag: fabric.drag,
        lift: fabric.lift,
        quantum: (half_lap / 2f64.powi(31)) as f32,
        sources: (cloth.mesh.positions.len() + cloth.room_for_copies()) as u32,
        first_pressure: NONE,
        first_rod: NONE,
        can_tear: cloth.can_tear().into(),
        ..Piece::default()
    }
}

pub(super) fn piece(cloth: &Cloth, model: &Model) -> Piece {
    let area: f64 = model.areas.iter().sum();
    let grab_radius = (0.04 * area.sqrt()).max(2.0 * (area / model.areas.len() as f64).sqrt());
    Piece {
        // Air's force does not depend on it, but for the bound that keeps the lightest cloth stable.
        density: model.least_density,
        grab_radius: grab_radius as f32,
        // Enough to lift the whole cloth briskly, and too little to tear it from its pins.
        grab_strength: (3.0 * STANDARD_GRAVITY * area / grab_radius.powi(2)).min(1e5) as f32,
        triangles: model.areas.len() as u32,
        first_pressure: if model.pressure.triangles.is_empty() { NONE } else { 0 },
        gas_volume: model.pressure.gas_volume as f32,
        gas_pressure: cloth.pressure,
        ..bare_piece(cloth, model.size.max(model.span))
    }
}

/// The piece, with its stiffness under a load, and the steps of a slice of the tick.
pub(super) fn under_load(
    piece: Piece,
    cloth: &Cloth,
    sizing: &Sizing,
    loaded: &Loaded,
    Variant { slices, plan: slice }: Variant,
) -> Piece {
    let (fabric, damping) = (&loaded.delivered, f64::from(cloth.damping));
    let (stiffest, creep) = (fabric.stiffest(), fabric.creep());
    let lost = |rate: f64, seconds: f64| -(-rate * seconds).exp_m1();
    let least_lag = if slice.has_coarse_level { LEAST_LAG * slice.step } else { 0.0 };
    let kept = |substeps| 1.0 - lost(damping, f64::from(substeps) * slice.substep());
    Piece {
        stiffness: [fabric.stretch[0], fabric.stretch[1], fabric.shear]
            .map(|own| (f64::from(own) / stiffest) as f32),
        stiffest: (stiffest * creep.stiffening) as f32,
        relaxation: lost(creep.time.recip(), slice.substep()) as f32,
        lag: f64::from(fabric.internal_damping).max(least_lag) as f32,
        // Shorter steps can bear a longer lag.
        lag_unit: (sizing.plan.step.powi(2) / slice.step) as f32,
        slice: (slice.step * f64::from(slice.steps)) as f32,
        step: slice.step as f32,
        substep: slice.substep() as f32,
        substeps: slice.substeps,
        velocity_lost: lost(damping, slice.substep()) as f32,
        gain_kept: ((1..=slice.in_step()).map(kept).sum::<f64>() / f64::from(slice.in_step()))
            as f32,
        tether_stretch: loaded.tether_stretch as f32,
        ends_odd: slice.steps * (1 + slice.runs) % 2,
        slices,
        dispatches: slice.name(),
        ..piece
    }
}
