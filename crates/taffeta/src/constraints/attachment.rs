//! Pins that take hold and let go. Only the GPU knows where their vertices are when they take hold,
//! so the host gives it a frame, and it keeps each vertex's place in that.

use crate::colliders::ColliderTrack;
use crate::{ClothId, Pin};
use glam::{DAffine3, DVec3, Vec3};

#[derive(Clone)]
pub(crate) struct Attachment {
    /// Names its places on the GPU. With a new one it takes hold anew.
    pub id: u64,
    pub cloth: ClothId,
    /// Its pin's place among the attachments that the cloth was made with, if it is one.
    pub declared: Option<usize>,
    pub pin: Pin,
    /// Each with whether it is still held.
    pub vertices: Vec<(u32, bool)>,
    /// The mean of where they start.
    pivot: DVec3,
    /// Whether the newest tick was within its time.
    pub is_holding: bool,
}

impl Attachment {
    /// Of a cloth that starts at `positions`.
    pub fn new(cloth: ClothId, pin: &Pin, vertices: &[u32], positions: &[[f32; 3]]) -> Self {
        let places = vertices.iter().map(|&at| Vec3::from(positions[at as usize]).as_dvec3());
        Self {
            id: 0,
            cloth,
            declared: None,
            pin: pin.clone(),
            vertices: vertices.iter().map(|&vertex| (vertex, true)).collect(),
            pivot: places.sum::<DVec3>() / vertices.len() as f64,
            is_holding: false,
        }
    }

    pub fn held(&self) -> usize {
        self.vertices.iter().filter(|vertex| vertex.1).count()
    }

    /// A sway moves each vertex by itself.
    pub fn frame_count(&self) -> usize {
        if self.pin.sway().is_some() { self.vertices.len() } else { 1 }
    }

    /// At the start and the end of the tick between two times, which its collider has just taken.
    pub fn frames(&self, collider: Option<&ColliderTrack>, times: [f64; 2]) -> Vec<[DAffine3; 2]> {
        let whole = [0, 1].map(|end| {
            let own = match collider {
                Some(collider) => collider.frame(self.pin.joint(), end),
                None => DAffine3::from_translation(self.pivot),
            };
            let Some((shift, turn)) = self.pin.motion().map(|it| it.at(times[end])) else {
                return own;
            };
            let turned = DAffine3::from_quat(turn) * own;
            DAffine3 { translation: own.translation + shift, ..turned }
        });
        let sway = self.pin.sway().unwrap_or_default();
        let swayed = |place: usize, end: usize| {
            DAffine3::from_translation(sway.at(place, times[end]).as_dvec3()) * whole[end]
        };
        (0..self.frame_count()).map(|place| [0, 1].map(|end| swayed(place, end))).collect()
    }
}
