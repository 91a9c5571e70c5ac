//! A rope, but for its pins.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta::interop::at_most;
use taffeta::{RestShape, Rope, Stiffness};

use crate::cloth::{RestShapeName, StiffnessName};
use crate::error::{Error, Result, Under, refuse_given};
use crate::schema::Need;
use crate::{OneOr, Packed, PlacementKeys, Vector, WearKeys, assign};

/// As many as a scene may have, or a mesh in a browser. A few keys could ask for any number.
const MOST_VERTICES: u64 = if cfg!(target_family = "wasm") { 1 << 20 } else { 1 << 22 };

// `Name` is as for a cloth.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Need("lines", "points"))]
pub struct RopeKeys<Name> {
    /// Where it starts, in m, and by default its curve at rest.
    pub points: Option<Packed<Vector>>,
    /// The `points` that each strand runs through, counted from 0. By default one runs through all.
    pub lines: Option<Vec<Packed<u32>>>,
    /// Cuts each strand into this many equal segments. The vertices are then those of one strand after
    /// another, each from its root. By default they are its points.
    #[schemars(range(min = 1))]
    pub segments: Option<u32>,
    /// Puts many strands in place of each, as for a lock of hair. They count one after another.
    pub bundle: Option<BundleKeys>,
    #[serde(rename = "+placement")]
    #[schemars(flatten)]
    pub placement: PlacementKeys,
    #[serde(rename = "+wear")]
    #[schemars(flatten)]
    pub wear: WearKeys<Name>,
    /// In m; 0.005 by default.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub radius: Option<f32>,
    /// In kg/m. By default 0.05 at the default radius, and in proportion to its square.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub density: Option<f32>,
    /// Tension over strain, in N. By default 5,000 at the default radius, and in proportion to its square.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub stretch: Option<f32>,
    /// The stiffness in bending and twisting, in N·m². By default 1e-4 at the default radius, and in
    /// proportion to its fourth power.
    #[schemars(range(min = 0))]
    pub bend: Option<f32>,
    /// What bending returns to: "mesh" (the default), the curve that it starts in, or "flat", a straight line.
    pub rest_shape: Option<RestShapeName>,
    /// From 0.1 to 16. Substeps grow in proportion, so more takes longer and stretches less; 1 by default.
    #[schemars(range(min = 0.1, max = 16))]
    pub quality: Option<f32>,
    /// How much of its `stretch` it gets: "auto" (the default), enough for its loads, or "real", all of it at
    /// whatever cost.
    pub stiffness: Option<StiffnessName>,
    /// The rate at which all velocity decays, in 1/s; 0 by default. It slows a fall too.
    #[schemars(range(min = 0))]
    pub damping: Option<f32>,
    /// Coulomb's coefficient; 0.4 by default. Two surfaces meet with their geometric mean.
    #[schemars(range(min = 0, max = 100))]
    pub friction: Option<f32>,
    /// Whether its strands meet themselves and other ropes; false by default. They meet any cloth that has
    /// self-collision.
    pub self_collision: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BundleKeys {
    /// How many for each.
    #[schemars(range(min = 1))]
    pub strands: u32,
    /// Of the disc that they fill, in m: one number, or one for the root and one for the tip.
    pub radius: OneOr<f32, [f32; 2]>,
}

impl<Name> RopeKeys<Name> {
    /// That of `points` and `lines`, as they are.
    pub fn given(&self) -> Option<Rope> {
        let mut rope = Rope::new(self.points.as_ref()?.0.clone());
        let lines = self.lines.as_ref().map(|all| all.iter().map(|it| it.0.clone()).collect());
        assign(&mut rope.lines, lines);
        Some(rope)
    }

    /// That of `points` and `lines`, [finished](Self::finish).
    pub fn rope(&self) -> Result<Rope> {
        self.finish(self.given().ok_or_else(|| Error::invalid("needs `points`"))?)
    }

    /// Places a rope, and gives it all that these keys say. It then has a line for each strand, and no pins yet.
    pub fn finish(&self, mut rope: Rope) -> Result<Rope> {
        let fitted = [
            ("at_joint", self.wear.at_joint.is_some()),
            ("clearance", self.wear.clearance.is_some()),
        ];
        refuse_given(&fitted, "this key goes by a garment's top opening, and a rope has none")?;
        rope.lines = rope.strands()?;
        let cut = self.segments.map(|it| (u64::from(it) + 1) * rope.lines.len() as u64);
        at_most("the vertices of a rope", cut.unwrap_or_default(), MOST_VERTICES)
            .under("segments")?;
        let guides = cut.unwrap_or_else(|| rope.lines.iter().map(|line| line.len() as u64).sum());
        let bundled = self.bundle.as_ref().map_or(0, |it| guides.saturating_mul(it.strands.into()));
        at_most("the vertices of a rope", bundled, MOST_VERTICES).under("bundle")?;
        self.placement.placement()?.apply(&mut rope.points)?;
        self.segments.map_or(Ok(()), |it| rope.resample(it)).under("segments")?;
        if let Some(BundleKeys { strands, radius }) = &self.bundle {
            rope.bundle(*strands, radius.each()).under("bundle")?;
        }
        assign(&mut rope.radius, self.radius);
        (rope.density, rope.stretch, rope.bend) = (self.density, self.stretch, self.bend);
        assign(&mut rope.rest_shape, self.rest_shape.map(RestShape::from));
        assign(&mut rope.quality, self.quality);
        assign(&mut rope.stiffness, self.stiffness.map(Stiffness::from));
        assign(&mut rope.damping, self.damping);
        assign(&mut rope.friction, self.friction);
        assign(&mut rope.self_collision, self.self_collision);
        Ok(rope)
    }
}
