//! Reads glTF 2.0 and GLB, and so VRM and VRMA.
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
mod morphs;
mod nodes;
mod primitives;
mod skins;
mod surface;
mod vrm;

use std::ops::Range;

use gltf::json::{Index, Node, Root};
use taffeta::{Mesh, Skin};

use super::Model;
use super::parts::{PartList, Span};
use super::references::References;
use super::rig::{Rig, Saved};
use crate::error::Result;
use crate::limits;
use buffers::Buffers;
use morphs::Morphs;
use nodes::Tree;
use skins::Binds;
use surface::Surface;

pub(super) fn read(bytes: &[u8], references: &mut References) -> Result<Model> {
    let (mut root, binary) = document::parse(bytes, references)?;
    if root.nodes.is_empty() {
        show_every_mesh(&mut root)?;
    }
    let tree = Tree::new(&root)?;
    clips::check_size(&root)?;
    let mut buffers = Buffers::new(&root, binary.map(Into::into), references);
    let (surface, ranges) = Surface::read(&tree, &mut buffers)?;
    let Surface { unposed, weights, triangles, uvs, colors, binds, paint_of, morphs, .. } = surface;
    let saved = saved(&tree, &binds, morphs, &mut buffers)?;
    let (rig, positions) = saved.rig(&tree.nodes, Skin::new(binds.all, weights), unposed)?;

    let mut model = Model::new(Mesh::new(positions, triangles));
    model.set_attributes(uvs, colors);
    model.shows_colors = !surface.has_hidden_colors;
    (model.paints, model.paint_of) = (surface.materials.paints, paint_of);
    name_parts(&mut model, &root, &tree, &ranges)?;
    model.rig = Some(rig);
    vrm::face_forward(&mut model, &root);
    Ok(model)
}

/// The joints and clips alone, whether or not the file has a surface.
pub(super) fn read_rig(bytes: &[u8], references: &mut References) -> Result<Rig> {
    let (root, binary) = document::parse(bytes, references)?;
    let tree = Tree::new(&root)?;
    clips::check_size(&root)?;
    let mut buffers = Buffers::new(&root, binary.map(Into::into), references);
    let mut binds = Binds::default();
    for (index, node) in root.nodes.iter().enumerate() {
        node.skin.map(|skin| binds.of_skin(skin, index, &mut buffers)).transpose()?;
    }
    saved(&tree, &binds, Morphs::plan(&root, &tree)?, &mut buffers)?.without_skin(&tree.nodes)
}

fn saved(tree: &Tree, binds: &Binds, morphs: Morphs, buffers: &mut Buffers) -> Result<Saved> {
    let skinning = binds.skins.values().flat_map(|skin| &binds.all[skin.binds.clone()]);
    Ok(Saved {
        joints: tree.joints(buffers.root),
        skinning: skinning.map(|bind| bind.joint).collect(),
        bound: bind_pose::bound(&tree.nodes, binds),
        clips: clips::read(buffers, &morphs)?,
        morph_targets: morphs.targets,
        humanoid: vrm::humanoid(buffers.root)?,
    })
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
        if let Some(parent) = tree.nodes.parents[node] {
            ends[parent] = ends[parent].max(ends[node]);
        }
    }
    let [mut parts, mut aliases] = [(); 2].map(|()| PartList::default());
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
    [model.parts, model.aliases] = [parts, aliases].map(PartList::into_parts);
    model.name_paints()
}
