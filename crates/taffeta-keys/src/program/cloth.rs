//! A cloth, with its pins and its wearer.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta::interop::at_most;
use taffeta::{Cloth, ClothId, Collider, ColliderId, Fit, Mesh, Pin, Wear, World};
use taffeta_pattern::Pattern;

use super::geometry::{MeshKeys, SkinKeys};
use crate::error::{Cause, Error, Result, Under, refuse_given};
use crate::schema::{Need, each_required};
use crate::{
    ClothKeys, Garment, Measure, Packed, PinKeys, RegionKeys, SELECTORS, SelectionKeys, Target,
    Vector, scale_rest_shape,
};

/// Of all pins together, which may overlap, and of all regions.
const MOST_SELECTED: u64 = 1 << 26;

/// A piece of fabric. Give `mesh`, `grid` or `pattern`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("oneOf" = each_required(&["mesh", "grid", "pattern"])), transform = Need(&["skin"], "worn_by"))]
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
    pub worn_by: Option<u32>,
    /// Worn cloth's own weights. By default a vertex takes those of the nearest point of the body.
    skin: Option<SkinKeys>,
}

/// Some vertices of a cloth that are held. With several selectors, those that all of them select.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("anyOf" = each_required(&SELECTORS)))]
struct PinOptions {
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    shared: PinKeys<u32>,
}

/// Some vertices of a cloth that differ from the rest. They are selected as a pin's are.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("anyOf" = each_required(&SELECTORS)))]
struct RegionOptions {
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    shared: RegionKeys<u32>,
}

/// Pins to select on a mesh, without a world.
#[derive(Deserialize)]
pub struct Selections {
    mesh: MeshKeys,
    pins: Vec<PinOptions>,
    /// What errors call each.
    kind: String,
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

impl ClothOptions {
    /// `wearer` is the character that `worn_by` stands for.
    pub fn add_to(
        &self,
        world: &mut World,
        wearer: Option<ColliderId>,
    ) -> Result<(ClothId, Cloth)> {
        let (mut cloth, unplaced) = self.placed_cloth(world, wearer)?;
        let colors = self.mesh.as_ref().map_or(Ok(None), MeshKeys::colors).under("mesh")?;
        let worn = match wearer {
            Some(wearer) => Some((wearer, self.wear(&cloth.mesh, colors.as_deref())?)),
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
        let mut target = Target::new(&cloth.mesh.positions, &cloth.mesh.triangles);
        target.colors = colors.as_deref();
        target.measure = measure.as_ref().map(|measure| measure as Measure);
        let pins = self.pins.as_deref().unwrap_or_default();
        let selected =
            select("pin", pins.iter().map(|it| &it.shared.selection), &target, self.mesh.as_ref())?;
        let regions = self.regions.iter().flatten().map(|region| &region.shared);
        let within =
            select("region", regions.clone().map(|it| &it.selection), &target, self.mesh.as_ref())?;
        for (index, (keys, vertices)) in regions.zip(within).enumerate() {
            cloth.regions.push(keys.region(vertices).under(index).under("regions")?);
        }
        cloth.pins = pins.iter().zip(selected).map(|(pin, vertices)| pin.pin(vertices)).collect();
        let id = match worn {
            Some((wearer, wear)) => world.add_worn_cloth(&cloth, wearer, &wear)?,
            None => world.add_cloth(&cloth)?,
        };
        Ok((id, cloth))
    }

    /// Without pins or regions. With it come the positions that its rest shape is the size of.
    fn placed_cloth(
        &self,
        world: &World,
        wearer: Option<ColliderId>,
    ) -> Result<(Cloth, Vec<Vector>)> {
        let mut mesh = match (&self.mesh, self.shared.grid, &self.pattern) {
            (Some(mesh), None, None) => mesh.mesh().under("mesh")?,
            (None, Some(grid), None) => Mesh::grid(grid.size, grid.vertices).under("grid")?,
            (None, None, Some(text)) => {
                let cloth = self.sewn(text, world, wearer)?;
                let positions = cloth.mesh.positions.clone();
                return Ok((cloth, positions));
            }
            _ => return Err(Error::invalid("needs one shape: either `mesh`, `grid` or `pattern`")),
        };
        if mesh.triangles.is_empty() {
            return Err(taffeta::Error::EmptyMesh.into());
        }
        let unplaced = mesh.positions.clone();
        self.shared.placement.placement()?.apply(&mut mesh.positions)?;
        let mut cloth = self.shared.cloth(mesh)?;
        cloth.rest_mesh = self.rest_mesh.as_ref().map(|positions| positions.0.clone());
        Ok((cloth, unplaced))
    }

    fn sewn(&self, text: &str, world: &World, wearer: Option<ColliderId>) -> Result<Cloth> {
        refuse_given(
            &[("rest_mesh", self.rest_mesh.is_some())],
            "this key is not for a `pattern`",
        )?;
        let (pattern, mut wear) = (Pattern::from_json(text).under("pattern")?, Wear::default());
        wear.fit = self.fit();
        let around = match wearer {
            Some(wearer) => world.fitting(wearer, &wear)?.obstacles(),
            None => world.obstacles(),
        };
        let mut cloth = self.shared.cloth(self.shared.sew(pattern, &around, 1.0)?.mesh)?;
        Pattern::rest_flat(&mut cloth);
        Ok(cloth)
    }

    /// A program's characters have no clip to start with.
    fn fit(&self) -> Fit {
        Some(self.shared.wear.fit()).filter(|&fit| fit != Fit::Start).unwrap_or(Fit::Posed)
    }

    fn wear(&self, mesh: &Mesh, colors: Option<&[[f32; 4]]>) -> Result<Wear> {
        let keys = &self.shared.wear;
        let both = [("skin_joint", keys.skin_joint.is_some() && self.skin.is_some())];
        refuse_given(&both, "give either `skin` or `skin_joint`")?;
        let mut wear = keys.wear(Garment {
            vertices: mesh.positions.len(),
            colors,
            has_pins: self.pins.as_ref().is_some_and(|pins| !pins.is_empty()),
            skin: self.skin.as_ref().map(SkinKeys::skin).transpose().under("skin")?,
            skin_joint: keys.skin_joint,
        })?;
        wear.fit = self.fit();
        Ok(wear)
    }
}

impl PinOptions {
    fn pin(&self, selected: Vec<u32>) -> Pin {
        let pin = match self.shared.selection {
            // Programs move pins by their places in `pinned`. The engine's own `top` also counts
            // spare vertices that are welded to used ones, so it keeps those places as released.
            SelectionKeys {
                top: Some(depth),
                inside: None,
                near_body: None,
                color: None,
                material: None,
                vertices: None,
            } => Pin::top(depth),
            _ => Pin::vertices(selected),
        };
        self.shared.joint.into_iter().fold(pin, Pin::with_joint)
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

impl Selections {
    /// Of each pin.
    pub fn vertices(&self) -> Result<Vec<Vec<u32>>> {
        let (mesh, colors) = (self.mesh.mesh().under("mesh")?, self.mesh.colors().under("mesh")?);
        let mut target = Target::new(&mesh.positions, &mesh.triangles);
        target.colors = colors.as_deref();
        select(
            &self.kind,
            self.pins.iter().map(|it| &it.shared.selection),
            &target,
            Some(&self.mesh),
        )
    }
}

/// The vertices of each of a list of this `kind`: pins or regions.
fn select<'a>(
    kind: &str,
    list: impl Iterator<Item = &'a SelectionKeys<u32>>,
    target: &Target,
    mesh: Option<&MeshKeys>,
) -> Result<Vec<Vec<u32>>> {
    let of_material = |material| match mesh.and_then(|mesh| mesh.vertices_of(material)) {
        None => Err(Error::invalid("the mesh has no `materials`")),
        Some(none) if none.is_empty() => {
            Err(Cause::EmptyPin(format!("no triangle has material {material}")).into())
        }
        Some(vertices) => Ok(vertices),
    };
    let mut selected = 0;
    let mut one = |index: usize, keys: &SelectionKeys<u32>| {
        if keys.near_body.is_some() && target.measure.is_none() {
            return Err(Cause::EmptyPin("no character wears the cloth".into())).under("near_body");
        }
        let named = keys.material.map(of_material).transpose().under("material")?;
        let no_selector = || Error::invalid(format!("needs one of `{}`", SELECTORS.join("`, `")));
        let vertices =
            target.select((kind, index), keys, Vec::from_iter(named))?.ok_or_else(no_selector)?;
        selected += vertices.len() as u64;
        at_most(&format!("the vertices of all {kind}s"), selected, MOST_SELECTED)?;
        Ok(vertices)
    };
    let each = list.enumerate().map(|(index, keys)| one(index, keys).under(index));
    each.collect::<Result<_>>().under(format_args!("{kind}s"))
}
