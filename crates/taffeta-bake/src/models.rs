//! Matches the cloths of a world with the scene that made it.

use std::iter::repeat_n;

use taffeta_scene::{ClothModel, Scene};

/// The description of each cloth that the scene makes, copies too, in the world's order.
pub fn of_cloths(scene: &Scene) -> Vec<&ClothModel> {
    let cloths = scene.cloths().iter();
    cloths.flat_map(|cloth| repeat_n(&cloth.model, cloth.copies as usize)).collect()
}
