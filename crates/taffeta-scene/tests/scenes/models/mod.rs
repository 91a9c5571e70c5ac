//! `Model`: what model files hold.

pub mod builder;
mod damage;
mod fbx;
mod gltf;
mod morphs;
mod obj;
mod references;
mod refusals;
mod skins;

use glam::Vec3;
use taffeta::Mesh;
use taffeta_scene::{Model, Part};

/// See the README beside them.
const SLEEVES: [&str; 4] =
    ["sleeve.glb", "sleeve-draco.glb", "sleeve-meshopt.glb", "sleeve-meshopt-khr.glb"];

fn fixture_bytes(name: &str) -> Vec<u8> {
    std::fs::read(crate::fixture("models").join(name)).unwrap()
}

fn part_names(model: &Model) -> Vec<&str> {
    model.parts().iter().map(Part::name).collect()
}

/// The sum of the triangles' areas, each along its normal.
fn vector_area(mesh: &Mesh) -> [f32; 3] {
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| Vec3::from(mesh.positions[vertex as usize]));
        (b - a).cross(c - a) / 2.0
    };
    mesh.triangles.iter().map(area).sum::<Vec3>().into()
}

#[track_caller]
fn assert_all_near(found: &[[f32; 3]], expected: &[[f32; 3]]) {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).for_each(|(&a, &b)| crate::assert_near(a, b));
}
