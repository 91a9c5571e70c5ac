//! What the names in a cloth's `ignore` stand for.

use taffeta::Ignore;

use super::selections::Frames;
use crate::cloth::Ignored;
use crate::error::{Result, Under, unknown_name};
use crate::names::matching;

/// Joints and parts are those of the cloth's wearer, if it has one, and else of every character.
pub(super) fn ignored(
    names: &[String],
    worn_by: Option<usize>,
    Frames { names: wholes, characters: wearers, .. }: Frames,
) -> Result<Vec<Ignored>> {
    let bodies = || {
        let all = wearers.iter().enumerate().filter(|it| worn_by.is_none_or(|by| by == it.0));
        all.map(|(place, wearer)| (wholes.len() - wearers.len() + place, wearer))
    };
    let mut all = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let whole = |table| Ignored { table, what: Ignore::Whole };
        let mut found: Vec<Ignored> = matching(name, wholes).into_iter().map(whole).collect();
        for (table, wearer) in bodies() {
            let joints = wearer.joints(name).ok().map(Ignore::Joints);
            let vertices = wearer.body.vertices_of(name).ok().map(Ignore::Vertices);
            found.extend(joints.into_iter().chain(vertices).map(|what| Ignored { table, what }));
        }
        if found.is_empty() {
            let of_bodies = bodies().flat_map(|(_, wearer)| {
                let joints = wearer.character().joints.iter().map(|joint| joint.name.as_str());
                joints.chain(wearer.body.parts().iter().map(|part| part.name()))
            });
            let known = wholes.iter().copied().chain(of_bodies).filter(|it| !it.is_empty());
            return Err(unknown_name("joint, part or collider", name, known)).under(index);
        }
        all.extend(found);
    }
    Ok(all)
}
