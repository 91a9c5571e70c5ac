//! The nearest point of a whole surface.

use super::geometry::{self, blend};
use super::{Topology, tree::Tree};
use glam::{DVec3, Vec3};
use std::borrow::Borrow;

pub(crate) struct Nearest<T> {
    topology: T,
    tree: Tree,
}

impl<T: Borrow<Topology>> Nearest<T> {
    /// The topology must have a triangle.
    pub fn new(topology: T) -> Self {
        let mut search = Self { topology, tree: Tree::default() };
        let count = search.topology.borrow().triangles.len();
        search.tree = Tree::new(count, (0..count as u32).map(|at| (at, search.corners(at))));
        search
    }

    pub fn corners(&self, triangle: u32) -> geometry::Triangle {
        self.topology.borrow().corners(triangle as usize).map(Vec3::as_dvec3)
    }

    /// A triangle of the topology, and the weights of its corners.
    pub fn find(&self, point: Vec3) -> (usize, DVec3) {
        let corners = |triangle: u32| self.corners(triangle);
        let weights = |triangle| geometry::nearest(corners(triangle), point.as_dvec3());
        let gap = |at| blend(corners(at), weights(at)).distance_squared(point.as_dvec3());
        let triangle = self.tree.nearest(point.as_dvec3(), gap);
        (triangle as usize, weights(triangle))
    }

    /// Visits each triangle that a line between two points passes through.
    pub fn pierced(&self, line: [DVec3; 2], visit: &mut impl FnMut(u32)) {
        self.tree.near(line.into_iter(), &mut |triangle| {
            if geometry::is_pierced(self.corners(triangle), line) {
                visit(triangle);
            }
        });
    }

    /// Whether the surface winds around a point, along all but one of six rays that are `reach`
    /// long. So it may have overlapping shells, and a hole.
    pub fn encloses(&self, point: Vec3, reach: f32) -> bool {
        let winds = |way: &Vec3| {
            let (ray, mut turns) = ([point, point + reach * way].map(Vec3::as_dvec3), 0.0);
            self.pierced(ray, &mut |triangle| {
                turns += geometry::facing(self.corners(triangle)).dot(way.as_dvec3()).signum();
            });
            turns != 0.0
        };
        let ways = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        ways.filter(|way| !winds(way)).nth(1).is_none()
    }
}

#[test]
fn the_tree_finds_what_trying_every_triangle_does() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut point = || [(); 3].map(|()| random.f32());
    let mut mesh = super::Mesh::grid([2.0; 2], [12; 2]).unwrap();
    mesh.positions.iter_mut().for_each(|at| at[1] = point()[1]);
    let topology = Topology::new(&mesh);
    let search = Nearest::new(&topology);
    for target in (0..200).map(|_| 3.0 * Vec3::from(point()) - 1.5) {
        let corners = |triangle| topology.corners(triangle).map(Vec3::as_dvec3);
        let gap = |(at, weights)| blend(corners(at), weights).distance(target.as_dvec3());
        let all = (0..242).map(|at| gap((at, geometry::nearest(corners(at), target.as_dvec3()))));
        assert!(gap(search.find(target)) <= all.fold(f64::MAX, f64::min) + 1e-12);
    }
}
