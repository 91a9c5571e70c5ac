//! A limp strip between two level supports hangs as a catenary.

use plotters::chart::SeriesLabelPosition;
use taffeta::{Cloth, Fabric, Gpu, Pin};

use crate::meshes::{Meshing, Piece};
use crate::plot::{Figure, sample};
use crate::reading::{Reading, Target, each};
use crate::rest::{self, Trial};
use crate::{GRAVITY, Result};

/// Between the ends of a 1 m strip, in m.
const SPANS: [f64; 2] = [0.8, 0.5];

/// The exact curve, at a share of its span, from its middle and the height of its supports.
fn catenary(span: f64) -> impl Fn(f64) -> (f64, f64) {
    // Its length is 2a·sinh(span / 2a) = 1, and this iteration contracts toward that a.
    let a = (0..200).fold(span, |a: f64, _| span / 2.0 / (0.5 / a).asinh());
    move |share| {
        let x = (share - 0.5) * span;
        (x, a * ((x / a).cosh() - (span / 2.0 / a).cosh()))
    }
}

fn sag(span: f64) -> f64 {
    -catenary(span)(0.5).1
}

/// It starts flat, so that its rest lengths are exact, and its ends are then brought together.
fn trial(span: f64, meshing: Meshing) -> Trial {
    let Piece { mesh, lines } = Piece::strip(meshing);
    let mut cloth = Cloth::new(mesh);
    cloth.fabric = Fabric::SILK;
    cloth.pins = [0, lines.len() - 1].map(|end| Pin::vertices(lines[end].clone())).into();
    let frequency = (GRAVITY / sag(span)).sqrt();
    Trial { cloth, frequency, stillness: 1e-3 * sag(span), gather: Some(span as f32) }
}

pub fn measure(gpu: &Gpu, meshings: &[Meshing]) -> Result<Vec<Reading>> {
    let cases = each(&SPANS, meshings);
    let outcomes = rest::settle(gpu, cases.iter().map(|&(span, meshing)| trial(span, meshing)))?;
    let read = |((span, meshing), outcome): (_, rest::Outcome)| {
        let spine = Piece::strip(meshing).spine(&outcome.positions);
        Reading {
            case: format!("Sag / L between supports {span} L apart"),
            meshing,
            target: Target::Near(sag(span), 0.02),
            measured: outcome.at_rest.then_some(spine.iter().map(|at| -at.y).fold(0.0, f64::max)),
            points: spine.iter().map(|at| (at.x - span / 2.0, at.y)).collect(),
        }
    };
    Ok(cases.into_iter().zip(outcomes).map(read).collect())
}

pub fn figure() -> Figure {
    Figure {
        title: "A limp strip between two supports",
        x: ("x / L", -0.45..0.5),
        y: ("y / L", -0.45..0.03),
        height: 400,
        legend: SeriesLabelPosition::LowerRight,
        curves: SPANS.map(|span| (format!("{span} L"), sample(catenary(span)))).into(),
    }
}

#[test]
fn the_exact_curve_has_the_known_sags() {
    assert!((sag(0.8) - 0.2654).abs() < 1e-4 && (sag(0.5) - 0.3982).abs() < 1e-4);
}

#[test]
fn a_limp_strip_hangs_as_a_catenary() -> Result<()> {
    crate::reading::assert_all_pass(&measure(&Gpu::new()?, &Meshing::both(40))?);
    Ok(())
}
