//! The names, colours and materials of OBJ.

use std::fs;

use taffeta_render::Wrap;
use taffeta_scene::{Model, Unit, UpAxis};

use super::{fixture_bytes, part_names};
use crate::assert_says;

const VERTICES: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 2 0\nvt 1 1\n";

fn read(statements: &str) -> Model {
    Model::from_bytes("shape.obj", format!("{VERTICES}{statements}").as_bytes()).unwrap()
}

#[test]
fn objects_and_groups_overlap_and_may_be_taken_up_again() {
    let model = read(
        "o dress\ng dress hem\nf 1 2 3\ng Left Sleeve\nf 3 4 5\no belt # leather\ng hem\nf 1 3 4",
    );
    assert_eq!(part_names(&model), ["dress", "hem", "Left", "Sleeve", "belt"]);
    assert_eq!(Vec::from_iter(model.parts()[0].triangles()), [0, 1]);
    assert_eq!(model.vertices_of("hem").unwrap(), [0, 1, 2, 3]);
    assert_eq!(model.vertices_of("left sleeve").unwrap(), [2, 3, 4]);
    assert_says(&model.vertices_of("hme").unwrap_err(), &["shape.obj", "no part `hme`", "`hem`"]);
    assert_says(&model.vertices_of_material("silk").unwrap_err(), &["no named material"]);
}

#[test]
fn a_selection_renumbers_its_vertices_in_order_and_keeps_their_groups() {
    let model = read("g top\np 5 99\nl 1 4\ng a\nf 1 2 3\ng b\nf 5/1 3/1 4/1");
    assert_eq!(model.vertices_of("top").unwrap(), [0, 3, 4]);
    let chosen = model.select(&["b"], &[]).unwrap();
    assert_eq!(chosen.mesh().positions, model.mesh().positions[2..]);
    assert_eq!(chosen.mesh().triangles, [[2, 0, 1]]);
    assert_eq!(chosen.mesh().uvs, Some(vec![[[1.0; 2]; 3]]));
    assert_eq!(chosen.vertices_of("top").unwrap(), [1, 2]);
    assert_eq!(part_names(&chosen), ["top", "b"]);
}

#[test]
fn vertex_colours_count_to_1_or_to_255() {
    for colors in [["1 0.2 0", "0 0 1 0.2"], ["255 51 0", "0 0 255 51"]] {
        let model =
            read(&format!("v 0 0 1 {}\nv 0 0 2 0.5\nv 0 0 3 {}\nf 1 6 8", colors[0], colors[1]));
        let expected = [[1.0; 4], [1.0, 0.2, 0.0, 1.0], [1.0; 4], [0.0, 0.0, 1.0, 0.2]];
        assert_eq!(model.colors().unwrap()[4..], expected);
    }
    let plain = read("f 1 2 3");
    assert_eq!((plain.colors(), plain.appearance()), (None, None));
}

#[test]
fn materials_come_with_their_colours_and_textures() {
    let folder = tempfile::tempdir().unwrap();
    let [obj, mtl, png] = ["robe.obj", "été 1/robe 1.mtl", "été 1/maps/soie rayée.png"]
        .map(|name| folder.path().join(name));
    fs::create_dir_all(png.parent().unwrap()).unwrap();
    fs::write(&png, fixture_bytes("stripes.png")).unwrap();
    let library = "\u{feff}newmtl unused\r\nmap_Kd absent.png\r\nnewmtl Material #1\r\n\tKd 1 0.5 0\r\n\
        newmtl Material #2\r\nKd 0 0 0\r\nmap_Kd -bm 1 -s 2 3 1 -o 0.5 -clamp on maps\\soie rayée.png\r\n";
    fs::write(&mtl, library).unwrap();
    let faces = "f 1 2 5\nusemtl Material #2\nf 1/1 2/1 3/1\nusemtl Material #1\nf 1 3 4\nusemtl Material #2\nf 3 4 5";
    fs::write(&obj, format!("{VERTICES}{faces}\nmtllib été 1\\robe 1.mtl")).unwrap();

    let model = Model::open(&obj).unwrap();
    assert_eq!((model.files(), model.warnings()), (&[obj, mtl, png][..], &[][..]));
    assert_eq!(model.vertices_of_material("Material #1").unwrap(), [0, 2, 3]);
    let appearance = model.appearance().unwrap();
    assert_eq!(appearance.triangle_materials, [0, 1, 2, 1]);
    let [none, striped, orange] = &appearance.materials[..] else { panic!("{appearance:?}") };
    assert_eq!([none.color, striped.color, orange.color], [None, None, Some([1.0, 0.5, 0.0])]);
    assert_eq!(
        (striped.texture.as_ref().unwrap().size(), striped.wrap),
        ([2, 1], [Wrap::Clamp; 2])
    );
    assert_eq!(appearance.uvs.unwrap()[1], [[2.5, 3.0]; 3]);
    assert_eq!(model.mesh().uvs.as_ref().unwrap()[1], [[1.0; 2]; 3]);
    let chosen = model.select(&["Material #1"], &[]).unwrap().appearance().unwrap();
    assert_eq!(chosen.materials, std::slice::from_ref(orange));
}

#[test]
fn units_and_axes_are_read_as_people_type_them() {
    let typed = r#"[["cm", " Centimeters", "INCH"], ["z", "+Z"]]"#;
    let (units, axes): ([Unit; 3], [UpAxis; 2]) = serde_json::from_str(typed).unwrap();
    assert_eq!(
        (units, axes),
        ([Unit::Centimetres, Unit::Centimetres, Unit::Inches], [UpAxis::Z; 2])
    );
    let error = serde_json::from_str::<Unit>(r#""yd""#).unwrap_err().to_string();
    assert!(error.contains("`yd`") && error.contains("cm"), "{error}");
}

/// The OBJ's statements follow its vertices.
fn with_libraries(statements: &[u8], libraries: &[(&str, &[u8])]) -> Model {
    let folder = tempfile::tempdir().unwrap();
    libraries.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    fs::write(folder.path().join("a.obj"), [VERTICES.as_bytes(), statements].concat()).unwrap();
    Model::open(folder.path().join("a.obj")).unwrap()
}

fn colors(model: &Model) -> Vec<Option<[f32; 3]>> {
    model.appearance().unwrap().materials.iter().map(|material| material.color).collect()
}

#[test]
fn a_name_that_ends_in_a_backslash_swallows_no_statement() {
    for name in [&b"g \x95\\"[..], b"o Skirt\\", b"usemtl a\\", b"g a \\", b"s off\\"] {
        let model =
            with_libraries(&[name, b"\nf 1 2 3\n", name, b"\nv 9 9 9\nf 1 3 6 \\"].concat(), &[]);
        assert_eq!(model.mesh().triangles, [[0, 1, 2], [0, 2, 5]]);
    }
    assert_eq!(part_names(&read("g left \\\nright\nf 1 2 3")), ["left", "right"]);
}

#[test]
fn names_that_are_not_utf_8_stay_apart_with_a_warning() {
    let obj =
        b"mtllib a.mtl\ng \xDE\xE1\nusemtl \xD8\xE5\nf 1 2 3\ng \xCF\xEE\nusemtl \xCA\xEE\nf 1 3 4";
    let model =
        with_libraries(obj, &[("a.mtl", b"newmtl \xD8\xE5\nKd 1 0 0\nnewmtl \xCA\xEE\nKd 0 0 1")]);
    assert_eq!(part_names(&model), ["%DE%E1", "%CF%EE"]);
    assert_eq!(colors(&model), [Some([1.0, 0.0, 0.0]), Some([0.0, 0.0, 1.0])]);
    assert!(
        matches!(model.warnings(), [only] if only.contains("not UTF-8")),
        "{:?}",
        model.warnings()
    );
    assert!(with_libraries(b"# caf\xE9\ng 100%\nf 1 2 3", &[]).warnings().is_empty());
}

#[test]
fn a_colour_is_read_as_people_type_it_or_is_named_in_a_warning() {
    let painted = |color: &str| {
        let library = format!("newmtl red\nKd {color}");
        with_libraries(b"mtllib a.mtl\nusemtl red\nf 1 2 3", &[("a.mtl", library.as_bytes())])
    };
    for color in ["0.8 0.2 0", "0,8 0,2 0", "0.8, 0.2, 0", "0.8,0.2,0", "204 51 0"] {
        assert_eq!(colors(&painted(color)), [Some([0.8, 0.2, 0.0])], "{color}");
    }
    let warnings = painted("spectral red.rfl").warnings().to_vec();
    assert!(warnings[0].contains("material `red` is left out: `Kd spectral"), "{warnings:?}");
}

#[test]
fn joined_files_and_libraries_in_capitals_lose_nothing() {
    let obj = "mtllib A.MTL \"B b.Mtl\"\tc.mtl\n\u{feff}v 9 9 9\nusemtl a\nf 1 2 6\nusemtl b\nf 1 2 3\nusemtl c\nf 1 3 4";
    let libraries: [(_, &[u8]); 3] = [
        ("A.MTL", b"newmtl a\nKd 1"),
        ("B b.Mtl", b"newmtl b\nKd 0.5"),
        ("c.mtl", b"newmtl c\nKd 0"),
    ];
    let model = with_libraries(obj.as_bytes(), &libraries);
    assert_eq!(model.mesh().positions[5], [9.0; 3]);
    assert_eq!(colors(&model), [1.0, 0.5, 0.0].map(|grey| Some([grey; 3])));
}

#[test]
fn an_accent_matches_whether_it_is_one_letter_or_two() {
    let model = read("g jupe_plisse\u{301}e\nf 1 2 3\ng d\u{e9}cor\nf 1 3 4");
    assert_eq!(model.vertices_of("jupe_pliss\u{e9}e").unwrap(), [0, 1, 2]);
    assert_eq!(model.vertices_of("DE\u{301}C*").unwrap(), [0, 2, 3]);
}
