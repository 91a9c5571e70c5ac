//! Skinning on the GPU. The host sends only the matrices of the binds.

mod render_mesh;
#[cfg(test)]
pub(crate) mod twin;

pub(crate) use render_mesh::RenderMesh;

use crate::characters::{Actor, Bind, Rows, Tied, Weights, palette, rows};
use crate::colliders::ColliderTrack;
use crate::gpu::{Gpu, Named, Recorder, Shared, Stage, shared_struct, wgsl};
use glam::DAffine3;

shared_struct! {
    pub(crate) struct SkinVertex {
        /// Places in the palette.
        binds: [u32; 4],
        /// The largest first.
        shares: [f32; 4],
        position: [f32; 3],
        /// Where its result goes.
        place: u32,
    }
}

impl SkinVertex {
    /// Of a skin whose binds start at `first_bind` in the palette.
    pub fn new(tied: &Tied, first_bind: u32, place: u32) -> Self {
        let weights = Weights::strongest(tied.weights.each());
        Self {
            binds: weights.binds.map(|bind| first_bind + bind),
            shares: weights.shares,
            position: tied.position.as_vec3().into(),
            place,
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
            start.into_iter().zip(end).map(|(start, end)| [start, end].map(rows))
        };
        gpu.write(&self.0, 0, &skins.flat_map(both).collect::<Vec<_>>());
    }

    pub fn bytes(&self) -> u64 {
        self.0.size()
    }
}

pub(crate) fn wgsl() -> String {
    SkinVertex::wgsl()
}

fn stage(gpu: &Gpu, name: &'static str, buffers: &[Named]) -> Stage {
    gpu.kernel(wgsl!(characters::skinning::body), name).bind(gpu, buffers)
}

/// Skins every character's body into contact's shapes, with one dispatch a tick.
pub(crate) struct Skinning {
    palette: Palette,
    stage: Stage,
    vertices: u32,
}

impl Skinning {
    /// `None` without a character.
    pub fn new(gpu: &Gpu, target: &wgpu::Buffer, colliders: &[&ColliderTrack]) -> Option<Self> {
        let (mut vertices, mut binds, mut shapes) = (Vec::new(), 0, 0);
        for track in colliders {
            if let (Some(Actor { rig, .. }), Some(body)) = (&track.actor, &track.topology) {
                let row = |(place, &vertex)| SkinVertex::new(&rig.tied(vertex), binds, place);
                vertices.extend((shapes..).zip(&body.vertex_of).map(row));
                binds += rig.character.skin.binds.len() as u32;
            }
            shapes += track.surface().map_or(0, |(nodes, _)| nodes.len() as u32);
        }
        (!vertices.is_empty()).then(|| {
            let (palette, rows) = (Palette::new(gpu, binds), gpu.storage_with("skin", &vertices));
            let buffers = [("vertices", &rows), ("shapes", target), palette.buffer()];
            let stage = stage(gpu, "skin_shapes", &buffers);
            Self { palette, stage, vertices: vertices.len() as u32 }
        })
    }

    pub fn send(&self, gpu: &Gpu, colliders: &[&ColliderTrack]) {
        let skins = colliders.iter().filter_map(|track| {
            Some((&track.actor.as_ref()?.rig.character.skin.binds[..], track.swept_joints()))
        });
        self.palette.send(gpu, skins);
    }

    pub fn record(&self, recorder: &mut Recorder) {
        recorder.each(&self.stage, self.vertices);
    }

    pub fn bytes(&self) -> u64 {
        self.palette.bytes() + u64::from(self.vertices) * size_of::<SkinVertex>() as u64
    }
}
