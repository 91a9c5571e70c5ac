//! A mesh's vertices, recorded frame by frame.

use super::FASTEST_MOTION;
use crate::error::{self, Result};
use crate::pins::between;
use glam::Vec3;
use std::sync::Arc;

/// Plays a recorded deformation on a mesh [`Collider`](crate::Collider), on simulated time. Between
/// two frames its vertices move evenly.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VertexCache {
    /// Each vertex of the mesh in the first frame, then in the second, and so on, in the collider's
    /// own frame, in m. Vertices that coincide in the mesh stay together.
    pub positions: Arc<[[f32; 3]]>,
    /// Its frames in a second. The first is at time 0.
    pub fps: f32,
    /// Whether the first frame follows the last. By default the last holds.
    pub looping: bool,
}

impl VertexCache {
    /// One that plays once.
    pub fn new(positions: impl Into<Arc<[[f32; 3]]>>, fps: f32) -> Self {
        Self { positions: positions.into(), fps, looping: false }
    }

    /// For a mesh with this many vertices, at least one.
    pub(super) fn validate(&self, vertices: usize) -> Result<()> {
        error::positive("fps", self.fps, "frames a second")?;
        let count = self.positions.len();
        let expected = format!("the mesh's {vertices} for each frame");
        let is_whole = count > 0 && count.is_multiple_of(vertices);
        error::require(is_whole, "the number of the cache's vertices", count, &expected)?;
        error::points("the cache's vertex", &self.positions, "m")?;
        for frame in 0..count / vertices {
            let [from, to] = self.frames(vertices, frame);
            let ways = from.iter().zip(to).map(|(&a, &b)| Vec3::from(a).distance(b.into()));
            let speed = ways.fold(0.0, f32::max) * self.fps;
            if speed > FASTEST_MOTION {
                let name = format!("the cache's speed after frame {frame}");
                return Err(error::invalid(&name, speed, &format!("at most {FASTEST_MOTION} m/s")));
            }
        }
        Ok(())
    }

    /// At a time, in s.
    pub(super) fn at(&self, vertices: usize, seconds: f64) -> Vec<Vec3> {
        let (played, count) =
            (seconds.max(0.0) * f64::from(self.fps), self.positions.len() / vertices);
        let played =
            if self.looping { played % count as f64 } else { played.min(count as f64 - 1.0) };
        let [from, to] = self.frames(vertices, played as usize);
        let blend = |(&a, &b): (&[f32; 3], &[f32; 3])| {
            between([a, b].map(Vec3::from), played.fract() as f32)
        };
        from.iter().zip(to).map(blend).collect()
    }

    /// A frame, and the one that follows it.
    fn frames(&self, vertices: usize, frame: usize) -> [&[[f32; 3]]; 2] {
        let count = self.positions.len() / vertices;
        let next = if self.looping { (frame + 1) % count } else { (frame + 1).min(count - 1) };
        [frame, next].map(|frame| &self.positions[frame * vertices..][..vertices])
    }
}
