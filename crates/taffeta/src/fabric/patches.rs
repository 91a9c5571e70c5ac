//! Cuts a cloth into patches that each fit one workgroup.
//!
//! A force reaches one ring of triangles farther in each substep. So a workgroup that also computes
//! a halo of as many rings, which its neighbours compute too, can take those substeps alone and
//! still get its core exactly right. Bending needs one ring more.

use crate::Gpu;
use crate::error::{self, Result};
use crate::mesh::{NONE, Topology, bounds};
use std::ops::Range;

/// What the device's workgroups are like.
#[derive(Clone, Copy, Debug)]
pub(super) struct Capacity {
    pub lanes: u32,
    /// Of one patch. It may have twice as many triangles.
    pub nodes: u32,
    /// How many patches it takes to keep the device busy.
    pub busy: usize,
}

impl Capacity {
    /// The workgroup memory that `step.wgsl` takes for a node.
    const NODE_BYTES: u32 = 32;

    pub fn of(gpu: &Gpu) -> Self {
        let limits = gpu.device.limits();
        let lanes =
            limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        let roomy =
            limits.max_compute_workgroup_storage_size >= 1024 * Self::NODE_BYTES && lanes >= 512;
        let nodes = if roomy { 1024 } else { 512 };
        let busy = match gpu.kind {
            wgpu::DeviceType::Cpu => 1,
            wgpu::DeviceType::DiscreteGpu => 128,
            _ => 32,
        };
        Self { lanes: nodes / 2, nodes, busy }
    }
}

/// A patch, in the topology's numbers.
pub(super) struct Region {
    /// The core, then the halo ring by ring.
    pub nodes: Vec<u32>,
    pub core: usize,
    /// Ring by ring.
    pub triangles: Vec<u32>,
    /// How many of them lie within each ring.
    pub live: [u32; 8],
}

/// Regions whose cores cover every node once. `crowd` counts the nodes of the whole world: the
/// more there are, the larger patches can be without leaving the device idle.
pub(super) fn cut(
    topology: &Topology,
    capacity: Capacity,
    substeps: u32,
    crowd: usize,
) -> Result<Vec<Region>> {
    const SMALLEST_CORE: usize = 24;
    let count = topology.nodes.len();
    let mut grower = Grower::new(topology, capacity, substeps);
    let mut order: Vec<u32> = (0..count as u32).collect();
    let wanted = crowd.div_ceil(capacity.busy).max(SMALLEST_CORE);
    if count <= wanted
        && let Some(whole) = grower.grow(&order)
    {
        return Ok(vec![whole]);
    }

    let side = f64::from(capacity.nodes).sqrt() - 2.0 * f64::from(substeps) - 1.0;
    let mut parts = count.div_ceil(wanted.min((side * side) as usize));
    let mut cores = Vec::new();
    // Halving a patch that is just too large wastes much, so first find a size that most fit.
    for _ in 0..12 {
        cores.clear();
        bisect(topology, &mut order, 0, parts.min(count), &mut cores);
        let sample = cores.iter().step_by(cores.len().div_ceil(256));
        let failed = sample.clone().filter(|&core| grower.grow(&order[core.clone()]).is_none());
        let share = failed.count() as f64 / sample.len() as f64;
        if share <= 0.02 {
            break;
        }
        parts += (parts as f64 * (0.02 + 0.1 * share)).ceil() as usize;
    }

    let mut regions = Vec::new();
    cores.reverse();
    while let Some(core) = cores.pop() {
        order[core.clone()].sort_unstable();
        match grower.grow(&order[core.clone()]) {
            Some(region) => regions.push(region),
            None if core.len() > 1 => {
                bisect(topology, &mut order[core.clone()], core.start, 2, &mut cores)
            }
            None => {
                let vertex = topology.vertex_of[order[core.start] as usize];
                let what = format!("the vertices within {} edges of vertex {vertex}", substeps + 1);
                error::at_most(&what, grower.crowding as u64, capacity.nodes.into())?;
            }
        }
    }
    Ok(regions)
}

/// Splits nodes into compact parts of equal size, by cuts across their longest extent.
fn bisect(
    topology: &Topology,
    nodes: &mut [u32],
    first: usize,
    parts: usize,
    cores: &mut Vec<Range<usize>>,
) {
    if parts == 1 {
        return cores.push(first..first + nodes.len());
    }
    let at = |node: &u32| topology.nodes[*node as usize];
    let [min, max] = bounds(nodes.iter().map(at));
    let extent = max - min;
    let mut axes = [0, 1, 2];
    axes.sort_by(|&a, &b| extent[b].total_cmp(&extent[a]));
    // Cutting between whole rows of parts keeps the parts square, where halving would not.
    let rows = (parts as f32 * extent[axes[0]] / extent[axes[1]]).sqrt().round() as usize;
    let rows = rows.clamp(2, parts);
    let left_parts = (parts * (rows / 2) + rows / 2) / rows;
    let middle = (nodes.len() as u64 * left_parts as u64 / parts as u64) as usize;
    let order = |a: &u32, b: &u32, axis: usize| at(a)[axis].total_cmp(&at(b)[axis]);
    nodes.select_nth_unstable_by(middle, |a, b| {
        order(a, b, axes[0]).then_with(|| order(a, b, axes[1]))
    });
    let (left, right) = nodes.split_at_mut(middle);
    bisect(topology, left, first, left_parts, cores);
    bisect(topology, right, first + middle, parts - left_parts, cores);
}

/// Grows halos. Its marks hold the number of the attempt that set them, so none needs clearing.
struct Grower<'a> {
    topology: &'a Topology,
    capacity: usize,
    substeps: usize,
    attempt: u32,
    node_marks: Vec<u32>,
    triangle_marks: Vec<u32>,
    /// The room that the last attempt had come to need, in nodes.
    crowding: usize,
}

impl<'a> Grower<'a> {
    fn new(topology: &'a Topology, capacity: Capacity, substeps: u32) -> Self {
        Self {
            topology,
            capacity: capacity.nodes as usize,
            substeps: substeps as usize,
            attempt: 0,
            node_marks: vec![0; topology.nodes.len()],
            triangle_marks: vec![0; topology.triangles.len()],
            crowding: 0,
        }
    }

    /// `None` if it does not fit.
    fn grow(&mut self, core: &[u32]) -> Option<Region> {
        let topology = self.topology;
        self.attempt += 1;
        let mut region =
            Region { nodes: Vec::new(), core: core.len(), triangles: Vec::new(), live: [0; 8] };
        core.iter().for_each(|&node| self.add_node(&mut region, node));
        let mut ring = 0..0;
        for depth in 0..self.substeps {
            ring = ring.end..region.nodes.len();
            for at in ring.clone() {
                for &triangle in topology.fans.around(region.nodes[at]) {
                    self.add_triangle(&mut region, triangle);
                }
                self.fits(&region)?;
            }
            region.live[depth] = region.triangles.len() as u32;
        }
        // A triangle also bends the nodes that are its wings.
        for at in ring {
            let node = region.nodes[at];
            for &triangle in topology.fans.around(node) {
                let facing = topology.triangles[triangle as usize]
                    .iter()
                    .zip(topology.across[triangle as usize]);
                for (_, other) in facing.filter(|&(&corner, other)| corner == node && other != NONE)
                {
                    self.add_triangle(&mut region, other);
                }
            }
        }
        let inner = region.live[self.substeps - 2] as usize;
        for at in inner..region.triangles.len() {
            let wings = topology.wings(region.triangles[at] as usize);
            wings
                .into_iter()
                .filter(|&wing| wing != NONE)
                .for_each(|wing| self.add_node(&mut region, wing));
        }
        self.fits(&region).map(|()| region)
    }

    fn fits(&mut self, region: &Region) -> Option<()> {
        self.crowding = region.nodes.len().max(region.triangles.len().div_ceil(2));
        (self.crowding <= self.capacity).then_some(())
    }

    fn add_node(&mut self, region: &mut Region, node: u32) {
        if std::mem::replace(&mut self.node_marks[node as usize], self.attempt) != self.attempt {
            region.nodes.push(node);
        }
    }

    fn add_triangle(&mut self, region: &mut Region, triangle: u32) {
        if std::mem::replace(&mut self.triangle_marks[triangle as usize], self.attempt)
            != self.attempt
        {
            region.triangles.push(triangle);
            self.topology.triangles[triangle as usize]
                .into_iter()
                .for_each(|node| self.add_node(region, node));
        }
    }
}
