//! Notices a cloth that cannot have been meant as it is written.

use glam::Vec3;
use taffeta::{Fit, Mesh, Obstacles};

use super::bounds::{corners, extent};
use super::character::Wearer;
use crate::error::{Result, excerpt};
use crate::{ClothModel, SceneCloth};

/// A gown with a train may be twice as long as its wearer.
const MOST_SIZES_OF_THE_WEARER: f32 = 3.0;
/// As a share of the cloth's size.
const THICKEST: f32 = 0.1;
/// In kg/m²: twice chain mail, and the lightest veil if it were meant in g/m².
const HEAVIEST: f32 = 20.0;
/// A winding number is near 1 inside a garment, a half in its openings, and 0 far outside.
const LEAST_WINDING: f32 = 0.5;
/// How many places on a body are tried.
const BODY_SAMPLES: usize = 64;

/// Its values that suggest millimetres, centimetres or grams.
pub(super) fn wrong_units(cloth: &SceneCloth) -> Vec<String> {
    let values = match &cloth.model {
        ClothModel::Fabric(cloth) => {
            let (min, max) = box_of(&cloth.mesh);
            let size = (max - min).max_element();
            vec![
                ("thickness", cloth.thickness, THICKEST * size, "m"),
                ("edge_length", cloth.edge_length, size, "m"),
                ("fabric.density", Some(cloth.fabric.density), HEAVIEST, "kg/m²"),
            ]
        }
        ClothModel::Rope(rope) => vec![(
            "radius",
            Some(rope.radius),
            extent(rope.points.iter().copied()).max_element(),
            "m",
        )],
        ClothModel::Springs(_) => Vec::new(),
    };
    let warning = |(key, value, most, unit): (_, Option<f32>, f32, _)| {
        let value = value.filter(|&value| value > most)?;
        Some(format!("`{key}` is {value} {unit}, which suggests a wrong unit"))
    };
    values.into_iter().filter_map(warning).collect()
}

/// What is odd about a worn cloth, if anything.
pub(super) fn warning(cloth: &SceneCloth, wearers: &[Wearer]) -> Result<Option<String>> {
    let (ClothModel::Fabric(garment), Some(by), Some(wear)) =
        (&cloth.model, cloth.worn_by, &cloth.wear)
    else {
        return Ok(None);
    };
    let wearer = &wearers[by];
    // With all its parts, since only a few of them may be chosen to collide.
    let mut figure = wearer.model.character()?;
    let clip = wearer.character().clip.filter(|_| wear.fit == Fit::Start);
    figure.mesh.positions = figure.positions(clip, 0.0)?;
    wearer.placement.apply(&mut figure.mesh.positions)?;

    let [(min, max), (body_min, body_max)] = [&garment.mesh, &figure.mesh].map(box_of);
    let [size, body] = [max - min, body_max - body_min].map(Vec3::max_element);
    let gap = (min - body_max).max(body_min - max).max(Vec3::ZERO).length();
    let name = excerpt(&wearer.name);
    Ok(if size > MOST_SIZES_OF_THE_WEARER * body {
        Some(format!(
            "it is {size:.2} m across, and its wearer `{name}` only {body:.2} m; check the `unit` \
             and `scale` of both"
        ))
    } else {
        (gap > body).then(|| {
            format!(
                "it is {gap:.2} m away from its wearer `{name}`; check its `translate`, `unit` and \
                 `up`"
            )
        })
    })
}

/// Whether a garment lies around any of the body's surface that is nearest to it.
pub(super) fn covers(garment: &Mesh, body: &Obstacles) -> bool {
    let samples = garment.positions.iter().step_by(garment.positions.len().div_ceil(BODY_SAMPLES));
    let mut feet = samples.filter_map(|&vertex| body.nearest(vertex));
    feet.any(|foot| winding_number(garment, foot.into()).abs() > LEAST_WINDING)
}

/// The sum of the triangles' solid angles (Van Oosterom and Strackee, 1983), in whole spheres.
fn winding_number(mesh: &Mesh, point: Vec3) -> f32 {
    let half_angle = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|vertex| {
            (Vec3::from(mesh.positions[vertex as usize]) - point).normalize_or_zero()
        });
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    mesh.triangles.iter().map(half_angle).sum::<f32>() / std::f32::consts::TAU
}

fn box_of(mesh: &Mesh) -> (Vec3, Vec3) {
    corners(mesh.triangles.iter().flatten().map(|&vertex| mesh.positions[vertex as usize]))
}
