//! Cloth that a character wears.

use taffeta::{Fit, Mesh, Wear};
use taffeta_keys::Garment;

use super::character::Wearer;
use super::piece::Piece;
use crate::error::{Result, Under};
use crate::file::keys::ClothKeys;

/// Some of the wearer's own parts with their skin, in the pose that the cloth is to fit.
pub(super) fn own_parts(keys: &ClothKeys, wearer: &Wearer) -> Result<Piece> {
    keys.model.refuse_conversion("a character's own part has the character's `unit` and `up`")?;
    let model = keys.model.select(&wearer.model, &[])?;
    let parts = model.character()?;
    let clip = wearer.character().clip.filter(|_| keys.shared.wear.fit() == Fit::Start);
    let mut piece = Piece::of(model);
    piece.mesh.positions = parts.positions(clip, 0.0)?;
    piece.skin = Some(parts.skin);
    Ok(piece)
}

pub(super) fn wear(keys: &ClothKeys, piece: &mut Piece, wearer: &Wearer) -> Result<Wear> {
    let skin_joint = keys.shared.wear.skin_joint.as_ref().map(|name| wearer.joint(name));
    Ok(keys.shared.wear.wear(Garment {
        vertices: piece.mesh.positions.len(),
        colors: piece.colors.as_deref(),
        has_pins: keys.pin.iter().flatten().any(|pin| !pin.shared.is_attachment()),
        skin: piece.skin.take(),
        skin_joint: skin_joint.transpose().under("skin_joint")?,
    })?)
}

/// `at_joint` and `clearance`, on the wearer before that is placed itself. Returns the joint's place.
pub(super) fn place(keys: &ClothKeys, mesh: &mut Mesh, wearer: &Wearer) -> Result<[f32; 3]> {
    let (own, growth) = (&keys.shared.wear, wearer.placement.scale);
    let joint =
        own.at_joint.as_ref().map(|name| wearer.joint(name)).transpose().under("at_joint")?;
    wearer.unplaced(own.fit(), |fitting| {
        own.place(mesh, &keys.shared.placement, (fitting, joint), growth)?;
        Ok(joint.map_or(Ok([0.0; 3]), |joint| fitting.joint_place(joint))?)
    })?
}
