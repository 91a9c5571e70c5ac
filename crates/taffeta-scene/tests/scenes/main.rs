//! Scene files and meshes, through the crate's public interface. None of these needs a GPU.

mod animation;
mod bare_meshes;
mod builtins;
mod caches;
mod characters;
mod contact;
mod corpus;
mod damage;
mod format;
mod models;
mod obj;
mod overrides;
mod refusals;
mod ropes;
mod sewing;
mod stitches;

use std::path::{Path, PathBuf};

use taffeta::{Cloth, Mesh, SpringCloth};
use taffeta_scene::{ClothModel, Error, Scene};

fn fixture(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    folder.join(name)
}

fn open(source: impl AsRef<Path>, overrides: &[&str]) -> Result<Scene, Error> {
    let overrides: Vec<String> = overrides.iter().map(|&set| set.into()).collect();
    Scene::open(source, &overrides)
}

fn parse_obj(text: &str) -> Result<Mesh, Error> {
    let scene = Scene::from_bytes("shape.obj", text.as_bytes())?;
    Ok(fabric_cloth(&scene, 0).mesh.clone())
}

fn fabric_cloth(scene: &Scene, index: usize) -> &Cloth {
    match &scene.cloths()[index].model {
        ClothModel::Fabric(cloth) => cloth,
        other => panic!("expected fabric, found {other:?}"),
    }
}

fn spring_cloth(scene: &Scene, index: usize) -> &SpringCloth {
    match &scene.cloths()[index].model {
        ClothModel::Springs(cloth) => cloth,
        other => panic!("expected springs, found {other:?}"),
    }
}

#[track_caller]
fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N]) {
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5);
    assert!(is_near, "found {found:?}, expected {expected:?}");
}

#[track_caller]
fn assert_says(error: &Error, phrases: &[&str]) {
    let message = error.to_string();
    for phrase in phrases {
        assert!(message.contains(phrase), "`{phrase}` is not in: {message}");
    }
}
