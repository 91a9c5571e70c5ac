//! The keys of a scene file, as written. `docs/scenes.md` gives their meanings and units.
//!
//! Files must keep opening, so a key is only ever added here, and never renamed or removed.
//! An absent key takes the engine's default.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Color, OneOr};

type Vector = [f32; 3];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SceneKeys {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    pub gravity: Option<Vector>,
    pub wind: Option<Vector>,
    pub gust: Option<f32>,
    pub breeze: Option<f32>,
    pub air_density: Option<f32>,
    pub tick_rate: Option<u32>,
    #[serde(default)]
    pub look: LookKeys,
    #[serde(default)]
    pub cloth: Vec<ClothKeys>,
    #[serde(default)]
    pub particles: Vec<ParticleKeys>,
    #[serde(default)]
    pub collider: Vec<ColliderKeys>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LookKeys {
    pub background: Option<Color>,
    pub mode: Option<ModeName>,
    pub camera: Option<CameraKeys>,
    pub aspect: Option<f32>,
    pub ground: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ModeName {
    Wire,
    Flat,
    Smooth,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CameraKeys {
    pub target: Option<Vector>,
    pub distance: Option<f32>,
    pub yaw: Option<f32>,
    pub pitch: Option<f32>,
    pub field_of_view: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ClothKeys {
    pub mesh: Option<String>,
    pub grid: Option<GridKeys>,
    pub scale: Option<f32>,
    pub rotate: Option<Vector>,
    pub translate: Option<Vector>,
    pub fabric: Option<OneOr<String, FabricKeys>>,
    pub quality: Option<f32>,
    pub warp: Option<Vector>,
    pub rest_shape: Option<RestShapeName>,
    pub springs: Option<SpringKeys>,
    pub damping: Option<f32>,
    pub thickness: Option<f32>,
    pub friction: Option<f32>,
    pub self_collision: Option<bool>,
    pub pin: Option<Vec<PinKeys>>,
    pub copies: Option<CopyKeys>,
    pub color: Option<Color>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GridKeys {
    pub size: [f32; 2],
    pub vertices: [u32; 2],
}

impl Default for GridKeys {
    fn default() -> Self {
        Self { size: [1.0, 1.0], vertices: [64, 64] }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a fabric's name or a table")]
pub(crate) struct FabricKeys {
    pub preset: Option<String>,
    pub density: Option<f32>,
    pub stretch: Option<OneOr<f32, [f32; 2]>>,
    pub shear: Option<f32>,
    pub bend: Option<f32>,
    pub internal_damping: Option<f32>,
    pub drag: Option<f32>,
    pub lift: Option<f32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RestShapeName {
    Mesh,
    Flat,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SpringKeys {
    pub mass: Option<OneOr<f32, Vec<f32>>>,
    pub structural: Option<f32>,
    pub shear: Option<f32>,
    pub bend: Option<f32>,
    pub drag: Option<f32>,
    pub velocity_kept: Option<f32>,
    pub strain_limit: Option<f32>,
    pub substeps: Option<u32>,
    pub floor: Option<f32>,
    pub floor_velocity_kept: Option<f32>,
    pub arc: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PinKeys {
    #[serde(rename = "box")]
    pub inside: Option<BoxKeys>,
    pub vertices: Option<Vec<u32>>,
    pub grid: Option<GridPart>,
    pub sway: Option<SwayKeys>,
    pub motion: Option<MotionKeys>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BoxKeys {
    pub min: Vector,
    pub max: Vector,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum GridPart {
    FirstRow,
    LastRow,
    FirstColumn,
    LastColumn,
    FirstRowCorners,
    LastRowCorners,
    FirstColumnCorners,
    LastColumnCorners,
    Corners,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SwayKeys {
    pub amplitude: Vector,
    pub angular_frequency: f32,
    #[serde(default)]
    pub phase_step: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CopyKeys {
    pub count: u32,
    pub spacing: Option<OneOr<f32, [f32; 2]>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ParticleKeys {
    pub dimensions: Option<u32>,
    pub count: Option<u32>,
    pub seed: Option<u64>,
    pub speed: Option<OneOr<f32, [f32; 2]>>,
    pub positions: Option<Vec<Vector>>,
    pub velocities: Option<Vec<Vector>>,
    pub walls: Option<BoxKeys>,
    pub half_size: Option<OneOr<f32, Vector>>,
    pub radius: Option<f32>,
    pub start_box: Option<BoxKeys>,
    pub restitution: Option<f32>,
    pub collide: Option<bool>,
    pub mass: Option<f32>,
    pub friction: Option<f32>,
    pub color: Option<Color>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ColliderKeys {
    pub plane: Option<PlaneKeys>,
    pub sphere: Option<SphereKeys>,
    pub capsule: Option<RodKeys>,
    pub cylinder: Option<RodKeys>,
    #[serde(rename = "box")]
    pub cuboid: Option<BoxKeys>,
    pub mesh: Option<String>,
    pub scale: Option<f32>,
    pub rotate: Option<Vector>,
    pub translate: Option<Vector>,
    pub friction: Option<f32>,
    pub motion: Option<MotionKeys>,
    pub color: Option<Color>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PlaneKeys {
    pub point: Vector,
    pub normal: Vector,
}

impl Default for PlaneKeys {
    fn default() -> Self {
        Self { point: [0.0; 3], normal: [0.0, 1.0, 0.0] }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SphereKeys {
    #[serde(default)]
    pub center: Vector,
    pub radius: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RodKeys {
    pub from: Vector,
    pub to: Vector,
    pub radius: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MotionKeys {
    pub keyframes: Vec<KeyframeKeys>,
    pub ending: Option<EndingName>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct KeyframeKeys {
    pub time: f32,
    #[serde(default)]
    pub translate: Vector,
    #[serde(default)]
    pub rotate: Vector,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EndingName {
    Hold,
    Repeat,
    Continue,
}

impl<const N: usize> OneOr<f32, [f32; N]> {
    /// One number stands for all of them.
    pub fn each(&self) -> [f32; N] {
        match *self {
            Self::One(all) => [all; N],
            Self::Many(each) => each,
        }
    }
}
