//! Pushes contacts apart, with Coulomb friction.
//!
//! Three passes of `push` solve all contacts at once, by Jacobi iteration with mass splitting (Tonge
//! and others, 2012), and `apply` gives each point the result. They start from the last step's
//! impulses. So few are still soft under a great
//! load: they give a thickness and friction, and no guarantee.

use super::layout::{PASSES, Setup};
use super::spread::Spread;
use super::stages::Bindings;
use crate::gpu::{Recorder, Stage, wgsl};

pub(super) struct Response {
    push: [Stage; PASSES],
    apply: Stage,
}

impl Response {
    pub fn new(bindings: &Bindings) -> Self {
        let moves = bindings.moves();
        let pass = |index: usize| {
            let own = [("moved", moves[index]), ("moves", moves[index + 1])];
            bindings.stage(wgsl!(contact::response::push), "contact_push", &own)
        };
        let names = ["starting_moves", "first_moves", "second_moves", "third_moves"];
        let all = Vec::from_iter(names.into_iter().zip(moves));
        Self {
            push: std::array::from_fn(pass),
            apply: bindings.stage(wgsl!(contact::response::apply), "contact_apply", &all),
        }
    }

    pub fn record(&self, recorder: &mut Recorder, setup: &Setup, spread: Spread) {
        self.push.iter().for_each(|pass| recorder.groups(pass, [spread.contacts, 1]));
        recorder.each(&self.apply, setup.points);
    }
}
