//! Islands: the bodies that could meet in a tick. A body is a cloth, a set of particles or a mesh collider.
//!
//! They are formed on the GPU at the start of each tick, from boxes around where each body may go. The
//! host could learn that only by a readback, whose delay differs from run to run. An island takes the
//! steps that its most demanding body needs, and has its pairs listed again only when one of its own
//! points strays. Solids, and meshes that stand still, join no islands together.

use super::layout::Setup;
use super::stages::Bindings;
use crate::Settings;
use crate::gpu::{Recorder, Stage, wgsl};

/// Steps a second. Between the two, an island takes as many as its fabric needs.
const STEP_RATES: [u32; 2] = [360, 3600];

/// The steps of contact that a body needs in a tick, by the company that it has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Needs {
    /// With nothing to meet, not even itself.
    pub alone: u32,
    pub for_weight: u32,
    /// Where something can drive layers of cloth together.
    pub for_blows: u32,
}

impl Needs {
    pub fn always(steps: u32) -> Self {
        Self { alone: steps, for_weight: steps, for_blows: steps }
    }

    pub fn all(self) -> [u32; 3] {
        [self.alone, self.for_weight, self.for_blows]
    }
}

/// What a world's contact asks of every cloth's steps.
#[derive(Clone, Copy)]
pub(crate) struct StepRules {
    /// In a tick.
    pub fewest: u32,
    most: u32,
    /// Whether anything in the world can drive layers together.
    pub presses_layers: bool,
}

impl StepRules {
    pub fn new(settings: &Settings, presses_layers: bool) -> Self {
        let [fewest, most] = STEP_RATES.map(|rate| rate.div_ceil(settings.tick_rate));
        Self { fewest, most, presses_layers }
    }

    /// For fabric that wants this many now, and wanted `foreseen` under the loads that last. Only what it
    /// wanted then is cut down to the most.
    pub fn steps(self, foreseen: u32, wanted: u32) -> u32 {
        let foreseen = foreseen.max(self.fewest);
        foreseen.max(wanted).div_ceil(foreseen.div_ceil(self.most))
    }
}

pub(super) struct Islands {
    link: Stage,
    form: Stage,
}

impl Islands {
    pub fn new(bindings: &Bindings) -> Self {
        let stage = |name| bindings.stage(wgsl!(contact::islands::form), name, &[]);
        Self { link: stage("contact_link"), form: stage("contact_form_islands") }
    }

    pub fn record(&self, recorder: &mut Recorder, setup: &Setup) {
        recorder.groups(&self.link, [setup.bodies.min(1 << 15), 1]);
        recorder.groups(&self.form, [1, 1]);
    }
}
