//! Notices a garment that cannot have been meant to lie where it does.

use glam::Vec3;
use taffeta::{Fit, Mesh};

use super::character::Wearer;
use super::placement::corners;
use crate::error::{Result, excerpt};
use crate::{ClothModel, SceneCloth};

/// A gown with a train may be twice as long as its wearer.
const MOST_SIZES_OF_THE_WEARER: f32 = 3.0;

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

fn box_of(mesh: &Mesh) -> (Vec3, Vec3) {
    corners(mesh.triangles.iter().flatten().map(|&vertex| mesh.positions[vertex as usize]))
}
