//! The keys of `[[particles]]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{BoxKeys, Vector};
use crate::file::{Color, OneOr};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("oneOf" = [{ "required": ["count"] }, { "required": ["positions"] }]))]
pub(crate) struct ParticleKeys {
    /// 3 by default. With 2 they stay in the xy plane, and the z of every vector is ignored.
    #[schemars(range(min = 2, max = 3))]
    pub dimensions: Option<u32>,
    /// Scatters this many evenly. Give this or `positions`.
    pub count: Option<u32>,
    /// With `count`: the same seed gives the same particles; 0 by default.
    pub seed: Option<u64>,
    /// With `count`: [lowest, highest] or one number, in m/s, in random directions; 0 by default.
    pub speed: Option<OneOr<f32, [f32; 2]>>,
    /// Where each starts, in m.
    pub positions: Option<Vec<Vector>>,
    /// With `positions`: one for each, in m/s; at rest by default.
    pub velocities: Option<Vec<Vector>>,
    /// The room that they bounce in; by default from -1 to 1 m each way.
    pub walls: Option<BoxKeys>,
    /// In place of `radius`: half a particle's extent along x, y and z, in m.
    pub half_size: Option<OneOr<f32, Vector>>,
    /// In m; 0.01 by default.
    #[schemars(range(min = 0))]
    pub radius: Option<f32>,
    /// With `count`: the part of the room that they start in; all of it by default.
    pub start_box: Option<BoxKeys>,
    /// The share of its speed toward what it hits that a particle keeps; 1 by default.
    #[schemars(range(min = 0))]
    pub restitution: Option<f32>,
    /// True by default. With false they meet only their walls, and cost far less.
    pub collide: Option<bool>,
    /// Of each, in kg; 0.001 by default.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub mass: Option<f32>,
    /// Coulomb's coefficient against cloth and colliders; 0 by default.
    #[schemars(range(min = 0))]
    pub friction: Option<f32>,
    /// The particles' colour.
    pub color: Option<Color>,
}
