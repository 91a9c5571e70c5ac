//! What holds a panel's points in shape.

use std::collections::HashMap;

use glam::Vec3;
use taffeta::interop::map_in_parallel;

use crate::flat::FlatMesh;

/// Points that one core takes at a time. It is fixed, so that every machine sews alike.
const BLOCK: usize = 1024;

#[derive(Clone, Copy)]
pub struct Link {
    pub ends: [u32; 2],
    pub length: f32,
}

/// Grouped so that all cores can work on them.
pub struct Links {
    /// Those within each block of points, with ends that count from its first.
    within: Vec<Vec<Link>>,
    across: Vec<Link>,
}

impl Links {
    fn new(links: &[Link], points: usize) -> Self {
        let (mut within, mut across) = (vec![Vec::new(); points.div_ceil(BLOCK)], Vec::new());
        for &link in links {
            match link.ends.map(|end| end as usize / BLOCK) {
                [a, b] if a == b => {
                    within[a].push(Link { ends: link.ends.map(|end| end % BLOCK as u32), ..link });
                }
                _ => across.push(link),
            }
        }
        let within = within.iter().map(|own| interleaved(own)).collect();
        Self { within, across: interleaved(&across) }
    }

    /// Lengthens each in turn, by what `change` says of how much too short it is.
    pub fn relax(&self, positions: &mut [Vec3], change: impl Fn(f32) -> f32 + Sync) {
        let relax = |(positions, links): (&mut [Vec3], &Vec<Link>)| {
            for &Link { ends, length } in links {
                separate(positions, ends, |now| change(length - now));
            }
        };
        map_in_parallel(positions.chunks_mut(BLOCK).zip(&self.within), 1, relax);
        relax((positions, &self.across));
    }
}

/// Moves two points apart, by what `change` says of their distance.
pub fn separate(positions: &mut [Vec3], [a, b]: [u32; 2], change: impl Fn(f32) -> f32) {
    let span = positions[b as usize] - positions[a as usize];
    let distance = span.length();
    let half = span * (change(distance) / (2.0 * distance + 1e-12));
    positions[a as usize] -= half;
    positions[b as usize] += half;
}

/// At their flat lengths. A hinge joins the far corners of two triangles, and a seam gathers its longer
/// side onto its shorter.
pub fn edges_and_hinges(flat: &FlatMesh) -> [Links; 2] {
    let uv = |point: u32| flat.uvs[point as usize].as_vec2();
    let (mut edges, mut hinges): (Vec<Link>, _) = (Vec::new(), Vec::new());
    // For the first triangle at each edge: its link, its far corner, and that as seen from the edge.
    let mut firsts = HashMap::new();
    for corners in &flat.triangles {
        for at in 0..3 {
            let [apex, mut from, mut to] = [0, 1, 2].map(|step| corners[(at + step) % 3]);
            if flat.vertex_of[from as usize] > flat.vertex_of[to as usize] {
                (from, to) = (to, from);
            }
            let (span, arm) = (uv(to) - uv(from), uv(apex) - uv(from));
            let (along, height) =
                (arm.dot(span) / span.length_squared(), arm.perp_dot(span).abs() / span.length());
            let mut link = Link { ends: [from, to], length: span.length() };
            let key = link.ends.map(|end| flat.vertex_of[end as usize]);
            let &mut (first, wing, wing_along, wing_height) =
                firsts.entry(key).or_insert((edges.len(), apex, along, height));
            if let Some(other) = edges.get_mut(first) {
                link.length = link.length.min(other.length);
                other.length = link.length;
                let length = ((along - wing_along) * link.length).hypot(height + wing_height);
                hinges.push(Link { ends: [apex, wing], length });
            }
            if edges.get(first).is_none_or(|other| other.ends != link.ends) {
                edges.push(link);
            }
        }
    }
    [edges, hinges].map(|links| Links::new(&links, flat.placed.len()))
}

/// So that links in a row share no point, and the processor need not wait for each.
fn interleaved(links: &[Link]) -> Vec<Link> {
    const RUNS: usize = 8;
    let length = links.len().div_ceil(RUNS);
    (0..length).flat_map(|at| links[at..].iter().step_by(length)).copied().collect()
}

/// The vertices within two edges of each, in rising order.
pub fn surroundings(flat: &FlatMesh) -> Vec<Vec<u32>> {
    let tidy = |mut list: Vec<u32>| {
        list.sort_unstable();
        list.dedup();
        list
    };
    let mut rings = vec![Vec::new(); flat.vertices];
    for corners in flat.triangles.iter().map(|it| it.map(|point| flat.vertex_of[point as usize])) {
        corners.iter().for_each(|&vertex| rings[vertex as usize].extend(corners));
    }
    let rings = Vec::from_iter(rings.into_iter().map(tidy));
    let wider =
        |ring: &Vec<u32>| tidy(ring.iter().flat_map(|&it| &rings[it as usize]).copied().collect());
    rings.iter().map(wider).collect()
}
