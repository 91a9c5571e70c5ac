//! How a character wears a cloth.

mod cover;
mod fitting;
mod inertia;
mod layers;
mod placing;
mod sleeves;
pub(super) mod worn;

pub use fitting::Fitting;
pub use inertia::Inertia;
pub(crate) use inertia::Stride;

use crate::colliders::ColliderTrack;
use crate::error::{self, Result};
use crate::{Cloth, Collider, Mesh, Skin};

/// How a character wears a cloth, to give to
/// [`World::add_worn_cloth`](crate::World::add_worn_cloth).
///
/// The cloth's mesh is in the world, in m, around the character where its collider places it. Each
/// vertex has a *skinned position*, where the joints alone would take it. Pins stay exactly there.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wear {
    /// The pose that the mesh was made for; the rest pose by default.
    pub fit: Fit,
    /// The cloth's own weights, on the character's joints. By default each vertex takes those of
    /// the nearest point of the body.
    pub skin: Option<Skin>,
    /// How far each vertex may stray from its skinned position; any distance by default.
    pub max_distance: MaxDistance,
    /// How far each vertex may sink from its skinned position toward the body, in m; any distance
    /// by default.
    pub backstop: Option<f32>,
    /// It starts outside the wearer's garments of lower layers, wherever its mesh is, and its skinned
    /// positions are moved to there. 0 by default. Garments of one layer keep the order of their meshes.
    pub layer: u32,
    /// How much of the wearer's motion it feels; all by default.
    pub inertia: Inertia,
    /// Where it is drawn, from its skinned positions at 0 to its simulated ones at 1, which is the default.
    /// It is simulated alike at any.
    pub blend: f32,
}

impl Default for Wear {
    fn default() -> Self {
        Self {
            fit: Fit::default(),
            skin: None,
            max_distance: MaxDistance::default(),
            backstop: None,
            layer: 0,
            inertia: Inertia::default(),
            blend: 1.0,
        }
    }
}

/// The pose of a character that a garment's mesh fits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fit {
    /// Its rest pose. Before the first frame it moves from there into its first pose, and takes
    /// the garment along.
    #[default]
    Rest,
    /// The first pose of the clip that it starts with.
    Start,
    /// The pose that [`World::pose_character`](crate::World::pose_character) last gave it, or else
    /// its rest pose.
    #[doc(hidden)]
    Posed,
}

/// How far the vertices of worn cloth may stray from their skinned positions. At 0 a vertex is
/// animated, and far from it simulated. Contact can still push it further.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum MaxDistance {
    /// Any distance.
    #[default]
    Unlimited,
    /// In m, for each vertex. It may be infinite.
    Painted(Vec<f32>),
    /// From 0 at the pins, evenly along the cloth, to this at the vertex farthest from them, in m.
    Graded(f32),
}

impl Wear {
    /// Moves a garment until the middle of its top opening, such as a waist or a collar, is at one
    /// of the wearer's joints, in the pose of [`fit`](Self::fit).
    pub fn at_joint(&self, mesh: &mut Mesh, wearer: &Collider, joint: u32) -> Result<()> {
        self.with_fitting(wearer, |fitting| fitting.move_to_joint(mesh, joint))?
    }

    /// Scales a garment about the middle of its top opening, to the least size at which all of that
    /// opening is this far outside the wearer's body, in m.
    pub fn clearance(&self, mesh: &mut Mesh, wearer: &Collider, clearance: f32) -> Result<()> {
        self.with_fitting(wearer, |fitting| fitting.scale_to_clear(mesh, clearance))?
    }

    /// As [`World::fitting`](crate::World::fitting), for a wearer that is in no world.
    #[doc(hidden)]
    pub fn with_fitting<T>(
        &self,
        wearer: &Collider,
        work: impl FnOnce(&Fitting) -> T,
    ) -> Result<T> {
        Ok(work(&Fitting::new(&ColliderTrack::new(wearer, 0.0)?, self)?))
    }

    /// Checks every value, as adding the cloth to a world does, but without a GPU.
    #[doc(hidden)]
    pub fn validate(&self, cloth: &Cloth, wearer: &Collider) -> Result<()> {
        self.with_fitting(wearer, |fitting| fitting.resolve(cloth))??.validate()
    }

    /// Likewise for a rope.
    #[doc(hidden)]
    pub fn validate_rope(&self, rope: &crate::Rope, wearer: &Collider) -> Result<()> {
        let pins = self.with_fitting(wearer, |fitting| fitting.resolve(&rope.strip()))??.pins;
        crate::Rope { pins, ..rope.clone() }.validate()
    }

    /// How far points are from the wearer's body in the pose of [`fit`](Self::fit), in m; 0 inside
    /// it. This is what [`Pin::near_body`](crate::Pin::near_body) goes by.
    #[doc(hidden)]
    pub fn distances(&self, positions: &[[f32; 3]], wearer: &Collider) -> Result<Vec<f32>> {
        error::points("vertex", positions, "m")?;
        self.with_fitting(wearer, |fitting| fitting.distances(positions))
    }

    fn check(&self, cloth: &Cloth, joints: usize) -> Result<()> {
        let vertices = cloth.mesh.positions.len();
        self.skin.iter().try_for_each(|skin| skin.validate(joints, vertices))?;
        self.inertia.validate()?;
        error::within("blend", self.blend, 0.0..=1.0)?;
        require_whole(self.blend == 1.0 || !cloth.can_tear())?;
        self.backstop.iter().try_for_each(|&depth| error::not_negative("backstop", depth, "m"))?;
        match &self.max_distance {
            MaxDistance::Unlimited => Ok(()),
            MaxDistance::Painted(painted) => {
                error::one_each("maximum distances", painted.len(), vertices, "vertex")?;
                let wrong = painted.iter().position(|reach| reach.is_nan() || *reach < 0.0);
                wrong.map_or(Ok(()), |vertex| {
                    let name = format!("the maximum distance of vertex {vertex}");
                    Err(error::invalid(&name, painted[vertex], "zero or more (m)"))
                })
            }
            MaxDistance::Graded(most) => {
                let expected =
                    "at least 1 that lasts, for a maximum distance that is graded from them";
                let has_pins = cloth.pins.iter().any(|pin| !pin.is_attachment());
                error::require(has_pins, "the number of pins", 0, expected)?;
                error::not_negative("the maximum distance", *most, "m")
            }
        }
    }
}

/// The skin has no place for the vertices that tears add.
pub(crate) fn require_whole(holds: bool) -> Result<()> {
    let expected = "none, for a garment that sleeps or is blended with its skin";
    error::require(holds, "tear_strain", "given", expected)
}
