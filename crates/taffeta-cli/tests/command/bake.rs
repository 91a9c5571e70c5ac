//! The files that `bake` writes.

use std::fs::{self, File};
use std::io::BufReader;

use crate::{Folder, PANEL, SMALL};

const MIXED_SCENE: &str = "version = 1
    [[cloth]]
    mesh = 'panel.obj'
    pin = [{ vertices = [3, 4] }]
    self_collision = false
    [[cloth]]
    grid = { size = [2, 2], vertices = [3, 3] }
    pin = [{ grid = 'first_row' }]
    copies = { count = 3, spacing = [10, 20] }
    self_collision = false
    [[particles]]
    positions = [[0, 0.5, 0.25]]
    collide = false
    [[particles]]
    dimensions = 2
    count = 4
    collide = false";

fn mixed_scene() -> Folder {
    let folder = Folder::new().with("panel.obj", PANEL);
    folder.with("scene.toml", MIXED_SCENE)
}

#[test]
fn an_npz_holds_every_cloth_and_particle_in_order() {
    let folder = mixed_scene();
    let bake = "bake scene.toml -o a.NPZ --seconds 0.25 --fps 20";
    let output = folder.command(bake).output().unwrap();
    let warnings = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(crate::stdout_of_success(output), "");
    assert!(warnings.contains("warning: cloth 0: "), "{warnings}");
    assert_eq!(folder.files(), ["a.NPZ", "panel.obj", "scene.toml"]);
    folder.check_with_numpy(
        "
        import zipfile
        assert zipfile.ZipFile('a.NPZ').testzip() is None
        bake = np.load('a.NPZ')
        positions, triangles, particles = bake['positions'], bake['triangles'], bake['particles']
        assert np.array_equal(bake['times'], np.arange(6) / 20)
        assert (positions.shape, positions.dtype) == ((6, 5 + 3 * 9, 3), np.float32)
        assert (triangles.shape, triangles.dtype) == ((2 + 3 * 8, 3), np.uint32)
        assert (particles.shape, particles.dtype) == ((6, 5, 3), np.float32)

        assert positions[0, :3].tolist() == [[5, 5, 5], [0, 0, 0], [1, 0, 0]]
        assert triangles[:2].tolist() == [[1, 2, 3], [1, 3, 4]]
        assert (triangles[2:10].min(), triangles[2:10].max(), triangles.max()) == (5, 13, 31)
        first, second, third = np.split(positions[:, 5:], 3, axis=1)
        assert np.allclose(second - first, [10, 0, 0], atol=1e-3)
        assert np.allclose(third - first, [0, 0, 20], atol=1e-3)
        assert first[-1, 7, 1] < -0.1

        assert particles[0, 0].tolist() == [0, 0.5, 0.25]
        assert abs(particles[-1, 0, 1] - (0.5 - 9.81 / 2 * 0.25**2)) < 0.03
        assert not particles[:, 1:, 2].any()",
    );
}

#[test]
fn copies_of_a_cloth_share_one_note_and_one_warning() {
    let folder = Folder::new().with("panel.obj", PANEL);
    let bake = "bake panel.obj -o a.npz --seconds 0.1 --set cloth.0.copies.count=30 \
        --set cloth.0.fabric.stretch=1e6 --set cloth.0.quality=0.1";
    let output = folder.command(bake).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(crate::stdout_of_success(output), "");
    for (level, gist) in [("note: ", "less stiffness"), ("warning: ", "1 unused vertex")] {
        let lines: Vec<_> = errors.lines().filter(|line| line.starts_with(level)).collect();
        assert_eq!(lines.len(), 1, "{errors}");
        assert!(lines[0].contains(gist) && lines[0].contains("29 other cloths"), "{errors}");
    }
}

#[test]
fn the_frame_rate_never_changes_the_physics() {
    let folder = Folder::new();
    for fps in [2, 24, 60, 144] {
        folder.run(&format!("bake flag {SMALL} -o {fps}.npz --seconds 0.5 --fps {fps}"));
    }
    folder.check_with_numpy(
        "
        bakes = {fps: np.load(f'{fps}.npz') for fps in [2, 24, 60, 144]}
        positions = {fps: bake['positions'] for fps, bake in bakes.items()}
        assert bakes[2]['particles'].shape == (2, 0, 3)
        assert np.array_equal(positions[2], positions[60][::30])
        assert np.array_equal(positions[24][::2], positions[60][::5])
        assert np.array_equal(positions[144][::12], positions[60][::5])
        between = (positions[60][27] + positions[60][28]) / 2
        assert np.allclose(positions[24][11], between, atol=1e-5)
        assert np.abs(positions[2][1] - positions[2][0]).max() > 0.01",
    );
}

#[test]
fn an_obj_is_the_last_frame_with_its_uvs() {
    let folder = mixed_scene();
    folder.run("bake scene.toml -o last.obj --seconds 0.25 --fps 1");
    folder.run("bake scene.toml -o all.npz --seconds 0.25");
    let mesh = taffeta_scene::Model::open(folder.path("last.obj")).unwrap().into_mesh();
    let panel = taffeta_scene::Model::open(folder.path("panel.obj")).unwrap().into_mesh();
    assert_eq!(mesh.uvs.unwrap()[..2], panel.uvs.unwrap());
    let (positions, triangles) = (mesh.positions, mesh.triangles);
    folder.check_with_numpy(&format!(
        "
        bake = np.load('all.npz')
        last = np.concatenate([bake['positions'][-1], bake['particles'][-1]])
        assert np.array_equal(np.float32({positions:?}), last)
        assert np.array_equal({triangles:?}, bake['triangles'])"
    ));
}

#[test]
fn a_png_shows_the_scene_in_its_colours() {
    let folder = Folder::new();
    folder.run("bake bounce -o a.png --seconds 0.1 --size 320x240");
    let file = BufReader::new(File::open(folder.path("a.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    assert_eq!((info.width, info.height), (320, 240));
    let count = |color: [u8; 4]| bytes.chunks(4).filter(|pixel| *pixel == color).count();
    assert!(count([0x1a, 0x1a, 0x1a, 0xff]) > 320 * 240 * 9 / 10);
    // Fifty squares, each 7.2 pixels a side, less their soft edges and overlaps.
    assert!((1500..2600).contains(&count([0xff, 0x48, 0x34, 0xff])));
}

#[test]
fn a_gif_plays_at_the_true_speed_at_any_frame_rate() {
    let folder = Folder::new();
    for fps in [3, 30, 144] {
        folder.run(&format!("bake bounce -o a.gif --seconds 1 --fps {fps} --size 64x48"));
        let mut decoder = gif::Decoder::new(File::open(folder.path("a.gif")).unwrap()).unwrap();
        let mut frames = Vec::new();
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            frames.push(frame.clone());
        }
        let (last, earlier) = frames.split_last().unwrap();
        assert_eq!(earlier.len(), fps.min(50));
        assert_eq!(earlier.iter().map(|frame| frame.delay).sum::<u16>(), 100);
        assert!(frames.iter().all(|frame| frame.delay >= 2));
        assert_ne!(last.buffer, earlier[0].buffer);
    }
}

#[test]
fn the_output_has_the_permissions_of_any_new_file() {
    let folder = Folder::new().with("plain", "");
    folder.run("bake bounce -o a.obj --seconds 0");
    let permissions = |name| fs::metadata(folder.path(name)).unwrap().permissions();
    assert_eq!(permissions("a.obj"), permissions("plain"));
}

#[test]
fn cloth_that_is_stretched_far_past_any_fabric_gets_one_warning() {
    let scene = "version = 1\n[[cloth]]\ngrid = { size = [0.5, 0.5], vertices = [6, 6] }\n\
        pin = [{ grid = 'first_row' }]";
    let folder = Folder::new().with("a.toml", scene);
    let pulled = "cloth.0.pin=[{vertices=[0]},{vertices=[5],motion.keyframes=[{time=0.2,translate=[0.5,0,0]}]}]";
    for (set, warnings) in [("gust=0", 0), (pulled, 1), ("cloth.0.translate=[0,1e6,0]", 1)] {
        let notes = folder.notes(&format!("bake a.toml -o a.obj --seconds 0.6 --set {set}"));
        assert_eq!(
            notes.matches("of its edges are stretched by").count(),
            warnings,
            "{set}: {notes}"
        );
    }
    let notes = folder.notes(&format!("bench a.toml --seconds 0.4 --set {pulled}"));
    assert_eq!(notes.matches("of its edges are stretched by").count(), 1, "{notes}");
}
