//! Matches the cloths of a world with the scene that made it.

use std::iter::repeat_n;

use taffeta::{ClothId, World};
use taffeta_scene::{ClothModel, Scene};

/// Each cloth of the world, copies too, with its description.
pub fn of_cloths<'a>(
    scene: &'a Scene,
    world: &'a World,
) -> impl Iterator<Item = (ClothId, &'a ClothModel)> {
    let cloths = scene.cloths().iter();
    world.cloths().zip(cloths.flat_map(|cloth| repeat_n(&cloth.model, cloth.copies as usize)))
}
