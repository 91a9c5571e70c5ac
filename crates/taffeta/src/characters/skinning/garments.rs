//! The joints of all worn cloth on the GPU, and the pins that follow them.

use super::{Palette, SkinVertex};
use crate::ClothId;
use crate::characters::{Bind, Worn};
use crate::gpu::{
    Cache, Gpu, LANES, Recorder, Shared, Stage, Table, in_rows_of_four, shared_struct, wgsl,
};
use crate::surface::Surface;
use glam::DAffine3;

shared_struct! {
    /// One garment's pins.
    struct SkinnedPins {
        first_vertex: u32,
        pins: u32,
        first_bind: u32,
        /// Among the surface's.
        first_pin: u32,
        first_offset: u32,
        padding: u32,
        paddings: [u32; 2],
    }
}

pub(crate) fn wgsl() -> String {
    SkinnedPins::wgsl()
}

pub(crate) struct GarmentSkins {
    vertices: Cache,
    pub palette: Palette,
    garments: Vec<(ClothId, SkinnedPins)>,
    /// What a sway or a motion adds to each pin.
    offsets: Table<[f32; 4]>,
    stage: Stage,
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
        let mut vertices = last.map_or_else(|| Cache::new(gpu, "skinned pins"), |it| it.vertices);
        vertices.keep_only(&Vec::from_iter(cloths.iter().map(|(_, worn)| worn.id)));
        let pinned = |cloth| surface.member(cloth).map_or(&[][..], |member| &member.pins.vertices);
        for &(cloth, worn) in cloths {
            if !vertices.has(worn.id) {
                let rows =
                    pinned(cloth).iter().map(|&at| SkinVertex::new(&worn.vertices[at as usize]));
                vertices.insert(worn.id, in_rows_of_four(&Vec::from_iter(rows)));
            }
        }
        vertices.upload(gpu);
        let (mut garments, mut next) = (Vec::new(), SkinnedPins::default());
        for &(cloth, worn) in cloths {
            next.first_vertex = vertices.first_of::<SkinVertex>(worn.id);
            (next.pins, next.first_pin) = (pinned(cloth).len() as u32, surface.first_pin(cloth));
            garments.push((cloth, next));
            next.first_bind += worn.binds.len() as u32;
            next.first_offset += next.pins;
        }
        let palette = Palette::new(gpu, next.first_bind);
        let offsets = Table::new(gpu, "pin offsets", vec![[0.0; 4]; next.first_offset as usize]);
        let rows = Vec::from_iter(garments.iter().map(|garment| garment.1));
        let own = [
            ("vertices", &vertices.buffer),
            ("skinned_pins", &gpu.storage_with("pins of garments", &rows)),
            ("pin_offsets", &offsets.buffer),
            palette.buffer(),
        ];
        let stage = surface.stage(gpu, wgsl!(characters::skinning::pins), "skin_pins", &own);
        Some(Self { vertices, palette, garments, offsets, stage })
    }

    /// Each garment's, in their order.
    pub fn first_binds(&self) -> impl Iterator<Item = u32> {
        self.garments.iter().map(|garment| garment.1.first_bind)
    }

    /// The same cloths' binds, each with its wearer's joints at the start of a tick and at its end, which
    /// is at this time, in s.
    pub fn send<'a>(
        &mut self,
        gpu: &Gpu,
        surface: &Surface,
        skins: impl Iterator<Item = (&'a [Bind], [Vec<DAffine3>; 2])>,
        seconds: f64,
    ) {
        self.palette.send(gpu, skins);
        for (cloth, own) in &self.garments {
            let swaying = surface.member(*cloth).ok().filter(|member| member.pins.has_offsets());
            let offsets = swaying.into_iter().flat_map(|member| member.pins.offsets(seconds));
            for (row, offset) in (own.first_offset as usize..).zip(offsets) {
                self.offsets.edit(row, |row| *row = offset.extend(0.0).into());
            }
        }
        self.offsets.send(gpu);
    }

    /// Puts the pins where the end of that tick has them.
    pub fn place_pins(&self, recorder: &mut Recorder) {
        let most = self.garments.iter().map(|garment| garment.1.pins).max().unwrap_or(0);
        recorder.groups(&self.stage, [most.div_ceil(LANES), self.garments.len() as u32]);
    }

    pub fn bytes(&self) -> u64 {
        self.vertices.bytes() + self.palette.bytes() + self.offsets.bytes()
    }
}
