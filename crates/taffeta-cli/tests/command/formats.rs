//! Bakes as other people's programs read them, compared with the `.npz` of the same scene.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::{Folder, SMALL, stdout_of_success};

/// Two squares with a material each, and a seam in the UVs between them.
const BANNER: &str = "mtllib banner.mtl\n\
    v 0 1 0\nv 1 1 0\nv 2 1 0\nv 0 1 1\nv 1 1 1\nv 2 1 1\n\
    vt 0 0\nvt 1 0\nvt 1 0.75\nvt 0 0.75\n\
    usemtl print\nf 1/1 4/4 5/3\nusemtl 2 \"plain\"\nf 2/1 5/4 6/3\nf 2/1 6/3 3/2\n\
    usemtl print\nf 1/1 5/3 2/2\n";
const BANNER_MATERIALS: &str =
    "newmtl print\nKd 1 1 1\nmap_Kd print.png\nnewmtl 2 \"plain\"\nKd 0 0 1\n";

const SCENE: &str = "version = 1
    [[cloth]]
    mesh = 'banner.obj'
    pin = [{ vertices = [0, 1, 2] }]
    self_collision = false
    [[cloth]]
    grid = { size = [1, 1], vertices = [3, 3] }
    translate = [4, 1, 0]
    pin = [{ grid = 'first_row' }]
    self_collision = false
    [[particles]]
    positions = [[0, 0.5, 0.25], [0.5, 0.75, 0]]
    collide = false
    [[collider]]
    plane = { point = [0, -2, 0], normal = [0, 1, 0] }
    [[collider]]
    box = { min = [7.5, -1, -1.5], max = [8.5, 1, 1.5] }
    motion = { keyframes = [{ time = 0.2, translate = [2, 0, 0], rotate = [0, 60, 0] }] }";

const TIMING: &str = "--seconds 0.2 --fps 20";

/// Checks `shown` against frame 2 of `a.npz`. Triangles are compared, as readers may renumber.
const SAME_SURFACES: &str = "
        bake = np.load('a.npz')
        positions, objects = bake['positions'][2], shown['objects']
        assert np.abs(positions - bake['positions'][1]).max() > 0.01
        def triangles(*names):
            return np.array([np.take(objects[name]['positions'], face['corners'], 0)
                for name in names for face in objects[name]['faces']])
        def places(found, wanted):
            gaps = np.abs(found[None] - wanted[:, None]).max((2, 3))
            assert len(found) == len(wanted) and gaps.min(1).max() < 1e-5, gaps.min(1).max()
            return gaps.argmin(1)
        order = places(triangles('cloth_0', 'cloth_1'), positions[bake['triangles']])
        faces = [objects['cloth_0']['faces'][place] for place in order[:4]]
        names = [face['material'] for face in faces]
        assert names[0] == names[3] == 'print' and names[1] == names[2] and 'plain' in names[1]
        assert np.allclose([faces[0]['uvs'], faces[1]['uvs']], [[0, 0], [0, 0.75], [1, 0.75]])

        assert np.allclose(triangles('collider_0')[..., 1], -2)
        box = triangles('collider_1') - [9, 0, 0]
        turn = np.array([[3**0.5, 0, 1], [0, 2, 0], [-1, 0, 3**0.5]]) / 2
        assert np.allclose(np.abs(box @ turn), [0.5, 1, 1.5], atol=1e-4), box @ turn
        assert np.isclose(np.linalg.det(box).sum() / 6, 6, atol=1e-3), 'it is inside out'";

const SAME_PARTICLES: &str = "
        assert np.allclose(objects['particles_0']['positions'], bake['particles'][2], atol=1e-5)";

const SAME_VERTICES_AND_MATERIALS: &str = "
        assert np.allclose(objects['cloth_0']['positions'][:6], positions[:6], atol=1e-6)
        assert np.allclose(objects['cloth_1']['positions'], positions[6:], atol=1e-6)
        assert np.isclose(shown['seconds'], 0.2)
        assert bytes(shown['materials']['print']['texture']) == open('print.png', 'rb').read()
        assert shown['materials'][names[1]] == {'color': [0, 0, 1]}";

pub fn banner_scene() -> Folder {
    let folder = Folder::new().with("banner.obj", BANNER).with("banner.mtl", BANNER_MATERIALS);
    let mut png = png::Encoder::new(fs::File::create(folder.path("print.png")).unwrap(), 2, 1);
    png.set_color(png::ColorType::Rgb);
    png.write_header().unwrap().write_image_data(&[255, 0, 0, 0, 255, 0]).unwrap();
    folder.with("scene.toml", SCENE)
}

fn reader(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/readers").join(name)
}

impl Folder {
    /// Runs assertions on `shown`: what three.js or USD reads in a file at a time.
    #[track_caller]
    pub fn check_shown(&self, file: &str, seconds: f64, script: &str) {
        let (mut command, name) = match file.ends_with(".glb") {
            true => (Command::new("node"), "read_with_three.js"),
            false => (self.python(), "read_with_usd.py"),
        };
        command.current_dir(self.path("")).arg(reader(name)).args([file, &seconds.to_string()]);
        let output = command.output().expect("`cargo xtask test` installs this test's reader");
        fs::write(self.path("shown.json"), stdout_of_success(output)).unwrap();
        self.check_json("shown.json", script);
    }

    #[track_caller]
    fn check_json(&self, file: &str, script: &str) {
        self.check_with_numpy(&format!(
            "        import json; shown = json.load(open('{file}')){script}"
        ));
    }
}

#[test]
fn three_js_and_usd_read_what_the_npz_holds_with_materials_and_colliders() {
    let folder = banner_scene();
    folder.run(&format!("bake scene.toml -o a.npz {TIMING}"));
    for file in ["a.glb", "a.usda", "a.usdc"] {
        folder.run(&format!("bake scene.toml -o {file} {TIMING}"));
        folder.check_shown(
            file,
            0.1,
            &[SAME_SURFACES, SAME_PARTICLES, SAME_VERTICES_AND_MATERIALS].concat(),
        );
    }
    let same_layers = "from pxr import Sdf; text, binary = (Sdf.Layer.FindOrOpen(f'a.usd{kind}')\
        .ExportToString() for kind in 'ac'); assert text == binary.replace('a_usdc', 'a_usda')";
    stdout_of_success(folder.python().args(["-c", same_layers]).output().unwrap());
}

#[test]
fn an_obj_and_usd_have_the_users_polygons_and_numbered_objs_their_triangles() {
    // The quad is cut along its second diagonal, and the pentagon has a corner on a line.
    let points = [[0, 0], [4, 1], [8, 0], [4, 4], [9, 9], [12, 0], [12, 4], [10, 4], [8, 4]];
    let points = points.map(|[x, y]| format!("v 0.{x:02} 0.{y:02} 0\nvt {x} {y}\n")).concat();
    let faces = "usemtl a\nf 1/1 2/2 3/3 4/4\ng gone\nf 4/4 9/9 5/5\ng kept\nusemtl b\nf 3/3 6/6 7/7 8/8 9/9\nusemtl a\nf 9/9 4/4 3/3\n";
    let folder = Folder::new().with("panel.obj", &format!("mtllib panel.mtl\n{points}{faces}"));
    let folder = folder.with("panel.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 1 0");
    for file in ["a.obj", "a.usdc", "b_#.obj"] {
        folder.run(&format!("bake panel.obj -o {file} --seconds 0 --set cloth.0.without=gone"));
    }
    let lines = |file: &str| {
        let text = fs::read_to_string(folder.path(file)).unwrap();
        Vec::from_iter(text.lines().filter(|line| line.starts_with(['f', 'u'])).map(String::from))
    };
    let faces = ["f 1/1 2/2 3/3 4/4", "f 3/3 5/5 6/6 7/7 8/8", "f 8/8 4/4 3/3"];
    assert_eq!(lines("a.obj"), ["usemtl a", faces[0], "usemtl b", faces[1], "usemtl a", faces[2]]);
    assert_eq!(lines("b_0.obj").iter().filter(|line| line.split(' ').count() == 4).count(), 6);
    folder.check_shown(
        "a.usdc",
        0.0,
        "
        cloth = shown['objects']['cloth_0']
        faces = [(face['corners'], face['material']) for face in cloth['faces']]
        assert faces == [([0, 1, 2, 3], 'a'), ([2, 4, 5, 6, 7], 'b'), ([7, 3, 2], 'a')], faces
        for face in cloth['faces']:
            assert np.allclose(face['uvs'], 100 * np.array(cloth['positions'])[face['corners'], :2])",
    );
}

#[test]
fn a_glb_of_more_frames_than_a_gpu_has_texture_layers_plays_to_its_end() {
    let folder = Folder::new();
    for file in ["a.npz", "a.glb"] {
        folder.run(&format!("bake bounce -o {file} --seconds 0.5 --fps 4000"));
    }
    for (frame, name) in [(254, ""), (256, "_from_255"), (2000, "_from_1785")] {
        let script = format!(
            "
        assert list(shown['objects']) == ['particles_0{name}'], list(shown['objects'])
        found = shown['objects']['particles_0{name}']['positions']
        assert np.allclose(found, np.load('a.npz')['particles'][{frame}], atol=1e-6)"
        );
        folder.check_shown("a.glb", f64::from(frame) / 4000.0, &script);
    }
}

#[test]
fn a_collider_that_plays_a_bakes_frames_is_baked_with_them_in_its_own_place() {
    let folder = banner_scene();
    for file in ["a.npz", "a.pc2", "f_#.obj"] {
        folder.run(&format!("bake flag {SMALL} -o {file} {TIMING}"));
    }
    for (cache, file) in [("a.pc2", "b.glb"), ("f_#.obj", "b.usdc")] {
        let scene = format!(
            "version = 1\n[[collider]]\nmesh = 'f_0.obj'\ntranslate = [5, 0, 0]\n\
            cache = {{ file = '{cache}', fps = 20 }}"
        );
        fs::write(folder.path("b.toml"), scene).unwrap();
        folder.run(&format!("bake b.toml -o {file} {TIMING}"));
        let script = "
        frames, found = np.load('a.npz')['positions'], shown['objects']['collider_0']['positions']
        assert np.allclose(found, frames[2] + [5, 0, 0], atol=1e-5)
        assert np.abs(frames[2] - frames[0]).max() > 0.01";
        folder.check_shown(file, 0.1, script);
    }
}

#[test]
fn a_glb_of_one_frame_is_a_still_model_and_can_leave_colliders_out() {
    let folder = banner_scene();
    folder.run("bake scene.toml -o a.glb --seconds 0 --colliders=false");
    let script = "
        assert list(shown['objects']) == ['cloth_0', 'cloth_1', 'particles_0']
        assert shown['seconds'] == 0 and shown['objects']['cloth_0']['positions'][5] == [2, 1, 1]";
    folder.check_shown("a.glb", 0.0, script);
}

/// The dancer alone, between two ticks. USD has the engine's own vertices, and glTF a skin.
const DANCER: &str = "dancer --set cloth=[] --set settle=0 --seconds 0.4 --fps 25";

#[test]
fn three_js_skins_a_character_as_the_engine_does() {
    let folder = Folder::new();
    for file in ["a.usdc", "a.glb"] {
        folder.run(&format!("bake {DANCER} -o {file}"));
    }
    let body = "
        body = np.array(shown['objects'][max(shown['objects'])]['positions'])";
    folder.check_shown("a.usdc", 0.32, &format!("{body}; np.save('body', body)"));
    let gap = format!(
        "{body}; engine = np.load('body.npy'); gap = np.abs(body[:len(engine)] - engine).max()"
    );
    folder.check_shown("a.glb", 0.32, &format!("{gap}; assert gap < 1e-3, gap"));
    folder.check_shown("a.glb", 0.0, &format!("{gap}; assert gap > 0.02, gap"));
}

#[test]
fn neither_a_bake_nor_its_side_files_replace_what_the_scene_read() {
    let folder = banner_scene();
    fs::rename(folder.path("banner.obj"), folder.path("flag.obj")).unwrap();
    let output = folder.command("bake flag.obj -o print.png").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("print.png is an input"));
    folder.run("bake flag.obj -o banner.obj --seconds 0");
    assert_eq!(fs::read_to_string(folder.path("banner.mtl")).unwrap(), BANNER_MATERIALS);
    assert!(
        fs::read_to_string(folder.path("banner.obj")).unwrap().starts_with("mtllib banner-2.mtl\n")
    );
}

#[test]
fn a_side_file_replaces_only_what_a_bake_to_the_same_name_wrote() {
    let folder = banner_scene().with("my_skirt.mtl", "mine").with("my_skirt_obj_0.png", "mine too");
    let bake = |name: &str, more: &str| {
        let mut command = folder.command(&format!("bake banner.obj --seconds 0 {more} -o"));
        stdout_of_success(command.arg(name).output().unwrap());
        let library =
            fs::read_to_string(folder.path(name)).unwrap().lines().next().unwrap()[7..].to_owned();
        (fs::read_to_string(folder.path(&library)).unwrap(), library)
    };
    let (materials, library) = bake("my skirt.obj", "");
    assert!(
        library == "my_skirt-2.mtl" && materials.contains("map_Kd my_skirt_obj_0-2.png"),
        "{materials}"
    );
    let files = folder.files();
    assert_eq!(bake("my skirt.obj", "").1, library);
    assert_eq!(bake("my skirt.obj", "--set cloth.0.color=[0,1,0]").1, library);
    assert_eq!(folder.files(), files);
    assert_eq!(bake("my+skirt.obj", "").1, "my_skirt-3.mtl");
    assert_eq!(fs::read(folder.path("my_skirt.mtl")).unwrap(), b"mine");
    assert_eq!(fs::read(folder.path("my_skirt_obj_0.png")).unwrap(), b"mine too");
}

#[test]
fn a_pc2_and_numbered_objs_hold_every_frame_of_the_npz() {
    let folder = banner_scene();
    folder.run(&format!("bake scene.toml -o a.npz {TIMING}"));
    folder.run(&format!("bake scene.toml -o banner_##.obj {TIMING}"));
    let output = folder.command(&format!("bake scene.toml -o a.pc2 {TIMING}")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("only the cloth"));
    folder.check_with_numpy(
        "
        import glob, struct
        bake, cache = np.load('a.npz'), open('a.pc2', 'rb').read()
        assert struct.unpack('<12siiffi', cache[:32]) == (b'POINTCACHE2\\0', 1, 15, 0, 1, 5)
        assert cache[32:] == bake['positions'].tobytes()
        files = sorted(glob.glob('banner_*.obj'))
        assert files == [f'banner_0{frame}.obj' for frame in range(5)]
        found = [[line.split()[1:] for line in open(file) if line[:2] == 'v '] for file in files]
        assert np.array_equal(np.float32(found), np.hstack([bake['positions'], bake['particles']]))",
    );
    let open = |name| taffeta_scene::Model::open(folder.path(name)).unwrap().appearance().unwrap();
    let (baked, given) = (open("banner_03.obj"), open("banner.obj"));
    assert_eq!(baked.uvs.unwrap()[..4], given.uvs.unwrap());
    assert_eq!(baked.triangle_materials[..4], given.triangle_materials);
    for (baked, given) in baked.materials.iter().zip(&given.materials) {
        assert_eq!((baked.color, &baked.texture), (given.color, &given.texture));
    }
}

/// The Python in `TAFFETA_BLENDER` has `bpy`. `cargo xtask blender` makes one, and runs this.
#[test]
fn blender_reads_what_the_npz_holds() {
    let Some(python) = env::var_os("TAFFETA_BLENDER") else {
        // The test harness would swallow `eprintln!`.
        let _ = writeln!(io::stderr(), "skipped: TAFFETA_BLENDER is not set");
        return;
    };
    let folder = banner_scene();
    let check = |files: &str, script: &str| {
        let mut command = Command::new(&python);
        command.current_dir(folder.path("")).arg(reader("read_with_blender.py"));
        stdout_of_success(command.args(["0.1", "20"]).args(files.split(' ')).output().unwrap());
        folder.check_json("blender.json", script);
    };
    for file in ["a.npz", "a.glb", "a.usda", "a.usdc", "a_#.obj --colliders", "a.pc2"] {
        folder.run(&format!("bake scene.toml -o {file} {TIMING}"));
    }
    for file in ["a.glb", "a.usda", "a.usdc", "a_2.obj"] {
        // Blender skips the points of an OBJ.
        let particles = if file.ends_with(".obj") { "" } else { SAME_PARTICLES };
        check(file, &format!("{SAME_SURFACES}{particles}; assert shown['images'] == [[2, 1]]"));
    }
    folder.run("bake scene.toml -o rest.obj --seconds 0 --set particles=[]");
    let cached = "
        [mesh] = shown['objects'].values()
        assert np.allclose(mesh['positions'], np.load('a.npz')['positions'][2], atol=1e-5)";
    check("rest.obj a.pc2", cached);

    for file in ["a.usdc", "a.glb"] {
        folder.run(&format!("bake dancer --set cloth=[] -o {file} {TIMING}"));
    }
    let body = "
        [body] = shown['objects'].values()
        body = np.array(body['positions'])";
    check("a.usdc", &format!("{body}; np.save('body', body)"));
    let nearest = "max(np.abs(body - point).max(1).min() for point in np.load('body.npy'))";
    check("a.glb", &format!("{body}; gap = {nearest}; assert gap < 1e-3, gap"));
}
