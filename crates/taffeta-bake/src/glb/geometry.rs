//! A subject as glTF's vertices, which have one UV and one normal each.

use std::collections::HashMap;

use anyhow::Result;
use glam::Vec3;
use serde_json::json;
use taffeta::{Frame, World};
use taffeta_render::interop::{corner_normals, to_linear};

use super::document::{Document, Primitive, Target};
use super::skeleton::influences;
use crate::subjects::{Source, Subject, smooth_normals};

const POINTS: u32 = 0;
const LINES: u32 = 1;
const TRIANGLES: u32 = 4;

/// The subject's own vertices come first, in their order. Those that seams add follow.
pub struct Geometry<'a> {
    pub subject: &'a Subject,
    /// For each vertex, the subject's that it stands for.
    sources: Vec<u32>,
    triangles: Vec<[u32; 3]>,
    uvs: Vec<[f32; 2]>,
    /// The shape that morph targets differ from.
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
}

impl<'a> Geometry<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        let mesh = &subject.mesh;
        let is_rigid = matches!(subject.source, Source::Rigid(_));
        let creased = is_rigid.then(|| corner_normals(&mesh.positions, &mesh.triangles));
        let count = mesh.positions.len();
        let mut sources: Vec<u32> = (0..count as u32).collect();
        let (mut uvs, mut normals) = (vec![[0.0; 2]; count], vec![[0.0; 3]; count]);
        let (mut is_used, mut numbers) = (vec![false; count], HashMap::new());
        let mut triangles = mesh.triangles.clone();
        for (index, vertex) in triangles.as_flattened_mut().iter_mut().enumerate() {
            let [u, v] = mesh.uvs.as_ref().map_or([0.0; 2], |uvs| uvs.as_flattened()[index]);
            let normal = creased.as_ref().map_or([0.0; 3], |all| all.as_flattened()[index]);
            let (source, uv) = (*vertex, [u, 1.0 - v]);
            let key = (source, uv.map(f32::to_bits), normal.map(f32::to_bits));
            *vertex = *numbers.entry(key).or_insert_with(|| {
                if !std::mem::replace(&mut is_used[source as usize], true) {
                    (uvs[source as usize], normals[source as usize]) = (uv, normal);
                    return source;
                }
                sources.push(source);
                uvs.push(uv);
                normals.push(normal);
                sources.len() as u32 - 1
            });
        }
        Self { subject, sources, triangles, uvs, positions: Vec::new(), normals }
    }

    pub fn morphs(&self) -> bool {
        !matches!(self.subject.source, Source::Rigid(_) | Source::Character(..))
    }

    /// At most what its primitives take, and what each target does, in bytes.
    pub fn bytes(&self) -> [u64; 2] {
        let (vertices, triangles) = (self.sources.len() as u64, self.triangles.len() as u64);
        [100 * vertices + 12 * triangles, vertices * if triangles > 0 { 24 } else { 12 }]
    }

    /// A primitive for each material, as in the first frame or as a skin binds it. All have every
    /// vertex.
    pub fn primitives(
        &mut self,
        first: &Frame,
        world: &World,
        document: &mut Document,
    ) -> Result<Vec<Primitive>> {
        let subject = self.subject;
        let (mesh, source) = (&subject.mesh, &subject.source);
        let (positions, normals) = match source {
            Source::Character(..) => (
                mesh.positions[..].into(),
                Some(smooth_normals(&mesh.positions, &mesh.triangles).into()),
            ),
            _ => (subject.positions(first, world)?, subject.normals(first, world)?),
        };
        self.positions = self.spread(&positions).collect();
        let mut attributes = json!({ "POSITION": document.vectors(&self.positions, true)? });
        if self.triangles.is_empty() {
            let (material, targets) = (subject.materials[0], Vec::new());
            let indices = match source {
                Source::Rope(_, rope) => Some(document.indices(&Vec::from_iter(rope.segments()))?),
                _ => None,
            };
            return Ok(vec![Primitive {
                attributes,
                mode: if indices.is_some() { LINES } else { POINTS },
                material,
                indices,
                targets,
            }]);
        }
        if let Some(normals) = normals {
            self.normals = self.spread(&normals).collect();
        }
        for normal in &mut self.normals {
            *normal = Vec3::from(*normal).normalize_or(Vec3::Y).into();
        }
        attributes["NORMAL"] = json!(document.vectors(&self.normals, false)?);
        if mesh.uvs.is_some() {
            attributes["TEXCOORD_0"] = json!(document.attribute(&self.uvs)?);
        }
        if let Some(colors) = &subject.vertex_colors {
            let colors: Vec<_> = self.spread(colors).map(to_linear).collect();
            attributes["COLOR_0"] = json!(document.attribute(&colors)?);
        }
        if let Source::Character(_, character) = source {
            let all = Vec::from_iter(self.spread(&character.skin.weights).map(influences));
            let has_eight = all.iter().any(|[_, (_, more)]| *more != [0.0; 4]);
            for set in 0..=usize::from(has_eight) {
                let (joints, weights): (Vec<_>, Vec<_>) = all.iter().map(|own| own[set]).unzip();
                attributes[format!("JOINTS_{set}")] = json!(document.joints(&joints)?);
                attributes[format!("WEIGHTS_{set}")] = json!(document.attribute(&weights)?);
            }
        }
        let primitive = |(material, numbers): (usize, Vec<usize>)| {
            let triangles: Vec<_> = numbers.iter().map(|&at| self.triangles[at]).collect();
            let (attributes, indices) = (attributes.clone(), Some(document.indices(&triangles)?));
            Ok(Primitive { attributes, mode: TRIANGLES, material, indices, targets: Vec::new() })
        };
        subject.triangles_by_material().into_iter().map(primitive).collect()
    }

    /// The morph target that gives it a frame's shape.
    pub fn target(&self, frame: &Frame, world: &World, document: &mut Document) -> Result<Target> {
        let mut change = |now: &[[f32; 3]], base: &[[f32; 3]], with_bounds| {
            let pairs = self.spread(now).zip(base);
            let changes = pairs.map(|([x, y, z], from)| [x - from[0], y - from[1], z - from[2]]);
            document.vectors(&changes.collect::<Vec<_>>(), with_bounds)
        };
        let position = change(&self.subject.positions(frame, world)?, &self.positions, true)?;
        let normal =
            self.subject.normals(frame, world)?.map(|now| change(&now, &self.normals, false));
        Ok(Target { position, normal: normal.transpose()? })
    }

    fn spread<T: Copy>(&self, values: &[T]) -> impl Iterator<Item = T> {
        self.sources.iter().map(|&source| values[source as usize])
    }
}
