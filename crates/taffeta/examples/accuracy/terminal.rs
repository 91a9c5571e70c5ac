//! A level sheet that falls through still air reaches the speed at which drag carries it.

use plotters::chart::SeriesLabelPosition;
use taffeta::{Cloth, Fabric, Gpu, Settings, World};

use crate::meshes::{Meshing, Piece, centre_of_mass, widen};
use crate::plot::{Figure, sample};
use crate::reading::{Reading, Target, each};
use crate::{GRAVITY, Result, rest};

const FABRICS: [(&str, Fabric); 2] = [("cotton", Fabric::COTTON), ("denim", Fabric::DENIM)];
/// The defaults, in kg/m³ and without a unit.
const AIR_DENSITY: f64 = 1.2;
const DRAG: f64 = 1.2;
/// In s. The heavier fabric is then within 0.05% of its last speed.
const DURATION: f64 = 1.0;

fn terminal_speed(fabric: Fabric) -> f64 {
    (2.0 * f64::from(fabric.density) * GRAVITY / (AIR_DENSITY * DRAG)).sqrt()
}

pub fn measure(gpu: &Gpu, meshings: &[Meshing]) -> Result<Vec<Reading>> {
    let mut world = World::new(gpu, Settings::default())?;
    let (mut readings, mut sheets) = (Vec::new(), Vec::new());
    for ((name, fabric), meshing) in each(&FABRICS, meshings) {
        let piece = Piece::square(meshing);
        let shares = piece.mass_shares();
        let mut cloth = Cloth::new(piece.mesh);
        // They all fall from one place.
        cloth.self_collision = false;
        cloth.fabric = fabric;
        sheets.push((world.add_cloth(&cloth)?, shares, 0.0));
        readings.push(Reading {
            case: format!("Terminal speed of {name}, m/s"),
            meshing,
            target: Target::Near(terminal_speed(fabric), 0.05),
            measured: None,
            points: Vec::new(),
        });
    }
    while world.time() < DURATION {
        let before = world.time();
        let frame = rest::step(&mut world, 2)?;
        for (reading, (cloth, shares, height)) in readings.iter_mut().zip(&mut sheets) {
            let now = centre_of_mass(shares, &widen(frame.positions(*cloth)?)).y;
            let speed = (std::mem::replace(height, now) - now) / (frame.time() - before);
            reading.points.push(((before + frame.time()) / 2.0, speed));
            reading.measured = Some(speed);
        }
    }
    Ok(readings)
}

pub fn figure() -> Figure {
    let curve = |(name, fabric): (&str, Fabric)| {
        let last = terminal_speed(fabric);
        let at = |share: f64| (share * DURATION, last * (GRAVITY * share * DURATION / last).tanh());
        (name.into(), sample(at))
    };
    Figure {
        title: "A level sheet falling through air",
        x: ("Time, s", 0.0..1.15),
        y: ("Speed, m/s", 0.0..2.5),
        height: 400,
        legend: SeriesLabelPosition::LowerRight,
        curves: FABRICS.map(curve).into(),
    }
}

#[test]
fn a_level_sheet_reaches_terminal_speed() -> Result<()> {
    crate::reading::assert_all_pass(&measure(&Gpu::new()?, &Meshing::both(12))?);
    Ok(())
}

#[test]
fn a_graded_sheet_reaches_terminal_speed() -> Result<()> {
    crate::reading::assert_all_pass(&measure(&Gpu::new()?, &[Meshing::graded(120)])?);
    Ok(())
}
