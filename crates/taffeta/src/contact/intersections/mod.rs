//! Finds what has crossed already, at the start of a tick that may have crossings.
//!
//! `detect` tests edges against triangles, and finds the direction that shortens each line of
//! intersection (Volino and Magnenat-Thalmann, 2006). `rays` tell which vertices are inside a mesh.
//! In the tick's steps, `untangle` leads those out, and waives the contacts that would hold them.

use super::layout::Setup;
use super::spread::{Spread, groups_for_vertices};
use super::stages::Bindings;
use crate::gpu::{Recorder, Stage, wgsl};

pub(super) struct IntersectionTest {
    forget: Stage,
    detect: Stage,
    enclose: Stage,
}

impl IntersectionTest {
    pub fn new(bindings: &Bindings) -> Self {
        let stage = |name| bindings.stage(wgsl!(contact::intersections::detect), name, &[]);
        Self {
            forget: stage("contact_forget"),
            detect: stage("contact_intersections"),
            enclose: stage("contact_enclose"),
        }
    }

    pub fn record(&self, recorder: &mut Recorder, setup: &Setup, spread: Spread) {
        recorder.each(&self.forget, setup.first_ball_point);
        recorder.groups(&self.detect, [spread.search, 1]);
        if setup.points > setup.first_collider_point {
            recorder.groups(&self.enclose, [groups_for_vertices(setup), 1]);
        }
    }
}
