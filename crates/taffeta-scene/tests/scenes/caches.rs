//! A collider's `cache`.

use std::fs;

use proptest::prelude::*;
use proptest::sample::Index;
use taffeta::VertexCache;
use taffeta_scene::{Error, Scene};

use crate::corpus::corpus;
use crate::damage::seeded;
use crate::{assert_says, open};

/// A triangle that has risen along z.
fn frame(height: f32) -> [[f32; 3]; 3] {
    [[0.0, 0.0, height], [10.0, 0.0, height], [0.0, 10.0, height]]
}

fn obj(height: f32) -> Vec<u8> {
    String::from_iter(frame(height).map(|[x, y, z]| format!("v {x} {y} {z}\n"))).into()
}

fn pc2(points: u32, stride: f32, heights: &[f32]) -> Vec<u8> {
    let header = [1, points, 0, stride.to_bits(), heights.len() as u32];
    let numbers = heights.iter().flat_map(|&height| frame(height)).flatten().map(f32::to_bits);
    let words = header.into_iter().chain(numbers).flat_map(u32::to_le_bytes);
    b"POINTCACHE2\0".iter().copied().chain(words).collect()
}

fn scene(file: &str, files: &[(&str, Vec<u8>)], overrides: &[&str]) -> Result<Scene, Error> {
    let folder = tempfile::tempdir().unwrap();
    let text = format!(
        "version = 1\n[[collider]]\nmesh = 'a.obj'\nunit = 'dm'\nup = 'z'\nscale = 2\n\
        cache = {{ file = '{file}', fps = 10 }}"
    );
    let own = [("a.toml", text.into()), ("a.obj", [obj(0.0), b"f 1 2 3".into()].concat())];
    own.iter()
        .chain(files)
        .for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    open(folder.path().join("a.toml"), overrides)
}

#[test]
fn a_point_cache_and_numbered_files_come_in_the_meshs_unit_axes_and_scale() {
    let lifted = |y: f32| [[0.0, y, 0.0], [2.0, y, 0.0], [0.0, y, -2.0]];
    let expected = VertexCache::new([lifted(1.0), lifted(3.0)].concat(), 10.0);
    for (file, files) in [
        ("b.PC2", vec![("b.PC2", pc2(3, 1.0, &[5.0, 15.0]))]),
        ("b_##.obj", vec![("b_00.obj", obj(5.0)), ("b_01.obj", obj(15.0))]),
        ("b%d.obj", vec![("b1.obj", obj(5.0)), ("b2.obj", obj(15.0))]),
        ("b.####.obj", vec![("b.1001.obj", obj(5.0)), ("b.1002.obj", obj(15.0))]),
    ] {
        let scene = scene(file, &files, &[]).unwrap();
        assert_eq!(scene.colliders()[0].cache.as_ref(), Some(&expected), "{file}");
        assert_eq!(scene.files().len(), 2 + files.len());
    }
    let sparse =
        scene("b.pc2", &[("b.pc2", pc2(3, 2.0, &[0.0]))], &["collider.0.cache.looping=true"]);
    let cache = sparse.unwrap().colliders()[0].cache.clone().unwrap();
    assert_eq!((cache.fps, cache.looping), (5.0, true));
}

#[test]
fn a_cache_that_does_not_fit_names_the_file_and_the_count() {
    let whole = pc2(3, 1.0, &[0.0, 1.0]);
    for (file, files, phrase) in [
        (
            "b.pc2",
            vec![("b.pc2", pc2(4, 1.0, &[0.0]))],
            "b.pc2: it has 4 vertices, and the mesh has 3",
        ),
        ("b.pc2", vec![("b.pc2", whole[..80].to_vec())], "it claims 2 frames, and holds 1"),
        ("b.pc2", vec![("b.pc2", obj(0.0))], "not a PC2 file"),
        ("b.pc2", vec![("b.pc2", pc2(3, 1.0, &[f32::NAN]))], "finite"),
        ("b.pc2", vec![("b.pc2", pc2(3, 1.0, &[0.0, 0.0, 1e4]))], "speed after frame 1"),
        ("b.abc", vec![], "a cache is a .pc2 file"),
        ("b#.obj", vec![], "no first file: b0.obj, b1.obj or b1001.obj"),
        (
            "b#.obj",
            vec![("b0.obj", obj(0.0)), ("b2.obj", obj(0.0))],
            "b1.obj: it is missing, though b2.obj",
        ),
        (
            "b#.obj",
            vec![("b0.obj", obj(0.0)), ("b1.obj", b"v 0 0 0".into())],
            "b1.obj: it has 1 vertices",
        ),
    ] {
        assert_says(
            &scene(file, &files, &[]).unwrap_err(),
            &["a.toml:7: collider.0.cache", phrase],
        );
    }
    let files = [("b.pc2", whole)];
    assert_says(&scene("b.pc2", &files, &["collider.0.cache.fps=0"]).unwrap_err(), &["fps"]);
    let solid = "collider.0={ sphere.radius = 1, cache = { file = 'b.pc2', fps = 1 } }";
    assert_says(
        &scene("b.pc2", &files, &[solid]).unwrap_err(),
        &["cache: this key is for a `mesh`"],
    );
}

#[test]
fn a_published_dance_starts_as_its_body_does() {
    let Some(folder) = corpus().map(|corpus| corpus.join("dress")) else { return };
    let text =
        "version = 1\n[[collider]]\nmesh = 'body.obj'\ncache = { file = 'dance.pc2', fps = 25 }";
    let scene =
        Scene::from_bytes(folder.join("a.toml").to_str().unwrap(), text.as_bytes()).unwrap();
    let collider = &scene.colliders()[0];
    let (body, cache) =
        (&collider.shape.mesh().unwrap().positions, collider.cache.as_ref().unwrap());
    assert_eq!(cache.positions.len(), 61 * 12_811);
    body.iter().zip(&*cache.positions).for_each(|(&a, &b)| crate::assert_near(a, b));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_point_cache_is_sound_or_refused(place: Index, byte: u8, length in 0..400usize) {
        let mut bytes = pc2(3, 1.0, &[0.0, 1.0]);
        *place.get_mut(&mut bytes) = byte;
        bytes.truncate(length);
        match scene("b.pc2", &[("b.pc2", bytes)], &[]) {
            Ok(scene) => {
                let cache = scene.colliders()[0].cache.clone().unwrap();
                prop_assert!(cache.fps > 0.0 && cache.positions.as_flattened().iter().all(|it| it.is_finite()));
            }
            Err(error) => assert_says(&error, &["collider.0.cache"]),
        }
    }
}
