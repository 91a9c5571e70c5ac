//! Finds the pose that a glTF was skinned in. Exporters save the nodes in whichever pose the
//! figure stood in, but garments are made for this one.
//!
//! In the bind pose, joint × inverse bind matrix is the same for all of a skin's joints. The file
//! does not say which matrix that is: it is called the skin's frame here.

use std::cmp::Reverse;

use glam::{DAffine3, DMat3};
use taffeta::{Bind, Joint, Transform};

use super::nodes::{Tree, columns};
use super::skins::{Binds, inverse_of};

/// The sine of 60°. A frame that is turned further than this is no guide.
const MOST_LEAN: f64 = 0.87;

/// Puts the joints at rest in the bind pose, and returns their matrices. `None` if they stand so.
pub(super) fn assume(joints: &mut [Joint], tree: &Tree, binds: &Binds) -> Option<Vec<DAffine3>> {
    let mut bound: Vec<Option<DAffine3>> = vec![None; joints.len()];
    let mut rank = vec![0; joints.len()];
    tree.order.iter().enumerate().for_each(|(place, &node)| rank[node] = place);
    let mut skins: Vec<_> = binds.skins.values().collect();
    skins.sort_by_key(|skin| Reverse(skin.binds.len()));
    for skin in skins {
        let usable = binds.all[skin.binds.clone()]
            .iter()
            .filter(|bind| inverse_of(bind).inverse().is_finite());
        let mut usable: Vec<&Bind> = usable.collect();
        usable.sort_by_key(|bind| rank[bind.joint as usize]);
        // With one matrix for all, each piece is modelled at its own joint, and there is no such pose.
        if usable.iter().all(|bind| bind.inverse == usable[0].inverse) {
            continue;
        }
        let shared =
            usable.iter().find_map(|bind| Some(bound[bind.joint as usize]? * inverse_of(bind)));
        let frame = shared.unwrap_or_else(|| frame(&usable, tree, skin.node));
        for bind in usable {
            bound[bind.joint as usize].get_or_insert(frame * inverse_of(bind).inverse());
        }
    }
    let (mut globals, mut has_moved) = (tree.globals.clone(), false);
    for &node in &tree.order {
        let parent = tree.parents[node].map_or(DAffine3::IDENTITY, |parent| globals[parent]);
        let local = bound[node].map(|global| parent.inverse() * global);
        let local = local.filter(|&local| local.is_finite() && !is_near(local, tree.locals[node]));
        if let Some(local) = local {
            joints[node].rest = Transform::from_matrix(columns(local));
            has_moved = true;
        }
        globals[node] = parent * local.unwrap_or(tree.locals[node]);
    }
    has_moved.then_some(globals)
}

/// `binds` has the topmost joint first.
fn frame(binds: &[&Bind], tree: &Tree, mesh_node: usize) -> DAffine3 {
    let standing = |bind: &Bind| tree.globals[bind.joint as usize] * inverse_of(bind);
    let top = standing(binds[0]);
    if binds.iter().all(|bind| is_near(standing(bind), top)) {
        return top;
    }
    // Exporters use one of these. A pose may turn and move the top joint, but hardly scales it.
    let armature = tree.parents[binds[0].joint as usize].map(|parent| tree.globals[parent]);
    let usual =
        [Some(DAffine3::IDENTITY), Some(tree.globals[mesh_node]), armature].into_iter().flatten();
    let growth =
        |frame: &DAffine3| (top.matrix3.determinant() / frame.matrix3.determinant()).cbrt();
    let turn = |frame: &DAffine3| {
        largest(frame.matrix3 * growth(frame) - top.matrix3) / largest(top.matrix3)
    };
    let least_turned = |a: &DAffine3, b: &DAffine3| turn(a).total_cmp(&turn(b));
    if let Some(frame) =
        usual.clone().filter(|it| (growth(it) - 1.0).abs() < 0.003).min_by(least_turned)
    {
        return frame;
    }
    // Quantizing scales and shifts the frame. The figure is then set upright around its top joint.
    let upright = usual.filter(|frame| turn(frame) < MOST_LEAN).min_by(least_turned);
    upright.map_or(top, |frame| {
        let (matrix3, joint) =
            (frame.matrix3 * growth(&frame), inverse_of(binds[0]).inverse().translation);
        DAffine3 { matrix3, translation: top.transform_point3(joint) - matrix3 * joint }
    })
}

/// Within the rounding of an exporter.
fn is_near(a: DAffine3, b: DAffine3) -> bool {
    const TOLERANCE: f64 = 1e-4;
    let (scale, reach) = (largest(a.matrix3), a.translation.length());
    a.matrix3.abs_diff_eq(b.matrix3, TOLERANCE * scale)
        && a.translation.abs_diff_eq(b.translation, TOLERANCE * reach.max(1.0))
}

fn largest(matrix: DMat3) -> f64 {
    matrix.to_cols_array().iter().fold(0.0, |most, number| number.abs().max(most))
}
