//! Free fall: internal damping, self-collision and distance from the origin must not change it.

use glam::Vec3;
use taffeta::{Cloth, Gpu};

use crate::meshes::{Meshing, Piece, widen};
use crate::reading::{Reading, Target, each};
use crate::{GRAVITY, Result, rest};

const STARTS: [(&str, Vec3); 2] =
    [("at the origin", Vec3::ZERO), ("1 km away", Vec3::new(600.0, 640.0, 480.0))];

pub fn measure(gpu: &Gpu, meshings: &[Meshing]) -> Result<Vec<Reading>> {
    let mut readings = Vec::new();
    for ((place, offset), meshing) in each(&STARTS, meshings) {
        let mut world = rest::vacuum(gpu)?;
        let mesh = Piece::square(meshing).moved(|at| at + offset).mesh;
        let cloth = world.add_cloth(&Cloth::new(mesh))?;
        let frame = rest::step(&mut world, 30)?;
        let expected = GRAVITY * frame.time().powi(2) / 2.0;
        let (start, end) = (widen(world.cloth_info(cloth)?.start), widen(frame.positions(cloth)?));
        let drops = start.iter().zip(end).map(|(start, end)| start.y - end.y);
        readings.push(Reading {
            case: format!("Fall in 0.5 s {place}, m"),
            meshing,
            target: Target::Near(expected, 0.01),
            measured: drops.max_by(|a, b| (a - expected).abs().total_cmp(&(b - expected).abs())),
            points: Vec::new(),
        });
    }
    Ok(readings)
}

#[test]
fn cloth_falls_freely() -> Result<()> {
    crate::reading::assert_all_pass(&measure(&Gpu::new()?, &Meshing::both(12))?);
    Ok(())
}
