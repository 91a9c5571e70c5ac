//! Makes contacts of the listed pairs that touch in this step.
//!
//! `gaps` and `solids` measure the distance between two features, and `sweep` follows it along their
//! displacements by conservative advancement. `touch` makes the contacts. Each recalls its last
//! step, so friction can pull back what slipped, and holds without creeping.

#[cfg(test)]
mod twin;

use super::spread::Spread;
use super::stages::Bindings;
use crate::gpu::{Recorder, Stage, wgsl};

pub(super) struct NarrowPhase(Stage);

impl NarrowPhase {
    pub fn new(bindings: &Bindings) -> Self {
        let own = [("moves", bindings.moves()[0])];
        Self(bindings.stage(wgsl!(contact::narrow_phase::touch), "contact_touch", &own))
    }

    pub fn record(&self, recorder: &mut Recorder, spread: Spread) {
        recorder.groups(&self.0, [spread.pairs, 1]);
    }
}
