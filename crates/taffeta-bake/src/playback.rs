//! Runs a world up to the times that a bake writes.

use anyhow::Result;
use taffeta::{Frame, World};

use crate::strain::Strain;
use crate::tears::Tears;

/// The most simulated time queued at once, so that the bar moves and the driver sees no hang.
const STRIDE: f64 = 0.05;
/// The simulated seconds between two looks at the cloth's stretch.
const STRETCH_INTERVAL: f64 = 0.2;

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

/// Follows a bake for its user.
pub trait Watcher {
    /// Called often, with the simulated seconds since the first frame. An error stops the bake.
    fn reached(&mut self, seconds: f64, world: &mut World) -> Result<()>;

    /// A line that begins with `note: ` or `warning: `.
    fn note(&mut self, line: &str);
}

pub struct Playback<'a> {
    pub world: &'a mut World,
    pub watcher: &'a mut dyn Watcher,
    /// The world's time at the first frame. All other times count from it.
    start: f64,
    time: f64,
    end: f64,
    /// Until cloth has been found overstretched, with the time of the last look.
    strain: Option<(Strain, f64)>,
    pub tears: Tears,
    /// This run's place among those of the bake, and their number.
    run: (f64, f64),
}

impl<'a> Playback<'a> {
    pub fn new(world: &'a mut World, seconds: f64, watcher: &'a mut dyn Watcher) -> Result<Self> {
        let start = if world.ticks() == 0 { 0.0 } else { world.read_cloths()?.wait()?.time() };
        let strain = world.cloths().next().map(|_| Strain::new(world)).transpose()?;
        let strain = strain.map(|strain| (strain, 0.0));
        Ok(Self {
            world,
            watcher,
            start,
            time: 0.0,
            end: seconds,
            strain,
            tears: Tears::default(),
            run: (0.0, 1.0),
        })
    }

    /// If any cloth can tear, runs on to a time, and learns how it is torn then.
    pub fn find_tears(&mut self, time: f64) -> Result<()> {
        if Tears::are_possible(self.world) {
            self.tears = Tears::of(&self.read_at(time)?, self.world)?;
        }
        Ok(())
    }

    /// Likewise for the last frame, but then comes back to the start. The second run has the same bits.
    pub fn foresee_tears(&mut self, frames: Frames) -> Result<()> {
        if Tears::are_possible(self.world) {
            let start = self.world.snapshot()?.wait()?;
            self.run = (0.0, 2.0);
            self.find_tears(frames.time(frames.count - 1))?;
            self.world.resume(&start)?;
            (self.time, self.run, self.strain) = (0.0, (1.0, 2.0), None);
        }
        Ok(())
    }

    /// Makes the world show `time`. Ticks have a fixed length, so the stops change nothing.
    pub fn seek(&mut self, time: f64) -> Result<()> {
        loop {
            self.time = time.min(self.time + STRIDE);
            self.world.advance_to(self.start + self.time)?;
            self.world.wait()?;
            let done = self.run.0 * self.end + self.world.time() - self.start;
            self.watcher.reached(done / self.run.1, self.world)?;
            self.watch_stretch()?;
            if self.time == time {
                return Ok(());
            }
        }
    }

    fn watch_stretch(&mut self) -> Result<()> {
        let Some((strain, looked)) = &mut self.strain else { return Ok(()) };
        if self.time < self.end.min(*looked + STRETCH_INTERVAL) {
            return Ok(());
        }
        *looked = self.time;
        let frame = self.world.read_cloths()?.wait()?;
        if let Some(warning) = strain.warning(&frame, self.world, self.time)? {
            self.strain = None;
            self.watcher.note(&warning);
        }
        Ok(())
    }

    pub fn read_at(&mut self, time: f64) -> Result<Frame> {
        self.seek(time)?;
        let frame = self.world.read()?.wait()?;
        self.tears.check_leads_here(&frame).map(|()| frame)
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
