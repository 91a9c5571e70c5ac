//! `Animation`, and `Model::animated`.

mod bvh;
mod corpus;
mod figure;
mod humanoids;
mod matching;
mod retargeting;
mod scenes;

use glam::{Mat4, Vec3};
use taffeta::Character;

/// Where a joint is, at a time of the first clip.
fn joint_at(character: &Character, name: &str, seconds: f32) -> Vec3 {
    let joint = character.joint_named(name).unwrap() as usize;
    Mat4::from_cols_array_2d(&character.joint_matrices(Some(0), seconds).unwrap()[joint])
        .w_axis
        .truncate()
}

fn lowest(positions: &[[f32; 3]]) -> f32 {
    positions.iter().map(|position| position[1]).fold(f32::MAX, f32::min)
}
