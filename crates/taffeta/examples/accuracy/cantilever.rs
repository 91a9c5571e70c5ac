//! A strip that is clamped level droops as the elastica, whose shape depends on Γ = ρgL³/B alone.

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;
use plotters::chart::SeriesLabelPosition;
use taffeta::{Cloth, Gpu, Pin};

use crate::meshes::{Meshing, Piece};
use crate::plot::Figure;
use crate::reading::{Reading, Target, each};
use crate::rest::{self, Trial};
use crate::{GRAVITY, Result};

const GAMMAS: [f64; 7] = [1.0, 3.0, 8.0, 10.0, 30.0, 100.0, 300.0];
const ELASTICA_STEPS: usize = 4000;

/// The slopes of the elastica's pieces, from a tip with this slope back to where it is level.
fn slopes_from_tip(gamma: f64, tip: f64) -> Vec<f64> {
    let step = 1.0 / ELASTICA_STEPS as f64;
    let (mut slopes, mut slope, mut curvature) = (Vec::new(), tip, 0.0);
    for piece in 0..ELASTICA_STEPS {
        // The moment grows by the weight beyond this piece times its level length.
        let growth = gamma * (piece as f64 + 0.5) * step * slope.cos() * step;
        curvature += growth;
        if slope < curvature * step / 2.0 {
            break;
        }
        slopes.push(slope);
        slope -= curvature * step;
    }
    slopes
}

/// The exact curve of a strip of length 1, from its clamp to its tip.
fn elastica(gamma: f64) -> Vec<DVec2> {
    // The least slope at the tip from which the curve is not level before it reaches the clamp.
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..60 {
        let middle = (low + high) / 2.0;
        let reaches = slopes_from_tip(gamma, middle).len() == ELASTICA_STEPS;
        *(if reaches { &mut high } else { &mut low }) = middle;
    }
    let mut points = vec![DVec2::ZERO];
    for slope in slopes_from_tip(gamma, high).into_iter().rev() {
        points.push(points[points.len() - 1] + DVec2::from_angle(-slope) / ELASTICA_STEPS as f64);
    }
    points
}

fn exact_tip(gamma: f64) -> DVec2 {
    elastica(gamma)[ELASTICA_STEPS]
}

/// Triangles that are pinned at every corner are rigid, so the clamp's edge is exactly at x = 0.
fn trial(gamma: f64, meshing: Meshing) -> Trial {
    let Piece { mesh, lines } = Piece::strip_with_tab(meshing);
    let mut cloth = Cloth::new(mesh);
    cloth.fabric.bend = (f64::from(cloth.fabric.density) * GRAVITY / gamma) as f32;
    cloth.pins.push(Pin::vertices(lines[..2].concat()));
    // A stiff beam's first mode, joined to a hanging chain's.
    let frequency = (GRAVITY * (3.516_f64.powi(2) / gamma + 1.202_f64.powi(2))).sqrt();
    Trial { cloth, frequency, stillness: 3e-3 * exact_tip(gamma).abs().min_element(), gather: None }
}

fn measure_at(gpu: &Gpu, gammas: &[f64], meshings: &[Meshing]) -> Result<Vec<Reading>> {
    let cases = each(gammas, meshings);
    let outcomes = rest::settle(gpu, cases.iter().map(|&(gamma, meshing)| trial(gamma, meshing)))?;
    let read = |((gamma, meshing), outcome): (_, rest::Outcome)| {
        let spine = Piece::strip_with_tab(meshing).spine(&outcome.positions);
        let (exact, tip) = (exact_tip(gamma), spine[spine.len() - 1]);
        Reading {
            case: format!("Cantilever H/W at Γ = {gamma}"),
            meshing,
            target: Target::Near(-exact.y / exact.x, 0.05),
            measured: outcome.at_rest.then_some(-tip.y / tip.x),
            points: spine[1..].iter().map(|at| (at.x, at.y)).collect(),
        }
    };
    Ok(cases.into_iter().zip(outcomes).map(read).collect())
}

pub fn measure(gpu: &Gpu, meshings: &[Meshing]) -> Result<Vec<Reading>> {
    measure_at(gpu, &GAMMAS, meshings)
}

pub fn figure() -> Figure {
    let curve = |gamma| {
        let points = elastica(gamma).into_iter().step_by(ELASTICA_STEPS / 40);
        (format!("Γ = {gamma}"), points.map(Into::into).collect())
    };
    Figure {
        title: "A strip clamped level",
        x: ("x / L", 0.0..1.15),
        y: ("y / L", -1.05..0.03),
        height: 640,
        legend: SeriesLabelPosition::LowerRight,
        curves: GAMMAS.map(curve).into(),
    }
}

#[test]
fn the_exact_curve_has_the_known_tips() {
    let known = [0.1246, 0.3646, 0.8843, 1.0668, 2.5472, 5.8881, 11.183];
    for (tip, known) in GAMMAS.map(exact_tip).into_iter().zip(known) {
        assert!((-tip.y / tip.x / known - 1.0).abs() < 5e-4, "{tip} against {known}");
    }
}

#[test]
fn a_clamped_strip_droops_as_the_elastica() -> Result<()> {
    crate::reading::assert_all_pass(&measure_at(&Gpu::new()?, &[8.0, 30.0], &Meshing::both(20))?);
    Ok(())
}
