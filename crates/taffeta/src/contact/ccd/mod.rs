//! Continuous collision detection, which lets a step stand only if no two features meet along it.
//!
//! `detect` follows each pair along its corrected displacements. Those that would still meet join
//! impact `zones` (Provot, 1997), each of which moves as one. A zone here translates and does not
//! turn. Only relative motion counts, so speed does not trouble it. One workgroup merges all zones.

use super::layout::Setup;
use super::spread::Spread;
use super::stages::Bindings;
use crate::gpu::{Recorder, Stage, wgsl};

pub(super) struct Ccd {
    detect: Stage,
    merge: Stage,
    recheck: Stage,
    settle: Stage,
}

impl Ccd {
    pub fn new(bindings: &Bindings) -> Self {
        let stage = |name| bindings.stage(wgsl!(contact::ccd::zones), name, &[]);
        Self {
            detect: stage("contact_ccd"),
            merge: stage("contact_merge"),
            recheck: stage("contact_recheck"),
            settle: stage("contact_settle"),
        }
    }

    pub fn record(&self, recorder: &mut Recorder, setup: &Setup, spread: Spread) {
        recorder.groups(&self.detect, [spread.pairs, 1]);
        for _ in 0..setup.spread_rounds.max(recorder.is_survey().into()) {
            recorder.groups(&self.merge, [1, 1]);
            recorder.groups(&self.recheck, [spread.recheck, 1]);
        }
        recorder.groups(&self.settle, [1, 1]);
    }
}
