//! What contact is given: each thing's collision mesh and material, and the colliders' motion.

pub(super) mod assemble;
pub(super) mod collision_mesh;
mod material;
pub(super) mod obstacles;
pub(super) mod prepared;

pub(crate) use collision_mesh::{CollisionMesh, MeshSource};
pub(crate) use material::ContactMaterial;
