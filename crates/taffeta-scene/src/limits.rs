//! Limits of size, each checked before the memory is taken.

use taffeta::Character;
use taffeta_render::Texture;

use crate::error::{ErrorKind, Result};

pub(crate) struct Limit {
    pub most: u64,
    unit: &'static str,
}

/// Under the engine's own limit, since a scene is laid out in memory before an adapter can refuse it.
const MOST_VERTICES: u64 = 1 << 22;

/// In bytes. Every copy of a mesh bears its name, so a longer one is cut.
pub(crate) const LONGEST_NAME: usize = 1024;

pub(crate) const SCENE_FILE: Limit = Limit::new(16 << 20, "bytes in a scene file");
pub(crate) const MESH_FILE: Limit = Limit::new(1 << 30, "bytes in a mesh file");
pub(crate) const PATTERN_FILE: Limit = Limit::new(16 << 20, "bytes in a pattern");
pub(crate) const SEWN_VERTICES: Limit = Limit::new(1 << 19, "vertices in the patterns of a scene");
pub(crate) const CACHE_FILE: Limit = Limit::new(1 << 30, "bytes in a cache");
pub(crate) const CACHED_VERTICES: Limit = Limit::new(1 << 27, "vertices in all frames of caches");
pub(crate) const VERTICES: Limit = Limit::new(MOST_VERTICES, "cloth vertices");
pub(crate) const TRIANGLES: Limit = Limit::new(2 * MOST_VERTICES, "cloth triangles");
pub(crate) const UVS: Limit = Limit::new(6 * MOST_VERTICES, "texture coordinates");
pub(crate) const FACE_CORNERS: Limit = Limit::new(4096, "corners in a face");
pub(crate) const LOOSE_CORNERS: Limit =
    Limit::new(6 * MOST_VERTICES, "corners of points and lines");
pub(crate) const PARTS: Limit = Limit::new(1 << 20, "named parts");
pub(crate) const NAMINGS: Limit =
    Limit::new(2 * MOST_VERTICES, "uses of object, group and material names");
pub(crate) const MTL_FILE: Limit = Limit::new(16 << 20, "bytes in an MTL file");
pub(crate) const TEXTURE_FILE: Limit = Limit::new(Texture::MAX_BYTES as u64, "bytes in a texture");
pub(crate) const REFERENCED_BYTES: Limit =
    Limit::new(2 << 30, "bytes in the files that a model refers to");
pub(crate) const DECODED_BYTES: Limit = Limit::new(1 << 30, "decoded bytes in a glTF");
pub(crate) const JSON_OBJECTS: Limit = Limit::new(1 << 20, "objects in a glTF's JSON");
pub(crate) const JSON_VALUES: Limit = Limit::new(1 << 23, "values in a glTF's JSON");
pub(crate) const MODEL_VERTICES: Limit = Limit::new(MOST_VERTICES, "vertices in a model");
pub(crate) const MODEL_TRIANGLES: Limit = Limit::new(2 * MOST_VERTICES, "triangles in a model");
pub(crate) const PRIMITIVES: Limit = Limit::new(1 << 18, "primitives, counting each copy");
/// One joint is left for the unit and the up axis.
pub(crate) const NODES: Limit = Limit::new(Character::MAX_JOINTS as u64 - 1, "nodes");
pub(crate) const POSED_JOINTS: Limit =
    Limit::new(1 << 27, "joints to pose, counting each frame of the animation");
pub(crate) const BINDS: Limit =
    Limit::new(Character::MAX_JOINTS as u64, "skin joints and placed meshes");
pub(crate) const KEYS: Limit = Limit::new(1 << 24, "animation keys");
pub(crate) const COPIED_KEYS: Limit =
    Limit::new(1 << 26, "animation keys in the copies of characters");
pub(crate) const ANIMATIONS: Limit = Limit::new(256, "animation files of a character");
pub(crate) const CHANNELS: Limit = Limit::new(1 << 20, "animation channels");
pub(crate) const CLOTHS: Limit = Limit::new(65_536, "cloths");
pub(crate) const PARTICLE_SETS: Limit = Limit::new(1024, "particle sets");
pub(crate) const PARTICLES: Limit = Limit::new(1 << 28, "particles");
pub(crate) const COLLIDERS: Limit = Limit::new(4096, "colliders");
pub(crate) const COLLIDER_TRIANGLES: Limit = Limit::new(2 * MOST_VERTICES, "collider triangles");
pub(crate) const PINS: Limit = Limit::new(4096, "pins on a cloth");
pub(crate) const REGIONS: Limit = Limit::new(4096, "regions of a cloth");
pub(crate) const STITCHES: Limit = Limit::new(1 << 16, "stitches");
pub(crate) const STITCHED: Limit = Limit::new(1 << 21, "vertices on the sides of stitches");
pub(crate) const KEY_DEPTH: Limit = Limit::new(16, "parts in a key");

impl Limit {
    const fn new(most: u64, unit: &'static str) -> Self {
        Self { most, unit }
    }

    pub fn check(&self, size: impl TryInto<u64>) -> Result<()> {
        let size = size.try_into().unwrap_or(u64::MAX);
        if size <= self.most {
            return Ok(());
        }
        let (unit, limit) = (self.unit, self.most);
        Err(ErrorKind::TooLarge { unit, size, limit }.into())
    }
}
