//! A file has one mesh for all frames, so a cloth that tears has its last from the start.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use taffeta::{ClothId, Frame, Torn, World};

/// How each cloth that tears ends, with the number of its mesh's vertices.
#[derive(Clone, Default)]
pub struct Tears(BTreeMap<ClothId, (Torn, usize)>);

impl Tears {
    pub fn are_possible(world: &World) -> bool {
        world.cloths().any(|id| world.cloth_info(id).is_ok_and(|info| info.room_to_tear > 0))
    }

    pub fn of(last: &Frame, world: &World) -> Result<Self> {
        let mut all = BTreeMap::new();
        for id in world.cloths() {
            let vertices = world.cloth_info(id)?.start.len();
            all.extend(last.torn(id)?.map(|torn| (id, (torn.clone(), vertices))));
        }
        Ok(Self(all))
    }

    /// `None` if it stays whole.
    pub fn triangles(&self, cloth: ClothId) -> Option<&[[u32; 3]]> {
        self.0.get(&cloth).filter(|it| !it.0.parents.is_empty()).map(|it| &it.0.triangles[..])
    }

    /// Values for the vertices that it has at some time, and then for the copies that are yet to part.
    pub fn completed<'a>(&self, cloth: ClothId, values: &'a [[f32; 3]]) -> Cow<'a, [[f32; 3]]> {
        let mut values = Cow::Borrowed(values);
        if let Some((torn, vertices)) = self.0.get(&cloth) {
            torn.extend(values.to_mut(), *vertices);
        }
        values
    }

    pub fn check_leads_here(&self, frame: &Frame) -> Result<()> {
        for (&id, (last, _)) in &self.0 {
            ensure!(
                frame.torn(id)?.is_none_or(|now| last.parents.starts_with(&now.parents)),
                "a cloth tore differently in the second of two runs, as it may after contact has run out of room"
            );
        }
        Ok(())
    }
}
