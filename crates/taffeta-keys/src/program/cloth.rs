//! A cloth, with its pins and its wearer.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta::{Cloth, Collider, ColliderId, Mesh, Wear, World};
use taffeta_pattern::Pattern;

use super::added::AddedCloth;
use super::geometry::{MeshKeys, SkinKeys};
use super::selection::{Colliders, Labels, PinOptions, RegionOptions};
use crate::error::{Error, Result, Under, refuse_given};
use crate::schema::{Need, each_required};
use crate::{ClothKeys, Garment, Measure, Packed, SelectedSide, Thread, Vector, scale_rest_shape};

/// A piece of fabric. Give `mesh`, `grid` or `pattern`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("oneOf" = each_required(&["mesh", "grid", "pattern"])), transform = Need("skin", "worn_by"))]
pub struct ClothOptions {
    /// Where it starts, and by default its shape at rest.
    mesh: Option<MeshKeys>,
    /// The text of a sewing pattern in GarmentCode's JSON. It is sewn around its wearer, or else
    /// around the world's colliders.
    pattern: Option<String>,
    /// Its shape at rest: x, y and z for each of its vertices, in m.
    rest_mesh: Option<Packed<Vector>>,
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    shared: ClothKeys<u32>,
    /// What holds it; nothing by default.
    pins: Option<Vec<PinOptions>>,
    /// Parts of it that differ from the rest. Where they overlap, the last one counts.
    regions: Option<Vec<RegionOptions>>,
    /// The character that wears it. The mesh is then in the world, around the character where its
    /// `pose` option puts it. Pins follow the character.
    worn_by: Option<u32>,
    /// Worn cloth's own weights. By default a vertex takes those of the nearest point of the body.
    skin: Option<SkinKeys>,
}

/// A pattern to sew around a mesh, without a world.
#[derive(Deserialize)]
pub struct Sewing {
    pattern: String,
    edge_length: Option<f32>,
    /// How many times as large the two will then be made.
    growth: f32,
    body: Option<MeshKeys>,
}

/// A cloth without its pins and regions.
struct Placed {
    cloth: Cloth,
    /// The positions that its rest shape is the size of.
    unplaced: Vec<Vector>,
    /// The pairs of vertices that are yet to be sewn.
    stitches: Vec<[u32; 2]>,
}

impl ClothOptions {
    pub fn add_to(&self, world: &mut World, colliders: Colliders) -> Result<(AddedCloth, Cloth)> {
        let wearer = self.worn_by.map(colliders).transpose()?;
        let Placed { mut cloth, unplaced, stitches } = self.placed_cloth(world, wearer)?;
        let labels = self.mesh.as_ref().map_or(Ok(Labels::default()), Labels::of).under("mesh")?;
        let worn = match wearer {
            Some(wearer) => Some((wearer, self.wear(&cloth.mesh, labels.colors.as_deref())?)),
            None => self.shared.wear.refuse_unworn().map(|()| None)?,
        };
        if let Some((wearer, wear)) = worn.as_ref().filter(|_| self.shared.wear.is_placed()) {
            let (keys, fitting) = (&self.shared.wear, world.fitting(*wearer, wear)?);
            keys.place(&mut cloth.mesh, &self.shared.placement, (&fitting, keys.at_joint), 1.0)?;
        }
        scale_rest_shape(&mut cloth, &unplaced);
        let measure = worn.as_ref().map(|(wearer, wear)| {
            || {
                cloth.mesh.validate()?;
                Ok(world.fitting(*wearer, wear)?.distances(&cloth.mesh.positions))
            }
        });
        let mut target = labels.target(&cloth.mesh.positions, &cloth.mesh.triangles);
        target.measure = measure.as_ref().map(|measure| measure as Measure);
        let pins = self.pins.as_deref().unwrap_or_default();
        let regions = self.regions.as_deref().unwrap_or_default();
        let within = Vec::from_iter(regions.iter().map(|it| &it.shared.selection));
        let pins = labels.pins(pins, &target, colliders)?;
        let within = labels.select_each(["region", "regions"], &within, &target)?;
        for (index, (keys, vertices)) in regions.iter().zip(within).enumerate() {
            cloth.regions.push(keys.shared.region(vertices).under(index).under("regions")?);
        }
        cloth.pins = pins;
        let id = match &worn {
            Some((wearer, wear)) => world.add_worn_cloth(&cloth, *wearer, wear)?,
            None => world.add_cloth(&cloth)?,
        };
        if !stitches.is_empty() {
            let seams = Thread::default().stitch(&SelectedSide::of_pairs(&stitches), [id; 2]);
            world.add_stitch(&seams).inspect_err(|_| _ = world.remove_cloth(id))?;
        }
        if self.shared.asleep == Some(true) {
            world.sleep(id)?;
        }
        Ok((AddedCloth { id, labels, worn: worn.map(|(wearer, wear)| (wearer, wear.fit)) }, cloth))
    }

    fn placed_cloth(&self, world: &World, wearer: Option<ColliderId>) -> Result<Placed> {
        let mut mesh = match (&self.mesh, self.shared.grid, &self.pattern) {
            (Some(mesh), None, None) => mesh.mesh().under("mesh")?,
            (None, Some(grid), None) => Mesh::grid(grid.size, grid.vertices).under("grid")?,
            (None, None, Some(text)) => return self.sewn(text, world, wearer),
            _ => return Err(Error::invalid("needs one shape: either `mesh`, `grid` or `pattern`")),
        };
        self.shared.refuse_sewing()?;
        if mesh.triangles.is_empty() {
            return Err(taffeta::Error::EmptyMesh.into());
        }
        let unplaced = mesh.positions.clone();
        self.shared.placement.placement()?.apply(&mut mesh.positions)?;
        let mut cloth = self.shared.cloth(mesh)?;
        cloth.rest_mesh = self.rest_mesh.as_ref().map(|positions| positions.0.clone());
        Ok(Placed { cloth, unplaced, stitches: Vec::new() })
    }

    fn sewn(&self, text: &str, world: &World, wearer: Option<ColliderId>) -> Result<Placed> {
        refuse_given(
            &[("rest_mesh", self.rest_mesh.is_some())],
            "this key is not for a `pattern`",
        )?;
        let (pattern, mut wear) = (Pattern::from_json(text).under("pattern")?, Wear::default());
        wear.fit = self.shared.wear.posed_fit();
        let around = match wearer {
            Some(wearer) => world.fitting(wearer, &wear)?.obstacles(),
            None => world.obstacles(),
        };
        let garment = self.shared.sew(pattern, &around, 1.0)?;
        let mut cloth = self.shared.cloth(garment.mesh)?;
        Pattern::rest_flat(&mut cloth);
        if self.shared.weightless_until.is_none() && !garment.stitches.is_empty() {
            cloth.weightless_until += world.time() as f32;
        }
        Ok(Placed { unplaced: cloth.mesh.positions.clone(), cloth, stitches: garment.stitches })
    }

    fn wear(&self, mesh: &Mesh, colors: Option<&[[f32; 4]]>) -> Result<Wear> {
        let keys = &self.shared.wear;
        let both = [("skin_joint", keys.skin_joint.is_some() && self.skin.is_some())];
        refuse_given(&both, "give either `skin` or `skin_joint`")?;
        let mut wear = keys.wear(Garment {
            vertices: mesh.positions.len(),
            colors,
            has_pins: self.pins.iter().flatten().any(|pin| !pin.shared.is_attachment()),
            skin: self.skin.as_ref().map(SkinKeys::skin).transpose().under("skin")?,
            skin_joint: keys.skin_joint,
        })?;
        wear.fit = self.shared.wear.posed_fit();
        Ok(wear)
    }
}

impl Sewing {
    pub fn mesh(&self) -> Result<Mesh> {
        let body = self.body.as_ref().map(MeshKeys::mesh).transpose()?.map(Collider::mesh);
        let edge_length = self.edge_length.unwrap_or(Pattern::DEFAULT_EDGE_LENGTH) / self.growth;
        let sewn =
            Pattern::from_json(&self.pattern).and_then(|it| it.sew(edge_length, body.as_slice()));
        Ok(sewn.under("pattern")?.mesh)
    }
}
