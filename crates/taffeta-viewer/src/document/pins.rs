//! Changes to a cloth's `pin` list.

use std::collections::BTreeSet;

use taffeta_scene::{ClothModel, SceneCloth};

use super::{Document, Keys, layout};

/// The selectors that go by where a vertex starts.
const BY_PLACE: [&str; 3] = ["box", "top", "near_body"];

/// How many of a cloth's vertices a pin can name: all but those that `refine` adds after them.
pub(crate) fn given_vertices(
    document: &Document,
    keys: &Keys,
    cloth: usize,
) -> Result<u32, String> {
    let count = |document: &Document| document.scene.cloths()[cloth].positions().len() as u32;
    if keys.get(&format!("cloth.{cloth}.refine")).and_then(|it| it.as_bool()) != Some(true) {
        return Ok(count(document));
    }
    let mut coarse = keys.clone();
    for key in ["refine", "pin", "max_distance"] {
        coarse.remove(&format!("cloth.{cloth}.{key}"));
    }
    document.revised(&coarse).map(|document| count(&document))
}

/// Adds vertices to the last pin that is only a list of them, or makes one.
pub(crate) fn add(
    keys: &mut Keys,
    cloth: usize,
    mut vertices: BTreeSet<u32>,
) -> Result<(), String> {
    let count = keys.count(&format!("cloth.{cloth}.pin"));
    let is_plain = |pin: &usize| {
        let table = keys.get(&format!("cloth.{cloth}.pin.{pin}")).and_then(|it| it.as_table_like());
        table.is_some_and(|table| table.len() == 1 && table.contains_key("vertices"))
    };
    let key = format!("cloth.{cloth}.pin.{}.vertices", (0..count).rfind(is_plain).unwrap_or(count));
    let listed = (0..keys.count(&key)).filter_map(|at| keys.number(&format!("{key}.{at}")));
    vertices.extend(listed.map(|vertex| vertex as u32));
    keys.set(&key, layout::indices(&Vec::from_iter(vertices)))
}

/// A pin that loses vertices lists the rest, and keeps its joint, sway and motion.
pub(crate) fn release(
    keys: &mut Keys,
    (index, cloth): (usize, &SceneCloth),
    given: u32,
    vertices: &BTreeSet<u32>,
) -> Result<(), String> {
    for (pin, mut held) in selections(cloth).into_iter().enumerate().rev() {
        if held.iter().any(|vertex| vertices.contains(vertex)) {
            held.retain(|vertex| *vertex < given && !vertices.contains(vertex));
            list(keys, &format!("cloth.{index}.pin.{pin}"), &held)?;
        }
    }
    Ok(())
}

/// A box would stay behind when its cloth moves, so its pin lists the vertices that it holds now.
pub(crate) fn list_boxes(
    keys: &mut Keys,
    (index, cloth): (usize, &SceneCloth),
    given: u32,
) -> Result<(), String> {
    for (pin, mut held) in selections(cloth).into_iter().enumerate() {
        let pin = format!("cloth.{index}.pin.{pin}");
        if keys.get(&format!("{pin}.box")).is_some() {
            held.retain(|&vertex| vertex < given);
            if held.is_empty() {
                return Err(format!(
                    "{pin}: its box holds only vertices that `refine` adds, and cannot follow the cloth"
                ));
            }
            list(keys, &pin, &held)?;
        }
    }
    Ok(())
}

fn list(keys: &mut Keys, pin: &str, vertices: &[u32]) -> Result<(), String> {
    if vertices.is_empty() {
        keys.remove(pin);
        return Ok(());
    }
    keys.set(&format!("{pin}.vertices"), layout::indices(vertices))?;
    BY_PLACE.iter().for_each(|key| keys.remove(&format!("{pin}.{key}")));
    Ok(())
}

/// What each of its pins holds.
fn selections(cloth: &SceneCloth) -> Vec<Vec<u32>> {
    let pins = match &cloth.model {
        ClothModel::Fabric(cloth) => &cloth.pins[..],
        ClothModel::Springs(cloth) => &cloth.pins,
        _ => &[],
    };
    pins.iter().map(|pin| pin.select(cloth.positions()).unwrap_or_default()).collect()
}
