//! The dispatches of a slice of a tick. Cloths share them, so a thousand take no more than one.

use super::buffers::Buffers;
use super::capacity::{Capacity, Workgroup};
use super::layout::Patch;
use super::plan::Plan;
use crate::gpu::{Gpu, LANES, Named, Recorder, Shader, Stage, wgsl};
use crate::surface::Surface;
use std::cmp::Reverse;

/// The patches of all cloths whose steps have the same dispatches.
pub(super) struct Schedule {
    runs: u32,
    /// How many patches take each step of a slice. Cloths with the most steps come first.
    patches: Vec<u32>,
    /// From the first buffer of nodes to the second, and back.
    kick: [Stage; 2],
    stretch: [Stage; 2],
    transfer: Option<Transfer>,
}

/// The stages of a coarse level, and the workgroups that each takes for a patch.
struct Transfer {
    restrict: Stage,
    restrict_groups: u32,
    prolong_and_kick: [Stage; 2],
    prolong: Stage,
    prolong_contact: Stage,
    prolong_groups: u32,
}

impl Schedule {
    /// For all patches, each with the plan of a slice.
    pub fn all(
        gpu: &Gpu,
        surface: &Surface,
        buffers: &Buffers,
        mut patches: Vec<(Plan, Patch)>,
    ) -> Vec<Self> {
        let kind = |plan: &Plan| (plan.runs, plan.has_coarse_level);
        patches.sort_by_key(|(plan, _)| (kind(plan), Reverse(plan.steps)));
        let alike = patches.chunk_by(|a, b| kind(&a.0) == kind(&b.0));
        alike.map(|patches| Self::new(gpu, surface, buffers, patches)).collect()
    }

    fn new(gpu: &Gpu, surface: &Surface, buffers: &Buffers, patches: &[(Plan, Patch)]) -> Self {
        let (plan, capacity) = (patches[0].0, Capacity::of(gpu));
        let list: Vec<Patch> = patches.iter().map(|patch| patch.1).collect();
        let table = gpu.storage_with("fabric patches", &list);
        let kick_size = capacity.kick.trimmed(most(&list, |patch| patch.kick_nodes));
        let stretch_size =
            capacity.stretch.trimmed(most(&list, |patch| patch.stretch_nodes.max(patch.cells)));
        let [even, odd] = buffers.nodes.each_ref().map(|pool| &pool.buffer);
        let shared =
            [&buffers.named()[..], &[("patches", &table), ("tick", &surface.tick)]].concat();
        let both_ways = |shader, name, workgroup: Workgroup| {
            let kernel = gpu.sized_kernel(name, workgroup.nodes, &|| unrolled(shader, workgroup));
            [(even, odd), (odd, even)].map(|(before, after)| {
                kernel.bind(gpu, &[&shared[..], &[("before", before), ("after", after)]].concat())
            })
        };
        let has_planes = buffers.transfers.spare > 0;
        let stretch = if has_planes { "fabric_stretch_and_press" } else { "fabric_stretch" };
        let taking = |step| patches.partition_point(|(plan, _)| plan.steps > step) as u32;
        Self {
            runs: plan.runs,
            patches: (0..plan.steps).map(taking).collect(),
            kick: both_ways(wgsl!(fabric::kick), "fabric_kick", kick_size),
            stretch: both_ways(wgsl!(fabric::stretch), stretch, stretch_size),
            transfer: plan.has_coarse_level.then(|| {
                let kick = both_ways(wgsl!(fabric::kick), "fabric_prolong_and_kick", kick_size);
                Transfer::new(gpu, &shared, &list, kick)
            }),
        }
    }

    pub fn advance(&self, recorder: &mut Recorder) {
        let (mut kick, mut side) = (&self.kick, 0);
        for &patches in &self.patches {
            for stage in std::iter::once(kick).chain((0..self.runs).map(|_| &self.stretch)) {
                recorder.groups(&stage[side], [patches, 1]);
                side = 1 - side;
            }
            if let Some(transfer) = &self.transfer {
                recorder.groups(&transfer.restrict, [patches, transfer.restrict_groups]);
                kick = &transfer.prolong_and_kick;
            }
        }
        if let Some(transfer) = &self.transfer {
            recorder.groups(&transfer.prolong, [self.patches[0], transfer.prolong_groups]);
        }
    }

    /// Gives the coarse level its share of what contact did, once the nodes have accepted that.
    pub fn transfer_contact(&self, recorder: &mut Recorder) {
        if let Some(transfer) = &self.transfer {
            let patches = self.patches[0];
            recorder.groups(&transfer.restrict, [patches, transfer.restrict_groups]);
            recorder.groups(&transfer.prolong_contact, [patches, transfer.prolong_groups]);
        }
    }
}

impl Transfer {
    fn new(gpu: &Gpu, buffers: &[Named], patches: &[Patch], prolong_and_kick: [Stage; 2]) -> Self {
        let stage = |name| gpu.kernel(wgsl!(fabric::coarse::transfer), name).bind(gpu, buffers);
        Self {
            restrict: stage("fabric_restrict"),
            restrict_groups: most(patches, |patch| patch.coarse_nodes),
            prolong_and_kick,
            prolong: stage("fabric_prolong"),
            prolong_contact: stage("fabric_prolong_contact"),
            prolong_groups: most(patches, |patch| patch.core).div_ceil(LANES),
        }
    }
}

fn most(patches: &[Patch], count: fn(&Patch) -> u32) -> u32 {
    patches.iter().map(count).max().unwrap_or(0)
}

/// The source of a stage that takes a patch a workgroup.
fn unrolled(shader: Shader, Workgroup { lanes, nodes }: Workgroup) -> String {
    let mut source = format!("const PATCH_LANES = {lanes}u;\nconst PATCH_NODES = {nodes}u;\n");
    source += &format!("const PATCH_MASK = {}u;\n", nodes.next_power_of_two() - 1);
    // Unrolled here: wgpu guards loops in a way that keeps drivers from it, and from registers.
    for line in shader.text().lines() {
        let copies = if line.contains('$') { nodes / lanes } else { 1 };
        (0..copies).for_each(|copy| source += &(line.replace('$', &copy.to_string()) + "\n"));
    }
    source
}
