//! Finds the pose that a glTF was skinned in.
//!
//! In the bind pose, joint × inverse bind matrix is the same for all of a skin's joints. The file
//! does not say which matrix that is: it is called the skin's frame here.

use std::cmp::Reverse;

use glam::DAffine3;
use taffeta::Bind;

use super::skins::Binds;
use crate::model::nodes::Nodes;
use crate::model::rig::{inverse_of, is_near, largest};

/// The sine of 60°. A frame that is turned further than this is no guide.
const MOST_LEAN: f64 = 0.87;

/// The matrix that each node had when it was bound, if a skin tells.
pub(super) fn bound(nodes: &Nodes, binds: &Binds) -> Vec<Option<DAffine3>> {
    let mut bound: Vec<Option<DAffine3>> = vec![None; nodes.order.len()];
    let mut rank = vec![0; nodes.order.len()];
    nodes.order.iter().enumerate().for_each(|(place, &node)| rank[node] = place);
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
        let frame = shared.unwrap_or_else(|| frame(&usable, nodes, skin.node));
        for bind in usable {
            bound[bind.joint as usize].get_or_insert(frame * inverse_of(bind).inverse());
        }
    }
    bound
}

/// `binds` has the topmost joint first.
fn frame(binds: &[&Bind], nodes: &Nodes, mesh_node: usize) -> DAffine3 {
    let standing = |bind: &Bind| nodes.globals[bind.joint as usize] * inverse_of(bind);
    let top = standing(binds[0]);
    if binds.iter().all(|bind| is_near(standing(bind), top)) {
        return top;
    }
    // Exporters use one of these. A pose may turn and move the top joint, but hardly scales it.
    let armature = nodes.parents[binds[0].joint as usize].map(|parent| nodes.globals[parent]);
    let usual =
        [Some(DAffine3::IDENTITY), Some(nodes.globals[mesh_node]), armature].into_iter().flatten();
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
