//! Keeps a slow GPU from being buried in work, so that the controls go on answering.
//!
//! Left alone, a slow frame would ask for more ticks in the next one, up to the clock's limit.
//! Here a frame has an allowance of simulated time, which shrinks when its ticks cost too much,
//! and nothing is submitted while the GPU is behind. Simulated time slows instead.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use web_time::{Duration, Instant};

/// The GPU time that one frame's ticks may take.
pub(crate) const COMPUTE_BUDGET_MS: f32 = 33.0;
/// Without timestamps, the whole frame's interval stands in for that, with more room.
pub(crate) const INTERVAL_BUDGET_MS: f32 = 100.0;
/// The clock's own limit, in seconds a frame.
const LARGEST_ALLOWANCE: f64 = 0.25;
const GROWTH: f64 = 1.25;
/// How many frames in a row must be within budget before the allowance grows.
const PROOF: u32 = 3;
/// Work that is unfinished after this long means that the GPU is behind.
const PATIENCE: Duration = Duration::from_millis(100);

/// The simulated time that a frame may take, in seconds.
pub(crate) struct Allowance {
    seconds: f64,
    tick: f64,
    last_granted: f64,
    cheap_frames: u32,
}

impl Allowance {
    pub fn new(tick_rate: u32) -> Self {
        let tick = 1.0 / f64::from(tick_rate);
        Self { seconds: tick, tick, last_granted: tick, cheap_frames: 0 }
    }

    pub fn grant(&mut self, elapsed: f64) -> f64 {
        self.last_granted = elapsed.min(self.seconds);
        self.last_granted
    }

    /// Learns from a recent frame's cost, as a share of its budget.
    pub fn observe(&mut self, load: f32) {
        if load > 1.0 {
            self.cheap_frames = 0;
            self.seconds = self.seconds.min(self.last_granted / f64::from(load));
        } else if self.cheap_frames < PROOF {
            self.cheap_frames += 1;
        } else {
            self.seconds *= GROWTH;
        }
        self.seconds = self.seconds.min(LARGEST_ALLOWANCE).max(self.tick);
    }

    /// Whether even a single tick may be over budget.
    pub fn is_exhausted(&self) -> bool {
        self.seconds <= self.tick && self.cheap_frames < PROOF
    }
}

/// The frames that the GPU has been given and has not finished.
#[derive(Default)]
pub(crate) struct Backlog(VecDeque<(Instant, Arc<AtomicBool>)>);

impl Backlog {
    pub fn add_frame(&mut self, queue: &wgpu::Queue) {
        let finished = Arc::new(AtomicBool::new(false));
        self.0.push_back((Instant::now(), finished.clone()));
        queue.on_submitted_work_done(move || finished.store(true, Ordering::Relaxed));
    }

    /// `one_at_a_time` is for frames so dear that a second should not wait behind the first.
    pub fn has_room(&mut self, one_at_a_time: bool) -> bool {
        self.0.retain(|(_, finished)| !finished.load(Ordering::Relaxed));
        self.0.front().is_none_or(|(submitted, _)| !one_at_a_time && submitted.elapsed() < PATIENCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs a 60 Hz display on a GPU with this cost a tick. Returns the share of real time that
    /// was simulated, and the longest frame in milliseconds.
    fn run(allowance: &mut Allowance, tick_ms: f64) -> (f64, f64) {
        let (mut interval, mut simulated, mut real, mut longest) = (1.0 / 60.0, 0.0, 0.0, 0.0f64);
        for _ in 0..600 {
            let granted = allowance.grant(interval);
            let cost_ms = granted * 60.0 * tick_ms;
            allowance.observe(cost_ms as f32 / COMPUTE_BUDGET_MS);
            simulated += granted;
            real += interval;
            interval = (cost_ms / 1000.0).max(1.0 / 60.0);
            longest = longest.max(cost_ms);
        }
        (simulated / real, longest)
    }

    #[test]
    fn a_fast_gpu_runs_in_real_time_and_a_stall_costs_a_quarter_second() {
        let mut allowance = Allowance::new(60);
        assert!(run(&mut allowance, 0.5).0 > 0.999);
        assert_eq!(allowance.grant(10.0), 0.25);
    }

    #[test]
    fn a_slow_gpu_slows_time_not_frames() {
        let (speed, longest) = run(&mut Allowance::new(60), 25.0);
        assert!((speed - 0.667).abs() < 0.01 && longest < 50.0, "{speed}, {longest}");

        let mut allowance = Allowance::new(60);
        assert!(run(&mut allowance, 400.0).1 < 401.0);
        assert!(allowance.is_exhausted());
        run(&mut allowance, 0.5);
        assert_eq!(allowance.grant(0.1), 0.1);
    }
}
