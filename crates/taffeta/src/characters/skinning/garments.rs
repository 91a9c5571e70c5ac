//! The skins of all worn cloth on the GPU, and what follows them.

use super::{Palette, SkinVertex, VERTEX_ROWS, named, skin_rows};
use crate::ClothId;
use crate::characters::{Posture, Worn};
use crate::gpu::{
    Cache, Gpu, LANES, Named, Recorder, Shared, Stage, Table, in_rows_of_four, shared_struct, wgsl,
};
use crate::surface::Surface;

shared_struct! {
    pub(crate) struct SkinnedGarment {
        first_vertex: u32,
        vertices: u32,
        first_bind: u32,
        /// Its row, its first vertex and its first pin among the surface's.
        body: u32,
        first_shown: u32,
        first_pin: u32,
        pins: u32,
        first_offset: u32,
        blend: f32,
        is_asleep: u32,
        /// The bind that its loose vertices go with in their sleep, and the row of their looseness.
        carrier: u32,
        first_looseness: u32,
    }
}

pub(crate) fn wgsl() -> String {
    SkinnedGarment::wgsl()
}

pub(crate) struct GarmentSkins {
    vertices: Cache,
    palette: Palette,
    cloths: Vec<ClothId>,
    pub garments: Table<SkinnedGarment>,
    /// What a sway or a motion adds to each pin.
    offsets: Table<[f32; 4]>,
    pins: Stage,
    sleepers: Stage,
    blend: Stage,
}

impl GarmentSkins {
    /// Once the surface is packed. It takes over what the last layout prepared.
    pub fn new(
        gpu: &Gpu,
        surface: &Surface,
        cloths: &[(ClothId, &Worn)],
        last: Option<Self>,
    ) -> Option<Self> {
        cloths.first()?;
        let mut vertices = last.map_or_else(|| Cache::new(gpu, "garment skins"), |it| it.vertices);
        vertices.keep_only(&Vec::from_iter(cloths.iter().map(|(_, worn)| worn.id)));
        for (_, worn) in cloths {
            if !vertices.has(worn.id) {
                let own = (0..).zip(&worn.vertices).map(|(at, &tied)| (tied, worn.offsets.of(at)));
                let mut rows = skin_rows(worn.binds.len(), &Vec::from_iter(own));
                rows.extend(in_rows_of_four(&worn.looseness));
                rows.resize(rows.len().next_multiple_of(VERTEX_ROWS), [0; 4]);
                vertices.insert(worn.id, rows);
            }
        }
        vertices.upload(gpu);
        let (mut rows, mut first_bind, mut first_offset) = (Vec::new(), 0, 0);
        for &(cloth, worn) in cloths {
            let member = surface.member(cloth).ok()?;
            let pins = member.pins.vertices.len() as u32;
            rows.push(SkinnedGarment {
                first_vertex: vertices.first_of::<SkinVertex>(worn.id),
                vertices: worn.vertices.len() as u32,
                first_bind,
                body: surface.row(cloth),
                first_shown: surface.shown.first(cloth),
                first_pin: surface.first_pin(cloth),
                pins,
                first_offset,
                blend: worn.blend,
                is_asleep: member.is_asleep.into(),
                carrier: if member.is_asleep { worn.carrier(&member.pins.vertices) } else { 0 },
                first_looseness: vertices.first(worn.id) + (worn.skin_bytes() / 16) as u32,
            });
            first_bind += (worn.binds.len() + worn.offsets.targets) as u32;
            first_offset += pins;
        }
        let (palette, garments) =
            (Palette::new(gpu, first_bind), Table::new(gpu, "garments", rows));
        let offsets = Table::new(gpu, "pin offsets", vec![[0.0; 4]; first_offset as usize]);
        let own =
            [("garments", &garments.buffer), ("pin_offsets", &offsets.buffer), palette.buffer()];
        let buffers = [&own[..], &named(&vertices.buffer)].concat();
        let [pins, sleepers, blend] = ["skin_pins", "skin_sleepers", "skin_blend"]
            .map(|name| surface.stage(gpu, wgsl!(characters::skinning::garments), name, &buffers));
        let cloths = cloths.iter().map(|it| it.0).collect();
        Some(Self { vertices, palette, cloths, garments, offsets, pins, sleepers, blend })
    }

    /// What a stage binds to skin their vertices.
    pub fn buffers(&self) -> Vec<Named<'_>> {
        [&named(&self.vertices.buffer)[..], &[self.palette.buffer()]].concat()
    }

    /// The same cloths, each with its wearer at the start of a tick and at its end, which is at this time, in s.
    pub fn send<'a>(
        &mut self,
        gpu: &Gpu,
        surface: &Surface,
        worn: impl Iterator<Item = (&'a Worn, [Posture; 2])>,
        seconds: f64,
    ) {
        let skins = worn.enumerate().map(|(row, (worn, postures))| {
            self.garments.edit(row, |row| row.blend = worn.blend);
            (&worn.binds[..], postures)
        });
        self.palette.send(gpu, skins);
        for (cloth, own) in self.cloths.iter().zip(self.garments.rows()) {
            let swaying = surface.member(*cloth).ok().filter(|member| member.pins.has_offsets());
            let offsets = swaying.into_iter().flat_map(|member| member.pins.offsets(seconds));
            for (row, offset) in (own.first_offset as usize..).zip(offsets) {
                self.offsets.edit(row, |row| *row = offset.extend(0.0).into());
            }
        }
        self.garments.send(gpu);
        self.offsets.send(gpu);
    }

    /// Puts the pins where the end of that tick has them.
    pub fn place_pins(&self, recorder: &mut Recorder) {
        self.record(recorder, &self.pins, |own| own.pins);
    }

    /// Proposes where that tick takes the garments that sleep.
    pub fn carry_sleepers(&self, recorder: &mut Recorder) {
        self.record(recorder, &self.sleepers, |own| own.is_asleep * own.vertices);
    }

    /// Draws what is shown toward the skinned positions of that time.
    pub fn blend(&self, recorder: &mut Recorder) {
        self.record(recorder, &self.blend, |own| u32::from(own.blend < 1.0) * own.vertices);
    }

    /// As of the last `send`.
    pub fn blends(&self) -> bool {
        self.garments.rows().iter().any(|own| own.blend < 1.0)
    }

    fn record(&self, recorder: &mut Recorder, stage: &Stage, items: fn(&SkinnedGarment) -> u32) {
        let most = self.garments.rows().iter().map(items).max().unwrap_or(0);
        recorder.groups(stage, [most.div_ceil(LANES), self.cloths.len() as u32]);
    }

    pub fn bytes(&self) -> u64 {
        self.vertices.bytes() + self.palette.bytes() + self.garments.bytes() + self.offsets.bytes()
    }
}
