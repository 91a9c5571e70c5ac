//! Dressed characters from end to end, and real garments from the scene files in `tests/scenes`.

use std::fs;

use serde_json::Value;

use crate::{Folder, corpus, stdout_of_success};

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");
const KNIGHT: &str = "characters/Knight.glb";
const MANNEQUIN: &str = "characters/mannequiny-0.3.0.glb";

#[test]
fn a_bare_characters_cape_turns_with_its_chest_and_hangs_from_it() {
    let folder = Folder::new().with("puppet.gltf", crate::PUPPET);
    folder.run("bake puppet.gltf -o a.npz --seconds 0.75 --fps 20 --set cloth.0.edge_length=0.12");
    folder.check_with_numpy(
        "
        bake = np.load('a.npz')
        x, angle = bake['positions'], bake['times'] * np.pi / 2
        carried = lambda x, y, z: np.column_stack(
            [x * np.cos(angle) + z * np.sin(angle), y + 0 * angle, z * np.cos(angle) - x * np.sin(angle)])
        assert np.abs(x[:, 2] - carried(0.25, 1.875, -0.140625)).max() < 1e-5
        assert np.abs(x[:, 8] - carried(0.25, 1.125, -0.375)).max() > 0.1, x[:, 8]
        assert 1.05 < x[..., 1].min() and x[:, 8, 1].max() < 1.3, (x[..., 1].min(), x[:, 8, 1])",
    );
}

#[test]
fn the_printed_dancer_wears_her_skirt_and_her_cape() {
    let folder = Folder::new();
    let printed = folder.run("scenes dancer");
    let folder = folder.with("mine.toml", &printed);
    let coarse = "--set settle=0 --set cloth.0.edge_length=0.12 --set cloth.1.edge_length=0.12";
    folder.run(&format!("bake mine.toml -o a.npz --seconds 0.5 --fps 10 {coarse}"));
    folder.check_with_numpy(
        "
        first, *_, last = np.load('a.npz')['positions']
        assert 0.1 < (last - first)[:, 0].mean() < 0.5, 'they go along with her first step'
        assert 0.35 < last[:, 1].min() < first[:, 1].min() and 1.35 < last[:, 1].max() < 1.55",
    );
}

#[test]
fn each_copy_of_a_character_wears_its_own_cloth() {
    let scene = "version = 1\n[[character]]\nfigure = 'dancer'\nwithout = ['collar', 'cape', 'trim']\n\
        copies = { count = 2, spacing = 3 }\n[[cloth]]\nworn_by = 0\nparts = ['waistband', 'skirt', 'hem']\n\
        edge_length = 0.12\npin = [{ top = 0.001, joint = 'hips' }]";
    let folder = Folder::new().with("a.toml", scene);
    folder.run("bake a.toml -o a.npz --seconds 0.2 --fps 5");
    folder.check_with_numpy(
        "
        x = np.load('a.npz')['positions']
        first, second = np.split(x, 2, axis=1)
        waist = first[0, :, 1] > first[0, :, 1].max() - 0.001
        assert np.abs(second - first - [3, 0, 0])[:, waist].max() < 1e-5, 'each follows its own wearer'
        assert np.abs(first[1] - first[0])[waist].max() > 0.01
        assert np.abs((second - first).mean(axis=1) - [3, 0, 0]).max() < 0.03",
    );
}

#[test]
fn covered_skin_is_not_baked_for_any_copy() {
    let pyramid = "v -.5 1 -.5\nv -.5 1 .5\nv .5 1 .5\nv .5 1 -.5\nv 0 0 0\n\
        f 1 2 3 4\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5";
    // The cloth lies 5 mm over the two triangles of the upturned base, and overhangs them.
    let scene = "version = 1\n[[character]]\nmesh = 'a.obj'\ncopies = { count = 2, spacing = 3 }\n\
        [[cloth]]\nworn_by = 0\ngrid = { size = [1.2, 1.2], vertices = [3, 3] }\ntranslate = [0, 1.005, 0]";
    let folder = Folder::new().with("a.toml", scene).with("a.obj", pyramid);
    let faces = |hides: bool| {
        let keys = format!("--set character.0.hide_covered={hides}");
        folder.run(&format!("bake a.toml -o b.obj --colliders --seconds 0 {keys}"));
        let text = format!("\n{}", fs::read_to_string(folder.path("b.obj")).unwrap());
        Vec::from_iter(text.split("\no ").skip(1).map(|object| object.matches("\nf ").count()))
    };
    assert_eq!([faces(false), faces(true)], [[8, 8, 6, 6], [8, 8, 4, 4]]);
}

#[test]
fn cloth_falls_through_the_colliders_joints_and_parts_that_it_names() {
    let scrap = |[x, y]: [f32; 2], ignore: &str| {
        format!(
            "[[cloth]]\ngrid = {{ size = [0.02, 0.02], vertices = [2, 2] }}\n\
            self_collision = false\ntranslate = [{x}, {y}, 0]\nignore = {ignore}\n"
        )
    };
    let (on_arm, on_head, on_shelf) = ([0.4, 1.46], [0.0, 1.8], [3.0, 1.01]);
    let cases = [
        (on_arm, "'shelf'"),
        (on_arm, "'shoulder.*'"),
        (on_arm, "'dancer'"),
        (on_shelf, "['head', 'dancer']"),
        (on_shelf, "'SHELF'"),
        (on_head, "'head'"),
    ];
    let scene = "version = 1\nair_density = 0\n[[collider]]\nname = 'shelf'\n\
        box = { min = [2, 0, -1], max = [4, 1, 1] }\n[[character]]\nfigure = 'dancer'\nclip = false\n";
    let scene = scene.to_owned() + &cases.map(|(place, ignore)| scrap(place, ignore)).concat();
    let folder = Folder::new().with("a.toml", &scene);
    folder.run("bake a.toml -o a.npz --seconds 0.2 --fps 5");
    folder.check_with_numpy(
        "
        first, last = np.load('a.npz')['positions'][..., 1].reshape(2, 6, 4).mean(axis=2)
        assert list(first - last > 0.19) == [False, True, True, False, True, True], first - last",
    );
}

/// Bakes one of the scene files to `a.npz`, beside copies of the meshes that it names.
fn bake(scene: &str, options: &str) -> Option<Folder> {
    let corpus = corpus()?;
    let text = fs::read_to_string(format!("{TESTS}/scenes/{scene}.toml")).unwrap();
    assert!(text.lines().count() <= 20);
    let folder = Folder::new().with("a.toml", &text);
    for mesh in text.split('"').filter_map(|quoted| quoted.strip_prefix("meshes/")) {
        let copy = folder.path("meshes").join(mesh);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(corpus.join(mesh), copy).unwrap();
    }
    folder.run(&format!("bake a.toml -o a.npz {options}"));
    Some(folder)
}

/// What `checks/inside.py` finds in `a.npz`.
fn inside(folder: &Folder, model: &str, options: &str) -> Value {
    let mut command = folder.python();
    command.args(["-B", &format!("{TESTS}/checks/inside.py"), "a.npz"]);
    command.arg(corpus().unwrap().join(model)).args(options.split_whitespace());
    serde_json::from_str(&stdout_of_success(command.output().unwrap())).unwrap()
}

#[test]
fn the_checker_finds_a_vertex_that_enters_the_knight() {
    let Some(_) = corpus() else { return };
    let folder = Folder::new();
    folder.check_with_numpy(
        "
        behind, above, in_head = [0, 1, -2], [0, 4, 0], [0, 1.7, 0.3]
        np.savez('a.npz', times=[0, 0.1], positions=[[behind, above], [above, in_head]])",
    );
    let found = inside(&folder, KNIGHT, "--clip Running_A --joint chest");
    assert_eq!(found["shares"], serde_json::json!([0.0, 0.5]), "{found}");
}

fn check_capes(size: &str, free_vertices: f64) {
    for (scene, clip, swords) in
        [("knight-run", "Running_A", "*_Sword*"), ("knight-spin", "2H_Melee_Attack_Spin", "1H_*")]
    {
        let Some(folder) = bake(scene, size) else { return };
        let options = format!("--clip {clip} --joint chest --without *_Cape *_Shield {swords}");
        let found = inside(&folder, KNIGHT, &options);
        let number = |key: &str| found[key].as_f64().unwrap();
        assert!(number("pinned") > 7.0 && number("free") > free_vertices, "{found}");
        assert!(number("farthest_stray") > 0.3 && number("worst_share") <= 0.005, "{found}");
    }
}

#[test]
fn a_coarse_cape_flows_behind_the_knight_and_stays_outside() {
    check_capes("--seconds 0.7 --fps 10 --set settle=0 --set cloth.0.edge_length=0.08", 150.0);
}

#[test]
#[ignore = "at full size, it takes a software GPU many minutes"]
fn the_knights_cape_flows_behind_him_and_stays_outside() {
    check_capes("--seconds 3", 1000.0);
}

/// Of `a.npz`: no crossing in any frame, and this much stretch in the median and the worst.
fn check_whole(folder: Folder, [median, worst]: [f32; 2]) {
    let folder = folder.with("crossings.py", include_str!("../../../../benchmarks/crossings.py"));
    folder.run("bake a.toml -o rest.npz --seconds 0 --set settle=0 --set character.0.clip=false");
    folder.check_with_numpy(&format!(
        "
        import crossings
        bake = np.load('a.npz')
        x, t = bake['positions'].astype(float), bake['triangles'].astype(int)
        assert not any(crossings.count(frame, t) for frame in x)
        lengths = lambda x: np.linalg.norm(x[:, t] - x[:, np.roll(t, 1, axis=1)], axis=3).reshape(len(x), -1)
        p99 = np.percentile(lengths(x) / lengths(np.load('rest.npz')['positions']) - 1, 99, axis=1)
        assert np.median(p99) <= {median} and p99.max() <= {worst}, p99"
    ));
}

#[test]
fn a_kicking_leg_stays_inside_a_coarse_skirt() {
    let size = "--seconds 0.7 --fps 10 --set settle=0 --set cloth.0.edge_length=0.05";
    let Some(folder) = bake("skirt-kick", size) else { return };
    let found = inside(&folder, MANNEQUIN, "--clip fight_kick --joint pelvis");
    assert_eq!(found["pinned"], 256, "{found}");
    assert!(found["worst_share"].as_f64().unwrap() <= 0.005, "{found}");
}

#[test]
fn a_cape_that_falls_with_its_wearer_lands_whole() {
    let keyframes = "[{ time = 0 }, { time = 0.1, translate = [0, -0.3, 0] }, \
        { time = 0.3, translate = [0, -1.9, 0] }, { time = 0.35, translate = [0, -2.1, 0] }]";
    let scene = format!(
        "version = 1\n[[character]]\nfigure = 'dancer'\nwithout = ['waistband', 'skirt', 'hem']\n\
        clip = false\nmotion.keyframes = {keyframes}\n[[cloth]]\nworn_by = 0\nrest_shape = 'flat'\n\
        parts = ['collar', 'cape', 'trim']\npin = [{{ group = 'collar' }}]"
    );
    let folder = Folder::new().with("a.toml", &scene);
    folder.run("bake a.toml -o a.npz --seconds 0.6 --fps 15");
    check_whole(folder, [0.04, 0.08]);
}

#[test]
#[ignore = "at full size, it takes a software GPU many minutes"]
fn running_and_kicking_legs_leave_the_skirt_whole() {
    for (scene, clip) in [("skirt-run", "run"), ("skirt-kick", "fight_kick")] {
        let Some(folder) = bake(scene, "--seconds 4 --fps 15") else { return };
        let found = inside(&folder, MANNEQUIN, &format!("--clip {clip} --joint pelvis"));
        assert_eq!(found["pinned"], 256, "{found}");
        assert!(found["worst_share"].as_f64().unwrap() <= 0.03, "{found}");
        check_whole(folder, [0.04, 0.08]);
    }
}

/// Returns the folder with the bake.
fn check_suit(seconds: f32) -> Option<Folder> {
    let folder = bake("suit", &format!("--seconds {seconds} --fps 10"))?;
    let folder = folder.with("crossings.py", include_str!("../../../../benchmarks/crossings.py"));
    folder.run("bake meshes/bodies/female_generic.obj -o b.npz --seconds 0 --set cloth.0.unit=dm");
    folder.check_with_numpy(
        "
        import crossings
        suit, body = np.load('a.npz'), np.load('b.npz')
        x, skin, own = suit['positions'].astype(float), body['positions'][0].astype(float), body['triangles'].astype(int)
        both = np.vstack([own, suit['triangles'].astype(int) + len(skin)])
        first, last = (crossings.count(np.vstack([skin, x[at]]), both) - crossings.count(skin, own) for at in (0, -1))
        assert last < first, (first, last)
        assert x[-1, :, 1].max() > x[0, :, 1].max() - 0.03, 'it stays on the shoulders'",
    );
    Some(folder)
}

#[test]
fn a_suit_that_starts_through_its_body_soon_has_fewer_crossings() {
    check_suit(0.2);
}

#[test]
#[ignore = "at full size, it takes a software GPU many minutes"]
fn a_suit_that_starts_through_its_body_settles_with_fewer_crossings() {
    let Some(folder) = check_suit(3.0) else { return };
    folder.check_with_numpy(
        "
        x = np.load('a.npz')['positions']
        speeds = 10 * np.linalg.norm(x[-1] - x[-2], axis=1)
        assert speeds.mean() < 0.01 and speeds.max() < 0.2, (speeds.mean(), speeds.max())",
    );
}

#[test]
fn a_shirt_and_a_bag_land_whole() {
    check_drops(0.5);
}

#[test]
#[ignore = "at full size, it takes a software GPU many minutes"]
fn a_shirt_and_a_bag_drop_to_the_floor_and_stay_whole() {
    check_drops(3.0);
}

fn check_drops(seconds: f32) {
    for scene in ["tshirt", "bag"] {
        let Some(folder) = bake(scene, &format!("--seconds {seconds} --fps 10")) else { return };
        folder.check_with_numpy(
            "
        bake = np.load('a.npz')
        x, t = bake['positions'], bake['triangles']
        edges = np.linalg.norm(x[:, t] - x[:, np.roll(t, 1, axis=1)], axis=3)
        assert (edges <= 1.2 * edges[0] + 0.002).all()
        _, first, same = np.unique(x[0], axis=0, return_index=True, return_inverse=True)
        assert (x == x[:, first[same.ravel()]]).all(), 'a seam opened'
        heights = x[..., 1]
        assert 0 < heights.min() and heights[-1].min() < 0.01 and heights[-1].mean() < heights[0].mean() - 0.2",
        );
    }
}
