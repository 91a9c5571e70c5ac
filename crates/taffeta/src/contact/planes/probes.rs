//! The points of cloth that look for planes: its nodes, and samples between those that are far apart.

use super::layout::Probe;
use crate::contact::CollisionMesh;
use glam::Vec3;
use std::ops::Range;

/// In m: about the width of a finger.
const SAMPLE_SPACING: f32 = 0.02;
/// That an edge, or a triangle's height, is cut into.
const MOST_PIECES: u32 = 5;
/// What a world's cloths share. One with more than its allowance has them further apart.
const SHARED_SAMPLES: usize = 1 << 18;
/// However many cloths there are, each may have one for each node, up to this many.
const OWN_SAMPLES: usize = 1 << 13;

/// For a cloth of this many nodes, among this many. It seldom changes, since the cloth is then probed anew.
pub(super) fn allowance(nodes: usize, cloths: usize) -> usize {
    (SHARED_SAMPLES / cloths.next_power_of_two()).max(nodes.min(OWN_SAMPLES))
}

/// Of all these cloths together.
pub(super) fn most_samples(nodes: u64, cloths: u64) -> u64 {
    SHARED_SAMPLES as u64 + nodes.min(cloths * OWN_SAMPLES as u64)
}

/// The shares of the second and the third node in each sample of a triangle, or of an edge that has its
/// last node twice.
fn samples_on(span: [u32; 3], rest: &[Vec3], spacing: f32) -> impl Iterator<Item = [f32; 2]> {
    let [a, b, c] = span.map(|node| rest[node as usize]);
    let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
    let is_edge = span[1] == span[2];
    let width = if is_edge { longest } else { (b - a).cross(c - a).length() / longest };
    let pieces = ((width / spacing) as u32).min(MOST_PIECES - 1) + 1;
    let thirds = move |second: u32| if is_edge { 0..1 } else { 1..pieces - second };
    let places = (1..pieces).flat_map(move |second| thirds(second).map(move |it| [second, it]));
    places.map(move |place| place.map(|steps| steps as f32 / pieces as f32))
}

/// The probes of one cloth. All their numbers count from its own first node, sample and word.
pub(super) struct ClothProbes {
    /// Its nodes', and then the samples.
    pub probes: Vec<Probe>,
    /// The samples around each node.
    pub lists: Vec<u32>,
    /// The allowances of samples that give these very probes.
    pub suits: Range<usize>,
}

/// With at most this many samples. `alike` gives what a node's probe has besides its place and area.
pub(super) fn lay_probes(
    mesh: &CollisionMesh,
    alike: impl Fn(usize) -> Probe,
    allowance: usize,
) -> ClothProbes {
    let CollisionMesh { rest, radius, friction, .. } = mesh;
    let of_node = |node| Probe {
        corners: [node as u32; 3],
        radius: *radius,
        friction: *friction,
        ..alike(node)
    };
    let (mut probes, mut spans) = (Vec::from_iter((0..mesh.points).map(of_node)), Vec::new());
    for mut corners in mesh.triangles.iter().copied() {
        let is_segment = corners[0] == corners[2];
        corners.sort_unstable();
        let [a, b, c] = corners.map(|node| rest[node as usize]);
        let (area, ends) = match is_segment {
            true => (radius * a.distance(c), &[corners[0], corners[2]][..]),
            false => ((b - a).cross(c - a).length() / 2.0 / 3.0, &corners[..]),
        };
        ends.iter().for_each(|&node| probes[node as usize].area += area);
        let [a, b, c] = corners;
        let own = [[a, b, b], [b, c, c], [a, c, c], corners].into_iter();
        spans.extend(own.filter(|&it| samples_on(it, rest, SAMPLE_SPACING).next().is_some()));
    }
    // A spare node is in no triangle yet.
    let usual = probes.iter().map(|it| it.area).sum::<f32>() / probes.len() as f32;
    probes.iter_mut().filter(|it| it.area == 0.0).for_each(|it| it.area = usual);
    spans.sort_unstable();
    spans.dedup();

    let count = |spacing| spans.iter().flat_map(|&span| samples_on(span, rest, spacing)).count();
    let (mut spacing, mut suits) = (SAMPLE_SPACING, count(SAMPLE_SPACING)..usize::MAX);
    while suits.start > allowance {
        spacing *= 1.5;
        suits = count(spacing)..suits.start;
    }
    let mut lists = Vec::new();
    for corners in spans {
        for shares in samples_on(corners, rest, spacing) {
            lists.extend(corners.map(|node| [node, (probes.len() - mesh.points) as u32]));
            let [second, third] = shares.map(|share| (share * 65535.0).round() as u32);
            let shares = second | third << 16;
            probes.push(Probe { corners, shares, ..probes[corners[0] as usize] });
        }
    }
    lists.sort_unstable();
    lists.dedup();
    let mut first = 0;
    for own in lists.chunk_by(|a, b| a[0] == b[0]) {
        probes[own[0][0] as usize].samples = [first, first + own.len() as u32];
        first += own.len() as u32;
    }
    ClothProbes { probes, lists: lists.iter().map(|entry| entry[1]).collect(), suits }
}
