//! Puts a rig at rest in the pose that it was skinned in. Exporters save the nodes in whichever
//! pose the figure stood in, but garments are made for this one.

use std::collections::HashSet;
use std::mem::discriminant;

use glam::{DAffine3, DMat3};
use taffeta::{Channel, Clip, Interpolation, Joint, Transform, Values};

use crate::error::Result;
use crate::limits;
use crate::model::nodes::{Nodes, columns};

/// Puts the joints where they were `bound`, and returns their matrices. `None` if they stand so.
pub(super) fn assume(
    joints: &mut [Joint],
    nodes: &Nodes,
    bound: &[Option<DAffine3>],
) -> Option<Vec<DAffine3>> {
    let (mut globals, mut has_moved) = (nodes.globals.clone(), false);
    for &node in &nodes.order {
        let parent = nodes.parents[node].map_or(DAffine3::IDENTITY, |parent| globals[parent]);
        let local = bound[node].map(|global| parent.inverse() * global);
        let local = local.filter(|&local| local.is_finite() && !is_near(local, nodes.locals[node]));
        if let Some(local) = local {
            joints[node].rest = Transform::from_matrix(columns(local));
            has_moved = true;
        }
        globals[node] = parent * local.unwrap_or(nodes.locals[node]);
    }
    has_moved.then_some(globals)
}

/// What a clip does not move stays as the file `saved` it. Where the joints now rest otherwise,
/// each clip gets a still channel for that.
pub(super) fn hold_saved_pose(
    clips: &mut [Clip],
    saved: &[Joint],
    resting: &[Joint],
) -> Result<()> {
    let mut stills = Vec::new();
    for (joint, (saved, _)) in
        (0..).zip(saved.iter().zip(resting)).filter(|(_, (a, b))| a.rest != b.rest)
    {
        let values = [
            Values::Translation(vec![saved.rest.translation]),
            Values::Rotation(vec![saved.rest.rotation]),
            Values::Scale(vec![saved.rest.scale]),
        ];
        stills.extend(
            values.map(|values| Channel::new(joint, vec![0.0], values, Interpolation::Step)),
        );
    }
    limits::CHANNELS.check(stills.len().saturating_mul(clips.len()))?;
    let target = |channel: &Channel| (channel.joint, discriminant(&channel.values));
    for clip in clips {
        let moved: HashSet<_> = clip.channels.iter().map(target).collect();
        clip.channels
            .extend(stills.iter().filter(|still| !moved.contains(&target(still))).cloned());
    }
    Ok(())
}

/// Within the rounding of an exporter.
pub(in crate::model) fn is_near(a: DAffine3, b: DAffine3) -> bool {
    const TOLERANCE: f64 = 1e-4;
    let (scale, reach) = (largest(a.matrix3), a.translation.length());
    a.matrix3.abs_diff_eq(b.matrix3, TOLERANCE * scale)
        && a.translation.abs_diff_eq(b.translation, TOLERANCE * reach.max(1.0))
}

pub(in crate::model) fn largest(matrix: DMat3) -> f64 {
    matrix.to_cols_array().iter().fold(0.0, |most, number| number.abs().max(most))
}
