//! The keys `pattern`, `rest_mesh`, `rest_uvs`, `rest_scale` and `region`.

use std::fs;

use taffeta::RestShape;
use taffeta_scene::{Error, Scene};

use crate::{assert_near, assert_says, fabric_cloth, open};

const TUBE: &str = include_str!("../../../taffeta-pattern/tests/tube.json");

fn shirt(sets: &[&str]) -> Result<Scene, Error> {
    open("shirt", &[&["cloth.0.sewn=true"], sets].concat())
}

fn with_files(keys: &str) -> Result<Scene, Error> {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("tube.json", TUBE),
        ("worn.obj", "v 0 0 0\nv 100 0 0\nv 0 100 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3"),
        ("flat.obj", "v 0 0 0\nv 80 0 0\nv 0 0 90\nf 1 2 3"),
        ("other.obj", "v 0 0 0\nv 80 0 0\nv 0 0 90\nv 9 9 9\nf 1 2 3 4"),
        ("scene.toml", &format!("version = 1\n[[cloth]]\n{keys}")),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    open(folder.path().join("scene.toml"), &[])
}

#[test]
fn a_rest_shape_is_converted_and_scaled_as_its_mesh_is() {
    let placed =
        "mesh = 'worn.obj'\nunit = 'cm'\nscale = 2\nrotate = [10, 20, 30]\ntranslate = [5, 0, 0]";
    let scene = with_files(&format!("{placed}\nrest_mesh = 'flat.obj'")).unwrap();
    assert_near(fabric_cloth(&scene, 0).rest_mesh.as_ref().unwrap()[1], [1.6, 0.0, 0.0]);
    assert_eq!(scene.files().len(), 3);
    let scene = with_files(&format!("{placed}\nrest_uvs = 0.9\nrest_scale = 0.8")).unwrap();
    let cloth = fabric_cloth(&scene, 0);
    assert_near([cloth.rest_uvs.unwrap(), cloth.rest_scale], [1.8, 0.8]);
}

#[test]
fn a_pattern_is_placed_before_it_is_sewn_and_its_panels_and_labels_are_groups() {
    let scene = with_files(
        "pattern = 'tube.json'\nedge_length = 0.04\nscale = 2\ntranslate = [3, 0, 0]\n\
         pin = [{ group = 'waist' }]\nregion = [{ group = 'back', rest_scale = 0.9, fabric = { density = 0.3, bend = 1e-4 } }]\n\
         [[collider]]\ncapsule = { from = [3, -1, 0], to = [3, 1, 0], radius = 0.22 }",
    )
    .unwrap();
    let (cloth, pinned) = (fabric_cloth(&scene, 0), &scene.cloths()[0].pinned);
    let at = |vertex: &u32| cloth.mesh.positions[*vertex as usize];
    assert_eq!(
        (cloth.rest_uvs, cloth.rest_shape, cloth.edge_length),
        (Some(1.0), RestShape::Flat, None)
    );
    assert!((cloth.mesh.report().unwrap().area / 0.96 - 1.0).abs() < 0.01);
    assert!(cloth.mesh.positions.iter().all(|&[x, _, z]| (x - 3.0).hypot(z) > 0.22));
    assert!(pinned.len() == 40 && pinned.iter().all(|it| at(it)[1] > 0.28), "{pinned:?}");
    assert_eq!((cloth.regions[0].density, cloth.regions[0].bend), (Some(0.3), Some(1e-4)));
    let back = &cloth.regions[0].vertices;
    assert!(2 * back.len() > cloth.mesh.positions.len() && back.iter().all(|it| at(it)[2] < 0.02));
}

#[test]
fn a_worn_pattern_grows_and_moves_with_its_wearer() {
    let plain = shirt(&["cloth.0.edge_length=0.03"]).unwrap();
    let moved =
        ["cloth.0.edge_length=0.06", "character.0.scale=2", "character.0.translate=[4, 0, 0]"];
    let moved = shirt(&moved).unwrap();
    let [plain, moved] = [&plain, &moved].map(|scene| fabric_cloth(scene, 0));
    assert_near([moved.rest_uvs.unwrap()], [2.0]);
    for (&[x, y, z], &found) in plain.mesh.positions.iter().zip(&moved.mesh.positions) {
        assert_near(found, [4.0 + 2.0 * x, 2.0 * y, 2.0 * z]);
    }
}

#[test]
fn a_pattern_that_is_sewn_beside_its_body_says_so() {
    let warns = |scene: Scene| scene.warnings().iter().any(|it| it.contains("no body inside"));
    let placed = |place: &str| {
        shirt(&["cloth.0.edge_length=0.03", &format!("cloth.0.translate={place}")]).unwrap()
    };
    assert!(!warns(placed("[0, 0, 0]")));
    assert!(warns(placed("[0, 0, 0.5]")) && warns(placed("[0, 0.8, 0]")));
    let over_a_floor = "pattern = 'tube.json'\nedge_length = 0.05\ntranslate = [0, 1, 0]\n\
                        [[collider]]\nplane = {}";
    assert!(!warns(with_files(over_a_floor).unwrap()));
}

#[test]
fn a_bare_pattern_hangs_by_its_top_unless_it_is_given_a_body() {
    let scene = Scene::from_bytes("Tube.JSON", TUBE.as_bytes()).unwrap();
    assert!((200..400).contains(&scene.cloths()[0].pinned.len()));
    let tube = concat!(env!("CARGO_MANIFEST_DIR"), "/../taffeta-pattern/tests/tube.json");
    let worn = open(tube, &["collider.0.sphere.radius=0.1", "cloth.0.edge_length=0.05"]).unwrap();
    assert!(worn.cloths()[0].pinned.is_empty());
    let error = Scene::from_bytes("package.json", b"{ \"name\": 1 }").unwrap_err();
    assert!(error.to_string().starts_with("package.json: this is not a sewing pattern"), "{error}");
}

#[test]
fn keys_that_do_not_fit_are_refused_by_name() {
    let cases: [(&str, &[&str]); 15] = [
        ("mesh = 'worn.obj'\nrest_mesh = 'other.obj'", &["rest mesh's vertices is 4", "must be 3"]),
        ("mesh = 'worn.obj'\nrest_mesh = 'gone.obj'", &["cloth.0.rest_mesh", "gone.obj"]),
        ("mesh = 'worn.obj'\nrest_uvs = 1", &["check the unit"]),
        ("mesh = 'flat.obj'\nrest_uvs = 1", &["no UVs"]),
        (
            "mesh = 'worn.obj'\nrest_uvs = 100\nrefine = true\nedge_length = 20",
            &["cloth.0.rest_uvs", "refined"],
        ),
        ("grid = {}\nrest_scale = 90", &["rest_scale is 90"]),
        ("grid = {}\nsprings = {}\nrest_scale = 0.9", &["cloth.0.rest_scale", "springs"]),
        ("grid = {}\nregion = [{ top = 0 }]", &["cloth.0.region.0", "give it a `rest_scale`"]),
        ("grid = {}\nregion = [{ top = 0, rest_scale = 0.1 }]", &["rest_scale of region 0 is 0.1"]),
        ("grid = {}\nregion = [{ vertices = [9999], rest_scale = 0.9 }]", &["region 0", "9999"]),
        ("grid = {}\npattern = 'tube.json'", &["needs one shape"]),
        ("pattern = 'tube.json'\nedge_length = 3", &["cloth.0.edge_length", "largest panel"]),
        ("pattern = 'tube.json'\nunit = 'cm'", &["cloth.0.unit"]),
        ("mesh = 'tube.json'", &["cloth.0.mesh", "a sewing pattern", "`pattern`"]),
        ("pattern = 'worn.obj'", &["cloth.0.pattern", "worn.obj", "not a sewing pattern"]),
    ];
    for (keys, phrases) in cases {
        assert_says(&with_files(keys).unwrap_err(), phrases);
    }
}
