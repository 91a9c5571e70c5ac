//! Free fall: neither internal damping nor distance from the origin may change it.

use glam::Vec3;
use taffeta::{Cloth, Gpu};

use crate::meshes::{Meshing, Piece, widen};
use crate::reading::{Reading, each};
use crate::{GRAVITY, Result, rest};

const STARTS: [(&str, Vec3); 2] =
    [("at the origin", Vec3::ZERO), ("1 km away", Vec3::new(600.0, 640.0, 480.0))];

pub fn measure(gpu: &Gpu, meshings: &[Meshing]) -> Result<Vec<Reading>> {
    let mut world = rest::vacuum(gpu)?;
    let cases = each(&STARTS, meshings);
    for &((_, offset), meshing) in &cases {
        world.add_cloth(&Cloth::new(Piece::square(meshing).moved(|at| at + offset).mesh))?;
    }
    let frame = rest::step(&mut world, 30)?;
    let expected = GRAVITY * frame.time().powi(2) / 2.0;
    let mut readings = Vec::new();
    for (((place, _), meshing), cloth) in cases.into_iter().zip(world.cloths()) {
        let (start, end) = (widen(world.cloth_info(cloth)?.start), widen(frame.positions(cloth)?));
        let drops = start.iter().zip(end).map(|(start, end)| start.y - end.y);
        readings.push(Reading {
            case: format!("Fall in 0.5 s {place}, m"),
            meshing,
            expected,
            measured: drops.max_by(|a, b| (a - expected).abs().total_cmp(&(b - expected).abs())),
            tolerance: 0.01,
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
