//! What the surface has of a cloth that can tear: room for copies after its vertices, and rows that tell of those
//! after its triangles, as `fabric/tearing/shared.wgsl` describes.

use super::{Member, Surface};
use crate::gpu::Gpu;
use crate::snapshot::unusable;
use crate::{ClothId, Readback, Result, Snapshot};

/// How a cloth is torn, from [`Frame::torn`](crate::Frame::torn).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Torn {
    /// Those of its mesh, in their order and with their texture coordinates, on the vertices that they have now.
    pub triangles: Vec<[u32; 3]>,
    /// For each vertex past those of its mesh, the earlier one that it parted from.
    pub parents: Vec<u32>,
}

impl Torn {
    /// Lengthens the values of an earlier frame, or of the mesh, until each vertex has one. A copy gets its parent's.
    pub fn extend<T: Clone>(&self, values: &mut Vec<T>, mesh_vertices: usize) {
        for &parent in self.parents.iter().skip(values.len().saturating_sub(mesh_vertices)) {
            values.extend(values.get(parent as usize).cloned());
        }
    }
}

impl Member {
    /// Its rows among the triangles while it is whole.
    pub(super) fn whole_rows(&self) -> Vec<[u32; 3]> {
        let mut rows = self.triangles.clone();
        rows.resize(self.triangle_rows(), [0; 3]);
        rows
    }

    pub(super) fn triangle_rows(&self) -> usize {
        self.triangles.len() + if self.copies > 0 { 1 + self.copies } else { 0 }
    }

    pub(super) fn tears_entry(&self) -> String {
        format!("cloth{}/tears.u32", self.row)
    }

    /// Its rows in a snapshot, if it can tear. One of the same cloth that could not has it whole.
    pub(super) fn saved_tears(&self, snapshot: &Snapshot) -> Result<Option<Vec<[u32; 3]>>> {
        let name = self.tears_entry();
        let Ok(entry) = snapshot.entry(&name) else {
            return Ok((self.copies > 0).then(|| self.whole_rows()));
        };
        let rows: Vec<[u32; 3]> = bytemuck::pod_collect_to_vec(entry);
        let misfit = || {
            unusable(format!("its entry {name} does not fit a cloth of this world that can tear"))
        };
        (self.copies > 0 && self.is_torn_by(&rows)).then_some(Some(rows)).ok_or_else(misfit)
    }

    /// Whether every corner still stands for a vertex at the place of the one that it had.
    fn is_torn_by(&self, rows: &[[u32; 3]]) -> bool {
        let Some((now, [[count, ..], copies @ ..])) = rows.split_at_checked(self.triangles.len())
        else {
            return false;
        };
        let (copies, vertices) = (&copies[..copies.len().min(*count as usize)], self.start.len());
        let place = |vertex: u32| match (vertex as usize).checked_sub(vertices) {
            None => self.start.get(vertex as usize),
            Some(copy) => self.start.get(copies.get(copy)?[1] as usize),
        };
        let mut corners = now.as_flattened().iter().zip(self.triangles.as_flattened());
        rows.len() == self.triangle_rows()
            && copies.len() == *count as usize
            && (vertices..)
                .zip(copies)
                .all(|(own, it)| (it[0] as usize) < own && (it[1] as usize) < vertices)
            && corners.all(|(&now, &was)| place(now) == place(was))
    }
}

impl Surface {
    /// Makes a cloth whole. It must restart.
    pub(super) fn mend(&self, gpu: &Gpu, cloth: ClothId) {
        let member = &self.members[&cloth];
        if member.copies > 0 {
            gpu.write(
                &self.triangles.buffer,
                self.triangles.first(cloth) as usize,
                &member.whole_rows(),
            );
        }
    }

    pub fn buffers_for_tears(&self) -> [crate::gpu::Named<'_>; 2] {
        [("torn_fan_ranges", &self.fan_ranges.buffer), ("torn_fans", &self.fans.buffer)]
    }

    /// Has a readback take in each cloth that can tear, with its room that is left and how it is torn.
    pub fn copy_tears<T>(
        &self,
        readback: &mut Readback<T>,
        encoder: &mut wgpu::CommandEncoder,
        take: impl Fn(&mut T, ClothId, usize, Torn) + Send + Sync + 'static,
    ) {
        let own = self.members().filter(|(_, member)| member.copies > 0);
        let own = own
            .map(|(id, it)| (id, self.triangles.first(id) as usize, it.triangles.len(), it.copies));
        let all = Vec::from_iter(own);
        if !all.is_empty() {
            readback.copy(
                encoder,
                &self.triangles.buffer,
                self.triangles.bytes(),
                move |result, words| {
                    let rows: &[[u32; 3]] = words.as_chunks().0;
                    for (cloth, first, triangles, room) in all {
                        let (triangles, rest) = rows[first..].split_at(triangles);
                        let parents = Vec::from_iter(
                            rest[1..][..rest[0][0] as usize].iter().map(|row| row[0]),
                        );
                        take(
                            result,
                            cloth,
                            room - parents.len(),
                            Torn { triangles: triangles.into(), parents },
                        );
                    }
                },
            );
        }
    }
}
