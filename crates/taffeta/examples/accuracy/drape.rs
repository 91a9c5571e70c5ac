//! The drape coefficient: how much of a 30 cm disc's overhang, past an 18 cm table, casts a shadow.
//! The disc lies loose on the table.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, Vec3Swizzles};
use taffeta::{Cloth, Collider, Fabric, Gpu};

use crate::Result;
use crate::meshes::Piece;
use crate::rest::{self, Trial};

/// In m.
const TABLE_RADIUS: f64 = 0.09;
const CLOTH_RADIUS: f64 = 0.15;
const EDGE: f64 = 0.005;
const PIXEL: f64 = 0.00025;

/// Published drape coefficients, in %.
const BANDS: [(&str, Fabric, [u32; 2]); 5] = [
    ("silk", Fabric::SILK, [20, 40]),
    ("cotton", Fabric::COTTON, [60, 76]),
    ("wool", Fabric::WOOL, [40, 70]),
    ("denim", Fabric::DENIM, [70, 90]),
    ("leather", Fabric::LEATHER, [47, 70]),
];
/// The multiples of a preset's bend that a scan tries.
const SCAN: [f32; 9] = [0.125, 0.25, 0.5, 0.7, 1.0, 1.4, 2.0, 4.0, 8.0];

fn disc() -> Piece {
    Piece::disc(CLOTH_RADIUS, EDGE)
}

/// In %.
fn coefficient(triangles: &[[u32; 3]], positions: &[DVec3]) -> f64 {
    let mut shadow = Vec::new();
    for triangle in triangles {
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize].xz() / PIXEL);
        let (low, high) = (a.min(b).min(c).ceil(), a.max(b).max(c).floor());
        let along = |axis: usize| low[axis] as i32..=high[axis] as i32;
        let pixels = along(0).flat_map(|x| along(1).map(move |y| (x, y)));
        shadow.extend(pixels.filter(|&(x, y)| {
            let at = DVec2::new(x.into(), y.into());
            let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(at - from));
            let inside = sides.iter().all(|&s| s >= 0.0) || sides.iter().all(|&s| s <= 0.0);
            inside && at.length() * PIXEL > TABLE_RADIUS
        }));
    }
    shadow.sort_unstable();
    shadow.dedup();
    let overhang = PI * (CLOTH_RADIUS.powi(2) - TABLE_RADIUS.powi(2));
    100.0 * shadow.len() as f64 * PIXEL * PIXEL / overhang
}

/// A fabric's coefficient, or `None` if it never comes to rest.
fn measure(gpu: &Gpu, fabric: Fabric) -> Result<Option<f64>> {
    let mut world = rest::vacuum(gpu)?;
    let top = [0.0, -0.001, 0.0];
    world.add_collider(&Collider::cylinder([0.0, -1.0, 0.0], top, TABLE_RADIUS as f32))?;
    let mut cloth = Cloth::new(disc().mesh);
    cloth.fabric = fabric;
    let triangles = cloth.mesh.triangles.clone();
    // Folds form and shift more slowly than the overhang swings.
    let trial = Trial { cloth, frequency: 5.0, stillness: 2e-4, gather: None };
    let outcome = rest::settle_in(world, [trial])?.into_iter().find(|outcome| outcome.at_rest);
    Ok(outcome.map(|outcome| coefficient(&triangles, &outcome.positions)))
}

fn cell(drape: Option<f64>) -> String {
    drape.map_or("never at rest".into(), |drape| format!("{drape:.0}%"))
}

/// A Markdown table of the presets, and how many are outside their bands.
pub fn presets(gpu: &Gpu) -> Result<(String, usize)> {
    let mut table =
        String::from("| Preset | Bend, N·m | Drape | Published |\n| --- | --- | --- | --- |\n");
    let mut outside = 0;
    for (name, fabric, [low, high]) in BANDS {
        let drape = measure(gpu, fabric)?;
        let band = f64::from(low)..=f64::from(high);
        outside += usize::from(!drape.is_some_and(|drape| band.contains(&drape)));
        table += &format!("| `{name}` | {:.1e} | {} | {low}–{high}% |\n", fabric.bend, cell(drape));
    }
    Ok((table, outside))
}

/// A Markdown table of the presets, with their bend scaled.
pub fn scan(gpu: &Gpu) -> Result<String> {
    let scaled = |mut fabric: Fabric, factor: f32| {
        fabric.bend *= factor;
        fabric
    };
    let fabrics = BANDS.iter().flat_map(|band| SCAN.map(|by| scaled(band.1, by)));
    let drapes =
        fabrics.map(|fabric| measure(gpu, fabric).map(cell)).collect::<Result<Vec<_>>>()?;
    let factors = SCAN.map(|factor| format!("× {factor}")).join(" | ");
    let rule = " --- |".repeat(SCAN.len() + 3);
    let mut table = format!("| Preset | Bend, N·m | {factors} | Published |\n|{rule}\n");
    for ((name, fabric, [low, high]), row) in BANDS.into_iter().zip(drapes.chunks(SCAN.len())) {
        let (bend, row) = (fabric.bend, row.join(" | "));
        table += &format!("| `{name}` | {bend:.1e} | {row} | {low}–{high}% |\n");
    }
    Ok(table)
}

#[test]
fn a_shadow_is_measured_by_its_area() {
    let disc = disc();
    for scale in [1.0, 0.8, 0.6] {
        let shrunk: Vec<_> = disc.start().iter().map(|at| at * scale).collect();
        let ring = |radius: f64| radius.powi(2) - TABLE_RADIUS.powi(2);
        let expected = 100.0 * ring(scale * CLOTH_RADIUS) / ring(CLOTH_RADIUS);
        assert!((coefficient(&disc.mesh.triangles, &shrunk) - expected).abs() < 0.2);
    }
}
