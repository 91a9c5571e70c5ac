//! Limits of size, each checked before the memory is taken.

use crate::error::{ErrorKind, Result};

pub(crate) struct Limit {
    pub most: u64,
    unit: &'static str,
}

/// Under the engine's own limit, since a scene is laid out in memory before an adapter can refuse it.
const MOST_VERTICES: u64 = 1 << 22;

pub(crate) const SCENE_FILE: Limit = Limit::new(16 << 20, "bytes in a scene file");
pub(crate) const MESH_FILE: Limit = Limit::new(1 << 30, "bytes in a mesh file");
pub(crate) const VERTICES: Limit = Limit::new(MOST_VERTICES, "cloth vertices");
pub(crate) const TRIANGLES: Limit = Limit::new(2 * MOST_VERTICES, "cloth triangles");
pub(crate) const UVS: Limit = Limit::new(6 * MOST_VERTICES, "texture coordinates");
pub(crate) const FACE_CORNERS: Limit = Limit::new(4096, "corners in a face");
pub(crate) const LOOSE_CORNERS: Limit =
    Limit::new(6 * MOST_VERTICES, "corners of points and lines");
pub(crate) const PARTS: Limit = Limit::new(1 << 20, "named parts");
pub(crate) const NAME_STATEMENTS: Limit =
    Limit::new(4 * MOST_VERTICES, "`o`, `g` and `usemtl` lines");
pub(crate) const CLOTHS: Limit = Limit::new(65_536, "cloths");
pub(crate) const PARTICLE_SETS: Limit = Limit::new(1024, "particle sets");
pub(crate) const PARTICLES: Limit = Limit::new(1 << 28, "particles");
pub(crate) const COLLIDERS: Limit = Limit::new(4096, "colliders");
pub(crate) const COLLIDER_TRIANGLES: Limit = Limit::new(2 * MOST_VERTICES, "collider triangles");
pub(crate) const PINS: Limit = Limit::new(4096, "pins on a cloth");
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
