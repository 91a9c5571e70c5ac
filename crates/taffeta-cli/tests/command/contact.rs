//! The built-in scenes of contact, coarser and shorter than they are shown, and real colliders.

use std::fs;

use crate::{Folder, corpus};

/// With `benchmarks/crossings.py` as `crossings`, and the bake's arrays as `x`, `t` and `balls`.
pub fn check(folder: &Folder, script: &str) {
    fs::write(folder.path("crossings.py"), include_str!("../../../../benchmarks/crossings.py"))
        .unwrap();
    folder.check_with_numpy(&format!(
        "
        import crossings
        bake = np.load('a.npz')
        x, t, balls = bake['positions'].astype(float), bake['triangles'].astype(int), bake['particles']
        counts = [crossings.count(frame, t) for frame in x]
        {script}"
    ));
}

fn bake(scene: &str, [columns, rows]: [u32; 2], options: &str) -> Folder {
    let folder = Folder::new();
    let grid = format!("--set cloth.0.grid.vertices=[{columns},{rows}]");
    folder.run(&format!("bake {scene} -o a.npz {grid} {options}"));
    folder
}

#[test]
fn drape_never_crosses_and_is_wound_up_by_its_sphere() {
    check(
        &bake("drape", [15, 15], "--seconds 2"),
        "assert not any(counts), counts
        assert x[..., 1].min() > 0 and np.linalg.norm(x - [0, 0.4, 0], axis=2).min() > 0.25
        east, south = x[[60, 120], 7 * 15 + 8][:, ::2].T
        turned = np.diff(np.arctan2(-south, east))[0] % (2 * np.pi)
        assert 0.5 < turned < 3.1, turned",
    );
}

#[test]
fn pile_never_crosses_but_does_without_self_collision() {
    let strip = [2, 50];
    check(
        &bake("pile", strip, "--seconds 5"),
        "assert not any(counts), counts
        assert x[..., 1].min() > 0 and np.median(x[-1, :, 1]) < 0.15",
    );
    check(
        &bake("pile", strip, "--seconds 5 --set cloth.0.self_collision=false"),
        "assert any(counts)",
    );
}

#[test]
fn twist_never_crosses_in_two_full_turns() {
    check(
        &bake("twist", [24, 7], "--seconds 8"),
        "assert not any(counts), counts
        across = x[:, 23] - x[:, -1]
        turns = np.ptp(np.unwrap(np.arctan2(across[:, 1], across[:, 2]))) / (2 * np.pi)
        assert abs(turns - 2) < 0.01, turns",
    );
}

#[test]
fn no_corner_of_the_table_pokes_through_the_tablecloth() {
    check(
        &bake("tablecloth", [13, 11], "--seconds 1"),
        "corners = [[i, j, k] for i in [-0.5, 0.5] for j in [0.7, 0.75] for k in [-0.325, 0.325]]
        sides = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]]
        both = np.vstack([t, x.shape[1] + np.array(sides)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)])
        assert not any(crossings.count(np.vstack([frame, corners]), both) for frame in x)
        assert 0.75 < x[-1, :, 1].max() < 0.82 and x[-1, :, 1].min() < 0.55",
    );
}

#[test]
fn no_ball_leaks_through_the_trampoline() {
    check(
        &bake("trampoline", [10, 10], "--seconds 1.5 --set particles.0.count=120"),
        "def crosses(frame, start, end):
            # A ball's way, as a triangle without an area.
            ways = len(frame) + np.arange(len(start))[:, None] + [0, len(start), len(start)]
            return crossings.count(np.vstack([frame, start, end]), np.vstack([t, ways]))
        # From straight above each ball: cloth there would mean that the ball is under it.
        for frame, places in zip(x, balls):
            middle = places[np.abs(places[:, ::2]).max(axis=1) < 0.25]
            middle = middle[middle[:, 1] > 0.1]
            assert crosses(frame, middle, middle + [0, 0.5, 0]) == 0
        assert (balls[-1, :, 1] > x[-1, :, 1].min()).sum() > 90 and balls[..., 1].min() > 0.015",
    );
}

#[test]
fn a_sheet_ends_on_real_meshes_with_nothing_poking_through() {
    let Some(corpus) = corpus() else { return };
    for (name, size) in [("spot_low_resolution", 2.0), ("table_medium", 2.8)] {
        let scene = format!(
            "version = 1
            [[cloth]]
            grid = {{ size = [{size}, {size}], vertices = [12, 12] }}
            translate = [0, 1.1, 0]
            damping = 2
            [[collider]]
            mesh = 'thing.obj'"
        );
        let folder = Folder::new().with("a.toml", &scene);
        fs::copy(corpus.join(format!("colliders/{name}.obj")), folder.path("thing.obj")).unwrap();
        folder.run("bake thing.obj -o thing.npz --seconds 0");
        folder.run("bake a.toml -o a.npz --seconds 1.5 --fps 20");
        check(
            &folder,
            "thing = np.load('thing.npz')
        still, own = thing['positions'][0].astype(float), thing['triangles'].astype(int)
        both, alone = np.vstack([own, t + len(still)]), crossings.count(still, own)
        assert all(crossings.count(np.vstack([still, frame]), both) == alone for frame in x)
        assert x[-1, :, 1].max() > 0.9 and x[-1, :, 1].min() < 0.7",
        );
    }
}
