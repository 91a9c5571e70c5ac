//! The maximum distances and backstops of all worn cloth: one dispatch a tick, and one a step.
//!
//! A leash acts before contact does, so contact has the last word. Around a node that contact
//! holds past its limit, the leashes pull only gently, or the cloth would be torn between the two.

use super::{FabricSolver, layout};
use crate::ClothId;
use crate::characters::{Bind, Worn};
use crate::contact::Contact;
use crate::gpu::{Gpu, Recorder, Shared, Stage, shared_struct};
use crate::skinning::{Palette, SkinVertex};
use crate::surface::{Binding, Surface};
use glam::DAffine3;

shared_struct! {
    struct Leash {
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
        ends_odd: u32,
        /// The length of a step, in s.
        seconds: f32,
        /// Rows of leashes. Its own fills the spare places.
        neighbours: [u32; 8],
        /// How much of their give is lost on the way to it, in m.
        fade: f32,
        spare: u32,
        spares: [u32; 2],
    }
}

/// Where a leash is tied as a tick goes on. Only the shaders touch it.
const STAKE: &str = "struct Stake { position: vec3i, velocity: vec3f, outward: vec3f, side: u32, gives: array<f32, 2> }\n";
const STAKE_BYTES: u64 = 64;
/// Around a node that contact holds past its limit, leashes are gentle for this many times as far.
const SPREAD: f32 = 10.0;
/// In m, for no limit: shaders need not handle infinity.
const ENDLESS: f32 = 1e30;

pub(crate) struct Leashes {
    palette: Palette,
    aim: Stage,
    hold: Stage,
    pub stakes: wgpu::Buffer,
    count: u32,
}

impl Leashes {
    /// For cloths that have limits, once the fabric is packed.
    pub fn new<'a>(
        gpu: &Gpu,
        surface: &Surface,
        fabric: &FabricSolver,
        contact: &Contact,
        cloths: impl Iterator<Item = (ClothId, &'a Worn)>,
        tick_seconds: f32,
    ) -> Option<Self> {
        let seconds = tick_seconds / contact.steps() as f32;
        let (mut rows, mut first_bind) = (Vec::new(), 0);
        for (cloth, worn) in cloths {
            let piece = fabric.piece(cloth);
            let first_row = rows.len() as u32;
            rows.extend((0..).zip(&worn.limits).filter_map(|(own, limit)| {
                let node = piece.first_node + fabric.node_of(cloth, limit.vertex)?;
                let tied = &worn.vertices[limit.vertex as usize];
                let SkinVertex { binds, shares, position, .. } =
                    SkinVertex::new(tied, first_bind, 0);
                Some(Leash {
                    binds,
                    shares,
                    position,
                    node,
                    outward: limit.outward.into(),
                    backstop: limit.backstop.min(ENDLESS),
                    reach: limit.reach.min(ENDLESS),
                    quantum: piece.quantum,
                    ends_odd: piece.ends_odd,
                    seconds,
                    neighbours: std::array::from_fn(|at| {
                        first_row + limit.neighbours.get(at).unwrap_or(&own)
                    }),
                    fade: limit.spacing / SPREAD,
                    ..Leash::default()
                })
            }));
            first_bind += worn.binds.len() as u32;
        }
        (!rows.is_empty()).then(|| {
            let (palette, count) = (Palette::new(gpu, first_bind), rows.len() as u32);
            let rows = gpu.storage_with("leashes", &rows);
            let stakes = gpu.storage("leash stakes", u64::from(count) * STAKE_BYTES);
            let source = || {
                Contact::prelude()
                    + &layout::wgsl()
                    + &Palette::wgsl()
                    + &Leash::wgsl()
                    + STAKE
                    + include_str!("leash.wgsl")
            };
            let [even, odd] = fabric.node_buffers();
            let aiming = [(11, &rows), (12, &stakes), palette.binding()];
            let [_, points] = contact.shares().enter;
            let holding = [(9, even), (10, odd), (11, &rows), (12, &stakes), points];
            let aim = surface.stage(gpu, "leash_aim", source, &[Binding::Tick], &aiming);
            let hold = surface.stage(gpu, "leash_hold", source, &[], &holding);
            Self { palette, aim, hold, stakes, count }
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
        self.palette.bytes() + u64::from(self.count) * (size_of::<Leash>() as u64 + STAKE_BYTES)
    }
}
