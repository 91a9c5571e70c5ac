//! Tells the cloth that a limb wears from the cloth that only hangs beside it.

use super::fitting::{Fitting, Spot};
use crate::fabric::{PreparedCloth, distances_to_pins};
use crate::maps::distinct;
use crate::mesh::{NONE, Topology};
use glam::DVec3;

/// The mean of the directions from an arm to a piece of cloth is shorter than this if the piece
/// wraps the arm,
const WRAPPING: f64 = 0.5;
/// and rises by more than this if the piece lies on it.
const LYING: f64 = 0.5;
/// From the body, as shares of its size: up to where cloth lies close, and from where it hangs loose.
const SLACK: [f64; 2] = [0.03, 0.08];

impl Fitting<'_> {
    /// For each vertex of a cloth, the shoulder of the arm that wears it, or `NONE`. `spots` are the
    /// vertices' nearest on the body.
    pub(super) fn sleeves(&self, cloth: &Topology, spots: &[Spot]) -> Vec<u32> {
        let spot_of = |node: usize| &spots[cloth.vertex_of[node] as usize];
        let mut arms =
            Vec::from_iter((0..cloth.nodes.len()).map(|node| self.arm_at(spot_of(node))));
        let side = self.side();
        for arm in distinct(arms.iter().copied().filter(|&arm| arm != NONE)) {
            let (piece_of, pieces) = cloth.islands(|node| arms[node as usize] == arm);
            let nodes = || piece_of.iter().enumerate().filter(|entry| *entry.1 != NONE);
            let mut sums = vec![(DVec3::ZERO, 0.0); pieces];
            for (node, &piece) in nodes() {
                let (directions, count) = &mut sums[piece as usize];
                *directions += self.outward(spot_of(node), side);
                *count += 1.0;
            }
            for (node, &piece) in nodes() {
                let mean = sums[piece as usize].0 / sums[piece as usize].1;
                if mean.length() > WRAPPING && mean.y < LYING {
                    arms[node] = NONE;
                }
            }
        }
        cloth.node_of.iter().map(|&node| arms.get(node as usize).copied().unwrap_or(NONE)).collect()
    }

    /// For each vertex: from 0 if the skin beside it takes it along, to 1 if it only hangs from its pins.
    /// `is_rigid` says that those are tied to a joint, and so do not go with the skin themselves.
    pub(super) fn looseness(
        &self,
        prepared: &PreparedCloth,
        is_rigid: bool,
        spots: &[Spot],
        sleeves: &[u32],
    ) -> Vec<f32> {
        let cloth = prepared.solved_topology();
        let pin_of = cloth.pin_places(prepared.solved_pins());
        let ways = distances_to_pins(cloth, |node| pin_of[node as usize] != NONE);
        let ramp = |length: f64| {
            ((length / self.rig.size - SLACK[0]) / (SLACK[1] - SLACK[0])).clamp(0.0, 1.0) as f32
        };
        let own = |((spot, &sleeve), &node): ((&Spot, &u32), &u32)| {
            let way = ways.get(node as usize).copied().unwrap_or(f32::INFINITY);
            if self.wear.skin.is_some() || sleeve != NONE || way == 0.0 {
                return 0.0;
            }
            let from_skin = if self.arm_at(spot) == NONE { ramp(spot.gap.length()) } else { 1.0 };
            from_skin.max(if is_rigid { 1.0 - ramp(f64::from(way) / 2.0) } else { 0.0 })
        };
        let mut all = Vec::from_iter(spots.iter().zip(sleeves).zip(&cloth.node_of).map(own));
        prepared.pins.vertices.iter().for_each(|&pinned| all[pinned as usize] = 0.0);
        all
    }

    /// The shoulder of the arm that a spot is on, or `NONE`.
    fn arm_at(&self, spot: &Spot) -> u32 {
        let joint = self.weights_at(spot).main_joint(&self.rig.character.skin.binds);
        self.rig.limbs[joint].filter(|limb| limb.is_arm).map_or(NONE, |arm| arm.root)
    }
}
