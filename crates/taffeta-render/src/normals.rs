//! The normals of a mesh that comes without any.

use glam::Vec3;

/// The cosine of the angle from a vertex's normal at which a triangle keeps its own.
const CREASE: f32 = 0.85;

/// A normal for each corner of each triangle: blended with its neighbours', but not over a crease.
pub fn corner_normals(positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Vec<[[f32; 3]; 3]> {
    let normal_of = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| Vec3::from(positions[corner as usize]));
        (b - a).cross(c - a).normalize_or_zero()
    };
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for corners in triangles {
        corners.iter().for_each(|&corner| sums[corner as usize] += normal_of(corners));
    }
    let triangle = |corners: &[u32; 3]| {
        let own = normal_of(corners);
        corners.map(|corner| {
            let blended = sums[corner as usize].normalize_or_zero();
            if blended.dot(own) > CREASE { blended.into() } else { own.into() }
        })
    };
    triangles.iter().map(triangle).collect()
}
