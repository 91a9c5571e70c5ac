//! A strip that hangs from one end lengthens by ρgL²/2k.

use std::f64::consts::FRAC_PI_2;

use glam::Vec3;
use plotters::chart::SeriesLabelPosition;
use taffeta::{Cloth, Fabric, Gpu, Pin};

use crate::meshes::{Meshing, Piece};
use crate::plot::{Figure, sample};
use crate::reading::{Reading, Target, each};
use crate::rest::{self, Trial};
use crate::{GRAVITY, Result};

/// Of a 1 m strip, in m.
const LENGTHENINGS: [f64; 2] = [0.02, 0.10];
/// The threads across the strip are this much stiffer, so that taking one for the other shows.
pub const CROSS_STIFFNESS: f32 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Thread {
    Warp,
    Weft,
}

/// A strip in the xy plane, hanging from y = 0.
pub fn hanging_strip(meshing: Meshing) -> Piece {
    Piece::strip(meshing).moved(|at| Vec3::new(at.z, -at.x, 0.0))
}

/// That strip, in a fabric that lengthens by so much if this thread runs down it.
pub fn trial(piece: &Piece, thread: Thread, lengthening: f64) -> Trial {
    let density = f64::from(Fabric::COTTON.density);
    let stiffness = density * GRAVITY / (2.0 * lengthening);
    let (along, across) = (stiffness as f32, CROSS_STIFFNESS * stiffness as f32);
    let mut cloth = Cloth::new(piece.mesh.clone());
    (cloth.fabric.stretch, cloth.warp) = match thread {
        Thread::Warp => ([along, across], Vec3::Y.into()),
        Thread::Weft => ([across, along], Vec3::X.into()),
    };
    cloth.fabric.shear = along;
    cloth.pins.push(Pin::vertices(piece.lines[0].clone()));
    let frequency = FRAC_PI_2 * (stiffness / density).sqrt();
    Trial { cloth, frequency, stillness: 1e-3 * lengthening, gather: None }
}

pub fn measure(gpu: &Gpu, meshings: &[Meshing]) -> Result<Vec<Reading>> {
    let kinds = [Thread::Warp, Thread::Weft].map(|thread| LENGTHENINGS.map(|by| (thread, by)));
    let cases = each(kinds.as_flattened(), meshings);
    let trials = cases.iter().map(|&((thread, by), mesh)| trial(&hanging_strip(mesh), thread, by));
    let outcomes = rest::settle(gpu, trials)?;
    let read = |(((thread, expected), meshing), outcome): (_, rest::Outcome)| {
        let piece = hanging_strip(meshing);
        let lines = piece.spine(&piece.start()).into_iter().zip(piece.spine(&outcome.positions));
        let points: Vec<_> = lines.map(|(start, end)| (-start.y, start.y - end.y)).collect();
        let thread = if thread == Thread::Warp { "warp" } else { "weft" };
        Reading {
            case: format!("Hanging strip lengthens along the {thread} by {expected} L"),
            meshing,
            target: Target::Near(expected, 0.05),
            measured: points.last().map(|end| end.1).filter(|_| outcome.at_rest),
            points,
        }
    };
    Ok(cases.into_iter().zip(outcomes).map(read).collect())
}

pub fn figure() -> Figure {
    let curve = |by: f64| (format!("{}%", 100.0 * by), sample(|s| (s, by * s * (2.0 - s))));
    Figure {
        title: "A hanging strip, along warp and weft",
        x: ("Distance from the top at rest / L", 0.0..1.1),
        y: ("Displacement / L", 0.0..0.11),
        height: 400,
        legend: SeriesLabelPosition::MiddleRight,
        curves: LENGTHENINGS.map(curve).into(),
    }
}

#[test]
fn a_hanging_strip_lengthens_by_its_stiffness() -> Result<()> {
    crate::reading::assert_all_pass(&measure(&Gpu::new()?, &Meshing::both(20))?);
    Ok(())
}

#[test]
fn a_graded_strip_lengthens_by_its_stiffness() -> Result<()> {
    crate::reading::assert_all_pass(&measure(&Gpu::new()?, &[Meshing::graded(500)])?);
    Ok(())
}
