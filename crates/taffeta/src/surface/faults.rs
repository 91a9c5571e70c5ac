//! Brings the GPU's counts of rolled-back ticks, and its word of cloth that can tear no further, to the host, without waiting for them.

use super::Fault;
use crate::gpu::{Gpu, Mapping};
use crate::{ClothId, Result};
use litemap::LiteMap;
use std::collections::VecDeque;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct FaultWatch {
    /// The cloth of each row.
    rows: Arc<[ClothId]>,
    in_flight: VecDeque<(Mapping, Arc<[ClothId]>)>,
    spare: Vec<wgpu::Buffer>,
    seen: LiteMap<ClothId, u32>,
    /// Ticks rolled back that nobody has been told of.
    pub news: LiteMap<ClothId, u32>,
    /// The cloths that are out of room to tear, each with whether anybody has been told.
    pub out_of_room: LiteMap<ClothId, bool>,
    /// Whether a tick has run since the last request.
    pub outdated: bool,
}

impl FaultWatch {
    pub fn set_rows(&mut self, rows: Arc<[ClothId]>) {
        self.seen.retain(|cloth, _| rows.binary_search(cloth).is_ok());
        self.rows = rows;
    }

    pub fn is_backed_up(&self) -> bool {
        self.in_flight.len() >= 4
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn is_waiting(&self) -> bool {
        !self.in_flight.is_empty()
    }

    pub fn request(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        faults: &wgpu::Buffer,
    ) {
        if std::mem::take(&mut self.outdated) {
            self.spare.retain(|staging| staging.size() == faults.size());
            let staging = self.spare.pop().unwrap_or_else(|| Mapping::staging(gpu, faults.size()));
            let mapping = Mapping::start(gpu, encoder, faults, staging);
            self.in_flight.push_back((mapping, self.rows.clone()));
        }
    }

    pub fn collect(&mut self, gpu: &Gpu) -> Result<()> {
        while let Some(faults) =
            self.in_flight.front_mut().and_then(|next| next.0.try_take::<Fault>(gpu))
            && let Some((mapping, rows)) = self.in_flight.pop_front()
        {
            let faults = faults?;
            let full = rows.iter().zip(&faults).filter(|row| row.1.is_out_of_room != 0);
            let mut out_of_room = LiteMap::new();
            full.for_each(|(&it, _)| {
                _ = out_of_room.insert(it, self.out_of_room.get(&it) == Some(&true))
            });
            self.out_of_room = out_of_room;
            for (&cloth, fault) in rows.iter().zip(faults).filter(|row| row.1.count > 0) {
                let seen = self.seen.insert(cloth, fault.count).unwrap_or(0);
                if fault.count > seen {
                    *self.news.entry(cloth).or_default() += fault.count - seen;
                }
            }
            self.spare.push(mapping.buffer);
        }
        Ok(())
    }
}
