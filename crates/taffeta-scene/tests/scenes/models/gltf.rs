//! glTF's geometry and materials, as exporters write them.

use std::f32::consts::FRAC_PI_2;

use serde_json::json;
use taffeta_render::Wrap;
use taffeta_scene::Model;

use super::builder::{File, I16, QUARTER_TURN_ABOUT_Z, SQUARE, U8, float_bytes};
use super::{assert_all_near, fixture_bytes, part_names, vector_area};
use crate::{assert_near, assert_says};

#[test]
fn every_way_to_store_the_positions_gives_the_same_square() {
    let mut interleaved = File::square();
    let view =
        interleaved.view(&float_bytes(SQUARE.map(|[x, y, z]| [9.0, x, y, z]).as_flattened()));
    interleaved.json["bufferViews"][view]["byteStride"] = 16.into();
    interleaved.json["accessors"][0]["bufferView"] = view.into();
    interleaved.json["accessors"][0]["byteOffset"] = 4.into();

    let mut sparse = File::square();
    let (places, values) =
        (sparse.view(&[1, 2, 3]), sparse.view(&float_bytes(SQUARE[1..].as_flattened())));
    sparse.json["accessors"][0]["bufferView"].take();
    sparse.json["accessors"][0]["sparse"] = json!({
        "count": 3,
        "indices": {"bufferView": places, "componentType": U8},
        "values": {"bufferView": values},
    });

    let mut quantized = File::square().with_nodes(json!([{"mesh": 0, "scale": [-1, -1, 1]}]));
    let shorts = SQUARE.as_flattened().iter().flat_map(|x| ((x * -32768.0) as i16).to_le_bytes());
    let accessor = quantized.accessor(&Vec::from_iter(shorts), I16, 3, 4);
    quantized.json["accessors"][accessor]["normalized"] = true.into();
    quantized.primitive()["attributes"]["POSITION"] = accessor.into();

    let mut morphed = File::square().with_nodes(json!([{"mesh": 0, "weights": [0, 0.5]}]));
    morphed.primitive()["attributes"]["POSITION"] =
        morphed.floats(&SQUARE.map(|p| p.map(|x| x / 2.0))).into();
    morphed.primitive()["targets"] = json!([{"POSITION": 0}, {"POSITION": 0}]);
    morphed.json["meshes"][0]["weights"] = json!([1, 1]);

    for file in [interleaved, sparse, quantized, morphed, File::square().with_nodes(json!([]))] {
        assert_eq!(file.read().unwrap().mesh(), File::square().read().unwrap().mesh(), "{file:?}");
    }
}

#[test]
fn strips_and_fans_face_one_way() {
    for (mode, corners) in [(5, &[0, 1, 3, 2][..]), (5, &[0, 0, 0, 1, 3, 2, 2]), (6, &[0, 1, 2, 3])]
    {
        let mut file = File::square();
        file.primitive()["indices"] = file.accessor(corners, U8, 1, corners.len()).into();
        file.primitive()["mode"] = mode.into();
        let mesh = file.read().unwrap().into_mesh();
        assert_eq!((mesh.triangles.len(), vector_area(&mesh)), (2, [0.0, 0.0, 1.0]), "{corners:?}");
    }
}

#[test]
fn points_and_lines_are_no_surface() {
    let mut file = File::square();
    file.primitive()["mode"] = 1.into();
    assert_says(&file.read().unwrap_err(), &["shape.glb", "no surface", "lines"]);
    let surface = File::square().primitive().take();
    file.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(surface);
    assert_eq!(file.read().unwrap().mesh().positions, SQUARE);
}

#[test]
fn a_node_is_placed_by_all_above_it() {
    let nodes = json!([
        {"mesh": 0, "scale": [2, 1, 1], "translation": [1, 0, 0]},
        {"children": [0], "rotation": QUARTER_TURN_ABOUT_Z},
        {"children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]},
    ]);
    let model = File::square().with_nodes(nodes).read().unwrap();
    let placed = SQUARE.map(|[x, y, _]| [-y, 2.0 * x + 1.0, 5.0]);
    assert_all_near(&model.mesh().positions, &placed);
    assert_all_near(&model.character().unwrap().positions(None, 0.0).unwrap(), &placed);
}

#[test]
fn a_mirrored_half_faces_outward_and_welds_to_the_other() {
    // Both are the mirror in x, the second by way of a turn that floats cannot hold exactly.
    let turned = json!({"mesh": 0, "rotation": [0, 0, 1, -4.371139e-8], "scale": [1, -1, 1]});
    for mirrored in [json!({"mesh": 0, "scale": [-1, 1, 1]}), turned] {
        let model = File::square().with_nodes(json!([{"mesh": 0}, mirrored])).read().unwrap();
        assert_near(vector_area(model.mesh()), [0.0, 0.0, 2.0]);
        let report = model.mesh().report().unwrap();
        assert_eq!((report.vertices, report.welded_vertices, report.parts), (8, 2, 1));
    }
}

#[test]
fn instances_are_placed_within_their_node() {
    let mut file = File::square();
    let shifts = file.floats(&[[0.0; 3], [0.0, 0.0, 3.0]]);
    let copies = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": shifts}}});
    let model =
        file.with_nodes(json!([{"mesh": 0, "scale": [1, 1, 2], "extensions": copies}])).read();
    assert_eq!(
        model.unwrap().mesh().positions,
        [SQUARE, SQUARE.map(|[x, y, _]| [x, y, 6.0])].concat()
    );
}

#[test]
fn primitives_that_share_their_vertices_do_not_repeat_them() {
    let mut file = File::square();
    let halves = [[0, 1, 2], [0, 2, 3]].map(|corners| file.accessor(&corners, U8, 1, 3));
    file.json["materials"] = json!([{"name": "red"}, {"name": "blue"}]);
    let half = |at: usize| json!({"attributes": {"POSITION": 0}, "indices": halves[at], "material": 1 - at});
    file.json["meshes"][0]["primitives"] = json!([half(0), half(1)]);
    let model = file.read().unwrap();
    assert_eq!(model.mesh(), File::square().read().unwrap().mesh());
    assert_eq!(model.vertices_of_material("Red").unwrap(), [0, 2, 3]);
    let appearance = model.appearance().unwrap();
    let names =
        appearance.triangle_materials.iter().map(|&at| &appearance.materials[at as usize].name);
    assert_eq!(Vec::from_iter(names), ["blue", "red"]);
}

#[test]
fn parts_answer_to_their_node_their_mesh_and_their_parent() {
    let mut file = File::square().with_nodes(json!([
        {"name": "Outfit", "children": [1, 2]},
        {"name": "Knight_Cape", "mesh": 0, "translation": [0, 0, 1]},
        {"name": "Knight_Hood", "mesh": 0, "translation": [0, 0, 2]},
        {"mesh": 0, "translation": [0, 0, 3]},
    ]));
    file.json["meshes"][0]["name"] = "Plane".into();
    let model = file.read().unwrap();
    assert_eq!(part_names(&model), ["Knight_Cape", "Knight_Hood", "Plane"]);
    let depths = |parts: &[&str], without: &[&str]| {
        let mesh = model.select(parts, without).unwrap().into_mesh();
        Vec::from_iter(mesh.positions.chunks(4).map(|square| square[0][2]))
    };
    assert_eq!(depths(&["knight_hood", "Knight_Cape"], &[]), [1.0, 2.0]);
    assert_eq!(depths(&["Outfit"], &["*hood"]), [1.0]);
    assert_eq!(depths(&[], &["Knight_*"]), [3.0]);
    assert_says(
        &model.select(&["cape"], &[]).unwrap_err(),
        &["shape.glb", "`cape`", "`Knight_Cape`"],
    );
    assert_says(&model.select(&[], &["*"]).unwrap_err(), &["no surface"]);
}

#[test]
fn only_the_default_scene_is_read() {
    let mut file =
        File::square().with_nodes(json!([{"mesh": 0, "name": "a"}, {"mesh": 0, "name": "b"}]));
    file.json["scenes"] = json!([{"nodes": [0]}, {"name": "empty"}, {"nodes": [1]}]);
    file.json["scene"] = 2.into();
    assert_eq!(part_names(&file.read().unwrap()), ["b"]);
}

#[test]
fn a_texture_keeps_its_bytes_its_coordinates_and_its_transform() {
    let mut file = File::square();
    let picture = fixture_bytes("stripes.png");
    file.json["images"] = json!([{"bufferView": file.view(&picture), "mimeType": "image/png"}]);
    file.json["textures"] = json!([{"source": 0, "sampler": 0}]);
    file.json["samplers"] = json!([{"wrapS": 33071}]);
    let transform =
        json!({"offset": [0, 1], "rotation": FRAC_PI_2, "scale": [0.5, 0.25], "texCoord": 1});
    file.json["materials"] = json!([{"alphaMode": "MASK", "pbrMetallicRoughness": {
        "baseColorFactor": [0.21404114, 0, 1, 1],
        "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": transform}},
    }}]);
    file.primitive()["material"] = 0.into();
    file.primitive()["attributes"]["TEXCOORD_0"] = file.floats(&[[9.0; 2]; 4]).into();
    file.primitive()["attributes"]["TEXCOORD_1"] =
        file.floats(&SQUARE.map(|[x, y, _]| [x, y])).into();
    let appearance = file.read().unwrap().appearance().unwrap();
    let material = &appearance.materials[0];
    assert_eq!(material.texture.as_ref().unwrap().encoded(), picture);
    assert_eq!((material.wrap, material.alpha_cutoff), ([Wrap::Clamp, Wrap::Repeat], Some(0.5)));
    assert_near(material.color.unwrap(), [0.5, 0.0, 1.0]);
    // As in the extension's example: the lower left of the picture, with u running up it.
    let corners = appearance.uvs.unwrap()[0];
    [[0.0, 0.0], [0.0, 0.5], [0.25, 0.5]]
        .into_iter()
        .zip(corners)
        .for_each(|(a, b)| assert_near(b, a));
}

#[test]
fn paint_behind_a_white_first_set_marks_vertices_but_is_not_shown() {
    let mut file = File::square();
    file.primitive()["attributes"]["COLOR_0"] = file.floats(&[[0.21404114, 0.0, 0.0]; 4]).into();
    assert_near(
        file.read().unwrap().appearance().unwrap().vertex_colors.unwrap()[0],
        [0.5, 0.0, 0.0],
    );
    file.primitive()["attributes"]["COLOR_1"] = file.primitive()["attributes"]["COLOR_0"].take();
    file.primitive()["attributes"]["COLOR_0"] = file.floats(&[[1.0; 4]; 4]).into();
    let model = file.read().unwrap();
    assert_near(model.colors().unwrap()[3], [0.5, 0.0, 0.0, 1.0]);
    assert_eq!(model.appearance(), None);
}

#[test]
fn json_as_people_and_programs_save_it_means_the_same() {
    let mut file = File::square();
    let escaped: String = file.binary.iter().map(|byte| format!("%{byte:02x}")).collect();
    file.json["buffers"][0]["uri"] = format!("data:application/octet-stream,{escaped}").into();
    file.json["nodes"][0] = json!({"mesh": 0.0, "extras": "a note", "name": null});
    let pointer = json!({"sampler": 0, "target": {"path": "pointer"}});
    file.json["animations"] = json!([{"channels": [pointer], "samplers": []}]);
    file.json["extensionsRequired"] = json!(["KHR_materials_unlit"]);
    let text = format!("\u{feff}{:#}", file.json).replace('\n', "\r\n");
    assert_eq!(Model::from_bytes("SHAPE.GLTF", text.as_bytes()).unwrap().mesh().positions, SQUARE);
}

#[test]
fn a_hidden_node_hides_all_that_hangs_under_it() {
    let hidden = json!({"KHR_node_visibility": {"visible": false}});
    let mut file = File::square().with_nodes(json!([
        {"name": "shown", "mesh": 0, "extensions": {"KHR_node_visibility": {}}},
        {"name": "hidden", "mesh": 0, "children": [2], "extensions": hidden},
        {"name": "child", "mesh": 0},
    ]));
    file.json["extensionsRequired"] = json!(["KHR_node_visibility"]);
    let model = file.read().unwrap();
    assert_eq!((part_names(&model), model.mesh().triangles.len()), (vec!["shown"], 2));
}

#[test]
fn an_animation_pointer_moves_a_node_or_gets_a_warning_and_an_accessor_without_data_is_zeros() {
    let mut file = File::square();
    let times =
        file.push("accessors", json!({"componentType": 5126, "type": "SCALAR", "count": 1}));
    let channel = |pointer: &str| {
        let extensions = json!({"KHR_animation_pointer": {"pointer": pointer}});
        json!({"sampler": 0, "target": {"path": "pointer", "extensions": extensions}})
    };
    let channels = ["/nodes/0/translation", "/materials/0/emissiveFactor"].map(channel);
    let samplers = json!([{"input": times, "output": file.floats(&[[1.0, 2.0, 3.0]])}]);
    file.push("animations", json!({"channels": channels, "samplers": samplers}));
    let model = file.read().unwrap();
    assert_eq!(model.clips()[0].channels[0].times, [0.0]);
    assert_eq!(model.character().unwrap().positions(Some(0), 0.0).unwrap()[0], [1.0, 2.0, 3.0]);
    assert_eq!(
        model.warnings(),
        ["shape.glb: the animation of `/materials/0/emissiveFactor` is left out"]
    );
}
