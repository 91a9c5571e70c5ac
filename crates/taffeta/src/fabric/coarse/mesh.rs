//! A coarse mesh over any fine one, and each fine node's weights in it.
//!
//! Its nodes are fine nodes that lie a given spacing apart. Its triangles join those whose Voronoi
//! cells meet, as in Gravo MG (Wiersma and others, 2023). Cells spread only along edges, so no
//! triangle joins layers that merely lie close. A strap that is narrower than the spacing gets a
//! line of nodes, and a scrap gets one.

use crate::mesh::{Fans, NONE, Topology, blend, nearest};
use crate::parallel::{BATCH, in_parallel};
use glam::DVec3;
use std::collections::VecDeque;
use std::f32::consts::PI;

/// Weights are whole numbers of this part.
const WHOLE: u16 = u16::MAX;
/// A border has a corner where the cloth's angle is under this, in rad.
const CORNER: f32 = 0.75 * PI;

/// A fine node's coarse nodes, whose weights sum to exactly 1.
#[derive(Clone, Copy)]
pub(in crate::fabric) struct Weights {
    pub nodes: [u32; 3],
    pub parts: [u16; 3],
}

impl Weights {
    fn new(nodes: [u32; 3], weights: DVec3) -> Self {
        let [first, both] =
            [weights.x, weights.x + weights.y].map(|sum| (sum * f64::from(WHOLE)).round() as u16);
        Self { nodes, parts: [first, both.saturating_sub(first), WHOLE - both.max(first)] }
    }

    /// The coarse nodes that have a weight, with it.
    pub fn each(&self) -> impl Iterator<Item = (usize, f64)> {
        let all = self.nodes.into_iter().zip(self.parts).filter(|&(_, part)| part > 0);
        all.map(|(node, part)| (node as usize, f64::from(part) / f64::from(WHOLE)))
    }
}

pub(super) struct CoarseMesh {
    pub nodes: usize,
    /// Of each fine node.
    pub weights: Vec<Weights>,
}

impl CoarseMesh {
    /// It has nodes along the borders and the pins, so that it covers the cloth and hinges where that does.
    pub fn new(topology: &Topology, is_pinned: impl Fn(u32) -> bool, spacing: f64) -> Self {
        let cells = Cells::new(topology, is_pinned, spacing as f32);
        let triangles = cells.triangles();
        let fans = Fans::new(cells.sites.len(), &triangles);
        let at = |node: u32| topology.nodes[node as usize].as_dvec3();
        let weigh = |node: usize| {
            let (point, site) = (at(node as u32), cells.site_of[node]);
            let foot = |&triangle: &u32| {
                let nodes = triangles[triangle as usize];
                let corners = nodes.map(|site| at(cells.sites[site as usize]));
                let weights = nearest(corners, point);
                (blend(corners, weights).distance_squared(point), nodes, weights)
            };
            let nearest_around = |sites: &[u32]| {
                let feet = sites.iter().flat_map(|&site| fans.around(site)).map(foot);
                feet.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, nodes, weights)| (nodes, weights))
            };
            let (nodes, weights) = match nearest_around(&[site]) {
                // It may lie in an obtuse triangle beyond this edge.
                Some((nodes, weights)) if weights.min_element() <= 0.0 => nearest_around(&nodes),
                found => found,
            }
            .unwrap_or(([site; 3], DVec3::X));
            Weights::new(nodes, weights)
        };
        let weights = in_parallel(topology.nodes.len(), BATCH, &weigh);
        Self { nodes: cells.sites.len(), weights }
    }
}

/// The fine nodes that are also coarse ones, and the nearest of those to each fine node.
struct Cells<'a> {
    topology: &'a Topology,
    /// On a border, or pinned.
    on_rim: Vec<bool>,
    sites: Vec<u32>,
    site_of: Vec<u32>,
    /// To that site, squared.
    distances: Vec<f32>,
    /// The last site whose cell each node was found just beyond.
    beyond: Vec<u32>,
    /// Such nodes: on the rim, beyond two cells, and beyond one.
    fronts: [VecDeque<u32>; 3],
}

impl<'a> Cells<'a> {
    /// Each new site goes as near to the others as it may, which packs them nearly in hexagons.
    fn new(topology: &'a Topology, is_pinned: impl Fn(u32) -> bool, spacing: f32) -> Self {
        let count = topology.nodes.len();
        let mut on_border = vec![false; count];
        for (corners, across) in topology.triangles.iter().zip(&topology.across) {
            for facing in (0..3).filter(|&facing| across[facing] == NONE) {
                (1..3).for_each(|end| on_border[corners[(facing + end) % 3] as usize] = true);
            }
        }
        let nodes = || 0..count as u32;
        let on_rim = Vec::from_iter(nodes().map(|at| on_border[at as usize] || is_pinned(at)));
        let rim = Vec::from_iter(nodes().filter(|&node| on_rim[node as usize]));
        let mut cells = Self {
            topology,
            on_rim,
            sites: Vec::new(),
            site_of: vec![NONE; count],
            distances: vec![spacing * spacing; count],
            beyond: vec![NONE; count],
            fronts: Default::default(),
        };
        let is_corner =
            |&&node: &&u32| on_border[node as usize] && angle_at(topology, node) < CORNER;
        rim.iter().filter(is_corner).for_each(|&node| cells.try_site(node));
        cells.advance(1, rim.into_iter());
        cells.advance(3, nodes());
        cells
    }

    /// Empties the first few fronts, and starts again from the next seed.
    fn advance(&mut self, fronts: usize, mut seeds: impl Iterator<Item = u32>) {
        while let Some(node) =
            self.fronts[..fronts].iter_mut().find_map(VecDeque::pop_front).or_else(|| seeds.next())
        {
            self.try_site(node);
        }
    }

    fn try_site(&mut self, site: u32) {
        if self.site_of[site as usize] != NONE {
            return;
        }
        let (topology, number) = (self.topology, self.sites.len() as u32);
        self.sites.push(site);
        (self.site_of[site as usize], self.distances[site as usize]) = (number, 0.0);
        let mut open = vec![site];
        while let Some(node) = open.pop() {
            for other in topology.ring(node).map(|other| other as usize) {
                // A cell that reached the rim from inside would leave a notch in the coarse mesh.
                let is_barred = self.on_rim[other] && !self.on_rim[site as usize];
                if self.site_of[other] == number || is_barred {
                    continue;
                }
                let distance =
                    topology.nodes[other].distance_squared(topology.nodes[site as usize]);
                if distance < self.distances[other] {
                    (self.site_of[other], self.distances[other]) = (number, distance);
                    open.push(other as u32);
                } else if self.site_of[other] == NONE && self.beyond[other] != number {
                    let is_first = std::mem::replace(&mut self.beyond[other], number) == NONE;
                    let front = if self.on_rim[other] { 0 } else { 1 + usize::from(is_first) };
                    self.fronts[front].push_back(other as u32);
                }
            }
        }
    }

    /// Where three cells meet; and where two do, their edge as a triangle without area.
    fn triangles(&self) -> Vec<[u32; 3]> {
        let between = |corners: &[u32; 3]| {
            let mut sites = corners.map(|node| self.site_of[node as usize]);
            sites.sort_unstable();
            let [first, middle, last] = sites;
            (first != last).then_some([first, if middle == first { last } else { middle }, last])
        };
        let mut triangles = Vec::from_iter(self.topology.triangles.iter().filter_map(between));
        triangles.sort_unstable();
        triangles.dedup();
        triangles
    }
}

/// The sum of its triangles' angles at a node, in rad.
fn angle_at(topology: &Topology, node: u32) -> f32 {
    let arm = |other: u32| topology.nodes[other as usize] - topology.nodes[node as usize];
    let ring = Vec::from_iter(topology.ring(node).map(arm));
    ring.chunks_exact(2).map(|arms| arms[0].angle_between(arms[1])).sum()
}
