//! How a tick is cut into slices, and which of them each cloth takes.
//!
//! The host records as many slices as the most demanding thing could need. A cloth that takes fewer
//! steps sits the others out. Between segments all cloths are at about the same time, so that one
//! search for collision planes serves them all.

use crate::gpu::{Shared, shared_struct};

shared_struct! {
    /// One slice of a tick.
    pub(crate) struct Slice {
        number: u32,
        /// In the tick.
        slices: u32,
        segments: u32,
        padding: u32,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Slicing {
    pub slices: u32,
    pub segments: u32,
}

impl Slicing {
    /// One with room for each of these numbers of steps, which are no fewer than the segments.
    pub fn fitting(counts: &[u32], segments: u32) -> Self {
        let most = Self { slices: counts.iter().copied().fold(segments, u32::max), segments };
        let fits = |&steps: &u32| {
            (0..segments).all(|at| most.in_segment(at, steps) <= most.in_segment(at, most.slices))
        };
        if counts.iter().all(fits) {
            return most;
        }
        Self { slices: most.slices.next_multiple_of(segments), segments }
    }

    fn in_segment(self, segment: u32, steps: u32) -> u32 {
        (segment + 1) * steps / self.segments - segment * steps / self.segments
    }

    /// The segment of a slice, and its place in that.
    pub fn place(self, slice: u32) -> (u32, u32) {
        let segment = ((slice + 1) * self.segments - 1) / self.slices;
        (segment, slice - segment * self.slices / self.segments)
    }

    /// Whether what takes this many steps in a tick takes one in a slice.
    pub fn takes(self, steps: u32, slice: u32) -> bool {
        let (segment, place) = self.place(slice);
        place < self.in_segment(segment, steps)
    }

    /// For each slice, the most substeps that something takes in it, if it needs `least` in a tick and
    /// may have any of these counts of steps.
    pub fn most_substeps(self, least: u32, counts: &[u32]) -> Vec<u32> {
        let most = |slice| {
            let taken = counts.iter().filter(|&&steps| self.takes(steps, slice));
            taken.map(|&steps| least.div_ceil(steps)).max().unwrap_or(0)
        };
        (0..self.slices).map(most).collect()
    }

    pub fn first(self) -> Slice {
        Slice { slices: self.slices, segments: self.segments, ..Slice::default() }
    }
}

pub(crate) fn wgsl() -> String {
    Slice::wgsl()
}

#[test]
fn every_count_gets_all_its_steps_and_the_first_slice() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..500 {
        let segments = random.u32(1..13);
        let counts = [(); 3].map(|()| random.u32(segments..70));
        let slicing = Slicing::fitting(&counts, segments);
        assert!(slicing.slices < counts.iter().max().unwrap() + segments);
        for steps in counts.into_iter().chain([slicing.slices]) {
            let taken = (0..slicing.slices).filter(|&slice| slicing.takes(steps, slice));
            assert_eq!((taken.count() as u32, slicing.takes(steps, 0)), (steps, true));
        }
    }
}
