//! Pins and regions, and selecting on a mesh that a program gave.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta::interop::at_most;
use taffeta::{ColliderId, Pin};

use super::geometry::MeshKeys;
use crate::error::{Cause, Error, Result, Under};
use crate::schema::each_required;
use crate::{PinKeys, RegionKeys, RopeKeys, SELECTORS, SelectionKeys, Target, Vector};

/// Of all pins together, which may overlap, and of all regions.
const MOST_SELECTED: u64 = 1 << 26;

/// Finds the collider or the character that a number stands for.
pub type Colliders<'a> = &'a dyn Fn(u32) -> taffeta::Result<ColliderId>;

/// Some vertices of a cloth that are held. With several selectors, those that all of them select.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("anyOf" = each_required(&SELECTORS)))]
pub struct PinOptions {
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    pub(super) shared: PinKeys<u32, u32>,
}

/// Some vertices of a cloth that differ from the rest. They are selected as a pin's are.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("anyOf" = each_required(&SELECTORS)))]
pub(super) struct RegionOptions {
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    pub shared: RegionKeys<u32>,
}

/// Pins to select on a rope, or else on a mesh, without a world.
#[derive(Deserialize)]
pub struct Selections {
    rope: Option<RopeKeys<u32>>,
    mesh: Option<MeshKeys>,
    pins: Vec<PinOptions>,
    /// What errors call each, and all of them.
    kind: String,
    plural: String,
}

/// The colours of a mesh's vertices, and the materials of its triangles.
#[derive(Default)]
pub(super) struct Labels {
    pub colors: Option<Vec<[f32; 4]>>,
    pub materials: Option<Vec<u32>>,
}

impl PinOptions {
    pub(super) fn pin(&self, selected: Vec<u32>, colliders: Colliders) -> Result<Pin> {
        let pin = match self.shared.selection {
            // Programs move pins by their places in `pinned`. The engine's own `top` also counts
            // spare vertices that are welded to used ones, so it keeps those places as released.
            SelectionKeys {
                top: Some(depth),
                inside: None,
                near_body: None,
                color: None,
                material: None,
                vertices: None,
                roots: None,
            } => Pin::top(depth),
            _ => Pin::vertices(selected),
        };
        let pin = self.shared.joint.into_iter().fold(self.shared.timed(pin)?, Pin::with_joint);
        let collider = self.shared.collider.map(colliders).transpose()?;
        Ok(collider.into_iter().fold(pin, Pin::with_collider))
    }
}

impl Selections {
    /// Of each pin.
    pub fn vertices(&self) -> Result<Vec<Vec<u32>>> {
        let list = Vec::from_iter(self.pins.iter().map(|it| &it.shared.selection));
        let kind = [&*self.kind, &*self.plural];
        if let Some(rope) = self.rope.as_ref().map(RopeKeys::rope).transpose()? {
            return Labels::default().select_each(kind, &list, &Target::of_rope(&rope));
        }
        let keys = self.mesh.as_ref().ok_or_else(|| Error::invalid("needs `mesh`"))?;
        let (mesh, labels) = (keys.mesh().under("mesh")?, Labels::of(keys).under("mesh")?);
        labels.select_each(kind, &list, &labels.target(&mesh.positions, &mesh.triangles))
    }
}

impl Labels {
    pub fn of(mesh: &MeshKeys) -> Result<Self> {
        Ok(Self { colors: mesh.colors()?, materials: mesh.materials() })
    }

    pub fn target<'a>(&'a self, positions: &'a [Vector], triangles: &'a [[u32; 3]]) -> Target<'a> {
        let mut target = Target::new(positions, triangles);
        target.colors = self.colors.as_deref();
        target
    }

    /// `owner` is what errors call it, with its place in its list.
    pub fn select(
        &self,
        owner: (&str, usize),
        keys: &SelectionKeys<u32>,
        target: &Target,
    ) -> Result<Vec<u32>> {
        if keys.near_body.is_some() && target.measure.is_none() {
            let cause = "no character wears it; that takes `worn_by`";
            return Err(Cause::EmptyPin(cause.into())).under("near_body");
        }
        let named = keys.material.map(|material| self.vertices_of(material, target.triangles));
        let named = Vec::from_iter(named.transpose().under("material")?);
        let no_selector = || Error::invalid(format!("needs one of `{}`", SELECTORS.join("`, `")));
        target.select(owner, keys, named)?.ok_or_else(no_selector)
    }

    pub fn pins(
        &self,
        list: &[PinOptions],
        target: &Target,
        colliders: Colliders,
    ) -> Result<Vec<Pin>> {
        let held = Vec::from_iter(list.iter().map(|it| &it.shared.selection));
        let each = list.iter().zip(self.select_each(["pin", "pins"], &held, target)?).enumerate();
        each.map(|(index, (keys, vertices))| {
            keys.pin(vertices, colliders).under(index).under("pins")
        })
        .collect()
    }

    /// The vertices of each of a list. Errors call one a `kind`, and all by its `plural`.
    pub fn select_each(
        &self,
        [kind, plural]: [&str; 2],
        list: &[&SelectionKeys<u32>],
        target: &Target,
    ) -> Result<Vec<Vec<u32>>> {
        let mut selected = 0;
        let mut one = |index: usize, keys: &SelectionKeys<u32>| -> Result<Vec<u32>> {
            let vertices = self.select((kind, index), keys, target)?;
            selected += vertices.len() as u64;
            at_most(&format!("the vertices of all {plural}"), selected, MOST_SELECTED)?;
            Ok(vertices)
        };
        let each = list.iter().enumerate().map(|(index, keys)| one(index, keys).under(index));
        each.collect::<Result<_>>().under(plural)
    }

    /// Those of a material's triangles, in rising order.
    fn vertices_of(&self, material: u32, triangles: &[[u32; 3]]) -> Result<Vec<u32>> {
        let all =
            self.materials.as_ref().ok_or_else(|| Error::invalid("the mesh has no `materials`"))?;
        let own = triangles.iter().zip(all).filter(|triangle| *triangle.1 == material);
        let mut vertices: Vec<u32> = own.flat_map(|triangle| *triangle.0).collect();
        vertices.sort_unstable();
        vertices.dedup();
        if vertices.is_empty() {
            return Err(Cause::EmptyPin(format!("no triangle has material {material}")).into());
        }
        Ok(vertices)
    }
}
