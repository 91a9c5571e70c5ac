//! What a model file holds.

use std::collections::HashSet;
use std::fmt::{self, Display, Formatter};

use anyhow::Result;
use serde::Serialize;
use taffeta_render::Appearance;
use taffeta_scene::{Model, Part};

use super::hints;
use super::layout::{section, table};
use super::mesh::MeshFacts;
use super::rig::RigFacts;

/// An OBJ may put each face into any number of groups. Past this, their vertices are not counted.
const MOST_PARTS_OF_A_TRIANGLE: usize = 16;

#[derive(Serialize)]
pub struct ModelFacts {
    #[serde(flatten)]
    mesh: MeshFacts,
    has_colors: bool,
    named_parts: Vec<PartFacts>,
    materials: Vec<MaterialFacts>,
    #[serde(flatten)]
    rig: RigFacts,
    files: Vec<String>,
    warnings: Vec<String>,
    hints: Vec<String>,
}

#[derive(Serialize)]
struct PartFacts {
    name: String,
    /// Those that its triangles use.
    vertices: Option<usize>,
    triangles: usize,
}

#[derive(Serialize)]
struct MaterialFacts {
    name: String,
    triangles: usize,
    color: Option<[f32; 3]>,
    /// Its width and height, in pixels.
    texture: Option<[u32; 2]>,
}

impl ModelFacts {
    pub fn of(model: &Model) -> Result<Self> {
        let mesh = MeshFacts::of(model.mesh())?;
        Ok(Self {
            hints: hints::of_box(mesh.min, mesh.max),
            mesh,
            has_colors: model.colors().is_some(),
            named_parts: parts(model),
            materials: materials(&model.appearance().unwrap_or_default()),
            rig: RigFacts::new(model.joint_places(), model.clips(), " m"),
            files: model.files().iter().map(|file| file.display().to_string()).collect(),
            warnings: model.warnings().to_vec(),
        })
    }
}

fn parts(model: &Model) -> Vec<PartFacts> {
    let triangles = &model.mesh().triangles;
    let listed: usize = model.parts().iter().map(Part::triangle_count).sum();
    let is_countable = listed <= MOST_PARTS_OF_A_TRIANGLE * triangles.len();
    let vertices =
        |part: &Part| part.triangles().flat_map(|at| triangles[at]).collect::<HashSet<_>>().len();
    let facts = |part: &Part| PartFacts {
        name: part.name().into(),
        vertices: is_countable.then(|| vertices(part)),
        triangles: part.triangle_count(),
    };
    model.parts().iter().map(facts).collect()
}

fn materials(appearance: &Appearance) -> Vec<MaterialFacts> {
    let mut counts = vec![0; appearance.materials.len()];
    appearance.triangle_materials.iter().for_each(|&material| counts[material as usize] += 1);
    let named =
        appearance.materials.iter().zip(counts).filter(|(material, _)| !material.name.is_empty());
    let facts = named.map(|(material, triangles)| MaterialFacts {
        name: material.name.clone(),
        triangles,
        color: material.color,
        texture: material.texture.as_ref().map(|texture| texture.size()),
    });
    facts.collect()
}

impl Display for ModelFacts {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.mesh.fmt(f)?;
        writeln!(f, "vertex colours  {}", if self.has_colors { "yes" } else { "no" })?;
        let parts = self.named_parts.iter().map(|part| {
            let vertices = part.vertices.map(|count| format!("{count} vertices, "));
            (&part.name, format!("{}{} triangles", vertices.unwrap_or_default(), part.triangles))
        });
        table(f, "named parts", parts)?;
        table(f, "materials", self.materials.iter().map(|one| (&one.name, one.to_string())))?;
        self.rig.fmt(f)?;
        section(f, "warnings", &self.warnings)?;
        section(f, "hints", &self.hints)
    }
}

impl Display for MaterialFacts {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{} triangles", self.triangles)?;
        if let Some(color) = self.color {
            write!(f, ", colour {color:.2?}")?;
        }
        self.texture
            .iter()
            .try_for_each(|[width, height]| write!(f, ", texture {width} × {height}"))
    }
}
