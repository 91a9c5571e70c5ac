//! Which triangles each vertex's normal is averaged from.

use crate::mesh::{Fans, NONE, Topology};

/// The `fan_ranges` and `fans` of `surface.wgsl`.
pub(crate) struct NormalFans {
    pub ranges: Vec<[u32; 2]>,
    pub entries: Vec<u32>,
}

impl NormalFans {
    /// For a mesh that is wound one way and needs no welding.
    pub fn plain(vertices: usize, triangles: &[[u32; 3]]) -> Self {
        let fans = Fans::new(vertices, triangles);
        Self {
            ranges: fans.starts.windows(2).map(|pair| [pair[0], pair[1]]).collect(),
            entries: fans.triangles.iter().map(|triangle| 2 * triangle).collect(),
        }
    }

    /// Welded vertices share a fan, so seams are shaded smoothly.
    pub fn welded(topology: &Topology) -> Self {
        let starts = &topology.fans.starts;
        let range = |&node: &u32| match node {
            NONE => [0, 0],
            _ => [starts[node as usize], starts[node as usize + 1]],
        };
        let flipped = wound_backward(topology);
        let entry = |&t: &u32| 2 * topology.origins[t as usize] + u32::from(flipped[t as usize]);
        Self {
            ranges: topology.node_of.iter().map(range).collect(),
            entries: topology.fans.triangles.iter().map(entry).collect(),
        }
    }
}

/// Which triangles are wound against the first of their piece; their normals would cancel.
fn wound_backward(topology: &Topology) -> Vec<bool> {
    let mut flipped = vec![None; topology.triangles.len()];
    let mut open = Vec::new();
    for seed in 0..flipped.len() {
        open.push((seed, false));
        while let Some((triangle, flip)) = open.pop() {
            if flipped[triangle].is_some() {
                continue;
            }
            flipped[triangle] = Some(flip);
            let own = topology.triangles[triangle];
            for (corner, &other) in topology.across[triangle].iter().enumerate() {
                if other != NONE && flipped[other as usize].is_none() {
                    let theirs = topology.triangles[other as usize];
                    let edge = (own[(corner + 1) % 3], own[(corner + 2) % 3]);
                    let same_way = (0..3).any(|at| (theirs[at], theirs[(at + 1) % 3]) == edge);
                    open.push((other as usize, flip != same_way));
                }
            }
        }
    }
    flipped.into_iter().flatten().collect()
}
