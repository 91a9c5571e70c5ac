//! Reading and sewing, on patterns of our own. None of this needs a GPU.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use serde_json::{Value, json};
use taffeta::{Cloth, Collider, Mesh};
use taffeta_pattern::{Error, Pattern};

const TUBE: &str = include_str!("tube.json");
const SHIRT: &str = include_str!("../../taffeta-scene/scenes/shirt.json");

fn changed(text: &str, changes: &[(&str, Value)]) -> String {
    let mut file: Value = serde_json::from_str(text).unwrap();
    for (pointer, value) in changes {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match file.pointer_mut(parent).unwrap() {
            Value::Array(items) => items[key.parse::<usize>().unwrap()] = value.clone(),
            table => table[key] = value.clone(),
        }
    }
    file.to_string()
}

fn sew(text: &str, edge_length: f32, around: &[Collider]) -> Result<Cloth, Error> {
    Pattern::from_json(text)?.sew(edge_length, around)
}

/// A square of 1 m whose first edge has this curvature.
fn square(curvature: Value, properties: Value) -> Mesh {
    let mut edges = Vec::from_iter((0..4).map(|at| json!({ "endpoints": [at, (at + 1) % 4] })));
    edges[0]["curvature"] = curvature;
    let vertices = [[0, 0], [100, 0], [100, 100], [0, 100]];
    let panel = json!({ "vertices": vertices, "edges": edges, "rotation": [90, 90, 0], "translation": [100, 200, 300] });
    let file = json!({ "pattern": { "panels": { "one": panel } }, "properties": properties });
    sew(&file.to_string(), 0.02, &[]).unwrap().mesh
}

fn corners(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.triangles.iter().map(|corners| corners.map(|at| mesh.positions[at as usize].into()))
}

/// Of each side of each triangle, from its flat length.
fn strains(mesh: &Mesh) -> impl Iterator<Item = f32> {
    corners(mesh).zip(mesh.uvs.clone().unwrap()).flat_map(|(at, uvs)| {
        [(0, 1), (1, 2), (2, 0)]
            .map(|(a, b)| at[a].distance(at[b]) / Vec2::from(uvs[a]).distance(uvs[b].into()) - 1.0)
    })
}

/// Vertices less edges plus faces, and whether all faces are wound alike.
fn euler_and_winding(mesh: &Mesh) -> (i64, bool) {
    let mut edges = BTreeMap::<_, Vec<bool>>::new();
    for [a, b] in mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        edges.entry([a.min(b), a.max(b)]).or_default().push(a < b);
    }
    let euler = (mesh.positions.len() + mesh.triangles.len()) as i64 - edges.len() as i64;
    (euler, edges.values().all(|ways| matches!(ways[..], [_] | [true, false] | [false, true])))
}

#[test]
fn each_kind_of_curve_gives_its_exact_area() {
    let cases = [
        (Value::Null, json!({}), 1.0),
        (json!([0.5, 0.3]), json!({}), 0.9),
        (json!({ "type": "quadratic", "params": [[0.5, -0.3]] }), json!({}), 1.1),
        (json!([50, 60]), json!({ "curvature_coords": "absolute" }), 0.8),
        (json!({ "type": "cubic", "params": [[0, -0.5], [1, -0.5]] }), json!({}), 1.3),
        (json!({ "type": "circle", "params": [50, 0, 1] }), json!({}), 1.0 + PI / 8.0),
        (
            json!({ "type": "circle", "params": [100, false, false] }),
            json!({}),
            1.0 - PI / 6.0 + 0.433,
        ),
        (
            json!({ "type": "circle", "params": [100, 1, 1] }),
            json!({ "units_in_meter": 200 }),
            (1.433 + 5.0 * PI / 6.0) / 4.0,
        ),
    ];
    for (curvature, properties, exact) in cases {
        let area = square(curvature.clone(), properties).report().unwrap().area as f32;
        assert!((area / exact - 1.0).abs() < 1e-3, "{curvature}: {area} is not {exact}");
    }
}

#[test]
fn a_panel_turns_about_x_first_and_about_its_middle_if_that_is_normalised() {
    for (is_normalised, min, max) in
        [(false, [1.0, 2.0, 2.0], [2.0, 2.0, 3.0]), (true, [1.0, 2.5, 2.5], [2.0, 2.5, 3.5])]
    {
        let mesh = square(Value::Null, json!({ "normalize_panel_translation": is_normalised }));
        let report = mesh.report().unwrap();
        assert!(Vec3::from(report.min).abs_diff_eq(min.into(), 1e-3), "{report:?}");
        assert!(Vec3::from(report.max).abs_diff_eq(max.into(), 1e-3), "{report:?}");
        assert!(corners(&mesh).all(|[a, b, c]| (b - a).cross(c - a).y < 0.0));
    }
}

#[test]
fn a_tube_closes_around_any_leg_that_fits_it_and_is_not_stretched() {
    let mut prism = Mesh::grid([TAU, 2.0], [25, 2]).unwrap();
    prism.positions.iter_mut().for_each(|at| *at = [0.11 * at[0].cos(), at[2], 0.11 * at[0].sin()]);
    let (from, to) = ([0.0, -1.0, 0.0], [0.0, 1.0, 0.0]);
    let legs = [
        Collider::capsule(from, to, 0.11),
        Collider::cylinder(from, to, 0.11),
        Collider::mesh(prism),
    ];
    for (leg, edge_length) in legs.into_iter().zip([0.01, 0.03, 0.02]) {
        let cloth = sew(TUBE, edge_length, &[leg]).unwrap();
        let (mesh, report) = (&cloth.mesh, cloth.mesh.report().unwrap());
        assert_eq!((euler_and_winding(mesh), report.defects()), ((0, true), None));
        assert!((report.edge_lengths[1] / edge_length - 1.0).abs() < 0.05, "{report:?}");
        assert!(mesh.positions.iter().all(|&[x, _, z]| x.hypot(z) > 0.11));
        assert!(corners(mesh).all(|[a, b, c]| (b - a).cross(c - a).dot(a.with_y(0.0)) > 0.0));
        assert!(strains(mesh).all(|strain| strain.abs() < 0.05));
        cloth.validate().unwrap();
    }
}

#[test]
fn an_unsewn_tube_has_its_panels_apart_and_pairs_their_edges() {
    let (cloth, pairs) = Pattern::from_json(TUBE).unwrap().unsewn(0.05).unwrap();
    assert_eq!((cloth.mesh.report().unwrap().parts, cloth.rest_uvs), (2, Some(1.0)));
    assert!(pairs.len() > 10 && strains(&cloth.mesh).all(|it| it.abs() < 1e-3));
    for [a, b] in pairs.iter().map(|pair| pair.map(|at| cloth.mesh.positions[at as usize])) {
        assert!((a[1] - b[1]).abs() < 1e-4 && (a[2] - b[2]).abs() > 0.01, "{a:?} and {b:?}");
    }
}

#[test]
fn a_seam_goes_over_a_rail_that_its_straight_way_would_cut() {
    let over_the_top = json!([[{ "panel": "front", "edge": 2 }, { "panel": "back", "edge": 2 }]]);
    let rail = Collider::capsule([-1.0, 0.12, 0.0], [1.0, 0.12, 0.0], 0.05);
    let mesh =
        sew(&changed(TUBE, &[("/pattern/stitches", over_the_top)]), 0.02, &[rail]).unwrap().mesh;
    let is_over = |corners: [Vec3; 3]| corners.iter().any(|at| at.z.abs() < 0.01 && at.y > 0.17);
    assert!(corners(&mesh).filter(|&corners| is_over(corners)).count() >= 40);
    assert!(strains(&mesh).all(|strain| strain.abs() < 0.05));
}

#[test]
fn edges_that_run_the_same_way_are_sewn_so_when_asked() {
    let side = |edge| json!([{ "panel": "front", "edge": edge }, { "panel": "back", "edge": edge }, "right_wrong"]);
    let changes = [
        ("/pattern/panels/back/rotation", json!([0, 0, 0])),
        ("/pattern/stitches", json!([side(1), side(3)])),
    ];
    let mesh = sew(&changed(TUBE, &changes), 0.03, &[]).unwrap().mesh;
    assert_eq!(euler_and_winding(&mesh), (0, false));
    assert!(strains(&mesh).all(|strain| strain.abs() < 0.05));
}

#[test]
fn a_shirt_has_four_openings_and_its_panels_lie_apart_and_face_up_in_its_uvs() {
    for edge_length in [0.015, 0.04, 0.1, 1.0] {
        let mesh = sew(SHIRT, edge_length, &[]).unwrap().mesh;
        assert_eq!(euler_and_winding(&mesh), (2 - 4, true), "{edge_length}");
        let flat = Vec::from_iter(mesh.uvs.unwrap().iter().map(|it| it.map(Vec2::from)));
        let covers = |[a, b, c]: [Vec2; 3], at: Vec2| {
            [(a, b), (b, c), (c, a)].iter().all(|(from, to)| (to - from).perp_dot(at - from) > 0.0)
        };
        for &[a, b, c] in flat.iter().step_by(17) {
            assert_eq!(flat.iter().filter(|&&it| covers(it, (a + b + c) / 3.0)).count(), 1);
        }
    }
}

#[test]
fn it_repeats_and_ignores_a_byte_order_mark() {
    assert_eq!(
        sew(SHIRT, 0.04, &[]).unwrap(),
        sew(&format!("\u{feff}{SHIRT}"), 0.04, &[]).unwrap()
    );
}

#[test]
fn a_fault_is_named_by_its_panel_edge_or_stitch() {
    let cases = [
        (
            "/pattern/panels/back/edges/1/endpoints/1",
            json!(3),
            "panel `back`: its outline is open: edge 1 ends at vertex 3",
        ),
        ("/pattern/panels/back/edges", json!([]), "panel `back`: its outline is open"),
        (
            "/pattern/panels/back/vertices",
            json!([[0, 0], [1, 0]]),
            "edge 1: it names vertex 2, and there are 2",
        ),
        (
            "/pattern/panels/back/vertices/1",
            json!([-20, -15]),
            "panel `back`: edge 0 has no length",
        ),
        (
            "/pattern/panels/back/vertices/1",
            json!([0, 30]),
            "panel `back`: its outline crosses or touches itself",
        ),
        (
            "/pattern/panels/back/edges/0/curvature",
            json!({ "type": "spiral" }),
            "edge 0: its curvature: unknown variant `spiral`",
        ),
        ("/pattern/panels/back/translation/0", json!(1e300), "check `units_in_meter`"),
        ("/pattern/panels", json!({}), "no panels"),
        (
            "/pattern/stitches/1/0/edge",
            json!(4),
            "stitch 1: there is no edge 4 of panel `front`, which has 4",
        ),
        (
            "/pattern/stitches/1/0/edge",
            json!(1),
            "stitch 1: edge 1 of panel `front` is in stitch 0 too",
        ),
        ("/pattern/stitches/1/0/panel", json!("side"), "stitch 1: there is no panel `side`"),
        (
            "/pattern/stitches/1/0",
            json!({ "panel": "back", "edge": 1 }),
            "stitch 1: it joins edge 1 of panel `back` to itself",
        ),
        ("/pattern/stitches/1", json!([]), "stitch 1: expected two"),
        ("/pattern", json!(3), "not a sewing pattern"),
        ("/properties/units_in_meter", json!(0), "`units_in_meter` is 0"),
        ("/properties/units_in_meter", json!(1), "too large"),
    ];
    for (pointer, value, expected) in cases {
        let error = sew(&changed(TUBE, &[(pointer, value)]), 0.02, &[]).unwrap_err().to_string();
        assert!(error.contains(expected), "{expected}: {error}");
    }
    for edge_length in [0.0, -1.0, f32::NAN, 1e-30] {
        assert!(sew(TUBE, edge_length, &[]).unwrap_err().to_string().contains("edge length"));
    }
}

#[test]
fn a_wall_between_two_panels_keeps_their_seam_open() {
    let wall = Collider::aligned_box([-5.0, -5.0, -0.1], [5.0, 5.0, 0.1]);
    let error = sew(TUBE, 0.02, &[wall]).unwrap_err().to_string();
    assert!(
        error.contains("stitch 0, from edge 1 of panel `front` to edge 3 of panel `back`, stays"),
        "{error}"
    );
}

#[test]
fn a_damaged_pattern_is_refused_or_gives_a_finite_mesh() {
    let mut random = fastrand::Rng::with_seed(8);
    let digits = Vec::from_iter(SHIRT.match_indices(char::is_numeric).map(|it| it.0));
    let mut sewn = 0;
    for _ in 0..150 {
        let (mut text, at) = (SHIRT.to_owned(), random.choice(&digits).unwrap());
        text.replace_range(
            *at..at + 1,
            random.choice(["0", "1", "3", "7", "99", "-5", "1e9", "1e-9"]).unwrap(),
        );
        if let Ok(cloth) = sew(&text, 0.08, &[Collider::sphere([0.0, 1.2, 0.0], 0.1)]) {
            cloth.mesh.validate().unwrap();
            sewn += 1;
        }
    }
    assert!((20..130).contains(&sewn), "{sewn}");
}
