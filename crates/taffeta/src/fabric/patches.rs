//! Cuts a cloth into patches that each fit one workgroup, halo included.

use super::capacity::{Capacity, DEEPEST_HALO};
use super::halos::{Grower, Region};
use super::pairs::Pairs;
use super::plan::Plan;
use crate::error::{self, Error, Result};
use crate::mesh::{Topology, bounds};
use crate::parallel;
use crate::sorting::sort_by_number;
use glam::Vec3;
use std::ops::Range;

/// A node that carries its position, so that sorting a shuffled mesh reads memory in runs.
#[derive(Clone, Copy)]
struct Placed {
    node: u32,
    at: Vec3,
}

/// In rising order.
fn nodes_of(core: &[Placed]) -> Vec<u32> {
    let mut nodes = Vec::from_iter(core.iter().map(|placed| placed.node));
    nodes.sort_unstable();
    nodes
}

/// The most substeps that a run may then have, and regions whose cores cover every node once. `world_nodes`
/// counts the nodes of the whole world.
pub(super) fn fit(
    topology: &Topology,
    pairs: &Pairs,
    capacity: Capacity,
    world_nodes: usize,
    plan: Plan,
) -> Result<(u32, Vec<Region>)> {
    let nodes = topology.nodes.len() as u32;
    if nodes <= capacity.kick.nodes
        && let Ok(whole) =
            Grower::new(topology, pairs, capacity, DEEPEST_HALO).grow(&Vec::from_iter(0..nodes))
    {
        return Ok((u32::MAX, vec![whole]));
    }
    let attempt = |depth: u32| Ok((depth, cut(topology, pairs, capacity, depth, world_nodes)?));
    // Around a vertex with very many neighbours, only a shallow halo fits.
    attempt(plan.in_runs_of(capacity.deepest_halo(world_nodes)).substeps)
        .or_else(|_: Error| attempt(1))
}

fn cut(
    topology: &Topology,
    pairs: &Pairs,
    capacity: Capacity,
    substeps: u32,
    world_nodes: usize,
) -> Result<Vec<Region>> {
    let count = topology.nodes.len();
    let new_grower = || Grower::new(topology, pairs, capacity, substeps);
    let mut grower = new_grower();
    let mut order =
        Vec::from_iter((0..).zip(&topology.nodes).map(|(node, &at)| Placed { node, at }));
    let mut parts = count.div_ceil(capacity.core(substeps, world_nodes)).max(2);
    // Patches run in waves, and the last takes as long however few it has.
    if parts > capacity.busy {
        parts = parts.next_multiple_of(capacity.busy);
    }
    let mut cores = Vec::new();
    // Halving a patch that is just too large wastes much, so first find a size that most fit.
    for _ in 0..12 {
        cores = bisect(&mut order, 0, parts.min(count));
        let sample = cores.iter().step_by(cores.len().div_ceil(256));
        let failed =
            sample.clone().filter(|&core| grower.grow(&nodes_of(&order[core.clone()])).is_err());
        let share = failed.count() as f64 / sample.len() as f64;
        if share <= 0.02 {
            break;
        }
        parts += (parts as f64 * (0.02 + 0.1 * share)).ceil() as usize;
    }

    let batch = |cores: &[Range<usize>]| {
        let (mut grower, mut regions) = (new_grower(), Vec::new());
        for core in cores {
            grow_or_halve(topology, &mut grower, &mut order[core.clone()].to_vec(), &mut regions)?;
        }
        Ok(regions)
    };
    let mut regions = Vec::new();
    for batch in parallel::map_shares(&cores, batch) {
        match batch {
            Ok(more) => regions.extend(more),
            Err((vertex, needed)) => return Err(too_crowded(vertex, needed, capacity)),
        }
    }
    Ok(regions)
}

/// Refuses a mesh with a hub that no device has room for.
pub(super) fn check_hubs(topology: &Topology) -> Result<()> {
    // Without one, no vertex has a thousand others within three edges.
    let is_hub = |&node: &u32| topology.fans.around(node).len() > 10;
    let mut hubs = (0..topology.nodes.len() as u32).filter(is_hub).peekable();
    if hubs.peek().is_none() {
        return Ok(());
    }
    let (pairs, capacity) = (Pairs::new(topology), Capacity::REFERENCE);
    let mut grower = Grower::new(topology, &pairs, capacity, 1);
    hubs.try_for_each(|hub| {
        let vertex = topology.vertex_of[hub as usize];
        grower.grow(&[hub]).map(drop).map_err(|needed| too_crowded(vertex, needed, capacity))
    })
}

fn too_crowded(vertex: u32, needed: usize, capacity: Capacity) -> Error {
    let what =
        format!("the crowd of vertices within three edges of vertex {vertex} (remesh there)");
    error::too_large(&what, needed as u64, capacity.kick.nodes.into())
}

/// Fails with a vertex that does not fit even alone, and the room that it needs.
fn grow_or_halve(
    topology: &Topology,
    grower: &mut Grower,
    core: &mut [Placed],
    regions: &mut Vec<Region>,
) -> Result<(), (u32, usize)> {
    match grower.grow(&nodes_of(core)) {
        Ok(region) => regions.push(region),
        Err(needed) if core.len() == 1 => {
            return Err((topology.vertex_of[core[0].node as usize], needed));
        }
        Err(_) => {
            for half in bisect(core, 0, 2) {
                grow_or_halve(topology, grower, &mut core[half], regions)?;
            }
        }
    }
    Ok(())
}

/// Splits nodes into compact parts of equal size, by cuts across their longest extent.
fn bisect(nodes: &mut [Placed], first: usize, parts: usize) -> Vec<Range<usize>> {
    if parts == 1 {
        return Vec::from_iter(Some(first..first + nodes.len()));
    }
    let [min, max] = bounds(nodes.iter().map(|node| node.at));
    let extent = max - min;
    let mut axes = [0, 1, 2];
    sort_by_number(&mut axes, |&axis| -f64::from(extent[axis]));
    // Cutting between whole rows of parts keeps the parts square, where halving would not.
    let rows = (parts as f32 * extent[axes[0]] / extent[axes[1]]).sqrt().round() as usize;
    let rows = rows.clamp(2, parts);
    let left_parts = (parts * (rows / 2) + rows / 2) / rows;
    let middle = (nodes.len() as u64 * left_parts as u64 / parts as u64) as usize;
    let order = |a: &Placed, b: &Placed, axis: usize| a.at[axis].total_cmp(&b.at[axis]);
    nodes.select_nth_unstable_by(middle, |a, b| {
        order(a, b, axes[0]).then_with(|| order(a, b, axes[1]))
    });
    let (left, right) = nodes.split_at_mut(middle);
    let (mut cores, more) = parallel::join(
        || bisect(left, first, left_parts),
        || bisect(right, first + middle, parts - left_parts),
    );
    cores.extend(more);
    cores
}
