//! What holds a panel's points in shape.

use std::collections::HashMap;

use crate::flat::FlatMesh;

#[derive(Clone, Copy)]
pub struct Link {
    pub ends: [u32; 2],
    pub length: f32,
}

/// At their flat lengths. A hinge joins the far corners of two triangles, and a seam gathers its longer
/// side onto its shorter.
pub fn edges_and_hinges(flat: &FlatMesh) -> (Vec<Link>, Vec<Link>) {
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
    (interleaved(&edges), interleaved(&hinges))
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
