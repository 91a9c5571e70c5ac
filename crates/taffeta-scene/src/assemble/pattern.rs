//! A cloth's `pattern`, sewn around its wearer or around the scene's colliders.

use taffeta::{Collider, Obstacles};
use taffeta_keys::refuse_given;

use super::character::Wearer;
use super::library::Library;
use super::piece::Piece;
use crate::Model;
use crate::error::{Result, Under};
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
    let (around, growth) = match wearer {
        Some(wearer) => {
            let body = wearer.unplaced(keys.shared.wear.fit(), |fitting| fitting.obstacles())?;
            (body, wearer.placement.scale)
        }
        None => (Obstacles::new(&Vec::from_iter(colliders))?, 1.0),
    };
    let names = Vec::from_iter(pattern.panels().iter().map(|panel| panel.name.clone()));
    let garment = keys.shared.sew(pattern, &around, growth)?;
    Ok(Piece::of(Model::of_garment(path, garment, &names)?))
}
