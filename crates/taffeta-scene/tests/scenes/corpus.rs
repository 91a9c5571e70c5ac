//! Other people's meshes, from the folder that `TAFFETA_CORPUS` names.

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;

use taffeta_scene::read_mesh;

use crate::open;

fn corpus() -> Option<PathBuf> {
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
        let report = read_mesh(&path).unwrap().report().unwrap();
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
