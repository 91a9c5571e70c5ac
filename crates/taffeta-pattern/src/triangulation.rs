//! Fills an outline with nearly equilateral triangles.

use glam::DVec2;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

/// How near to the outline's points the lattice may come, in edges.
const MARGIN: f64 = 0.7;
const SMOOTHINGS: u32 = 4;

/// The outline's points come first, in their order. Triangles are wound as the outline is.
pub struct Filling {
    pub points: Vec<DVec2>,
    pub triangles: Vec<[u32; 3]>,
}

pub fn bounds(points: impl Iterator<Item = DVec2>) -> [DVec2; 2] {
    points.fold([DVec2::MAX, DVec2::MIN], |[low, high], at| [low.min(at), high.max(at)])
}

/// Positive if the outline runs counter-clockwise.
pub fn signed_area(outline: &[DVec2]) -> f64 {
    segments(outline).map(|[from, to]| (from - outline[0]).perp_dot(to - outline[0])).sum::<f64>()
        / 2.0
}

fn segments(outline: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    (0..outline.len()).map(|at| [outline[at], outline[(at + 1) % outline.len()]])
}

fn point(at: DVec2) -> Point2<f64> {
    spade::mitigate_underflow(Point2::new(at.x, at.y))
}

/// The error is the number of a point from which the outline goes on to cross or touch itself.
pub fn fill(outline: &[DVec2], edge_length: f64) -> Result<Filling, usize> {
    let (count, handle) = (outline.len(), FixedVertexHandle::from_index);
    let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    for (number, &at) in outline.iter().enumerate() {
        mesh.insert(point(at)).ok().filter(|new| new.index() == number).ok_or(number)?;
    }
    for from in 0..count {
        if mesh.try_add_constraint(handle(from), handle((from + 1) % count)).len() != 1 {
            return Err(from);
        }
    }
    for at in lattice(outline, edge_length) {
        mesh.insert(point(at)).map_err(|_| 0usize)?;
    }
    let winding = signed_area(outline).signum();
    // Two sewn panels could both have such a chord, and it would then sew them together too.
    for corners in inside(&mesh, count, winding) {
        for [from, to] in [0, 1, 2].map(|at| [corners[at] as usize, corners[(at + 1) % 3] as usize])
        {
            let edge = mesh.get_edge_from_neighbors(handle(from), handle(to));
            if from.max(to) < count && edge.is_some_and(|edge| !edge.is_constraint_edge()) {
                mesh.insert(point(outline[from].midpoint(outline[to]))).map_err(|_| from)?;
            }
        }
    }
    let points = mesh.vertices().map(|vertex| DVec2::new(vertex.position().x, vertex.position().y));
    let mut filling =
        Filling { points: points.collect(), triangles: inside(&mesh, count, winding) };
    if filling.triangles.is_empty() {
        return Err(0);
    }
    filling.smooth(count, winding);
    Ok(filling)
}

fn inside(
    mesh: &ConstrainedDelaunayTriangulation<Point2<f64>>,
    outline: usize,
    winding: f64,
) -> Vec<[u32; 3]> {
    let faces = mesh.inner_faces().map(|face| face.vertices().map(|it| it.fix().index() as u32));
    let wound = faces.map(|[a, b, c]| if winding > 0.0 { [a, b, c] } else { [a, c, b] });
    // Three points of the outline make a triangle inside it if they come in its order.
    let is_inside = |&[a, b, c]: &[u32; 3]| {
        a.max(b).max(c) as usize >= outline
            || [a < b, b < c, c < a].iter().filter(|&&it| it).count() == 2
    };
    wound.filter(is_inside).collect()
}

/// The points of a triangular lattice that lie well inside.
fn lattice(outline: &[DVec2], edge_length: f64) -> Vec<DVec2> {
    let ([low, high], rise) = (bounds(outline.iter().copied()), edge_length * 0.75f64.sqrt());
    let margin = MARGIN * edge_length;
    let mut points = Vec::new();
    for row in 1..((high.y - low.y) / rise).ceil() as u32 {
        let (y, shift) = (low.y + f64::from(row) * rise, f64::from(row % 2) / 2.0);
        let crossed = segments(outline).filter(|[from, to]| (from.y > y) != (to.y > y));
        let mut crossings =
            Vec::from_iter(crossed.map(|[a, b]| a.lerp(b, (y - a.y) / (b.y - a.y)).x));
        taffeta::interop::sort_by_number(&mut crossings, |&x| x);
        let beside = Vec::from_iter(outline.iter().filter(|at| (at.y - y).abs() < margin));
        let is_clear = |at: &DVec2| beside.iter().all(|other| other.distance(*at) >= margin);
        for span in crossings.as_chunks().0 {
            let [first, end] = span.map(|x: f64| (x / edge_length - shift).ceil() as i64);
            let along = (first..end).map(|at| DVec2::new((at as f64 + shift) * edge_length, y));
            points.extend(along.filter(is_clear));
        }
    }
    points
}

impl Filling {
    /// Moves each inner point to the mean of its neighbours, where that makes its smallest triangle larger.
    fn smooth(&mut self, outline: usize, winding: f64) {
        let mut facing = vec![Vec::new(); self.points.len()];
        for corners in self.triangles.iter().map(|corners| corners.map(|it| it as usize)) {
            (0..3).for_each(|at| {
                facing[corners[at]].push([corners[(at + 1) % 3], corners[(at + 2) % 3]])
            });
        }
        for _ in 0..SMOOTHINGS {
            for (own, facing) in facing.iter().enumerate().skip(outline) {
                let points = &self.points;
                let smallest = |at: DVec2| {
                    let areas =
                        facing.iter().map(|&[a, b]| (points[a] - at).perp_dot(points[b] - at));
                    areas.map(|area| area * winding).fold(f64::MAX, f64::min)
                };
                let mean =
                    facing.iter().map(|edge| points[edge[0]]).sum::<DVec2>() / facing.len() as f64;
                if smallest(mean) > smallest(points[own]) {
                    self.points[own] = mean;
                }
            }
        }
    }
}

#[test]
fn any_star_is_covered_exactly_once_and_by_no_chord() {
    let mut random = fastrand::Rng::with_seed(4);
    for case in 0..60 {
        let (spikes, way) = (random.u32(3..12), if case % 2 == 0 { 1.0 } else { -1.0 });
        let turn = way * std::f64::consts::TAU / f64::from(spikes);
        let corners =
            (0..spikes).map(|at| DVec2::from_angle(turn * f64::from(at)) * (0.1 + random.f64()));
        let (corners, edge) = (Vec::from_iter(corners), 0.03 + 0.3 * random.f64());
        let divided = |ends: [DVec2; 2]| {
            crate::curve::divided(&ends, (ends[0].distance(ends[1]) / edge).ceil() as usize)
        };
        let outline = Vec::from_iter(segments(&corners).flat_map(divided));
        let Filling { points, triangles } = fill(&outline, edge).unwrap();
        let areas = triangles.iter().map(|it| way * signed_area(&it.map(|at| points[at as usize])));
        assert!(areas.clone().all(|area| area > 1e-4 * edge * edge), "case {case}");
        assert!((areas.sum::<f64>() - way * signed_area(&corners)).abs() < 1e-9, "case {case}");
        let count = outline.len() as u32;
        let mut edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        assert!(
            edges.all(|[from, to]| from.max(to) >= count || to == (from + 1) % count),
            "case {case}"
        );
    }
}
