//! Splitting the triangles of a drawn mesh.

use glam::{Mat3, Vec2, Vec3};
use taffeta::{Error, Mesh};

use crate::support::*;

/// Twelve sides around, of radius 1, with its seam split.
fn prism() -> Mesh {
    let mut mesh = Mesh::grid([1.0; 2], [13, 3]).unwrap();
    for (vertex, at) in mesh.positions.iter_mut().enumerate() {
        let (sin, cos) = ((vertex % 13 % 12) as f32 * 30.0).to_radians().sin_cos();
        *at = [cos, at[2], sin];
    }
    mesh
}

#[test]
fn a_refined_flat_mesh_is_the_same_surface_and_knows_where_its_parts_came_from() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut mesh = upright(1.0, random.u32(2..7));
        for at in &mut mesh.positions {
            *at = [at[0] + 0.05 * random.f32(), at[1] + 0.05 * random.f32(), 0.0];
        }
        let length = 0.04 + 0.2 * random.f32();
        let refined = mesh.refined(length).unwrap();
        let [old, new] = [&mesh, &refined.mesh].map(|mesh| mesh.report().unwrap());
        assert_eq!(refined.mesh.positions[..old.vertices], mesh.positions);
        assert!((new.area - old.area).abs() < 1e-5 && new.edge_lengths[2] < 1.501 * length);
        // A crack would be a hole, and change this count.
        assert_eq!(2 * new.vertices, new.triangles + new.boundary_edges + 2, "seed {seed}");
        assert_eq!(new.defects(), None);

        let blend = |origin: &taffeta::VertexOrigin| {
            let corners = origin.vertices.map(|at| mesh.positions[at as usize]);
            (Mat3::from_cols_array_2d(&corners) * Vec3::from(origin.weights)).into()
        };
        let origins: Vec<Point> = refined.vertex_origins.iter().map(blend).collect();
        assert_within(&origins, &refined.mesh.positions, 1e-6, "origins");
        assert!(refined.triangle_origins.is_sorted());
        for (triangle, &old) in refined.triangle_origins.iter().enumerate() {
            let (whole, map) =
                (mesh.triangles[old as usize], mesh.uvs.as_ref().unwrap()[old as usize]);
            let uv_of =
                |vertex| Vec2::from(map[whole.iter().position(|&at| at == vertex).unwrap()]);
            for corner in 0..3 {
                let origin =
                    refined.vertex_origins[refined.mesh.triangles[triangle][corner] as usize];
                let wanted: Vec2 =
                    (0..3).map(|at| uv_of(origin.vertices[at]) * origin.weights[at]).sum();
                let uv = refined.mesh.uvs.as_ref().unwrap()[triangle][corner];
                assert!(wanted.distance(uv.into()) < 1e-6, "seed {seed}");
            }
        }
    }
    assert_eq!(upright(1.0, 9).refined(0.2).unwrap().mesh, upright(1.0, 9));
}

#[test]
fn a_refined_prism_is_a_cylinder_whose_split_seam_still_welds() {
    let round = prism().refined(0.06).unwrap().mesh;
    // The prism's own sides lie up to 0.034 inside the cylinder.
    let errors = round.positions.iter().map(|&[x, _, z]| (x.hypot(z) - 1.0).abs());
    assert!(errors.fold(0.0, f32::max) < 0.003);
    let report = round.report().unwrap();
    assert_eq!(report.welded_vertices, 17);
    assert_eq!(2 * (report.vertices - 17), report.triangles + report.boundary_edges);
}

#[test]
fn refining_leaves_a_crease_sharp_and_its_sides_flat() {
    let mut mesh = upright(1.0, 3);
    mesh.positions.iter_mut().for_each(|at| *at = [at[0].min(0.0), at[1], at[0].max(0.0)]);
    let fine = mesh.refined(0.1).unwrap().mesh.positions;
    assert!(fine.len() > 50 && fine.iter().all(|&[x, _, z]| x == 0.0 || z == 0.0));
}

#[test]
fn a_length_that_is_no_length_or_too_short_is_refused() {
    for length in [0.0, -1.0, f32::NAN, f32::INFINITY, 1e-9] {
        let message = upright(1.0, 2).refined(length).unwrap_err().to_string();
        assert!(message.starts_with("the edge length is"), "{message}");
    }
    assert!(matches!(upright(1.0, 2).refined(1e-4), Err(Error::TooLarge { .. })));
}
