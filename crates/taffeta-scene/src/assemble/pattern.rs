//! A cloth's `pattern`, sewn around its wearer or around the scene's colliders.

use taffeta::{Collider, Obstacles};
use taffeta_keys::refuse_given;

use super::character::Wearer;
use super::library::Library;
use super::misfit;
use super::piece::Piece;
use crate::Model;
use crate::error::{Result, Under, excerpt};
use crate::file::keys::ClothKeys;

/// Worn cloth is sewn on its wearer before that is placed itself.
pub(super) fn sew(
    (keys, path): (&ClothKeys, &str),
    wearer: Option<&Wearer>,
    colliders: impl Iterator<Item = Collider>,
    library: &mut Library,
) -> Result<Piece> {
    keys.model.refuse_all()?;
    let given = [
        ("refine", keys.refine.is_some()),
        ("rest_mesh", keys.rest_mesh.is_some()),
        ("springs", keys.springs.is_some()),
    ];
    refuse_given(&given, "this key is not for a `pattern`")?;
    let pattern = library.pattern(path).under("pattern")?;
    let (around, growth, has_body) = match wearer {
        Some(wearer) => {
            let body = wearer.unplaced(keys.shared.wear.fit(), |fitting| fitting.obstacles())?;
            (body, wearer.placement.scale, true)
        }
        None => {
            let colliders = Vec::from_iter(colliders);
            let has_body = colliders.iter().any(|collider| collider.shape.mesh().is_some());
            (Obstacles::new(&colliders)?, 1.0, has_body)
        }
    };
    let names = Vec::from_iter(pattern.panels().iter().map(|panel| panel.name.clone()));
    let garment = keys.shared.sew(pattern, &around, growth)?;
    if has_body && garment.stitches.is_empty() && !misfit::covers(&garment.mesh, &around) {
        library.warnings.push(format!(
            "{}: it was sewn with no body inside it; move its panels around one with `translate`, \
             and check the body's `unit` and `up`",
            excerpt(path)
        ));
    }
    Ok(Piece::of(Model::of_garment(path, garment, &names)?))
}
