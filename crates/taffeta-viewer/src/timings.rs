//! The figures of the help panel, each averaged over the last 30 frames.

use std::collections::VecDeque;

const FRAMES: usize = 30;

#[derive(Default)]
pub(crate) struct Average(VecDeque<f32>);

impl Average {
    pub fn push(&mut self, sample: f32) {
        if self.0.len() == FRAMES {
            self.0.pop_front();
        }
        self.0.push_back(sample);
    }

    /// Zero without samples.
    pub fn mean(&self) -> f32 {
        self.0.iter().fold(0.0, |sum, sample| sum + sample) / self.0.len().max(1) as f32
    }
}

/// In milliseconds.
#[derive(Default)]
pub(crate) struct Timings {
    pub interval: Average,
    pub compute: Average,
    pub render: Average,
    pub cpu: Average,
    /// The real time of frames that ran the simulation, and the simulated time that they took.
    pub real: Average,
    pub simulated: Average,
}

impl Timings {
    /// Simulated time as a share of real time, once a frame has been timed.
    pub fn speed(&self) -> Option<f32> {
        let real = self.real.mean();
        (real > 0.0).then(|| self.simulated.mean() / real)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_average_covers_the_last_thirty_samples() {
        let mut average = Average::default();
        assert_eq!(format!("{:.1}", average.mean()), "0.0");
        (1..=100).for_each(|sample| average.push(sample as f32));
        assert_eq!(average.mean(), 85.5);
    }
}
