//! A character at one moment.

use super::morph;
use crate::pose::Place;
use glam::DAffine3;

/// The matrix of each joint, as which it also serves, and the weight of each morph target.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Posture {
    pub joints: Vec<DAffine3>,
    pub morphs: Vec<f32>,
}

impl Posture {
    pub fn moved(&self, way: Place) -> Self {
        let way = way.matrix();
        Self {
            joints: self.iter().map(|&joint| way * joint).collect(),
            morphs: self.morphs.clone(),
        }
    }

    /// Entry by entry, as a frame between ticks blends the vertices that they move.
    pub fn blended([from, to]: &[Self; 2], share: f32) -> Self {
        let rest = 1.0 - f64::from(share);
        let blend = |(from, to): (&DAffine3, &DAffine3)| DAffine3 {
            matrix3: to.matrix3 + (from.matrix3 - to.matrix3) * rest,
            translation: to.translation + (from.translation - to.translation) * rest,
        };
        Self {
            joints: from.iter().zip(&to.joints).map(blend).collect(),
            morphs: morph::between(&from.morphs, &to.morphs, share),
        }
    }
}

impl std::ops::Deref for Posture {
    type Target = [DAffine3];

    fn deref(&self) -> &[DAffine3] {
        &self.joints
    }
}
