//! What a cloth does not meet.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta::{ClothId, ColliderId, Ignore, World};

use crate::Packed;
use crate::error::{Result, Under};

/// The parts of a collider that a cloth passes through. With neither key, it is all of it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct IgnoreOptions {
    /// The skin of these joints of a character, by their places, and of all joints under them.
    joints: Option<Packed<u32>>,
    /// The triangles that have all their corners among these vertices of its mesh. It must be a
    /// character, or have a `max_pressure`.
    vertices: Option<Packed<u32>>,
}

impl IgnoreOptions {
    pub fn apply(self, world: &mut World, cloth: ClothId, collider: ColliderId) -> Result<()> {
        if self.joints.is_none() && self.vertices.is_none() {
            return Ok(world.ignore(cloth, collider, &Ignore::Whole)?);
        }
        let mut ignore =
            |part: Option<Ignore>| part.map_or(Ok(()), |it| world.ignore(cloth, collider, &it));
        ignore(self.joints.map(|it| Ignore::Joints(it.0))).under("joints")?;
        ignore(self.vertices.map(|it| Ignore::Vertices(it.0))).under("vertices")
    }
}
