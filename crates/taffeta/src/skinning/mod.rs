//! Skinning on the GPU. The host sends only the matrices of the binds.

#[cfg(test)]
pub(crate) mod twin;

use crate::Result;
use crate::characters::{Actor, Bind, Rig, Rows, Tied, Weights, palette, rows};
use crate::colliders::ColliderTrack;
use crate::contact::Contact;
use crate::gpu::{Gpu, Recorder, Shared, Stage, shared_struct};
use crate::mesh::Topology;
use crate::surface::{ClothBuffers, NormalFans};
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

    /// What a stage that reads it starts with.
    pub fn wgsl() -> String {
        SkinVertex::wgsl() + include_str!("skinning.wgsl")
    }

    pub fn binding(&self) -> (u32, &wgpu::Buffer) {
        (27, &self.0)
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

fn stage(gpu: &Gpu, name: &'static str, buffers: &[(u32, &wgpu::Buffer)]) -> Stage {
    gpu.kernel(name, || Palette::wgsl() + include_str!("body.wgsl")).bind(gpu, buffers)
}

/// Skins every character's body into contact's shapes, with one dispatch a tick.
pub(crate) struct Skinning {
    palette: Palette,
    stage: Stage,
    vertices: u32,
}

impl Skinning {
    /// `None` without a character.
    pub fn new(gpu: &Gpu, contact: &Contact, colliders: &[&ColliderTrack]) -> Option<Self> {
        let (mut vertices, mut binds, mut shapes) = (Vec::new(), 0, 0);
        for track in colliders {
            if let Some(Actor { rig, shell, .. }) = &track.actor {
                let row = |(place, &vertex)| SkinVertex::new(&rig.tied(vertex), binds, place);
                vertices.extend((shapes..).zip(&shell.vertex_of).map(row));
                binds += rig.character.skin.binds.len() as u32;
            }
            shapes += track.surface().map_or(0, |(nodes, _)| nodes.len() as u32);
        }
        (!vertices.is_empty()).then(|| {
            let (palette, rows) = (Palette::new(gpu, binds), gpu.storage_with("skin", &vertices));
            let buffers = [(0, &rows), (1, contact.shapes()), palette.binding()];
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

/// A body as it is drawn. A character has none until something asks for it.
pub(crate) struct Likeness {
    palette: Palette,
    stages: [Stage; 2],
    buffers: ClothBuffers,
    /// That of the character, when it was last skinned.
    revision: Option<u64>,
}

impl Likeness {
    pub fn new(gpu: &Gpu, rig: &Rig, topology: &Topology) -> Result<Self> {
        let mesh = &rig.character.mesh;
        let count = mesh.positions.len() as u32;
        gpu.require_room("a skin", u64::from(count) * size_of::<SkinVertex>() as u64)?;
        gpu.require_room("a body's triangles", size_of_val(&mesh.triangles[..]) as u64)?;
        let vertices: Vec<_> = (0..count).map(|at| SkinVertex::new(&rig.tied(at), 0, at)).collect();
        let vertices = gpu.storage_with("skin", &vertices);
        let [positions, normals] = ["body positions", "body normals"]
            .map(|label| gpu.storage(label, 16 * u64::from(count)));
        let indices = gpu.storage_with("body triangles", &mesh.triangles);
        let fans = NormalFans::welded(topology);
        let ranges = gpu.storage_with("body fan ranges", &fans.ranges);
        let fans = gpu.storage_with("body fans", &fans.entries);
        let palette = Palette::new(gpu, rig.character.skin.binds.len() as u32);
        let placing = [(0, &vertices), (2, &positions), palette.binding()];
        let shading = [
            (0, &vertices),
            (2, &positions),
            (3, &normals),
            (4, &indices),
            (5, &ranges),
            (6, &fans),
        ];
        let stages = [stage(gpu, "skin_positions", &placing), stage(gpu, "skin_normals", &shading)];
        let buffers = ClothBuffers {
            positions,
            normals,
            first_vertex: 0,
            vertex_count: count,
            indices,
            first_index: 0,
            index_count: 3 * mesh.triangles.len() as u32,
        };
        Ok(Self { palette, stages, buffers, revision: None })
    }

    /// The buffers, with the character in them as it is shown.
    pub fn of(&mut self, gpu: &Gpu, actor: &Actor, revision: u64) -> ClothBuffers {
        if self.revision.replace(revision) != Some(revision) {
            let joints = [(); 2].map(|()| actor.shown.clone());
            self.palette.send(gpu, [(&actor.rig.character.skin.binds[..], joints)].into_iter());
            let mut encoder = gpu.encoder();
            let mut recorder = Recorder::new(encoder.begin_compute_pass(&Default::default()));
            self.stages.iter().for_each(|stage| recorder.each(stage, self.buffers.vertex_count));
            drop(recorder);
            gpu.queue.submit([encoder.finish()]);
        }
        self.buffers.clone()
    }
}
