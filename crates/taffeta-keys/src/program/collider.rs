//! Colliders, characters among them.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta::{Character, Collider, Joint, MorphTarget, Pose, SolidState, Transform};

use super::geometry::{MeshKeys, PoseKeys, SkinKeys, require_length};
use crate::error::{Result, Under};
use crate::{CachePlaybackKeys, ColliderKeys, Packed, Vector, assign};

/// An obstacle. Give one shape.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ColliderOptions {
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    shared: ColliderKeys<MeshKeys>,
    /// Where it starts, in place of where its shape's points put it.
    pose: Option<PoseKeys>,
    /// Plays a recorded deformation on its `mesh`.
    cache: Option<CacheOptions>,
}

/// A mesh's vertices, recorded frame by frame.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CacheOptions {
    /// x, y and z of each vertex of the mesh in the first frame, then in the second, and so on, in m.
    positions: Packed<Vector>,
    #[serde(rename = "+playback")]
    #[schemars(flatten)]
    playback: CachePlaybackKeys,
}

/// Where a solid with a mass is, and how it moves.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SolidStateOptions {
    /// Of its middle, in m.
    position: Vector,
    /// A quaternion: x, y, z, w. It is unturned by default.
    rotation: Option<[f32; 4]>,
    /// In m/s; 0 by default.
    velocity: Option<Vector>,
    /// In rad/s, about the world's axes; 0 by default.
    angular_velocity: Option<Vector>,
}

impl SolidStateOptions {
    pub fn state(&self) -> SolidState {
        let mut pose = Pose::at(self.position);
        assign(&mut pose.rotation, self.rotation);
        SolidState::new(
            pose,
            self.velocity.unwrap_or_default(),
            self.angular_velocity.unwrap_or_default(),
        )
    }
}

/// A body that joints move.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CharacterOptions {
    /// In any order.
    joints: Vec<JointKeys>,
    /// The body, as its skin binds it, in the character's own unit. It may be open.
    mesh: MeshKeys,
    /// How the body follows the joints.
    skin: SkinKeys,
    /// Changes of its shape, each by a weight that is 0 at rest; none by default.
    morph_targets: Option<Vec<MorphTargetKeys>>,
    /// The metres in one of its own units; 1 by default.
    scale: Option<f32>,
    /// Where it starts; at the origin by default.
    pose: Option<PoseKeys>,
    /// Coulomb's coefficient; 0.4 by default. Two surfaces meet with their geometric mean.
    friction: Option<f32>,
    /// The most that it presses on fabric, in Pa; 1000 by default. Past that it passes through. Its arms
    /// press with a twentieth of it on cloth that they do not wear.
    #[schemars(range(min = 0), extend("unbounded" = true))]
    max_pressure: Option<f32>,
}

/// A change of a body's shape before it is skinned, also called a blend shape or a shape key.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct MorphTargetKeys {
    /// The vertices that it moves; by default all, in their order.
    vertices: Option<Packed<u32>>,
    /// x, y and z of how far a weight of 1 moves each, in the mesh's frame and unit.
    offsets: Packed<Vector>,
}

impl MorphTargetKeys {
    /// Of a mesh with this many vertices.
    fn target(&self, count: usize) -> Result<MorphTarget> {
        let (offsets, listed) = (&self.offsets.0, self.vertices.as_ref().map(|it| &it.0));
        let expected = 3 * listed.map_or(count, Vec::len);
        require_length("offsets", 3 * offsets.len(), expected, "three for each vertex")?;
        let mut target = MorphTarget::new("", offsets.iter().copied());
        if let Some(listed) = listed {
            target.offsets.iter_mut().for_each(|(vertex, _)| *vertex = listed[*vertex as usize]);
        }
        Ok(target)
    }
}

/// A bone of a character, or any other node that carries a part of it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct JointKeys {
    /// Its parent's place among the joints, before or after this one. A root has none.
    parent: Option<u32>,
    /// Its matrix at rest, relative to its parent: 16 numbers, column by column.
    rest: [f32; 16],
    /// The most that its skin and that of the joints under it press on any cloth, in Pa.
    #[schemars(range(min = 0))]
    max_pressure: Option<f32>,
}

impl ColliderOptions {
    pub fn collider(&self) -> Result<Collider> {
        let (_, mut collider) = self.shared.shape(|mesh| mesh.mesh().under("mesh"))?;
        collider.cache = self.cache.as_ref().map(|it| it.playback.cache(it.positions.0.clone()));
        self.shared.finish(&mut collider);
        Ok(placed(collider, self.pose.as_ref()))
    }
}

impl CharacterOptions {
    pub fn collider(&self) -> Result<Collider> {
        let joint = |keys: &JointKeys| {
            let rest = Transform::from_matrix(bytemuck::cast(keys.rest));
            let mut joint = Joint::new("", keys.parent, rest);
            joint.max_pressure = keys.max_pressure;
            joint
        };
        let mut character = Character::new(
            self.joints.iter().map(joint).collect(),
            self.mesh.mesh().under("mesh")?,
            self.skin.skin().under("skin")?,
        );
        for (place, keys) in self.morph_targets.iter().flatten().enumerate() {
            let target = keys.target(character.mesh.positions.len());
            character.morph_targets.push(target.under(place).under("morph_targets")?);
        }
        assign(&mut character.scale, self.scale);
        let mut collider = Collider::character(character);
        collider.max_pressure = self.max_pressure;
        assign(&mut collider.friction, self.friction);
        Ok(placed(collider, self.pose.as_ref()))
    }
}

fn placed(mut collider: Collider, pose: Option<&PoseKeys>) -> Collider {
    collider.pose = pose.map_or(collider.pose, |pose| pose.changing(collider.pose));
    collider
}
