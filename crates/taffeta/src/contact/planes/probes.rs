//! The points of cloth that look for planes: its nodes, and samples between those that are far apart.

use super::layout::Probe;
use crate::contact::CollisionMesh;
use glam::Vec3;

/// In m: about the width of a finger.
const SAMPLE_SPACING: f32 = 0.02;
/// That an edge, or a triangle's height, is cut into.
const MOST_PIECES: u32 = 5;
/// In a world. With more, all are spread further apart.
pub(super) const MOST_SAMPLES: usize = 1 << 18;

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

/// The probes of these meshes' nodes, and then the samples. `alike` gives what a node's has besides
/// its place and area, by its mesh and its number there. The lists of samples go into the table.
pub(super) fn lay_probes(
    meshes: &[CollisionMesh],
    alike: impl Fn(usize, usize) -> Probe,
    table: &mut Vec<u32>,
) -> Vec<Probe> {
    let rest: Vec<Vec3> = meshes.iter().flat_map(|mesh| mesh.rest.iter().copied()).collect();
    let (mut probes, mut spans) = (Vec::new(), Vec::new());
    for (number, mesh) in meshes.iter().enumerate() {
        let first = probes.len() as u32;
        probes.extend((0..mesh.points).map(|node| Probe {
            corners: [first + node as u32; 3],
            radius: mesh.radius,
            friction: mesh.friction,
            ..alike(number, node)
        }));
        for mut corners in mesh.triangles.iter().copied() {
            corners.sort_unstable();
            let [a, b, c] = corners.map(|node| mesh.rest[node as usize]);
            let area = (b - a).cross(c - a).length() / 2.0;
            let nodes @ [a, b, c] = corners.map(|node| first + node);
            nodes.iter().for_each(|&node| probes[node as usize].area += area / 3.0);
            let own = [[a, b, b], [b, c, c], [a, c, c], nodes].into_iter();
            spans.extend(own.filter(|&it| samples_on(it, &rest, SAMPLE_SPACING).next().is_some()));
        }
    }
    spans.sort_unstable();
    spans.dedup();

    let fits = |&spacing: &f32| {
        spans.iter().flat_map(|&span| samples_on(span, &rest, spacing)).nth(MOST_SAMPLES).is_none()
    };
    let mut spacings = std::iter::successors(Some(SAMPLE_SPACING), |it| Some(1.5 * it));
    let spacing = spacings.find(fits).unwrap_or(f32::INFINITY);
    let mut lists = Vec::new();
    for corners in spans {
        for shares in samples_on(corners, &rest, spacing) {
            lists.extend(corners.map(|node| [node, probes.len() as u32]));
            let [second, third] = shares.map(|share| (share * 65535.0).round() as u32);
            let shares = second | third << 16;
            probes.push(Probe { corners, shares, ..probes[corners[0] as usize] });
        }
    }
    lists.sort_unstable();
    lists.dedup();
    for own in lists.chunk_by(|a, b| a[0] == b[0]) {
        let first = table.len() as u32;
        table.extend(own.iter().map(|entry| entry[1]));
        probes[own[0][0] as usize].samples = [first, table.len() as u32];
    }
    probes
}
