//! The dispatches of a slice of a tick. Cloths share them, so a thousand take no more than one.

use super::buffers::Buffers;
use super::capacity::{Capacity, Workgroup};
use super::layout::{Patch, RESTRICT_LANES};
use super::rope;
use super::variants::Variant;
use crate::gpu::{Gpu, LANES, Named, Recorder, Shader, Stage, wgsl};
use crate::mesh::NONE;
use crate::slicing::Slicing;
use crate::surface::Surface;
use std::cmp::Reverse;

/// The patches of one cloth, for those of its variants that have the same dispatches.
pub(super) struct Listing {
    pub variants: Vec<Variant>,
    pub patches: Vec<Patch>,
}

impl Listing {
    fn is_rope(&self) -> bool {
        self.patches[0].piece.first_rod != NONE
    }

    fn can_tear(&self) -> bool {
        self.patches[0].piece.can_tear != 0
    }

    fn has_gas(&self) -> bool {
        self.patches[0].piece.gas_volume > 0.0
    }
}

/// The patches of all cloths whose steps have the same dispatches.
pub(super) struct Schedule {
    runs: u32,
    /// How many patches take each step of a slice. Cloths with the most steps come first.
    patches: Vec<u32>,
    /// For each slice, the most steps that any of them may take in it.
    steps: Vec<u32>,
    /// In a world with contact.
    choose: Option<Stage>,
    /// From the first buffer of nodes to the second, and back.
    kick: [Stage; 2],
    stretch: [Stage; 2],
    transfer: Option<Transfer>,
    /// For trapped gas: measuring it in either buffer, and finding its pressure.
    gas: Option<([Stage; 2], Stage)>,
}

/// The stages of a coarse level, and the workgroups that each takes for a patch.
struct Transfer {
    restrict: Stage,
    restrict_groups: u32,
    prolong_and_kick: [Stage; 2],
    prolong: Stage,
    prolong_corrections: Stage,
    prolong_groups: u32,
}

impl Schedule {
    /// `choosing` has what `choose.wgsl` reads, in a world with contact.
    pub fn all(
        gpu: &Gpu,
        surface: &Surface,
        buffers: &Buffers,
        choosing: Option<&[Named]>,
        slicing: Slicing,
        mut listings: Vec<Listing>,
    ) -> Vec<Self> {
        let plan = |listing: &Listing| listing.variants[0].plan;
        let kind = |it: &Listing| {
            (plan(it).runs, plan(it).has_coarse_level, it.has_gas(), it.is_rope(), it.can_tear())
        };
        listings.sort_by_cached_key(|listing| (kind(listing), Reverse(plan(listing).steps)));
        // A cloth may be listed more than once, so there can be more patches than one dispatch takes.
        let mut patches = 0;
        let alike = listings.chunk_by(|last, next| {
            patches += last.patches.len();
            let joins = kind(last) == kind(next) && patches + next.patches.len() <= u16::MAX.into();
            patches *= usize::from(joins);
            joins
        });
        alike.map(|it| Self::new(gpu, surface, buffers, choosing, slicing, it)).collect()
    }

    fn new(
        gpu: &Gpu,
        surface: &Surface,
        buffers: &Buffers,
        choosing: Option<&[Named]>,
        slicing: Slicing,
        listings: &[Listing],
    ) -> Self {
        let (plan, capacity) = (listings[0].variants[0].plan, Capacity::of(gpu));
        let list: Vec<Patch> = listings.iter().flat_map(|it| &it.patches).copied().collect();
        let table = gpu.storage_with("fabric patches", &list);
        let kick_size = capacity.kick.trimmed(most(&list, |patch| patch.kick_nodes));
        let stretch_size =
            capacity.stretch.trimmed(most(&list, |patch| patch.stretch_nodes.max(patch.cells)));
        let [even, odd] = buffers.nodes.each_ref().map(|pool| &pool.buffer);
        let shared =
            [&buffers.named()[..], &[("patches", &table), ("tick", &surface.tick)]].concat();
        let both_ways = |shader, name, workgroup: Workgroup| {
            let can_tear = listings[0].can_tear();
            let source = || unrolled(shader, workgroup, can_tear);
            let constants = [workgroup.lanes, workgroup.nodes, can_tear.into()];
            let kernel = gpu.specialized_kernel(name, constants, &source);
            [(even, odd), (odd, even)].map(|(before, after)| {
                kernel.bind(gpu, &[&shared[..], &[("before", before), ("after", after)]].concat())
            })
        };
        let stretch = match (buffers.room.plane_rows, buffers.room.has_holds) {
            (_, true) => "fabric_stretch_and_hold",
            (1.., _) => "fabric_stretch_and_press",
            _ => "fabric_stretch",
        };
        let [kick, stretch] = if listings[0].is_rope() {
            let nodes = most(&list, |it| it.core + it.halo[0] + it.halo[1]).next_power_of_two();
            let size = Workgroup {
                lanes: nodes.clamp(32, rope::LANES),
                nodes: nodes.clamp(32, rope::LANES),
            };
            [
                both_ways(wgsl!(fabric::rope::kick), "rope_kick", size),
                both_ways(wgsl!(fabric::rope::stretch), "rope_stretch", size),
            ]
        } else {
            [
                both_ways(wgsl!(fabric::kick), "fabric_kick", kick_size),
                both_ways(wgsl!(fabric::stretch), stretch, stretch_size),
            ]
        };
        let taking = |step| {
            let own = listings.iter().take_while(|it| it.variants[0].plan.steps > step);
            own.map(|it| it.patches.len() as u32).sum()
        };
        let mut by_slices = vec![0; slicing.slices as usize + 1];
        for Variant { slices, plan } in listings.iter().flat_map(|it| &it.variants) {
            by_slices[*slices as usize] = plan.steps.max(by_slices[*slices as usize]);
        }
        let counts = Vec::from_iter((0..).zip(by_slices).filter(|count| count.1 > 0));
        let steps_in = |slice| {
            let taken = counts.iter().filter(|count| slicing.takes(count.0, slice));
            taken.map(|count| count.1).max().unwrap_or(0)
        };
        let choose = |own: &[Named]| {
            let kernel = gpu.kernel(wgsl!(fabric::choose), "fabric_choose");
            kernel.bind(gpu, &[own, &[("chosen_patches", &table)]].concat())
        };
        Self {
            runs: plan.runs,
            patches: (0..plan.steps).map(taking).collect(),
            steps: (0..slicing.slices).map(steps_in).collect(),
            choose: choosing.map(choose),
            kick,
            stretch,
            gas: listings[0].has_gas().then(|| {
                let stage = |name, own| {
                    gpu.kernel(wgsl!(fabric::gas), name).bind(gpu, &[&shared[..], &[own]].concat())
                };
                let measure =
                    [even, odd].map(|nodes| stage("fabric_measure_gas", ("before", nodes)));
                (measure, stage("fabric_compress_gas", ("pressures", &buffers.folds.buffer)))
            }),
            transfer: plan.has_coarse_level.then(|| {
                let kick = both_ways(wgsl!(fabric::kick), "fabric_prolong_and_kick", kick_size);
                Transfer::new(gpu, &shared, &list, kick)
            }),
        }
    }

    /// Once islands are formed.
    pub fn choose(&self, recorder: &mut Recorder) {
        self.choose.iter().for_each(|stage| recorder.each(stage, self.patches[0]));
    }

    pub fn advance(&self, recorder: &mut Recorder, slice: u32) {
        let (mut kick, mut side) = (&self.kick, 0);
        let steps = self.steps[slice as usize] as usize;
        for &patches in &self.patches[..steps] {
            if let Some((measure, compress)) = &self.gas {
                recorder.groups(&measure[side], [patches, 1]);
                recorder.each(compress, patches);
            }
            for stage in std::iter::once(kick).chain((0..self.runs).map(|_| &self.stretch)) {
                recorder.groups(&stage[side], [patches, 1]);
                side = 1 - side;
            }
            if let Some(transfer) = &self.transfer {
                recorder.groups(&transfer.restrict, [patches, transfer.restrict_groups]);
                kick = &transfer.prolong_and_kick;
            }
        }
        if let Some(transfer) = self.transfer.as_ref().filter(|_| steps > 0) {
            recorder.groups(&transfer.prolong, [self.patches[0], transfer.prolong_groups]);
        }
    }

    /// Gives the coarse level its share of what the tick's last slice was corrected by. That of any
    /// other slice goes with the next step's impulses.
    pub fn transfer_corrections(&self, recorder: &mut Recorder) {
        if let Some(transfer) = &self.transfer {
            let patches = self.patches[0];
            recorder.groups(&transfer.restrict, [patches, transfer.restrict_groups]);
            recorder.groups(&transfer.prolong_corrections, [patches, transfer.prolong_groups]);
        }
    }
}

impl Transfer {
    fn new(gpu: &Gpu, buffers: &[Named], patches: &[Patch], prolong_and_kick: [Stage; 2]) -> Self {
        let stage = |name| gpu.kernel(wgsl!(fabric::coarse::transfer), name).bind(gpu, buffers);
        Self {
            restrict: stage("fabric_restrict"),
            restrict_groups: most(patches, |patch| patch.coarse_nodes * patch.restrict_lanes)
                .div_ceil(RESTRICT_LANES),
            prolong_and_kick,
            prolong: stage("fabric_prolong"),
            prolong_corrections: stage("fabric_prolong_corrections"),
            prolong_groups: most(patches, |patch| patch.core).div_ceil(LANES),
        }
    }
}

fn most(patches: &[Patch], count: fn(&Patch) -> u32) -> u32 {
    patches.iter().map(count).max().unwrap_or(0)
}

/// The source of a stage that takes a patch a workgroup.
fn unrolled(shader: Shader, Workgroup { lanes, nodes }: Workgroup, can_tear: bool) -> String {
    let mut source = format!("const PATCH_LANES = {lanes}u;\nconst PATCH_NODES = {nodes}u;\n");
    source += &format!("const PATCH_MASK = {}u;\n", nodes.next_power_of_two() - 1);
    source += &format!("const CAN_TEAR = {can_tear};\n");
    // Unrolled here: wgpu guards loops in a way that keeps drivers from it, and from registers.
    for line in shader.text().lines() {
        let copies = if line.contains('$') { nodes / lanes } else { 1 };
        (0..copies).for_each(|copy| source += &(line.replace('$', &copy.to_string()) + "\n"));
    }
    source
}
