//! Sewing patterns, from the file to a garment on a body.

use serde_json::json;

use crate::contact::check;
use crate::{Folder, corpus};

const SHIRT: &str = include_str!("../../../taffeta-scene/scenes/shirt.json");
const SCENE: &str = include_str!("../../../taffeta-scene/scenes/shirt.toml");

#[test]
fn inspect_lists_panels_and_seams() {
    let folder = Folder::new().with("shirt.json", SHIRT);
    let facts = folder.json("inspect shirt.json");
    assert_eq!([&facts["panels"], &facts["seams"]].map(|it| it.as_array().unwrap().len()), [6, 12]);
    assert_eq!(
        (&facts["panels"][1]["name"], &facts["panels"][1]["labels"]),
        (&json!("front"), &json!(["hem", "neck"]))
    );
    assert!(
        folder
            .run("inspect shirt.json")
            .contains("front edge 1 (0.290 m) to back edge 7 (0.290 m)")
    );
}

#[test]
fn the_shirt_is_sewn_clear_and_its_bake_is_the_same_garment() {
    let folder = Folder::new();
    let sets = "--set cloth.0.edge_length=0.03 --set cloth.0.translate=[0,0,0] --set cloth.0.sewn=true --set character.0.clip=false";
    let notes = folder.notes(&format!("bake shirt -o shirt.obj --seconds 0.2 {sets}"));
    assert!(!notes.contains("warning"), "{notes}");

    let worn = SCENE.replace("pattern = \"shirt\"", "mesh = 'shirt.obj'\nrest_uvs = 1");
    let worn = worn
        .replace("edge_length =", "# ")
        .replace("region =", "# ")
        .replace("sewn =", "# ")
        .replace("translate =", "# ");
    let folder = folder.with("worn.toml", &worn);
    let notes = folder.notes("bake worn.toml -o a.npz --seconds 0.2 --set character.0.clip=false");
    assert!(!notes.contains("warning"), "{notes}");
    check(
        &folder,
        "assert not any(counts), counts
        # Between her shoulders and her chin.
        assert 1.44 < x[-1, :, 1].max() < 1.53, x[-1, :, 1].max()",
    );
}

/// Each pattern's body, and the heights that its top must lie between.
const GARMENTS: [(&str, &str, [f32; 2]); 6] = [
    ("dress_pencil_specification", "mean_all", [1.43, 1.5]),
    ("flare_skirt_specification", "mean_all", [0.98, 1.1]),
    ("shirt_mean_specification", "mean_all", [1.43, 1.5]),
    ("standing_lapel_fix_specification", "mean_all", [1.48, 1.56]),
    ("tee", "f_smpl_template", [0.26, 0.3]),
    ("pants_straight_sides", "f_smpl_template", [-0.16, -0.04]),
];

fn check_garments(edge_length: f32, seconds: f32, script: &str) {
    let Some(corpus) = corpus() else { return };
    for (name, body, [low, high]) in GARMENTS {
        let [pattern, body] = [format!("patterns/{name}.json"), format!("bodies/{body}.obj")]
            .map(|it| corpus.join(it));
        let scene = format!(
            "version = 1\ncloth = [{{ pattern = {pattern:?}, edge_length = {edge_length} }}]\ncollider = [{{ mesh = {body:?} }}]"
        );
        let folder = Folder::new().with("scene.toml", &scene);
        let notes = folder.notes(&format!("bake scene.toml -o a.npz --seconds {seconds} --fps 2"));
        assert!(!notes.contains("no body inside"), "{name}: {notes}");
        let common = format!(
            "name = {name:?}
        assert {low} < x[-1, :, 1].max() < {high}, (name, x[-1, :, 1].max())
        # Its thighs touch, and leave trousers no room.
        assert counts[-1] <= 50 * name.startswith('pants'), (name, counts)
        {script}"
        );
        check(&folder, &common);
    }
}

#[test]
fn real_patterns_are_sewn_onto_their_bodies() {
    check_garments(0.02, 0.0, "");
}

#[test]
#[ignore = "takes an hour on a software GPU"]
fn real_patterns_stay_on_and_come_to_rest() {
    check_garments(
        0.01,
        3.0,
        "assert np.median(np.linalg.norm(x[-1] - x[-2], axis=1)) < 0.005, name",
    );
}
