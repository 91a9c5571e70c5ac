//! Brings contact's report to the host, without waiting for it.

use super::layout::{FIRST_CROSSINGS, OVERFLOWS, OVERLOADS, PEAK_CONTACTS, PEAK_PAIRS, ROUNDS};
use crate::gpu::{Gpu, Mapping};
use crate::{ClothId, Result, Warning};
use litemap::LiteMap;
use std::collections::VecDeque;
use std::sync::Arc;

/// The cloth of each line of crossings. Each laying out of contact has its own, and a new report.
pub(super) type Lines = Arc<[ClothId]>;

/// It outlives any one laying out of contact, so that nothing is lost or said twice.
#[derive(Default)]
pub(crate) struct ContactWatch {
    in_flight: VecDeque<(Mapping, Lines)>,
    spare: Vec<wgpu::Buffer>,
    /// The last report's counts of overflows and overloads.
    seen: (Lines, [u32; 2]),
    untold: [u32; 2],
    crossed: LiteMap<ClothId, u32>,
    told: LiteMap<ClothId, ()>,
    /// The most pairs and contacts of a step, in the last report.
    pub(super) peaks: [u32; 2],
    /// The most rounds of merging that a step took, in each of the last few reports.
    pub(super) rounds: [u32; 8],
    /// Whether a tick has run since the last request.
    pub outdated: bool,
}

impl ContactWatch {
    pub fn is_backed_up(&self) -> bool {
        self.in_flight.len() >= 8
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn is_waiting(&self) -> bool {
        !self.in_flight.is_empty()
    }

    pub(super) fn request(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        report: &wgpu::Buffer,
        lines: &Lines,
    ) {
        if std::mem::take(&mut self.outdated) {
            self.spare.retain(|staging| staging.size() == report.size());
            let staging = self.spare.pop().unwrap_or_else(|| Mapping::staging(gpu, report.size()));
            self.in_flight
                .push_back((Mapping::start(gpu, encoder, report, staging), lines.clone()));
        }
    }

    /// Whether nobody was told yet that this cloth starts crossed. The caller then tells.
    pub fn is_news(&mut self, cloth: ClothId) -> bool {
        self.told.insert(cloth, ()).is_none()
    }

    pub fn collect(&mut self, gpu: &Gpu) -> Result<()> {
        while let Some(report) = self.in_flight.front_mut().and_then(|it| it.0.try_take::<u32>(gpu))
            && let Some((mapping, lines)) = self.in_flight.pop_front()
        {
            let report = report?;
            let counts = [report[OVERFLOWS], report[OVERLOADS]];
            let before = if Arc::ptr_eq(&self.seen.0, &lines) { self.seen.1 } else { [0; 2] };
            (0..2).for_each(|kind| self.untold[kind] += counts[kind].saturating_sub(before[kind]));
            for (&cloth, &crossings) in lines.iter().zip(&report[FIRST_CROSSINGS..]) {
                if crossings > 0 && self.told.insert(cloth, ()).is_none() {
                    self.crossed.insert(cloth, crossings);
                }
            }
            self.peaks = [report[PEAK_PAIRS], report[PEAK_CONTACTS]];
            self.rounds.rotate_right(1);
            self.rounds[0] = report[ROUNDS];
            self.seen = (lines, counts);
            self.spare.push(mapping.buffer);
        }
        Ok(())
    }

    pub fn take_warnings(&mut self) -> impl Iterator<Item = Warning> + use<> {
        let [overflows, overloads] = std::mem::take(&mut self.untold);
        let crossed = std::mem::take(&mut self.crossed).into_iter();
        crossed
            .map(|(cloth, crossings)| Warning::StartsCrossed { cloth, crossings })
            .chain((overflows > 0).then_some(Warning::ContactOverflow { steps: overflows }))
            .chain((overloads > 0).then_some(Warning::ContactOverload { steps: overloads }))
    }
}
