//! What one tick leaves for the next, which a snapshot keeps and a reset forgets.

use super::FabricSolver;
use crate::ClothId;
use crate::fabric::buffers::Buffers;
use crate::fabric::layout::Piece;
use crate::fabric::loads::RecentMotion;
use crate::fabric::member::Member;
use crate::gpu::{Gpu, wgsl};
use crate::maps::SortedMap;
use crate::mesh::NONE;

impl FabricSolver {
    /// All that decides the order and the unit of a cloth's nodes. The fabric must be packed.
    pub fn key(&self, cloth: ClothId, checksum: &mut crc32fast::Hasher) {
        let Some(member) = self.members.get(&cloth) else { return };
        let Member { description, sizing, piece, .. } = member;
        // Measuring forces moves only these, and changes no result.
        let piece = Piece { first_force_row: 0, first_frame_row: 0, ..*piece };
        let values = (
            description.damping,
            description.tear_strain,
            description.contact_material(),
            sizing,
            piece,
        );
        checksum.update(format!("{values:?}{}", wgsl!(fabric::coarse::shared).text()).as_bytes());
        checksum.update(bytemuck::cast_slice(&description.mesh.positions));
        checksum.update(bytemuck::cast_slice(&member.nodes));
        if let Some(rope) = &member.rope {
            checksum.update(&[rope.rest_shape as u8]);
            rope.lines.iter().for_each(|it| checksum.update(bytemuck::cast_slice(it)));
        }
        description.regions.iter().for_each(|it| checksum.update(format!("{it:?}").as_bytes()));
    }

    /// The buffers that a tick leaves for the next, with their bytes that matter.
    pub fn state(&self) -> impl Iterator<Item = (&wgpu::Buffer, u64)> {
        let Buffers { nodes, creeps, rods, tears, sources, transfers, room, .. } = &self.buffers;
        let holds = (&transfers.buffer, 16 * u64::from(self.buffers.first_rows()[2]));
        let torn = self.tearing.iter().flat_map(|_| [&tears.buffer, &sources.buffer]);
        let whole = [&nodes[0].buffer, &creeps.buffer, &rods.buffer].into_iter().chain(torn);
        whole.map(|buffer| (buffer, buffer.size())).chain(room.has_holds.then_some(holds))
    }

    /// And what it leaves on the host, for each cloth.
    pub fn motions(&self) -> Vec<RecentMotion> {
        self.members.values().map(|member| member.motion).collect()
    }

    /// Cloths past the end of the list have lately been at rest.
    pub fn set_motions(&mut self, motions: &[RecentMotion]) {
        for (row, member) in self.members.values_mut().enumerate() {
            member.motion = motions.get(row).copied().unwrap_or_default();
        }
    }

    /// How a cloth has lately moved, and been held. The fabric must be packed.
    pub fn forget(&mut self, gpu: &Gpu, cloth: ClothId) {
        let Some(Member { motion, piece, .. }) = self.members.get_mut(&cloth) else { return };
        *motion = RecentMotion::default();
        if piece.first_hold_row != NONE {
            let first = (piece.first_hold_row + piece.first_node) as usize;
            gpu.write(
                &self.buffers.transfers.buffer,
                first,
                &vec![[0u32; 4]; piece.nodes as usize],
            );
        }
    }

    /// Once the buffers of its `state` have been written.
    pub fn resume(&self, gpu: &Gpu) {
        self.tearing.iter().for_each(|it| it.derive_again(gpu, &self.buffers));
    }
}
