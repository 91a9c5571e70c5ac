//! A set of particles.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta::{Dimensions, ParticleStart, Particles};

use crate::collider::BoxKeys;
use crate::error::{Error, Result, Under, positive, refuse_given};
use crate::schema::{Need, each_required};
use crate::{OneOr, Packed, Vector, assign};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(
    extend("oneOf" = each_required(&["count", "positions"])),
    transform = Need("start_box speed seed", "count"),
    transform = Need("velocities", "positions")
)]
pub struct ParticleKeys {
    /// 3 by default. With 2 they stay in the xy plane, and the z of every vector is ignored.
    #[schemars(range(min = 2, max = 3))]
    pub dimensions: Option<u32>,
    /// Scatters this many evenly. Give this or `positions`.
    pub count: Option<u32>,
    /// With `count`: the same seed gives the same particles; 0 by default.
    pub seed: Option<u64>,
    /// With `count`: [lowest, highest] or one number, in m/s, in random directions; 0 by default.
    pub speed: Option<OneOr<f32, [f32; 2]>>,
    /// Where each starts: x, y and z, in m.
    pub positions: Option<Packed<Vector>>,
    /// With `positions`: x, y and z for each, in m/s; at rest by default.
    pub velocities: Option<Packed<Vector>>,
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
}

impl ParticleKeys {
    pub fn particles(mut self) -> Result<Particles> {
        let dimensions = match self.dimensions {
            Some(2) => Dimensions::Two,
            Some(3) | None => Dimensions::Three,
            Some(other) => return Err(Error::mismatch("2 or 3", other).under("dimensions")),
        };
        let mut particles = Particles::new(dimensions, self.start()?);
        let walls = self.walls.map(|walls| [walls.min, walls.max]);
        let both = [("radius", self.radius.is_some() && self.half_size.is_some())];
        refuse_given(&both, "give either `radius` or `half_size`")?;
        let radius =
            self.radius.map(|radius| positive(radius, " m")).transpose().under("radius")?;
        let half_size =
            self.half_size.as_ref().map(OneOr::each).or(radius.map(|radius| [radius; 3]));
        particles.start_box = self.start_box.map(|corners| [corners.min, corners.max]);
        assign(&mut particles.collide, self.collide);
        assign(&mut particles.mass, self.mass);
        assign(&mut particles.friction, self.friction);
        assign(&mut particles.walls, walls);
        assign(&mut particles.half_size, half_size);
        assign(&mut particles.restitution, self.restitution);
        Ok(particles)
    }

    fn start(&mut self) -> Result<ParticleStart> {
        let Some(Packed(positions)) = self.positions.take() else {
            let velocities = [("velocities", self.velocities.is_some())];
            refuse_given(&velocities, "velocities need `positions` too")?;
            return Ok(ParticleStart::Scattered {
                count: self
                    .count
                    .ok_or_else(|| Error::invalid("needs either `count` or `positions`"))?,
                speed: self.speed.as_ref().map_or([0.0; 2], OneOr::each),
                seed: self.seed.unwrap_or(0),
            });
        };
        refuse_given(
            &[
                ("count", self.count.is_some()),
                ("seed", self.seed.is_some()),
                ("speed", self.speed.is_some()),
                ("start_box", self.start_box.is_some()),
            ],
            "this key is for scattered particles, and these have `positions`",
        )?;
        let at_rest = || vec![[0.0; 3]; positions.len()];
        Ok(ParticleStart::Given {
            velocities: self.velocities.take().map_or_else(at_rest, |given| given.0),
            positions,
        })
    }
}
