//! Counts edges that pierce triangles, in double precision and by signs of volumes alone.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};

use crate::support::Point;

/// Among all these meshes, each as positions and triangles.
pub fn count(meshes: &[(&[Point], &[[u32; 3]])]) -> usize {
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    for (positions, own) in meshes {
        triangles.extend(own.iter().map(|corners| corners.map(|at| at as usize + points.len())));
        points.extend(positions.iter().map(|&at| Vec3::from(at).as_dvec3()));
    }
    assert!(points.iter().all(|at| at.is_finite()));
    let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges: BTreeSet<_> = edges.map(|[a, b]| [a.min(b), a.max(b)]).collect();
    let pierced_by = |edge: &[usize; 2]| {
        let apart =
            triangles.iter().filter(|corners| !edge.iter().any(|end| corners.contains(end)));
        apart.filter(|own| pierces(edge.map(|at| points[at]), own.map(|at| points[at]))).count()
    };
    edges.iter().map(pierced_by).sum()
}

fn pierces([start, end]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> bool {
    if start.min(end).cmpgt(a.max(b).max(c)).any() || start.max(end).cmplt(a.min(b).min(c)).any() {
        return false;
    }
    let volume = |a: DVec3, b: DVec3, c: DVec3, d: DVec3| (b - a).cross(c - a).dot(d - a);
    let around = [(a, b), (b, c), (c, a)].map(|(from, to)| volume(start, end, from, to));
    volume(a, b, c, start) * volume(a, b, c, end) < 0.0
        && (around.iter().all(|&side| side >= 0.0) || around.iter().all(|&side| side <= 0.0))
}

#[test]
fn it_counts_what_pierces_and_not_what_is_near() {
    let level: &[Point] = &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
    for (tip, expected) in [(-1e-6, 2), (1e-6, 0)] {
        let spike: &[Point] = &[[0.2, tip, 0.2], [0.3, 1.0, 0.2], [0.2, 1.0, 0.3]];
        assert_eq!(count(&[(level, &[[0, 1, 2]]), (spike, &[[0, 1, 2]])]), expected);
    }
}
