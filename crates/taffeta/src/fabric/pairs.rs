//! Pairs each triangle with a neighbour. A pair reads and pushes four nodes, where two triangles
//! would take six, and that traffic is what limits a substep.

use crate::mesh::{NONE, Topology};
use glam::Vec3;

/// One or two triangles.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    /// The second may be `NONE`.
    pub triangles: [u32; 2],
    /// The base, the first side's end, the diagonal's end and the second side's.
    pub corners: [u32; 4],
}

pub(super) struct Pairs {
    pub list: Vec<Pair>,
    /// The pair that each triangle is in.
    pub pair_of: Vec<u32>,
}

impl Pairs {
    pub fn new(topology: &Topology) -> Self {
        let partners = partners(topology);
        let mut pairs = Self { list: Vec::new(), pair_of: vec![NONE; partners.len()] };
        for (own, &other) in (0..).zip(&partners).filter(|&(own, &other)| own < other) {
            for triangle in [own, other].into_iter().filter(|&triangle| triangle != NONE) {
                pairs.pair_of[triangle as usize] = pairs.list.len() as u32;
            }
            pairs.list.push(pair(topology, own, other));
        }
        pairs
    }
}

fn partners(topology: &Topology) -> Vec<u32> {
    let count = topology.triangles.len() as u32;
    let across_longest = |triangle: usize| {
        let at = topology.corners(triangle);
        let length = |corner: &usize| at[(corner + 1) % 3].distance_squared(at[(corner + 2) % 3]);
        let longest = (0..3).max_by(|a, b| length(a).total_cmp(&length(b)));
        topology.across[triangle][longest.unwrap_or(0)]
    };
    let choices: Vec<u32> = (0..count as usize).map(across_longest).collect();
    let mutual = |(own, &other): (u32, &u32)| match choices.get(other as usize) {
        Some(&back) if back == own => other,
        _ => NONE,
    };
    let mut partners: Vec<u32> = (0..).zip(&choices).map(mutual).collect();

    let neighbours = |own: u32| topology.across[own as usize].into_iter().filter(|&t| t != NONE);
    for own in 0..count {
        if partners[own as usize] != NONE {
            continue;
        }
        let single_beside = |triangle: u32| {
            neighbours(triangle).find(|&other| other != own && partners[other as usize] == NONE)
        };
        // Failing a single neighbour, take one whose partner has another to go to.
        let swap = |other: u32| {
            let left = partners[other as usize];
            single_beside(left).map(|next| [[own, other], [left, next]])
        };
        let direct = single_beside(own).map(|other| [[own, other]; 2]);
        for [a, b] in direct.or_else(|| neighbours(own).find_map(swap)).into_iter().flatten() {
            (partners[a as usize], partners[b as usize]) = (b, a);
        }
    }
    partners
}

fn pair(topology: &Topology, own: u32, other: u32) -> Pair {
    let nodes = topology.triangles[own as usize];
    let across = topology.across[own as usize].iter().position(|&triangle| triangle == other);
    let (Some(at), true) = (across, other != NONE) else {
        return Pair { triangles: [own, NONE], corners: [nodes[0], nodes[1], nodes[2], nodes[1]] };
    };
    let wing = topology.wings(own as usize)[at];
    let corners = [nodes[(at + 1) % 3], nodes[at], nodes[(at + 2) % 3], wing];
    let mut pair = Pair { triangles: [own, other], corners };
    // Neighbours that face the same way seldom want one node for the same corner.
    let rank = |node: u32| topology.nodes[node as usize].dot(Vec3::new(0.9, 0.3, 0.2));
    if rank(corners[0]) > rank(corners[2]) {
        pair.corners.swap(0, 2);
    }
    if rank(corners[1]) > rank(corners[3]) {
        pair.corners.swap(1, 3);
        pair.triangles.reverse();
    }
    pair
}
