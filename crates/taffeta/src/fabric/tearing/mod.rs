//! Tearing: a node whose threads are stretched past their limit splits in two.
//!
//! The cloth's published triangles say how it is torn. A split gives a new vertex, a *copy*, to the corners on one
//! side of the node, and all else is derived from that. So a restart needs nothing but the surface, and a reset only
//! has to write the triangles again. Pairs of triangles are never parted, so a tear in a grid follows its threads.
//!
//! Each patch has spare nodes in its core, and spare places in its halos. Before each slice of a tick:
//!
//! | Stage | Job |
//! | --- | --- |
//! | `tear_find` | Each patch chooses its most overstretched node, and the sides of that |
//! | `tear_split` | Makes the copies, and shares the mass out by area |
//! | `tear_relist` | Gives the patches' halos, cells and slots the new nodes |
//! | `tear_faces` | Likewise for the points and faces of contact |
//!
//! Such a cloth has no tethers and no coarse level, which would both reach across a tear. Triangles at a split node
//! lose their bending, and as much of their stretch as its smaller mass could not carry.

mod table;

pub(super) use table::{Lister, Spares, reduced};

use super::buffers::Buffers;
use super::member::Member;
use crate::ClothId;
use crate::contact::Contact;
use crate::error::{self, Result};
use crate::gpu::{Gpu, Named, Recorder, Shared, Stage, shared_struct, wgsl};
use crate::surface::Surface;

/// The least and the most strain that a cloth may tear at.
const STRAINS: [f32; 2] = [0.01, 10.0];
/// A halo with fewer spare places is full: each patch around it may add one at once.
const HALO_MARGIN: u32 = 16;

shared_struct! {
    /// A patch of a cloth that can tear, with what the stages need of that cloth.
    pub(super) struct TornPatch {
        /// Of its kick and of its runs: where each halo starts, its nodes before any tear, and its room.
        first_halo: [u32; 2],
        whole_halo: [u32; 2],
        halo: [u32; 2],
        number: u32,
        patches: u32,
        first_core: u32,
        whole_core: u32,
        core: u32,
        first_cell: u32,
        cells: u32,
        first_slot: u32,
        slots: u32,
        /// The cloth's first row in `tears`. The next four count from that.
        first_row: u32,
        first_link: u32,
        first_corner: u32,
        first_element: u32,
        first_pair: u32,
        /// As in its piece.
        row: u32,
        body: u32,
        first_node: u32,
        first_source: u32,
        first_folds: u32,
        first_plane_row: u32,
        quantum: f32,
        nodes: u32,
        /// On the surface.
        first_vertex: u32,
        first_triangle: u32,
        /// The user's, and the room for copies.
        vertices: u32,
        triangles: u32,
        copies: u32,
        /// In contact, with the row of the first among the prepared.
        first_face: u32,
        faces: u32,
        first_prepared_face: u32,
    }
}

pub(crate) fn wgsl() -> String {
    TornPatch::wgsl() + &format!("const HALO_MARGIN = {HALO_MARGIN}u;\n")
}

impl super::Cloth {
    pub(crate) fn can_tear(&self) -> bool {
        self.tear_strain.is_some() || self.regions.iter().any(|it| it.tear_strain.is_some())
    }

    /// The vertices that tears may add to it.
    pub(crate) fn room_for_copies(&self) -> usize {
        if self.can_tear() { self.mesh.positions.len() / 2 + 32 } else { 0 }
    }

    pub(super) fn check_tearing(&self) -> Result<()> {
        let strains = self.regions.iter().flat_map(|it| it.tear_strain).chain(self.tear_strain);
        strains
            .into_iter()
            .try_for_each(|it| error::within("tear_strain", it, STRAINS[0]..=STRAINS[1]))?;
        let expected = "false, for cloth that can tear";
        error::require(!(self.can_tear() && self.trapped_gas), "trapped_gas", true, expected)
    }
}

/// The stages of all cloths that can tear.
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
