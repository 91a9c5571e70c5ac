//! The data that cloth, colliders and characters share.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta::{Bind, Mesh, Pose, Skin, Weights};

use crate::error::{Error, Result};
use crate::{Packed, Vector, assign};

/// A triangle mesh. Vertices at the same position are welded inside the solver, and everything that
/// comes back keeps the number and order of `positions`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MeshKeys {
    /// x, y and z of each vertex, in m.
    positions: Packed<Vector>,
    /// Three indices of vertices for each triangle.
    triangles: Packed<[u32; 3]>,
    /// u and v of each vertex. A cloth's warp runs along u.
    uvs: Option<Packed<[f32; 2]>>,
    /// Red, green, blue and perhaps alpha of each vertex, from 0 to 1, as displayed. A pin's `color`
    /// and a `painted` distance read them.
    colors: Option<Packed<f32>>,
    /// A number for each triangle, which a pin's `material` names.
    materials: Option<Packed<u32>>,
}

/// Where something is, and how it is turned. What is left out stays as it was.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PoseKeys {
    /// Of a solid's middle, a plane's point, or a mesh's or a character's origin, in m.
    position: Option<Vector>,
    /// A quaternion: x, y, z, w. Unturned, a plane faces +y, and capsules and cylinders lie along y.
    rotation: Option<[f32; 4]>,
}

/// Ties a mesh to a character's joints. A vertex goes to the sum, over its weights, of
/// share × joint's matrix × bind's inverse × its position.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SkinKeys {
    /// A joint may have several, for parts that were modelled in different frames.
    binds: Vec<BindKeys>,
    /// What each vertex follows.
    weights: WeightKeys,
}

/// A joint, as some vertices are bound to it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct BindKeys {
    /// Its place among the character's joints.
    joint: u32,
    /// The inverse bind matrix, from the mesh's frame to the joint's: 16 numbers, column by column.
    inverse: [f32; 16],
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WeightKeys {
    /// Four places among `binds` for each vertex.
    binds: Packed<[u32; 4]>,
    /// Four shares for each vertex, zero or more. They count relative to their sum.
    shares: Packed<[f32; 4]>,
    /// Four more places for each vertex, where some follow up to eight binds.
    more_binds: Option<Packed<[u32; 4]>>,
    /// Their shares.
    more_shares: Option<Packed<[f32; 4]>>,
}

pub(super) fn require_length(key: &str, found: usize, wanted: usize, rule: &str) -> Result<()> {
    if found == wanted {
        return Ok(());
    }
    Err(Error::mismatch(format!("{wanted} numbers, {rule}"), format!("a list of {found}"))
        .under(key))
}

impl MeshKeys {
    pub fn mesh(&self) -> Result<Mesh> {
        let mut mesh = Mesh::new(self.positions.0.clone(), self.triangles.0.clone());
        mesh.validate()?;
        if let Some(Packed(uvs)) = &self.uvs {
            require_length("uvs", 2 * uvs.len(), 2 * mesh.positions.len(), "two for each vertex")?;
            let corners = mesh.triangles.iter().map(|corners| corners.map(|at| uvs[at as usize]));
            mesh.uvs = Some(corners.collect());
        }
        if let Some(Packed(materials)) = &self.materials {
            let triangles = mesh.triangles.len();
            require_length("materials", materials.len(), triangles, "one for each triangle")?;
        }
        Ok(mesh)
    }

    pub(super) fn materials(&self) -> Option<Vec<u32>> {
        self.materials.as_ref().map(|materials| materials.0.clone())
    }

    pub(super) fn colors(&self) -> Result<Option<Vec<[f32; 4]>>> {
        let Some(Packed(channels)) = &self.colors else { return Ok(None) };
        let vertices = self.positions.0.len();
        if let Some(at) = channels.iter().position(|value| !(0.0..=1.0).contains(value)) {
            return Err(Error::mismatch("from 0 to 1", channels[at]).under(at).under("colors"));
        }
        if channels.len() == 3 * vertices {
            return Ok(Some(
                channels.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 1.0]).collect(),
            ));
        }
        require_length("colors", channels.len(), 4 * vertices, "four for each vertex, or three")?;
        Ok(Some(channels.as_chunks().0.into()))
    }
}

impl PoseKeys {
    /// An earlier pose, with the parts that are given changed.
    pub fn changing(&self, mut pose: Pose) -> Pose {
        assign(&mut pose.position, self.position);
        assign(&mut pose.rotation, self.rotation);
        pose
    }
}

impl SkinKeys {
    pub(super) fn skin(&self) -> Result<Skin> {
        let binds = self.binds.iter().map(|it| Bind::new(it.joint, bytemuck::cast(it.inverse)));
        Ok(Skin::new(
            binds.collect(),
            self.weights.weights().map_err(|error| error.under("weights"))?,
        ))
    }
}

impl WeightKeys {
    fn weights(&self) -> Result<Vec<Weights>> {
        let Self { binds: Packed(places), shares: Packed(shares), more_binds, more_shares } = self;
        let each =
            |name, rows| require_length(name, 4 * rows, 4 * places.len(), "one for each of binds");
        each("shares", shares.len())?;
        let four = |(&binds, &shares)| Weights::new(binds, shares);
        let mut all = Vec::from_iter(places.iter().zip(shares).map(four));
        if more_binds.is_some() || more_shares.is_some() {
            let places = more_binds.as_ref().map_or(&[][..], |it| &it.0);
            let shares = more_shares.as_ref().map_or(&[][..], |it| &it.0);
            each("more_binds", places.len())?;
            each("more_shares", shares.len())?;
            for (own, (&places, &shares)) in all.iter_mut().zip(places.iter().zip(shares)) {
                (own.more_binds, own.more_shares) = (places, shares);
            }
        }
        Ok(all)
    }
}
