//! What must hold of every simulation mesh, on seeded shapes and on real garments.

use super::guard::{FARTHEST, cross};
use crate::mesh::geometry::{Triangle, blend, facing, nearest, shape};
use crate::mesh::{Mesh, NONE, SimulationMesh, Topology};
use glam::{DVec3, Vec3};
use std::f32::consts::TAU;

fn remeshed(mesh: &Mesh, length: f32, pinned: &[u32]) -> SimulationMesh {
    SimulationMesh::new(mesh, &Topology::new(mesh), length, pinned).unwrap()
}

fn place(mesh: &Mesh, vertex: u32) -> DVec3 {
    Vec3::from(mesh.positions[vertex as usize]).as_dvec3()
}

fn triangles(topology: &Topology) -> impl Iterator<Item = Triangle> {
    (0..topology.triangles.len()).map(|triangle| topology.corners(triangle).map(Vec3::as_dvec3))
}

/// A grid, shaken by a share of a cell, and then mapped from the unit square.
fn sheet(vertices: [u32; 2], shake: f32, seed: u64, map: impl Fn(f32, f32) -> [f32; 3]) -> Mesh {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut mesh = Mesh::grid([1.0; 2], vertices).unwrap();
    for at in &mut mesh.positions {
        let is_border = at[0].abs() == 0.5 || at[2].abs() == 0.5;
        let mut shaken = |part: f32, count: u32| {
            part + 0.5 + if is_border { 0.0 } else { shake * (random.f32() - 0.5) / count as f32 }
        };
        *at = map(shaken(at[0], vertices[0]), shaken(at[2], vertices[1]));
    }
    mesh
}

fn joined(mut mesh: Mesh, other: &Mesh) -> Mesh {
    let first = mesh.positions.len() as u32;
    mesh.positions.extend(&other.positions);
    mesh.triangles.extend(other.triangles.iter().map(|corners| corners.map(|at| first + at)));
    Mesh::new(mesh.positions, mesh.triangles)
}

fn tube(radius: f32, vertices: [u32; 2], seed: u64) -> Mesh {
    sheet(vertices, 0.5, seed, |u, v| {
        let (sin, cos) = (TAU * u.fract()).sin_cos();
        [radius * cos, v, radius * sin]
    })
}

#[derive(Debug)]
struct Measures {
    area: f64,
    border: f64,
    /// The parts, the Euler characteristic, and whether three triangles meet anywhere.
    form: (usize, i64, bool),
    /// The shortest, median and longest edge.
    edges: [f32; 3],
    /// The least angle of the worst triangle, and of the worst but a twentieth, in degrees.
    angles: [f64; 2],
}

fn measure(mesh: &Mesh) -> Measures {
    let (topology, report) = (Topology::new(mesh), mesh.report().unwrap());
    let sides = topology.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let mut sides: Vec<_> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
    sides.sort_unstable();
    let edges = || sides.chunk_by(|a, b| a == b);
    let length = |[a, b]: [u32; 2]| topology.nodes[a as usize].distance(topology.nodes[b as usize]);
    let mut angles: Vec<_> = triangles(&topology).map(|at| shape(at).asin().to_degrees()).collect();
    angles.sort_by(f64::total_cmp);
    let euler = (topology.nodes.len() + topology.triangles.len()) as i64 - edges().count() as i64;
    Measures {
        area: report.area,
        border: edges().filter(|run| run.len() == 1).map(|run| f64::from(length(run[0]))).sum(),
        form: (report.parts, euler, report.non_manifold_edges > 0),
        edges: report.edge_lengths,
        angles: [angles[0], angles[angles.len() / 20]],
    }
}

/// Pairs of triangles, by trying all that overlap along x.
fn crossings(mesh: &Mesh) -> usize {
    let topology = Topology::new(mesh);
    let mut faces: Vec<_> = topology.triangles.iter().copied().zip(triangles(&topology)).collect();
    let left = |[a, b, c]: Triangle| a.min(b).min(c).x;
    faces.sort_by(|a, b| left(a.1).total_cmp(&left(b.1)));
    let with_later = |(place, one): (usize, &([u32; 3], Triangle))| {
        let right = one.1[0].max(one.1[1]).max(one.1[2]).x;
        let later = faces[place + 1..].iter().take_while(|other| left(other.1) <= right);
        later.filter(|other| cross(one, other)).count()
    };
    faces.iter().enumerate().map(with_later).sum()
}

/// Checks what holds whatever the mesh, and returns the measures before and after.
#[track_caller]
fn checked(
    mesh: &Mesh,
    length: f32,
    pinned: &[u32],
    case: &str,
) -> (SimulationMesh, [Measures; 2]) {
    let made = remeshed(mesh, length, pinned);
    let [old, new] = [mesh, &made.mesh].map(measure);
    made.mesh.validate().unwrap();
    assert_eq!(made.topology().triangles.len(), made.mesh.triangles.len(), "{case}");
    assert_eq!(old.form, new.form, "{case}");
    assert!(new.edges[2] < 1.71 * length, "{case}: {new:?}");
    assert!(crossings(&made.mesh) == 0 || crossings(mesh) > 0, "{case}: it crosses itself");
    let topology = Topology::new(mesh);
    for &vertex in &topology.vertex_of {
        let carrier = made.mesh.triangles[made.carriers[vertex as usize] as usize];
        let (carrier, at) = (carrier.map(|at| place(&made.mesh, at)), place(mesh, vertex));
        let gap = blend(carrier, nearest(carrier, at)).distance(at) / f64::from(length);
        assert!(gap < 1.5 * FARTHEST, "{case}: vertex {vertex} is {gap} edges off");
    }
    let carried = made.carry(&mesh.positions, |parts| {
        parts.iter().map(|&(&at, weight)| Vec3::from(at) * weight).sum::<Vec3>().into()
    });
    for (vertex, (&origin, &at)) in (0..).zip(carried.iter().zip(&made.mesh.positions)) {
        let is_pinned = made.pinned.contains(&vertex);
        let gap = Vec3::from(origin).distance(at.into());
        assert!(
            gap < if is_pinned { 1e-5 } else { 0.5 * length },
            "{case}: origin {vertex}, {gap}"
        );
        let sources = made.origins[vertex as usize].vertices;
        assert!(!is_pinned || sources.iter().all(|source| pinned.contains(source)), "{case}");
    }
    (made, [old, new])
}

fn has_vertex_at(made: &SimulationMesh, at: [f32; 3]) -> Option<u32> {
    let mut used = made.mesh.triangles.as_flattened().iter().copied();
    used.find(|&vertex| made.mesh.positions[vertex as usize] == at)
}

#[test]
fn random_sheets_and_tubes_get_even_triangles_and_keep_their_area_and_borders() {
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let vertices = [random.u32(12..60), random.u32(2..40)];
        let (length, wave) = (0.03 + 0.1 * random.f32(), 0.1 * random.f32());
        let mut mesh = match seed % 3 {
            0 => tube(0.3, vertices, seed),
            // Finer than the length at one side, and coarser at the other.
            1 => sheet(vertices, 0.9, seed, |u, v| [u * u + 0.02 * u, v, 0.0]),
            _ => sheet(vertices, 0.5, seed, |u, v| [u, v * (1.0 + u), wave * (5.0 * u + v).sin()]),
        };
        mesh.triangles.iter_mut().filter(|_| random.u8(..4) == 0).for_each(|at| at.swap(0, 1));
        let (_, [old, new]) = checked(&mesh, length, &[], &format!("seed {seed}"));
        let case = format!("seed {seed}, at {length} m: {old:?} became {new:?}");
        assert!((new.area / old.area - 1.0).abs() < 0.02, "{case}");
        assert!((new.border / old.border - 1.0).abs() < 0.02, "{case}");
        assert!((0.8..1.2).contains(&(new.edges[1] / length)), "{case}");
        assert!(
            new.edges[0] > 0.4 * length && new.angles[0] > 25.0 && new.angles[1] > 35.0,
            "{case}"
        );
    }
}

#[test]
fn corners_creases_and_joints_stay_where_they_are() {
    let bent = sheet([21, 21], 0.0, 0, |u, v| [u.min(0.5), v, (u - 0.5).max(0.0)]);
    let fin = sheet([11, 21], 0.0, 0, |u, v| [0.5 + u / 2.0, v, 0.0]);
    for (mesh, case) in [(bent.clone(), "a crease"), (joined(bent, &fin), "a joint")] {
        for length in [0.03, 0.17] {
            let (made, [old, new]) = checked(&mesh, length, &[], case);
            // Any corner that was cut would cost area.
            assert!((new.area - old.area).abs() < 1e-6, "{case}: {new:?}");
            assert!((new.border - old.border).abs() < 1e-5 && new.angles[0] > 25.0, "{new:?}");
            assert!(has_vertex_at(&made, [0.5, 1.0, 0.5]).is_some(), "{case}");
        }
    }
}

#[test]
fn pinned_faces_edges_and_lone_vertices_stay_pinned_and_nothing_else_is() {
    let mesh = sheet([21, 21], 0.0, 0, |u, v| [u, v, 0.0]);
    let lone = [10 * 21 + 13, 12 * 21];
    let pinned: Vec<u32> = (0..5 * 21).chain(20 * 21 + 5..=20 * 21 + 15).chain(lone).collect();
    for length in [0.02, 0.13] {
        let (made, [_, new]) = checked(&mesh, length, &pinned, "pins");
        assert!(new.angles[0] > 25.0, "{new:?}");
        let is_pinned = |vertex: &u32| made.pinned.contains(vertex);
        let held = made.mesh.triangles.iter().filter(|corners| corners.iter().all(is_pinned));
        let area =
            |corners: &[u32; 3]| facing(corners.map(|at| place(&made.mesh, at))).length() / 2.0;
        assert!((held.map(area).sum::<f64>() - 0.2).abs() < 1e-6);
        let ends =
            [20 * 21 + 5, 20 * 21 + 15, lone[0], lone[1]].map(|at| mesh.positions[at as usize]);
        assert!(ends.iter().all(|&at| has_vertex_at(&made, at).is_some()));
        for vertex in made.mesh.triangles.as_flattened() {
            let at @ [x, y, _] = made.mesh.positions[*vertex as usize];
            let wanted = y < 0.2001 || y == 1.0 && (0.25..=0.75).contains(&x) || ends.contains(&at);
            assert_eq!(is_pinned(vertex), wanted, "{at:?}, at {length} m");
        }
    }
}

#[test]
fn close_layers_do_not_cross_and_each_vertex_follows_its_own() {
    let inner = tube(0.2, [60, 30], 1);
    let mesh = joined(inner.clone(), &tube(0.204, [50, 25], 2));
    assert_eq!(crossings(&mesh), 0);
    let apart = [&inner, &tube(0.204, [50, 25], 2)].map(|one| remeshed(one, 0.12, &[]).mesh);
    assert!(crossings(&joined(apart[0].clone(), &apart[1])) > 0, "the case is too easy");

    let (made, _) = checked(&mesh, 0.12, &[], "layers");
    assert!(made.mesh.triangles.len() < mesh.triangles.len() / 5, "{}", made.mesh.triangles.len());
    let is_inner = |vertex: u32| (vertex as usize) < inner.positions.len();
    for (vertex, &carrier) in (0..).zip(&made.carriers) {
        let corner = made.mesh.triangles[carrier as usize][0];
        assert_eq!(is_inner(vertex), is_inner(made.origins[corner as usize].vertices[0]));
    }
}

#[test]
fn the_warp_runs_as_before_on_both_sides_of_a_seam() {
    let mut mesh = sheet([9, 9], 0.0, 0, |u, v| [u, v, 0.0]);
    let uvs = mesh.uvs.as_mut().unwrap();
    uvs[64..].as_flattened_mut().iter_mut().for_each(|uv| *uv = [uv[1] + 3.0, -uv[0]]);
    for length in [0.05, 0.3] {
        let made = remeshed(&mesh, length, &[]).mesh;
        for (corners, uvs) in made.triangles.iter().zip(made.uvs.as_ref().unwrap()) {
            let [a, b, c] = corners.map(|at| place(&made, at));
            let [u1, u2] = [1, 2].map(|at| f64::from(uvs[at][0] - uvs[0][0]));
            let middle = (a + b + c).y / 3.0;
            let way = if middle < 0.5 { DVec3::X } else { DVec3::Y };
            let error = ((b - a).dot(way) - u1).abs() + ((c - a).dot(way) - u2).abs();
            assert!(error < 1e-5 || (middle - 0.5).abs() < 1e-6, "{corners:?}");
        }
    }
}

#[test]
fn tangles_of_random_triangles_keep_their_topology_and_give_the_same_bits() {
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.u32(4..14);
        let positions = (0..count).map(|_| [(); 3].map(|()| random.f32())).collect();
        let mut corners = vec![[0, 1, 2]];
        corners.extend((0..random.u32(..14)).map(|_| [(); 3].map(|()| random.u32(..count))));
        let mesh = Mesh::new(positions, corners);
        let mut pinned = Topology::new(&mesh).vertex_of;
        pinned.retain(|_| random.u8(..3) == 0);
        let length = 0.1 * 30f32.powf(random.f32());
        let (made, _) = checked(&mesh, length, &pinned, &format!("seed {seed}"));
        assert_eq!(made.mesh, remeshed(&mesh, length, &pinned).mesh);
        let unused = made.carriers.iter().filter(|&&carrier| carrier == NONE).count();
        assert_eq!(unused, mesh.report().unwrap().unused_vertices);
    }
}

#[test]
fn needles_and_wrinkles_give_way_to_even_triangles() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut wrinkled = sheet([60, 60], 0.5, 0, |u, v| [u, v, 0.0]);
    wrinkled.positions.iter_mut().for_each(|at| at[2] = 0.02 * random.f32());
    for (mesh, case) in [(tube(0.3, [400, 2], 0), "needles"), (wrinkled, "wrinkles")] {
        let (_, [_, new]) = checked(&mesh, 0.1, &[], case);
        assert!(new.edges[1] > 0.08 && new.angles[1] > 25.0, "{case}: {new:?}");
    }
}

#[test]
fn holes_that_are_smaller_than_a_triangle_stay_open() {
    for seed in (260..400).step_by(4) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (wave, vertices) = (0.2 * random.f32(), [random.u32(3..25), random.u32(3..25)]);
        let mut mesh = sheet(vertices, 0.5, seed, |u, v| [u, v, wave * (9.0 * u * v).sin()]);
        mesh.uvs = None;
        mesh.triangles.retain(|_| random.u8(..12) > 0);
        let (length, quarters_pinned) = (0.06 + 0.4 * random.f32(), random.u8(..5));
        let mut pinned = Topology::new(&mesh).vertex_of;
        pinned.retain(|_| random.u8(..4) < quarters_pinned);
        checked(&mesh, length, &pinned, &format!("seed {seed}"));
    }
}

#[test]
fn a_length_beyond_the_mesh_leaves_it_whole() {
    let square = sheet([30, 30], 0.5, 0, |u, v| [u, v, 0.0]);
    let (made, [_, new]) = checked(&square, 1e30, &[], "a square");
    assert!(made.mesh.triangles.len() <= 16 && (new.area - 1.0).abs() < 1e-6, "{new:?}");
    let (_, [old, new]) = checked(&tube(0.3, [30, 30], 0), 1e30, &[], "a tube");
    assert!(new.area > 0.7 * old.area, "{new:?}");
}

/// Just the `v` and `f` lines, with polygons fanned.
fn garment(path: &std::path::Path, scale: f32) -> Mesh {
    let mut mesh = Mesh::default();
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        let index = |at: usize| words[at].split('/').next().unwrap().parse::<u32>().unwrap() - 1;
        match words.first() {
            Some(&"v") => {
                mesh.positions.push([1, 2, 3].map(|at| scale * words[at].parse::<f32>().unwrap()))
            }
            Some(&"f") => {
                mesh.triangles.extend((3..words.len()).map(|at| [1, at - 1, at].map(index)))
            }
            _ => {}
        }
    }
    mesh
}

#[test]
fn real_garments_get_better_triangles_both_finer_and_coarser() {
    let Some(corpus) = std::env::var_os("TAFFETA_CORPUS") else {
        return eprintln!("skipped: TAFFETA_CORPUS is not set");
    };
    for (name, scale, lengths) in [
        ("skirt4K", 1.0, [0.01, 0.04]),
        ("tshirt_0", 1.0, [0.03, 0.12]),
        ("bag", 1.0, [0.015, 0.05]),
        ("female_elegantsuit01", 0.1, [0.015, 0.04]),
    ] {
        let mesh =
            garment(&std::path::Path::new(&corpus).join(format!("garments/{name}.obj")), scale);
        for length in lengths {
            let (made, [old, new]) = checked(&mesh, length, &[], name);
            let case = format!("{name}, at {length} m: {old:?} became {new:?}");
            assert!((new.area / old.area - 1.0).abs() < 0.03, "{case}");
            // The bag's only borders are two holes, which are smaller than one new triangle.
            assert!(
                (new.border - old.border).abs() < 0.03 * old.border + f64::from(length),
                "{case}"
            );
            assert!((0.8..1.2).contains(&(new.edges[1] / length)), "{case}");
            assert!(new.angles[0] > old.angles[0] && new.angles[1] > old.angles[1], "{case}");
            assert!(length < old.edges[1] || crossings(&made.mesh) <= crossings(&mesh), "{case}");
        }
    }
}
