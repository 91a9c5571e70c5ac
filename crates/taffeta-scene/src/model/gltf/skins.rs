//! Ties a glTF's vertices to its nodes.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DAffine3, Mat4};
use gltf::json::{Accessor, Index, Node, Root, Skin};
use serde::Deserialize;
use taffeta::{Bind, Transform};

use super::accessors::claimed;
use super::buffers::Buffers;
use super::document::{extension, item};
use crate::error::{Error, Result};
use crate::limits;
use crate::model::nodes::{affine, columns, composed};

/// The binds of every skin in use, and of every rigid part.
#[derive(Default)]
pub(super) struct Binds {
    pub all: Vec<Bind>,
    pub skins: BTreeMap<usize, BoundSkin>,
}

pub(super) struct BoundSkin {
    pub binds: Range<usize>,
    /// The first node that has it.
    pub node: usize,
}

/// Copies of a node's mesh, from `EXT_mesh_gpu_instancing`.
#[derive(Deserialize)]
pub(super) struct Instances {
    attributes: BTreeMap<String, Index<Accessor>>,
}

impl Binds {
    pub fn add(&mut self, node: usize, matrix: DAffine3) -> Result<u32> {
        limits::BINDS.check(self.all.len() + 1)?;
        self.all.push(Bind::new(node as u32, columns(matrix)));
        Ok(self.all.len() as u32 - 1)
    }

    /// The places of a skin's binds.
    pub fn of_skin(
        &mut self,
        index: Index<Skin>,
        node: usize,
        buffers: &mut Buffers,
    ) -> Result<Range<usize>> {
        if !self.skins.contains_key(&index.value()) {
            let (start, skin) = (self.all.len(), item(buffers.root, index, "skin")?);
            self.add_skin(skin, buffers).map_err(|error| error.about("skins", index))?;
            self.skins.insert(index.value(), BoundSkin { binds: start..self.all.len(), node });
        }
        Ok(self.skins[&index.value()].binds.clone())
    }

    fn add_skin(&mut self, skin: &Skin, buffers: &mut Buffers) -> Result<()> {
        let matrices = skin.inverse_bind_matrices.map(|index| buffers.elements::<16>(index, None));
        let matrices = matrices.transpose()?;
        for (place, &joint) in skin.joints.iter().enumerate() {
            item(buffers.root, joint, "node")?;
            let too_few = || Error::invalid("it has more joints than inverse bind matrices");
            let matrix = matrices.as_ref().map(|all| all.get(place).ok_or_else(too_few));
            let matrix = matrix.transpose()?.map_or(Mat4::IDENTITY, Mat4::from_cols_array);
            self.add(joint.value(), affine(matrix))?;
        }
        Ok(())
    }
}

impl Instances {
    pub fn of(node: &Node) -> Result<Self> {
        let all = node.extensions.as_ref().map(|extensions| &extensions.others);
        let found = extension(all, "EXT_mesh_gpu_instancing")?;
        Ok(found.unwrap_or(Self { attributes: BTreeMap::new() }))
    }

    /// 1 for a node without any.
    pub fn count(&self, root: &Root) -> Result<usize> {
        let count = self.attributes.values().next().map_or(Ok(1), |&index| claimed(root, index))?;
        limits::BINDS.check(count)?;
        Ok(count)
    }

    /// Each copy's matrix in its node's frame.
    pub fn matrices(&self, buffers: &mut Buffers) -> Result<Vec<DAffine3>> {
        let count = self.count(buffers.root)?;
        let translations = self.values("TRANSLATION", [0.0; 3], count, buffers)?;
        let rotations = self.values("ROTATION", [0.0, 0.0, 0.0, 1.0], count, buffers)?;
        let scales = self.values("SCALE", [1.0; 3], count, buffers)?;
        let copy =
            |at: usize| composed(Transform::new(translations[at], rotations[at], scales[at]));
        Ok((0..count).map(copy).collect())
    }

    fn values<const N: usize>(
        &self,
        name: &str,
        default: [f32; N],
        count: usize,
        buffers: &mut Buffers,
    ) -> Result<Vec<[f32; N]>> {
        match self.attributes.get(name) {
            Some(&index) => buffers.elements(index, Some(count)),
            None => Ok(vec![default; count]),
        }
    }
}
