//! Lists the pairs of features that may touch.
//!
//! Faces are the leaves of a `tree` of moving boxes. `search` fills it and finds the pairs, by a
//! `descent` that a workgroup shares. An island keeps its pairs until the tick ends or one of its points
//! strays from its predicted path. While all do, these stages return at once.

use super::layout::Setup;
use super::spread::{LOW_LEVELS, Spread};
use super::stages::Bindings;
use crate::gpu::{Recorder, Stage, wgsl};

pub(super) struct BroadPhase {
    leaves: Stage,
    top_levels: Stage,
    search: Stage,
}

impl BroadPhase {
    pub fn new(bindings: &Bindings) -> Self {
        let stage = |name| bindings.stage(wgsl!(contact::broad_phase::search), name, &[]);
        Self {
            leaves: stage("contact_leaves"),
            top_levels: stage("contact_top_levels"),
            search: stage("contact_search"),
        }
    }

    pub fn record(&self, recorder: &mut Recorder, setup: &Setup, spread: Spread) {
        recorder.each(&self.leaves, setup.leaves.max(setup.bodies));
        recorder.groups(&self.top_levels, [u32::from(setup.top > LOW_LEVELS), 1]);
        recorder.groups(&self.search, [spread.search, 1]);
    }
}
