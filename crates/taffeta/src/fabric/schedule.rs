//! The dispatches of a slice of a tick. Cloths share them, so a thousand take no more than one.

use super::capacity::Workgroup;
use super::layout::{self, Patch};
use super::plan::{LOOKAHEAD, Plan};
use crate::gpu::{Recorder, Stage};

/// The patches of all cloths with one number of runs in a step.
pub(super) struct Schedule {
    pub runs: u32,
    /// How many patches take each step of a slice. Cloths with the most steps come first.
    pub patches: Vec<u32>,
    /// From the first buffer of nodes to the second, and back.
    pub kick: [Stage; 2],
    pub stretch: [Stage; 2],
}

impl Schedule {
    /// How many of these patches, sorted by falling steps, take each step.
    pub fn count(patches: &[(Plan, Patch)]) -> Vec<u32> {
        let taking = |step| patches.partition_point(|(plan, _)| plan.steps > step) as u32;
        (0..patches[0].0.steps).map(taking).collect()
    }

    pub fn advance(&self, recorder: &mut Recorder) {
        let mut sides = [0, 1].into_iter().cycle();
        for &patches in &self.patches {
            let step = std::iter::once(&self.kick).chain((0..self.runs).map(|_| &self.stretch));
            for (stage, side) in step.zip(&mut sides) {
                recorder.groups(&stage[side], [patches, 1]);
            }
        }
    }
}

/// The source of a stage that takes a patch a workgroup.
pub(super) fn source(Workgroup { lanes, nodes }: Workgroup, stage: &str) -> String {
    let mut source = layout::wgsl() + include_str!("patch.wgsl");
    source += &format!("const PATCH_LANES = {lanes}u;\nconst PATCH_NODES = {nodes}u;\n");
    source += &format!("const PATCH_MASK = {}u;\n", nodes.next_power_of_two() - 1);
    source += &format!("const LOOKAHEAD = {LOOKAHEAD:?};\n");
    // Unrolled here: wgpu guards loops in a way that keeps drivers from it, and from registers.
    for line in stage.lines() {
        let copies = if line.contains('$') { nodes / lanes } else { 1 };
        (0..copies).for_each(|copy| source += &(line.replace('$', &copy.to_string()) + "\n"));
    }
    source
}
