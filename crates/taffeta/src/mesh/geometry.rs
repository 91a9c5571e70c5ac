//! Measures of single triangles.

use glam::DVec3;

pub(crate) type Triangle = [DVec3; 3];

/// Along its normal, and twice as long as its area.
pub(crate) fn facing([a, b, c]: Triangle) -> DVec3 {
    (b - a).cross(c - a)
}

/// The sine of its least angle.
pub(crate) fn shape(corners @ [a, b, c]: Triangle) -> f64 {
    let [x, y, z] = [b - a, c - b, a - c].map(DVec3::length_squared);
    facing(corners).length() / (x * y).max(y * z).max(z * x).sqrt().max(f64::MIN_POSITIVE)
}

pub(crate) fn blend([a, b, c]: Triangle, weights: DVec3) -> DVec3 {
    a * weights.x + b * weights.y + c * weights.z
}

/// The corners' weights at the foot of a point on its plane, which may be outside it.
pub(crate) fn weights_at(corners @ [a, b, c]: Triangle, point: DVec3) -> DVec3 {
    let normal = facing(corners);
    let [second, third] = [[a, point, c], [a, b, point]]
        .map(|part| facing(part).dot(normal) / normal.length_squared());
    DVec3::new(1.0 - second - third, second, third)
}

/// The corners' weights at the nearest point of the edge that faces a corner.
pub(crate) fn nearest_on_edge(corners: Triangle, corner: usize, point: DVec3) -> DVec3 {
    let (from, to) = ((corner + 1) % 3, (corner + 2) % 3);
    let way = corners[to] - corners[from];
    let along = (point - corners[from]).dot(way) / way.length_squared().max(f64::MIN_POSITIVE);
    let mut weights = DVec3::ZERO;
    weights[to] = along.clamp(0.0, 1.0);
    weights[from] = 1.0 - weights[to];
    weights
}

/// The corners' weights at its nearest point.
pub(crate) fn nearest([a, b, c]: Triangle, point: DVec3) -> DVec3 {
    let (first, second, arm) = (b - a, c - a, point - a);
    let (ff, fs, ss) = (first.dot(first), first.dot(second), second.dot(second));
    let (pf, ps) = (arm.dot(first), arm.dot(second));
    let (y, z, whole) = (ss * pf - fs * ps, ff * ps - fs * pf, ff * ss - fs * fs);
    let weights = |y: f64, z: f64| DVec3::new(1.0 - y - z, y, z);
    if y >= 0.0 && z >= 0.0 && y + z < whole {
        return weights(y / whole, z / whole).max(DVec3::ZERO);
    }
    // Outside, it is on the edge whose own nearest point has the least squared distance.
    let share = |along: f64, squared: f64| (along / squared.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    let far = share(ps - pf + ff - fs, ff + ss - 2.0 * fs);
    let gap =
        |at: DVec3| at.y * (at.y * ff + 2.0 * (at.z * fs - pf)) + at.z * (at.z * ss - 2.0 * ps);
    let nearer = |one: DVec3, other: DVec3| if gap(other) < gap(one) { other } else { one };
    let sides = nearer(weights(share(pf, ff), 0.0), weights(0.0, share(ps, ss)));
    nearer(sides, DVec3::new(0.0, 1.0 - far, far))
}

/// Whether a segment passes through it. One that lies in its plane does not.
pub(crate) fn is_pierced(corners @ [a, b, c]: Triangle, [from, to]: [DVec3; 2]) -> bool {
    let normal = facing(corners);
    let [start, end] = [from, to].map(|point| (point - a).dot(normal));
    let is_level =
        (start - end).powi(2) < 1e-12 * normal.length_squared() * (b - c).length_squared();
    if start * end >= 0.0 || is_level {
        return false;
    }
    weights_at(corners, from.lerp(to, start / (start - end))).cmpge(DVec3::ZERO).all()
}

#[test]
fn no_point_of_a_triangle_is_nearer_than_its_nearest() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let [a, b, c, point] = [(); 4].map(|()| DVec3::from([(); 3].map(|()| random.f64())));
        let (corners, found) = ([a, b, c], nearest([a, b, c], point));
        assert!(found.min_element() >= 0.0 && (found.element_sum() - 1.0).abs() < 1e-12);
        // On a convex set it is enough that no way from there leads toward the point.
        let foot = blend(corners, found);
        assert!(corners.iter().all(|&corner| (corner - foot).dot(point - foot) < 1e-9));
    }
}
