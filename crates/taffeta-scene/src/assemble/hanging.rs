//! Chooses where to hold a mesh that came without a scene.

use glam::Vec3;
use taffeta::Mesh;

use super::bounds::extent;

/// A mesh lies level when its height is under this share of its width.
const LEVEL: f32 = 0.05;
/// Depths below the highest vertex to try, as shares of the height. The first suits a level rim.
const BANDS: [f32; 4] = [0.001, 0.02, 0.05, 0.1];
/// A band narrower than this share of the width would let the mesh dangle from a point.
const NARROWEST_HOLD: f32 = 0.1;

/// The top of the mesh, or two corners if it lies level, in rising order.
pub(super) fn vertices_to_pin(mesh: &Mesh) -> Vec<u32> {
    // A stray vertex that no triangle uses would hold nothing up.
    let mut is_used = vec![false; mesh.positions.len()];
    for &vertex in mesh.triangles.as_flattened() {
        is_used[vertex as usize] = true;
    }
    let used: Vec<u32> =
        (0..).zip(is_used).filter_map(|(vertex, is_used)| is_used.then_some(vertex)).collect();
    let position = |vertex: u32| mesh.positions[vertex as usize];
    let size_of = |vertices: &[u32]| extent(vertices.iter().copied().map(position));
    let width = |size: Vec3| size.x.max(size.z);
    let furthest = |direction: Vec3| {
        let reach = |vertex| Vec3::from(position(vertex)).dot(direction);
        let vertices = used.iter().copied();
        vertices.max_by(|&a, &b| reach(a).total_cmp(&reach(b)))
    };

    let size = size_of(&used);
    if size.y < LEVEL * width(size) {
        let mut corners: Vec<u32> = [-1.0, 1.0]
            .into_iter()
            .filter_map(|side| furthest(Vec3::new(side, 0.0, -1.0)))
            .collect();
        corners.sort_unstable();
        corners.dedup();
        return corners;
    }
    let top = furthest(Vec3::Y).map_or(0.0, |vertex| position(vertex)[1]);
    let mut band = Vec::new();
    for depth in BANDS {
        band.clone_from(&used);
        band.retain(|&vertex| position(vertex)[1] >= top - depth * size.y);
        if width(size_of(&band)) >= NARROWEST_HOLD * width(size) {
            break;
        }
    }
    band
}
