//! A glTF's morph targets. Each node that shows a mesh has weights, and so targets, of its own.

use std::collections::HashMap;
use std::ops::Range;

use gltf::json::{Node, Root};
use taffeta::MorphTarget;

use super::document::name_or;
use super::nodes::Tree;
use super::primitives::claimed_size;
use super::skins::Instances;
use crate::error::Result;
use crate::model::rig::morphs::can_be_kept;

#[derive(Default)]
pub(super) struct Morphs {
    pub targets: Vec<MorphTarget>,
    places: HashMap<usize, Range<usize>>,
    /// Whether the file has more than can be kept. There are then none.
    pub are_left_out: bool,
}

impl Morphs {
    /// With no offsets yet.
    pub fn plan(root: &Root, tree: &Tree) -> Result<Self> {
        let (mut morphs, mut offsets) = (Self::default(), 0u64);
        let mut sizes = HashMap::new();
        for &index in &tree.shown {
            let node = &root.nodes[index];
            let Some((id, mesh)) = node.mesh.and_then(|id| Some((id, root.get(id)?))) else {
                continue;
            };
            let &mut (count, vertices) = sizes.entry(id.value()).or_insert_with(|| {
                let morphed =
                    mesh.primitives.iter().filter_map(|it| Some((it, it.targets.as_ref()?.len())));
                // Primitives may share their vertices. A fault in one is told when it is read.
                let size =
                    |it| claimed_size(root, it).ok().flatten().map_or(0, |size| size[0] as u64);
                let lists = HashMap::<_, _>::from_iter(morphed.clone().map(|(it, _)| {
                    (Vec::from_iter(it.attributes.values().map(|it| it.value())), size(it))
                }));
                (
                    morphed.map(|it| it.1).max().unwrap_or(0),
                    lists.into_values().fold(0, u64::saturating_add),
                )
            });
            if count == 0 {
                continue;
            }
            let copies = Instances::of(node)
                .and_then(|it| it.count(root))
                .map_err(|it| it.about("nodes", index))?;
            offsets = offsets.saturating_add(vertices.saturating_mul(count as u64 * copies as u64));
            let places = morphs.targets.len()..morphs.targets.len() + count;
            if !can_be_kept(places.end as u64, offsets) {
                return Ok(Self { are_left_out: true, ..Self::default() });
            }
            let name = name_or(node.name.as_ref(), || format!("node_{index}"));
            morphs
                .targets
                .extend((0..count).map(|at| MorphTarget::new(format!("{name}.{at}"), [])));
            morphs.places.insert(index, places);
        }
        Ok(morphs)
    }

    /// Those of a node's targets.
    pub fn places(&self, node: usize) -> Range<usize> {
        self.places.get(&node).cloned().unwrap_or_default()
    }

    /// `shifts` has each of the node's targets, for some vertices that count from `first` in the model.
    pub fn add(&mut self, node: usize, first: usize, shifts: &[Vec<[f32; 3]>]) {
        let places = self.places(node);
        for (target, shifts) in self.targets[places].iter_mut().zip(shifts) {
            let all = (first as u32..).zip(shifts.iter().copied());
            target.offsets.extend(all.filter(|(_, shift)| *shift != [0.0; 3]));
        }
    }
}

pub(super) fn default_weights<'a>(root: &'a Root, node: &'a Node) -> &'a [f32] {
    let of_mesh = node.mesh.and_then(|mesh| root.get(mesh)?.weights.as_deref());
    node.weights.as_deref().or(of_mesh).unwrap_or_default()
}
