//! Stitches, pins that let go, and pressure, from scene files to bakes.

use std::process::Command;

use crate::contact::check;
use crate::{Folder, corpus, stdout_of_success};

const SQUARE: &str = "grid = { size = [0.2, 0.2], vertices = [3, 3] }\nself_collision = false";

#[test]
fn stitches_and_loose_edges_are_drawn_shut_in_every_copy() {
    let pair =
        "v 0 0 0\nv .1 0 0\nv 0 .1 0\nv .14 0 0\nv .24 0 0\nv .24 .1 0\nf 1 2 3\nf 4 5 6\nl 2 4";
    let copies = "copies = { count = 2, spacing = [2, 2] }";
    let scene = format!(
        "version = 1\ngravity = [0, 0, 0]\n\
         [[cloth]]\n{SQUARE}\n{copies}\n\
         [[cloth]]\n{SQUARE}\n{copies}\ntranslate = [0, 0, 0.25]\n\
         [[cloth]]\nmesh = 'pair.obj'\nstitch_loose_edges = true\ntranslate = [0, 3, 0]\n\
         [[stitch]]\na.grid = 'last_row'\nb = {{ cloth = 1, grid = 'first_row' }}"
    );
    let folder = Folder::new().with("scene.toml", &scene).with("pair.obj", pair);
    let facts = folder.json("inspect scene.toml");
    assert_eq!([0, 1, 2].map(|at| facts["cloths"][at]["stitched"].as_u64()), [3, 3, 2].map(Some));
    folder.run("bake scene.toml -o a.npz --seconds 0.3 --fps 10");
    check(
        &folder,
        "gaps = np.linalg.norm(x[:, [6, 7, 8, 15, 16, 17, 37]] - x[:, [18, 19, 20, 27, 28, 29, 39]], axis=2)
        assert gaps[0].min() > 0.03 and gaps[-1].max() < 1e-3, gaps",
    );
}

#[test]
fn a_pin_takes_hold_of_a_collider_and_lets_go_on_time_and_a_snapshot_goes_on_alike() {
    let scene = format!(
        "version = 1\ngravity = [0, 0, 0]\nair_density = 0\n\
         [[cloth]]\n{SQUARE}\ndamping = 60\nignore = 'hand'\n\
         pin = [{{ top = 1, collider = 'hand', from = 0.1, until = 0.3 }}]\n\
         [[collider]]\nname = 'hand'\nsphere = {{ center = [0, 1, 0], radius = 0.1 }}\n\
         motion.keyframes = [{{ time = 1, translate = [0.5, 0, 0] }}]"
    );
    let folder = Folder::new().with("scene.toml", &scene);
    folder.run("bake scene.toml -o a.npz --seconds 0.5 --fps 10");
    folder.run("bake scene.toml -o b.npz --seconds 0.2 --fps 10 --snapshot half.snap");
    folder.run("bake scene.toml -o b.npz --seconds 0.3 --fps 10 --resume half.snap");
    check(
        &folder,
        "assert np.allclose(x[:4, 4, 0], [0, 0, 0.05, 0.1], atol=1e-4), x[:, 4, 0]
        # It coasts to a stop, while the collider goes on to 0.25 m.
        assert 0.1 < x[-1, 4, 0] < 0.115, x[:, 4, 0]
        assert (np.load('b.npz')['positions'][-1] == bake['positions'][-1]).all()",
    );
}

#[test]
fn the_pillow_fills_and_its_seams_hold() {
    let folder = Folder::new();
    let coarse = [0, 1].map(|it| format!("--set cloth.{it}.grid.vertices=[7,7]")).join(" ");
    let notes = folder.notes(&format!("bake pillow -o a.npz --seconds 0.3 --fps 10 {coarse}"));
    assert!(!notes.contains("warning"), "{notes}");
    check(
        &folder,
        "assert x[-1, 24, 1] - x[-1, 49 + 24, 1] > 0.2, x[-1, [24, 73]]
        assert np.linalg.norm(x[-1, :7] - x[-1, -7:], axis=1).max() < 1e-3",
    );
}

#[test]
fn the_shirt_sews_itself_onto_the_dancer() {
    let folder = Folder::new();
    let notes =
        folder.notes("bake shirt -o a.npz --seconds 0.8 --fps 5 --set cloth.0.edge_length=0.05");
    assert!(!notes.contains("warning"), "{notes}");
    check(
        &folder,
        "edges, uses = np.unique(np.sort(t[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0, return_counts=True)
        border = x[:, np.unique(edges[uses == 1])]
        met = (np.linalg.norm(border[:, :, None] - border[:, None], axis=3) < 1e-3).sum(axis=2) > 1
        assert not met[0].any() and met[-1].mean() > 0.6, met.mean(axis=1)
        assert 1.44 < x[-1, :, 1].max() < 1.53, x[-1, :, 1].max()",
    );
}

/// Checks the gaps of its stitches, in m, in every frame.
fn check_dress(options: &str, script: &str) {
    let Some(dress) = corpus().map(|it| it.join("dress")) else { return };
    let folder = Folder::new().with("dress.py", include_str!("../../../../benchmarks/dress.py"));
    let mut python: Command = folder.python();
    let scene = stdout_of_success(python.arg("dress.py").arg(&dress).output().unwrap());
    let folder = folder.with("dress.toml", &scene);
    folder.run(&format!("bake dress.toml -o a.npz {options}"));
    let table = dress.join("stitches.csv");
    folder.check_with_numpy(&format!(
        "
        x, rows = np.load('a.npz')['positions'], np.loadtxt({table:?}, delimiter=',', skiprows=1)
        (vertex, a, b), share = rows[:, :3].astype(int).T, rows[:, 3:]
        gaps = np.linalg.norm(x[:, vertex] - (1 - share) * x[:, a] - share * x[:, b], axis=2)
        {script}"
    ));
}

#[test]
fn the_seams_of_a_real_dress_hold_as_it_takes_up_its_load() {
    check_dress("--seconds 0.04 --fps 50", "assert np.percentile(gaps[-1], 98) < 1e-3, gaps.max()");
}

#[test]
#[ignore = "takes ten minutes on a software GPU"]
fn the_seams_of_a_real_dress_hold_as_it_dances() {
    check_dress("--seconds 2.4 --fps 5", "assert np.percentile(gaps, 98, axis=1).max() < 1e-3");
}
