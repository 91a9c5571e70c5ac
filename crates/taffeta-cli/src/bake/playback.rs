//! Runs a world up to the times that a bake writes.

use anyhow::Result;
use taffeta::{Frame, World};

use crate::console::Progress;

/// The most simulated time queued at once, so that the bar moves and the driver sees no hang.
const STRIDE: f64 = 0.05;

/// Evenly spaced times from 0, none past the end of the bake.
#[derive(Clone, Copy)]
pub struct Frames {
    pub count: u64,
    pub fps: f64,
}

impl Frames {
    pub fn new(seconds: f64, fps: f64) -> Self {
        // 0.29 × 100 falls just short of 29.
        let count = (seconds * fps + 1e-6) as u64 + 1;
        Self { count, fps }
    }

    pub fn time(self, frame: u64) -> f64 {
        frame as f64 / self.fps
    }

    pub fn times(self) -> impl Iterator<Item = f64> {
        (0..self.count).map(move |frame| self.time(frame))
    }
}

pub struct Playback {
    pub world: World,
    progress: Progress,
    /// The world's time at the first frame. All other times count from it.
    start: f64,
    time: f64,
}

impl Playback {
    pub fn new(mut world: World, seconds: f64) -> Result<Self> {
        let start = if world.ticks() == 0 { 0.0 } else { world.read_cloths()?.wait()?.time() };
        let mut progress = Progress::new(seconds)?;
        progress.start = start;
        Ok(Self { world, progress, start, time: 0.0 })
    }

    /// Makes the world show `time`. Ticks have a fixed length, so the stops change nothing.
    pub fn seek(&mut self, time: f64) -> Result<()> {
        loop {
            self.time = time.min(self.time + STRIDE);
            self.world.advance_to(self.start + self.time)?;
            self.world.wait()?;
            self.progress.update(&mut self.world);
            if self.time == time {
                return Ok(());
            }
        }
    }

    pub fn read_at(&mut self, time: f64) -> Result<Frame> {
        self.seek(time)?;
        Ok(self.world.read()?.wait()?)
    }
}

#[cfg(test)]
mod tests {
    use super::Frames;

    #[test]
    fn frames_cover_the_bake_and_no_more() {
        for (seconds, fps, count) in [(2.0, 60.0, 121), (0.29, 100.0, 30), (0.5, 25.0, 13)] {
            assert_eq!(Frames::new(seconds, fps).count, count);
        }
    }
}
