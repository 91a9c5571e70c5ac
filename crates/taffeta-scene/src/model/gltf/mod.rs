//! Reads glTF 2.0 and GLB.
//!
//! The `gltf` crate gives the types of the JSON. Its readers are not used: they take no quantized or
//! compressed data, and panic on a damaged file. Every index and count is checked where it is used.

mod accessors;
mod bind_pose;
mod buffers;
mod clips;
mod document;
mod draco;
mod materials;
mod meshopt;
mod nodes;
mod pose;
mod primitives;
mod skins;
mod surface;

use std::collections::BTreeSet;
use std::ops::Range;

use gltf::json::{Index, Node, Root};
use taffeta::{Mesh, Skin};

use super::parts::{PartList, Span};
use super::references::References;
use super::rig::Rig;
use super::{Model, WHITE};
use crate::error::Result;
use crate::limits;
use buffers::Buffers;
use nodes::Tree;
use surface::Surface;

pub(super) fn read(bytes: &[u8], references: &mut References) -> Result<Model> {
    let (mut root, binary) = document::parse(bytes)?;
    if root.nodes.is_empty() {
        show_every_mesh(&mut root)?;
    }
    let tree = Tree::new(&root)?;
    clips::check_size(&root)?;
    let mut buffers = Buffers::new(&root, binary.map(Into::into), references);
    let (surface, ranges) = Surface::read(&tree, &mut buffers)?;
    let Surface { unposed, weights, triangles, mut uvs, mut colors, binds, paint_of, .. } = surface;
    let posed = |globals| pose::posed(&unposed, &weights, &skins::palette(&binds.all, globals));

    let mut mesh = Mesh::new(posed(&tree.globals)?, triangles);
    if !uvs.is_empty() {
        uvs.resize(mesh.triangles.len(), Default::default());
        mesh.uvs = Some(uvs);
    }
    let mut model = Model::new(mesh);
    if !colors.is_empty() {
        colors.resize(unposed.len(), WHITE);
        model.colors = Some(colors);
    }
    model.shows_colors = !surface.has_hidden_colors;
    (model.paints, model.paint_of) = (surface.materials.paints, paint_of);
    name_parts(&mut model, &root, &tree, &ranges)?;

    let mut clips = clips::read(&mut buffers)?;
    let bound = binds.skins.values().flat_map(|skin| &binds.all[skin.binds.clone()]);
    let moved = clips.iter().flat_map(|clip| &clip.channels).map(|channel| channel.joint);
    let bones: BTreeSet<u32> = bound.map(|bind| bind.joint).chain(moved).collect();
    let saved = tree.joints(&root);
    let mut joints = saved.clone();
    let bound_globals = bind_pose::assume(&mut joints, &tree, &binds);
    let bind_pose = bound_globals.as_deref().map(posed).transpose()?;
    clips::hold_saved_pose(&mut clips, &saved, &joints)?;
    let (bones, clips, skin) = (Vec::from_iter(bones), clips.into(), Skin::new(binds.all, weights));
    model.rig = Some(Rig { joints, bones, clips, skin, unposed, bind_pose });
    Ok(model)
}

/// A file may be a mere library of meshes.
fn show_every_mesh(root: &mut Root) -> Result<()> {
    limits::NODES.check(root.meshes.len())?;
    let node = |mesh| Node { mesh: Some(Index::new(mesh)), ..Node::default() };
    root.nodes = (0..root.meshes.len() as u32).map(node).collect();
    (root.scene, root.scenes) = Default::default();
    Ok(())
}

/// `ranges` has each node's own triangles.
fn name_parts(model: &mut Model, root: &Root, tree: &Tree, ranges: &[Range<usize>]) -> Result<()> {
    let mut ends: Vec<usize> = ranges.iter().map(|range| range.end).collect();
    for &node in tree.shown.iter().rev() {
        if let Some(parent) = tree.parents[node] {
            ends[parent] = ends[parent].max(ends[node]);
        }
    }
    let [mut parts, mut aliases, mut painted] = [(); 3].map(|()| PartList::default());
    for &index in &tree.shown {
        let (node, own) = (&root.nodes[index], ranges[index].clone());
        let Some(mesh) = node.mesh.and_then(|mesh| root.get(mesh)) else {
            let name = node.name.as_deref().unwrap_or_default();
            aliases.add(name, Span::of_triangles(own.start..ends[index]))?;
            continue;
        };
        let names = [&node.name, &mesh.name].map(|name| name.as_deref().unwrap_or_default());
        let unnamed = format!("node_{index}");
        let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or(&unnamed);
        parts.add(name, Span::of_triangles(own.clone()))?;
        aliases.add(names[1], Span::of_triangles(own))?;
    }
    let mut start = 0;
    for run in model.paint_of.chunk_by(|a, b| a == b) {
        let name = &model.paints[run[0] as usize].material.name;
        painted.add(name, Span::of_triangles(start..start + run.len()))?;
        start += run.len();
    }
    [model.parts, model.aliases, model.painted] =
        [parts, aliases, painted].map(PartList::into_parts);
    Ok(())
}
