//! Pushes contacts apart, with Coulomb friction.
//!
//! A few passes of `push` solve all contacts at once, by Jacobi iteration with mass splitting (Tonge
//! and others, 2012), and `apply` gives each point the result. They start from the last step's
//! impulses. So few are still soft under a great
//! load: they give a thickness and friction, and no guarantee.

use super::layout::Setup;
use super::spread::Spread;
use super::stages::Bindings;
use crate::gpu::{Recorder, Stage, wgsl};

/// How often the contacts of a step are pushed apart.
const PASSES: usize = 4;

pub(super) struct Response {
    push: Vec<Stage>,
    apply: Stage,
    /// In a world that measures them: of contacts, and of any constraints.
    forces: [Option<Stage>; 2],
}

impl Response {
    pub fn new(bindings: &Bindings) -> Self {
        // The warm start is in the first.
        let moves = |stage: usize| bindings.moves()[stage % 3];
        let (shader, name) = match bindings.has_constraints() {
            true => (wgsl!(contact::constraints::pull), "contact_push_and_pull"),
            false => (wgsl!(contact::response::push), "contact_push"),
        };
        let pass = |at| {
            let own = [("moved", moves(at)), ("moves", moves(at + 1)), ("spent", moves(at + 2))];
            bindings.stage(shader, name, &own)
        };
        let last = [("last_moves", moves(PASSES)), ("spent", moves(PASSES - 1))];
        let forces = |name| bindings.stage(wgsl!(contact::response::forces), name, &[]);
        let measures = bindings.measures_forces();
        Self {
            forces: [
                measures.then(|| forces("forces_of_contacts")),
                (measures && bindings.has_constraints()).then(|| forces("forces_of_constraints")),
            ],
            push: (0..PASSES).map(pass).collect(),
            apply: bindings.stage(wgsl!(contact::response::apply), "contact_apply", &last),
        }
    }

    pub fn record(&self, recorder: &mut Recorder, setup: &Setup, spread: Spread) {
        self.push.iter().for_each(|pass| recorder.groups(pass, [spread.contacts, 1]));
        recorder.each(&self.apply, setup.points);
        let [of_contacts, of_constraints] = &self.forces;
        of_contacts.iter().for_each(|it| recorder.groups(it, [spread.contacts, 1]));
        let constraints = setup.constraints.max(recorder.is_survey().into());
        of_constraints.iter().for_each(|it| recorder.each(it, constraints));
    }
}
