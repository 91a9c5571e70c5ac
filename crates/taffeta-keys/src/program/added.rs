//! Selecting on a cloth that is in a world: for stitches, and for pins that take hold by a call.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta::{ClothId, ColliderId, Fit, StitchId, Wear, World};

use super::selection::{Colliders, Labels, PinOptions};
use crate::error::{Result, Under};
use crate::schema::each_required;
use crate::{Measure, SELECTORS, SelectionKeys, SideKeys, StitchKeys, Target};

/// A cloth, with what selectors read of it that a world does not keep.
pub struct AddedCloth {
    pub id: ClothId,
    pub(super) labels: Labels,
    pub(super) worn: Option<(ColliderId, Fit)>,
}

pub type StitchOptions = StitchKeys<StitchSideOptions>;

/// Some vertices of a cloth. They are selected as a pin's are, among the positions that it started at.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("anyOf" = each_required(&SELECTORS)))]
pub struct StitchSideOptions {
    /// The cloth or the rope whose they are.
    cloth: u32,
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    shared: SideKeys<u32>,
}

impl AddedCloth {
    /// One that has no colours or materials, and is not worn.
    pub fn plain(id: ClothId) -> Self {
        Self { id, labels: Labels::default(), worn: None }
    }

    pub fn take_hold(
        &self,
        world: &mut World,
        pin: &PinOptions,
        colliders: Colliders,
    ) -> Result<()> {
        let keys = &pin.shared;
        let vertices = self.select(world, ("pin", &keys.selection), &|_, all| Ok(all))?;
        Ok(world.take_hold(self.id, &pin.pin(vertices, colliders)?)?)
    }

    fn select<T>(
        &self,
        world: &World,
        (kind, keys): (&str, &SelectionKeys<u32>),
        make: &dyn Fn(&Target, Vec<u32>) -> Result<T>,
    ) -> Result<T> {
        let info = world.cloth_info(self.id)?;
        let measure = self.worn.map(|(wearer, fit)| {
            move || {
                let mut wear = Wear::default();
                wear.fit = fit;
                Ok(world.fitting(wearer, &wear)?.distances(info.start))
            }
        });
        let mut target = self.labels.target(info.start, info.triangles);
        target.strands = info.rope.map_or(&[], |rope| &rope.lines);
        target.measure = measure.as_ref().map(|measure| measure as Measure);
        make(&target, self.labels.select((kind, 0), keys, &target)?)
    }
}

impl StitchOptions {
    /// `cloths` finds the cloth that a number stands for.
    pub fn add_to<'a>(
        &self,
        world: &mut World,
        cloths: &dyn Fn(u32) -> taffeta::Result<&'a AddedCloth>,
    ) -> Result<StitchId> {
        let [a, b] = self.sides().map(|(name, StitchSideOptions { cloth, shared })| {
            let kind = format!("side {name} of stitch");
            let (cloth, selection) = (cloths(*cloth)?, (kind.as_str(), &shared.selection));
            let side = cloth.select(world, selection, &|target, all| shared.side(target, all));
            side.under(name).map(|side| (side, cloth.id))
        });
        let ((a, first), (b, second)) = (a?, b?);
        Ok(world.add_stitch(&self.thread()?.stitch(&[a, b], [first, second]))?)
    }
}
