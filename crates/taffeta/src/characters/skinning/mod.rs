//! Skinning on the GPU. The host sends only the matrices of the binds.

pub(crate) mod garments;
mod render_mesh;
#[cfg(test)]
pub(crate) mod twin;

pub(crate) use garments::GarmentSkins;
pub(crate) use render_mesh::RenderMesh;

use crate::characters::{Actor, Bind, Rows, Tied, Weights, palette, rows};
use crate::colliders::ColliderTrack;
use crate::gpu::{
    Cache, Gpu, LANES, Named, Recorder, Shared, Stage, in_rows_of_four, shared_struct, wgsl,
};
use crate::parallel::{CHARACTER_BATCH, map_in_parallel};
use glam::DAffine3;

shared_struct! {
    pub(crate) struct SkinVertex {
        /// Places among its skin's.
        binds: [u32; 4],
        /// The largest first.
        shares: [f32; 4],
        position: [f32; 3],
        padding: u32,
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

impl SkinVertex {
    pub fn new(tied: &Tied) -> Self {
        let weights = Weights::strongest(tied.weights.each());
        Self {
            binds: weights.binds,
            shares: weights.shares,
            position: tied.position.as_vec3().into(),
            padding: 0,
        }
    }
}

/// The matrices of some skins' binds, end to end.
pub(crate) struct Palette(wgpu::Buffer);

impl Palette {
    pub fn new(gpu: &Gpu, binds: u32) -> Self {
        Self(gpu.storage("skin palette", u64::from(binds) * size_of::<[Rows; 2]>() as u64))
    }

    pub fn buffer(&self) -> Named<'_> {
        ("palette", &self.0)
    }

    /// Each skin comes with its joints at the start of a tick and at its end.
    pub fn send<'a>(
        &self,
        gpu: &Gpu,
        skins: impl Iterator<Item = (&'a [Bind], [Vec<DAffine3>; 2])>,
    ) {
        let both = |(binds, joints): (&[Bind], [Vec<DAffine3>; 2])| {
            let [start, end] = joints.map(|joints| palette(binds, &joints));
            start
                .into_iter()
                .zip(end)
                .map(|(start, end)| [start, end].map(rows))
                .collect::<Vec<_>>()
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
                let rows = body.vertex_of.iter().map(|&at| SkinVertex::new(&rig.tied(at)));
                self.skins.insert(track.skin_id, in_rows_of_four(&Vec::from_iter(rows)));
            }
        }
        self.skins.upload(gpu);
        let (mut instances, mut first_bind, mut first_shape) = (Vec::new(), 0, 0);
        for track in colliders {
            let vertices = track.surface().map_or(0, |(nodes, _)| nodes.len() as u32);
            if let Some(Actor { rig, .. }) = &track.actor {
                let first_vertex = self.skins.first_of::<SkinVertex>(track.skin_id);
                instances.push(SkinInstance { first_vertex, vertices, first_bind, first_shape });
                first_bind += rig.character.skin.binds.len() as u32;
            }
            first_shape += vertices;
        }
        self.palette = Palette::new(gpu, first_bind);
        self.stage = instances.iter().map(|instance| instance.vertices).max().map(|most| {
            let rows = gpu.storage_with("skin instances", &instances);
            let buffers = [
                ("vertices", &self.skins.buffer),
                ("instances", &rows),
                ("shapes", target),
                self.palette.buffer(),
            ];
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
