//! The scene file around a model that was opened without one. An empty `mesh` stands for the model.

use taffeta::{Bind, Character};
use toml::Value;

use crate::error::Result;
use crate::{Model, Part};

/// Garments that hang from their top edge.
const GARMENTS: [&str; 3] = ["Cape", "Cloak", "Skirt"];
/// The share of a garment's height that is pinned.
const PINNED_SHARE: f32 = 0.15;
/// How many edges a garment is simulated with, from top to bottom.
const EDGES: f32 = 32.0;

pub(crate) fn scene_file(name: &str, model: &Model, overrides: &[String]) -> Result<String> {
    let garments: Vec<&str> = model.parts().iter().map(Part::name).filter(is_garment).collect();
    let has_body = garments.is_empty() || model.select(&[], &garments).is_ok();
    let is_figure = !model.clips().is_empty() || model.is_avatar();
    let is_asked = overrides.iter().any(|key| key.trim_start().starts_with("character."));
    if !(has_body && (is_asked || (is_figure && is_skinned(&model.character()?)))) {
        return Ok("version = 1\ncloth = [{ mesh = '' }]".into());
    }
    let mut text = format!("version = 1\n[[character]]\nmesh = ''\nname = {}\n", Value::from(name));
    for garment in garments {
        let positions = model.select(&[garment], &[])?.at_rest().into_mesh().positions;
        let heights = positions.iter().map(|position| position[1]);
        let height = heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min);
        if height > 0.0 {
            text += &format!(
                "[[cloth]]\nworn_by = 0\nparts = {}\nedge_length = {:e}\nrefine = true\n\
                pin = [{{ top = {:e} }}]\n",
                Value::from(garment),
                height / EDGES,
                height * PINNED_SHARE,
            );
        }
    }
    Ok(text)
}

fn is_skinned(character: &Character) -> bool {
    character.skin.binds.iter().any(|bind| *bind != Bind::rigid(bind.joint))
}

/// `Knight_cape` and `KnightCape` are, and `landscape` is not.
fn is_garment(name: &&str) -> bool {
    let words = name.split(|letter: char| !letter.is_alphabetic());
    let is_named =
        |word: &str, garment: &str| word.eq_ignore_ascii_case(garment) || word.ends_with(garment);
    words.into_iter().any(|word| GARMENTS.iter().any(|garment| is_named(word, garment)))
}
