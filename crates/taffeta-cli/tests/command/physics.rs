//! The reference scenes and a real garment, from the command line to NumPy.

use std::{env, fs};

use crate::{Folder, corpus};

#[test]
fn no_bounce_particle_leaves_the_walls() {
    let folder = Folder::new();
    folder.run("bake bounce -o a.npz --seconds 10 --fps 120");
    folder.check_with_numpy(
        "
        bake = np.load('a.npz')
        x = bake['particles']
        assert x.shape == (1201, 50, 3) and bake['positions'].shape == (1201, 0, 3)
        reach = np.abs(x).max(axis=(0, 1))
        assert np.allclose(reach, [1 - 0.0225, 1 - 0.03, 0], rtol=0, atol=1e-6), reach
        speed = np.median(np.linalg.norm(np.diff(x, axis=0), axis=2), axis=0) * 120
        assert 0.299 < speed.min() < 0.4 and 0.7 < speed.max() < 0.801, speed",
    );
}

#[test]
fn the_curtain_holds_its_strain_limit_and_sways_both_ways() {
    let folder = Folder::new();
    let seconds = if env::var_os("TAFFETA_LONG").is_some() { 60 } else { 20 };
    folder.run(&format!("bake curtain -o a.npz --seconds {seconds}"));
    folder.check_with_numpy(&format!(
        "
        x = np.load('a.npz')['positions'].reshape(60 * {seconds} + 1, 96, 64, 3)
        assert np.isfinite(x).all()
        longest = max(np.linalg.norm(np.diff(frame, axis=axis), axis=2).max()
                      for frame in x for axis in [0, 1]) / 0.055
        lowest, hem = x[..., 1].min(), x[:, -1, :, 2].mean(axis=1)
        assert longest <= 1.07, longest
        assert lowest > -3.41, lowest
        assert 0.9 < np.abs(x[:300, -1, :, 2]).max() < 1.3
        # The breeze starts toward +z, and that first push takes ten seconds to die away.
        for part in hem[601:].reshape(-1, 600):
            assert part.min() < -0.2 and part.max() > 0.2, (part.min(), part.max())",
    ));
}

#[test]
fn a_cotton_skirt_pinned_at_its_waist_falls_and_barely_stretches() {
    let Some(corpus) = corpus() else { return };
    let scene = "version = 1
        [[cloth]]
        mesh = 'skirt.obj'
        fabric = 'cotton'
        pin = [{ box = { min = [-1, 0.099, -1], max = [1, 1, 1] } }]";
    let folder = Folder::new().with("skirt.toml", scene);
    fs::copy(corpus.join("garments/skirt4K.obj"), folder.path("skirt.obj")).unwrap();
    // With self-collision, a software GPU would take a quarter of an hour.
    folder.run("bake skirt.toml -o a.npz --seconds 2 --set cloth.0.self_collision=false");
    folder.check_with_numpy(
        "
        bake = np.load('a.npz')
        x, t = bake['positions'], bake['triangles']
        assert x.shape == (121, 4004, 3) and np.isfinite(x).all()
        waist, hem = x[0, :, 1] > 0.099, x[0, :, 1] < -0.0999
        assert waist.sum() == 256 and np.allclose(x[:, waist], x[0, waist], rtol=0, atol=1e-6)
        a, b = np.unique(np.sort(np.vstack([t[:, :2], t[:, 1:], t[:, ::2]])), axis=0).T
        lengths = np.linalg.norm(x[:, a] - x[:, b], axis=2)
        strain = np.percentile(np.abs(lengths / lengths[0] - 1), 99, axis=1).max()
        height, radius = x[-1, hem, 1].mean(), np.hypot(*x[-1, hem][:, ::2].T)
        assert strain <= 0.03, strain
        assert height < -0.25 and radius.mean() < 0.35, (height, radius.mean())
        assert radius.std() > 0.01, 'the hem has no folds'",
    );
}
