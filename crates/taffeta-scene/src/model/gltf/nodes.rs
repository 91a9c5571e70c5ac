//! A glTF's tree of nodes.

use glam::{DAffine3, Mat4, Quat};
use gltf::json::{Node, Root};
use serde::Deserialize;
use taffeta::{Joint, Transform};

use super::document::{extension, item, name_or};
use crate::error::{Error, Result};
use crate::model::nodes::{Nodes, affine, composed};

pub(super) struct Tree {
    pub nodes: Nodes,
    /// The nodes of the scene that the file shows, each followed by all that hang under it.
    pub shown: Vec<usize>,
}

impl Tree {
    pub fn new(root: &Root) -> Result<Self> {
        let count = root.nodes.len();
        let mut parents = vec![None; count];
        for (parent, node) in root.nodes.iter().enumerate() {
            for &child in node.children.iter().flatten() {
                item(root, child, "node").map_err(|error| error.about("nodes", parent))?;
                if parents[child.value()].replace(parent).is_some() {
                    return Err(
                        Error::invalid("it is a child more than once").about("nodes", child)
                    );
                }
            }
        }
        let (order, seen) = descend(root, (0..count).filter(|&node| parents[node].is_none()));
        if let Some(node) = seen.iter().position(|&is_seen| !is_seen) {
            return Err(Error::invalid("its parents run in a circle").about("nodes", node));
        }
        let scene = match root.scene {
            Some(scene) => Some(item(root, scene, "scene")?),
            None => root.scenes.iter().find(|scene| !scene.nodes.is_empty()),
        };
        let mut shown = match scene {
            Some(scene) => {
                scene.nodes.iter().try_for_each(|&node| item(root, node, "node").map(drop))?;
                descend(root, scene.nodes.iter().map(|node| node.value())).0
            }
            None => order.clone(),
        };
        let locals: Vec<_> = root.nodes.iter().map(matrix).collect();
        if let Some(node) = locals.iter().position(|local| !local.is_finite()) {
            return Err(Error::invalid("its transform is not finite").about("nodes", node));
        }
        let mut is_visible = vec![true; count];
        for &node in &order {
            let own = visibility(&root.nodes[node]).map_err(|error| error.about("nodes", node))?;
            is_visible[node] = own && parents[node].is_none_or(|parent| is_visible[parent]);
        }
        shown.retain(|&node| is_visible[node]);
        Ok(Self { nodes: Nodes::new(parents, order, locals), shown })
    }

    /// Each node, at rest as the file has it.
    pub fn joints(&self, root: &Root) -> Vec<Joint> {
        let joint = |(index, node): (usize, &Node)| {
            let name = name_or(node.name.as_ref(), || format!("node_{index}"));
            Joint::new(name, self.nodes.parents[index].map(|parent| parent as u32), transform(node))
        };
        root.nodes.iter().enumerate().map(joint).collect()
    }
}

/// The nodes from `roots` down, depth first, and which they are.
fn descend(root: &Root, roots: impl DoubleEndedIterator<Item = usize>) -> (Vec<usize>, Vec<bool>) {
    let (mut order, mut seen) = (Vec::new(), vec![false; root.nodes.len()]);
    let mut open: Vec<usize> = roots.rev().collect();
    while let Some(node) = open.pop() {
        if !std::mem::replace(&mut seen[node], true) {
            order.push(node);
            open.extend(
                root.nodes[node].children.iter().flatten().rev().map(|child| child.value()),
            );
        }
    }
    (order, seen)
}

fn visibility(node: &Node) -> Result<bool> {
    #[derive(Deserialize)]
    struct Visibility {
        visible: Option<bool>,
    }
    let all = node.extensions.as_ref().map(|extensions| &extensions.others);
    let found: Option<Visibility> = extension(all, "KHR_node_visibility")?;
    Ok(found.and_then(|found| found.visible).unwrap_or(true))
}

fn transform(node: &Node) -> Transform {
    match node.matrix {
        Some(matrix) => Transform::from_matrix(Mat4::from_cols_array(&matrix).to_cols_array_2d()),
        None => Transform::new(
            node.translation.unwrap_or_default(),
            node.rotation
                .map(|turn| turn.0)
                .filter(|&turn| turn != [0.0; 4])
                .unwrap_or(Quat::IDENTITY.into()),
            node.scale.unwrap_or([1.0; 3]),
        ),
    }
}

fn matrix(node: &Node) -> DAffine3 {
    node.matrix
        .map_or_else(|| composed(transform(node)), |matrix| affine(Mat4::from_cols_array(&matrix)))
}
