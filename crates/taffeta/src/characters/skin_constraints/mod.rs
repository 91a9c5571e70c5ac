//! The maximum distances and backstops of all worn cloth: one dispatch a tick, and one a step.
//!
//! They yield to contact and to collision planes. Around a node that either
//! holds past its limit, they pull only gently, or the cloth would be torn between the two.

#[cfg(test)]
mod twin;

use crate::ClothId;
use crate::characters::skinning::{Palette, SkinVertex};
use crate::characters::{Bind, Worn};
use crate::contact::Contact;
use crate::fabric::FabricSolver;
use crate::fabric::layout::ENDLESS;
use crate::gpu::{Gpu, Recorder, Shared, Stage, shared_struct, wgsl};
use crate::surface::Surface;
use glam::DAffine3;

shared_struct! {
    struct SkinConstraint {
        binds: [u32; 4],
        shares: [f32; 4],
        /// Of its skinned position, as the skin binds it.
        position: [f32; 3],
        node: u32,
        /// Away from the body, in the same frame.
        outward: [f32; 3],
        /// In m.
        backstop: f32,
        reach: f32,
        /// As in the node's piece.
        quantum: f32,
        /// Its row.
        piece: u32,
        padding: u32,
        /// Rows of constraints. Its own fills the spare places.
        neighbours: [u32; 8],
        /// How much of their give is lost on the way to it, in m.
        fade: f32,
        spare: u32,
        spares: [u32; 2],
    }
}

pub(crate) fn wgsl() -> String {
    SkinConstraint::wgsl()
}

/// Of the struct that only the shaders touch.
const TARGET_BYTES: u64 = 64;
/// Around a node that contact holds past its limit, constraints are gentle for this many times as far.
const SPREAD: f32 = 10.0;

pub(crate) struct SkinConstraints {
    palette: Palette,
    aim: Stage,
    hold: Stage,
    pub skin_targets: wgpu::Buffer,
    count: u32,
}

impl SkinConstraints {
    /// For cloths that have limits, once the fabric is packed.
    pub fn new<'a>(
        gpu: &Gpu,
        surface: &Surface,
        fabric: &FabricSolver,
        contact: Option<&Contact>,
        cloths: impl Iterator<Item = (ClothId, &'a Worn)>,
    ) -> Option<Self> {
        let (mut rows, mut first_bind) = (Vec::new(), 0);
        for (cloth, worn) in cloths {
            let piece = *fabric.piece(cloth);
            let first_row = rows.len() as u32;
            rows.extend((0..).zip(&worn.limits).filter_map(|(own, limit)| {
                let node = piece.first_node + fabric.node_of(cloth, limit.vertex)?;
                let tied = &worn.vertices[limit.vertex as usize];
                let SkinVertex { binds, shares, position, .. } =
                    SkinVertex::new(tied, first_bind, 0);
                Some(SkinConstraint {
                    binds,
                    shares,
                    position,
                    node,
                    outward: limit.outward.into(),
                    backstop: limit.backstop.min(ENDLESS),
                    reach: limit.reach.min(ENDLESS),
                    quantum: piece.quantum,
                    piece: piece.row,
                    neighbours: std::array::from_fn(|at| {
                        first_row + limit.neighbours.get(at).unwrap_or(&own)
                    }),
                    fade: limit.spacing / SPREAD,
                    ..SkinConstraint::default()
                })
            }));
            first_bind += worn.binds.len() as u32;
        }
        (!rows.is_empty()).then(|| {
            let (palette, count) = (Palette::new(gpu, first_bind), rows.len() as u32);
            let rows = gpu.storage_with("skin constraints", &rows);
            let skin_targets = gpu.storage("skin targets", u64::from(count) * TARGET_BYTES);
            let own =
                [("skin_constraints", &rows), ("skin_targets", &skin_targets), palette.buffer()];
            let points = contact.map_or(Vec::new(), |contact| contact.shared_buffers().into());
            let buffers = [&own[..], &fabric.buffers(), &points].concat();
            let hold =
                if contact.is_some() { "skin_constrain_in_contact" } else { "skin_constrain" };
            let [aim, hold] = ["skin_aim_targets", hold].map(|name| {
                surface.stage(gpu, wgsl!(characters::skin_constraints::constrain), name, &buffers)
            });
            Self { palette, aim, hold, skin_targets, count }
        })
    }

    /// The same cloths' binds, each with its wearer's joints at the start of the tick and its end.
    pub fn send<'a>(
        &self,
        gpu: &Gpu,
        skins: impl Iterator<Item = (&'a [Bind], [Vec<DAffine3>; 2])>,
    ) {
        self.palette.send(gpu, skins);
    }

    pub fn aim(&self, recorder: &mut Recorder) {
        recorder.each(&self.aim, self.count);
    }

    pub fn hold(&self, recorder: &mut Recorder) {
        recorder.each(&self.hold, self.count);
    }

    pub fn bytes(&self) -> u64 {
        self.palette.bytes()
            + u64::from(self.count) * (size_of::<SkinConstraint>() as u64 + TARGET_BYTES)
    }
}
