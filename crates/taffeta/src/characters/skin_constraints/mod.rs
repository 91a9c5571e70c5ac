//! The maximum distances and backstops of all worn cloth: one dispatch a tick, and one a step.
//!
//! They yield to contact and to collision planes. Around a node that either
//! holds past its limit, they pull only gently, or the cloth would be torn between the two.

#[cfg(test)]
mod twin;

use crate::ClothId;
use crate::characters::skinning::GarmentSkins;
use crate::characters::skinning::garments::SkinnedGarment;
use crate::characters::{Limit, Worn};
use crate::contact::Contact;
use crate::fabric::FabricSolver;
use crate::fabric::layout::ENDLESS;
use crate::gpu::{
    Cache, Gpu, LANES, Recorder, Shared, Stage, in_rows_of_four, shared_struct, wgsl,
};
use crate::surface::Surface;

shared_struct! {
    /// Its vertex, node and neighbours count from its cloth's first.
    struct SkinConstraint {
        /// Away from the body, in the frame that the skin binds it in.
        outward: [f32; 3],
        /// In m.
        backstop: f32,
        reach: f32,
        /// How much of its neighbours' give is lost on the way to it, in m.
        fade: f32,
        vertex: u32,
        node: u32,
        /// Its own number fills the spare places.
        neighbours: [u32; 8],
    }
}

shared_struct! {
    struct ConstrainedCloth {
        first_constraint: u32,
        constraints: u32,
        first_target: u32,
        first_bind: u32,
        /// Its row.
        piece: u32,
        /// Of its skin.
        first_vertex: u32,
        padding: [u32; 2],
    }
}

pub(crate) fn wgsl() -> String {
    SkinConstraint::wgsl() + &ConstrainedCloth::wgsl()
}

/// Of the struct that only the shaders touch.
const TARGET_BYTES: u64 = 64;
/// Around a node that contact holds past its limit, constraints are gentle for this many times as far.
const SPREAD: f32 = 10.0;

pub(crate) struct SkinConstraints {
    rows: Cache,
    aim: Stage,
    hold: Stage,
    pub skin_targets: wgpu::Buffer,
    /// A row of workgroups for each cloth.
    groups: [u32; 2],
}

fn constraints(fabric: &FabricSolver, cloth: ClothId, worn: &Worn) -> Vec<SkinConstraint> {
    let constraint = |(own, limit): (u32, &Limit)| {
        Some(SkinConstraint {
            vertex: limit.vertex,
            node: fabric.node_of(cloth, limit.vertex)?,
            outward: limit.outward.into(),
            backstop: limit.backstop.min(ENDLESS),
            reach: limit.reach.min(ENDLESS),
            fade: limit.spacing / SPREAD,
            neighbours: std::array::from_fn(|at| limit.neighbours.get(at).copied().unwrap_or(own)),
        })
    };
    (0..).zip(&worn.limits).filter_map(constraint).collect()
}

impl SkinConstraints {
    /// For the garments of these skins, if any has limits, once the fabric is packed. It takes over what the last layout prepared.
    pub fn new(
        gpu: &Gpu,
        surface: &Surface,
        fabric: &FabricSolver,
        contact: Option<&Contact>,
        (skins, garments): (&GarmentSkins, &[(ClothId, &Worn)]),
        last: Option<Self>,
    ) -> Option<Self> {
        let all = garments.iter().copied().zip(skins.garments.rows());
        let limited =
            all.filter(|((_, worn), skin)| !worn.limits.is_empty() && skin.is_asleep == 0);
        let (cloths, own_skins): (Vec<_>, Vec<&SkinnedGarment>) = limited.unzip();
        let most = cloths.iter().map(|(_, worn)| worn.limits.len() as u32).max()?;
        let mut rows = last.map_or_else(|| Cache::new(gpu, "skin constraints"), |last| last.rows);
        rows.keep_only(&Vec::from_iter(cloths.iter().map(|(_, worn)| worn.id)));
        for &(cloth, worn) in &cloths {
            if !rows.has(worn.id) {
                rows.insert(worn.id, in_rows_of_four(&constraints(fabric, cloth, worn)));
            }
        }
        rows.upload(gpu);
        let (mut table, mut first_target) = (Vec::new(), 0);
        for (&(cloth, worn), skin) in cloths.iter().zip(own_skins) {
            let constraints = worn.limits.len() as u32;
            table.push(ConstrainedCloth {
                first_constraint: rows.first_of::<SkinConstraint>(worn.id),
                constraints,
                first_target,
                first_bind: skin.first_bind,
                first_vertex: skin.first_vertex,
                piece: fabric.piece(cloth).row,
                ..ConstrainedCloth::default()
            });
            first_target += constraints;
        }
        let skin_targets = gpu.storage("skin targets", u64::from(first_target) * TARGET_BYTES);
        let own = [
            ("skin_constraints", &rows.buffer),
            ("constrained_cloths", &gpu.storage_with("constrained cloths", &table)),
            ("skin_targets", &skin_targets),
        ];
        let points = contact.map_or(Vec::new(), |contact| contact.shared_buffers().into());
        let buffers = [&own[..], &skins.buffers(), &fabric.buffers(), &points].concat();
        let hold = if contact.is_some() { "skin_constrain_in_contact" } else { "skin_constrain" };
        let [aim, hold] = ["skin_aim_targets", hold].map(|name| {
            surface.stage(gpu, wgsl!(characters::skin_constraints::constrain), name, &buffers)
        });
        let groups = [most.div_ceil(LANES), cloths.len() as u32];
        Some(Self { rows, aim, hold, skin_targets, groups })
    }

    pub fn aim(&self, recorder: &mut Recorder) {
        recorder.groups(&self.aim, self.groups);
    }

    pub fn hold(&self, recorder: &mut Recorder) {
        recorder.groups(&self.hold, self.groups);
    }

    pub fn bytes(&self) -> u64 {
        self.rows.bytes() + self.skin_targets.size()
    }
}
