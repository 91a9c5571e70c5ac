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
pub(crate) fn nearest(corners: Triangle, point: DVec3) -> DVec3 {
    let inside = weights_at(corners, point);
    if inside.cmpge(DVec3::ZERO).all() {
        return inside;
    }
    let gap = |weights: DVec3| blend(corners, weights).distance_squared(point);
    let [a, b, c] = [0, 1, 2].map(|corner| nearest_on_edge(corners, corner, point));
    [b, c].into_iter().fold(a, |best, other| if gap(other) < gap(best) { other } else { best })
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
