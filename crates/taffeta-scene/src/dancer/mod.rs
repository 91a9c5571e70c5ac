//! The built-in figure: a dancer with a skirt and a cape, and one clip.

mod dance;
mod figure;
mod loft;
mod skeleton;

use taffeta::{Character, Mesh, Skin};

use crate::Model;
use crate::error::Result;

pub(crate) const NAME: &str = "dancer";

pub(crate) fn model() -> Result<Model> {
    let loft::Surfaces { positions, triangles, weights, parts, .. } = figure::surfaces();
    let mesh = Mesh::new(positions, triangles);
    let mut character = Character::new(skeleton::joints(), mesh, Skin::new(Vec::new(), weights));
    let joints = 0..character.joints.len() as u32;
    let binds = joints.map(|joint| character.bind_at_rest(joint));
    character.skin.binds = binds.collect::<taffeta::Result<_>>()?;
    character.clips.push(dance::clip());
    Model::of_character(NAME, character, parts)
}
