//! What an OBJ, glTF or GLB file holds.

use std::collections::HashSet;
use std::fmt::{self, Display, Formatter};

use anyhow::Result;
use serde::Serialize;
use taffeta_render::Appearance;
use taffeta_scene::{Model, Part};

use super::{MeshFacts, hints};

const LINE_WIDTH: usize = 100;
const LABEL_WIDTH: usize = 16;
/// An OBJ may put each face into any number of groups. Past this, their vertices are not counted.
const MOST_PARTS_OF_A_TRIANGLE: usize = 16;

#[derive(Serialize)]
pub struct ModelFacts {
    #[serde(flatten)]
    mesh: MeshFacts,
    has_colors: bool,
    named_parts: Vec<PartFacts>,
    materials: Vec<MaterialFacts>,
    joints: Vec<String>,
    clips: Vec<ClipFacts>,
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

#[derive(Serialize)]
struct ClipFacts {
    name: String,
    seconds: f32,
}

impl ModelFacts {
    pub fn of(model: &Model) -> Result<Self> {
        let mesh = MeshFacts::of(model.mesh())?;
        let clips = model
            .clips()
            .iter()
            .map(|clip| ClipFacts { name: clip.name.clone(), seconds: clip.duration() });
        Ok(Self {
            hints: hints::of_box(mesh.min, mesh.max),
            mesh,
            has_colors: model.colors().is_some(),
            named_parts: parts(model),
            materials: materials(&model.appearance().unwrap_or_default()),
            joints: model.joints().map(Into::into).collect(),
            clips: clips.collect(),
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
        section(f, "joints", &wrapped(&self.joints))?;
        table(
            f,
            "clips",
            self.clips.iter().map(|clip| (&clip.name, format!("{:.2} s", clip.seconds))),
        )?;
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

fn table<'a>(
    f: &mut Formatter,
    label: &str,
    rows: impl Iterator<Item = (&'a String, String)> + Clone,
) -> fmt::Result {
    let longest = rows.clone().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let width = longest.min(LINE_WIDTH / 2);
    section(f, label, &Vec::from_iter(rows.map(|(name, facts)| format!("{name:width$}  {facts}"))))
}

fn wrapped(names: &[String]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for name in names {
        match lines.last_mut() {
            Some(line) if line.len() + name.len() < LINE_WIDTH - LABEL_WIDTH => {
                line.extend([", ", name])
            }
            _ => lines.push(name.clone()),
        }
    }
    lines
}

/// The lines hold a file's text, which must not steer the terminal.
fn section(f: &mut Formatter, label: &str, lines: &[String]) -> fmt::Result {
    for (number, line) in lines.iter().enumerate() {
        let (gap, label) = if number == 0 { ("\n", label) } else { ("", "") };
        writeln!(f, "{gap}{label:LABEL_WIDTH$}{}", line.replace(char::is_control, "?"))?;
    }
    Ok(())
}
