//! The room that a cloth takes to tear, and its table in `tears`, which `shared.wgsl` describes.

use super::HALO_MARGIN;
use crate::fabric::capacity::{Capacity, Workgroup};
use crate::fabric::halos::Region;
use crate::fabric::layout::{ENDLESS, Folds, TornPatch};
use crate::fabric::model::Model;
use crate::fabric::pairs::Pairs;
use crate::fabric::regions::NodeValues;
use crate::fabric::stability::Bounds;
use crate::fabric::{Cloth, encode};
use crate::mesh::{NONE, Topology};

/// What a patch may have before it tears. That leaves it half as many nodes again.
pub(in crate::fabric) fn reduced(capacity: Capacity) -> Capacity {
    let less =
        |room: Workgroup| Workgroup { nodes: (room.nodes - 2 * HALO_MARGIN) * 2 / 3, ..room };
    Capacity { kick: less(capacity.kick), stretch: less(capacity.stretch), ..capacity }
}

/// The spare nodes of a cloth, which come after those of its topology.
#[derive(Default)]
pub(in crate::fabric) struct Spares {
    pub count: usize,
    /// But for their places.
    pub patches: Vec<TornPatch>,
}

impl Spares {
    /// Gives each region up to as many nodes again as it has.
    pub fn add_to(regions: &mut [Region], nodes: usize, capacity: Capacity) -> Self {
        let mut spares = Self::default();
        for Region { core, kick, stretch, ring_nodes, .. } in regions {
            let room = |all: usize, room: Workgroup| {
                f64::from(room.nodes - 2 * HALO_MARGIN) / all as f64 - 1.0
            };
            let share = room(kick.nodes.len(), capacity.kick)
                .min(room(stretch.nodes.len(), capacity.stretch));
            let more = |whole: usize| (whole as f64 * share.min(1.0)) as usize;
            let (first, own) = ((nodes + spares.count) as u32, more(*core) + HALO_MARGIN as usize);
            let whole_halo = [&mut *kick, &mut *stretch].map(|reach| {
                let halo = reach.nodes.len() - *core;
                reach.nodes.splice(*core..*core, first..first + own as u32);
                reach.nodes.extend(std::iter::repeat_n(
                    first,
                    more(halo) + halo.min(1) * HALO_MARGIN as usize,
                ));
                halo as u32
            });
            spares.patches.push(TornPatch {
                whole_core: *core as u32,
                whole_halo,
                ..TornPatch::default()
            });
            // A copy may be in any ring.
            (*core, *ring_nodes) = (*core + own, [stretch.nodes.len() as u32; 8]);
            spares.count += own;
        }
        spares
    }
}

/// All that a cloth's table is made from.
pub(in crate::fabric) struct Lister<'a> {
    pub cloth: &'a Cloth,
    pub topology: &'a Topology,
    pub model: &'a Model,
    pub pairs: &'a Pairs,
    pub bounds: &'a Bounds,
    /// In the solver's order: the topology's number for each node, pair and triangle.
    pub orders: [&'a [u32]; 3],
    /// The solver's number for each of the topology's triangles.
    pub elements: &'a [u32],
    pub folds: &'a [Folds],
}

impl Lister<'_> {
    /// Also tells the patches where its parts are.
    pub fn table(&self, patches: &mut [TornPatch]) -> Vec<[u32; 4]> {
        let mut rows = vec![[0; 4]; 2 + 2 * patches.len()];
        let mut add = |more: Vec<[u32; 4]>| {
            rows.extend(&more);
            (rows.len() - more.len()) as u32
        };
        let parts = [self.links(), self.corners(), self.elements(), self.pairs()];
        let [first_link, first_corner, first_element, first_pair] = parts.map(&mut add);
        for patch in patches {
            *patch = TornPatch { first_link, first_corner, first_element, first_pair, ..*patch };
        }
        rows
    }

    fn links(&self) -> Vec<[u32; 4]> {
        let Self { cloth, topology, model, .. } = self;
        let usual = cloth.tear_strain.unwrap_or(ENDLESS);
        let strains = NodeValues::new(cloth, topology, usual, |it| it.tear_strain);
        let densities = NodeValues::new(cloth, topology, cloth.fabric.density, |it| it.density);
        let own = |(node, &old): (u32, &u32)| {
            let Some(&vertex) = topology.vertex_of.get(old as usize) else { return [[0; 4]; 2] };
            let [start, end] = [0, 1].map(|side| topology.fans.starts[old as usize + side]);
            // The sides of a split are the bits of a word.
            let is_held = model.is_pinned(old as usize) || end - start > u32::BITS;
            let strain = if is_held { ENDLESS } else { strains.at(old) as f32 };
            let density =
                if model.is_pinned(old as usize) { 0.0 } else { densities.at(old) as f32 };
            [[start, end, strain.to_bits(), density.to_bits()], [node, NONE, 0, vertex]]
        };
        (0..).zip(self.orders[0]).flat_map(own).collect()
    }

    fn corners(&self) -> Vec<[u32; 4]> {
        let Self { topology, bounds, .. } = self;
        let fastest = bounds.fastest().membrane.max(f64::MIN_POSITIVE);
        let corner = |node: u32, triangle: u32| {
            let at = triangle as usize;
            let corner = self.corner_of(triangle, node);
            let spring =
                bounds.membrane.springs[3 * at + corner as usize % 3] * bounds.membrane.caps[at];
            [
                self.elements[at],
                corner,
                ((f64::from(spring) / fastest) as f32).to_bits(),
                self.pairs.pair_of[at],
            ]
        };
        let around = |node: u32| topology.fans.around(node).iter().map(move |&it| corner(node, it));
        (0..topology.nodes.len() as u32).flat_map(around).collect()
    }

    /// Its place among the corners of the user's triangles.
    fn corner_of(&self, triangle: u32, node: u32) -> u32 {
        let corner = self.topology.triangles[triangle as usize].iter().position(|&it| it == node);
        3 * self.topology.origins[triangle as usize] + corner.unwrap_or(0) as u32
    }

    fn elements(&self) -> Vec<[u32; 4]> {
        let Self { topology, model, .. } = self;
        let flipped = topology.wound_backward();
        let own = |&old: &u32| {
            let at = old as usize;
            let ([_, b, c], wings) = (model.membranes[at].gradients, topology.wings(at));
            let wing = |hinge: usize| match wings[hinge] {
                NONE => 3 * topology.origins[at] + hinge as u32,
                wing => self.corner_of(topology.across[at][hinge], wing),
            };
            let share =
                self.bounds.membrane.caps[at] * model.stretch_shares.get(at).unwrap_or(&1.0);
            let shaded = 2 * topology.origins[at] + u32::from(flipped[at]);
            [
                [b.x, c.x, b.y, c.y].map(f32::to_bits),
                [
                    shaded,
                    (model.areas[at] as f32).to_bits(),
                    share.to_bits(),
                    self.folds[self.elements[at] as usize].scale.to_bits(),
                ],
                [wing(0), wing(1), wing(2), 0],
            ]
        };
        self.orders[2].iter().flat_map(own).collect()
    }

    fn pairs(&self) -> Vec<[u32; 4]> {
        let own = |&old: &u32| {
            let pair = &self.pairs.list[old as usize];
            let [first, second] =
                pair.triangles.map(|it| if it == NONE { pair.triangles[0] } else { it });
            let corners = [0, 1, 2, 3]
                .map(|at| self.corner_of(if at == 3 { second } else { first }, pair.corners[at]));
            let stiffest = self.cloth.fabric.stiffest() as f32;
            let caps =
                encode::membrane_caps(self.model, &self.bounds.membrane.caps, stiffest, pair);
            [corners, [self.elements[first as usize], self.elements[second as usize], caps, 0]]
        };
        self.orders[1].iter().flat_map(own).collect()
    }
}
