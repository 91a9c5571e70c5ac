//! OBJ as exporters write it.

use glam::Vec3;
use proptest::prelude::*;
use taffeta::Mesh;
use taffeta_scene::{Model, Scene};

use crate::damage::seeded;
use crate::{assert_says, parse_obj};

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

/// Each triangle's area, negative if it faces along −z.
fn signed_areas(mesh: &Mesh) -> Vec<f32> {
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| Vec3::from(mesh.positions[vertex as usize]));
        (b - a).cross(c - a).z / 2.0
    };
    mesh.triangles.iter().map(area).collect()
}

#[test]
fn vertices_keep_their_number_and_order() {
    let mesh = parse_obj(&format!("v 9 9 9\n{SQUARE}v 0 0 0\nf 5 4 3\nf 6 3 5")).unwrap();
    assert_eq!(mesh.positions.len(), 6);
    assert_eq!(mesh.positions[0], [9.0; 3]);
    assert_eq!(mesh.triangles, [[4, 3, 2], [5, 2, 4]]);
    assert_eq!(mesh.uvs, None);
}

#[test]
fn uvs_belong_to_corners() {
    let uvs = "vt 0.25 0.5 0\nvt 0.75\nvt 1 1\n";
    let mesh = parse_obj(&format!("{SQUARE}{uvs}f 1/1 2/2 3/3\nf 1/-1/1 3/1/1 4/2/1")).unwrap();
    let [a, b, c] = [[0.25, 0.5], [0.75, 0.0], [1.0, 1.0]];
    assert_eq!(mesh.uvs.unwrap(), [[a, b, c], [c, a, b]]);
}

#[test]
fn every_spelling_of_a_square_is_the_same_square() {
    let plain = parse_obj(&format!("{SQUARE}f 1 2 3 4\n")).unwrap();
    assert_eq!(plain.triangles, [[0, 1, 2], [0, 2, 3]]);
    for text in [
        format!("{SQUARE}f -4 -3 -2 -1"),
        format!("f 1 2 3 4\n{SQUARE}"),
        format!("\u{feff}{SQUARE}f 1 2 3 4\n").replace('\n', "\r\n"),
        format!("# old Mac\n{SQUARE}f 1 2 3 4\n").replace('\n', "\r"),
        format!("{SQUARE}f 1 \\\n2\\\r\n 3 4 # a quad"),
        format!("{SQUARE}vn 0 0 1\nf 1//1 2//1 3//1 4//1"),
        format!("{SQUARE}f 1/1 2/2 3/3 4/4"),
        format!("mtllib a b.mtl\no é\n{SQUARE}l 1 2\np 3\ns off\n\tf  1\t2 3 4  "),
        "v 0 0 0 1\nv +1. 0 0 0.5\nv 1e0 .1E1 0 1 0 0\nv 0 1 0 0 0 1 1\nf 1 2 3 4".into(),
    ] {
        assert_eq!(parse_obj(&text).unwrap(), plain, "{text:?}");
    }
}

#[test]
fn concave_faces_are_covered_once_whichever_corner_is_first() {
    let dart = "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\n";
    let letter_u = "v 0 0 0\nv 3 0 0\nv 3 2 0\nv 2 2 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\n";
    let with_a_straight_corner = "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n";
    for (vertices, area) in [(dart, 4.0), (letter_u, 5.0), (with_a_straight_corner, 2.0)] {
        let count = vertices.lines().count();
        let mut corners: Vec<String> = (1..=count).map(|index| index.to_string()).collect();
        for facing in [1.0, -1.0] {
            for _ in 0..count {
                corners.rotate_left(1);
                let mesh = parse_obj(&format!("{vertices}f {}", corners.join(" "))).unwrap();
                let areas = signed_areas(&mesh);
                assert!(areas.iter().all(|area| area * facing > 0.0), "{areas:?}");
                assert_eq!(areas.iter().sum::<f32>(), area * facing);
                assert_eq!(areas.len(), count - 2, "a corner is lost from {corners:?}");
            }
            corners.reverse();
        }
    }
}

#[test]
fn faults_are_reported_with_their_line() {
    let cases: &[(&str, &[&str])] = &[
        ("v 1 2", &["x, y and z"]),
        ("v 1 nan 3", &["finite", "nan"]),
        ("v 1 2 1e99", &["finite", "1e99"]),
        ("v 1,5 2,5 3,5", &["1,5"]),
        ("f 1 2", &["3 corners"]),
        ("f 1 2 5", &["vertex index 5", "out of range", "4"]),
        ("f 0 1 2", &["vertex index 0"]),
        ("f 1 2 -5", &["vertex index -5"]),
        ("f 1 2 99999999999", &["out of range"]),
        ("f 1 2 x", &["vertex index", "`x`"]),
        ("f 1/1 2/1 3/2\nvt 0 0", &["texture coordinate index 2"]),
    ];
    for (line, phrases) in cases {
        let error = parse_obj(&format!("{SQUARE}{line}\nf 1 2 3")).unwrap_err();
        assert_says(&error, &["shape.obj:5: "]);
        assert_says(&error, phrases);
    }
}

#[test]
fn a_mesh_without_a_surface_says_so() {
    for text in [String::new(), format!("{SQUARE}l 1 2 3")] {
        assert_says(&parse_obj(&text).unwrap_err(), &["shape.obj", "no surface"]);
    }
}

#[test]
fn corners_on_a_line_each_get_a_triangle() {
    let outline = "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 3 0 0\nv 3 1 0\nv 1 1 0\nv 0 1 0\n";
    let areas = signed_areas(&parse_obj(&format!("{outline}f 1 2 3 4 5 6 7")).unwrap());
    assert_eq!((areas.len(), areas.iter().sum::<f32>()), (5, 3.0));
    assert!(areas.iter().all(|&area| area > 0.0), "{areas:?}");
}

#[test]
fn text_in_no_encoding_that_is_read_names_the_cause() {
    let text = format!("{SQUARE}f 1 2 3");
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes = Vec::from_iter(text.encode_utf16().flat_map(order));
        for name in ["a.obj", "a.toml", "a.gltf"] {
            assert_says(&Scene::from_bytes(name, &bytes).unwrap_err(), &[name, "UTF-16 without"]);
        }
    }
    for (name, bytes) in
        [("a.png", &b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..]), ("a.zip", b"PK\x03\x04\x14\0\0\0\x08")]
    {
        assert_says(&Scene::from_bytes(name, bytes).unwrap_err(), &[name, "a binary file"]);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_polygon_of_n_corners_gives_n_less_2_triangles_that_have_its_outline(
        corners in prop::collection::vec([0..9u8, 0..9u8, 0..3u8], 3..12),
    ) {
        let count = corners.len() as u32;
        let vertices = corners.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n"));
        let face = (1..=count).map(|index| format!(" {index}"));
        let text: String = vertices.chain(["f".into()]).chain(face).collect();
        let triangles = Model::from_bytes("a.obj", text.as_bytes()).unwrap().into_mesh().triangles;
        prop_assert_eq!(triangles.len(), corners.len() - 2);
        let edges = Vec::from_iter(triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]));
        let mut open = Vec::from_iter(edges.iter().copied().filter(|&[a, b]| !edges.contains(&[b, a])));
        open.sort_unstable();
        prop_assert_eq!(open, Vec::from_iter((0..count).map(|it| [it, (it + 1) % count])));
    }
}
