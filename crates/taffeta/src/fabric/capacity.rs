//! How large a device's workgroups are, and so how large and deep patches should be.

use crate::Gpu;

/// As many rings as a patch has counts for.
pub(super) const DEEPEST_HALO: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Workgroup {
    pub lanes: u32,
    /// Of one patch. It may have as many pairs of triangles.
    pub nodes: u32,
}

impl Workgroup {
    /// One with no more room than it takes to hold this many nodes, since idle lanes still load.
    pub fn trimmed(self, nodes: u32) -> Self {
        let nodes = nodes.next_multiple_of(512).min(self.nodes);
        Self { lanes: if nodes <= self.lanes { nodes } else { nodes / 2 }, nodes }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Capacity {
    /// It takes 32 bytes a node, and its slots can number 1,024.
    pub kick: Workgroup,
    /// It takes 24 bytes a node.
    pub stretch: Workgroup,
    /// How many patches it takes to keep the device busy.
    pub busy: usize,
}

impl Capacity {
    /// That of a large desktop GPU, which no device exceeds.
    pub const REFERENCE: Self = Self {
        kick: Workgroup { lanes: 512, nodes: 1024 },
        stretch: Workgroup { lanes: 768, nodes: 1536 },
        busy: 128,
    };

    pub fn of(gpu: &Gpu) -> Self {
        let limits = gpu.device.limits();
        let most_lanes =
            limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        let largest = |node_bytes: u32, most_nodes: u32| {
            let fitting =
                (limits.max_compute_workgroup_storage_size / node_bytes).min(2 * most_lanes);
            let nodes = fitting.clamp(512, most_nodes) / 512 * 512;
            Workgroup { lanes: nodes / 2, nodes }
        };
        let busy = match gpu.kind {
            wgpu::DeviceType::Cpu => 1,
            wgpu::DeviceType::DiscreteGpu => Self::REFERENCE.busy,
            _ => 32,
        };
        Self {
            kick: largest(32, Self::REFERENCE.kick.nodes),
            stretch: largest(24, Self::REFERENCE.stretch.nodes),
            busy,
        }
    }

    /// The most substeps that are worth taking in one dispatch. `world_nodes` counts the nodes of the
    /// whole world: the more there are, the larger patches can be without leaving the device idle.
    pub fn deepest_run(&self, nodes: usize, world_nodes: usize) -> u32 {
        // A cloth of one patch has no halo.
        if nodes <= self.kick.nodes as usize { u32::MAX } else { self.deepest_halo(world_nodes) }
    }

    pub fn deepest_halo(&self, world_nodes: usize) -> u32 {
        let side = (self.core(4, world_nodes) as f64).sqrt();
        let room = (f64::from(self.stretch.nodes).sqrt() - side) / 2.0;
        (room.min(side / 2.4) as u32).clamp(4, DEEPEST_HALO)
    }

    /// The nodes that a patch should own.
    pub fn core(&self, substeps: u32, world_nodes: usize) -> usize {
        let inside = |room: Workgroup, halo: f64| {
            (f64::from(room.nodes).sqrt() - 2.0 * halo).powi(2) as usize
        };
        let largest = inside(self.kick, 2.6).min(inside(self.stretch, f64::from(substeps) + 0.1));
        // A smaller core would be mostly halo, which costs memory and saves no time.
        let smallest = (3 * substeps.min(4)).pow(2) as usize;
        world_nodes.div_ceil(self.busy).max(smallest).min(largest)
    }
}
