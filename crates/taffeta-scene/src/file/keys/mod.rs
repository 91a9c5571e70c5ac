//! The keys of a scene file, as written. Their doc comments are the JSON Schema's descriptions.
//!
//! Files must keep opening, so a key is only ever added here, and never renamed or removed.
//! Those that programs have too are declared in `taffeta-keys`, and stand here as groups, whose
//! names begin with `+`. An absent key takes the engine's default.

mod character;
mod cloth;
mod collider;
mod model;
mod particles;
mod pin;
mod rope;
mod stitch;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use taffeta_keys::{Color, SettingsKeys, Vector};

pub(crate) use character::*;
pub(crate) use cloth::*;
pub(crate) use collider::*;
pub(crate) use model::*;
pub(crate) use particles::*;
pub(crate) use pin::*;
pub(crate) use rope::*;
pub(crate) use stitch::*;

/// A scene of cloth, ropes, particles, colliders and characters. Units are SI, y is up, and paths are
/// relative to the file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Taffeta scene")]
pub(crate) struct SceneKeys {
    /// The version of the format.
    #[serde(rename = "version")]
    #[schemars(with = "u32", extend("const" = super::VERSION))]
    _version: IgnoredAny,
    #[serde(rename = "+settings")]
    #[schemars(flatten)]
    pub settings: SettingsKeys,
    /// A slowly reversing force along z on each vertex of spring cloth, in N; 0 by default.
    #[schemars(range(min = 0))]
    pub breeze: Option<f32>,
    /// Everything about the picture that is not physics.
    #[serde(default)]
    pub look: LookKeys,
    /// The cloths, in the order that bakes keep.
    #[serde(default)]
    pub cloth: Vec<ClothKeys>,
    /// Ropes and hair. Bakes keep them in order, after the cloths.
    #[serde(default)]
    pub rope: Vec<RopeKeys>,
    /// Seams, buttons and ties, within a cloth or a rope, or between two.
    #[serde(default)]
    pub stitch: Vec<StitchKeys>,
    /// The sets of particles.
    #[serde(default)]
    pub particles: Vec<ParticleKeys>,
    /// Rigid things that cloth and particles cannot enter.
    #[serde(default)]
    pub collider: Vec<ColliderKeys>,
    /// Animated bodies, which are colliders and can wear cloth.
    #[serde(default)]
    pub character: Vec<CharacterKeys>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LookKeys {
    /// The colour behind everything.
    pub background: Option<Color>,
    /// How cloth is drawn; "smooth" by default.
    pub mode: Option<ModeName>,
    /// The point of view. By default the scene is framed automatically.
    pub camera: Option<CameraKeys>,
    /// For 2D particles alone: the width over the height of the picture that their walls fill.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub aspect: Option<f32>,
    /// The height of a floor that is only drawn, and takes shadows, in m; none by default.
    pub ground: Option<f32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ModeName {
    Wire,
    Flat,
    Smooth,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CameraKeys {
    /// The point that it looks at, in m; the origin by default.
    pub target: Option<Vector>,
    /// From the target, in m; 3 by default.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub distance: Option<f32>,
    /// Around the target, in rad. At 0 it looks along −z.
    pub yaw: Option<f32>,
    /// Above the target, in rad; 0 by default.
    pub pitch: Option<f32>,
    /// Vertical, in rad; 0.82 by default.
    #[schemars(extend("exclusiveMinimum" = 0, "exclusiveMaximum" = std::f64::consts::PI))]
    pub field_of_view: Option<f32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct MotionKeys {
    /// In order of time. The way between two is even, and may be many turns.
    #[schemars(length(min = 1))]
    pub keyframes: Vec<KeyframeKeys>,
    /// After the last keyframe: "hold" (the default) stays there, "continue" keeps its speed and
    /// spin, and "repeat" starts again.
    pub ending: Option<EndingName>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct KeyframeKeys {
    /// In s.
    pub time: f32,
    /// From the start, in m.
    #[serde(default)]
    pub translate: Vector,
    /// From the start, in degrees about x, then y, then z.
    #[serde(default)]
    pub rotate: Vector,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EndingName {
    Hold,
    Repeat,
    Continue,
}
