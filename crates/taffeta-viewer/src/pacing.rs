//! Keeps a slow GPU from being buried in work, so that the controls go on answering.
//!
//! Left alone, a slow frame would ask for more ticks in the next one, up to the clock's limit.
//! Here a frame takes only the ticks that it can afford, and nothing is submitted while the GPU is
//! behind. Simulated time slows instead.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use eframe::egui;
use web_time::{Duration, Instant};

/// The GPU time that a frame's ticks may always take.
const LEAST_BUDGET_MS: f32 = 33.0;
/// Where frames are slow for other reasons, ticks may take as long again, up to this.
const MOST_BUDGET_MS: f32 = 120.0;
/// The clock's own limit, in seconds a frame.
const LARGEST_ALLOWANCE: f64 = 0.25;
/// A frame that is unfinished after this long means that the GPU is behind.
const PATIENCE: Duration = Duration::from_millis(100);

/// No driver lets a frame's passes run for this long, in ms.
const LONGEST_GPU_TIME: f32 = 60_000.0;

/// Apple's GPUs can give timestamps that are zero or out of order, and so a time of days.
pub(crate) fn is_plausible(ms: &f32) -> bool {
    0.0 < *ms && *ms < LONGEST_GPU_TIME
}

/// The simulated time that a frame may take: one tick, until the cost of a tick is known.
pub(crate) struct Allowance {
    tick_seconds: f64,
    ticks: f32,
}

impl Allowance {
    pub fn new(tick_rate: u32) -> Self {
        Self { tick_seconds: 1.0 / f64::from(tick_rate), ticks: 1.0 }
    }

    /// How much of the elapsed time to simulate, in seconds.
    pub fn grant(&self, elapsed: f64) -> f64 {
        elapsed.min(self.tick_seconds * f64::from(self.ticks)).min(LARGEST_ALLOWANCE)
    }

    /// Learns from a frame's ticks and their GPU time. Without one, the whole interval is blamed.
    pub fn observe(&mut self, ticks: u32, compute_ms: Option<f32>, interval_ms: f32) {
        let (cost, budget) = match compute_ms.filter(is_plausible) {
            Some(ms) => (ms, (interval_ms - ms).clamp(LEAST_BUDGET_MS, MOST_BUDGET_MS)),
            None => (interval_ms, MOST_BUDGET_MS),
        };
        if ticks > 0 && cost > 0.0 {
            self.ticks = (ticks as f32 * budget / cost).max(1.0);
        }
    }

    /// For when a tick may have become many times dearer.
    pub fn forget(&mut self) {
        self.ticks = 1.0;
    }
}

/// The frames that the GPU has been given and has not finished.
#[derive(Default)]
pub(crate) struct Backlog {
    /// When each was submitted, and how long it took once it is done.
    frames: VecDeque<(Instant, Arc<OnceLock<Duration>>)>,
    /// How long the last finished frame took. If it was slow, no frame waits behind another.
    pub last_took: Option<Duration>,
}

impl Backlog {
    pub fn add_frame(&mut self, queue: &wgpu::Queue, ctx: &egui::Context) {
        let (submitted, took, ctx) = (Instant::now(), Arc::new(OnceLock::new()), ctx.clone());
        self.frames.push_back((submitted, took.clone()));
        queue.on_submitted_work_done(move || {
            took.get_or_init(|| submitted.elapsed());
            ctx.request_repaint();
        });
    }

    pub fn is_empty(&mut self) -> bool {
        while let Some(&took) = self.frames.front().and_then(|(_, took)| took.get()) {
            self.last_took = Some(took);
            self.frames.pop_front();
        }
        self.frames.is_empty()
    }

    pub fn has_room(&mut self) -> bool {
        if self.is_empty() {
            return true;
        }
        let keeps_up = self.last_took.is_some_and(|took| took < PATIENCE);
        let oldest = self.frames.front();
        oldest.is_none_or(|(submitted, _)| keeps_up && submitted.elapsed() < PATIENCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs 600 frames of a 60 Hz display, with these costs for a tick and for the rest of a frame.
    /// Returns the share of real time that was simulated, and the longest frame in milliseconds.
    fn run(allowance: &mut Allowance, tick_ms: f32, rest_ms: f32, timestamps: bool) -> (f64, f32) {
        run_reporting(allowance, [tick_ms, rest_ms], |ms| timestamps.then_some(ms))
    }

    fn run_reporting(
        allowance: &mut Allowance,
        [tick_ms, rest_ms]: [f32; 2],
        report: impl Fn(f32) -> Option<f32>,
    ) -> (f64, f32) {
        let (mut interval_ms, mut longest) = (1000.0f32 / 60.0, 0.0f32);
        let (mut simulated, mut real, mut ticks_run) = (0.0, 0.0, 0);
        for _ in 0..600 {
            let elapsed = f64::from(interval_ms) / 1000.0;
            real += elapsed;
            simulated += allowance.grant(elapsed);
            let ticks = (simulated * 60.0 + 1e-3) as u32 - ticks_run;
            ticks_run += ticks;
            let compute_ms = ticks as f32 * tick_ms;
            interval_ms = (compute_ms + rest_ms).max(1000.0 / 60.0);
            allowance.observe(ticks, report(compute_ms), interval_ms);
            longest = longest.max(interval_ms);
        }
        (simulated / real, longest)
    }

    #[test]
    fn a_fast_gpu_runs_in_real_time_and_a_stall_costs_a_quarter_second() {
        let mut allowance = Allowance::new(60);
        assert!(run(&mut allowance, 0.5, 1.0, true).0 > 0.999);
        assert_eq!(allowance.grant(10.0), 0.25);
        assert!(run(&mut Allowance::new(60), 0.5, 1.0, false).0 > 0.999);
    }

    #[test]
    fn a_slow_gpu_slows_time_not_frames() {
        let (speed, longest) = run(&mut Allowance::new(60), 25.0, 0.0, true);
        assert!((speed - 0.667).abs() < 0.01 && longest <= 50.0, "{speed}, {longest}");
        assert!(run(&mut Allowance::new(60), 25.0, 0.0, false).1 <= 125.0);

        let mut allowance = Allowance::new(60);
        assert_eq!(run(&mut allowance, 400.0, 0.0, true).1, 400.0);
        assert!(run(&mut allowance, 0.5, 0.0, true).0 > 0.999);
    }

    #[test]
    fn broken_timestamps_neither_bury_a_slow_gpu_nor_hold_back_a_fast_one() {
        for reported in [0.0, 8.6e7, f32::INFINITY, f32::NAN] {
            let run = |costs| run_reporting(&mut Allowance::new(60), costs, |_| Some(reported));
            assert!(run([25.0, 0.0]).1 <= 125.0, "{reported}");
            assert!(run([0.5, 32.0]).0 > 0.99, "{reported}");
        }
    }

    #[test]
    fn a_slow_display_does_not_slow_ticks_that_are_cheaper_than_real_time() {
        assert!(run(&mut Allowance::new(60), 7.0, 100.0, true).0 > 0.99);
    }
}
