//! A body as it is drawn. A character has none until something asks for it.

use super::{Palette, SkinInstance, body_rows, bytes, named, stage};
use crate::Result;
use crate::characters::{Actor, Rig};
use crate::gpu::{Gpu, Recorder, Stage};
use crate::mesh::Topology;
use crate::surface::{ClothBuffers, NormalFans};

pub(crate) struct RenderMesh {
    palette: Palette,
    stages: [Stage; 2],
    buffers: ClothBuffers,
    /// That of the character, when it was last skinned.
    revision: Option<u64>,
}

impl RenderMesh {
    pub fn new(gpu: &Gpu, rig: &Rig, topology: &Topology) -> Result<Self> {
        let mesh = &rig.character.mesh;
        let count = mesh.positions.len() as u32;
        gpu.require_capacity("a skin", bytes(count as usize, &rig.offsets))?;
        gpu.require_capacity("a body's triangles", size_of_val(&mesh.triangles[..]) as u64)?;
        let skin = gpu.storage_with("skin", &body_rows(rig, &mut (0..count)));
        let instance = SkinInstance { vertices: count, ..SkinInstance::default() };
        let instances = gpu.storage_with("skin instance", &[instance]);
        let [positions, normals] = ["body positions", "body normals"]
            .map(|label| gpu.storage(label, 16 * u64::from(count)));
        let indices = gpu.storage_with("body triangles", &mesh.triangles);
        let fans = NormalFans::welded(topology);
        let ranges = gpu.storage_with("body fan ranges", &fans.ranges);
        let fans = gpu.storage_with("body fans", &fans.entries);
        let palette =
            Palette::new(gpu, (rig.character.skin.binds.len() + rig.offsets.targets) as u32);
        let own = [
            ("instances", &instances),
            ("positions", &positions),
            ("normals", &normals),
            ("triangles", &indices),
            ("fan_ranges", &ranges),
            ("fans", &fans),
            palette.buffer(),
        ];
        let all = [&own[..], &named(&skin)].concat();
        let stages = ["skin_positions", "skin_normals"].map(|name| stage(gpu, name, &all));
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
            encoder.submit();
        }
        self.buffers.clone()
    }
}
