//! The figures that `bench` prints.

use crate::{Folder, SMALL};

#[test]
fn its_quality_figures_match_those_worked_out_from_a_bake() {
    let folder = Folder::new();
    let report = folder.json(&format!("bench sheet {SMALL} --seconds 1"));
    assert_eq!(report["vertices"], 64);
    assert_eq!(report["particles"], 0);
    assert!(!report["adapter"].as_str().unwrap().is_empty());
    for key in ["gpu_ms", "cpu_ms", "prepare_ms", "dispatches", "gpu_bytes", "substeps"] {
        assert!(report[key].as_f64().unwrap() > 0.0, "{key} in {report}");
    }
    folder.run(&format!("bake sheet {SMALL} -o a.npz --seconds 1 --fps 12"));
    let [mean, p99, drop, swing] =
        ["mean_strain", "p99_strain", "drop", "swing"].map(|key| &report[key]);
    folder.check_with_numpy(&format!(
        "
        bake = np.load('a.npz')
        x, t = bake['positions'], bake['triangles']
        a, b = np.unique(np.sort(np.vstack([t[:, :2], t[:, 1:], t[:, ::2]])), axis=0).T
        lengths = np.linalg.norm(x[:, a] - x[:, b], axis=2)
        strain = np.sort(np.abs(lengths / lengths[0] - 1))
        found = [strain.mean(1).max(), strain[:, len(a) * 99 // 100].max(),
                 -x[3, 7 * 8 + 4, 1], (-0.5 - x[:, :, 2].mean(1)).max()]
        assert np.allclose(found, [{mean}, {p99}, {drop}, {swing}], atol=1e-5), found"
    ));
}

#[test]
fn particles_are_timed_by_the_sixtieth_of_a_second() {
    let folder = Folder::new();
    let bench = "bench bounce --set particles.0.count=1000 --seconds 1 --from 0.5";
    let report = folder.json(&format!("{bench} --default-limits"));
    assert_eq!(report["particles"], 1000);
    assert_eq!(report["frames"], 30);
    assert_eq!(report["p99_strain"], 0.0);
    assert!(report["drop"].is_null() && report["gpu_ms"].as_f64().unwrap() > 0.0);
    assert!(folder.run(bench).contains("ms a frame"));
}

#[test]
fn spring_strain_is_measured_against_the_flat_grid() {
    let report = Folder::new().json("bench curtain --seconds 0.02");
    // The arc shears the grid, so its diagonals start strained.
    let strain = report["p99_strain"].as_f64().unwrap();
    assert!((0.05..0.12).contains(&strain), "{report}");
    assert!(report["swing"].is_null());
}
