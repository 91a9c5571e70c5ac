//! A sheet that is thrown without gravity or air keeps its momentum and its angular momentum.

use glam::{DVec3, Vec3};
use taffeta::{Cloth, Gpu};

use crate::meshes::{Meshing, Piece, centre_of_mass, widen};
use crate::reading::{Reading, Target};
use crate::{Result, rest};

/// In m/s: along the sheet and out of it, so that it both spins and tumbles.
const THROW: Vec3 = Vec3::new(2.0, 1.5, -2.0);
const THROWING_TICKS: u32 = 20;
const FLYING_TICKS: u32 = 120;
/// In m²/s. A rigid square metre that turns in its plane at 0.3 rad/s has this much.
const LEAST_SPIN: f64 = 0.05;

/// The momentum and the angular momentum about the centre, over the mass, in each tick of flight.
fn flight(gpu: &Gpu, meshing: Meshing) -> Result<Vec<[DVec3; 2]>> {
    let mut world = rest::vacuum(gpu)?;
    world.set_gravity([0.0; 3])?;
    let tick = f64::from(world.settings().tick_rate).recip();
    let piece = Piece::square(meshing);
    let (shares, corner) = (piece.mass_shares(), piece.lines[0][0]);
    let cloth = world.add_cloth(&Cloth::new(piece.mesh))?;
    for ticks in 1..=THROWING_TICKS {
        world.grab(cloth, corner, (THROW * (f64::from(ticks) * tick) as f32).into())?;
        world.step(1)?;
    }
    world.release();

    let mut poses = Vec::new();
    for _ in 0..=FLYING_TICKS + 1 {
        let positions = widen(rest::step(&mut world, 1)?.positions(cloth)?);
        let centre = centre_of_mass(&shares, &positions);
        poses.push((centre, positions.iter().map(|at| at - centre).collect::<Vec<_>>()));
    }
    let momenta = |[(from, before), (to, after)]: &[(DVec3, Vec<DVec3>); 2]| {
        let swept: Vec<_> = before.iter().zip(after).map(|(a, b)| a.cross(*b)).collect();
        [(to - from) / tick, centre_of_mass(&shares, &swept) / tick]
    };
    Ok(poses.array_windows().map(momenta).collect())
}

pub fn measure(gpu: &Gpu, meshings: &[Meshing]) -> Result<Vec<Reading>> {
    let flights: Vec<_> = meshings.iter().map(|&mesh| flight(gpu, mesh)).collect::<Result<_>>()?;
    if flights.iter().any(|flight| flight[0][1].length() < LEAST_SPIN) {
        return Err("the throw did not set the sheet spinning".into());
    }
    let mut readings = Vec::new();
    for (kind, name, tolerance) in [(0, "Momentum", 0.001), (1, "Angular momentum", 0.05)] {
        for (&meshing, flight) in meshings.iter().zip(&flights) {
            let first = flight[0][kind];
            let changes = flight.iter().map(|now| now[kind].distance(first) / first.length());
            readings.push(Reading {
                case: format!("{name} kept for 2 s"),
                meshing,
                target: Target::Near(1.0, tolerance),
                measured: changes.max_by(f64::total_cmp).map(|worst| 1.0 - worst),
                points: Vec::new(),
            });
        }
    }
    Ok(readings)
}

#[test]
fn a_thrown_sheet_keeps_its_momenta() -> Result<()> {
    crate::reading::assert_all_pass(&measure(&Gpu::new()?, &Meshing::both(12))?);
    Ok(())
}
