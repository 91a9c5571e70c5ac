//! Cuts a collider's mesh into parts, and puts the triangles of each in a tree.
//!
//! Only within one shell does the nearest triangle tell whether a point is inside, and shells overlap.
//! So do the limbs of one shell, in most poses. Each part therefore gives a plane of its own.

use super::layout::{FIRST_BORDER_CORNER, FIRST_BORDER_EDGE, FIRST_KIND, MOST_FACES};
use crate::characters::Rig;
use crate::colliders::joint_pressures;
use crate::ids::new_id;
use crate::maps::distinct;
use crate::mesh::{NONE, Topology, bounds};
use glam::{DVec3, Vec3};
use std::collections::VecDeque;
use std::ops::Range;

/// Of the mesh's size: how far behind even an open, flat shell a point still counts as in it.
const LEAST_DEPTH: f64 = 0.01;
/// Of its size too. A smaller piece of a shell is no part by itself: it would not enclose anything,
/// and would take what lies beyond the shell's far side for being behind it.
const SMALLEST_PIECE: f32 = 0.2;

/// A shell, or the trunk or a limb of one.
#[derive(PartialEq)]
pub(super) struct MeshPart {
    pub faces: Range<u32>,
    pub depth: f32,
}

/// The parts of a collider that gives way.
pub(crate) struct MeshParts {
    pub(super) id: u64,
    pub(super) parts: Vec<MeshPart>,
    /// In the order of each tree's leaves: three nodes, facing out; then which edges and corners are
    /// on the part's border, and its kind.
    pub(super) faces: Vec<[u32; 4]>,
    /// For each joint, the bits of its pressures in Pa, on other cloth and on its sleeve; then its
    /// limb's root.
    pub(super) kinds: Vec<[u32; 4]>,
}

impl MeshParts {
    /// Of a mesh that presses with at most this many Pa, and of its rig if it has one.
    pub fn new(mesh: &Topology, rig: Option<&Rig>, bound: f32) -> Self {
        let pressures = rig.map_or(vec![[bound; 2]], |rig| joint_pressures(rig, bound));
        let kind = |(joint, [light, firm]): (usize, [f32; 2])| {
            let limb = rig.and_then(|rig| rig.limbs[joint]).map_or(NONE, |limb| limb.root);
            [light.to_bits(), firm.to_bits(), limb, 0]
        };
        let kinds: Vec<_> = pressures.into_iter().enumerate().map(kind).collect();
        let kind_of = |node: u32| rig.map_or(0, |rig| rig.joint_of(mesh.vertex_of[node as usize]));
        let kind_of: Vec<usize> = (0..mesh.nodes.len() as u32).map(kind_of).collect();
        let [low, high] = bounds(mesh.nodes.iter().copied());
        let size = (high - low).max_element();
        let (shell_of, shells) = mesh.islands(|_| true);
        let (depths, is_inside_out) = measure_shells(mesh, &shell_of, shells, size.into());
        let piece_of =
            pieces(mesh, &Vec::from_iter(kind_of.iter().map(|&kind| kinds[kind][2])), size);

        let placed = |(&[first, ..], triangle): (&[u32; 3], u32)| {
            [shell_of[first as usize], piece_of[first as usize], triangle]
        };
        let mut order: Vec<_> = mesh.triangles.iter().zip(0..).map(placed).collect();
        order.sort_unstable();
        let (mut parts, mut leaves) = (Vec::new(), Vec::<u32>::new());
        let mut part_of = vec![NONE; mesh.triangles.len()];
        for own in order.chunk_by(|a, b| a[..2] == b[..2]).flat_map(|it| it.chunks(MOST_FACES)) {
            let (first, [shell, ..]) = (leaves.len() as u32, own[0]);
            let centred = |&[.., at]: &[u32; 3]| (mesh.corners(at as usize).iter().sum(), at);
            leaves.extend(in_heap_order(own.iter().map(centred).collect()));
            own.iter().for_each(|&[.., at]| part_of[at as usize] = parts.len() as u32);
            parts.push(MeshPart {
                faces: first..leaves.len() as u32,
                depth: depths[shell as usize],
            });
        }
        let face = |triangle: u32| {
            let [a, b, c, flags] = face(mesh, &part_of, triangle as usize, is_inside_out);
            let firmest = [a, b, c]
                .map(|node| kind_of[node as usize])
                .into_iter()
                .max_by_key(|&kind| kinds[kind]);
            [a, b, c, flags + FIRST_KIND * firmest.unwrap_or(0) as u32]
        };
        Self { id: new_id(), parts, faces: leaves.into_iter().map(face).collect(), kinds }
    }

    /// Whether it can stand in for another.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.parts, &self.kinds, &self.faces) == (&other.parts, &other.kinds, &other.faces)
    }
}

/// For each node, a name for the nearest large piece of one limb, or of none, in its shell; or `NONE`.
fn pieces(mesh: &Topology, limb_of: &[u32], size: f32) -> Vec<u32> {
    let mut piece_of = vec![NONE; mesh.nodes.len()];
    for limb in distinct(limb_of.iter().copied()) {
        let (island_of, islands) = mesh.islands(|node| limb_of[node as usize] == limb);
        let nodes = || island_of.iter().enumerate().filter(|entry| *entry.1 != NONE);
        let mut found = vec![(0, Vec3::MAX, Vec3::MIN); islands];
        for (node, &island) in nodes() {
            let (_, low, high) = found[island as usize];
            found[island as usize] = (node, low.min(mesh.nodes[node]), high.max(mesh.nodes[node]));
        }
        for (node, &island) in nodes() {
            let (name, low, high) = found[island as usize];
            if low.distance(high) >= SMALLEST_PIECE * size {
                piece_of[node] = name as u32;
            }
        }
    }
    let named = (0..mesh.nodes.len() as u32).filter(|&node| piece_of[node as usize] != NONE);
    let mut open = VecDeque::from_iter(named);
    while let Some(node) = open.pop_front() {
        for other in mesh.ring(node) {
            if piece_of[other as usize] == NONE {
                piece_of[other as usize] = piece_of[node as usize];
                open.push_back(other);
            }
        }
    }
    piece_of
}

/// How deep each shell is, in m, and whether the mesh as a whole is wound inside out.
fn measure_shells(mesh: &Topology, shell_of: &[u32], shells: usize, size: f64) -> (Vec<f32>, bool) {
    let shell = |triangle: usize| shell_of[mesh.triangles[triangle][0] as usize] as usize;
    let corners = |triangle: usize| mesh.corners(triangle).map(Vec3::as_dvec3);
    let mut moments = vec![(DVec3::ZERO, 0.0); shells];
    for triangle in 0..mesh.triangles.len() {
        let (moment, area) = &mut moments[shell(triangle)];
        *moment += corners(triangle).iter().sum::<DVec3>() * mesh.area(triangle) / 3.0;
        *area += mesh.area(triangle);
    }
    let mut volumes = vec![0.0; shells];
    for triangle in 0..mesh.triangles.len() {
        let (moment, area) = moments[shell(triangle)];
        let [a, b, c] = corners(triangle).map(|at| at - moment / area);
        volumes[shell(triangle)] += a.cross(b).dot(c) / 6.0;
    }
    // A ball's radius, and more than that of any other convex shape.
    let depth = |(volume, (_, area)): (&f64, &(DVec3, f64))| {
        (3.0 * volume.abs() / area).max(LEAST_DEPTH * size) as f32
    };
    let is_inside_out = volumes.iter().sum::<f64>() < -1e-6 * size.powi(3);
    (volumes.iter().zip(&moments).map(depth).collect(), is_inside_out)
}

fn face(mesh: &Topology, part_of: &[u32], triangle: usize, is_inside_out: bool) -> [u32; 4] {
    let is_apart = |other: u32| part_of.get(other as usize) != Some(&part_of[triangle]);
    let is_on_border = |node: u32| {
        mesh.fans.around(node).iter().any(|&near| {
            let sides = mesh.triangles[near as usize].into_iter().zip(mesh.across[near as usize]);
            sides.into_iter().any(|(facing, other)| facing != node && is_apart(other))
        })
    };
    let order = if is_inside_out { [0, 2, 1] } else { [0, 1, 2] };
    let [a, b, c] = order.map(|corner| mesh.triangles[triangle][corner]);
    let flags = order.into_iter().enumerate().map(|(place, corner)| {
        let edge = u32::from(is_apart(mesh.across[triangle][corner])) * FIRST_BORDER_EDGE;
        let own = u32::from(is_on_border(mesh.triangles[triangle][corner])) * FIRST_BORDER_CORNER;
        (edge | own) << place
    });
    [a, b, c, flags.sum()]
}

/// The nodes over the leaves of a heap with four children to a node. They come first in it.
pub(super) fn branches(leaves: u32) -> u32 {
    (leaves + 1) / 3
}

/// Orders triangles, given with their centres, so that those under each node lie together.
fn in_heap_order(mut triangles: Vec<(Vec3, u32)>) -> Vec<u32> {
    let first_leaf = branches(triangles.len() as u32) as usize;
    let mut under = vec![0; first_leaf];
    under.resize(first_leaf + triangles.len(), 1);
    (1..under.len()).rev().for_each(|node| under[(node - 1) / 4] += under[node]);

    let mut leaves = vec![NONE; triangles.len()];
    let mut open = vec![(0, &mut triangles[..])];
    while let Some((node, own)) = open.pop() {
        if node >= first_leaf {
            own.iter().for_each(|triangle| leaves[node - first_leaf] = triangle.1);
            continue;
        }
        let count = |child: usize| under.get(4 * node + child).copied().unwrap_or(0);
        let [left, right] = split(own, count(1) + count(2));
        let quarters = [split(left, count(1)), split(right, count(3))];
        open.extend((4 * node + 1..).zip(quarters.into_iter().flatten()));
    }
    leaves
}

/// Across their longest side.
fn split(triangles: &mut [(Vec3, u32)], first: usize) -> [&mut [(Vec3, u32)]; 2] {
    if first < triangles.len() {
        let [low, high] = bounds(triangles.iter().map(|triangle| triangle.0));
        let axis = (high - low).max_position();
        let along = |a: &(Vec3, u32), b: &(Vec3, u32)| a.0[axis].total_cmp(&b.0[axis]);
        triangles.select_nth_unstable_by(first, |a, b| along(a, b).then(a.1.cmp(&b.1)));
    }
    triangles.split_at_mut(first).into()
}

#[test]
fn a_heap_of_any_size_has_each_triangle_once() {
    let mut random = fastrand::Rng::with_seed(2);
    for count in 1..100 {
        let placed = (0..count).map(|at| (Vec3::from([(); 3].map(|()| random.f32())), at));
        let mut leaves = in_heap_order(placed.collect());
        leaves.sort_unstable();
        assert_eq!(leaves, Vec::from_iter(0..count));
    }
}
