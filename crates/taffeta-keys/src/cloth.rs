//! A cloth, but for its mesh and its pins.

use glam::{DVec3, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use taffeta::{Cloth, Mesh, RestShape, Stiffness};

use crate::error::{Result, Under, refuse_given};
use crate::{FabricChoice, PlacementKeys, Vector, WearKeys, assign, fabric};

/// Stitches shut a gap of 0.6 m in this long.
const SEWING_SECONDS: f32 = 1.0;

// `Name` is what a joint goes by: a name in a file, or a place in a program's list.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ClothKeys<Name> {
    /// A level rectangle around the origin. Its vertices count row by row, and rows follow one
    /// another along +z.
    pub grid: Option<GridKeys>,
    #[serde(rename = "+placement")]
    #[schemars(flatten)]
    pub placement: PlacementKeys,
    #[serde(rename = "+wear")]
    #[schemars(flatten)]
    pub wear: WearKeys<Name>,
    /// Simulates a finer or coarser mesh with edges about this long, in m, which moves the given one.
    /// A `pattern` is meshed at this length; 0.01 by default.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub edge_length: Option<f32>,
    /// A preset's name, or a table; "cotton" by default.
    pub fabric: Option<FabricChoice>,
    /// From 0.1 to 16. Substeps grow in proportion, so more takes longer and stretches less; 1 by default.
    #[schemars(range(min = 0.1, max = 16))]
    pub quality: Option<f32>,
    /// How much of its fabric's stiffness it gets: "auto" (the default), enough for its loads, or
    /// "real", all of it at whatever cost.
    pub stiffness: Option<StiffnessName>,
    /// The warp's direction, for a mesh without UVs; [0, 1, 0] by default.
    pub warp: Option<Vector>,
    /// What bending returns to: "mesh" (the default), the curvature of its mesh or its `rest_mesh`,
    /// or "flat".
    pub rest_shape: Option<RestShapeName>,
    /// Makes the mesh's UVs its shape at rest, with this many metres in a unit of them.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub rest_uvs: Option<f32>,
    /// What its lengths at rest are multiplied by, from 0.25 to 4; 1 by default.
    #[schemars(range(min = 0.25, max = 4))]
    pub rest_scale: Option<f32>,
    /// Whether a `pattern` starts sewn; true by default. With false its panels start where it puts them,
    /// and stitches draw them shut during the run.
    pub sewn: Option<bool>,
    /// The time before which gravity does not pull on it, in s, so that it stays at its height while
    /// stitches draw it shut. By default 0, but a pattern that is not `sewn` gets a second.
    #[schemars(range(min = 0))]
    pub weightless_until: Option<f32>,
    /// In Pa over the air outside, toward the triangles' front; 0 by default.
    pub pressure: Option<f32>,
    /// Whether its mesh, which must then be closed, holds the air that it starts with, and so resists
    /// being squashed; false by default. `pressure` is then that of the start.
    pub trapped_gas: Option<bool>,
    /// The strain along its threads past which it tears, such as 0.3 for 30%. By default it never does.
    #[schemars(range(min = 0.01, max = 10))]
    pub tear_strain: Option<f32>,
    /// The rate at which all velocity decays, in 1/s; 0 by default. It slows a fall too.
    #[schemars(range(min = 0))]
    pub damping: Option<f32>,
    /// How far apart contact keeps two layers, in m; by default fitted to the mesh's edges.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub thickness: Option<f32>,
    /// Coulomb's coefficient; 0.4 by default. Two surfaces meet with their geometric mean.
    #[schemars(range(min = 0, max = 100))]
    pub friction: Option<f32>,
    /// Whether it meets itself; true by default. Two cloths meet unless both have this off.
    pub self_collision: Option<bool>,
    /// Whether it starts asleep, with all that is sewn to it; false by default. It then keeps its shape, meets
    /// nothing and takes almost no time, until a program wakes it.
    pub asleep: Option<bool>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GridKeys {
    /// Along x and z, in m.
    pub size: [f32; 2],
    /// Along x and z.
    #[schemars(inner(range(min = 2)))]
    pub vertices: [u32; 2],
}

impl Default for GridKeys {
    fn default() -> Self {
        Self { size: [1.0, 1.0], vertices: [64, 64] }
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RestShapeName {
    Mesh,
    Flat,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StiffnessName {
    Auto,
    Real,
}

impl From<RestShapeName> for RestShape {
    fn from(name: RestShapeName) -> Self {
        match name {
            RestShapeName::Mesh => Self::Mesh,
            RestShapeName::Flat => Self::Flat,
        }
    }
}

impl From<StiffnessName> for Stiffness {
    fn from(name: StiffnessName) -> Self {
        match name {
            StiffnessName::Auto => Self::Auto,
            StiffnessName::Real => Self::Real,
        }
    }
}

impl<Name> ClothKeys<Name> {
    /// A cloth of a mesh that is placed already. It has no pins yet.
    pub fn cloth(&self, mesh: Mesh) -> Result<Cloth> {
        let mut cloth = Cloth::new(mesh);
        assign(&mut cloth.fabric, self.fabric.as_ref().map(fabric).transpose().under("fabric")?);
        cloth.edge_length = self.edge_length;
        assign(&mut cloth.damping, self.damping);
        cloth.thickness = self.thickness;
        assign(&mut cloth.friction, self.friction);
        assign(&mut cloth.self_collision, self.self_collision);
        assign(&mut cloth.quality, self.quality);
        assign(&mut cloth.stiffness, self.stiffness.map(Stiffness::from));
        assign(&mut cloth.warp, self.warp);
        assign(&mut cloth.rest_shape, self.rest_shape.map(RestShape::from));
        cloth.rest_uvs = self.rest_uvs;
        assign(&mut cloth.rest_scale, self.rest_scale);
        let sewing = (self.sewn == Some(false)).then_some(SEWING_SECONDS);
        assign(&mut cloth.weightless_until, self.weightless_until.or(sewing));
        assign(&mut cloth.pressure, self.pressure);
        assign(&mut cloth.trapped_gas, self.trapped_gas);
        cloth.tear_strain = self.tear_strain;
        Ok(cloth)
    }

    /// For a cloth that has no pattern.
    pub fn refuse_sewing(&self) -> Result<()> {
        refuse_given(&[("sewn", self.sewn.is_some())], "this key is for a `pattern`")
    }
}

/// Scales a cloth's rest shape by as much as placing it has scaled its mesh from these positions.
pub fn scale_rest_shape(cloth: &mut Cloth, unplaced: &[[f32; 3]]) {
    if cloth.rest_mesh.is_none() && cloth.rest_uvs.is_none() {
        return;
    }
    let spread = |points: &[[f32; 3]]| {
        let points = || points.iter().map(|&at| Vec3::from(at).as_dvec3());
        let centre = points().sum::<DVec3>() / points().len() as f64;
        points().map(|at| at.distance(centre)).sum::<f64>()
    };
    let growth = (spread(&cloth.mesh.positions) / spread(unplaced)) as f32;
    // Turning and moving alone leave only their rounding.
    if (growth - 1.0).abs() > 1e-5 {
        cloth.rest_uvs.iter_mut().for_each(|metres| *metres *= growth);
        cloth.rest_mesh.iter_mut().flatten().flatten().for_each(|coordinate| *coordinate *= growth);
    }
}
