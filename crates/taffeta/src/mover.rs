//! What the cloth models and colliding particles have in common: their part in a tick.

use crate::gpu::{Recorder, Stage};

/// A tick is cut into slices, as `slicing` describes.
pub(crate) trait Mover {
    fn begin(&self, recorder: &mut Recorder);
    /// Moves through one slice, as if nothing were in the way.
    fn advance(&self, recorder: &mut Recorder, slice: u32);
    /// With contact: the stages that deal with it, and the number of points.
    fn handover(&self) -> Option<(&Handover, u32)>;
    fn finish(&self, recorder: &mut Recorder);

    fn offer(&self, recorder: &mut Recorder) {
        if let Some((handover, points)) = self.handover() {
            recorder.each(&handover.offer, points);
        }
    }

    fn accept(&self, recorder: &mut Recorder) {
        if let Some((handover, points)) = self.handover() {
            recorder.each(&handover.accept, points);
        }
    }
}

/// The stages between a mover's own state and the points of contact.
pub(crate) struct Handover {
    /// Says where each point starts the tick.
    pub enter: Stage,
    /// Says where the slice took it.
    pub offer: Stage,
    /// Takes contact's correction.
    pub accept: Stage,
}
