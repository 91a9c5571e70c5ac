//! The fixed-timestep clock: turns the uneven time between frames into whole ticks.

use crate::snapshot::Tape;

/// A stall longer than this costs no more than this, so a slow frame cannot breed slower ones.
const LONGEST_FRAME: f64 = 0.25;
/// Keeps a sum such as 1/60 + 1/60 from falling one rounding error short of its tick.
const SLACK: f64 = 1e-6;

/// All times in here are counted in ticks.
#[derive(Debug)]
pub(crate) struct Clock {
    rate: f64,
    ticks: u64,
    /// The time that the program has reached.
    now: f64,
    /// The time that is drawn, between the last two ticks.
    shown: f64,
    started: bool,
}

impl Clock {
    pub fn new(rate: u32) -> Self {
        Self { rate: rate.into(), ticks: 0, now: 0.0, shown: 0.0, started: false }
    }

    /// Takes in a frame's time, and returns the ticks that are due.
    pub fn accumulate(&mut self, seconds: f64) -> u32 {
        if std::mem::replace(&mut self.started, true) {
            self.now += seconds.min(LONGEST_FRAME) * self.rate;
        }
        self.shown = self.shown.max(self.now - 1.0);
        ((self.now + SLACK) as u64).saturating_sub(self.ticks) as u32
    }

    /// Aims to show exactly this time, and returns the ticks that it takes to get there.
    pub fn seek(&mut self, time: f64) -> u32 {
        let nearest = time.round();
        self.now = if (time - nearest).abs() < SLACK { nearest } else { time };
        self.shown = self.now;
        self.started = true;
        (self.now.ceil() as u64).saturating_sub(self.ticks) as u32
    }

    /// Aims to show the tick this many on from the newest. Time gathered so far is kept.
    pub fn skip(&mut self, ticks: u32) {
        self.now = self.now.max(self.ticks as f64) + f64::from(ticks);
        self.shown = (self.ticks + u64::from(ticks)) as f64;
    }

    pub fn walk(&mut self, tape: &mut Tape) {
        self.ticks = tape.count(self.ticks, 1 << 48);
        tape.double(&mut self.now);
        tape.double(&mut self.shown);
        self.started = tape.flag(self.started);
        tape.require(
            [self.now, self.shown].iter().all(|time| (time - self.ticks as f64).abs() <= 1000.0),
        );
    }

    pub fn count_tick(&mut self) {
        self.ticks += 1;
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub fn now(&self) -> f64 {
        self.now
    }

    /// The newest tick's share in what is drawn.
    pub fn blend(&self) -> f32 {
        (self.shown + 1.0 - self.ticks as f64).clamp(0.0, 1.0) as f32
    }

    pub fn shown(&self) -> f64 {
        self.shown
    }

    pub fn seconds(&self, ticks: f64) -> f64 {
        ticks / self.rate
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn run(clock: &mut Clock, seconds: f64) -> u32 {
        let due = clock.accumulate(seconds);
        (0..due).for_each(|_| clock.count_tick());
        due
    }

    #[test]
    fn the_first_frame_takes_no_time_and_a_stall_costs_a_quarter_second() {
        let mut clock = Clock::new(120);
        assert_eq!(run(&mut clock, 5.0), 0);
        assert_eq!(run(&mut clock, 10.0), 30);
    }

    #[test]
    fn frames_at_the_tick_rate_take_one_tick_each() {
        let mut clock = Clock::new(60);
        run(&mut clock, 0.0);
        assert!((0..100_000).all(|_| run(&mut clock, 1.0 / 60.0) == 1));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_is_drawn_stays_one_tick_behind_the_program(frames in prop::collection::vec(0.0..0.2, 1..50)) {
            let mut clock = Clock::new(60);
            run(&mut clock, 0.0);
            let mut total = 0.0;
            for seconds in frames {
                run(&mut clock, seconds);
                total += seconds * 60.0;
                let drawn = clock.ticks() as f64 - 1.0 + f64::from(clock.blend());
                prop_assert!((drawn - (total - 1.0).max(0.0)).abs() < 1e-4);
            }
        }
    }
}
