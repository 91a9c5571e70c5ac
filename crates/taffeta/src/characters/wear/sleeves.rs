//! Tells the cloth that an arm wears from the cloth that only hangs beside it.

use super::fitting::{Fitting, Spot};
use crate::maps::distinct;
use crate::mesh::{NONE, Topology};
use glam::DVec3;

/// The mean of the directions from an arm to a piece of cloth is shorter than this if the piece
/// wraps the arm,
const WRAPPING: f64 = 0.5;
/// and rises by more than this if the piece lies on it.
const LYING: f64 = 0.5;

impl Fitting<'_> {
    /// For each vertex of a cloth, the shoulder of the arm that wears it, or `NONE`. `spots` are the
    /// vertices' nearest on the body.
    pub(super) fn sleeves(&self, cloth: &Topology, spots: &[Spot]) -> Vec<u32> {
        let spot_of = |node: usize| &spots[cloth.vertex_of[node] as usize];
        let nearest_arm = |node: usize| {
            let joint = self.weights_at(spot_of(node)).main_joint(&self.rig.character.skin.binds);
            self.rig.limbs[joint].filter(|limb| limb.is_arm).map_or(NONE, |arm| arm.root)
        };
        let mut arms: Vec<u32> = (0..cloth.nodes.len()).map(nearest_arm).collect();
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
}
