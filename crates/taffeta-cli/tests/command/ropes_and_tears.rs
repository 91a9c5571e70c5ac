//! Ropes, solids with mass and tearing, from scene files to bakes.

use crate::Folder;

const COARSE: &str = "--set cloth.0.grid.vertices=[15,12] --set cloth.0.self_collision=false";

#[test]
fn a_heavy_ball_tears_through_silk_and_is_caught_by_denim() {
    let folder = Folder::new();
    let whole =
        folder.run("scenes banner").replace("\ntear_strain", "\n#").replace("\"silk\"", "'denim'");
    let folder = folder.with("denim.toml", &whole);
    for (scene, file) in [("banner", "silk"), ("denim.toml", "denim")] {
        folder.run(&format!("bake {scene} -o {file}.npz --seconds 0.5 --fps 20 {COARSE}"));
    }
    folder.check_with_numpy(
        "
        silk, denim = np.load('silk.npz'), np.load('denim.npz')
        assert silk['colliders'].shape == (11, 4, 7)
        assert np.allclose(silk['colliders'][0, 0], [0.03, 1.05, 1.6, 0, 0, 0, 1])
        assert silk['colliders'][-1, 0, 2] < -0.6 and silk['positions'].shape[1] > 190
        z = denim['colliders'][:, 0, 2]
        assert z.min() < 0 < z[-1] and denim['positions'].shape[1] == 180, z",
    );
}

#[test]
fn a_torn_cloth_a_rope_and_a_ball_play_in_three_js_and_usd_as_the_npz_has_them() {
    let scene = "version = 1
        [[rope]]
        mesh = 'strands.obj'
        pin = [{ roots = 1 }]
        [[cloth]]
        grid = { size = [0.4, 0.2], vertices = [5, 3] }
        self_collision = false
        tear_strain = 0.2
        pin = [{ grid = 'first_column' }, { grid = 'last_column', motion.keyframes = [{ time = 0.2, translate = [0.3, 0, 0] }] }]
        [[collider]]
        sphere = { center = [0, 3, 0], radius = 0.1 }
        mass = 1
        velocity = [2, 0, 0]";
    let strands = "v 0 1 0\nv 0 1 1\nv .1 1 0\nv .1 1 1\nv .2 1 0\nl 5 3\nl 2 4\nl 1 3";
    let folder = Folder::new().with("scene.toml", scene).with("strands.obj", strands);
    assert_eq!(folder.json("inspect scene.toml")["ropes"][0]["strands"], 2);
    for file in ["a.npz", "a.glb", "a.usdc", "a.obj"] {
        folder.run(&format!("bake scene.toml -o {file} --seconds 0.2 --fps 20"));
    }
    let same = |order: &str| {
        format!("
        bake, objects = np.load('a.npz'), shown['objects']
        x, cloth = bake['positions'], objects['cloth_0']
        assert x.shape[1] >= 15 + 3 + 5 and len(np.unique(x[0, :-5], axis=0)) == 15
        assert len(np.unique(x[-1, :-5], axis=0)) == x.shape[1] - 5
        corners = np.take(cloth['positions'], [face['corners'] for face in cloth['faces']], 0)
        assert np.allclose(corners, x[3][bake['triangles']], atol=1e-5)
        uvs = np.array([face['uvs'] for face in cloth['faces']])
        assert np.allclose(uvs[..., 0], x[0][bake['triangles']][..., 0] / 0.4 + 0.5, atol=1e-5)
        assert (bake['segments'] - x.shape[1] + 5).tolist() == [[0, 2], [2, 4], [1, 3]]
        assert np.allclose(objects['rope_0']['positions'], x[3, -5:][{order}], atol=1e-5)
        ball = np.array(objects['collider_0']['positions'])
        assert np.allclose(ball.min(0) + 0.1, [0.3, 3 - 9.81 * 0.15**2 / 2, 0], atol=5e-3), ball.min(0)
        # That bake is one run, and the others are two.
        last = [line.split()[1:] for line in open('a.obj') if line.startswith('v ')]
        assert (np.float32(last) == x[-1]).all()")
    };
    folder.check_shown("a.glb", 0.15, &same(":"));
    folder.check_shown("a.usdc", 0.15, &same("[0, 2, 4, 1, 3]"));
    folder.run("bake scene.toml -o b.npz --seconds 0 --set rope.0.mesh=a.obj");
    folder.check_with_numpy("        assert len(np.load('b.npz')['segments']) == 3");
}

#[test]
fn the_ponytail_stays_on_its_head_and_the_parachute_holds_its_crate() {
    let folder = Folder::new();
    let few = "--set settle=0.1 --set rope.0.bundle.strands=5";
    let notes = folder.notes(&format!("bake ponytail -o hair.npz --seconds 0.3 --fps 10 {few}"));
    assert!(!notes.contains("warning"), "{notes}");
    let coarse =
        "--set cloth.0.grid.vertices=[5,5] --set stitch.0.a.vertices=[0,2,4,14,24,22,20,10]";
    folder.run(&format!("bake parachute -o fall.npz --seconds 0.8 --fps 10 {coarse} --set cloth.0.self_collision=false"));
    folder.check_with_numpy(
        "
        hair, fall = np.load('hair.npz'), np.load('fall.npz')
        x, (a, b) = hair['positions'], hair['segments'].T
        lengths = np.linalg.norm(x[:, a] - x[:, b], axis=2)
        assert x.shape[1] == 5 * 24 and np.abs(lengths / lengths[0] - 1).max() < 0.02
        assert np.linalg.norm(x[-1, 0] - x[0, 0]) > 0.005 and x[-1, 0, 1] > 1.6
        speeds = -10 * np.diff(fall['colliders'][:, 0, 1])
        assert 0.5 < speeds[-1] < 2.5, speeds",
    );
}
