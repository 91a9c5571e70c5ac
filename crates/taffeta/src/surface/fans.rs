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
        // A rope has no triangles of the user's.
        if topology.origins.is_empty() {
            return Self::plain(topology.node_of.len(), &[]);
        }
        let starts = &topology.fans.starts;
        let range = |&node: &u32| match node {
            NONE => [0, 0],
            _ => [starts[node as usize], starts[node as usize + 1]],
        };
        let flipped = topology.wound_backward();
        let entry = |&t: &u32| 2 * topology.origins[t as usize] + u32::from(flipped[t as usize]);
        Self {
            ranges: topology.node_of.iter().map(range).collect(),
            entries: topology.fans.triangles.iter().map(entry).collect(),
        }
    }

    /// Adds the fans that another mesh has for vertices past the last of these. Its triangles come
    /// after this many.
    pub fn extend(&mut self, other: &Self, triangles: usize) {
        let (vertices, entries) = (self.ranges.len(), self.entries.len() as u32);
        self.ranges
            .extend(other.ranges[vertices..].iter().map(|range| range.map(|at| entries + at)));
        self.entries.extend(other.entries.iter().map(|entry| 2 * triangles as u32 + entry));
    }
}
