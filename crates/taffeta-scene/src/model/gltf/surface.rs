//! Joins the meshes of a glTF's nodes into one.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use gltf::json::{Mesh, Root};
use taffeta::Weights;

use super::buffers::Buffers;
use super::document::item;
use super::draco;
use super::materials::{Materials, texture_frame};
use super::morphs::{Morphs, default_weights};
use super::nodes::Tree;
use super::primitives::{self, Piece, Shape, claimed_size};
use super::skins::{Binds, Instances};
use crate::error::{Error, Result};
use crate::limits;
use crate::model::rig::palette;
use crate::model::{WHITE, only_animation};

#[derive(Default)]
pub(super) struct Surface {
    pub unposed: Vec<[f32; 3]>,
    pub weights: Vec<Weights>,
    pub triangles: Vec<[u32; 3]>,
    /// These two reach as far as the last primitive that has any.
    pub uvs: Vec<[[f32; 2]; 3]>,
    pub colors: Vec<[f32; 4]>,
    pub has_hidden_colors: bool,
    pub materials: Materials,
    pub paint_of: Vec<u32>,
    pub binds: Binds,
    pub morphs: Morphs,
}

/// The pieces of each mesh that is shown.
type Pieces<'a> = HashMap<usize, Vec<Piece<'a>>>;

impl Surface {
    /// With it come the triangles of each node that is shown.
    pub fn read(tree: &Tree, buffers: &mut Buffers) -> Result<(Self, Vec<Range<usize>>)> {
        let root = buffers.root;
        let pieces = survey(root, tree)?;
        let (mut surface, mut ranges) = (
            Self { morphs: Morphs::plan(root, tree)?, ..Self::default() },
            vec![0..0; root.nodes.len()],
        );
        for &index in &tree.shown {
            let (node, start) = (&root.nodes[index], surface.triangles.len());
            if let Some(mesh) = node.mesh.filter(|mesh| !pieces[&mesh.value()].is_empty()) {
                let added = surface.add_node(index, &pieces[&mesh.value()], tree, buffers);
                added.map_err(|error| error.about("meshes", mesh))?;
            }
            ranges[index] = start..surface.triangles.len();
        }
        if surface.triangles.is_empty() {
            let cause = match pieces.is_empty() {
                true if !root.animations.is_empty() => return Err(only_animation()),
                true => "the model has no surface: its scene shows no mesh",
                false => {
                    "the model has no surface: its meshes have no triangles, at most points or lines"
                }
            };
            return Err(Error::invalid(cause));
        }
        Ok((surface, ranges))
    }

    fn add_node(
        &mut self,
        index: usize,
        pieces: &[Piece],
        tree: &Tree,
        buffers: &mut Buffers,
    ) -> Result<()> {
        let node = &buffers.root.nodes[index];
        let morph = (default_weights(buffers.root, node), !self.morphs.are_left_out);
        let mut shapes: Vec<Shape> = Vec::new();
        for piece in pieces {
            shapes.push(match piece.shares_with {
                Some(_) => primitives::read_triangles(buffers, piece)?,
                None => primitives::read(buffers, piece, morph)?,
            });
        }
        let skin = node.skin.map(|skin| self.binds.of_skin(skin, index, buffers)).transpose()?;
        for matrix in Instances::of(node)?.matrices(buffers)? {
            let rigid = self.binds.add(index, matrix)?;
            let mut firsts = Vec::new();
            for (piece, shape) in pieces.iter().zip(&shapes) {
                let first = piece.shares_with.map_or(self.unposed.len(), |earlier| firsts[earlier]);
                firsts.push(first);
                self.morphs.add(index, self.unposed.len(), &shape.shifts);
                self.add_vertices(shape, rigid, skin.as_ref())?;
                let paint = self.materials.place(piece.primitive.material, buffers)?;
                let uvs =
                    piece.shares_with.map_or(shape, |earlier| &shapes[earlier]).uvs.as_deref();
                self.add_triangles(&shape.triangles, uvs, first, tree);
                self.paint_of.resize(self.triangles.len(), paint);
            }
        }
        Ok(())
    }

    fn add_vertices(
        &mut self,
        shape: &Shape,
        rigid: u32,
        skin: Option<&Range<usize>>,
    ) -> Result<()> {
        limits::MODEL_VERTICES.check(self.unposed.len() + shape.positions.len())?;
        if let Some(colors) = &shape.colors {
            self.colors.resize(self.unposed.len(), WHITE);
            self.colors.extend(colors);
            self.has_hidden_colors |= shape.has_hidden_colors;
        }
        self.unposed.extend(&shape.positions);
        let Some((all, skin)) = shape.weights.as_ref().zip(skin) else {
            self.weights.resize(self.unposed.len(), Weights::whole(rigid));
            return Ok(());
        };
        for weights in all {
            if let Some(joint) = weights
                .binds
                .iter()
                .chain(&weights.more_binds)
                .find(|&&joint| joint as usize >= skin.len())
            {
                let cause = format!("joint {joint} is out of range: its skin has {}", skin.len());
                return Err(Error::invalid(cause));
            }
            self.weights.push(weights.map_binds(|joint| skin.start as u32 + joint));
        }
        Ok(())
    }

    /// `first` is the place of the vertex that the triangles count from.
    fn add_triangles(
        &mut self,
        triangles: &[[u32; 3]],
        uvs: Option<&[[f32; 2]]>,
        first: usize,
        tree: &Tree,
    ) {
        let Some(&[corner, ..]) = triangles.first() else { return };
        let bind = self.binds.all[self.weights[first + corner as usize].binds[0] as usize];
        // A mirror would turn the triangles inside out.
        let is_mirrored = palette(&[bind], &tree.nodes.globals)[0].matrix3.determinant() < 0.0;
        let facing =
            triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
        if let Some(uvs) = uvs {
            self.uvs.resize(self.triangles.len(), Default::default());
            self.uvs
                .extend(facing.clone().map(|corners| corners.map(|vertex| uvs[vertex as usize])));
        }
        self.triangles.extend(facing.map(|corners| corners.map(|vertex| first as u32 + vertex)));
    }
}

/// Adds up what the JSON claims, so that too much is refused before anything is read.
fn survey<'a>(root: &'a Root, tree: &Tree) -> Result<Pieces<'a>> {
    let mut all = Pieces::new();
    let (mut vertices, mut triangles, mut count) = (0usize, 0usize, 0);
    for &index in &tree.shown {
        let node = &root.nodes[index];
        let Some(mesh) = node.mesh else { continue };
        let blame = |error: Error| error.about("nodes", index);
        let source = item(root, mesh, "mesh").map_err(blame)?;
        let copies =
            Instances::of(node).and_then(|instances| instances.count(root)).map_err(blame)?;
        count += copies.max(1).saturating_mul(source.primitives.len()).min(usize::MAX / 2);
        limits::PRIMITIVES.check(count)?;
        let pieces = match all.entry(mesh.value()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(room) => {
                room.insert(pieces(root, source).map_err(|error| error.about("meshes", mesh))?)
            }
        };
        for Piece { size, shares_with, .. } in pieces {
            let own = if shares_with.is_some() { 0 } else { size[0] };
            vertices = vertices.saturating_add(own.saturating_mul(copies.max(1)));
            triangles = triangles.saturating_add(size[1].saturating_mul(copies.max(1)));
        }
    }
    limits::MODEL_VERTICES.check(vertices)?;
    limits::MODEL_TRIANGLES.check(triangles)?;
    Ok(all)
}

fn pieces<'a>(root: &Root, mesh: &'a Mesh) -> Result<Vec<Piece<'a>>> {
    let (mut pieces, mut firsts) = (Vec::new(), BTreeMap::new());
    for primitive in &mesh.primitives {
        let Some(size) = claimed_size(root, primitive)? else { continue };
        let targets: Vec<_> =
            primitive.targets.iter().flatten().map(|target| target.positions).collect();
        let (set, frame) = texture_frame(root, primitive.material);
        let vertices =
            (&primitive.attributes, targets, set, frame.to_cols_array().map(f32::to_bits));
        // A Draco stream brings its own vertices.
        let stream = draco::Stream::of(primitive)?;
        let first = stream.is_none().then(|| *firsts.entry(vertices).or_insert(pieces.len()));
        pieces.push(Piece {
            primitive,
            size,
            stream,
            shares_with: first.filter(|&at| at < pieces.len()),
        });
    }
    Ok(pieces)
}
