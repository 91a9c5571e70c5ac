//! The stages of all cloths that can tear.

use crate::ClothId;
use crate::contact::Contact;
use crate::fabric::buffers::Buffers;
use crate::fabric::layout::TornPatch;
use crate::fabric::member::Member;
use crate::gpu::{Gpu, Named, Recorder, Stage, wgsl};
use crate::surface::Surface;

pub(super) struct Tearing {
    patches: u32,
    /// Each cloth's first row in `tears`.
    first_rows: Vec<u32>,
    restart: Stage,
    find: Stage,
    split: Stage,
    relist: Stage,
    faces: Option<Stage>,
    shade: Stage,
}

impl Tearing {
    /// Once their pieces are placed. `shared` has the fabric's buffers.
    pub fn new<'a>(
        gpu: &Gpu,
        surface: &Surface,
        contact: Option<&Contact>,
        (buffers, shared): (&Buffers, &[Named]),
        members: impl Iterator<Item = (&'a ClothId, &'a Member)>,
    ) -> Option<Self> {
        let (mut all, mut first_rows) = (Vec::new(), Vec::new());
        for (&cloth, Member { piece, description, patches, torn_patches, .. }) in members {
            let [first_face, faces, first_prepared_face] =
                contact.map_or([0; 3], |it| it.faces_of(cloth));
            let first_row = buffers.tears.first(cloth);
            first_rows.extend(torn_patches.first().map(|_| first_row));
            all.extend(buffers.place_patches(cloth, patches).zip(torn_patches).map(
                |(patch, &own)| TornPatch {
                    first_halo: [patch.first_kick_halo, patch.first_stretch_halo],
                    halo: [patch.kick_nodes, patch.stretch_nodes].map(|nodes| nodes - patch.core),
                    number: patch.number,
                    patches: piece.patches,
                    first_core: patch.first_core,
                    core: patch.core,
                    first_cell: patch.first_cell,
                    cells: patch.cells,
                    first_slot: patch.first_slot,
                    slots: patch.slots,
                    first_row,
                    row: piece.row,
                    body: piece.body,
                    first_node: piece.first_node,
                    first_source: piece.first_source,
                    first_folds: piece.first_folds,
                    first_plane_row: piece.first_plane_row,
                    quantum: piece.quantum,
                    nodes: piece.nodes,
                    first_vertex: surface.shown.first(cloth),
                    first_triangle: surface.triangles.first(cloth),
                    vertices: description.mesh.positions.len() as u32,
                    triangles: description.mesh.triangles.len() as u32,
                    copies: description.room_for_copies() as u32,
                    first_face,
                    faces,
                    first_prepared_face,
                    ..own
                },
            ));
        }
        all.first()?;
        let patches = all.len() as u32;
        let own = [
            ("torn_patches", &gpu.storage_with("torn patches", &all)),
            ("torn_triangles", &surface.triangles.buffer),
            ("torn_sources", &buffers.sources.buffer),
            ("torn_halos", &buffers.halos.buffer),
            ("torn_cells", &buffers.cells.buffer),
            ("torn_slots", &buffers.slots.buffer),
            ("torn_folds", &buffers.folds.buffer),
        ];
        let own =
            [&own[..], shared, &contact.map_or(Vec::new(), Contact::buffers_for_tears)].concat();
        let stage = |shader, name| surface.stage(gpu, shader, name, &own);
        let split = |name| stage(wgsl!(fabric::tearing::split), name);
        let tearing = Self {
            patches,
            first_rows,
            restart: split("tear_restart"),
            find: split("tear_find"),
            split: split("tear_split"),
            relist: stage(wgsl!(fabric::tearing::relist), "tear_relist"),
            faces: contact.map(|_| stage(wgsl!(fabric::tearing::faces), "tear_faces")),
            shade: stage(wgsl!(fabric::tearing::shade), "tear_shade"),
        };
        tearing.derive_again(gpu, buffers);
        Some(tearing)
    }

    /// Has the next tick take all that follows from the tears as unknown.
    pub fn derive_again(&self, gpu: &Gpu, buffers: &Buffers) {
        self.first_rows
            .iter()
            .for_each(|&row| gpu.write(&buffers.tears.buffer, 4 * row as usize, &[1_u32]));
    }

    /// Before the fabric begins its tick.
    pub fn restart(&self, recorder: &mut Recorder) {
        recorder.groups(&self.restart, [self.patches, 1]);
    }

    pub fn tear(&self, recorder: &mut Recorder) {
        let stages = [&self.find, &self.split, &self.relist].into_iter().chain(&self.faces);
        stages.for_each(|stage| recorder.groups(stage, [self.patches, 1]));
    }

    pub fn finish(&self, recorder: &mut Recorder) {
        recorder.groups(&self.shade, [self.patches, 1]);
    }
}
