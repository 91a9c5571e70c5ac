//! The changes that the editor makes to a scene file.

use std::collections::BTreeSet;

use taffeta_render::Camera;
use taffeta_scene::Scene;

use super::Subject;
use crate::document::{Keys, Placement, number, numbers, pins};

/// A scene's camera may not look straight down or up.
const STEEPEST_PITCH: f32 = 1.57;

pub(crate) enum Edit {
    Place(Placement),
    Pin(BTreeSet<u32>),
    Unpin(BTreeSet<u32>),
    UnpinAll,
    Camera(Camera),
    Undo,
    Redo,
}

impl Edit {
    /// Whether the scene may then start in another place.
    pub fn moves_cloth(&self) -> bool {
        matches!(self, Self::Place(_) | Self::Undo | Self::Redo)
    }

    pub(super) fn write(
        &self,
        keys: &mut Keys,
        scene: &Scene,
        subject: Option<&Subject>,
    ) -> Result<(), String> {
        if let Self::Camera(camera) = self {
            return write_camera(keys, camera);
        }
        let Some(&Subject { index, given_vertices, placement, .. }) = subject else {
            return Ok(());
        };
        let cloth = &scene.cloths()[index];
        match self {
            Self::Place(new) if *new != placement => {
                pins::list_boxes(keys, (index, cloth), given_vertices)?;
                new.write(keys, &format!("cloth.{index}"))
            }
            Self::Pin(vertices) => {
                let is_new = |vertex: &u32| {
                    *vertex < given_vertices && cloth.pinned.binary_search(vertex).is_err()
                };
                let new: BTreeSet<_> = vertices.iter().copied().filter(is_new).collect();
                if new.is_empty() { Ok(()) } else { pins::add(keys, index, new) }
            }
            Self::Unpin(vertices) => {
                let given = vertices.range(..given_vertices).copied().collect();
                pins::release(keys, (index, cloth), given_vertices, &given)
            }
            Self::UnpinAll => {
                let all = cloth.pinned.iter().copied().collect();
                pins::release(keys, (index, cloth), given_vertices, &all)
            }
            _ => Ok(()),
        }
    }
}

fn write_camera(keys: &mut Keys, camera: &Camera) -> Result<(), String> {
    let short = |value: f32| (value * 1e4).round() / 1e4;
    keys.set("look.camera.target", numbers(&camera.target.map(short)))?;
    let fields = [
        ("distance", camera.distance),
        ("yaw", camera.yaw),
        ("pitch", camera.pitch.clamp(-STEEPEST_PITCH, STEEPEST_PITCH)),
        ("field_of_view", camera.field_of_view),
    ];
    let set = |(key, value)| keys.set(&format!("look.camera.{key}"), number(short(value)));
    fields.into_iter().try_for_each(set)
}
