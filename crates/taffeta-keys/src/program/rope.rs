//! A rope, with its pins and its wearer.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta::{Rope, World};

use super::added::AddedCloth;
use super::selection::{Colliders, Labels, PinOptions};
use crate::error::Result;
use crate::{Garment, Measure, RopeKeys, Target};

/// A rope, or many strands of one material, such as hair.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("required" = ["points"]))]
pub struct RopeOptions {
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    shared: RopeKeys<u32>,
    /// What holds it; nothing by default. Two neighbours that stay pinned clamp a strand.
    pins: Option<Vec<PinOptions>>,
    /// The character that wears it. The points are then in the world, around the character where its `pose`
    /// option puts it. Pins follow the character.
    worn_by: Option<u32>,
}

impl RopeOptions {
    pub fn add_to(&self, world: &mut World, colliders: Colliders) -> Result<(AddedCloth, Rope)> {
        let (keys, pins) = (&self.shared.wear, self.pins.as_deref().unwrap_or_default());
        let mut rope = self.shared.rope()?;
        let worn = match self.worn_by.map(colliders).transpose()? {
            Some(wearer) => {
                let mut wear = keys.wear(Garment {
                    vertices: rope.points.len(),
                    colors: None,
                    has_pins: pins.iter().any(|pin| !pin.shared.is_attachment()),
                    skin: None,
                    skin_joint: keys.skin_joint,
                })?;
                wear.fit = keys.posed_fit();
                Some((wearer, wear))
            }
            None => keys.refuse_unworn().map(|()| None)?,
        };
        let measure = (worn.as_ref())
            .map(|(wearer, wear)| || Ok(world.fitting(*wearer, wear)?.distances(&rope.points)));
        let (labels, mut target) = (Labels::default(), Target::of_rope(&rope));
        target.measure = measure.as_ref().map(|it| it as Measure);
        rope.pins = labels.pins(pins, &target, colliders)?;
        let id = match &worn {
            Some((wearer, wear)) => world.add_worn_rope(&rope, *wearer, wear)?,
            None => world.add_rope(&rope)?,
        };
        Ok((AddedCloth { id, labels, worn: worn.map(|(wearer, wear)| (wearer, wear.fit)) }, rope))
    }
}
