//! GPU times from timestamp queries, read without stalling.

use super::{Gpu, Mapping};
use std::collections::VecDeque;

const QUERIES: u32 = 2 * 256;
const LAPS_IN_FLIGHT: usize = 256;
const LAPS_KEPT: usize = 1 << 16;

/// Times laps, each the sum of some passes. Without timestamps it does nothing.
pub struct Stopwatch {
    gpu: Gpu,
    queries: Option<(wgpu::QuerySet, wgpu::Buffer)>,
    used: u32,
    /// A long lap is resolved in parts. Each holds its query count, and whether it ends a lap.
    in_flight: VecDeque<(Mapping, u32, bool)>,
    spare: Vec<wgpu::Buffer>,
    skipping: bool,
    /// Of the lap so far, unless a timestamp of it was unsound.
    sum: Option<f32>,
    laps: VecDeque<f32>,
}

impl Stopwatch {
    /// A stopwatch for this device.
    pub fn new(gpu: &Gpu) -> Self {
        let queries = gpu.has_timestamps().then(|| {
            let set = gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("stopwatch"),
                ty: wgpu::QueryType::Timestamp,
                count: QUERIES,
            });
            let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
            (set, gpu.buffer("stopwatch", u64::from(QUERIES) * 8, usage))
        });
        Self {
            gpu: gpu.clone(),
            queries,
            used: 0,
            in_flight: VecDeque::new(),
            spare: Vec::new(),
            skipping: false,
            sum: Some(0.0),
            laps: VecDeque::new(),
        }
    }

    /// Starts a lap. It goes untimed if the GPU is hundreds of laps behind.
    pub fn begin_lap(&mut self) {
        self.collect();
        self.used = 0;
        self.skipping = self.in_flight.len() >= LAPS_IN_FLIGHT;
    }

    /// The queries for the start and the end of the lap's next pass.
    pub fn pass(&mut self) -> Option<(wgpu::QuerySet, u32, u32)> {
        let (set, _) = self.queries.as_ref().filter(|_| !self.skipping)?;
        if self.used == QUERIES {
            let (set, mut encoder) = (set.clone(), self.gpu.encoder());
            self.resolve(&mut encoder, false);
            encoder.submit();
            self.used = 2;
            return Some((set, 0, 1));
        }
        self.used += 2;
        Some((set.clone(), self.used - 2, self.used - 1))
    }

    /// Ends the lap, in the encoder of its last pass.
    pub fn end_lap(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.resolve(encoder, true);
    }

    /// The laps that have finished since the last call, in ms. One that could not be timed is 0.
    pub fn take(&mut self) -> Vec<f32> {
        // A lost device is reported by the next call that can fail.
        self.gpu.poll().ok();
        self.collect();
        self.laps.drain(..).collect()
    }

    fn resolve(&mut self, encoder: &mut wgpu::CommandEncoder, ends_lap: bool) {
        let used = std::mem::take(&mut self.used);
        let Some((set, resolved)) = self.queries.as_ref().filter(|_| used > 0) else {
            return;
        };
        encoder.resolve_query_set(set, 0..used, resolved, 0);
        let staging = self.spare.pop();
        let staging = staging.unwrap_or_else(|| Mapping::staging(&self.gpu, resolved.size()));
        let mapping = Mapping::start(&self.gpu, encoder, resolved, staging);
        self.in_flight.push_back((mapping, used, ends_lap));
    }

    fn collect(&mut self) {
        let ms_per_count = self.gpu.queue.get_timestamp_period() * 1e-6;
        while let Some((mapping, used, ends_lap)) = self.in_flight.front_mut()
            && let Some(Ok(stamps)) = mapping.try_take::<[u64; 2]>(&self.gpu)
        {
            let counts = counts(&stamps[..*used as usize / 2]);
            self.sum = self.sum.zip(counts).map(|(sum, counts)| sum + counts as f32 * ms_per_count);
            if *ends_lap {
                if self.laps.len() == LAPS_KEPT {
                    self.laps.pop_front();
                }
                self.laps.push_back(self.sum.replace(0.0).unwrap_or(0.0));
            }
            self.spare.push(mapping.buffer.clone());
            self.in_flight.pop_front();
        }
    }
}

/// The sum of some passes. Apple's GPUs can leave a timestamp at 0, or end a pass before it starts.
fn counts(passes: &[[u64; 2]]) -> Option<u64> {
    let pass = |&[start, end]: &[u64; 2]| end.checked_sub(start).filter(|_| start > 0);
    passes.iter().try_fold(0u64, |sum, it| sum.checked_add(pass(it)?))
}

#[test]
fn one_unsound_timestamp_spoils_its_lap() {
    assert_eq!(counts(&[[5, 7], [7, 7], [9, 12]]), Some(5));
    for unsound in [[0, 0], [0, 900], [900, 0], [9, 8]] {
        assert_eq!(counts(&[[5, 7], unsound]), None);
    }
}
