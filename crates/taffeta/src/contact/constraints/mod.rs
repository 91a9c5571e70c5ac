//! Solves stitches and attachments, in the same passes as contacts.
//!
//! A constraint keeps the gap between two points within a ball. In each step `prepare` finds the gap
//! that they would end with, and claims a share of their masses as a contact does. The passes of the
//! response then `pull` it into the ball. Continuous detection comes after, so no seam is drawn through
//! other cloth. Contact takes the two sides of a shut seam as one, by `seams`.

mod seams;
#[cfg(test)]
mod twin;

use super::Contact;
use super::layout::Setup;
use super::stages::Bindings;
use crate::gpu::{Cache, Gpu, Named, Recorder, Shared, Stage, Table, shared_struct, wgsl};
use crate::matrix::rows;
use crate::surface::Surface;
use glam::{DAffine3, Vec3};

shared_struct! {
    /// Each end is a blend of points. One that is let go has no weights.
    pub(crate) struct Constraint {
        first: [u32; 3],
        /// The longest that the gap may be, in m.
        length: f32,
        second: [u32; 3],
        /// `NONE`, or the frame that takes the place of the second end. Those of rigid bodies come first.
        frame: u32,
        first_weights: [f32; 3],
        /// In N, or 0 if it cannot break.
        break_force: f32,
        second_weights: [f32; 3],
        /// Its place among the tensions of those that can.
        tension: u32,
    }
}

shared_struct! {
    /// All zero before its first step.
    struct ConstraintState {
        /// From the second end to the first, if nothing corrected this step.
        gap: [f32; 3],
        /// The longest that it may be after this step.
        allowed: f32,
        /// As in a contact.
        impulse: [f32; 3],
        inverse_effective_mass: f32,
        /// Where it took hold, in its frame.
        place: [f32; 3],
        /// At which it is drawn shut, in m/s.
        speed: f32,
        /// The weights, over their points' masses.
        first_inverse_masses: [f32; 3],
        claim: f32,
        second_inverse_masses: [f32; 3],
        /// 1 if it acts in this slice.
        is_due: u32,
    }
}

shared_struct! {
    /// The rows of a frame's matrices in a tick.
    struct MovingFrame {
        start: [[f32; 4]; 3],
        end: [[f32; 4]; 3],
        inverse_of_start: [[f32; 4]; 3],
    }
}

pub(crate) fn wgsl() -> String {
    [Constraint::wgsl(), ConstraintState::wgsl(), MovingFrame::wgsl()].concat()
}

/// The id of the run that has all stitches. Nothing of their state outlives a layout.
pub(crate) const STITCHES: u64 = 0;

pub(super) struct ConstraintBuffers {
    rows: wgpu::Buffer,
    /// They outlive a layout, or attachments would lose their places.
    pub states: Cache,
    frames: Table<MovingFrame>,
    /// In a world with stitches that can break.
    tensions: Option<wgpu::Buffer>,
}

impl ConstraintBuffers {
    /// For a layout that follows another.
    pub fn after(gpu: &Gpu, last: Option<Self>, tensions: Option<&wgpu::Buffer>) -> Self {
        let mut states = last.map_or_else(|| Cache::new(gpu, "constraint states"), |it| it.states);
        states.take_out(STITCHES);
        Self {
            rows: gpu.storage("constraints", 0),
            states,
            tensions: tensions.cloned(),
            frames: Table::new(gpu, "frames of attachments", Vec::new()),
        }
    }

    pub fn named(&self) -> Vec<Named<'_>> {
        let own = [
            ("constraints", &self.rows),
            ("breakable", &self.rows),
            ("constraint_states", &self.states.buffer),
            ("frames", &self.frames.buffer),
        ];
        own.into_iter().chain(self.tensions.iter().map(|it| ("tensions", it))).collect()
    }

    pub fn frames(&self) -> &wgpu::Buffer {
        &self.frames.buffer
    }

    pub fn bytes(&self) -> u64 {
        self.rows.size() + self.states.bytes() + self.frames.bytes()
    }
}

impl Contact {
    /// Its constraints from the next tick on, in runs with rising ids. A run keeps its state while its
    /// id stays.
    pub fn set_constraints(
        &mut self,
        gpu: &Gpu,
        surface: &Surface,
        runs: &[(u64, Vec<Constraint>)],
        frames: usize,
    ) {
        let Some(own) = &mut self.constraints else { return };
        own.states.keep_only(&Vec::from_iter(runs.iter().map(|run| run.0)));
        for (id, run) in runs {
            if !own.states.has(*id) {
                own.states.insert_zeroed(*id, run.len() * size_of::<ConstraintState>() / 16);
            }
        }
        own.states.upload(gpu);
        let all = Vec::from_iter(runs.iter().flat_map(|run| &run.1).copied());
        own.rows = gpu.storage_with("constraints", &all);
        own.frames = Table::new(gpu, "frames of attachments", vec![Default::default(); frames]);
        self.setup.constraints = all.len() as u32;
        self.bind(gpu, surface);
    }

    /// Each at the start of the next tick and at its end.
    pub fn send_frames(&mut self, gpu: &Gpu, frames: &[[DAffine3; 2]]) {
        let Some(own) = &mut self.constraints else { return };
        let from_origin = DAffine3::from_translation(-Vec3::from(self.setup.origin).as_dvec3());
        for (row, both) in (self.setup.rigid_bodies as usize..).zip(frames) {
            let mut both = both.map(|frame| from_origin * frame);
            // A joint that is scaled to nothing still has a place.
            if !both[0].inverse().is_finite() {
                both = both.map(|frame| DAffine3::from_translation(frame.translation));
            }
            let [start, end, inverse_of_start] = [both[0], both[1], both[0].inverse()].map(rows);
            own.frames.edit(row, |row| *row = MovingFrame { start, end, inverse_of_start });
        }
        own.frames.send(gpu);
    }
}

pub(super) struct Preparation {
    breaking: Option<Stage>,
    prepare: Stage,
}

impl Preparation {
    pub fn new(bindings: &Bindings, buffers: &ConstraintBuffers) -> Self {
        let own = [("moves", bindings.moves()[0])];
        let breaking =
            |_| bindings.stage(wgsl!(contact::constraints::breaking), "constraints_break", &[]);
        Self {
            breaking: buffers.tensions.as_ref().map(breaking),
            prepare: bindings.stage(
                wgsl!(contact::constraints::prepare),
                "constraints_prepare",
                &own,
            ),
        }
    }

    pub fn record(&self, recorder: &mut Recorder, setup: &Setup) {
        let count = setup.constraints.max(recorder.is_survey().into());
        self.breaking.iter().chain([&self.prepare]).for_each(|stage| recorder.each(stage, count));
    }
}
