//! A square on a slope: it holds under the friction angle, and slides by Coulomb's law over it.

use glam::{DVec3, Quat, Vec3};
use taffeta::{Cloth, Collider, Gpu};

use crate::meshes::{Meshing, Piece, centre_of_mass, widen};
use crate::reading::{Reading, Target};
use crate::{GRAVITY, Result, rest};

const FRICTION: f32 = 0.4;
const THICKNESS: f32 = 0.002;

/// Where the square's vertices are at the start, and after each of these runs of ticks.
fn slide(gpu: &Gpu, piece: Piece, angle: f32, runs: &[u32]) -> Result<Vec<Vec<DVec3>>> {
    let tilt = Quat::from_rotation_y(0.5) * Quat::from_rotation_z(angle);
    let mut world = rest::vacuum(gpu)?;
    let mut slope = Collider::plane([0.0; 3], (tilt * Vec3::Y).into());
    let mut cloth = Cloth::new(piece.moved(|at| tilt * at.with_y(THICKNESS / 2.0)).mesh);
    (slope.friction, cloth.friction, cloth.thickness) = (FRICTION, FRICTION, Some(THICKNESS));
    world.add_collider(&slope)?;
    let cloth = world.add_cloth(&cloth)?;
    let after = |&ticks| Ok(widen(rest::step(&mut world, ticks)?.positions(cloth)?));
    [0].iter().chain(runs).map(after).collect()
}

fn holding(gpu: &Gpu, meshing: Meshing) -> Result<Reading> {
    let places = slide(gpu, Piece::square(meshing), (0.9 * FRICTION).atan(), &[600])?;
    let moves = places[0].iter().zip(&places[1]).map(|(from, to)| 1000.0 * from.distance(*to));
    Ok(Reading {
        case: "Creep in 10 s on a slope of 0.9μ, mm".into(),
        meshing,
        target: Target::Under(1.0),
        measured: moves.max_by(f64::total_cmp),
        points: Vec::new(),
    })
}

fn sliding(gpu: &Gpu, meshing: Meshing) -> Result<Reading> {
    let (piece, angle) = (Piece::square(meshing), (1.5 * FRICTION).atan());
    let shares = piece.mass_shares();
    let places = slide(gpu, piece, angle, &[30, 30])?;
    let [start, middle, end] = [0, 1, 2].map(|at| centre_of_mass(&shares, &places[at]));
    Ok(Reading {
        case: "Acceleration on a slope of 1.5μ, m/s²".into(),
        meshing,
        target: Target::Near(GRAVITY * f64::from(angle.sin() - FRICTION * angle.cos()), 0.1),
        measured: Some((start - 2.0 * middle + end).length() / 0.25),
        points: Vec::new(),
    })
}

pub fn measure(gpu: &Gpu, meshings: &[Meshing]) -> Result<Vec<Reading>> {
    let each = |case: fn(&Gpu, Meshing) -> _| meshings.iter().map(move |&one| case(gpu, one));
    each(holding).chain(each(sliding)).collect()
}

#[test]
fn cloth_holds_on_a_gentle_slope_and_slides_down_a_steep_one() -> Result<()> {
    crate::reading::assert_all_pass(&measure(&Gpu::new()?, &[Meshing::both(4)[1]])?);
    Ok(())
}
