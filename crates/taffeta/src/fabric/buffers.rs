//! The buffers that all of a world's fabric shares.

use super::layout::{
    Cell, Child, CoarseNode, FORCE_ROWS, FRAME_ROWS, Folds, Node, Patch, Piece, Rod, Slot, Source,
    Tether, Weaves,
};
use super::upload::Tables;
use crate::gpu::{AnyPool, Gpu, Named, Pool};
use crate::mesh::NONE;
use crate::slicing::Slice;
use crate::{ClothId, Mesh, Result};

/// What `transfers` has after the runs of all cloths, in this order. Each cloth's frame comes last.
#[derive(Clone, Copy, Default)]
pub(crate) struct Room {
    pub plane_rows: u32,
    /// A row for each node: how attachments hold it.
    pub has_holds: bool,
    pub has_forces: bool,
}

impl Room {
    /// Refuses this many nodes, if they cannot fit with this many rows of collision planes.
    pub fn require(gpu: &Gpu, nodes: u64, plane_rows: u64, has_forces: bool) -> Result<()> {
        // The coarse level has under three rows a node.
        let rows = plane_rows + nodes * u64::from(4 + u32::from(has_forces) * FORCE_ROWS);
        gpu.require_capacity("the collision planes and forces of cloth", 16 * rows)
    }
}

pub(super) struct Buffers {
    pub nodes: [Pool<Node>; 2],
    pub tethers: Pool<Tether>,
    pub sources: Pool<Source>,
    pub weaves: Pool<Weaves>,
    pub creeps: Pool<[f32; 2]>,
    pub folds: Pool<Folds>,
    pub halos: Pool<u32>,
    pub cells: Pool<Cell>,
    pub slots: Pool<Slot>,
    pub transfers: Pool<[u32; 4]>,
    pub rods: Pool<Rod>,
    pub tears: Pool<[u32; 4]>,
    pub room: Room,
    pub children: Pool<Child>,
    pub coarse_nodes: Pool<CoarseNode>,
    /// The slice that is next, and the one that contact was last offered.
    pub slices: [wgpu::Buffer; 2],
}

impl Buffers {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            nodes: [(); 2].map(|()| Pool::new(gpu, "fabric nodes")),
            tethers: Pool::new(gpu, "fabric tethers"),
            sources: Pool::new(gpu, "fabric sources"),
            weaves: Pool::new(gpu, "fabric weaves"),
            creeps: Pool::new(gpu, "fabric creep"),
            folds: Pool::new(gpu, "fabric triangles"),
            halos: Pool::new(gpu, "fabric halos"),
            cells: Pool::new(gpu, "fabric cells"),
            slots: Pool::new(gpu, "fabric slots"),
            transfers: Pool::new(gpu, "fabric transfers"),
            rods: Pool::new(gpu, "rope segments"),
            tears: Pool::new(gpu, "fabric tears"),
            room: Room::default(),
            children: Pool::new(gpu, "fabric children"),
            coarse_nodes: Pool::new(gpu, "fabric coarse nodes"),
            slices: [(); 2].map(|()| gpu.writable_uniform::<Slice>("slice")),
        }
    }

    /// Refuses what cannot fit before any time or memory goes into preparing it.
    pub fn require_capacity(&self, gpu: &Gpu, cloth: ClothId, mesh: &Mesh) -> Result<()> {
        self.nodes[0].require_capacity(gpu, cloth, mesh.positions.len())?;
        self.folds.require_capacity(gpu, cloth, mesh.triangles.len())
    }

    /// Adds a cloth of this many patches, or replaces it. It changes nothing if that does not fit.
    pub fn insert(
        &mut self,
        gpu: &Gpu,
        cloth: ClothId,
        tables: Tables,
        patches: usize,
    ) -> Result<()> {
        let (transfer, creeps) = (tables.transfer, 1 + 2 * patches + 6 * tables.weaves.len());
        self.creeps.require_capacity(gpu, cloth, creeps)?;
        self.transfers.require_capacity(gpu, cloth, transfer.rows.len())?;
        self.folds.require_capacity(gpu, cloth, tables.folds.len())?;
        self.halos.require_capacity(gpu, cloth, tables.halos.len())?;
        self.cells.require_capacity(gpu, cloth, tables.cells.len())?;
        self.slots.require_capacity(gpu, cloth, tables.slots.len())?;

        self.rods.require_capacity(gpu, cloth, tables.rods.len())?;
        self.tears.require_capacity(gpu, cloth, tables.tears.len())?;
        self.rods.insert(cloth, tables.rods);
        self.tears.insert(cloth, tables.tears);
        self.nodes[1].insert_zeroed(cloth, tables.nodes.len());
        self.nodes[0].insert(cloth, tables.nodes);
        self.tethers.insert(cloth, tables.tethers);
        self.sources.insert(cloth, tables.sources);
        self.weaves.insert(cloth, tables.weaves);
        self.creeps.insert_zeroed(cloth, creeps);
        self.folds.insert(cloth, tables.folds);
        self.halos.insert(cloth, tables.halos);
        self.cells.insert(cloth, tables.cells);
        self.slots.insert(cloth, tables.slots);
        self.transfers.insert(cloth, transfer.rows);
        self.children.insert(cloth, transfer.children);
        self.coarse_nodes.insert(cloth, transfer.coarse_nodes);
        Ok(())
    }

    pub fn named(&self) -> [Named<'_>; 16] {
        [
            ("slice", &self.slices[0]),
            ("nodes", &self.nodes[0].buffer),
            ("odd_nodes", &self.nodes[1].buffer),
            ("sources", &self.sources.buffer),
            ("halos", &self.halos.buffer),
            ("slots", &self.slots.buffer),
            ("folds", &self.folds.buffer),
            ("tethers", &self.tethers.buffer),
            ("cells", &self.cells.buffer),
            ("weaves", &self.weaves.buffer),
            ("creeps", &self.creeps.buffer),
            ("transfers", &self.transfers.buffer),
            ("coarse_nodes", &self.coarse_nodes.buffer),
            ("rods", &self.rods.buffer),
            ("tears", &self.tears.buffer),
            ("children", &self.children.buffer),
        ]
    }

    pub fn pools(&mut self) -> [&mut dyn AnyPool; 15] {
        let [even, odd] = &mut self.nodes;
        [
            even,
            odd,
            &mut self.tethers,
            &mut self.sources,
            &mut self.weaves,
            &mut self.creeps,
            &mut self.folds,
            &mut self.halos,
            &mut self.cells,
            &mut self.slots,
            &mut self.transfers,
            &mut self.rods,
            &mut self.tears,
            &mut self.children,
            &mut self.coarse_nodes,
        ]
    }

    /// The piece, with the places of its cloth's runs. The pools must be packed.
    pub fn place_piece(&self, cloth: ClothId, piece: Piece, has_coarse_level: bool) -> Piece {
        let Room { plane_rows, has_holds, has_forces } = self.room;
        let [planes, holds, forces, frames] = self.first_rows();
        Piece {
            first_node: self.nodes[0].first(cloth),
            first_source: self.sources.first(cloth),
            first_weaves: self.weaves.first(cloth),
            first_folds: self.folds.first(cloth),
            first_pressure: match piece.first_pressure {
                NONE => NONE,
                _ => self.folds.first(cloth) + piece.triangles,
            },
            first_rod: if piece.first_rod == NONE { NONE } else { self.rods.first(cloth) },
            first_creep: self.creeps.first(cloth),
            first_transfer: if has_coarse_level { self.transfers.first(cloth) } else { NONE },
            first_coarse_node: self.coarse_nodes.first(cloth),
            first_child: self.children.first(cloth),
            first_plane_row: if plane_rows > 0 { planes } else { NONE },
            first_hold_row: if has_holds { holds } else { NONE },
            first_force_row: if has_forces { forces } else { NONE },
            first_frame_row: frames + FRAME_ROWS * piece.row,
            ..piece
        }
    }

    pub fn make_room(&mut self, room: Room, cloths: u32) {
        self.room = room;
        let [planes, .., frames] = self.first_rows();
        self.transfers.spare = (frames - planes + FRAME_ROWS * cloths) as usize;
    }

    /// In `transfers`: of planes, holds, forces and frames.
    pub fn first_rows(&self) -> [u32; 4] {
        let (room, nodes, planes) = (self.room, self.nodes[0].len(), self.transfers.len());
        let holds = planes + room.plane_rows;
        let forces = holds + u32::from(room.has_holds) * nodes;
        [planes, holds, forces, forces + u32::from(room.has_forces) * FORCE_ROWS * nodes]
    }

    /// Likewise for its patches.
    pub fn place_patches(&self, cloth: ClothId, patches: &[Patch]) -> impl Iterator<Item = Patch> {
        let firsts = [self.halos.first(cloth), self.cells.first(cloth), self.slots.first(cloth)];
        patches.iter().map(move |patch| patch.moved_by(firsts))
    }

    pub fn bytes(&self) -> u64 {
        let nodes = 2 * self.nodes[0].bytes() + self.tethers.bytes() + self.sources.bytes();
        let triangles =
            self.rods.bytes() + self.weaves.bytes() + self.creeps.bytes() + self.folds.bytes();
        let lists =
            self.tears.bytes() + self.halos.bytes() + self.cells.bytes() + self.slots.bytes();
        let transfer = self.transfers.bytes() + self.children.bytes();
        nodes + triangles + lists + transfer + self.coarse_nodes.bytes()
    }
}
