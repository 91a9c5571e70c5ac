//! A cloth's mesh, with all that is given for each of its vertices and triangles.

use glam::{Vec2, Vec3, Vec4};
use taffeta::{Mesh, Refined, Skin, VertexOrigin, Weights};
use taffeta_render::{Appearance, Cut};

use crate::Model;
use crate::error::Result;

pub(super) struct Piece {
    pub mesh: Mesh,
    /// Where it came from, which knows its groups and materials. A grid has none.
    pub model: Option<Model>,
    pub skin: Option<Skin>,
    pub appearance: Option<Appearance>,
    pub colors: Option<Vec<[f32; 4]>>,
    /// Of the vertices that refining added after the given ones.
    pub added: Vec<VertexOrigin>,
    pub rest_mesh: Option<Vec<[f32; 3]>>,
}

impl Piece {
    pub fn plain(mesh: Mesh) -> Self {
        Self {
            mesh,
            model: None,
            skin: None,
            appearance: None,
            colors: None,
            added: Vec::new(),
            rest_mesh: None,
        }
    }

    pub fn of(model: Model) -> Self {
        let plain = Self::plain(model.mesh().clone());
        let (appearance, colors) = (model.appearance(), model.colors().map(Vec::from));
        Self { appearance, colors, model: Some(model), ..plain }
    }

    /// Empty unless it still has its file's polygons.
    pub fn cuts(&self) -> &[Cut] {
        let cuts = self.model.as_ref().map_or(&[][..], Model::cuts);
        if self.added.is_empty() { cuts } else { &[] }
    }

    /// Adds vertices on a smooth surface through the given ones, until edges are about this long.
    pub fn refine(&mut self, edge_length: f32) -> Result<()> {
        let refined = self.mesh.refined(edge_length)?;
        let origins = &refined.vertex_origins;
        if let Some(colors) = &mut self.colors {
            let mix = |at| shares(at).map(|(from, share)| Vec4::from(colors[from]) * share);
            *colors = origins.iter().map(|at| mix(at).sum::<Vec4>().into()).collect();
        }
        if let Some(skin) = &mut self.skin {
            skin.weights = origins.iter().map(|at| mixed_weights(&skin.weights, at)).collect();
        }
        if let Some(appearance) = &mut self.appearance {
            refine_appearance(appearance, &self.mesh, &refined);
        }
        self.added = origins[self.mesh.positions.len()..].to_vec();
        self.mesh = refined.mesh;
        Ok(())
    }
}

fn shares(origin: &VertexOrigin) -> impl Iterator<Item = (usize, f32)> {
    origin.vertices.into_iter().map(|vertex| vertex as usize).zip(origin.weights)
}

fn mixed_weights(given: &[Weights], origin: &VertexOrigin) -> Weights {
    Weights::strongest(
        shares(origin).flat_map(|(from, share)| {
            given[from].each().map(move |(bind, part)| (bind, share * part))
        }),
    )
}

fn refine_appearance(appearance: &mut Appearance, given: &Mesh, refined: &Refined) {
    let old_triangles = refined.triangle_origins.iter().map(|&old| old as usize);
    let materials = &mut appearance.triangle_materials;
    if !materials.is_empty() {
        *materials = old_triangles.clone().map(|old| materials[old]).collect();
    }
    if let Some(colors) = &mut appearance.vertex_colors {
        let mix = |at| shares(at).map(|(from, share)| Vec3::from(colors[from]) * share);
        *colors = refined.vertex_origins.iter().map(|at| mix(at).sum::<Vec3>().into()).collect();
    }
    // These need not be the mesh's own: a texture may have another set, or a transform.
    if let Some(uvs) = &mut appearance.uvs {
        let uv = |old: usize, vertex: u32| {
            let of_corner = |(from, share): (usize, f32)| {
                let corner = given.triangles[old].iter().position(|&at| at as usize == from)?;
                Some(Vec2::from(uvs[old][corner]) * share)
            };
            let origin = &refined.vertex_origins[vertex as usize];
            shares(origin).filter_map(of_corner).sum::<Vec2>().into()
        };
        let triangles = refined.mesh.triangles.iter().zip(old_triangles);
        *uvs = triangles.map(|(corners, old)| corners.map(|vertex| uv(old, vertex))).collect();
    }
}
