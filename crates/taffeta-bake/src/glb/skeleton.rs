//! A character as a glTF skin: a node for each joint, in the character's own hierarchy.

use std::mem::replace;

use anyhow::Result;
use glam::{DMat4, Mat4, Vec4};
use serde_json::{Value, json};
use taffeta::{Character, Transform, Weights};

use super::document::Document;

/// Each joint's transform under its parent, from their matrices in the world.
pub fn local_transforms(character: &Character, matrices: &[[[f32; 4]; 4]]) -> Vec<Transform> {
    let precise = |columns: &[[f32; 4]; 4]| Mat4::from_cols_array_2d(columns).as_dmat4();
    let parent = |joint: usize| character.joints[joint].parent.map(|parent| parent as usize);
    let mut locals = vec![Transform::default(); matrices.len()];
    // Where a reader will put each joint. A transform has no shear, and children make up for that.
    let mut reached: Vec<Option<DMat4>> = vec![None; matrices.len()];
    for joint in 0..matrices.len() {
        let lineage = std::iter::successors(Some(joint), |&joint| parent(joint));
        let missing: Vec<_> = lineage.take_while(|&joint| reached[joint].is_none()).collect();
        for joint in missing.into_iter().rev() {
            let above = parent(joint).and_then(|it| reached[it]).unwrap_or(DMat4::IDENTITY);
            let local = (above.inverse() * precise(&matrices[joint])).as_mat4();
            // Under a joint that is scaled to nothing, any transform will do.
            if local.is_finite() {
                let mut local = Transform::from_matrix(local.to_cols_array_2d());
                local.rotation = Vec4::from(local.rotation).normalize_or(Vec4::W).into();
                locals[joint] = local;
            }
            reached[joint] = Some(above * precise(&locals[joint].matrix()));
        }
    }
    locals
}

/// A vertex's two sets of `JOINTS` and `WEIGHTS`: no joint twice, and a sum of 1.
pub fn influences(weights: Weights) -> [([u16; 4], [f32; 4]); 2] {
    let Weights { binds, shares, more_binds, more_shares, .. } = Weights::strongest(weights.each());
    let sum: f64 = shares.into_iter().chain(more_shares).map(f64::from).sum();
    [(binds, shares), (more_binds, more_shares)].map(|(binds, shares)| {
        (binds.map(|bind| bind as u16), shares.map(|share| (f64::from(share) / sum) as f32))
    })
}

/// Adds the skin, and its nodes: `nodes`, one for each joint, and last their root. Returns the
/// skin, the first joint's node, and the root.
pub fn add(
    character: &Character,
    name: &str,
    mut nodes: Vec<Value>,
    document: &mut Document,
) -> Result<[usize; 3]> {
    let first = document.count("nodes");
    let mut parents = Vec::new();
    for (node, joint) in nodes.iter_mut().zip(&character.joints) {
        node["name"] = json!(joint.name);
        parents.push(joint.parent);
    }
    // A skin names a node only once, so a joint's further binds each get a node under it.
    let mut is_bound = vec![false; nodes.len()];
    let (mut joints, mut inverses) = (Vec::new(), Vec::new());
    for bind in &character.skin.binds {
        let mut node = bind.joint as usize;
        if replace(&mut is_bound[node], true) {
            nodes.push(
                json!({ "name": format!("{}_{}", character.joints[node].name, joints.len()) }),
            );
            parents.push(Some(bind.joint));
            node = nodes.len() - 1;
        }
        joints.push(first + node);
        let mut inverse = bind.inverse;
        (0..4).for_each(|column| inverse[column][3] = f32::from(column == 3));
        inverses.push(bytemuck::cast::<_, [f32; 16]>(inverse));
    }
    let root = nodes.len();
    nodes.push(json!({ "name": format!("{name}_skeleton") }));
    let mut children = vec![Vec::new(); nodes.len()];
    for (node, parent) in parents.into_iter().enumerate() {
        children[parent.map_or(root, |parent| parent as usize)].push(first + node);
    }
    for (mut node, children) in nodes.into_iter().zip(children) {
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        document.push("nodes", node);
    }
    let skin = json!({ "joints": joints, "inverseBindMatrices": document.keys(&inverses)? });
    Ok([document.push("skins", skin), first, first + root])
}
