//! A model's morph targets. Its vertices have them at their default weights, so weights count from those.

use taffeta::{Clip, MorphChannel, MorphTarget};

use crate::error::excerpt;

/// Whether a character can have this many targets, with this many offsets in all.
pub(in crate::model) fn can_be_kept(targets: u64, offsets: u64) -> bool {
    targets <= MorphTarget::MAX_TARGETS && offsets <= MorphTarget::MAX_OFFSETS
}

/// For a clip of a model whose targets are not.
pub(in crate::model) fn warning_of(clip: &str) -> String {
    format!(
        "clip `{}` animates morph targets, which keep their default weights: there are over {}, or they move \
         over {} vertices in all",
        excerpt(clip),
        MorphTarget::MAX_TARGETS,
        MorphTarget::MAX_OFFSETS,
    )
}

/// For a model that keeps only some of its vertices.
pub(super) fn with_vertices(targets: &[MorphTarget], keeps: &[bool]) -> Vec<MorphTarget> {
    let places = Vec::from_iter(keeps.iter().scan(0, |next, &keep| {
        *next += u32::from(keep);
        Some(keep.then(|| *next - 1))
    }));
    let mut targets = targets.to_vec();
    for MorphTarget { offsets, .. } in &mut targets {
        let kept = offsets.iter().filter_map(|&(at, offset)| Some((places[at as usize]?, offset)));
        *offsets = kept.collect();
    }
    targets
}

/// A clip's channels for the targets of another model that have the same names.
pub(in crate::model) fn matched(
    clip: &Clip,
    from: &[MorphTarget],
    to: &[MorphTarget],
) -> Vec<MorphChannel> {
    let moved = |channel: &MorphChannel| {
        let mut channel = channel.clone();
        channel.target =
            to.iter().position(|it| it.name == from[channel.target as usize].name)? as u32;
        Some(channel)
    };
    clip.morph_channels.iter().filter_map(moved).collect()
}
