//! Which point of one side of a stitch goes to which of the other.

use crate::Mesh;
use crate::maps::distinct;
use crate::mesh::geometry::nearest_on_edge;
use crate::mesh::{EdgePoint, NONE, Topology};
use glam::{DVec3, Vec3};

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Given,
    /// Along edges, either way.
    Line,
    /// And from any of its vertices.
    Ring,
    Scattered,
}

pub(super) struct Side<'a> {
    positions: &'a [[f32; 3]],
    vertices: Vec<u32>,
    order: Order,
}

impl<'a> Side<'a> {
    /// Some triangle must use each vertex.
    pub fn new(
        positions: &'a [[f32; 3]],
        triangles: &[[u32; 3]],
        vertices: Vec<u32>,
        is_ordered: bool,
    ) -> Self {
        if is_ordered {
            return Self { positions, vertices, order: Order::Given };
        }
        // A rope has none, and its vertices follow one another along its strands.
        if triangles.is_empty() {
            let vertices = distinct(vertices);
            let is_line = vertices.windows(2).all(|pair| pair[0] + 1 == pair[1]);
            return Self {
                positions,
                vertices,
                order: if is_line { Order::Line } else { Order::Scattered },
            };
        }
        let mesh = Topology::new(&Mesh::new(positions.into(), triangles.into()));
        let mut nodes = Vec::from_iter(vertices.iter().map(|&at| mesh.node_of[at as usize]));
        nodes.sort_unstable();
        nodes.dedup();
        // Where a border turns a corner, an inner edge may cut across it.
        let path = walk(&mesh, &nodes, false).or_else(|| walk(&mesh, &nodes, true));
        let (nodes, order) = path.unwrap_or((nodes, Order::Scattered));
        let vertices = nodes.iter().map(|&node| mesh.vertex_of[node as usize]).collect();
        Self { positions, vertices, order }
    }

    fn place(&self, vertex: u32) -> DVec3 {
        Vec3::from(self.positions[vertex as usize]).as_dvec3()
    }

    fn place_of(&self, EdgePoint { ends: [from, to], share }: EdgePoint) -> DVec3 {
        self.place(from).lerp(self.place(to), share.into())
    }

    fn centre(&self) -> DVec3 {
        self.vertices.iter().map(|&at| self.place(at)).sum::<DVec3>() / self.vertices.len() as f64
    }

    /// The place in the list of the vertex that is nearest to a point.
    fn nearest_vertex(&self, point: DVec3) -> usize {
        least(self.vertices.iter().map(|&vertex| self.place(vertex).distance_squared(point)))
    }

    /// A ring ends with its first vertex again.
    fn path(&self) -> Vec<u32> {
        let again = self.vertices.first().filter(|_| self.order == Order::Ring);
        self.vertices.iter().chain(again).copied().collect()
    }

    fn nearest_point(&self, point: DVec3) -> EdgePoint {
        let on_edge = |ends: &[u32]| {
            let sliver = [ends[0], ends[0], ends[1]].map(|vertex| self.place(vertex));
            EdgePoint {
                ends: [ends[0], ends[1]],
                share: nearest_on_edge(sliver, 0, point).z as f32,
            }
        };
        let all = Vec::from_iter(self.path().windows(2).map(on_edge));
        all[least(all.iter().map(|&own| self.place_of(own).distance_squared(point)))]
    }

    /// The share of the whole way at each vertex of its path.
    fn shares(&self) -> Vec<f64> {
        let mut ways = vec![0.0];
        for ends in self.path().windows(2) {
            ways.push(ways[ways.len() - 1] + self.place(ends[0]).distance(self.place(ends[1])));
        }
        let whole = ways[ways.len() - 1].max(f64::MIN_POSITIVE);
        ways.iter().map(|way| way / whole).collect()
    }
}

/// The place of the first of the lowest values.
fn least(values: impl Iterator<Item = f64>) -> usize {
    values.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |best| best.0)
}

/// The nodes, which are sorted, along the one line or ring that the edges between them form.
fn walk(mesh: &Topology, nodes: &[u32], on_border: bool) -> Option<(Vec<u32>, Order)> {
    let neighbours = |node: u32| {
        let is_open = |other: u32| mesh.ring(node).filter(|&it| it == other).count() == 1;
        let is_next = |&it: &u32| nodes.binary_search(&it).is_ok() && (!on_border || is_open(it));
        let mut all = Vec::from_iter(mesh.ring(node).filter(is_next));
        all.sort_unstable();
        all.dedup();
        all
    };
    let end = nodes.iter().copied().find(|&node| neighbours(node).len() < 2);
    let (mut path, mut last) = (vec![end.unwrap_or(nodes[0])], NONE);
    loop {
        let node = path[path.len() - 1];
        let all = Some(neighbours(node)).filter(|all| all.len() <= 2)?;
        match all.into_iter().find(|&next| next != last && next != path[0]) {
            Some(next) => path.push(next),
            None => break,
        }
        last = node;
    }
    let order = if end.is_some() { Order::Line } else { Order::Ring };
    (path.len() == nodes.len()).then_some((path, order))
}

/// Each pair has the point of the first side first.
pub(super) fn pair([a, b]: [Side; 2]) -> Vec<[EdgePoint; 2]> {
    if a.vertices.len() < b.vertices.len() {
        return pair([b, a]).into_iter().map(|[b, a]| [a, b]).collect();
    }
    let (mut more, mut fewer) = (a, b);
    let is_scattered = [more.order, fewer.order].contains(&Order::Scattered);
    if is_scattered || fewer.vertices.len() == 1 {
        let nearest = |&vertex: &u32| match fewer.place(vertex) {
            point if is_scattered || more.vertices.len() == 1 => {
                [more.vertices[more.nearest_vertex(point)], vertex].map(EdgePoint::at)
            }
            point => [more.nearest_point(point), EdgePoint::at(vertex)],
        };
        return fewer.vertices.iter().map(nearest).collect();
    }
    let turns_more =
        fewer.order == Order::Given || (more.order, fewer.order) == (Order::Ring, Order::Line);
    let (free, other) = if turns_more { (&mut more, &fewer) } else { (&mut fewer, &more) };
    if free.order == Order::Ring {
        let start = other.place(other.vertices[0]) + free.centre() - other.centre();
        let first = free.nearest_vertex(start);
        free.vertices.rotate_left(first);
    }
    let forward = along(&more, &fewer);
    let free = if turns_more { &mut more } else { &mut fewer };
    match free.order {
        Order::Line => free.vertices.reverse(),
        Order::Ring => free.vertices[1..].reverse(),
        _ => return forward,
    }
    let backward = along(&more, &fewer);
    let cost = |pairs: &[[EdgePoint; 2]]| -> f64 {
        pairs.iter().map(|&[a, b]| more.place_of(a).distance_squared(fewer.place_of(b))).sum()
    };
    if cost(&backward) < cost(&forward) { backward } else { forward }
}

/// In the order that both have.
fn along(more: &Side, fewer: &Side) -> Vec<[EdgePoint; 2]> {
    if more.vertices.len() == fewer.vertices.len() {
        let both = more.vertices.iter().zip(&fewer.vertices);
        return both.map(|(&a, &b)| [a, b].map(EdgePoint::at)).collect();
    }
    let (path, shares) = (fewer.path(), fewer.shares());
    let point = |share: f64| {
        let to = shares.partition_point(|&it| it < share).clamp(1, path.len() - 1);
        let edge = (shares[to] - shares[to - 1]).max(f64::MIN_POSITIVE);
        let share = ((share - shares[to - 1]) / edge).min(1.0) as f32;
        EdgePoint { ends: [path[to - 1], path[to]], share }
    };
    let each = more.vertices.iter().zip(more.shares());
    each.map(|(&vertex, share)| [EdgePoint::at(vertex), point(share)]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of a grid's outline, in no order.
    fn outline(side: u32) -> Vec<u32> {
        let is_outer = |at: &u32| [at % side, at / side].iter().any(|it| it % (side - 1) == 0);
        (0..side * side).filter(is_outer).collect()
    }

    #[test]
    fn lines_and_rings_in_any_order_are_sewn_to_where_they_lie() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let sides = [(); 2].map(|()| random.u32(3..9));
            let [a, mut b] = sides.map(|side| Mesh::grid([1.0; 2], [side; 2]).unwrap());
            // Its numbers run the other way.
            b.positions.iter_mut().for_each(|at| *at = [-at[0], 0.25, at[2]]);
            for select in [outline, |side| Vec::from_iter(0..side)] {
                let both = || {
                    [(&a, sides[0]), (&b, sides[1])].map(|(mesh, side)| {
                        Side::new(&mesh.positions, &mesh.triangles, select(side), false)
                    })
                };
                let (pairs, [first, second]) = (pair(both()), both());
                assert_eq!(pairs.len(), first.vertices.len().max(second.vertices.len()));
                for [a, b] in pairs {
                    let gap = second.place_of(b) - first.place_of(a);
                    assert!(gap.distance(DVec3::Y / 4.0) < 1e-6, "{sides:?}: {gap}");
                }
            }
        }
    }

    #[test]
    fn a_given_order_is_kept_and_other_vertices_go_to_the_nearest() {
        let mesh = Mesh::grid([4.0; 2], [5; 2]).unwrap();
        let side = |all: &[u32], is_ordered| {
            Side::new(&mesh.positions, &mesh.triangles, all.into(), is_ordered)
        };
        let of_vertices =
            |all: &[[u32; 2]]| Vec::from_iter(all.iter().map(|it| it.map(EdgePoint::at)));
        assert_eq!(
            pair([side(&[0, 1], true), side(&[21, 20], true)]),
            of_vertices(&[[0, 21], [1, 20]])
        );
        assert_eq!(
            pair([side(&[4, 0], false), side(&[20, 22, 24], false)]),
            of_vertices(&[[0, 20], [4, 24]])
        );
        let on_edge = EdgePoint { ends: [20, 24], share: 0.25 };
        assert_eq!(pair([side(&[1], true), side(&[20, 24], true)]), [[EdgePoint::at(1), on_edge]]);
    }
}
