//! Grows the halos around a core of nodes.
//!
//! A force reaches one ring of triangles farther in each substep. So a workgroup that also computes
//! a halo of as many rings, which its neighbours compute too, can take those substeps alone and
//! still get its core exactly right.

use super::capacity::{Capacity, Workgroup};
use super::pairs::Pairs;
use crate::mesh::{NONE, Topology};

/// The nodes that a stage reads, core first, and the triangles or pairs that it computes.
#[derive(Default)]
pub(super) struct Reach {
    pub nodes: Vec<u32>,
    pub items: Vec<u32>,
}

/// A patch, in the topology's numbers.
pub(super) struct Region {
    pub core: usize,
    pub kick: Reach,
    /// Ring by ring.
    pub stretch: Reach,
    /// How many pairs and nodes of that lie within each ring.
    pub ring_pairs: [u32; 8],
    pub ring_nodes: [u32; 8],
}

/// Its marks hold the number of the reach that set them, so none needs clearing.
pub(super) struct Grower<'a> {
    topology: &'a Topology,
    pairs: &'a Pairs,
    capacity: Capacity,
    substeps: usize,
    mark: u32,
    node_marks: Vec<u32>,
    item_marks: Vec<u32>,
}

impl<'a> Grower<'a> {
    pub fn new(
        topology: &'a Topology,
        pairs: &'a Pairs,
        capacity: Capacity,
        substeps: u32,
    ) -> Self {
        Self {
            topology,
            pairs,
            capacity,
            substeps: substeps as usize,
            mark: 0,
            node_marks: vec![0; topology.nodes.len()],
            item_marks: vec![0; topology.triangles.len()],
        }
    }

    /// Fails with the room, in nodes, that it had come to need.
    pub fn grow(&mut self, core: &[u32]) -> Result<Region, usize> {
        let (topology, pairs) = (self.topology, self.pairs);
        let mut stretch = self.begin(core);
        let (mut ring_pairs, mut ring_nodes, mut ring) = ([0; 8], [0; 8], 0..0);
        for depth in 0..self.substeps {
            ring = ring.end..stretch.nodes.len();
            for at in ring.clone() {
                for &triangle in topology.fans.around(stretch.nodes[at]) {
                    self.add_item(&mut stretch, pairs.pair_of[triangle as usize]);
                    self.add_nodes(&mut stretch, &topology.triangles[triangle as usize]);
                }
                fits(stretch.nodes.len().max(stretch.items.len()), self.capacity.stretch)?;
            }
            (ring_pairs[depth], ring_nodes[depth]) = (stretch.items.len() as u32, ring.end as u32);
        }
        Ok(Region { core: core.len(), kick: self.kick(core)?, stretch, ring_pairs, ring_nodes })
    }

    /// The triangles that bend the core: those with a corner or a wing in it.
    fn kick(&mut self, core: &[u32]) -> Result<Reach, usize> {
        let topology = self.topology;
        let mut reach = self.begin(core);
        for &node in core {
            for &triangle in topology.fans.around(node) {
                self.add_item(&mut reach, triangle);
                let own = topology.triangles[triangle as usize].iter().position(|&at| at == node);
                self.add_item(&mut reach, topology.across[triangle as usize][own.unwrap_or(0)]);
            }
        }
        for at in 0..reach.items.len() {
            let triangle = reach.items[at] as usize;
            self.add_nodes(&mut reach, &topology.triangles[triangle]);
            self.add_nodes(&mut reach, &topology.wings(triangle));
        }
        fits(reach.nodes.len(), self.capacity.kick).map(|()| reach)
    }

    fn begin(&mut self, core: &[u32]) -> Reach {
        self.mark += 1;
        let mut reach = Reach::default();
        self.add_nodes(&mut reach, core);
        reach
    }

    fn add_nodes(&mut self, reach: &mut Reach, nodes: &[u32]) {
        for &node in nodes.iter().filter(|&&node| node != NONE) {
            if std::mem::replace(&mut self.node_marks[node as usize], self.mark) != self.mark {
                reach.nodes.push(node);
            }
        }
    }

    fn add_item(&mut self, reach: &mut Reach, item: u32) {
        if item != NONE
            && std::mem::replace(&mut self.item_marks[item as usize], self.mark) != self.mark
        {
            reach.items.push(item);
        }
    }
}

fn fits(needed: usize, room: Workgroup) -> Result<(), usize> {
    if needed <= room.nodes as usize { Ok(()) } else { Err(needed) }
}
