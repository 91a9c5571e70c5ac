//! Squeezes a cloth's model into the few bytes that the shaders read in every step.

use super::Cloth;
use super::layout::{Folds, Piece, Weaves};
use super::model::{Model, STANDARD_GRAVITY};
use super::pairs::Pair;
use super::plan::{Caps, Plan};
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

/// Cutting a float short rounds it down, which is the stable way.
pub(super) fn membrane_caps(caps: &[Caps], pair: &Pair) -> u32 {
    let high_half = |triangle: u32| match triangle {
        NONE => 0,
        _ => (caps[triangle as usize].membrane as f32).min(f32::MAX).to_bits() >> 16,
    };
    high_half(pair.triangles[0]) | high_half(pair.triangles[1]) << 16
}

pub(super) fn folds(model: &Model, triangle: usize, caps: &Caps) -> Folds {
    /// How much stiffer than at rest a squashed triangle's bending may get.
    const SQUASH: f64 = 1.5;
    let hinges = &model.hinges[triangle];
    let matrix = hinges.stiffness.as_dmat3() * caps.rigidity;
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
        angles_and_lag: [[a, b], [c, caps.damping_share]]
            .map(|[low, high]| fraction(low) | fraction(high) << 16),
        limit: (SQUASH * diagonal.dot(levers)) as f32,
        area: model.areas[triangle] as f32,
    }
}

pub(super) fn piece(cloth: &Cloth, model: &Model) -> Piece {
    let area: f64 = model.areas.iter().sum();
    let grab_radius = (0.04 * area.sqrt()).max(2.0 * (area / model.areas.len() as f64).sqrt());
    // Two nodes must never be half a lap apart, even with the pins pulled as far as they may be.
    let half_lap = (8.0 * model.size.max(model.span)).max(16.0).log2().ceil().exp2();
    let fabric = &cloth.fabric;
    Piece {
        stretch: fabric.stretch,
        shear: fabric.shear,
        density: fabric.density,
        drag: fabric.drag,
        lift: fabric.lift,
        internal_damping: fabric.internal_damping,
        quantum: (half_lap / 2f64.powi(31)) as f32,
        grab_radius: grab_radius as f32,
        // Enough to lift the whole cloth briskly, and too little to tear it from its pins.
        grab_strength: (3.0 * STANDARD_GRAVITY * area / grab_radius.powi(2)).min(1e5) as f32,
        sources: cloth.mesh.positions.len() as u32,
        ..Piece::default()
    }
}

/// The piece, with the lengths of this plan's steps.
pub(super) fn timed(piece: Piece, cloth: &Cloth, plan: Plan) -> Piece {
    Piece {
        step: plan.step as f32,
        substep: plan.substep() as f32,
        substeps: plan.substeps,
        velocity_lost: -(-f64::from(cloth.damping) * plan.substep()).exp_m1() as f32,
        ..piece
    }
}
