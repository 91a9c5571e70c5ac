//! Other people's meshes, from the folder that `TAFFETA_CORPUS` names.

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;

use glam::Vec3;
use taffeta_scene::Model;

use crate::{assert_says, open};

const KNIGHT: &str = "characters/Knight.glb";
const MANNEQUIN: &str = "characters/mannequiny-0.3.0.glb";
const CUBES: &str = "gltf-variety/InterpolationTest.gltf";

pub fn corpus() -> Option<PathBuf> {
    let folder = env::var_os("TAFFETA_CORPUS").map(PathBuf::from);
    if folder.is_none() {
        // The test harness would swallow `eprintln!`.
        let _ = writeln!(io::stderr(), "skipped: TAFFETA_CORPUS is not set");
    }
    folder
}

#[test]
fn every_obj_loads_with_its_own_surface_and_can_hang() {
    let Some(corpus) = corpus() else { return };
    // Vertices and triangles are counted from the files. Areas are sums of the faces' vector areas.
    let meshes = [
        ("bodies/female_generic", 13868, 27732, 149.5),
        ("colliders/spot_low_resolution", 829, 1654, 5.528),
        ("colliders/table_medium", 104, 168, 13.34),
        ("garments/bag", 1099, 2224, 0.739),
        ("garments/female_elegantsuit01", 2205, 4192, 101.3),
        ("garments/skirt4K", 4004, 7496, 0.8102),
        ("garments/tshirt_0", 588, 1106, 2.548),
        ("obj-variety/box_without_lineending", 8, 12, 6.0),
        ("obj-variety/concave_polygon", 64, 64, 0.2455),
        ("obj-variety/cube-vertex-w-component", 8, 12, 24.0),
        ("obj-variety/cube_mtllib_after_g", 8, 12, 6.0),
        ("obj-variety/cube_with_vertexcolors", 8, 12, 6.0),
        ("obj-variety/leading-decimal-dot-issue-201", 3, 1, 282.5),
        ("obj-variety/multiple_spaces", 4, 1, 2.598),
        ("obj-variety/negative_indices", 8, 12, 24.0),
        ("obj-variety/testmixed", 8, 12, 6.0),
        ("obj-variety/tobj_triangle", 3, 1, 0.5),
    ];
    for (name, vertices, triangles, area) in meshes {
        let path = corpus.join(name).with_extension("obj");
        let report = Model::open(&path).unwrap().mesh().report().unwrap();
        let counts = (report.vertices, report.triangles);
        assert_eq!(counts, (vertices, triangles), "{name}");
        assert!((report.area / area - 1.0).abs() < 0.01, "{name}: {report:?}");
        let scene = open(&path, &[]).unwrap();
        assert!(!scene.cloths()[0].pinned.is_empty(), "{name}");
    }
}

#[test]
fn the_bare_skirt_hangs_from_exactly_its_waist() {
    let Some(corpus) = corpus() else { return };
    let scene = open(corpus.join("garments/skirt4K.obj"), &[]).unwrap();
    let skirt = &scene.cloths()[0];
    let waist = (0..).zip(skirt.positions()).filter(|(_, p)| p[1] > 0.099);
    assert_eq!(skirt.pinned, Vec::from_iter(waist.map(|(index, _)| index)));
    assert_eq!(skirt.pinned.len(), 256);
}

#[test]
fn every_gltf_loads_with_its_own_surface_or_says_that_it_has_none() {
    let Some(corpus) = corpus() else { return };
    // Vertices, triangles, area and the box's high corner, as glTF-Transform reads them.
    let models = [
        (KNIGHT, 7024, 6952, 28.8453, [1.3866, 2.4666, 1.9977]),
        (MANNEQUIN, 10366, 13932, 2.40739, [0.6848, 1.8005, 0.6410]),
        (CUBES, 220, 110, 222.164, [4.3483, 7.9589, 1.0089]),
        ("gltf-variety/BoxInterleaved.glb", 24, 12, 6.0, [0.5; 3]),
        ("gltf-variety/BoxMeshopt.glb", 24, 12, 6.0, [0.5; 3]),
        ("gltf-variety/Box_Draco.glb", 24, 12, 6.0, [0.5; 3]),
        ("gltf-variety/Mesh_PrimitiveMode_04.gltf", 4, 2, 1.0, [0.5, 0.5, 0.0]),
        ("gltf-variety/Mesh_PrimitiveMode_05.gltf", 4, 2, 1.0, [0.5, 0.5, 0.0]),
        ("gltf-variety/Mesh_PrimitiveMode_11.gltf", 4, 2, 1.0, [0.5, 0.5, 0.0]),
        ("gltf-variety/Mesh_PrimitiveMode_14.gltf", 4, 2, 1.0, [0.5, 0.5, 0.0]),
        ("gltf-variety/SimpleMorph.gltf", 3, 1, 0.75, [1.0, 1.5, 0.0]),
        ("gltf-variety/SimpleSparseAccessor.gltf", 14, 12, 12.0, [6.0, 4.0, 0.0]),
        ("gltf-variety/TriangleWithoutIndices.gltf", 3, 1, 0.5, [1.0, 1.0, 0.0]),
        ("gltf-variety/one_face_123_mirror.gltf", 3, 1, 0.0949768, [-1.0, -0.01, 0.0]),
    ];
    for (name, vertices, triangles, area, high) in models {
        let mesh = Model::open(corpus.join(name)).unwrap().into_mesh();
        assert_eq!((mesh.positions.len(), mesh.triangles.len()), (vertices, triangles), "{name}");
        let corners =
            mesh.triangles.iter().map(|it| it.map(|at| Vec3::from(mesh.positions[at as usize])));
        let found: f32 = corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        assert!((found / area - 1.0).abs() < 1e-4, "{name}: {found}");
        assert!(Vec3::from(mesh.report().unwrap().max).abs_diff_eq(high.into(), 1e-4), "{name}");
    }
    let lines = Model::open(corpus.join("gltf-variety/Mesh_PrimitiveMode_03.gltf"));
    assert_says(&lines.unwrap_err(), &["no surface"]);
}

#[test]
fn clips_pose_the_vertices_as_in_three_js() {
    let Some(corpus) = corpus() else { return };
    // The mean of the sine of 3 times each coordinate at 0.55 s, which any change of pose shows in.
    let poses = [
        (KNIGHT, "Running_A", [0.06478, 0.35312, 0.47565]),
        (KNIGHT, "2H_Melee_Attack_Spin", [0.32723, 0.05414, -0.24957]),
        (MANNEQUIN, "run", [-0.00742, -0.20238, 0.55492]),
        (MANNEQUIN, "fight_kick", [0.32400, -0.45346, 0.44624]),
        (CUBES, "Step Scale", [0.02244, -0.10157, -0.00055]),
        (CUBES, "Linear Scale", [0.05334, -0.10157, -0.00054]),
        (CUBES, "CubicSpline Scale", [-0.02382, -0.10157, 0.00166]),
        (CUBES, "Step Rotation", [0.02244, -0.18438, -0.00055]),
        (CUBES, "CubicSpline Rotation", [-0.04793, -0.17867, -0.00055]),
        (CUBES, "Linear Rotation", [0.07425, -0.16538, -0.00055]),
        (CUBES, "Step Translation", [0.02244, 0.10355, -0.00055]),
        (CUBES, "CubicSpline Translation", [0.02244, -0.09574, -0.00055]),
        (CUBES, "Linear Translation", [0.02244, -0.09706, -0.00055]),
    ];
    for clips in poses.chunk_by(|a, b| a.0 == b.0) {
        let character = Model::open(corpus.join(clips[0].0)).unwrap().character().unwrap();
        for &(_, clip, expected) in clips {
            let positions = character.positions(character.clip_named(clip), 0.55).unwrap();
            let sum: Vec3 =
                positions.iter().map(|it| Vec3::from(it.map(|x| (3.0 * x).sin()))).sum();
            let mean = sum / positions.len() as f32;
            assert!(mean.abs_diff_eq(expected.into(), 1e-4), "{clip}: {mean}");
        }
    }
}

#[test]
fn the_mannequin_rests_as_it_was_modelled() {
    let Some(corpus) = corpus() else { return };
    let model = Model::open(corpus.join(MANNEQUIN)).unwrap();
    let character = model.character().unwrap();
    for rest in [character.positions(None, 0.0).unwrap(), model.at_rest().into_mesh().positions] {
        let is_modelled =
            |(&a, &b): (&[f32; 3], &[f32; 3])| Vec3::from(a).abs_diff_eq(b.into(), 1e-3);
        assert!(rest.iter().zip(&character.mesh.positions).all(is_modelled));
    }
}
