//! Joins the meshes of an FBX's nodes into one.

use glam::{DAffine3, Vec3};
use taffeta::{Bind, Mesh, Skin, Weights};
use taffeta_render::Cut;
use ufbx::{Node, Scene};

use super::materials::Materials;
use super::morphs::Morphs;
use super::{floats, matrix, name, place};
use crate::error::{Error, Result, excerpt};
use crate::limits;
use crate::model::nodes::{Nodes, columns};
use crate::model::parts::{PartList, Span};
use crate::model::polygon::{Triangulator, cut};
use crate::model::references::References;
use crate::model::rig::{Saved, WeightLimiter, palette};
use crate::model::{Model, WHITE, only_animation};

struct Surface<'a, 's> {
    nodes: &'a Nodes,
    references: &'a mut References<'s>,
    unposed: Vec<[f32; 3]>,
    skin: Skin,
    triangles: Vec<[u32; 3]>,
    cuts: Vec<Cut>,
    /// These two reach as far as the last mesh that has any.
    uvs: Vec<[[f32; 2]; 3]>,
    colors: Vec<[f32; 4]>,
    materials: Materials,
    paint_of: Vec<u32>,
}

pub(super) fn read(
    scene: &Scene,
    mut saved: Saved,
    mut morphs: Morphs,
    references: &mut References,
) -> Result<Model> {
    let shown = shown(scene);
    check_size(&shown, !saved.clips.is_empty())?;
    let nodes = Nodes::of(&saved.joints);
    let mut surface = Surface::new(&nodes, references);
    let [mut parts, mut aliases] = [(); 2].map(|()| PartList::default());
    let mut ranges = vec![0..0; scene.nodes.len()];
    for &node in &shown {
        let start = surface.triangles.len();
        if let Some(mesh) = surface_of(node) {
            let blame = format!("mesh `{}`", excerpt(&node.element.name));
            morphs.add(mesh, surface.unposed.len());
            surface.add(node, mesh).map_err(|error| error.under(blame))?;
            parts.add(&name(&node.element), Span::of_triangles(start..surface.triangles.len()))?;
        }
        ranges[place(node)] = start..surface.triangles.len();
    }
    for &node in shown.iter().rev() {
        if let Some(parent) = nodes.parents[place(node)] {
            ranges[parent].end = ranges[parent].end.max(ranges[place(node)].end);
        }
    }
    for &node in shown.iter().filter(|node| surface_of(node).is_none()) {
        aliases.add(&name(&node.element), Span::of_triangles(ranges[place(node)].clone()))?;
    }
    saved.morph_targets = morphs.targets;
    let mut model = surface.into_model(saved)?;
    [model.parts, model.aliases] = [parts, aliases].map(PartList::into_parts);
    model.name_paints()?;
    Ok(model)
}

/// The nodes, each followed by all that hang under it.
fn shown(scene: &Scene) -> Vec<&Node> {
    let (mut order, mut open) = (Vec::new(), vec![&*scene.root_node]);
    while let Some(node) = open.pop() {
        order.push(node);
        open.extend(node.children.iter().rev().map(|child| &**child));
    }
    order
}

fn surface_of(node: &Node) -> Option<&ufbx::Mesh> {
    node.mesh.as_deref().filter(|mesh| mesh.num_triangles > 0)
}

/// Many nodes may show one mesh, so the file's size is no bound.
fn check_size(nodes: &[&Node], has_clips: bool) -> Result<()> {
    let meshes = || nodes.iter().filter_map(|node| surface_of(node));
    let sum = |count: fn(&ufbx::Mesh) -> usize| meshes().map(|it| count(it) as u64).sum::<u64>();
    limits::MODEL_VERTICES.check(sum(|mesh| mesh.num_vertices))?;
    limits::MODEL_TRIANGLES.check(sum(|mesh| mesh.num_triangles))?;
    limits::FACE_CORNERS.check(meshes().map(|it| it.max_face_triangles + 2).max().unwrap_or(0))?;
    match meshes().next() {
        Some(_) => Ok(()),
        None if has_clips => Err(only_animation()),
        None => Err(Error::invalid("the model has no surface: it has no mesh with polygons")),
    }
}

impl<'a, 's> Surface<'a, 's> {
    fn new(nodes: &'a Nodes, references: &'a mut References<'s>) -> Self {
        let (unposed, skin, triangles, cuts, uvs, colors, materials, paint_of) = Default::default();
        Self { nodes, references, unposed, skin, triangles, cuts, uvs, colors, materials, paint_of }
    }

    fn add(&mut self, node: &Node, mesh: &ufbx::Mesh) -> Result<()> {
        let first = self.unposed.len();
        let mut vertices = mesh.vertices.to_vec();
        for shapes in &mesh.blend_deformers {
            ufbx::add_blend_vertex_offsets(shapes, &mut vertices, 1.0);
        }
        self.unposed.extend(vertices.into_iter().map(floats));
        if !self.unposed[first..].iter().all(|&position| Vec3::from(position).is_finite()) {
            return Err(Error::invalid("a vertex is not finite"));
        }
        self.add_weights(node, mesh)?;
        if mesh.vertex_color.exists {
            self.colors.resize(self.unposed.len(), WHITE);
            for (corner, &vertex) in mesh.vertex_indices.iter().enumerate() {
                let ufbx::Vec4 { x, y, z, w } = mesh.vertex_color[corner];
                let shown = |part: f64| if part >= 0.0 { part.min(1.0) as f32 } else { 0.0 };
                self.colors[first + vertex as usize] = [x, y, z, w].map(shown);
            }
        }
        self.add_faces(node, mesh, first)
    }

    fn add_bind(&mut self, node: &Node, inverse: DAffine3) -> Result<u32> {
        limits::BINDS.check(self.skin.binds.len() + 1)?;
        self.skin.binds.push(Bind::new(place(node) as u32, columns(inverse)));
        Ok(self.skin.binds.len() as u32 - 1)
    }

    fn add_weights(&mut self, node: &Node, mesh: &ufbx::Mesh) -> Result<()> {
        let rigid = Weights::whole(self.add_bind(node, matrix(&node.geometry_to_node))?);
        if let Some(skin) = mesh.skin_deformers.first() {
            let mut binds = Vec::new();
            for cluster in &skin.clusters {
                let bone = cluster.bone_node.as_deref().unwrap_or(node);
                binds.push(self.add_bind(bone, matrix(&cluster.geometry_to_bone))?);
            }
            let mut limiter = WeightLimiter::default();
            for vertex in skin.vertices.iter().take(mesh.num_vertices) {
                let own = skin.weights.iter().skip(vertex.weight_begin as usize);
                let pairs = own.take(vertex.num_weights as usize);
                let pairs = pairs.map(|it| (binds[it.cluster_index as usize], it.weight as f32));
                self.skin.weights.push(limiter.strongest(pairs).unwrap_or(rigid));
            }
            limiter.warning().into_iter().for_each(|warning| self.references.warn(warning));
            if skin.vertices.iter().any(|vertex| vertex.dq_weight > 0.0) {
                self.references.warn("its dual-quaternion skin is blended linearly");
            }
        }
        self.skin.weights.resize(self.unposed.len(), rigid);
        Ok(())
    }

    /// `first` is the place of the mesh's first vertex.
    fn add_faces(&mut self, node: &Node, mesh: &ufbx::Mesh, first: usize) -> Result<()> {
        let bind = self.skin.binds[self.skin.weights[first].binds[0] as usize];
        // A mirror would turn the triangles inside out.
        let is_mirrored = palette(&[bind], &self.nodes.globals)[0].matrix3.determinant() < 0.0;
        let mut triangulator = Triangulator::default();
        let vertex = |corner: usize| first + mesh.vertex_indices[corner] as usize;
        for (index, face) in mesh.faces.iter().enumerate().filter(|it| it.1.num_indices >= 3) {
            let start = face.index_begin as usize;
            let corners = start..start + face.num_indices as usize;
            for &[a, b, c] in triangulator.triangulate(corners.map(|it| self.unposed[vertex(it)])) {
                let count = face.num_indices as usize;
                let mirrored = [a, c, b].map(|place| (count - place) % count);
                self.cuts.push(cut(count, if is_mirrored { mirrored } else { [a, b, c] }));
                let corners = if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|it| start + it);
                if mesh.vertex_uv.exists {
                    let uvs =
                        corners.map(|it| mesh.vertex_uv[it]).map(|uv| [uv.x as f32, uv.y as f32]);
                    if !uvs.as_flattened().iter().all(|number| number.is_finite()) {
                        return Err(Error::invalid("a texture coordinate is not finite"));
                    }
                    self.uvs.resize(self.triangles.len(), Default::default());
                    self.uvs.push(uvs);
                }
                self.triangles.push(corners.map(|corner| vertex(corner) as u32));
            }
            let slot = mesh.face_material.get(index).copied().unwrap_or(0);
            let material = node.materials.get(slot as usize).map(|material| &**material);
            let paint = self.materials.place(material, self.references);
            self.paint_of.resize(self.triangles.len(), paint);
        }
        Ok(())
    }

    fn into_model(self, saved: Saved) -> Result<Model> {
        let (rig, positions) = saved.rig(self.nodes, self.skin, self.unposed)?;
        let mut model = Model::new(Mesh::new(positions, self.triangles));
        model.set_attributes(self.uvs, self.colors);
        (model.paints, model.paint_of) = (self.materials.paints, self.paint_of);
        (model.rig, model.cuts) = (Some(rig), self.cuts);
        Ok(model)
    }
}
