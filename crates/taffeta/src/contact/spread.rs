//! How the work of a step is spread over a device. None of it changes a result.

use super::layout::{FEW_LANES, Setup};
use crate::gpu::{Gpu, LANES};

/// The levels of the tree that `contact_leaves` makes.
pub(super) const LOW_LEVELS: u32 = 4;
const MOST_SPREAD_ROUNDS: u32 = 8;

/// The workgroups of the stages that loop over their work.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    pub pairs: u32,
    pub contacts: u32,
    pub search: u32,
    pub recheck: u32,
    /// The fewest and the most rounds of merging that get dispatches of their own.
    rounds: [u32; 2],
}

impl Spread {
    /// Also sets the parts of the setup that follow from the device.
    pub fn fit(gpu: &Gpu, setup: &mut Setup) -> Self {
        let faces = setup.faces;
        let groups = |lanes: u32, most: u32| lanes.div_ceil(FEW_LANES).clamp(1, most);
        let is_software = gpu.kind == wgpu::DeviceType::Cpu;
        // Few enough nodes are walked past sooner than a dispatch could join them.
        let builds_top_levels = faces > if is_software { 1 << 10 } else { 1 << 15 };
        setup.top = (setup.depth - 1).min(if builds_top_levels { u32::MAX } else { LOW_LEVELS });
        // A small world needs none. Mesa's software driver cuts a long invocation short.
        let by_size = setup.first_ball_face.max(faces - setup.leaves) / (2 * LANES);
        let rounds = if is_software { [by_size.min(4); 2] } else { [0, MOST_SPREAD_ROUNDS] };
        setup.spread_rounds = rounds[0].max(by_size.min(1));
        let searching = faces - (setup.first_ball_face - setup.first_collider_leaf);
        // A triangle meets so many others that more would only leave some multiprocessors idle at the end.
        let most = if 2 * setup.leaves > faces { 16 } else { FEW_LANES };
        let [fewest, most] = if is_software { [FEW_LANES; 2] } else { [4, most] };
        setup.seekers = (searching / 2048).next_power_of_two().clamp(fewest, most);
        let search = searching.div_ceil(setup.seekers).clamp(1, 1 << 15);
        if is_software {
            // It pays for every invocation, busy or not.
            let some = groups(faces / 8, 1 << 15);
            return Self { pairs: some, contacts: some, search, recheck: some, rounds };
        }
        Self {
            pairs: groups((2 * faces).max(1 << 17).min(8 * faces), 4096),
            contacts: groups(2 * faces, 1024),
            search,
            recheck: groups(16 * faces, 512),
            rounds,
        }
    }

    /// For a tick after some that took these many. A round that one workgroup must take alone costs as
    /// much as a hundred idle dispatches.
    pub fn rounds_after(&self, recent: &[u32]) -> u32 {
        recent.iter().copied().max().unwrap_or(0).clamp(self.rounds[0], self.rounds[1])
    }
}

/// For a stage that loops over the vertices of cloth.
pub(super) fn groups_for_vertices(setup: &Setup) -> u32 {
    setup.first_ball_point.div_ceil(FEW_LANES).min(1 << 15)
}
