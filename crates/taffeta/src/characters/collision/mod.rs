//! The surface of a character that cloth meets: its body, facing out, with mittens for hands.
//!
//! A body folds into itself, so contact cannot promise to keep cloth outside it. What contact does
//! instead is here: `keep_out` finishes the pushes, `beaten` tells which cloth a limb struck too
//! hard for impact zones, and `evict` puts that cloth outside at the end of a tick.

mod mitten;

use super::rig::Rig;
use super::skin::palette;
use crate::mesh::{NONE, Topology};
use glam::{DAffine3, DVec3, Vec3};
use mitten::{BALL, Mitten};
use std::collections::{BTreeMap, BTreeSet};

/// A hand is a joint with this many branches of two bones or more,
const FEWEST_FINGERS: usize = 3;
/// which with them is no larger than this share of the body.
const LARGEST_HAND: f32 = 0.2;
const MOST_HANDS: usize = 8;

#[derive(Default)]
pub(crate) struct Shell {
    /// At rest. The mittens' come last.
    pub nodes: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The body's vertex at each of the other nodes.
    pub vertex_of: Vec<u32>,
    mittens: Vec<Mitten>,
}

impl Shell {
    /// A hand stays bare if cloth is pinned to one of its joints, as a glove is.
    pub fn new(rig: &Rig, body: &Topology, pinned_to: &BTreeSet<usize>) -> Self {
        let wrist_of = wrists(rig, body);
        let bare: BTreeSet<_> = pinned_to.iter().map(|&joint| wrist_of[joint]).collect();
        let mut hands = BTreeMap::<usize, Vec<u32>>::new();
        for (node, &vertex) in (0..).zip(&body.vertex_of) {
            if let Some(wrist) =
                wrist_of[rig.joint_of(vertex)].filter(|&it| !bare.contains(&Some(it)))
            {
                hands.entry(wrist).or_default().push(node);
            }
        }
        let mut shell = Self::default();
        let mut is_covered = vec![false; body.nodes.len()];
        for (&wrist, nodes) in hands.iter().take(MOST_HANDS) {
            nodes.iter().for_each(|&node| is_covered[node as usize] = true);
            shell.mittens.push(Mitten::new(rig, body, wrist, nodes));
        }
        shell.add_body(body, &is_covered);

        let first = shell.nodes.len() as u32;
        shell.nodes.extend(shell.mitten_nodes(rig, &rig.joints(&rig.stance(None, 0.0))));
        for first in (first..shell.nodes.len() as u32).step_by(BALL.nodes.len()) {
            shell.triangles.extend(BALL.triangles.iter().map(|own| own.map(|at| first + at)));
        }
        shell
    }

    fn add_body(&mut self, body: &Topology, is_covered: &[bool]) {
        let is_inside_out = volume(body) < 0.0;
        let mut places = vec![NONE; body.nodes.len()];
        let shows = |corners: &&[u32; 3]| corners.iter().any(|&node| !is_covered[node as usize]);
        for corners in body.triangles.iter().filter(shows) {
            let [a, b, c] = corners.map(|node| {
                let node = node as usize;
                if places[node] == NONE {
                    places[node] = self.nodes.len() as u32;
                    self.nodes.push(body.nodes[node]);
                    self.vertex_of.push(body.vertex_of[node]);
                }
                places[node]
            });
            self.triangles.push(if is_inside_out { [a, c, b] } else { [a, b, c] });
        }
    }

    /// The last of its nodes, for these joints.
    pub fn mitten_nodes(&self, rig: &Rig, joints: &[DAffine3]) -> Vec<Vec3> {
        let palette = palette(&rig.character.skin.binds, joints);
        self.mittens.iter().flat_map(|mitten| mitten.nodes(joints, &palette)).collect()
    }

    /// How many of its nodes are.
    pub fn on_mittens(&self) -> usize {
        self.mittens.len() * BALL.nodes.len()
    }
}

fn volume(body: &Topology) -> f64 {
    let centre = body.nodes.iter().map(|at| at.as_dvec3()).sum::<DVec3>() / body.nodes.len() as f64;
    let cone = |triangle| {
        let [a, b, c] = body.corners(triangle).map(|at| at.as_dvec3() - centre);
        a.cross(b).dot(c)
    };
    (0..body.triangles.len()).map(cone).sum()
}

/// Some joints, and the part of the body that they move.
#[derive(Clone, Copy)]
struct Branch {
    /// The joints that move any of it.
    bones: usize,
    low: Vec3,
    high: Vec3,
}

impl Branch {
    const BARE: Self = Self { bones: 0, low: Vec3::MAX, high: Vec3::MIN };

    fn join(&mut self, other: Self) {
        self.bones += other.bones;
        (self.low, self.high) = (self.low.min(other.low), self.high.max(other.high));
    }

    /// What a hand holds is one bone, and no finger.
    fn is_jointed(&self) -> bool {
        self.bones >= 2
    }
}

/// For each joint of a hand, the first of them. Names play no part, since every tool has its own.
fn wrists(rig: &Rig, body: &Topology) -> Vec<Option<usize>> {
    let (order, parents) = (&rig.skeleton.order, &rig.skeleton.parents);
    let mut branches = vec![Branch::BARE; order.len()];
    for (&at, &vertex) in body.nodes.iter().zip(&body.vertex_of) {
        let own = &mut branches[rig.joint_of(vertex)];
        own.join(Branch { bones: 1 - own.bones, low: at, high: at });
    }
    let mut hands: Vec<_> = branches.iter().map(|&own| (own, 0)).collect();
    for &joint in order.iter().rev() {
        let (Some(parent), branch) = (parents[joint], branches[joint]) else { continue };
        branches[parent].join(branch);
        if branch.is_jointed() {
            hands[parent].0.join(branch);
            hands[parent].1 += 1;
        }
    }
    let mut wrists = vec![None; order.len()];
    for &joint in order {
        let (Branch { low, high, .. }, fingers) = hands[joint];
        let is_small = (high - low).max_element() <= LARGEST_HAND * rig.size as f32;
        let inherited = parents[joint].and_then(|parent| {
            wrists[parent].filter(|&wrist| wrist != parent || branches[joint].is_jointed())
        });
        wrists[joint] = inherited.or((fingers >= FEWEST_FINGERS && is_small).then_some(joint));
    }
    wrists
}
