//! Skinning on the GPU. The host sends only the matrices of the binds.

pub(crate) mod garments;
mod render_mesh;
#[cfg(test)]
pub(crate) mod twin;

pub(crate) use garments::GarmentSkins;
pub(crate) use render_mesh::RenderMesh;

use crate::characters::{Actor, Bind, MorphOffsets, Posture, Rig, Tied, Weights, palette};
use crate::colliders::ColliderTrack;
use crate::gpu::{
    Cache, Gpu, LANES, Named, Recorder, Shared, Stage, in_rows_of_four, shared_struct, wgsl,
};
use crate::matrix::{Rows, rows};
use crate::parallel::{CHARACTER_BATCH, map_in_parallel};
use glam::Vec3;

shared_struct! {
    pub(crate) struct SkinVertex {
        /// Places among its skin's. The high halves are the four more.
        binds: [u32; 4],
        /// The largest first.
        shares: [f32; 4],
        more_shares: [f32; 4],
        position: [f32; 3],
        /// How many rows after its own first its morph offsets start, or 0 without any.
        offsets_after: u32,
    }
}

shared_struct! {
    /// One character's body.
    struct SkinInstance {
        first_vertex: u32,
        vertices: u32,
        first_bind: u32,
        first_shape: u32,
    }
}

const VERTEX_ROWS: usize = size_of::<SkinVertex>() / 16;

/// Of a skin with this many vertices.
pub(crate) fn bytes(vertices: usize, offsets: &MorphOffsets) -> u64 {
    16 * (VERTEX_ROWS * vertices + offsets.count().next_multiple_of(VERTEX_ROWS)) as u64
}

/// A skin with this many binds, as the shaders read it: its vertices, and then their morph offsets. Each of
/// those ends with twice its place in the palette, plus one for the last of a vertex.
fn skin_rows(binds: usize, vertices: &[(Tied, &[(u32, Vec3)])]) -> Vec<[u32; 4]> {
    let (mut skinned, mut rows) = (Vec::new(), Vec::new());
    for (number, (tied, offsets)) in vertices.iter().enumerate() {
        let weights = Weights::strongest(tied.weights.each());
        let ahead = VERTEX_ROWS * (vertices.len() - number) + rows.len();
        skinned.push(SkinVertex {
            binds: weights.packed_binds(),
            shares: weights.shares,
            more_shares: weights.more_shares,
            position: tied.position.as_vec3().into(),
            offsets_after: if offsets.is_empty() { 0 } else { ahead as u32 },
        });
        for (at, (target, offset)) in offsets.iter().enumerate() {
            let [x, y, z] = offset.to_array().map(f32::to_bits);
            rows.push([x, y, z, 2 * (binds as u32 + target) + u32::from(at + 1 == offsets.len())]);
        }
    }
    rows.resize(rows.len().next_multiple_of(VERTEX_ROWS), [0; 4]);
    [in_rows_of_four(&skinned), rows].concat()
}

/// Those of some vertices of a body.
fn body_rows(rig: &Rig, vertices: &mut dyn Iterator<Item = u32>) -> Vec<[u32; 4]> {
    let own = Vec::from_iter(vertices.map(|at| (rig.tied(at), rig.offsets.of(at))));
    skin_rows(rig.character.skin.binds.len(), &own)
}

/// Both names of a buffer of skins.
fn named(skins: &wgpu::Buffer) -> [Named<'_>; 2] {
    [("vertices", skins), ("morph_offsets", skins)]
}

/// For some skins, end to end: the matrix of each bind, and then one for each morph target, whose first
/// entry is its weight.
pub(crate) struct Palette(wgpu::Buffer);

impl Palette {
    pub fn new(gpu: &Gpu, binds: u32) -> Self {
        Self(gpu.storage("skin palette", u64::from(binds) * size_of::<[Rows; 2]>() as u64))
    }

    pub fn buffer(&self) -> Named<'_> {
        ("palette", &self.0)
    }

    /// Each skin comes with its posture at the start of a tick and at its end.
    pub fn send<'a>(&self, gpu: &Gpu, skins: impl Iterator<Item = (&'a [Bind], [Posture; 2])>) {
        let both = |(binds, postures): (&[Bind], [Posture; 2])| {
            let [start, end] = postures.map(|posture| {
                let weights =
                    posture.morphs.iter().map(|&it| [[it, 0.0, 0.0, 0.0], [0.0; 4], [0.0; 4]]);
                Vec::from_iter(palette(binds, &posture).into_iter().map(rows).chain(weights))
            });
            Vec::from_iter(start.into_iter().zip(end).map(<[Rows; 2]>::from))
        };
        gpu.write(&self.0, 0, &map_in_parallel(skins, CHARACTER_BATCH, both).concat());
    }

    pub fn bytes(&self) -> u64 {
        self.0.size()
    }
}

pub(crate) fn wgsl() -> String {
    SkinVertex::wgsl() + &SkinInstance::wgsl()
}

fn stage(gpu: &Gpu, name: &'static str, buffers: &[Named]) -> Stage {
    gpu.kernel(wgsl!(characters::skinning::body), name).bind(gpu, buffers)
}

/// Skins every character's body into contact's shapes, with one dispatch a tick.
pub(crate) struct Skinning {
    /// Characters with the same skin share its vertices.
    skins: Cache,
    palette: Palette,
    /// With its workgroups.
    stage: Option<(Stage, [u32; 2])>,
}

impl Skinning {
    pub fn new(gpu: &Gpu) -> Self {
        Self { skins: Cache::new(gpu, "skins"), palette: Palette::new(gpu, 0), stage: None }
    }

    /// For the characters among these colliders, whose shapes follow each other in `target`.
    pub fn update(&mut self, gpu: &Gpu, target: &wgpu::Buffer, colliders: &[&ColliderTrack]) {
        self.skins.keep_only(&Vec::from_iter(colliders.iter().map(|track| track.skin_id)));
        for track in colliders {
            if let (Some(Actor { rig, .. }), Some(body)) = (&track.actor, &track.topology)
                && !self.skins.has(track.skin_id)
            {
                self.skins
                    .insert(track.skin_id, body_rows(rig, &mut body.vertex_of.iter().copied()));
            }
        }
        self.skins.upload(gpu);
        let (mut instances, mut first_bind, mut first_shape) = (Vec::new(), 0, 0);
        for track in colliders {
            let vertices = track.surface().map_or(0, |(nodes, _)| nodes.len() as u32);
            if let Some(Actor { rig, .. }) = &track.actor {
                let first_vertex = self.skins.first_of::<SkinVertex>(track.skin_id);
                instances.push(SkinInstance { first_vertex, vertices, first_bind, first_shape });
                first_bind += (rig.character.skin.binds.len() + rig.offsets.targets) as u32;
            }
            first_shape += vertices;
        }
        self.palette = Palette::new(gpu, first_bind);
        self.stage = instances.iter().map(|instance| instance.vertices).max().map(|most| {
            let rows = gpu.storage_with("skin instances", &instances);
            let own = [("instances", &rows), ("shapes", target), self.palette.buffer()];
            let buffers = [&own[..], &named(&self.skins.buffer)].concat();
            (stage(gpu, "skin_shapes", &buffers), [most.div_ceil(LANES), instances.len() as u32])
        });
    }

    pub fn send(&self, gpu: &Gpu, colliders: &[&ColliderTrack]) {
        let skins = colliders.iter().filter_map(|track| {
            Some((&track.actor.as_ref()?.rig.character.skin.binds[..], track.swept_joints()))
        });
        self.palette.send(gpu, skins);
    }

    pub fn record(&self, recorder: &mut Recorder) {
        self.stage.iter().for_each(|(stage, groups)| recorder.groups(stage, *groups));
    }

    pub fn bytes(&self) -> u64 {
        self.skins.bytes() + self.stage.as_ref().map_or(0, |_| self.palette.bytes())
    }
}
