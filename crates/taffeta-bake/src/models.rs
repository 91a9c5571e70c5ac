//! Matches the cloths of a world with the scene that made it.

use std::iter::repeat_n;

use taffeta::{ClothId, World};
use taffeta_scene::{ClothModel, Scene};

/// The description of each cloth and rope that the scene makes, copies too, in the world's order.
pub fn of_cloths(scene: &Scene) -> Vec<&ClothModel> {
    let cloths = scene.cloths().iter().chain(scene.ropes());
    cloths.flat_map(|cloth| repeat_n(&cloth.model, cloth.copies as usize)).collect()
}

/// Each of a world's cloths as users know it: "cloth" or "rope", and its place among those.
pub(crate) fn names(world: &World) -> impl Iterator<Item = (ClothId, (&'static str, usize))> {
    let mut counts = [0; 2];
    world.cloths().map(move |id| {
        let kind = usize::from(world.cloth_info(id).is_ok_and(|info| info.rope.is_some()));
        counts[kind] += 1;
        (id, (["cloth", "rope"][kind], counts[kind] - 1))
    })
}

/// That of one, as a line about it begins.
pub(crate) fn heading(world: &World, cloth: Option<ClothId>) -> String {
    let found = names(world).find(|it| Some(it.0) == cloth);
    found.map(|(_, (kind, place))| format!("{kind} {place}: ")).unwrap_or_default()
}
